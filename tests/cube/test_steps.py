"""Partial goals of the cube, against tests of the stickers that share no code with the package."""

import csv
import functools
import itertools
import json
import random

import numpy as np
import plain_cube as plain
import pytest
from command import run_json

import fewest
from fewest.patterns import selection, table_sets
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.cube.facelets import MOVES
from fewest.puzzles.cube.partial.points import on_points

pytestmark = pytest.mark.kernels

PIECES = {
    "UR": (5, 10),
    "UF": (7, 19),
    "UL": (3, 37),
    "UB": (1, 46),
    "DR": (32, 16),
    "DF": (28, 25),
    "DL": (30, 43),
    "DB": (34, 52),
    "FR": (23, 12),
    "FL": (21, 41),
    "BL": (50, 39),
    "BR": (48, 14),
    "DFR": (29, 26, 15),
    "DFL": (27, 44, 24),
    "DBL": (33, 53, 42),
    "DBR": (35, 17, 51),
}
CROSS = "DF DR DB DL"
F2L = f"{CROSS} FR FL BL BR DFR DFL DBL DBR"
TWISTED = "UUUUUUUUFURRRRRRRRFFRFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"
FLIPPED = "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"
SWAPPED = "UUUUUUUUURFRRRRRRRFRFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB"


def has(cube, pieces):
    return all(cube[at] == plain.SOLVED[at] for piece in pieces.split() for at in PIECES[piece])


def is_oriented(cube):
    edges = [stickers for stickers in PIECES.values() if len(stickers) == 2]
    return not any(cube[first] in "RL" or cube[second] in "UD" for first, second in edges)


def is_dr(cube):
    return is_oriented(cube) and set(cube[:9] + cube[27:36]) <= set("UD")


@functools.cache
def half_turn_corners():
    return {corners_of(cube) for cube in plain.distances(("U2", "D2", "R2", "L2", "F2", "B2"), 5)}


def corners_of(cube):
    return tuple(cube[9 * face + at] for face in range(6) for at in (0, 2, 6, 8))


def is_htr(cube):
    alike = str.maketrans("DLB", "URF")
    return cube.translate(alike) == plain.SOLVED.translate(alike) and corners_of(cube) in half_turn_corners()


TESTS = {
    "cross": lambda cube: has(cube, CROSS),
    "xcross:DFR": lambda cube: has(cube, f"{CROSS} DFR FR"),
    "xcross": lambda cube: any(has(cube, f"{CROSS} D{pair} {pair}") for pair in ("FR", "FL", "BL", "BR")),
    "eo": is_oriented,
    "eoline": lambda cube: is_oriented(cube) and has(cube, "DF DB"),
    "eocross": lambda cube: is_oriented(cube) and has(cube, CROSS),
    "2x2x2-block": lambda cube: has(cube, "DBL DB DL BL"),
    "2x2x3-block": lambda cube: has(cube, "DL DF DB FL BL DFL DBL"),
    "first-block": lambda cube: has(cube, "DL FL BL DFL DBL"),
    "f2l": lambda cube: has(cube, F2L),
    "oll": lambda cube: has(cube, F2L) and cube[:9] == "U" * 9,
    "dr": is_dr,
    "htr": is_htr,
}


def cube_of(scramble):
    return plain.play(plain.SOLVED, scramble.split() if isinstance(scramble, str) else scramble)


def text_of(row):
    return "".join("URFDLB"[face] for face in row)


def shortest(cube, is_goal, moves=plain.HALF_TURNS):
    level, length = {cube}, 0
    while not any(map(is_goal, level)):
        level, length = {plain.play(each, [move]) for each in level for move in moves}, length + 1
    return length


def ordered(paths):
    """Without those that have a face's move after that of the opposite face, which comes later in URFDLB."""
    wrong = ("DU", "LR", "BF")
    return sorted(
        list(path) for path in paths if not any(a[0] + b[0] in wrong for a, b in itertools.pairwise(path))
    )


@pytest.fixture
def small_tables(monkeypatch):
    """Several small tables for each goal, where there would be an exact one."""
    monkeypatch.setattr(table_sets, "ALWAYS_EXACT", 0)
    monkeypatch.setattr(table_sets, "LARGEST_TABLE", 0)
    monkeypatch.setattr(selection, "LARGEST_TABLE", 200_000)


@pytest.mark.parametrize("step", TESTS)
def test_a_step_is_what_its_name_says(step, small_tables):
    solver = fewest.Solver("3x3x3", goal=step, threads=1)
    solver.build_tables()
    at_goal = [text_of(row) for row in solver.generate(4, distance=0, seed=1)]
    assert all(map(TESTS[step], at_goal))
    assert len(set(at_goal)) == 4
    for seed, start in enumerate(at_goal):
        cube = plain.play(start, plain.scramble(3, seed))
        assert solver.solve(cube).length == shortest(cube, TESTS[step])
        farther = plain.play(start, plain.scramble(7, seed))
        solution = solver.solve(farther)
        assert solution.length <= 7
        assert TESTS[step](plain.play(farther, solution.moves))


