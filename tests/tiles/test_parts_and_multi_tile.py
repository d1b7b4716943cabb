"""Partial goals and the multi-tile metric, against plain breadth-first search of whole small boards."""

import collections
import csv
import itertools
import random

import numpy as np
import pytest
from command import run, run_json

import fewest
from fewest.patterns import table_sets
from fewest.puzzles.tiles import patterns

pytestmark = pytest.mark.kernels

METRICS = ("single-tile", "multi-tile")


def slides(columns, board, metric):
    """Each move's farthest tile, whether it goes along a row, and the board after it."""
    blank = board.index(0)
    for step in (-columns, -1, 1, columns) if columns > 1 else (-1, 1):
        after, at = list(board), blank
        while 0 <= at + step < len(board) and (
            abs(step) == columns or (at + step) // columns == at // columns
        ):
            tile = after[at] = after[at + step]
            at += step
            after[at] = 0
            yield tile, abs(step) != columns, tuple(after)
            if metric == "single-tile":
                break


def fits(board, goal):
    return all(
        word in ("?", str(tile)) for word, tile in zip(goal.replace("/", " ").split(), board, strict=True)
    )


def distances(shape, goal, metric):
    level = [board for board in itertools.permutations(range(shape[0] * shape[1])) if fits(board, goal)]
    found, depth = dict.fromkeys(level, 0), 0
    while level:
        depth += 1
        level = {after for board in level for *_, after in slides(shape[1], board, metric)} - found.keys()
        found.update(dict.fromkeys(level, depth))
    return found


def play(columns, board, moves, metric):
    for move in moves:
        board = {tile: after for tile, _, after in slides(columns, tuple(board), metric)}[int(move)]
    return tuple(board)


@pytest.fixture(params=["exact", "small"])
def tables(request, monkeypatch):
    if request.param == "small":
        monkeypatch.setattr(table_sets, "LARGEST_TABLE", 0)
        monkeypatch.setattr(patterns, "LARGEST_TABLE", 300)
        monkeypatch.setattr(patterns, "FIRST_TIER", 100)


CASES = [
    ((2, 3), "1 2 3/4 5 0"),
    ((3, 2), "1 2/? ?/? ?"),
    ((2, 3), "1 2 3/4 ? ?"),
    ((2, 3), "? 2 3/4 5 ?"),
    ((2, 3), "? 1 3/4 ? 2"),
    ((2, 3), "5 ? ?/? 0 1"),
    ((2, 2), "1 ?/? ?"),
    ((2, 2), "? ?/? ?"),
    ((1, 5), "? 2 ? 1 ?/"),
    ((5, 1), "1/?/0/?/?"),
    ((2, 4), "1 2 3 4/? ? ? ?"),
]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("shape", "goal"), CASES)
def test_every_board_has_its_true_distance(shape, goal, metric, tables):
    known, solver = (
        distances(shape, goal, metric),
        fewest.Solver("{}x{}".format(*shape), goal=goal, metric=metric),
    )
    solver.build_tables()
    boards = list(itertools.permutations(range(shape[0] * shape[1])))[:: 1 + 36 * (shape == (2, 4))]
    assert solver.distances(boards).tolist() == [known.get(board, -1) for board in boards]
    quick, plain = (
        fewest.Solver("{}x{}".format(*shape), goal=goal, metric=metric, algorithm=name)
        for name in ("subgoals", "astar")
    )
    for board in random.Random(0).sample(sorted(known), 6):
        for each in (solver, quick, plain):
            solution = each.solve(board)
            assert fits(play(shape[1], board, solution.moves, metric), goal)
            assert each is quick or solution.length == known[board]
        assert solver.check(board, solution.moves).optimal_length == known[board]
    farthest = max(known.values())
    assert [known[tuple(row)] for row in solver.generate(1, distance=farthest, seed=1).tolist()] == [farthest]
    assert all(tuple(row) in known for row in solver.generate(20, seed=1).tolist())


