"""The GPU's kernels and driver against the processor's engine.

They always run compiled as host C++, and also on a card where there is one.
"""

import ctypes
import dataclasses
import functools
import re
import shutil
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import plain
import plain_cube
import pytest
from command import HARD_5X5, run

import fewest
from fewest.engine.backends.gpu import backend, device, driver, runners
from fewest.model.arrays import join_paths
from fewest.model.kernel import WorkUnit
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.tiles.additive.builder import build_table
from fewest.puzzles.tiles.additive.indexing import make_index
from fewest.puzzles.tiles.additive.partitions import pattern_of
from fewest.puzzles.tiles.additive.sizes import table_words
from fewest.puzzles.tiles.shape import Shape
from fewest.solving.options import SearchOptions
from fewest.tables.store import Store


@functools.cache
def host_library(text):
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "c++",
            "-x",
            "c++",
            "-O2",
            "-fno-strict-aliasing",
            "-shared",
            "-fPIC",
            "-o",
            f"{folder}/kernel.so",
            "-",
        ]
        subprocess.run(command, input=text, text=True, check=True)
        return ctypes.CDLL(f"{folder}/kernel.so")


class Host(device.Device):
    def __init__(self):
        super().__init__(np)
        self.free, self.programs = 2_000_000_000, set()

    def send(self, array):
        return array.copy()

    def free_bytes(self):
        return self.free

    def fetch(self, array, into=None):
        return np.positive(array, out=into)

    def prepare(self, file, job):
        text = device.program_text(file, job)
        self.programs.add(text)
        values = np.array(
            [each.ctypes.data if getattr(each, "ndim", 0) else each for each in job.values()], np.int64
        )
        return lambda name: getattr(host_library(text), name)(values.ctypes.data_as(ctypes.c_void_p))


def has_card():
    try:
        return bool(device.open_device())
    except fewest.OptionError:
        return False


@pytest.fixture
def host(monkeypatch):
    if not shutil.which("c++"):
        pytest.skip("there is no C++ compiler")
    chosen = Host()
    monkeypatch.setattr(backend, "open_device", lambda: chosen)
    monkeypatch.setattr("fewest.solving.setup.open_device", lambda: chosen)
    monkeypatch.setattr(backend, "SPEED_UP", 1)
    monkeypatch.setattr(runners, "SPEED_UP", 1)
    monkeypatch.setattr(driver, "LARGEST_BLOCK", 512)
    monkeypatch.setattr(device, "MOST_WORKING_BYTES", 100_000_000)
    return chosen


@pytest.fixture(params=["host", "card"])
def card(request):
    if request.param == "card" and not has_card():
        pytest.skip("there is no GPU")
    return request.getfixturevalue("host") if request.param == "host" else device.open_device()


@pytest.mark.parametrize(
    ("puzzle", "goal"), [("3x3", "snail"), ("2x5", None), ("3x4", "blank-first"), ("4x4", None)]
)
def test_batches_of_boards(puzzle, goal, card):
    cpu, gpu = (fewest.Solver(puzzle, goal=goal, memory="400MB", device=each) for each in ("cpu", "gpu"))
    boards = cpu.generate(30 if puzzle == "4x4" else 500, seed=1)
    assert gpu.distances(boards).tolist() == cpu.distances(boards).tolist()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"metric": "quarter-turn"},
        {"metric": "slice-turn"},
        {"moves": "R,U,F2"},
        {"moves": "R,U,F2", "metric": "quarter-turn"},
    ],
    ids=str,
)
def test_batches_of_cubes(options, card):
    moves = ("R", "R'", "U", "U'", "F2") if "moves" in options else plain_cube.QUARTER_TURNS
    cubes = [" ".join(plain_cube.scramble(length, length, moves)) for length in range(1, 14)]
    cpu, gpu = (fewest.Solver("3x3x3", heuristic="h48:0", device=each, **options) for each in ("cpu", "gpu"))
    cpu.build_tables()
    assert gpu.distances(cubes).tolist() == cpu.distances(cubes).tolist()


@pytest.mark.parametrize(
    ("puzzle", "position"), [("3x3", "8 6 7/2 5 4/3 0 1"), ("3x3x3", "R2 L2 U2 D2 F2 B2 R U")]
)
def test_all_solutions(puzzle, position, card):
    cpu, gpu = (
        fewest.Solver(puzzle, device=each).solve(position, all_solutions=True) for each in ("cpu", "gpu")
    )
    assert gpu.solutions == cpu.solutions


