"""Nothing that befalls the process may give a wrong answer, a traceback or a hang."""

import multiprocessing
import os
import subprocess
import sys

import pytest
from command import FEWEST, needs_posix, rows_of, run

import fewest

HARDEST = "8 6 7/2 5 4/3 0 1"


def test_a_kill_while_a_table_is_written(empty_cache):
    dying = (
        "import os, fewest, fewest.tables.files as files\n"
        "def half(table):\n"
        "    yield table.data.cast('B')[: table.nbytes // 2]\n"
        "    if table.nbytes > 30_000: os._exit(9)\n"
        "    yield table.data.cast('B')[table.nbytes // 2 :]\n"
        "files._chunks = half\n"
        "fewest.Solver('4x4', heuristic='additive:1-5/6-10/11-15').build_tables()"
    )
    assert subprocess.run([sys.executable, "-c", dying], timeout=300).returncode == 9
    assert list(empty_cache.glob("tables/tiles-4x4-cells-*"))
    board = "1 2 3 4/5 6 7 8/9 10 11 12/0 13 14 15"
    result = run("solve", board, "--heuristic", "additive:1-5/6-10/11-15", "--json")
    assert (rows_of(result.stdout)[0]["length"], result.stderr) == (3, "")
    assert not list(empty_cache.glob("tables/*.partial"))
    assert run("tables", "verify").returncode == 0


def test_a_closed_pipe_on_windows_ends_it_quietly():
    script = (
        "import builtins, errno, types, fewest.system.writing as writing\n"
        "from fewest.__main__ import main\n"
        "def closed(*_, **__): raise OSError(errno.EINVAL, 'Invalid argument')\n"
        "writing.sys, builtins.print = types.SimpleNamespace(platform='win32'), closed\n"
        "main()"
    )
    result = subprocess.run([sys.executable, "-c", script, "solve", HARDEST], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    "arguments", [["generate", "--puzzle", "3x3", "--count", "1000000"], ["solve", "--file", "boards"]]
)
def test_a_closed_pipe_ends_it_quietly(arguments, tmp_path):
    (tmp_path / "boards").write_text(f"{HARDEST}\n" * 5000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*FEWEST, *arguments], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()}))
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_other_processes(method):
    solver = fewest.Solver("3x3", threads=2)
    assert solver.distances([HARDEST] * 50).tolist() == [31] * 50
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert [each.length for each in pool.map_async(solver.solve, [HARDEST] * 4).get(120)] == [31] * 4


@needs_posix
def test_a_fork_while_another_thread_loads_tables():
    solver = fewest.Solver("3x3")
    solver.solve(HARDEST)
    with solver._searcher.setup.tiers._lock:
        child = multiprocessing.get_context("fork").Process(
            target=lambda: os._exit(solver.solve(HARDEST).length)
        )
        child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 31


@needs_posix
def test_ctrl_c_during_the_imports():
    script = (
        "import os, runpy, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.addaudithook(lambda event, names: event == 'import' and names[0] == 'numpy' "
        "and os.kill(os.getpid(), signal.SIGINT))\n"
        "runpy.run_module('fewest', run_name='__main__')"
    )
    result = subprocess.run([sys.executable, "-c", script, "solve", HARDEST], capture_output=True, timeout=60)
    assert (result.returncode, result.stdout, result.stderr) == (130, b"", b"")
