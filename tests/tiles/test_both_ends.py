"""Searching from the goal to the board, and the choice between the two ends."""

import json
import random

import numpy as np
import plain
import pytest
from command import rows_of, run_json

import fewest
from fewest.cli.terminal import Terminal
from fewest.engine.ida import deepening
from fewest.model.arrays import pad_paths
from fewest.model.kernel import ROOT, Iteration, WorkUnit
from fewest.model.rules import replay
from fewest.puzzles.tiles.additive.partitions import partitions_from, pattern_of, ranked_partitions
from fewest.puzzles.tiles.additive.table_sets import AdditiveTableSet
from fewest.puzzles.tiles.puzzle import tile_puzzle
from fewest.puzzles.tiles.shape import Shape, cells_of
from fewest.tables.store import Store

pytestmark = pytest.mark.kernels

GOAL = plain.goal_with_blank_at(16, 15)


@pytest.mark.parametrize(
    "shape",
    [(1, 4), (2, 2), (2, 4), *(pytest.param(each, marks=pytest.mark.slow) for each in ((3, 2), (3, 3)))],
)
def test_every_home_of_the_blank(shape, backward):
    """Every board of up to six cells, and a sample of the larger ones."""
    for home in range(shape[0] * shape[1]):
        goal = plain.goal_with_blank_at(shape[0] * shape[1], home)
        truth = plain.distances(shape, goal, deepest=21)
        boards = list(truth) if len(goal) <= 6 else random.Random(home).sample(sorted(truth), 25)
        solver = fewest.Solver(str(Shape(*shape)), goal=goal, threads=1)
        for board, solution in zip(boards, solver.solve_many(boards), strict=True):
            assert (solution.status, solution.length) == ("optimal", truth[board])
            assert plain.play(shape, board, solution.moves) == goal


def test_all_solutions(backward):
    goal, solver = plain.goal_with_blank_at(9, 8), fewest.Solver("3x3")
    for board in [(8, 6, 7, 2, 5, 4, 3, 0, 1), *list(plain.distances((3, 3), goal))[::20_000]]:
        found = solver.solve(board, all_solutions=True).solutions
        assert sorted(found) == sorted(plain.shortest_solutions((3, 3), goal, board))


@pytest.fixture(scope="module")
def catalogue():
    shape = Shape(4, 4)
    return AdditiveTableSet(shape, GOAL, tuple(ranked_partitions(shape, 15, 5)[:30]), 8)


def nodes_and_solutions(runner, board, bound):
    waiting, nodes, solutions = ROOT, 0, []
    while len(waiting):
        outcome = runner.search(WorkUnit(board, waiting, bound, 10**9))
        waiting, nodes, solutions = outcome.remaining, nodes + outcome.expanded, solutions + outcome.solutions
    return nodes, solutions


@pytest.mark.slow
def test_the_chosen_end_is_cheaper_than_either_fixed_one(catalogue):
    kernel, solver, totals, chosen = catalogue.load(Store(), 1), fewest.Solver("4x4"), np.zeros(3), set()
    boards = solver.generate(12, seed=0)
    for board, length in zip(boards, solver.distances(boards).tolist(), strict=True):
        plans = [kernel.plan(Iteration(board, length, 10**6, backward=each)) for each in (None, False, True)]
        nodes, solutions = zip(
            *(nodes_and_solutions(plan.runner, board, length) for plan in plans), strict=True
        )
        assert all(solutions)
        assert [plan.backward for plan in plans[1:]] == [False, True]
        totals += np.log(nodes)
        chosen.add(plans[0].backward)
    assert chosen == {False, True}
    assert totals[0] < totals[1:].min() - 1


def test_weighted_passes_from_either_end_find_solutions(catalogue):
    kernel, solver, found = catalogue.load(Store(), 1), fewest.Solver("4x4"), [0, 0]
    boards = solver.generate(6, seed=1)
    for board, length in zip(boards, solver.distances(boards).tolist(), strict=True):
        plan = kernel.plan(Iteration(board, length - 2, 10**6))
        for end, series in enumerate(plan.weighted_passes(length)):
            paths = [path for runner in series for path in nodes_and_solutions(runner, board, length)[1]]
            rows = np.tile(board, (len(paths), 1))
            assert not paths or replay(tile_puzzle(Shape(4, 4), None).rules, rows, pad_paths(paths)).all()
            found[end] += bool(paths)
    assert min(found) >= 3


@pytest.mark.slow
def test_passes_that_are_cut_short_prove_nothing(catalogue, monkeypatch):
    solver = fewest.Solver("4x4")
    boards = solver.generate(8, seed=2)
    wanted = solver.distances(boards).tolist()
    monkeypatch.setattr("fewest.puzzles.tiles.heuristics.additive_table_sets", lambda *_: [catalogue])
    monkeypatch.setattr("fewest.puzzles.tiles.additive.search.UNIT_NODES", 1000)
    monkeypatch.setattr("fewest.puzzles.tiles.additive.search.BOTH_ENDS_FROM", 5000)
    monkeypatch.setattr(deepening, "LARGE_ITERATION", 100)
    assert fewest.Solver("4x4").distances(boards).tolist() == wanted


@pytest.mark.parametrize("home", range(16))
def test_the_partitions_that_tables_serve(home, catalogue):
    shape, partitions = catalogue.shape, partitions_from(catalogue.shape, home, catalogue.patterns, 5)
    assert len(set(partitions)) == len(partitions) > 0
    for partition in partitions:
        assert sorted([home, *(cell for group in partition for cell in cells_of(group))]) == list(range(16))
        assert {pattern_of(shape, home, group)[0] for group in partition} <= set(catalogue.patterns)


def test_a_backward_checkpoint_resumes_with_tables_that_serve_no_other_goal(tmp_path, request, monkeypatch):
    board = plain.scramble((4, 4), GOAL, 301, 1)
    output, arguments = (
        tmp_path / "results",
        ["solve", " ".join(map(str, board)), "--all", "--memory", "400MB"],
    )
    (wanted,) = run_json(*arguments)[1]
    reports = []

    def interrupt(_, event):
        reports.extend(
            [event] * (isinstance(event, fewest.Searching) and event.lower_bound == wanted["length"])
        )
        if len(reports) == 2:
            raise KeyboardInterrupt

    request.getfixturevalue("backward")
    monkeypatch.setattr("fewest.puzzles.tiles.additive.search.UNIT_NODES", 300)
    monkeypatch.setattr(Terminal, "report", interrupt)
    assert run_json(*arguments, "--output", output, "--threads", 1)[0] == 130
    monkeypatch.undo()
    saved = json.loads(output.with_suffix(".checkpoint").read_text().splitlines()[1])
    assert saved["pending"]["backward"]
    assert len(saved["solutions"]) < len(wanted["solutions"])
    assert run_json(*arguments, "--output", output)[0] == 0
    assert rows_of(output.read_text())[0]["solutions"] == wanted["solutions"]