def test_the_half_turn_group_is_more_than_its_stickers():
    assert len(half_turn_corners()) == 96
    assert sorted(on_points(MOVES[0], 84).tolist()) == list(range(84))
    alike = str.maketrans("DLB", "URF")
    looks_right = fewest.Solver("3x3x3", goal=mask_like_htr(), threads=1)
    htr = fewest.Solver("3x3x3", goal="htr", threads=1)
    cubes = [text_of(row) for row in looks_right.generate(60, distance=0, seed=2)]
    assert {cube.translate(alike) for cube in cubes} == {plain.SOLVED.translate(alike)}
    assert [htr.estimate(cube) == 0 for cube in cubes] == list(map(is_htr, cubes))
    assert 2 < sum(map(is_htr, cubes)) < 30


def mask_like_htr():
    return {
        "EDGES": {"pieces": [0, 1, 0, 1, 0, 1, 0, 1, 2, 2, 2, 2]},
        "CORNERS": {"pieces": [0, 1, 0, 1, 1, 0, 1, 0]},
    }


@pytest.mark.parametrize(
    ("place", "usual", "rotation"),
    [
        ("cross:U", "cross", "x2"),
        ("cross:f", "cross", "x'"),
        ("eo:LR", "eo", "y"),
        ("eoline:DR", "eoline", "y"),
        ("2x2x2-block:DFR", "2x2x2-block", "y2"),
        ("first-block:RD", "first-block", "y2"),
        ("first-block:LF", "first-block", "x'"),
    ],
)
def test_a_place_is_the_usual_one_of_a_cube_held_otherwise(place, usual, rotation):
    cubes = [cube_of(plain.scramble(20, seed)) for seed in range(20)]
    turned = [plain.by_centres(plain.play(cube, [rotation])) for cube in cubes]
    there, here = (fewest.Solver("3x3x3", goal=goal, threads=1) for goal in (place, usual))
    assert there.distances(cubes).tolist() == here.distances(turned).tolist()


@pytest.mark.parametrize(
    ("step", "places", "moves"),
    [
        ("cross", "U D F B R L", None),
        ("eo", "UD FB RL", None),
        ("cross", "U D F B R L", "R,U,F"),
        ("eo", "UD FB RL", "R,U,D2"),
    ],
)
def test_any_place_is_the_best_of_them(step, places, moves):
    rows = fewest.Solver("3x3x3", moves=moves).generate(15, seed=3)
    rows = np.concatenate([rows, fewest.Solver("3x3x3").generate(5, seed=4)])
    each = {
        f"{step}:{place}": fewest.Solver("3x3x3", goal=f"{step}:{place}", moves=moves).distances(rows)
        for place in places.split()
    }
    for number, solution in enumerate(
        fewest.Solver("3x3x3", goal=f"{step}:any", moves=moves).solve_many(rows)
    ):
        best = min((lengths[number] for lengths in each.values() if lengths[number] >= 0), default=None)
        assert solution.length == best
        assert best is None or each[solution.reached][number] == best


@pytest.mark.parametrize("step", [pytest.param("cross", marks=pytest.mark.slow), "eo", "xcross"])
def test_a_slack_lists_what_plain_enumeration_does(step, small_tables):
    cube = cube_of("R F")
    listed = fewest.solve(cube, goal=step, slack=2).solutions
    expected = plain.solutions(cube, plain.HALF_TURNS, TESTS[step], len(listed[0]) + 2)
    wasteful = [
        path
        for path in expected
        if any(
            a[0] == c[0] and {a[0], b[0]} in map(set, ("UD", "RL", "FB"))
            for a, b, c in zip(path, path[1:], path[2:], strict=False)
        )
    ]
    assert sorted(listed) == ordered(set(expected) - set(wasteful))


@pytest.mark.parametrize("seed", range(8))
def test_any_stickers_may_be_left_open(seed, small_tables):
    choose = random.Random(seed)
    target = cube_of(plain.scramble(seed % 3 * 10, seed))
    shown = set(choose.sample(range(54), (3, 8, 16, 30)[seed % 4]))
    goal = "".join(colour if at in shown else "?" for at, colour in enumerate(target))
    moves = plain.HALF_TURNS if seed % 2 else plain.powers("RUF")

    def fits(cube):
        return all(cube[at] == target[at] for at in shown)

    solver = fewest.Solver("3x3x3", goal=goal, moves=list(moves), threads=1)
    solver.build_tables()
    for each in range(5):
        cube = plain.play(target, plain.scramble(3 if seed % 2 else 4, each, moves))
        solution = solver.solve(cube)
        assert solution.length == shortest(cube, fits, moves)
        assert fits(plain.play(cube, solution.moves))


