"""Whatever a solver gives out, as a row or as text, reads back as the same position under every option."""

import json
import random
import warnings

import numpy as np
import plain_cube
import pytest
from command import run_json

import fewest

LABELS = [
    range(6),
    range(1, 7),
    range(8, 14),
    [3, 1, 4, 0, 5, 2],
    "abcdef",
    "ABCxyz",  # Some are the names of moves too.
    ["Scramble", "End", "one", "x", "10", "_"],
]


def random_puzzle(choose):
    """A definition, and a goal for it or None. Pieces may be identical, ignored, or known only by their twist."""
    shape = {
        name: (choose.randint(2, 5), choose.choice([1, 1, 2, 3])) for name in choose.choice(["a", "a", "ab"])
    }
    shape = {name: (min(size, 3) if len(shape) > 1 else size, ways) for name, (size, ways) in shape.items()}
    solved, goal = {}, {}
    for name, (size, ways) in shape.items():
        pool = list(choose.choice(LABELS))[:size]
        labels = choose.choice(
            [pool, pool, choose.choices(pool, k=size), [*pool[:-1], None], [None, *pool[1:]]]
        )
        unturned = {label for label in pool if choose.random() < 0.15}
        solved[name] = [
            None if each is None else f"{each}:?" if each in unturned else each for each in labels
        ]
        hidden = {None, *(label for label in pool if choose.random() < 0.4)}
        by_twist = choose.random() < 0.5 and None not in labels and not unturned
        words = [
            (f"?:{choose.randrange(ways)}" if by_twist else "?") if each in hidden else str(each)
            for each in labels
        ]
        goal[name] = " ".join(choose.sample(words, size))
    moves = {
        move: {name: choose.sample(range(size), size) for name, (size, _) in shape.items()} for move in "AB"
    }
    moves["C"] = {"a": [*range(1, shape["a"][0]), 0]}
    twists = {"A": {name: choose.choices(range(ways), k=size) for name, (size, ways) in shape.items()}}
    orientations = {name: ways for name, (_, ways) in shape.items()}
    definition = fewest.define(solved, moves, orientations=orientations, twists=twists)
    return definition, choose.choice([None, "/".join(goal.values())])


def assert_round_trip(solver, rows, distance=None):
    texts = list(map(solver.format, rows))
    assert len(set(texts)) == len(np.unique(rows, axis=0))
    assert list(map(solver.format, texts)) == texts
    lengths = solver.distances(rows).tolist()
    assert min(lengths) >= 0
    assert distance is None or set(lengths) == {distance}
    for given in (texts, rows.tolist(), rows.astype(np.int64), rows.astype(float), rows.astype(object)):
        assert solver.distances(given).tolist() == lengths
    for row, text, length, solution in zip(rows, texts, lengths, solver.solve_many(rows), strict=True):
        assert (solution.position, solution.length) == (text, length)
        assert solver.check(solution.position, solution.moves).solves
        assert solver.check(row, " ".join(solution.moves)).solves


@pytest.mark.parametrize("seed", range(80))
def test_random_definitions(seed):
    choose = random.Random(seed)
    definition, goal = random_puzzle(choose)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "The position and the goal|These numbers")
        solver = fewest.Solver(definition, goal=goal, metric=choose.choice(["half-turn", "quarter-turn"]))
        counts = solver.census()
        distance = choose.randrange(len(counts))
        rows = solver.generate(min(counts[distance], 4), distance=distance, seed=seed)
        assert solver.distances(rows).tolist() == [distance] * len(rows)
        assert solver.distances(list(map(solver.format, rows))).tolist() == [distance] * len(rows)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The position and the goal")  # A list might be either.
        assert_round_trip(solver, rows, distance)
        assert_round_trip(solver, solver.generate(4, seed=seed))
    if goal is None:
        for given in (rows[0], rows[0].tolist(), solver.format(rows[0])):
            assert fewest.Solver(definition, goal=given).distances(rows[:1]).tolist() == [0]


@pytest.mark.parametrize("seed", range(6))
def test_cubes_in_any_order_of_faces(seed):
    choose = random.Random(seed)
    order, goal = "".join(choose.sample("URFDLB", 6)), choose.choice([None, "R U2"])
    solver = fewest.Solver("3x3x3", face_order=order, goal=goal, heuristic="h48:0")
    rows = solver.generate(3, distance=3, seed=seed)
    assert_round_trip(solver, rows, 3)
    assert fewest.Solver("3x3x3", face_order=order, goal=rows[0]).solve(rows[0]).length == 0
    cube = plain_cube.play(plain_cube.SOLVED, ["R", "F'"])
    assert solver.format("R F'") == "".join(cube[9 * "URFDLB".index(face) :][:9] for face in order)


@pytest.mark.parametrize("shape", ["1x4", "4x1", "2x2", "2x3", "3x2", "3x3"])
def test_boards(shape):
    solver = fewest.Solver(shape, goal="snail")
    assert_round_trip(solver, solver.generate(5, seed=0))


def test_a_row_that_could_be_labels():
    solver = fewest.Solver(
        fewest.define([1, 2, 3, 4, None], {"turn": [1, 2, 3, 4, 0], "swap": [1, 0, 2, 3, 4]})
    )
    assert solver.distances(solver.generate(4, distance=1)).tolist() == [1] * 4
    for labels in ("1 2 3 4 0", list("12340"), [[1, 2, 3, 4, 0]]):
        with pytest.warns(UserWarning, match="read as the labels"):
            assert solver.solve(labels).length == 0


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("ending", ["txt", "csv", "jsonl", "npz"])
@pytest.mark.parametrize(
    "options",
    [
        ["--puzzle", "pancake:5", "--goal", "1 2 3 4 ?"],
        ["--puzzle", "pancake:5", "--goal", "? 2 ? 4 5"],
        ["--puzzle", "burnt-pancake:4", "--goal", "?:0 ?:0 ?:1 4"],
        ["--puzzle", "2x2x2", "--goal", "?:0 ?:0 ?:0 ?:0 ?:0 ?:0 ?:0 ?:0"],
        ["--puzzle", "2x4"],
    ],
    ids=lambda options: options[-1],
)
def test_files_that_the_command_writes(options, ending, tmp_path):
    path = tmp_path / f"positions.{ending}"
    assert (
        run_json("generate", *options, "--distance", 2, "--count", 3, "--seed", 0, "--output", path)[0] == 0
    )
    code, rows = run_json("solve", *options, "--file", path)
    assert (code, [row["length"] for row in rows]) == (0, [2] * 3)
    path = tmp_path / "solved.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    assert [row["position"] for row in run_json("solve", *options, "--file", path)[1]] == [
        row["position"] for row in rows
    ]
    assert run_json("solve", *options, rows[0]["position"])[1][0]["length"] == 2
