"""Comparing from Python, answers within a factor, and models of moves."""

import math

import numpy as np
import pytest
from command import HARD_5X5, run, run_json

import fewest

HARDEST = "8 6 7/2 5 4/3 0 1"
EXACT = fewest.Solver("3x3")


def exact_q(rows):
    return 1 + EXACT.distances(EXACT.children(rows)[0].reshape(-1, 9)).reshape(-1, 4)


def test_compare_by_distance_is_the_textbooks_table(tmp_path):
    boards = EXACT.generate(12, distance=range(2, 9, 3), seed=1)

    def zero(_position):
        return 0

    rows = EXACT.compare(boards, algorithms=["bfs", "astar"], heuristics=[zero, "manhattan"], by="distance")
    assert [(row["heuristic"], row["length"]) for row in rows] == [
        (name, length) for name in (None, "zero", "manhattan") for length in (2, 5, 8)
    ]
    astar = fewest.Solver("3x3", algorithm="astar", heuristic="manhattan")
    assert rows[-1]["generated"] == np.mean([astar.solve(each).generated for each in boards[8:]])
    for row in rows:
        tree = sum(row["branching_factor"] ** depth for depth in range(1, row["length"] + 1))
        assert tree == pytest.approx(row["generated"], rel=1e-4)
    (tmp_path / "boards").write_text("\n".join(map(EXACT.format, boards)))
    options = (
        "--file",
        tmp_path / "boards",
        "--algorithm",
        "astar",
        "--heuristic",
        "manhattan",
        "--by",
        "distance",
    )
    printed = run_json("compare", *options, "--plot", tmp_path / "plot.svg")[1]
    assert [row | {"seconds": 0} for row in printed] == [row | {"seconds": 0} for row in rows[-3:]]
    assert "branching" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [
        ("4x3", {}),
        ("3x3", {"costs": "tile"}),
        ("3x3", {"metric": "multi-tile"}),
        ("3x3", {"algorithm": "astar"}),
        ("3x3x3", {"goal": "cross", "free": "D"}),
        ("pancake:9", {}),
        ("hanoi:4,5", {}),
        (fewest.StateSpace(lambda n: [("add", n + 1, 2), ("double", 2 * n, 3)] * (n < 99), 97), {}),
    ],
)
@pytest.mark.parametrize("within", [1, 1.3, 3])
def test_within_is_proven(puzzle, options, within):
    solver = fewest.Solver(puzzle, **options)
    for position in solver.generate(4, seed=1) if isinstance(puzzle, str) else [1, 5]:
        solution, least = solver.solve(position, within=within), solver.distances([position])[0]
        cost = solution.length if solution.cost is None else solution.cost
        assert solution.lower_bound <= least <= cost <= within * solution.lower_bound
        assert (solution.status == "optimal") == (cost == solution.lower_bound)


def test_within_stops_long_before_a_proof(tmp_path):
    options = (HARD_5X5, "--goal", "blank-first", "--memory", "40MB", "--output", tmp_path / "rows.jsonl")
    row = run_json("solve", *options[:-2], "--within", "1.8")[1][0]
    assert row["status"] == "bounded"
    assert row["length"] <= 1.8 * row["lower_bound"]
    assert run("solve", *options, "--within", "1.8").returncode == 0
    assert "other than this input's results" in run("solve", *options, "--within", "1.7").stderr


@pytest.mark.parametrize(
    "options",
    [{"within": 0.9}, {"within": math.nan}, {"within": 2, "slack": 1}, {"within": 2, "algorithm": "greedy"}],
)
def test_within_is_refused(options):
    with pytest.raises(fewest.OptionError, match="within"):
        fewest.solve(HARDEST, **options)


@pytest.mark.parametrize("algorithm", ["beam:1", "beam:5", "astar", "weighted-astar:2"])
@pytest.mark.parametrize("output", ["q", "policy"])
def test_a_model_of_moves_is_asked_once_for_a_parent(algorithm, output):
    asked = []

    def model(rows):
        asked.append(len(rows))
        return exact_q(rows) * (1 if output == "q" else -20)

    solution = fewest.solve(
        HARDEST, algorithm=algorithm, heuristic=fewest.BatchHeuristic(model, output=output, batch_size=2)
    )
    assert (solution.length, sum(asked)) == (31, solution.expanded)


def test_scores_with_labels_at_hand():
    boards = EXACT.generate(50, seed=2)
    labels = {"distances": EXACT.distances(boards), "optimal_moves": EXACT.optimal_moves(boards)}
    column = fewest.BatchHeuristic(lambda rows: EXACT.distances(rows)[:, None])
    assert EXACT.score("manhattan", boards, **labels) == EXACT.score("manhattan", boards)
    shifted = EXACT.score(column, boards, distances=labels["distances"] + 1)
    assert shifted.mean_error == -1
    assert math.isnan(shifted.greedy_optimal)
    q = EXACT.score(fewest.BatchHeuristic(exact_q, output="q"), boards)
    policy = EXACT.score(fewest.BatchHeuristic(lambda rows: -exact_q(rows), output="policy"), boards)
    assert (q.mean_absolute_error, q.greedy_optimal, policy.greedy_optimal) == (0, 1, 1)
    with pytest.raises(fewest.OptionError, match="50 whole numbers"):
        EXACT.score(column, boards, distances=[1, 2])


@pytest.mark.parametrize("options", [{}, {"costs": "tile"}])
def test_the_distances_are_a_fixed_point_of_value_iteration(options):
    solver = fewest.Solver("3x2", **options)
    boards = solver.random_walks(40, np.arange(40), seed=1)
    assert (
        solver.value_targets(fewest.BatchHeuristic(solver.distances), boards) == solver.distances(boards)
    ).all()


def test_compare_shows_costs():
    solver = fewest.Solver("3x3", costs="tile")
    least = solver.solve("4 1 3/7 0 5/8 2 6").cost
    for by in ("method", "position", "distance"):
        assert solver.compare(["4 1 3/7 0 5/8 2 6"], algorithms="astar", by=by)[0]["cost"] == least


def test_labels_are_never_within_a_factor(tmp_path):
    assert "proven distances" in run("solve", HARDEST, "--within", 2, "--output", tmp_path / "a.npz").stderr
