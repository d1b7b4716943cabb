import json

import pytest
from command import run_json

import fewest

TWS = """# Three pieces with three orientations each.
Name Triangle
Set T 3 3

Solved
T
1 2 3
End

Move A
T
2 3 1
1 0 0
End

MoveTransformation B
T
1 0 2
2 0 0
End
"""
KPUZZLE = {
    "orbits": [{"orbitName": "T", "numPieces": 3, "numOrientations": 3}],
    "defaultPattern": {"T": {"pieces": [1, 2, 3], "orientation": [0, 0, 0]}},
    "moves": {
        "A": {"T": {"permutation": [1, 2, 0], "orientationDelta": [0, 0, 1]}},
        "B": {"T": {"permutation": [1, 0, 2], "orientationDelta": [2, 0, 0]}},
    },
}
OLD_KPUZZLE = (
    json.dumps(KPUZZLE | {"orbits": {"T": {"numPieces": 3, "numOrientations": 3}}})
    .replace("defaultPattern", "startStateData")
    .replace("orientationDelta", "orientation")
)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="puzzle"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text", [TWS, TWS.replace("\n", "\r\n"), json.dumps(KPUZZLE), f"```json\n// Old.\n{OLD_KPUZZLE}\n```"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_formats_mean_the_same(text, encoding, saved):
    solver = fewest.Solver(saved(text, encoding))
    assert [solver.solve(moves).position for moves in ("A", "B", "A B")] == [
        "2 3 1:1",
        "2:2 1 3",
        "3:2 2 1:1",
    ]


def test_a_rotation_or_alias_is_no_move_and_a_sequence_is(saved):
    more = "MoveAlias C D\nMoveSequence D A B\nMoveSequence y B A B\n"
    solver = fewest.Solver(saved(TWS + more))
    assert solver.solve("C'").moves == ["D"]
    assert "y" not in "".join(solver.solve("y").moves)


def test_identical_pieces_and_ignored_orientations(saved):
    solver = fewest.Solver(saved(TWS.replace("1 2 3\n", "1 1 3\n? ? 0\n")))
    assert solver.solve("B").length == 0
    known_by_halves = KPUZZLE | {
        "orbits": [{"orbitName": "T", "numPieces": 3, "numOrientations": 4}],
        "defaultPattern": {"T": {"pieces": [1, 2, 3], "orientation": [0, 0, 0], "orientationMod": [2, 2, 0]}},
    }
    assert fewest.solve("B2", puzzle=saved(json.dumps(known_by_halves))).length == 0


def test_gap_cycles_send_each_sticker_to_the_next(saved):
    puzzle = saved("M_M_a:=(1 2 3);\nM_M_b := (3,\n4);\nGen:=[M_M_a,M_M_b];\n# Size(Group(Gen));")
    assert fewest.solve("a", puzzle=puzzle).position == "3 1 2 4"
    assert fewest.solve("3 1 2 4", puzzle=puzzle).moves == ["a'"]


def test_gap_names_identical_pieces_by_their_first_sticker(saved):
    puzzle = saved("a:=(1,3)(2,4); b:=(3,5,4,6); ip:=[[1,3],[5]];")
    assert fewest.solve("a", puzzle=puzzle).position == "1 2 1 2 5 6"


def test_scramble_files_and_patterns(saved):
    blocks = "Scramble one\nT\n2 3 1\n0 0 1\nEnd\n\nScrambleState two\nT\n1 2 0\n0 0 1\nEnd\n"
    blocks += "ScrambleAlg three\nA\nEnd\n"
    _, rows = run_json("solve", "--puzzle", saved(TWS), "--file", saved(blocks, name="scrambles"))
    assert [(row["id"], row["moves"]) for row in rows] == [(name, ["A'"]) for name in ("one", "two", "three")]
    pattern = {"T": {"pieces": [2, 3, 1], "orientation": [0, 0, 1]}}
    assert fewest.solve(pattern, puzzle=saved(json.dumps(KPUZZLE))).moves == ["A'"]


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        (TWS.replace("2 3 1", "2 2 1"), "no permutation"),
        (TWS.replace("1 0 0", "1 0"), "Line 13: Expected 3 numbers"),
        (TWS.replace("Set T 3 3", "Set T 999999 3"), "too large"),
        (TWS[:-5], "End"),
        (TWS + "MoveSequence C C", "itself"),
        ("", "no pieces"),
        ('{"orbits": 3}', "orbits"),
        ("{" * 100_000, "JSON"),
        ('a:=(1,2); Exec("rm -r *");', "Cannot use"),
        ("a:=(1,2)(2,3);", "twice"),
        ("a:=(1,999999999);", "too large"),
    ],
    ids=lambda each: each[-20:],
)
def test_faults_are_named(text, mentions, saved):
    with pytest.raises(fewest.DefinitionError, match=mentions):
        fewest.Solver(saved(text))


@pytest.mark.parametrize(
    ("position", "mentions"),
    [
        ("1 2", "3 pieces"),
        ('{"a":' + "1" * 5000 + "}", "cannot be read"),
        ("1 1 3", "too often"),
        ("1:3 2 3", "too large"),
        ("A Q", "'Q' is not a move"),
    ],
)
def test_faults_in_positions_are_named(position, mentions, saved):
    with pytest.raises(fewest.PositionError, match=mentions):
        fewest.solve(position, puzzle=saved(TWS))


@pytest.mark.parametrize(
    "arguments",
    [
        (5, {"a": [0]}),
        ([1, 2], [[1, 0]]),
        ([1, 2], {"a": [1, 1]}),
        ([1, 2], {"a b": [1, 0]}),
        ([1, 2], {"a": [1.5, 0]}),
        ([1, 2], {}),
    ],
)
def test_faults_in_python_are_named(arguments):
    with pytest.raises(fewest.DefinitionError):
        fewest.define(*arguments)


def test_a_move_of_high_order_needs_quarter_turns():
    cycles = [start + (step + 1) % size for start, size in ((0, 7), (7, 9), (16, 11)) for step in range(size)]
    puzzle = fewest.define(range(27), {"m1": cycles})
    with pytest.raises(fewest.OptionError, match="quarter-turn"):
        fewest.Solver(puzzle)
    assert fewest.solve("(m1)300", puzzle=puzzle, metric="quarter-turn").moves == ["m1'"] * 300
