import plain_cube as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fewest
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.cube.state_text import REID_SLOTS

CUBE = plain.play(plain.SOLVED, ["R", "U'", "F2", "L", "D'"])
FACES = {face: CUBE[9 * number :][:9] for number, face in enumerate("URFDLB")}


def read(text, **options):
    puzzle, position = PuzzleChoice(**options).read(text)
    return puzzle.notation.format(position)


def net():
    def rows(faces, indent):
        return [indent + " ".join(FACES[face][at : at + 3] for face in faces) for at in (0, 3, 6)]

    return "\n".join(rows("U", "    ") + rows("LFRB", "") + rows("D", "    "))


@given(st.lists(st.sampled_from(plain.HALF_TURNS), min_size=1, max_size=30))
def test_scrambles_agree_with_the_plain_cube(moves):
    assert read(" ".join(moves)) == plain.play(plain.SOLVED, moves)


@pytest.mark.parametrize(
    "text",
    [
        "RU\u2032F2LD`",
        "R Ui F2' L Di // a comment",
        "R1 U3 F2\nL1 D3",
        CUBE.lower(),
        " ".join(FACES.values()),
        CUBE.translate(str.maketrans("URFDLB", "WRGYOB")),
        ["URFDLB".index(face) for face in CUBE],
        net(),
    ],
)
def test_forms_of_one_cube(text):
    assert read(text) == CUBE


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("[R, U]", "R U R' U'"),
        ("[F: [R, U]]", "F R U R' U' F'"),
        ("(R U)3", "R U R U R U"),
        ("(R U)'", "U' R'"),
        ("(R U)105000000001", "R U"),
        ("(R U) x2 x2", "R U"),
        ("(R U)1 x3 x", "R U"),
        ("r x'", "L"),
        ("M x", "R L'"),
        ("y R y'", "B"),
    ],
)
def test_brackets_and_other_layers(text, plainly):
    assert read(text) == plain.play(plain.SOLVED, plainly.split())


def test_reids_list():
    assert read(" ".join(REID_SLOTS)) == plain.SOLVED
    assert read("UR UB UL UF DF DR DB DL FR FL BR BL URB UBL ULF UFR DRF DFL DLB DBR") == read("U")


def test_the_other_face_order_is_suggested_and_accepted():
    other = "".join(FACES[face] for face in "ULFRBD")
    with pytest.raises(fewest.PositionError, match="face_order='ULFRBD'"):
        read(other)
    assert read(other, face_order="ULFRBD") == read("R U' F2 L D'", face_order="ULFRBD") == other


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("R U 2'", "2'"),
        ("(R U", "not closed"),
        ("(R U)x2", "repeat or a move"),
        ("[R, U] x6", "repeat or a move"),
        (CUBE[1:], "54"),
        ("U" + CUBE[1:], "nine"),
        ("(" * 500 + "R", "nested"),
    ],
)
def test_faults_are_named(text, mentions):
    with pytest.raises(fewest.PositionError, match=mentions):
        read(text, name="3x3x3")


@pytest.mark.parametrize(
    ("cycle", "mentions"),
    [((8, 9, 20), "corner at URF is twisted"), ((7, 19), "edge at UF is flipped"), ((10, 19), "swapped")],
)
def test_impossible_cubes_name_the_piece(cycle, mentions):
    stickers = list(plain.SOLVED)
    for place, sticker in enumerate(cycle):
        stickers[sticker] = plain.SOLVED[cycle[place - 1]]
    solution = fewest.solve("".join(stickers))
    assert solution.status == "unsolvable"
    assert mentions in solution.message


@pytest.mark.parametrize("moves", ["R,x", "R3,U", ""])
def test_only_layers_are_moves(moves):
    with pytest.raises(fewest.OptionError, match="option moves"):
        fewest.Solver("3x3x3", moves=moves)


@pytest.mark.parametrize("name", ["2x2", "3x3"])
def test_a_cubers_name_for_the_puzzle_is_explained(name):
    with pytest.raises(fewest.PositionError, match=f"puzzle='{name}x{name[0]}'"):
        fewest.solve("R U R' U'", puzzle=name)