def test_stickers_and_target_patterns_can_say_what_steps_do(tmp_path):
    cross = "".join(
        c if any(at in PIECES[piece] for piece in CROSS.split()) else "?" for at, c in enumerate(plain.SOLVED)
    )
    pattern = {
        "EDGES": {
            "pieces": [0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0],
            "orientationMod": [1] * 4 + [0] * 4 + [1] * 4,
        },
        "CORNERS": {"pieces": [0] * 8, "orientation": [0] * 8, "orientationMod": [1] * 8},
    }
    (tmp_path / "cross.json").write_text("\ufeff" + json.dumps(pattern, indent=1), newline="\r\n")
    coloured = "".join(c if at % 9 == 4 else cross[at] for at, c in enumerate(plain.SOLVED)).translate(
        str.maketrans("URFDLB", "WRGYOB")
    )
    rows = fewest.Solver("3x3x3").generate(30, seed=5)
    expected = fewest.Solver("3x3x3", goal="cross").distances(rows).tolist()
    for goal in (cross, list(cross), coloured, pattern, json.dumps(pattern), tmp_path / "cross.json"):
        assert fewest.Solver("3x3x3", goal=goal).distances(rows).tolist() == expected


def test_a_pattern_of_all_pieces_is_that_cube():
    after_r = {
        "EDGES": {"pieces": [0, 8, 2, 3, 4, 10, 6, 7, 5, 9, 1, 11]},
        "CORNERS": {"pieces": [4, 0, 2, 3, 7, 5, 6, 1], "orientation": [2, 1, 0, 0, 1, 0, 0, 2]},
    }
    assert fewest.solve("U", goal=after_r).moves == ["U'", "R"]


@pytest.mark.parametrize(
    ("cube", "goal", "moves", "reason"),
    [
        (FLIPPED, "eo:any", None, "flipped"),
        (TWISTED, "dr", None, "twisted"),
        (TWISTED, "oll", "R,U,F", "twisted"),
        (SWAPPED, "htr", None, "swapped"),
        ("F", "eo", "R,U,L,D", "cannot be reached with U, R, D, L alone"),
        ("D", "cross", "R,U", "cannot be reached"),
        ("R", "dr", "U,D,R2,L2,F2,B2", "cannot be reached"),
        ("R' F R' B2 R F' R' B2 R2", "solved", "R,U,M", "cannot be reached"),
        ("F", "?" * 21 + "F" + "?" * 19 + "L" + "?" * 12, "R,U", "cannot be reached"),
    ],
)
def test_a_goal_out_of_reach_is_unsolvable(cube, goal, moves, reason):
    solution = fewest.solve(cube, goal=goal, moves=moves, time_limit=20)
    assert solution.status == "unsolvable"
    assert reason in solution.message


@pytest.mark.slow
def test_whether_scattered_stickers_can_be_reached_is_always_told():
    goal = "????UDU???F??R????????F??L??D??DUD??????L?B??????B????"
    assert (
        fewest.solve(
            "DUUDUUDUURRRRRRLLLLFFFFBLLFDDUDDUDDUFFFLLLBBBBBRFBBBRR", goal=goal, moves="R,U,D"
        ).length
        == 1
    )
    verdicts = set()
    for seed in range(24):
        choose, faces = random.Random(seed), ("RU", "RUD", "RUF", "RLUD")[seed % 4]
        shown, target = choose.sample(range(54), choose.randint(4, 30)), cube_of(plain.scramble(20, seed))
        goal = "".join(colour if at in shown else "?" for at, colour in enumerate(target))
        puzzle = PuzzleChoice("3x3x3", goal, moves=faces).named()
        cubes = [
            plain.play(target, plain.scramble(20, seed, moves))
            for moves in (plain.powers(faces), plain.HALF_TURNS)
        ]
        within_reach, other = puzzle.rules.solvable(np.uint8(list(map(puzzle.notation.parse, cubes))))
        assert within_reach
        verdicts.add(bool(other))
    assert verdicts == {False, True}


def test_a_fault_elsewhere_does_not_bar_a_step():
    cubes = [plain.play(cube, ["D"]) for cube in (TWISTED, FLIPPED, SWAPPED)]
    assert fewest.Solver("3x3x3", goal="cross").distances(cubes).tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"goal": "cross:Q"}, "Choose from D, U, F, B, R, L, any"),
        ({"goal": "crosss"}, "Nearest to it: cross, xcross"),
        ({"goal": "U" * 10 + "?" * 44}, "No way of putting the pieces together"),
        ({"goal": "Q" + "?" * 53}, "The colour Q is on no centre"),
        ({"goal": "?" * 53}, "has 53"),
        ({"goal": "?" + FLIPPED[1:]}, "a flipped edge"),
        ({"goal": '{"EDGES": {"pieces": [1]}}'}, "12 whole numbers"),
        ({"goal": "{"}, "not valid JSON"),
        ({"goal": "cross", "heuristic": "h48"}, "Choose patterns or misplaced"),
    ],
)
def test_a_bad_goal_is_explained(options, words):
    with pytest.raises(fewest.OptionError, match=words):
        fewest.Solver("3x3x3", **options)


