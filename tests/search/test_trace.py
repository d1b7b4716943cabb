"""A trace is the search that ran, and its picture shows that."""

import itertools
import random
from xml.etree import ElementTree

import pytest
from command import run, run_json

import fewest
from fewest import search

BOARD = "4 1 3/7 0 5/8 2 6"
ALGORITHMS = [
    "astar",
    "weighted-astar:2",
    "greedy",
    "dijkstra",
    "bfs",
    "depth-first:8",
    "iddfs",
    "weighted-idastar:1.5",
    "rbfs",
]
FUNCTIONS = [
    getattr(search, name)
    for name in search.__all__
    if name.islower() and name not in ("bidirectional", "check_heuristic")
]


def random_graph(seed):
    """Its estimates are admissible but inconsistent, and some steps are free."""
    rng = random.Random(seed)
    edges = {
        node: [(rng.randrange(9), rng.randrange(5)) for _ in range(rng.randrange(4))] for node in range(9)
    }
    far = dict.fromkeys(edges, 99) | {8: 0}
    for _ in edges:
        far |= {node: min([far[node], *(cost + far[to] for to, cost in edges[node])]) for node in edges}
    return edges, {node: rng.randint(0, far[node]) for node in edges}, far[0]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_listener_gets_the_rows_of_the_same_search(function):
    for seed in range(60):
        (edges, estimates, _), rows, plain = random_graph(seed), [], []
        problem = (0, edges.get, lambda node: node == 8, estimates.get)
        result = function(*problem, trace=rows.append)
        same = function(*problem, trace=lambda *seen, plain=plain: plain.append(seen))
        assert (result.path, result.generated) == (same.path, same.generated)
        assert [(row["position"], row["g"]) for row in rows[: len(plain)]] == [each[:2] for each in plain]
        assert len(rows) == result.expanded + bool(result.path)
        way, row = [], rows[-1] if result.path else None
        while row:
            way.insert(0, row["position"])
            row = None if row["parent"] is None else rows[row["parent"]]
        assert way == (result.path or [])


def test_rbfs_and_weighted_ida_keep_their_promises():
    for seed in range(400):
        edges, estimates, least = random_graph(seed)
        problem = (0, edges.get, lambda node: node == 8, estimates.get)
        assert search.rbfs(*problem).cost == (least if least < 99 else None)
        cost = search.ida_star(*problem, weight=1.5).cost
        assert cost is None if least >= 99 else least <= cost <= 1.5 * least


@pytest.mark.parametrize(
    ("ties", "order"),
    [(None, "c"), ("oldest", "b"), ("newest", "d"), ("alphabetical", "a"), (lambda state: state != "c", "c")],
)
def test_ties(ties, order):
    edges, estimates, rows = {"s": [("b", 1), ("c", 2), ("a", 1), ("d", 1)]}, {"s": 0, "c": 1}, []
    for function in (search.astar, search.rbfs):
        function(
            "s",
            edges.get,
            lambda state: state != "s",
            lambda state: estimates.get(state, 2),
            ties=ties,
            trace=rows.append,
        )
        assert rows[-1]["position"] == order


def test_a_search_from_both_ends_has_two_roots():
    rows = []
    search.bidirectional(0, lambda n: [(n + 1, 1), (n - 1, 1)], 4, trace=rows.append)
    assert [row["position"] for row in rows if row["parent"] is None] == [0, 4]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_trace_has_the_nodes_that_solve_counts(algorithm):
    solver = fewest.Solver("3x3", algorithm=algorithm, heuristic="manhattan")
    rows, solution = list(solver.trace(BOARD)), solver.solve(BOARD)
    assert (len(rows), rows[-1]["g"]) == (solution.expanded + 1, solution.length)
    assert solution.lower_bound <= 8
    if algorithm.startswith("weighted"):
        assert solution.lower_bound * float(algorithm.split(":")[1]) >= solution.length


JUGS = fewest.StateSpace(lambda n: [("<add>", n + 1, 2), ("double", 2 * n, 3)] * (n < 30), 10)
CASES = [
    ("3x3", {"costs": "tile"}, BOARD),
    ("3x3", {"metric": "multi-tile"}, BOARD),
    ("3x3x3", {}, "R U"),
    ("3x3x3", {"goal": "cross"}, "R F"),
    ("3x3x3", {"bandage": "UF+UFR"}, "U"),
    ("pancake:5", {}, "2 4 0 3 1"),
    ("rush-hour", {}, "..BC../..BC../AABC../....../....../......"),
    ("blocks", {"goal": "..A/..."}, "ABC/D.."),
    ("hanoi:3,3", {}, "AAA"),
    ("square-1", {}, "(1,0)/"),
    (JUGS, {}, 1),
]


@pytest.mark.parametrize(("puzzle", "options", "position"), CASES)
def test_the_moves_of_a_trace_solve_any_puzzle(puzzle, options, position):
    solver = fewest.Solver(puzzle, **options)
    trace = solver.trace(position)
    rows, moves = list(trace), []
    row = rows[-1]
    while row["parent"] is not None:
        moves.insert(0, row["move"])
        row = rows[row["parent"]]
    check = solver.check(position, moves)
    assert check.solves
    assert rows[-1]["g"] == solver.distances([position])[0]
    assert ElementTree.fromstring(trace.to_svg()).tag.endswith("svg")
    assert trace.to_dot().count(" -> ") >= len(moves)


def test_a_trace_streams_and_a_large_picture_says_so():
    trace = fewest.Solver("5x5", algorithm="bfs", time_limit=1000).trace(
        fewest.Solver("5x5").generate(seed=1)[0]
    )
    assert len(list(itertools.islice(trace, 5))) == 5
    assert "its first 120 nodes" in trace._repr_svg_()
    with pytest.warns(UserWarning, match="time limit"):
        list(fewest.Solver("3x3").trace("8 6 7/2 5 4/3 0 1", time_limit=0.001))


def test_the_command(tmp_path):
    assert run_json("trace", BOARD)[1] == list(fewest.Solver("3x3").trace(BOARD))
    printed = run("trace", "1 2/0 3", "--picture", tmp_path / "tree.dot").stdout
    assert "Open:   [1 2/3 0] f=1, [0 2/1 3] f=3" in printed
    assert "Closed: [1 2/0 3]" in printed
    assert (tmp_path / "tree.dot").read_text().count(" -> ") == 2
    printed = run(
        "trace", "2 8 3/1 6 4/7 0 5", "--goal", "snail", "--algorithm", "ida*", "--heuristic", "misplaced"
    ).stdout
    assert "The bound 4 let 2 be expanded, and cut off 5." in printed


@pytest.mark.parametrize(
    ("options", "ties", "reason"),
    [
        ({"algorithm": "beam"}, None, "one node at a time"),
        ({"algorithm": "bfs"}, "newest", "no ties"),
        ({}, "x", "Choose from"),
    ],
)
def test_refusals(options, ties, reason):
    with pytest.raises(fewest.OptionError, match=reason):
        list(fewest.Solver("3x3", **options).trace(BOARD, ties=ties))
