"""Searching with a batch heuristic, and scoring one."""

import runpy
from pathlib import Path

import numpy as np
import plain
import pytest

import fewest

GOAL = (1, 2, 3, 4, 5, 0)
DISTANCES = plain.distances((2, 3), GOAL)
BOARDS = list(DISTANCES)[::7]
HARD = "8 6 7/2 5 4/3 0 1"


def exact(rows):
    return np.array([DISTANCES[tuple(row)] for row in rows.tolist()], float)


def erratic(rows):
    """Admissible, and far from consistent."""
    return exact(rows) * (rows @ [3, 1, 4, 1, 5, 9] % 4) / 3


@pytest.mark.kernels
@pytest.mark.parametrize("batch_size", [1, 7, 4096])
def test_batched_astar_is_optimal_under_an_inconsistent_heuristic(batch_size):
    solver = fewest.Solver("2x3", heuristic=fewest.BatchHeuristic(erratic, True, batch_size=batch_size))
    assert solver.distances(BOARDS).tolist() == [DISTANCES[board] for board in BOARDS]


@pytest.mark.kernels
@pytest.mark.parametrize("admissible", [False, True])
@pytest.mark.parametrize(
    "algorithm", ["beam:1", "beam:3", "beam:500", "astar", "weighted-astar:1.5", "greedy"]
)
def test_no_claim_is_false(algorithm, admissible):
    function = erratic if admissible else lambda rows: 3 * erratic(rows)
    model = fewest.BatchHeuristic(function, admissible, batch_size=8)
    solutions = list(fewest.Solver("2x3", algorithm=algorithm, heuristic=model).solve_many(BOARDS))
    for board, solution in zip(BOARDS, solutions, strict=True):
        assert solution.lower_bound <= DISTANCES[board]
        assert (solution.status == "optimal") == (solution.length == solution.lower_bound)
        if solution.moves is not None or algorithm not in ("beam:1", "beam:3"):
            assert plain.play((2, 3), board, solution.moves) == GOAL
        if algorithm == "weighted-astar:1.5" and admissible:
            assert solution.length <= 1.5 * DISTANCES[board]
    assert algorithm != "beam:500" or all(each.status == "optimal" for each in solutions)


def test_a_perfect_model_proves_nothing_until_it_is_vouched_for():
    farthest = max(DISTANCES, key=DISTANCES.get)
    for admissible, status in ((False, "bounded"), (True, "optimal")):
        solution = fewest.Solver(
            "2x3", algorithm="beam:1", heuristic=fewest.BatchHeuristic(exact, admissible)
        ).solve(farthest)
        assert (solution.status, solution.length) == (status, DISTANCES[farthest])


@pytest.mark.parametrize(
    ("puzzle", "heuristic"), [("4x4", None), ("4x4", "manhattan"), ("pancake:20", None), ("17x17", None)]
)
def test_a_beam_under_a_built_in_heuristic(puzzle, heuristic):
    solver = fewest.Solver(puzzle, algorithm="beam:300", heuristic=heuristic)
    row = solver.random_walks(1, 30, seed=0)[0]
    assert 0 < solver.solve(row).length <= 60


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda rows: rows[:, :2], r"shape \(1, 2\)"),
        (lambda rows: 3, r"shape \(\)"),
        (lambda rows: None, "returned 'None'"),
        (lambda rows: np.where(rows[:, 0] == 8, 1, np.nan), r"NaN for '\[[0-7]"),
        (lambda rows: 1 // 0, "raised ZeroDivisionError"),
    ],
)
@pytest.mark.parametrize("algorithm", ["beam:100", "astar"])
def test_a_faulty_model_gets_a_clear_error(function, words, algorithm):
    with pytest.raises(fewest.OptionError, match=words):
        fewest.solve(HARD, algorithm=algorithm, heuristic=fewest.BatchHeuristic(function))


def test_a_false_promise_that_comes_to_light_is_refused():
    with pytest.raises(fewest.OptionError, match="declared admissible"):
        fewest.solve("1 2 3/0 4 5", heuristic=fewest.BatchHeuristic(lambda rows: 5 * exact(rows), True))


def test_a_model_may_write_to_its_rows_and_gets_them_in_the_user_s_order():
    seen = []

    def model(rows):
        seen.append(rows.copy())
        rows[:] = 0
        return np.zeros(len(rows))

    solver = fewest.Solver("3x3x3", face_order="ULFRBD", heuristic=fewest.BatchHeuristic(model))
    row = solver.step([solver.goal], "R")
    assert solver.solve(row[0]).moves == ["R'"]
    assert (seen[0] == row).all()


@pytest.mark.parametrize(
    ("limit", "words"), [({"time_limit": 0.05}, "time limit"), ({"memory": "310MB"}, "memory")]
)
@pytest.mark.parametrize("algorithm", ["beam:10000000", "astar"])
def test_limits_end_a_search(algorithm, limit, words):
    model = fewest.BatchHeuristic(lambda rows: np.zeros(len(rows)))
    solver = fewest.Solver("4x4", algorithm=algorithm, heuristic=model, **limit)
    solution = solver.solve(solver.generate(1, seed=0)[0])
    assert solution.status == "unknown"
    assert words in solution.message


def test_scores():
    solver, rows = fewest.Solver("2x3"), [*DISTANCES, (2, 1, 3, 4, 5, 0)]
    perfect = solver.score(fewest.BatchHeuristic(lambda rows: solver.distances(rows) + 0.5), rows)
    assert (perfect.positions, perfect.mean_error, perfect.overestimates, perfect.greedy_optimal) == (
        360,
        0.5,
        1,
        1,
    )
    blind = solver.score(lambda board: 0, rows)
    assert (
        blind.by_distance[7].mean_error,
        blind.by_distance[7].mean_absolute_error,
        blind.overestimates,
    ) == (-7, 7, 0)
    chances = [
        np.mean([DISTANCES[after] < distance for _, after in plain.slides((2, 3), board)]) if distance else 1
        for board, distance in DISTANCES.items()
    ]
    assert blind.greedy_optimal == pytest.approx(np.mean(chances))
    assert len(str(blind).splitlines()) == len(blind.by_distance) + 3


def test_the_example_learns():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "learn_a_heuristic.py"))
    score, shortest = example["main"](count=3000, steps=400)
    assert score.mean_absolute_error < 3
    assert shortest > 50