@pytest.mark.parametrize(
    ("name", "metric", "goal", "depth"),
    [
        *(
            ("cross", "HTM", "cross", None),
            ("eo", "HTM", "eo", None),
            ("2x2x2-block", "HTM", "2x2x2-block", None),
        ),
        *(("2x2x2-block", "QTM", "2x2x2-block", None), ("2x2x3-block", "QTM", "2x2x3-block", 5)),
        *(
            ("xcross-fixed-pair", "HTM", "xcross:DFR", 5),
            ("eocross", "HTM", "eocross", 5),
            ("dr", "HTM", "dr", 5),
        ),
        ("3x3x3", "STM", None, 4),
    ],
)
def test_a_census_gives_the_published_counts(reference_data, name, metric, goal, depth):
    lines = (reference_data / "cube/step_depths.tsv").read_text().splitlines()[1:]
    rows = [
        row
        for row in csv.DictReader(lines, delimiter="\t")
        if (row["puzzle"], row["metric"]) == (name, metric)
    ]
    counts = fewest.Solver("3x3x3", goal=goal, metric=metric, memory="300MB").census(depth)
    assert counts == [int(row["count"]) for row in rows][: depth and depth + 1]


def test_what_cannot_be_counted_says_why():
    with pytest.raises(fewest.OptionError, match="Only one place can be counted, as in goal='cross:D'"):
        fewest.Solver("3x3x3", goal="cross:any").census()
    with pytest.raises(fewest.OptionError, match="leaves open which pieces"):
        fewest.Solver("3x3x3", goal="?U" + "?" * 52).census()
    with pytest.raises(fewest.OptionError, match="The greatest distance is 8"):
        fewest.Solver("3x3x3", goal="cross").generate(distance=9)


@pytest.mark.slow
@pytest.mark.parametrize(("goal", "distance"), [("cross", 8), ("cross:any", 6), ("eo", 1)])
def test_a_trainer_gets_scrambles_at_the_distance(goal, distance):
    code, rows = run_json("generate", "--goal", goal, "--distance", distance, "--count", 4, "--seed", 1)
    assert code == 0
    assert [cube_of(row["scramble"]) for row in rows] == [row["position"] for row in rows]
    assert (
        fewest.Solver("3x3x3", goal=goal).distances([row["scramble"] for row in rows]).tolist()
        == [distance] * 4
    )
    assert all(len(row["scramble"].split()) > 14 for row in rows)  # The other pieces are mixed too.


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["txt", "csv", "jsonl", "npz"])
def test_a_trainers_file_reads_back(ending, tmp_path):
    path = tmp_path / f"practice.{ending}"
    assert run_json("generate", "--goal", "eo", "--distance", 5, "--count", 2, "--output", path)[0] == 0
    assert [row["length"] for row in run_json("solve", "--file", path, "--goal", "eo")[1]] == [5, 5]


def test_moves_are_judged_against_a_step():
    solver = fewest.Solver("3x3x3", goal="cross")
    check = solver.check("R F U", "U' F' R'")
    assert (check.solves, check.optimal_length, check.lost_ground) == (
        True,
        2,
        [fewest.LostGround(1, "U'", 1)],
    )
    assert solver.best_moves("R F U") == ["F'"]
    assert "<svg" in solver.solve("R F U").to_svg()
    assert fewest.Solver("3x3x3", goal="cross:any").check("R U F", "F' U'").message == "They reach cross:L."


def test_moves_on_the_inverse_of_a_step_come_before_the_scramble():
    solver = fewest.Solver("3x3x3", goal="eo")
    check = solver.check("F R U B", "B (F)", niss=True)
    assert is_oriented(cube_of("F' F R U B B"))
    assert (check.solves, check.length) == (True, 2)
    assert not solver.check("F R U B", "(B) F", niss=True).solves
    assert solver.check("F R U B", "U U' B (F)", niss=True).shorter in (["(F)", "B"], ["(F)", "B'"])


def test_a_hard_step_gets_an_answer_in_time():
    cube = cube_of(plain.scramble(40, 1))
    solution = fewest.solve(cube, goal="oll", time_limit=0.2, memory="300MB", threads=1)
    assert solution.status == "bounded"
    assert TESTS["oll"](plain.play(cube, solution.moves))
