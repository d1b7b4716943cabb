"""Any text gives a result or an `InputError`. The texts are samples with a few parts changed."""

import contextlib
import json
import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import fewest
from fewest.puzzles.catalog import PuzzleChoice
from fewest.routes import Graph, load_map

ODD = [
    "",
    " ",
    "\n",
    "0",
    "-1",
    "999999999999999999999",
    "1.5",
    "?",
    "\u00b2",
    "\0",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "'",
    '"',
    "null",
    "[]",
    "{}",
    "End",
    "x",
]
KPUZZLE = {
    "orbits": [{"orbitName": "T", "numPieces": 2, "numOrientations": 2}],
    "defaultPattern": {"T": {"pieces": [0, 1], "orientation": [0, 0], "orientationMod": [0, 1]}},
    "moves": {"A": {"T": {"permutation": [1, 0], "orientationDelta": [0, 1]}}},
    "derivedMoves": {"B": "A2"},
}


def unless_refused(read, *arguments):
    """Only the reading of odd text may be refused. What the tests then do with its result must work."""
    with contextlib.suppress(fewest.InputError):
        return read(*arguments)
    return None


def assert_reads_back(puzzle, position):
    notation = puzzle.notation
    assert notation.parse(notation.format(position)) == position
    assert notation.parse(notation.export(np.array([position]))[0]) == position


@st.composite
def changed(draw, *samples):
    parts = re.findall(r"\w+|\W", draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 3))):
        parts[draw(st.integers(0, len(parts) - 1))] = draw(st.sampled_from(ODD + parts))
    return "".join(parts)


@given(
    changed(
        "Set T 2 2\nSolved\nT\n1 2\n? 0\nEnd\nMove A\nT\n2 1\n0 1\nEnd\nMoveSequence B A A\n",
        json.dumps(KPUZZLE),
        "a:=(1,3)(2,4); b:=(3,5,4,6); Gen:=[a,b]; ip:=[[1,3],[5]];",
    )
)
def test_definitions(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "definition"
    path.write_text(text)
    if puzzle := unless_refused(PuzzleChoice(path).named):
        assert_reads_back(puzzle, puzzle.rules.goal)
        assert_reads_back(puzzle, tuple(puzzle.rules.random_rows(1, np.random.default_rng(0))[0].tolist()))
        # Whatever is accepted is a puzzle: its moves are permutations, and each can be undone.
        rules, moves = puzzle.rules, puzzle.rules.permutations
        assert (np.sort(moves) == np.arange(len(rules.goal))).all()
        for child in rules.children(np.array([rules.goal], np.uint8))[0][0]:
            assert rules.at_goal(rules.children(child[None])[0][0]).any()


@pytest.mark.parametrize("name", ["3x3x3", "2x2x2", "burnt-pancake:4", "topspin:4,3", "2x2", None])
@given(
    changed(
        "[R, U2]3 (F' x)2 // no",
        "1:1 2:2 3 4 5 6 7 8",
        "-2 1 4 3",
        "L X R'",
        "R2 D1",
        '{"pieces": {"pieces": [0, 1, 2, 3]}}',
        "Scramble s\npieces\n2 1 3 4\nEnd",
    )
)
@pytest.mark.filterwarnings("ignore:Letters are read as a scramble")
def test_positions_goals_and_moves(name, text):
    if read := unless_refused(PuzzleChoice(name).read, text):
        assert_reads_back(*read)
    for options in ({"goal": text}, {"moves": text}):
        if puzzle := unless_refused(PuzzleChoice(name, **options).named):
            assert_reads_back(puzzle, puzzle.rules.goal)
    puzzle = PuzzleChoice(name or "3x3").named()
    rules, notation = puzzle.rules, puzzle.notation
    if written := unless_refused(notation.read_moves, rules.goal, text, None):
        spelled = " ".join(notation.spell(rules.goal, written.path))
        assert notation.read_moves(rules.goal, spelled, None).path == written.path


@example("type octile\nheight 2\nwidth 2\nmap\n..\n.@\n")
@example("p sp 2 2\na 1 2 3\na 2 1 5\n")
@given(changed("type octile\nheight 2\nwidth 2\nmap\n..\n.@\n", "c roads\np sp 2 2\na 1 2 3\na 2 1 3\n"))
def test_maps(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "map"
    path.write_text(text)
    if chart := unless_refused(load_map, path):
        place = 1 if isinstance(chart, Graph) else (0, 0)
        other = 2 if isinstance(chart, Graph) else (1, 0)
        if route := unless_refused(chart.route, place, other):
            # The two places are neighbours, so a route is one step, and costs what the file says.
            weights = re.findall(r"(?im)^\s*a\W+1\W+2[\s,;]+([^\s,;]+)", text) if place == 1 else [1]
            assert route.path in (None, [place, other])
            assert route.path is None or route.cost == min(map(float, weights))
