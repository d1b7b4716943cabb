"""Limits hold on input of any size, and the defaults respect a container's."""

import math
import random

import numpy as np
import pytest
from command import run_json

import fewest
from fewest.engine.suboptimal import upper_bounds
from fewest.puzzles.tiles import goals
from fewest.puzzles.tiles.shape import Shape
from fewest.puzzles.tiles.suboptimal import shortening
from fewest.search import astar
from fewest.system import machine


@pytest.mark.parametrize("algorithm", [None, "subgoals"])
@pytest.mark.parametrize("shape", ["2x2000", "100x100"])
def test_a_first_solution_gives_way_to_the_time_limit(shape, algorithm, monkeypatch):
    monkeypatch.setattr(upper_bounds, "GRACE_SECONDS", 0)
    solver = fewest.Solver(shape, algorithm=algorithm, time_limit=0.001)
    solution = solver.solve(solver.generate(seed=0)[0])
    assert (solution.status, solution.lower_bound > 10_000) == ("unknown", True)
    assert "time limit" in solution.message


def test_a_default_limit_waits_for_a_first_solution(monkeypatch):
    monkeypatch.setattr(upper_bounds, "GRACE_SECONDS", 0)
    monkeypatch.setattr("fewest.puzzles.tiles.solvers.DEFAULT_SECONDS", 0.001)
    solver = fewest.Solver("30x30")
    assert solver.solve(solver.generate(seed=0)[0]).status == "bounded"


@pytest.mark.parametrize("algorithm", [None, "subgoals"])
def test_a_first_solution_gives_way_to_the_memory_limit(algorithm, monkeypatch):
    monkeypatch.setattr(shortening, "SPARE_BYTES", 0)
    solver = fewest.Solver("2x2000", algorithm=algorithm, memory="20MB")
    with pytest.warns(UserWarning, match="does not fit in the memory"):
        assert solver.solve(solver.generate(seed=0)[0]).status == "unknown"


def test_a_long_line_of_tiles():
    assert fewest.solve([[0, *range(1, 10_000)]], memory="350MB").length == 9999


@pytest.mark.parametrize("shape", [Shape(3, 3), Shape(4, 6), Shape(2, 7)], ids=str)
def test_parity_by_cycles_agrees_with_counting_pairs(shape, monkeypatch):
    goal = tuple(random.Random(0).sample(range(shape.cells), shape.cells))
    boards = np.random.default_rng(0).permuted(np.tile(np.uint8(goal), (100, 1)), axis=1)
    wanted = goals.can_reach(shape, goal, boards).tolist()
    monkeypatch.setattr(goals, "MOST_COMPARED", 0)
    assert goals.can_reach(shape, goal, boards).tolist() == wanted
    assert set(wanted) == {False, True}


@pytest.mark.parametrize("puzzle", ["3x3x3", "2x2x2"])
def test_long_scrambles_and_solutions(puzzle):
    solver = fewest.Solver(puzzle, time_limit=0.01)
    assert solver.format("R U R' U' " * 60_000 + "F") == solver.format("F")
    check = solver.check("F", "(R U R' U')600 F'")
    assert (check.solves, check.length) == (True, 2401)


def test_numbers_of_any_size_and_type():
    for huge in (10**400, 10**5000, 1e308, math.inf):
        assert fewest.solve("8 6 7/2 5 4/3 0 1", time_limit=huge, heuristic="manhattan").length == 31
        assert fewest.Solver("2x2", time_limit=huge).distances(["1 2/0 3"]).tolist() == [1]
        assert astar(0, lambda n: [(n + 1, 1)], lambda n: n == 2, time_limit=huge).cost == 2
    for name in ("time_limit", "threads", "memory"):
        with pytest.raises(fewest.OptionError, match=name):
            fewest.Solver("2x2", **{name: -(10**5000)})
    solver = fewest.Solver("3x3")
    with pytest.raises(fewest.OptionError, match="greatest distance is 31"):
        solver.generate(distance=np.uint8(255))
    assert len(solver.generate(np.uint8(255), distance=np.int8(20), seed=np.uint8(1))) == 255
    assert solver.census(np.uint8(255))[-1] == 2


def test_the_command_takes_a_limit_beyond_any_float():
    assert run_json("solve", "1 2/0 3", "--time-limit", "1e400")[0] == 0


@pytest.fixture
def control_group(tmp_path, monkeypatch):
    def make(line, files):
        (tmp_path / "own").write_text(f"9:pids:/\n{line}\n")
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(machine, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    return make


@pytest.mark.parametrize(
    ("line", "files", "left"),
    [
        ("0::/job/step", {"job/memory.max": 900, "job/step/memory.max": "max"}, 900),
        ("0::/", {"memory.max": 900, "memory.high": 700, "memory.current": 200}, 500),
        (
            "0::/",
            {"memory.max": 900, "memory.current": 800, "memory.stat": "inactive_file 500\nactive_file 100"},
            700,
        ),
        ("0::/job", {"job/memory.max": 900, "memory.high": 1000, "memory.current": 600}, 400),
        ("0::/", {"memory.max": "max", "memory.high": 100, "memory.current": 200}, 0),
        (
            "4:memory:/job",
            {
                "memory/job/memory.limit_in_bytes": 900,
                "memory/job/memory.usage_in_bytes": 500,
                "memory/job/memory.stat": "inactive_file 1\ntotal_inactive_file 100",
            },
            500,
        ),
    ],
)
def test_what_a_control_group_leaves_of_memory(line, files, left, control_group):
    control_group(line, files)
    assert machine.available_memory() == left


@pytest.mark.parametrize(
    ("line", "files", "cores"),
    [
        ("0::/job", {"cpu.max": "250000 100000", "job/cpu.max": "max 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "9900000 100000"}, 8),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 8),
    ],
)
def test_a_cpu_quota_limits_the_threads(line, files, cores, control_group, monkeypatch):
    control_group(line, files)
    monkeypatch.setattr(machine.os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert machine.usable_cores() == cores