@pytest.mark.parametrize(
    ("shape", "heuristic"),
    [
        ((1, 36), None),
        ((2, 18), None),
        ((3, 4), None),
        ((6, 6), "additive:" + "/".join(map(str, range(1, 36)))),
    ],
    ids=["line", "long", "small", "many slots"],
)
def test_boards_from_either_end(shape, heuristic, card, request):
    goal = plain.goal_with_blank_at(shape[0] * shape[1], 0)
    boards = [plain.scramble(shape, goal, 25, seed) for seed in range(5)]
    options = {"puzzle": "{}x{}".format(*shape), "goal": goal, "heuristic": heuristic, "memory": "400MB"}
    wanted = fewest.Solver(**options).distances(boards).tolist()
    assert fewest.Solver(**options, device="gpu").distances(boards).tolist() == wanted
    request.getfixturevalue("backward")
    assert fewest.Solver(**options, device="gpu").distances(boards).tolist() == wanted


@pytest.mark.parametrize(("shape", "cells"), [((3, 3), 0b111111110), ((4, 4), 0b100110), ((5, 3), 0b1110110)])
def test_a_board_s_table_built_on_the_card_equals_the_processors(shape, cells, card):
    pattern = pattern_of(Shape(*shape), 0, cells)[0]
    index, tables = (
        make_index(pattern.shape, {pattern.size, min(pattern.size + 1, 8)}),
        np.ones((2, table_words(pattern.shape, pattern.size)), np.int64),
    )
    here, there = (
        build_table(index, pattern, table, 1, each, print)
        for each, table in zip((None, card), tables, strict=True)
    )
    assert (here, tables[0].tolist()) == (there, tables[1].tolist())


@pytest.mark.parametrize(("budget", "estimated"), [(10**9, True), (3000, True), (3000, False)])
def test_units_cover_the_same_tree(budget, estimated, card, monkeypatch):
    puzzle = PuzzleChoice("4x4").named()
    board = np.array(plain.scramble((4, 4), puzzle.rules.goal, 300, 1), np.uint8)
    cpu = SearchOptions().table_sets(puzzle, 10**8)[0].load(Store(), 1).exhaustive()
    gpu, bound = runners.GpuUnitRunner(cpu, card), fewest.solve(board).length
    if not estimated:
        monkeypatch.setattr(gpu, "tree_size", lambda *_: 0)

    def search(searcher, budget):
        waiting, solutions, expanded, units = np.zeros((1, 0), np.uint8), set(), 0, 0
        while len(waiting):
            outcome = searcher.search(WorkUnit(board, waiting, bound, budget, every_solution=True))
            waiting, expanded, units = join_paths([outcome.remaining]), expanded + outcome.expanded, units + 1
            solutions.update(outcome.solutions)
        return solutions, expanded, units

    wanted, found = search(cpu, 10**9), search(gpu, budget)
    assert found[0] == wanted[0] != set()
    assert found[1:] == (wanted[1], 1) if budget > 3000 else found[1] >= wanted[1] and found[2] > 3


def test_a_full_stack_narrows_the_blocks(host, monkeypatch):
    monkeypatch.setattr(driver, "STACK_BLOCKS_PER_MOVE", 0)
    monkeypatch.setattr(device, "MOST_WORKING_BYTES", 50_000)
    board, blocks, run_walk = (
        plain.scramble((4, 4), plain.goal_with_blank_at(16, 15), 300, 1),
        set(),
        driver._run,
    )
    monkeypatch.setattr(
        driver, "_run", lambda *given: blocks.add((given[2]["width"], given[2]["block"])) or run_walk(*given)
    )
    assert fewest.Solver("4x4", device="gpu").solve(board).length == fewest.solve(board).length
    assert len(blocks) > len(dict(blocks))


def test_a_hard_board_is_planned_and_limited(card):
    board = plain.scramble((5, 5), plain.goal_with_blank_at(25, 24), 90, 2)
    cpu, gpu = (fewest.Solver("5x5", memory="400MB", device=each).solve(board) for each in ("cpu", "gpu"))
    assert (gpu.status, gpu.length) == ("optimal", cpu.length)
    assert (
        fewest.Solver("5x5", memory="400MB", device="gpu", time_limit=0.5).solve(HARD_5X5).status == "bounded"
    )


