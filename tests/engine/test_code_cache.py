import contextlib
import os
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import numba
import psutil
import pytest
from command import run
from numba.core.caching import FunctionCache

from fewest.compiled import code_cache, policy
from fewest.compiled.constants import constants_digest
from fewest.engine.ida import walk
from fewest.patterns import kernel as pattern_kernel
from fewest.patterns.kernel import PatternData
from fewest.puzzles.tiles.additive import kernel as additive_kernel
from fewest.system import release


@pytest.fixture
def compile_under(tmp_path, monkeypatch):
    """Compiles a small function as if the source had some digest, and tells whether its code came from disk."""
    (tmp_path / "source").mkdir()
    (tmp_path / "source" / "doubling.py").write_text("def double(number):\n    return 2 * number\n")
    monkeypatch.syspath_prepend(tmp_path / "source")
    monkeypatch.setattr(code_cache, "code_folder", code_cache.code_folder.__wrapped__)

    def compile_under(digest, cache):
        monkeypatch.setenv("FEWEST_CODE_DIR", str(cache / "compiled"))
        monkeypatch.setattr(code_cache, "compiled_digest", lambda: digest)
        double = policy.entry(import_module("doubling").double)
        assert double(21) == 42
        assert Path(double.stats.cache_path).is_relative_to(cache)
        return bool(double.stats.cache_hits)

    return compile_under


def test_code_is_reused_only_for_the_same_source(compile_under, tmp_path):
    assert [compile_under(digest, tmp_path) for digest in ("old", "old", "new")] == [False, True, False]


def test_without_a_cache_nothing_is_written_elsewhere(compile_under, tmp_path):
    (tmp_path / "file").touch()
    assert [compile_under("any", tmp_path / "file" / "cache") for _ in range(2)] == [False, False]
    assert not list(tmp_path.rglob("*.nb?"))


def test_code_that_has_long_been_unused_is_cleared(compile_under, tmp_path):
    days = {"0" * 16: 30, "mine": 30} | {str(day) * 16: day for day in range(1, 7)}
    for name, age in days.items():
        (tmp_path / "compiled" / name).mkdir(parents=True)
        os.utime(tmp_path / "compiled" / name, (time.time() - age * 86400,) * 2)
    compile_under("any", tmp_path)
    kept = [name for name in days if (tmp_path / "compiled" / name).exists()]
    assert kept == ["mine", *(str(day) * 16 for day in range(1, 5))]


def test_switching_the_compiler_off_is_explained():
    result = run("solve", "1 2/0 3", "--heuristic", "manhattan", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert (result.returncode, "NUMBA_DISABLE_JIT" in result.stderr, "Traceback" in result.stderr) == (
        2,
        True,
        False,
    )


def test_a_constant_from_another_file_is_part_of_the_key(monkeypatch):
    def key():
        return constants_digest(walk.estimate.py_func, signature)

    signature = (numba.typeof(PatternData(*[0] * len(PatternData._fields))),)
    before = key()
    monkeypatch.setattr(additive_kernel, "PLACEMENTS", 99)
    assert key() == before
    monkeypatch.setattr(pattern_kernel, "NO_SOLUTION", 99)
    assert key() != before


def test_only_files_with_compiled_code_name_the_folder(tmp_path, monkeypatch):
    def digests(parser, kernel):
        (tmp_path / "parser.py").write_bytes(parser)
        (tmp_path / "kernel.py").write_bytes(b"from fewest.compiled.policy import entry" + kernel)
        return release.source_digest.__wrapped__(b"from fewest.compiled"), release.source_digest.__wrapped__()

    monkeypatch.setattr(release, "__file__", tmp_path / "system" / "release.py")
    first, parser, kernel, windows = (
        digests(*each) for each in ((b"a\n", b"\n"), (b"b\n", b"\n"), (b"a\n", b"\n\n"), (b"a\r\n", b"\r\n"))
    )
    assert (parser[0] == first[0], parser[1] == first[1], kernel[0] == first[0], windows == first) == (
        True,
        False,
        False,
        True,
    )


def test_a_damaged_file_of_code_costs_only_a_compilation(compile_under, tmp_path):
    compile_under("any", tmp_path)
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(b"damaged")
    assert [compile_under("any", tmp_path) for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    "name", ["_impl_class", "_index_key", "_load_overload", "load_overload", "save_overload"]
)
def test_numba_still_has_what_is_extended(name):
    assert hasattr(FunctionCache, name)


@pytest.mark.parametrize(
    ("triple", "features", "instruction"),
    [
        ("arm64-apple-darwin", "", "tbl"),
        ("aarch64-linux-gnu", "", "tbl"),
        ("x86_64-linux-gnu", "+ssse3", "pshufb"),
    ],
)
def test_a_shuffle_is_one_instruction(triple, features, instruction):
    """Only one lane is used, which is where LLVM would not find it by itself."""
    from llvmlite import binding, ir

    from fewest.compiled.vectors import build_shuffle

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        machine = binding.Target.from_triple(triple).create_target_machine(features=features)
    except RuntimeError:
        pytest.skip("this build of LLVM has no such target")
    vector, module = ir.VectorType(ir.IntType(8), 16), ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.IntType(8), [vector, vector]), "shuffled")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(
        builder.extract_element(build_shuffle(builder, *function.args, triple, features), ir.IntType(32)(3))
    )
    assert instruction in machine.emit_assembly(binding.parse_assembly(str(module)))


@pytest.mark.slow
@pytest.mark.parametrize("is_killed", [False, True])
def test_the_understudy_compiles_and_ends_with_its_parent(is_killed, empty_cache):
    program = (
        "import fewest\n"
        "print(fewest.solve('8 6 7/2 5 4/3 0 1', heuristic='additive', threads=2, memory='2GB').length)\n"
    )
    environment = os.environ | {"FEWEST_CODE_DIR": str(empty_cache / "code")}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE) as parent:
        while not (
            helpers := [each for each in psutil.Process(parent.pid).children() if "-P" in each.cmdline()]
        ):
            assert parent.poll() is None
            time.sleep(0.01)
        if is_killed:
            parent.kill()
        assert parent.communicate(timeout=300)[0].split() == [b"31"] * (not is_killed)
    deadline = time.monotonic() + 60 * is_killed
    with contextlib.suppress(psutil.NoSuchProcess):
        while helpers[0].status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert not is_killed or not list(empty_cache.rglob("*deepen_each*.nbi"))
