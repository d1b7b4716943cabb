import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewest import PositionError
from fewest.puzzles.tiles.board_text import read_board, write_board
from fewest.puzzles.tiles.goals import named_goals
from fewest.puzzles.tiles.shape import Shape

SMALL = (4, 1, 3, 7, 0, 5, 8, 2, 6)
LARGE = (5, 1, 2, 4, 9, 0, 3, 7, 13, 6, 11, 8, 14, 10, 15, 12)


@pytest.mark.parametrize(
    "board",
    [
        "4 1 3/7 0 5/8 2 6",
        " 4 1 3 / 7 0 5 / 8 2 6 /",
        "4 1 3 7 9 5 8 2 6",
        "4,1,3;7,0,5;8,2,6",
        "4;1;3;7;0;5;8;2;6",
        "4;1;3\n7;;5\n8;2;6",
        "4,1,3,\r\n7,,5,\r\n8,2,6,\r\n,,,",
        "4,1,3,7,,5,8,2,6",
        "4,1,3,7,0,5,8,2,6,",
        "4\t1\t3\n7\t\t5\n8\t2\t6",
        "4-1-3\n7---5\n8-2-6",
        "4-1-3-7-0-5-8-2-6",
        "4 - 1 - 3 / 7 - 0 - 5 / 8 - 2 - 6",
        "4 1 3\n7 - 5\n8 2 6",
        "4 1 3\n7   5\n8 2 6",
        "+---+---+---+\n| 4 | 1 | 3 |\n+---+---+---+\n| 7 |   | 5 |\n+---+---+---+\n| 8 | 2 | 6 |",
        "\u250c\u2500\u2500\u2500\u2510\n\u25024\u25021\u25023\u2502\n\u25027\u2502*\u25025\u2502\n\u25028\u25022\u25026\u2502",
        "413705826",
        "4137-5826",
        "413/7X5/826",
        "413 7_5 826",
        "413-705-826",
        "413\n7.5\n826",
        "4\n1\n3\n7\n0\n5\n8\n2\n6",
        "3\n4 1 3\n7 0 5\n8 2 6",
        "3x3\n4 1 3 7 0 5 8 2 6",
        "\ufeff# a level\n3 3 # size\n4 1 3\n7 0 5\n8 2 6\n",
        "4\u00a01\u00a03/7 \uff10 5/8 2 6",
        "4 1 3\\n7 0 5\\n8 2 6",
        "[4 1 3; 7 0 5; 8 2 6]",
        "{{4, 1, 3}, {7, None, 5}, {8, 2, 6}}",
        "[4, 1, 3, 7, 0,\n 5, 8, 2, 6]",
        repr(np.uint8(SMALL).reshape(3, 3)),
        str(np.float64(SMALL).reshape(3, 3)),
        repr(list(np.int64(SMALL))),
        SMALL,
        413705826,
        [[4, 1, 3], [7, None, 5], [8, 2, 6]],
        ["4 1 3", "7 0 5", "8 2 6"],
        np.float32(SMALL).reshape(3, 3),
    ],
)
def test_forms_of_one_board(board):
    assert read_board(board) == read_board(board, Shape(3, 3)) == ((3, 3), SMALL)


@pytest.mark.parametrize(
    "board",
    [
        "51249037D6B8EAFC",
        "5 1 2 4 9 0 3 7 d 6 b 8 e a f c",
        " 5  1  2  4\n 9     3  7\n13  6 11  8\n14 10 15 12",
    ],
)
def test_forms_of_a_larger_board(board):
    assert read_board(board) == ((4, 4), LARGE)


@pytest.mark.parametrize("blank", range(9))
@pytest.mark.parametrize("separator", [" ", ",", "\t", " | "])
def test_a_gap_in_any_cell(blank, separator):
    tiles = (*range(1, blank + 1), 0, *range(blank + 1, 9))
    cells = [str(tile or " " * (separator != "\t")) for tile in tiles]
    text = "\n".join(separator.join(cells[start : start + 3]) for start in (0, 3, 6))
    assert read_board(text) == ((3, 3), tiles)


@pytest.mark.parametrize(
    ("board", "mention"),
    [
        ("", "no position"),
        ("1 2 3/4 5/6 7 8 0", "Row 2 has 2 cells"),
        ("1 2 3/4 5/6 7 8", "Row 2 has 2 cells"),
        ("1 2 3/4 4 6/7 8 0", "Tile 4 appears more than once, and tile 5 is missing"),
        ("1 2 3/4 55 6/7 8 0", "55 is out of range"),
        ("1 2 3/4 0 6/7 8 0", "The blank appears more than once"),
        ("1 2 3/4 -5 6/7 8 0", "'-5' is not a tile"),
        ("1 2 3/4 5.5 6/7 8 0", "'5.5' is not a tile"),
        ("1 2 3 4 5 0", "2x3 or 3x2"),
        ("\x1b[31m 1", r"\\x1b"),
        ([[[1, 2], [3, 0]]], "not a tile"),
        (None, "not NoneType"),
        ("1 " * 200_000, "characters"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_errors_name_the_cause(board, mention):
    with pytest.raises(PositionError, match=mention):
        read_board(board)


@given(st.integers(1, 6), st.integers(1, 6), st.randoms())
def test_what_is_written_reads_back(rows, columns, random):
    shape = Shape(rows, columns + (rows * columns == 1))
    tiles = tuple(random.sample(range(shape.cells), shape.cells))
    assert read_board(write_board(shape, tiles)) == (shape, tiles)


@settings(max_examples=1500)
@given(st.text("0123 ,;/|-_x\n\t[]#.", max_size=20) | st.text(max_size=12))
def test_any_text_gives_a_true_board_or_a_clear_error(text):
    with contextlib.suppress(PositionError):
        shape, tiles = read_board(text)
        assert sorted(tiles) == list(range(shape.cells))


def test_the_snail():
    assert named_goals(Shape(3, 4))["snail"] == (1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6)
