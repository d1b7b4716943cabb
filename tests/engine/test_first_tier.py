"""The search in NumPy alone, against the compiled one. Other tests skip it."""

import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import fewest
from fewest.engine.frontier.whole_table import WholeTable
from fewest.model.limits import Limits
from fewest.solving import first_tier
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher

pytestmark = pytest.mark.first_tier

CHOICES = [
    ("3x3", {}, 25),
    ("3x3", {"metric": "multi-tile", "goal": "snail"}, 20),
    ("4x4", {"goal": "blank-first"}, 16),
    ("3x3", {"goal": "1 2 3/? ? ?/? ? ?"}, 20),
    ("3x3", {"goal": "1 2 3/4 ? ?/? ? 0", "metric": "multi-tile"}, 20),
    ("2x3", {"goal": "1 2 3/4 ? ?"}, 20),
    ("3x3x3", {}, 6),
    ("3x3x3", {"metric": "quarter-turn", "goal": "R U"}, 6),
    ("3x3x3", {"moves": "R,U", "free": "U"}, 7),
    ("3x3x3", {"goal": "cross"}, 12),
    ("3x3x3", {"goal": "cross:any"}, 12),
    ("3x3x3", {"goal": "eo", "metric": "quarter-turn"}, 12),
    ("3x3x3", {"goal": "cross:F", "free": "U"}, 12),
    ("3x3x3", {"goal": "cross", "metric": "slice-turn"}, 5),
    ("3x3x3", {"moves": "M,U"}, 8),
    ("2x2x2", {}, 15),
    ("pyraminx", {}, 15),
    ("burnt-pancake:6", {}, 15),
]


@pytest.mark.parametrize(("puzzle", "options", "length"), CHOICES, ids=str)
def test_it_gives_the_lengths_of_the_compiled_search(puzzle, options, length, shallow_cube_tables):
    solver = fewest.Solver(puzzle, **options)
    rows = solver._read_many(solver.random_walks(10, [0, 1, *[length] * 8], seed=1))[1]
    compiled = Searcher(solver._puzzle, SearchOptions(), Limits(), first_tier=False).distances(rows, Limits())
    for row, distance in zip(rows.tolist(), compiled.tolist(), strict=True):
        searcher = Searcher(solver._puzzle, SearchOptions(), Limits())
        (solution,) = searcher.solve([tuple(row)], Limits())
        assert (solution.status, solution.length) == ("optimal", distance)
        assert not searcher.setup.tiers.is_loaded
    assert compiled.max() > 2


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [("3x3", {}), ("2x4", {"metric": "multi-tile"}), ("1x5", {}), ("pancake:7", {}), ("topspin:8,4", {})],
    ids=str,
)
def test_a_batch_pays_for_the_whole_table(puzzle, options):
    solver = fewest.Solver(puzzle, **options)
    rows = solver.generate(500, seed=2)
    mixed = np.vstack([rows, rows[:, [1, 0, *range(2, rows.shape[1])]]])
    compiled = Searcher(solver._puzzle, SearchOptions(), Limits(), first_tier=False)
    assert solver.distances(mixed).tolist() == compiled.distances(mixed, Limits()).tolist()
    solutions = list(solver.solve_many(rows))
    assert [each.length for each in solutions] == solver.distances(rows).tolist()
    assert {each.heuristic for each in solutions} == {"whole-table"}
    assert not solver._searcher.setup.tiers.is_loaded


def test_moves_that_cost_two_go_to_the_compiled_search(shallow_cube_tables):
    assert fewest.solve("R F2 U", moves="R,U,F2", metric="quarter-turn").length == 4


def test_the_goals_of_a_large_board_are_not_listed():
    solver = fewest.Solver("100x100", goal="first-row")
    tracemalloc.start()
    length, peak = solver.solve(solver.goal).length, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (length, peak < 100_000_000) == (0, True)


def test_the_whole_table_has_the_census():
    solver = fewest.Solver("3x3")
    table = WholeTable(solver._puzzle.rules, 181_440)
    assert np.bincount(table._distances[:-1]).tolist() == solver.census()
    table._moves[1000] ^= 3
    with pytest.raises(RuntimeError, match="failed its replay"):
        table._replay(solver._puzzle.rules)


def test_it_ends_with_the_first_hard_position_and_skips_a_long_batch():
    solver = fewest.Solver("4x4")
    easy, hard = solver.random_walks(1, 10, seed=1)[0], solver.generate(1, seed=1)[0]
    used = [solver.solve(each).heuristic for each in (easy, hard, easy)]
    assert used[0] is None
    assert all(name.startswith("additive") for name in used[1:])
    solver = fewest.Solver("4x4")
    solver.distances([easy] * 1000)
    assert solver._searcher.setup.tiers.is_loaded


def test_its_work_is_bounded_in_all(monkeypatch):
    monkeypatch.setattr(first_tier, "MOST_WORK", 5 * first_tier.LEAST_WORK)
    solver = fewest.Solver("4x4")
    used = [solver.solve(each).heuristic for each in solver.random_walks(8, 2, seed=1)]
    assert [name is None for name in used] == [True] * 5 + [False] * 3


def test_hints_and_checks_agree_with_the_compiled_search():
    for row in fewest.Solver("4x4").random_walks(5, 14, seed=3):
        quick, compiled = fewest.Solver("4x4"), fewest.Solver("4x4", heuristic="manhattan")
        assert quick.best_moves(row) == compiled.best_moves(row)
        moves = compiled.solve(row).moves
        wasteful = [moves[0], moves[0], *moves]
        assert quick.check(row, wasteful).lost_ground == compiled.check(row, wasteful).lost_ground != []
        assert not quick._searcher.setup.tiers.is_loaded


def test_a_seed_gives_the_same_positions_in_either_tier(monkeypatch):
    quick = [fewest.Solver(name).generate(3, distance=6, seed=4) for name in ("3x3", "4x4", "pancake:12")]
    monkeypatch.setattr(first_tier, "MOST_WORK", 0)
    for name, rows in zip(("3x3", "4x4", "pancake:12"), quick, strict=True):
        assert fewest.Solver(name).generate(3, distance=6, seed=4).tolist() == rows.tolist()


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", "8 6 7/2 5 4/3 0 1", "--metric", "multi-tile"],
        ["solve", "5 1 7 3/9 2 11 4/13 6 15 8/0 10 14 12", "--time-limit", "5"],
        ["solve", "R U F D L B R2"],
        ["solve", "--puzzle", "2x2x2", "R U2 F' R2 U F2 R' U F' R U2 R F"],
        ["solve", "--goal", "cross", "D2 F' R2 B U2 F D2 B2 L2 R' U B D' F2 L'"],
        ["check", "1 2 3/4 0 6/7 5 8", "2 2 5 8"],
        ["generate", "--puzzle", "3x3", "--distance", "20", "--count", "3"],
        ["generate", "--puzzle", "3x3x3", "--distance", "5", "--count", "3"],
        ["generate", "--puzzle", "4x4", "--distance", "15", "--count", "3"],
    ],
    ids=" ".join,
)
def test_a_small_job_needs_no_numba(arguments):
    program = "import sys; sys.modules['numba'] = None; from fewest.__main__ import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments, "--json"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[0])
