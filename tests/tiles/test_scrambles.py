"""Boards as sliders write them: by the ways that tiles go, with run lengths."""

import pytest
from command import rows_of, run

import fewest


def test_a_scramble_is_played_from_the_goal_and_says_so():
    with pytest.warns(UserWarning, match="scramble of the 4x4 board"):
        solution = fewest.solve("DR3 U", puzzle="4x4")
    assert solution.position == "1 2 3 4/5 6 7 8/13 9 10 11/0 14 15 12"
    with pytest.warns(UserWarning, match="give puzzle='3x3x3'"):
        assert fewest.Solver("3x3", goal="blank-first").format("U L2") == "3 1 2/4 5 0/6 7 8"


@pytest.mark.parametrize("scramble", ["R U", "R3", "R D'", "R F"])
def test_moves_that_a_board_cannot_make_get_the_hint_about_the_cube(scramble):
    with pytest.raises(fewest.PositionError, match="This is a cube"):
        fewest.solve(scramble, puzzle="3x3")


def test_a_solution_in_short_undoes_its_scramble():
    lines = run("solve", "D2R3", "--puzzle", "4x4").stdout.splitlines()
    assert "In short: L3U2" in lines


def test_a_file_of_scrambles_warns_once():
    result = run("solve", "--json", "--puzzle", "4x4", input="D2R3\nR D L\nRD2\nD\n")
    assert [row["length"] for row in rows_of(result.stdout)] == [5, 3, 3, 1]
    assert result.stderr.count("Warning") == 1