@pytest.mark.parametrize("metric", ["half-turn", "quarter-turn", "slice-turn"])
def test_a_table_built_on_the_card_equals_the_processors(metric, card, shallow_cube_tables, monkeypatch):
    path = shallow_cube_tables / f"tables/cube-{metric}-h48-0.table"
    fewest.Solver("3x3x3", metric=metric, threads=1).solve("R")
    wanted = path.read_bytes()
    path.unlink()
    monkeypatch.setattr("fewest.puzzles.cube.h48.builder._run", None)
    assert fewest.Solver("3x3x3", metric=metric, device="gpu").distances(["R U"]).tolist() == [2]
    assert path.read_bytes() == wanted


@pytest.mark.parametrize("metric", ["half-turn", "quarter-turn", "slice-turn"])
def test_the_card_expands_the_same_cubes(metric, card):
    puzzle, cube = PuzzleChoice(metric=metric).read(
        " ".join(plain_cube.scramble(12, 0, plain_cube.QUARTER_TURNS))
    )
    cpu = SearchOptions().table_sets(puzzle, 10**8)[0].load(Store(), 2)
    unit = WorkUnit(
        np.uint8(cube),
        np.zeros((1, 0), np.uint8),
        14 if metric == "quarter-turn" else 12 + (metric == "half-turn"),
        10**9,
        True,
    )
    walked = driver.walk(
        card,
        cpu.data,
        cpu.plant(unit.position, unit.prefixes, unit.bound),
        np.zeros(1, int),
        unit.bound,
        True,
        10**9,
        np.inf,
    )
    waiting, expanded, generated, solutions = unit.prefixes, 0, 0, 0
    while len(waiting):
        outcome = cpu.search(dataclasses.replace(unit, prefixes=waiting))
        waiting, solutions = outcome.remaining, solutions + len(outcome.solutions)
        expanded, generated = expanded + outcome.expanded, generated + outcome.generated
    assert (walked.expanded[0], walked.generated[0], len(walked.found)) == (expanded, generated, solutions)
    assert expanded > 1000


def test_a_hard_symmetric_cube(card):
    moves = "R2 L2 U2 D2 F2 B2 R L U2 D2 F' B' R2 L2"
    cpu, gpu = (
        fewest.Solver("3x3x3", heuristic="h48:0", device=each).solve(moves) for each in ("cpu", "gpu")
    )
    assert (gpu.status, gpu.length) == ("optimal", cpu.length)


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [
        ("pancake:12", {}),
        ("burnt-pancake:6", {"heuristic": "patterns:1-3/4-6"}),
        ("2x2x2", {"heuristic": "patterns:1-4/5-8"}),
        ("2x2x2", {"goal": "? ? ? ? 5 6 7 8", "heuristic": "patterns:5-6/7-8"}),
        (
            fewest.define("AABBBCC", {"a": [*range(1, 7), 0], "b": [1, 0, *range(2, 7)]}),
            {"heuristic": "patterns:B"},
        ),
        ("3x3x3", {"goal": "eo:any"}),
        ("3x3", {"metric": "multi-tile"}),
    ],
    ids=str,
)
def test_batches_with_pattern_databases(puzzle, options, card):
    cpu, gpu = (fewest.Solver(puzzle, device=each, **options) for each in ("cpu", "gpu"))
    rows = cpu.generate(20, seed=1)
    assert gpu.distances(rows).tolist() == cpu.distances(rows).tolist()
    assert (
        gpu.solve(rows[0], all_solutions=True).solutions == cpu.solve(rows[0], all_solutions=True).solutions
    )


def test_a_textbook_heuristic_is_refused(host):
    with pytest.raises(fewest.OptionError, match="Leave out"):
        fewest.Solver("3x3", heuristic="manhattan", device="gpu").solve("1 2 3/4 0 6/7 5 8")


