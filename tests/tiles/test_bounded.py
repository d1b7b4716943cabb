import itertools
import random

import numpy as np
import plain
import pytest
from command import HARD_5X5, run_json

import fewest
from fewest.model.kernel import NO_SOLUTION
from fewest.model.rules import solves
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.tiles import puzzle as tiles
from fewest.puzzles.tiles.large.wide_beam import WideBeam
from fewest.puzzles.tiles.peeler import Peeler
from fewest.puzzles.tiles.shape import Shape

pytestmark = pytest.mark.kernels


def play(shape, board, moves):
    """Quicker than `plain.play`, for long solutions."""
    where = {tile: cell for cell, tile in enumerate(board)}
    for tile in map(int, moves):
        assert where[tile] in plain.beside(shape, where[0])
        where[0], where[tile] = where[tile], where[0]
    return tuple(sorted(where, key=where.get))


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(1, 5), (5, 1), (2, 2), (2, 3), (3, 2)])
def test_lines_solve_every_small_board_for_every_home_of_the_blank(shape):
    for home in range(shape[0] * shape[1]):
        goal = plain.goal_with_blank_at(shape[0] * shape[1], home)
        puzzle = tiles.tile_puzzle(Shape(*shape), goal)
        for board in plain.distances(shape, goal):
            assert (
                play(shape, board, puzzle.notation.spell(board, Peeler(Shape(*shape), goal, board).solve()))
                == goal
            )


@pytest.mark.parametrize("shape", [*itertools.product(range(2, 8), repeat=2), (2, 40), (20, 17)], ids=str)
def test_lines_solve_random_boards_for_random_goals(shape):
    for seed in range(20 if shape[0] * shape[1] < 50 else 2):
        goal = tuple(random.Random(seed).sample(range(shape[0] * shape[1]), shape[0] * shape[1]))
        solver = fewest.Solver("{}x{}".format(*shape), goal=goal)
        board, puzzle = tuple(solver.generate(seed=seed)[0].tolist()), tiles.tile_puzzle(Shape(*shape), goal)
        assert (
            play(shape, board, puzzle.notation.spell(board, Peeler(Shape(*shape), goal, board).solve()))
            == goal
        )


@pytest.mark.parametrize("shape", [(5, 5), (6, 6), (7, 7), (20, 20)], ids=str)
def test_a_limit_gives_a_solution_that_time_improves(shape):
    name, goal = (
        "{}x{}".format(*shape),
        plain.goal_with_blank_at(shape[0] * shape[1], shape[0] * shape[1] - 1),
    )
    board = tuple(fewest.Solver(name).generate(seed=1)[0].tolist())
    fewest.solve(board, time_limit=0.3, memory="400MB")  # Compiles.
    at_once, later = (
        fewest.solve(board, algorithm="subgoals"),
        fewest.solve(board, time_limit=1.5, memory="400MB"),
    )
    assert at_once.status == later.status == "bounded"
    assert at_once.lower_bound <= later.lower_bound < later.length < at_once.length
    assert play(shape, board, later.moves) == goal


@pytest.mark.parametrize("shape", [(7, 7), (3, 30), (17, 17)], ids=str)
def test_a_short_solution_of_a_large_board_is_proven(shape):
    goal = plain.goal_with_blank_at(shape[0] * shape[1], shape[1] + 1)
    known = plain.distances(shape, goal, 7)
    boards = random.Random(0).sample(sorted(known), 25)
    solver = fewest.Solver("{}x{}".format(*shape), goal=goal)
    assert solver.distances(boards).tolist() == [known[board] for board in boards]


def test_the_default_limit_is_told(monkeypatch):
    monkeypatch.setattr("fewest.puzzles.tiles.solvers.DEFAULT_SECONDS", 0.2)
    code, (row,) = run_json("solve", *fewest.Solver("6x6").generate(seed=0)[0], "--memory", "400MB")
    assert (code, row["status"], "default time limit of 0.2 s" in row["message"]) == (0, "bounded", True)


def test_a_limit_builds_no_large_table(empty_cache):
    assert fewest.solve(HARD_5X5, time_limit=0.5).status == "bounded"
    assert sum(path.stat().st_size for path in empty_cache.glob("tables/*.table")) < 20_000_000


@pytest.mark.slow
def test_a_defined_puzzle_gets_a_solution_in_time():
    solution = fewest.solve(
        random.Random(0).sample(range(1, 41), 40), puzzle="burnt-pancake:40", time_limit=1
    )
    assert solution.moves
    assert solution.lower_bound <= solution.length


def test_no_board_is_as_far_as_the_mark_of_an_unsolvable_one():
    assert tiles.MOST_CELLS**2 < NO_SOLUTION


@pytest.mark.kernels
@pytest.mark.parametrize(("name", "goal"), [("7x7", None), ("5x8", "blank-first"), ("7x6", "snail")])
def test_a_beam_shortens_a_large_board(name, goal):
    rules = PuzzleChoice(name, goal).named().rules
    row = rules.random_rows(1, np.random.default_rng(1))[0]
    *_, path = WideBeam(rules.shape, rules.goal).beam(row, 1500, 1000)
    assert solves(rules, tuple(row.tolist()), path)
    assert len(path) < 0.75 * len(Peeler(rules.shape, rules.goal, tuple(row.tolist())).solve())


@pytest.mark.parametrize("shape", [(13, 13), (16, 16), (4, 40)])
def test_a_beam_that_gets_stuck_still_ends_at_the_goal(shape):
    solver = fewest.Solver("{}x{}".format(*shape))
    goal = tuple(solver.goal.tolist())
    for row in solver.generate(2, seed=0):
        board = tuple(row.tolist())
        *_, path = WideBeam(Shape(*shape), goal).beam(row, 300, 1 << 20)
        assert solves(solver._puzzle.rules, board, path)
