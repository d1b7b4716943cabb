import itertools
import json

import plain_cube
import pytest
from command import run_json

import fewest

ORIENTED = " ".join(["?:0"] * 8)
SWAPS = {"a": [1, 0, 2, 3], "b": [0, 2, 1, 3], "c": [0, 1, 3, 2]}
REVERSAL = [3, 2, 1, 0]


def corners_are_oriented(cube):
    return all(cube[face + corner] in "UD" for face in (0, 27) for corner in (0, 2, 6, 8))


@pytest.mark.parametrize("scramble", ["R U F", "R2 U", "R", "F U2 R' F"])
def test_a_goal_of_twists_alone(scramble):
    cube = plain_cube.play(plain_cube.SOLVED, scramble.split())
    shortest = next(
        length
        for length in itertools.count()
        for moves in itertools.product(plain_cube.HALF_TURNS, repeat=length)
        if corners_are_oriented(plain_cube.play(cube, moves))
    )
    code, (row,) = run_json("solve", scramble, "--puzzle", "2x2x2", "--goal", ORIENTED)
    assert (code, row["length"]) == (0, shortest)
    assert corners_are_oriented(plain_cube.play(cube, row["moves"]))


def test_the_twists_of_seven_corners_tell_the_eighth():
    solver = fewest.Solver("2x2x2", goal=ORIENTED)
    assert sum(solver.census()) == 3**7
    assert solver.solve("1:1 2 3 4 5 6 7 8").status == "unsolvable"


@pytest.mark.parametrize(
    ("solved", "goal", "position", "mention"),
    [
        ([1, 2, 3], "?:0 ? 3", "1 2 3", "all or of none"),
        (["1:?", 2, 3], "?:0 ?:0 3", "1 2 3", "itself ignores"),
        ([None, 2, 3], "?:0 2 3", "? 2 3", "itself ignores"),
        ([1, 2, 3], "?:0 ?:0 3", "? ? 3", "not given"),
        ([1, 2, 3], "?:5 2 3", "1 2 3", "too large"),
    ],
)
def test_a_twist_is_never_dropped_in_silence(solved, goal, position, mention):
    puzzle = fewest.define(solved, {"a": [1, 2, 0]}, orientations=3, twists={"a": [1, 2, 0]})
    with pytest.raises(fewest.InputError, match=mention):
        fewest.solve(position, puzzle=puzzle, goal=goal)


def as_twsearch(moves):
    blocks = (
        f"Move {name}\nA\n{' '.join(str(each + 1) for each in move)}\nEnd\n" for name, move in moves.items()
    )
    return "Set A 4 1\n" + "".join(blocks)


def as_kpuzzle(moves):
    changes = {
        name: {"A": {"permutation": move, "orientationDelta": [0] * 4}} for name, move in moves.items()
    }
    orbits = [{"orbitName": "A", "numPieces": 4, "numOrientations": 1}]
    return json.dumps({"orbits": orbits, "defaultPattern": {"A": {"pieces": [0, 1, 2, 3]}}, "moves": changes})


def as_gap(moves):
    *_, last = moves
    return f"M_a:=(1,2); M_b:=(2,3); M_c:=(3,4); M_{last}:=(1,4)(2,3);"


@pytest.mark.parametrize(
    ("write", "name", "length"),
    [
        *(
            (write, name, 6)
            for write in (as_twsearch, as_kpuzzle, as_gap)
            for name in ("y", "y2", "z'", "UFv")
        ),
        (as_kpuzzle, "rv", 6),
        (as_twsearch, "rv", 1),
        (as_twsearch, "y3", 1),
        (as_kpuzzle, "w", 1),
    ],
)
def test_a_rotation_may_scramble_and_never_solves(write, name, length, tmp_path):
    (tmp_path / "puzzle").write_text(write(SWAPS | {name: REVERSAL}))
    assert fewest.Solver(tmp_path / "puzzle").distances(["4 3 2 1", name]).tolist() == [length] * 2


def test_an_orbit_may_be_named_by_a_number():
    puzzle = fewest.define(
        {1: [1, 2, 3]}, {"a": {1: [1, 2, 0]}}, orientations={1: 2}, twists={"a": {1: [1, 1, 0]}}
    )
    for heuristic in ("patterns:1", "patterns:1=1-2"):
        assert fewest.solve("a", puzzle=puzzle, heuristic=heuristic).length == 1
    assert fewest.solve({1: {"pieces": [1, 2, 3]}}, puzzle=puzzle).length == 0


def test_a_position_may_start_with_a_dash_and_a_letter(tmp_path):
    (tmp_path / "flip.tws").write_text("Set A 2 2\nMove a\nA\n2 1\n1 1\nEnd\n")
    options = ["--puzzle", tmp_path / "flip.tws"]
    assert run_json("solve", "-2 -1", *options)[1][0]["length"] == 1
    assert "not a move" in run_json("solve", "-x y", *options)[1][0]["message"]


def test_moves_on_the_inverse_need_a_position_that_has_one():
    moves = {"a": [1, 2, 3, 0], "b": [1, 0, 2, 3]}
    assert fewest.Solver(fewest.define([1, 2, 3, 4], moves)).check("a b", "b (a)", niss=True).solves
    with pytest.raises(fewest.OptionError, match="no one inverse"):
        fewest.Solver(fewest.define([1, 2, None, None], moves)).check("a b", "b (a)", niss=True)
