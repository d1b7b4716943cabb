"""Slice and wide moves, the slice-turn metric and free turns, against plain searches."""

import collections
import csv
import functools
import itertools

import plain_cube as plain
import pytest
from command import run, run_json

import fewest

pytestmark = pytest.mark.kernels

SLICE_TURNS = plain.powers("URFDLBEMS")
AXES = ("UDEud", "RLMrl", "FBSfb")


def cube_of(moves):
    return plain.by_centres(plain.play(plain.SOLVED, moves.split() if isinstance(moves, str) else moves))


def is_solved(cube):
    return plain.by_centres(cube) == plain.SOLVED


@functools.cache
def distances(moves, deepest):
    """However the cube is held."""
    found, level = {plain.SOLVED: 0}, [plain.SOLVED]
    for depth in range(1, deepest + 1):
        level = {
            plain.by_centres(plain.play(cube, [move])) for cube in level for move in moves
        } - found.keys()
        found.update(dict.fromkeys(level, depth))
    return found


def runs_of(path):
    return [
        list(run)
        for _, run in itertools.groupby(path, key=lambda move: next(a for a in AXES if move[0] in a))
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layers", "metric", "deepest"),
    [
        ("RUM", None, 5),
        ("RUr", None, 5),
        ("UM", "quarter-turn", 9),
        ("RLUM", None, 4),
        ("URFDLBM", "stm", 3),
        ("ru", None, 6),
    ],
)
def test_named_layers_cost_one_move(layers, metric, deepest):
    moves = tuple(move for move in plain.powers(layers) if metric != "quarter-turn" or "2" not in move)
    known = distances(moves, deepest)
    solver = fewest.Solver("3x3x3", moves=",".join(layers), metric=metric, memory="300MB", threads=1)
    assert solver.census(deepest) == list(collections.Counter(known.values()).values())
    cubes = sorted(known)[:: len(known) // 150]
    for cube, solution in zip(cubes, solver.solve_many(cubes), strict=True):
        assert solution.length == known[cube]
        assert set(solution.moves) <= set(moves)
        assert is_solved(plain.play(cube, solution.moves))
    assert solver.check(cube, solution.moves).solves
    rows = solver.generate(5, distance=deepest, seed=1)
    assert [known[plain.by_centres(solver.format(row))] for row in rows] == [deepest] * 5


def test_the_group_of_u_and_m_has_its_published_size():
    assert sum(fewest.Solver("3x3x3", moves="U,M", metric="quarter-turn").census()) == 184_320


def test_wide_moves_are_spelled_as_they_were_named():
    assert fewest.solve("r U", moves="r,U").moves == ["U'", "r'"]
    assert fewest.solve("r U", moves="Rw,U").moves == ["U'", "Rw'"]
    check = fewest.Solver("3x3x3", moves="r,U").check("r U", "y U' f' R")
    assert (check.length, check.illegal_move) == (2, 4)


def test_a_block_of_roux_needs_no_centre_but_its_own():
    moves = "U,R,F,D,L,B,r,M"
    assert fewest.solve("L", goal="first-block", moves=moves).length == 1
    assert fewest.Solver("3x3x3", goal="first-block", moves=moves).check("L", "L' M").solves
    assert not fewest.Solver("3x3x3", goal="2x2x2-block", moves=moves).check("L", "L' M2 U2 M2 U2 M").solves


@pytest.mark.parametrize(
    ("scramble", "goal", "moves", "expected"),
    [
        ("R U R' U R U2 R' M", "f2l", "M,U", ["M'"]),
        ("R U M", "first-block", "M,U", []),
        ("F R U R' U' F' r", "cross", "r,U", ["r'"]),
        ("D", "cross", "R,U,M", None),
    ],
)
def test_a_step_keeps_its_colours_when_the_centres_have_turned(scramble, goal, moves, expected):
    solver = fewest.Solver("3x3x3", goal=goal, moves=moves, memory="400MB")
    assert solver.solve(scramble).moves == solver.solve(solver.format(scramble)).moves == expected


def test_slice_turns_agree_with_breadth_first_search(shallow_cube_tables):
    known = distances(SLICE_TURNS, 3)
    solver = fewest.Solver("3x3x3", metric="slice-turn", threads=1)
    assert solver.distances(list(known)).tolist() == list(known.values())
    for seed in range(12):
        cube = cube_of(plain.scramble(6, seed, SLICE_TURNS))
        level, steps = {cube}, 0
        while not (met := [known[each] for each in level if each in known]):
            level = {plain.by_centres(plain.play(each, [move])) for each in level for move in SLICE_TURNS}
            steps += 1
        solution = solver.solve(cube)
        assert solution.length == steps + min(met)
        assert is_solved(plain.play(cube, solution.moves))
        assert solver.check(cube, solution.moves).length == solution.length


def test_both_searches_find_the_same_lengths_in_slice_turns(shallow_cube_tables):
    """A goal with two edges left open is seldom any nearer, and is searched with other tables."""
    cubes = [cube_of(plain.scramble(8, seed, SLICE_TURNS)) for seed in range(10)]
    almost = "".join("?" if at in (7, 19, 5, 10) else colour for at, colour in enumerate(plain.SOLVED))
    lengths = [
        fewest.Solver("3x3x3", goal=goal, metric="stm", memory="300MB").distances(cubes)
        for goal in (None, almost)
    ]
    assert lengths[0].tolist() == lengths[1].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("scramble", ["R L", "M U", "M2 E2 S2"])
def test_a_list_in_slice_turns_is_that_of_plain_enumeration(scramble, shallow_cube_tables):
    cube = cube_of(scramble)
    listed = fewest.solve(cube, metric="slice-turn", slack=int(scramble.count(" ") < 2)).solutions
    known = distances(SLICE_TURNS, 2)

    def effect(path):
        """Moves of one axis may stand in any order."""
        return tuple(frozenset(run) for run in runs_of(path))

    expected = {
        effect(path)
        for path in plain.solutions(cube, SLICE_TURNS, is_solved, 3)
        if all(known[cube_of(run)] == len(run) for run in runs_of(path))
    }
    assert len(listed) == len(expected)
    assert set(map(effect, listed)) == expected


def test_a_picture_of_slice_turns_shows_the_cube_as_it_is_held(shallow_cube_tables):
    solver = fewest.Solver("3x3x3", metric="slice-turn")
    notation, position = solver._puzzle.notation, solver._parse("R")
    path = notation.read_moves(position, "M U", None).path
    reached = fewest.model.rules.position_after(solver._puzzle.rules, position, path)
    fills = dict(
        zip(
            plain.SOLVED,
            (patch.fill for patch in notation.drawing(solver._puzzle.rules.goal).patches),
            strict=True,
        )
    )
    shown = [patch.fill for patch in notation.drawing(reached, path).patches]
    assert shown == [fills[colour] for colour in plain.play(plain.SOLVED, ["R", "M", "U"])]


@pytest.mark.parametrize(
    ("options", "layers"),
    [
        ({}, "URFDLB"),
        ({"moves": "R,F"}, "RF"),
        ({"moves": "R,U,M"}, "RUM"),
        ({"metric": "slice-turn"}, "URFDLB"),
    ],
)
def test_free_turns_give_the_best_of_all_starts_and_ends(options, layers, shallow_cube_tables):
    free, plainly = (fewest.Solver("3x3x3", threads=1, **options, **more) for more in ({"free": "U"}, {}))
    turns = ([], ["U"], ["U2"], ["U'"])
    for seed in range(4):
        middle = plain.scramble(5, seed, plain.powers(layers))
        middle = ["M", *middle[:3], "M'"] if "metric" in options else middle
        scramble = ["U", *middle, "U2"]
        every = [" ".join([*before, *scramble, *after]) for before in turns for after in turns]
        solution = free.solve(" ".join(scramble))
        assert solution.length == min(length for length in plainly.distances(every) if length >= 0)
        assert is_solved(plain.play(cube_of(scramble), solution.moves))
        check = free.check(" ".join(scramble), solution.moves)
        assert (check.solves, check.length, check.optimal_length) == (True, solution.length, solution.length)


def test_a_list_with_free_turns_has_each_algorithm_once(shallow_cube_tables):
    cube, moves, turns = cube_of("R U R' U R U2 R'"), plain.powers("RU"), ([], ["U"], ["U2"], ["U'"])
    near = {plain.play(plain.SOLVED, turn) for turn in turns}
    expected = {
        path
        for turn in turns
        for path in plain.solutions(plain.play(cube, turn), moves, near.__contains__, 9)
        if path[0][0] != "U"
    }
    listed = fewest.solve(cube, moves="R,U", free="U", slack=2).solutions
    assert all(plain.play(cube, each) == plain.SOLVED for each in listed)
    assert sorted(" ".join(each).strip("U2' ") for each in listed) == sorted(
        " ".join(each).strip("U2' ") for each in expected
    )


def test_free_turns_serve_a_step():
    solution = fewest.solve("R U R' U R U2 R' U", goal="oll", free="U", moves="R,U")
    assert (solution.length, solution.free_turns) == (7, 1)
    assert plain.play(cube_of("R U R' U R U2 R' U"), solution.moves)[:9] == "U" * 9
    assert fewest.solve("D R D2", goal="cross", free="D").to_dict()["moves"] == ["D2", "R'", "D'"]


@pytest.mark.slow
def test_the_command_shows_free_turns_in_parentheses():
    assert run("solve", "U R U2", "--free", "U").stdout.splitlines()[:2] == [
        "Optimal: 1 move.",
        "Moves: (U2) R' (U')",
    ]
    assert run("check", "R U R' U'", "R", "--free", "U").stdout.endswith("A solution, in 3: U R U' R'\n")
    assert run_json("solve", "U", "--free", "U")[1][0]["length"] == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fewest.Solver("3x3x3", free="R,U"), "one face or two opposite ones"),
        (lambda: fewest.Solver("3x3x3", moves="R,x"), "cannot take 'x'"),
        (lambda: fewest.Solver("2x2x2", free="U"), "is for the 3x3x3"),
        (lambda: fewest.Solver("2x2x2", metric="slice-turn"), "Only the 3x3x3"),
        (lambda: fewest.Solver("3x3x3", free="U", algorithm="astar"), "needs IDA"),
        (lambda: fewest.Solver("3x3x3", free="U").census(2), "Leave out free"),
        (lambda: fewest.Solver("3x3x3", free="U").best_moves("R"), "Leave out free"),
        (lambda: fewest.Solver("3x3x3", metric="slice-turn", heuristic="korf"), "choose from h48"),
    ],
)
def test_what_cannot_work_says_why(call, words):
    with pytest.raises(fewest.OptionError, match=words):
        call()


@pytest.mark.long
def test_the_last_layer_has_its_published_lengths(reference_data):
    lines = (reference_data / "cube/pll_lengths.tsv").read_text().splitlines()[1:]
    published = collections.Counter()
    for row in csv.DictReader(lines, delimiter="\t"):
        published[int(row["length"])] += int(row["states"])
    cubes = fewest.Solver("3x3x3", goal="oll").generate(288, distance=0, seed=0)
    assert (
        collections.Counter(fewest.Solver("3x3x3", heuristic="h48:0").distances(cubes).tolist()) == published
    )