def compiled_by_nvrtc(text, architecture):
    """The compiler's log. NVRTC is what CuPy calls, and it needs no card."""
    folder = Path(pytest.importorskip("nvidia.cuda_nvrtc").__path__[0], "lib")
    for library in [*folder.glob("libnvrtc-builtins.so*"), *folder.glob("libnvrtc.so*")]:
        nvrtc = ctypes.CDLL(str(library))
    program, log = ctypes.c_void_p(), ctypes.create_string_buffer(1_000_000)
    options = [b"-std=c++17", f"-arch={architecture}".encode(), b"--ptxas-options=-v"]
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), text.encode(), b"kernel.cu", 0, None, None) == 0
    status = nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options))
    nvrtc.nvrtcGetProgramLog(program, log)
    assert status == 0, log.value.decode()
    return log.value.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="it finds NVRTC by its name on Linux")
def test_every_program_compiles_with_nvrtc_and_stays_in_registers(host, shallow_cube_tables):
    fewest.Solver("3x3", device="gpu").solve("1 2 3/4 0 6/7 5 8")
    fewest.Solver("3x3x3", device="gpu").solve("R U")
    fewest.Solver("pancake:4", device="gpu").solve("2 1 3 4")
    for file in Path(fewest.__file__).parent.rglob("*.cu"):
        assert any(file.read_text().splitlines()[0] in text for text in host.programs), file
    for text in host.programs:
        log = compiled_by_nvrtc(text, "sm_90")
        assert set(re.findall(r"(\d+) bytes (?:stack|spill)", log)) == {"0"}, log
        assert "warning" not in log


def test_no_silent_fall_back():
    if has_card():
        pytest.skip("there is a GPU")
    result = run("solve", "1 2/0 3", "--device", "gpu")
    assert (result.returncode, result.stdout) == (2, "")
    assert "fewest[gpu]" in result.stderr or "no usable GPU" in result.stderr


def test_a_table_is_sent_once_and_freed_with_its_original(card):
    table = np.arange(12, dtype=np.uint16).reshape(3, 4)
    copy = card.copy_of(table)
    assert card.copy_of(table) is copy
    assert card.fetch(copy).tolist() == table.tolist()
    key = id(table)
    assert key in card._copies
    del table
    assert key not in card._copies


def test_a_table_that_does_not_fit_on_the_card(host):
    host.free = 2_000_000
    with pytest.raises(fewest.OptionError, match="smaller memory"):
        host.copy_of(np.zeros(2_000_000, np.uint8))


@pytest.mark.parametrize(("limit", "free"), [(0, 900), (500, 200), (5000, 900), (100, 0)])
def test_the_limit_of_the_pool_counts(limit, free):
    pool = SimpleNamespace(free_all_blocks=lambda: None, get_limit=lambda: limit, total_bytes=lambda: 300)
    cuda = SimpleNamespace(Device=lambda: SimpleNamespace(mem_info=(900, 2000)))
    assert (
        device.Device(SimpleNamespace(get_default_memory_pool=lambda: pool, cuda=cuda)).free_bytes() == free
    )


@pytest.mark.parametrize(
    "error",
    [MemoryError(), RuntimeError("cudaErrorMemoryAllocation: out of memory")],
    ids=["pool", "runtime"],
)
@pytest.mark.parametrize("step", ["send", "working_words", "prepare"])
def test_running_out_of_memory_on_the_card_is_explained(step, error, host, monkeypatch):
    def fail(*_arguments):
        raise error

    monkeypatch.setattr(host, step, fail)
    with pytest.raises(fewest.OptionError, match="GPU's memory"):
        fewest.Solver("3x3", device="gpu").solve("1 2 3/4 0 6/7 5 8")


def test_another_error_of_the_card_is_explained(host, monkeypatch):
    def fail(*_arguments):
        raise type("CUDADriverError", (RuntimeError,), {"__module__": "cupy_backends.cuda.api.driver"})(
            "timed out"
        )

    monkeypatch.setattr(host, "prepare", fail)
    with pytest.raises(fewest.OptionError, match=r"The GPU failed \(timed out\)"):
        fewest.Solver("3x3", device="gpu").solve("1 2 3/4 0 6/7 5 8")


def test_two_fields_of_one_name_are_an_error():
    inner, outer = namedtuple("Inner", "table"), namedtuple("Outer", "inner width table")
    assert device.fields_of(namedtuple("Sound", "inner width")(inner(1), 2)) == {"table": 1, "width": 2}
    with pytest.raises(TypeError, match="named table"):
        device.fields_of(outer(inner(1), 2, 3))