@pytest.mark.parametrize("metric", METRICS)
def test_a_census_counts_the_arrangements_of_the_tiles_that_matter(metric):
    known = distances((2, 4), "1 2 3 4/? ? ? ?", metric)
    counts = [count // 6 for count in collections.Counter(known.values()).values()]
    assert fewest.Solver("2x4", goal="first-row", metric=metric).census() == counts


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("goal", ["1 2 3/4 5 6/7 8 0", "1 2 3/4 ? ?/7 ? ?"])
def test_a_slack_lists_what_plain_enumeration_does(goal, metric):
    board = (4, 1, 3, 0, 2, 6, 7, 5, 8)
    listed = fewest.solve(board, goal=goal, metric=metric, slack=6).solutions
    expected, level = [], [(board, None, None, [])]
    for _ in range(len(listed[0]) + 7):
        expected += [path for each, *_, path in level if fits(each, goal)]
        level = [
            (after, tile, axis, [*path, str(tile)])
            for each, last, last_axis, path in level
            if not fits(each, goal)
            for tile, axis, after in slides(3, each, metric)
            if (tile != last if metric == "single-tile" else axis != last_axis)
        ]
    assert sorted(listed) == sorted(expected)


@pytest.mark.parametrize(
    ("shape", "goal"), [("3x3", None), ("3x3", "snail"), ("2x5", None), ("3x3", "1 2 3/4 5 ?/7 8 ?")]
)
def test_tables_of_colours_give_what_the_exact_table_does(shape, goal, monkeypatch):
    exact = fewest.Solver(shape, goal=goal, metric="multi-tile")
    rows = exact.generate(200, seed=2)
    expected = exact.distances(rows).tolist()
    monkeypatch.setattr(table_sets, "LARGEST_TABLE", 0)
    monkeypatch.setattr(patterns, "LARGEST_TABLE", 100_000)
    painted = fewest.Solver(shape, goal=goal, metric="multi-tile")
    painted.build_tables()
    assert painted._searcher.setup.tiers.kernel(0, 0).data.paintings.any()
    assert painted.distances(rows).tolist() == expected


def test_the_named_parts_are_those_of_the_usual_goal():
    rows = fewest.Solver("3x3").generate(20, seed=1)
    for name, goal in {"first-row": "1 2 3/? ? ?/? ? ?", "fringe": "1 2 3/4 ? ?/7 ? ?"}.items():
        named, written = (fewest.Solver("3x3", goal=each) for each in (name, goal))
        assert named.distances(rows).tolist() == written.distances(rows).tolist()
        assert (fewest.Solver("3x3").distances(named.generate(10, distance=12, seed=1)) >= 12).all()


@pytest.mark.parametrize("shape", ["2x2", "2x3", "2x4", "2x5", "3x3", "4x4"])
def test_a_census_gives_the_published_counts(reference_data, shape):
    lines = (reference_data / "tiles/multi_tile_depths.tsv").read_text().splitlines()[1:]
    counts = [
        int(row["states"])
        for row in csv.DictReader(lines, delimiter="\t")
        if f"{row['rows']}x{row['cols']}" == shape
    ]
    depth = 10 if shape == "4x4" else None
    assert fewest.Solver(shape, metric="multi-tile").census(depth) == counts[: depth and depth + 1]


def test_multi_tile_moves_are_read_as_tiles_or_as_directions():
    solver, board = fewest.Solver("3x3", metric="multi-tile"), "0 1 2/4 5 3/7 8 6"
    assert solver.solve(board).moves == ["2", "6"]
    assert [solver.check(board, moves).length for moves in ("2 6", "L2U2", "L L U U", "1 2 6")] == [
        2,
        2,
        2,
        3,
    ]
    assert solver.check(board, "1 2 6").lost_ground == [fewest.LostGround(1, "1", 1)]
    assert solver.check(board, "5").message == "Move 1 (5) is illegal. Tile 5 is not in line with the blank."
    assert solver.best_moves(board) == ["2"]
    assert "<svg" in solver.solve(board).to_svg()
    lines = run("solve", "D2R2", "--puzzle", "3x3", "--metric", "multi-tile").stdout.splitlines()
    assert lines[:4] == ["Optimal: 2 moves.", "Tiles to push: 2 6", "The tiles go: L2 U2", "In short: L2U2"]


@pytest.mark.parametrize(
    ("side", "goal", "metric"),
    [(5, None, "mtm"), (7, None, "mtm"), (8, "fringe", None), (12, "first-row", "mtm")],
)
def test_a_large_board_gets_an_answer_in_time(side, goal, metric):
    board = fewest.Solver(f"{side}x{side}").generate(seed=1)[0]
    solution = fewest.solve(board, goal=goal, metric=metric, time_limit=0.5, memory="300MB", threads=1)
    reached = play(side, board.tolist(), solution.moves, "multi-tile" if metric else "single-tile")
    assert solution.status == "bounded"
    assert solution.lower_bound < solution.length
    assert reached[:side] == tuple(range(1, side + 1))
    assert goal or reached == (*range(1, side * side), 0)


def test_beams_for_each_line_shorten_a_large_board():
    solver = fewest.Solver("6x7", metric="multi-tile", memory="400MB", threads=1)
    board, puzzle = tuple(solver.generate(seed=1)[0].tolist()), solver._puzzle
    paths = filter(None, puzzle.solvers.suboptimal(solver._searcher.setup.resources).improve(board))
    first, second = itertools.islice(paths, 2)
    assert len(second) < 0.6 * len(first)
    assert play(7, board, puzzle.notation.spell(board, second), "multi-tile") == (*range(1, 42), 0)


def test_a_huge_board_that_is_one_move_away_is_proven():
    board = np.r_[1:381, 0, 381:400]
    solution = fewest.solve(board, metric="multi-tile")
    assert (solution.status, solution.moves) == ("optimal", ["399"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--goal", "1 1/? ?"], "appears more than once"),
        (["--metric", "half-turn"], "Choose single-tile or multi-tile"),
        (["--metric", "multi-tile", "--heuristic", "additive"], "Choose patterns or manhattan"),
        (["--free", "U"], "for twisty puzzles"),
    ],
)
def test_what_cannot_work_says_why(arguments, words):
    code, (row,) = run_json("solve", "1 2/0 3", *arguments)
    assert (code, row["status"]) == (2, "invalid")
    assert words in row["message"]


@pytest.mark.parametrize(
    ("shape", "goal"), [("3x3", None), ("2x4", None), ("3x3", "snail"), ("4x2", "1 2/3 4/5 ?/? ?")]
)
def test_entries_that_know_the_axes_lose_no_solution(shape, goal, monkeypatch):
    exact = fewest.Solver(shape, goal=goal, metric="multi-tile")
    rows = exact.generate(3000, seed=3)
    expected, listed = exact.distances(rows), [exact.solve(row, slack=2).solutions for row in rows[:5]]
    monkeypatch.setattr(table_sets, "LARGEST_TABLE", 0)
    monkeypatch.setattr(patterns, "LARGEST_TABLE", 20_000)
    monkeypatch.setattr(patterns, "FIRST_TIER", 100)
    painted = fewest.Solver(shape, goal=goal, metric="multi-tile")
    assert any(name.endswith("-axes") for name in painted.build_tables())
    assert painted.distances(rows).tolist() == expected.tolist()
    assert [painted.solve(row, slack=2).solutions for row in rows[:5]] == listed
