from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import plain
import pytest
from command import HARD_5X5

import fewest
from fewest.engine.ida.block_kernel import BlockKernel

GOAL = plain.goal_with_blank_at(16, 15)


def test_one_thread_repeats_and_any_number_agrees(empty_cache):
    board = plain.scramble((5, 5), plain.goal_with_blank_at(25, 24), 90, seed=1)
    fewest.Solver("5x5", memory="40MB").solve(board)
    first, again, *others = (
        fewest.Solver("5x5", memory="40MB", threads=n).solve(board) for n in (1, 1, 2, 5)
    )
    assert first.expanded > 1_000_000
    assert replace(first, seconds=0) == replace(again, seconds=0)
    assert [other.length for other in others] == [first.length] * 2


def test_threads_share_a_solver():
    boards = [plain.scramble((4, 4), GOAL, 60, seed) for seed in range(40)]
    solver = fewest.Solver("4x4", memory="100MB")
    with ThreadPoolExecutor(8) as pool:
        solutions = list(pool.map(solver.solve, boards))
    assert [each.length for each in solutions] == solver.distances(boards).tolist()
    assert all(plain.play((4, 4), b, each.moves) == GOAL for b, each in zip(boards, solutions, strict=True))


def test_a_time_limit_leaves_a_proven_bound():
    solver = fewest.Solver("5x5", goal="blank-first", time_limit=0.2, memory="40MB")
    solution = solver.solve(HARD_5X5)
    assert (solution.status, solution.length > solution.lower_bound) == ("bounded", True)
    assert 112 <= solution.lower_bound <= 156  # Its Manhattan distance, and a solution known for it.
    assert "time limit" in solution.message
    swapped = [0, 2, 1, *range(3, 25)]
    assert solver.distances([HARD_5X5, swapped, list(range(25))]).tolist() == [-2, -1, 0]


def test_distances_takes_many_forms():
    solver, boards = fewest.Solver("2x2"), np.array([[1, 2, 0, 3], [1, 2, 3, 4]])
    for given in (
        boards,
        boards.reshape(2, 2, 2),
        boards / 1,
        np.asfortranarray(boards),
        iter(["1203", "1230"]),
    ):
        assert solver.distances(given).tolist() == [1, 0]
    assert solver.distances([]).tolist() == []


@pytest.mark.parametrize(
    ("boards", "mention"),
    [
        ([[1, 2, 3, 0], [1, 2, 3, 256]], "Position 1 .* out of range"),
        ([[1, 2, 3, 0], [1, 2, 0]], "Position 1 .* 3 cells"),
        (np.array([[1, 2, 3, 0.5]]), "not a tile"),
        ([1, 2, 3, 0], "one board"),
        ("1230", "list or an array"),
    ],
)
def test_distances_names_a_bad_row(boards, mention):
    with pytest.raises(fewest.PositionError, match=mention):
        fewest.Solver("2x2").distances(boards)


@pytest.mark.parametrize(
    "options",
    [
        {"puzzle": "fifteen"},
        {"puzzle": "7x7"},
        {"puzzle": "3x3"},
        {"goal": "spiral"},
        {"threads": 0},
        {"time_limit": float("nan")},
        {"time_limit": "1"},
        {"memory": "4"},
    ],
)
def test_bad_options_raise_input_errors(options):
    with pytest.raises(fewest.InputError) as caught:
        fewest.solve("1 2/3 0", **options)
    assert isinstance(caught.value, ValueError)


def test_a_wrong_path_from_the_kernel_is_never_called_optimal(monkeypatch):
    paths = BlockKernel.paths
    monkeypatch.setattr(BlockKernel, "paths", lambda *given, **named: paths(*given, **named)[:, ::-1])
    for every in (False, True):
        with pytest.raises(RuntimeError, match="replay"):
            fewest.solve("1 2 3/4 0 6/7 5 8", all_solutions=every)
