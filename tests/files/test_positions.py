import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewest.files.positions import read_positions
from fewest.jobs.batch import parse_records
from fewest.puzzles.catalog import PuzzleChoice

ONE, TWO = (4, 1, 3, 7, 0, 5, 8, 2, 6), (1, 2, 3, 4, 5, 6, 0, 7, 8)


def read(folder, content, column=None, puzzle=None):
    path = folder / "positions"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    choice = PuzzleChoice(puzzle)
    rows = parse_records(read_positions(str(path), column, choice), choice)
    return [(row.id, row.invalid.message if row.invalid else row.position) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        "4 1 3 7 0 5 8 2 6\n1 2 3 4 5 6 0 7 8",
        "# two boards\r4 1 3/7 0 5/8 2 6 # hard\r\r123456078\r",
        "4,1,3,7,0,5,8,2,6,12\n1,2,3,4,5,6,0,7,8,2\n",
        "4 1 3\n7 0 5\n8 2 6\n\n\n1 2 3\n4 5 6\n0 7 8\n",
        "Level one\n4 1 3\n7 0 5\n8 2 6\n\nLevel two\n3\n1 2 3\n4 5 6\n  7 8\n",
        "4,1,3\n7,,5\n8,2,6\n,,\n1,2,3\n4,5,6\n,7,8\n",
        "4 1 3\n7 0 5\n8 2 6\n1 2 3\n4 5 6\n0 7 8\n",
        "board\n4,1,3,7,0,5,8,2,6\n123456078\n",
        'Position,note\n"4 1 3\n7 0 5\n8 2 6",a\n1,2,3,4,5,6,0,7,8,b\n',
        "[4, 1, 3, 7, 0, 5, 8, 2, 6]\n[[1, 2, 3], [4, 5, 6], [0, 7, 8]]\n",
        "t0,t1,t2,t3,t4,t5,t6,t7,t8\n4,1,3,7,0,5,8,2,6\n1,2,3,4,5,6,0,7,8\n",
        "Levels\n\nname;V1;V2;V3;V4;V5;V6;V7;V8;V9\na;4;1;3;7;;5;8;2;6\nb;1;2;3;4;5;6;;7;8\n",
        "c8,c0,c1,c2,c3,c4,c5,c6,c7\n6,4,1,3,7,0,5,8,2\n8,1,2,3,4,5,6,0,7\n",
        "0,1,2,3,4,5,6,7,8,distance\n4,1,3,7,0,5,8,2,6,12\n1,2,3,4,5,6,0,7,8,2\n",
        "\n".join(" ".join(f"{tile:.18e}" for tile in board) for board in (ONE, TWO)),
        json.dumps([ONE, TWO]),
        json.dumps({"boards": [{"board": ONE}, "123456078"]}, indent=2),
    ],
)
@pytest.mark.filterwarnings("ignore:The second grid")
def test_two_boards(content, tmp_path):
    assert read(tmp_path, content) == [("1", ONE), ("2", TWO)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_sheet_as_it_is_saved(encoding, delimiter, tmp_path):
    text = "My levels,\n\n ID , Board \n007,413705826\n,\n\ncaf\u00e9,1 2 3/4 5 6/0 7 8\n"
    content = text.replace(",", delimiter).replace("\n", "\r\n").encode(encoding)
    assert read(tmp_path, content) == [("007", ONE), ("caf\u00e9", TWO)]


@pytest.mark.parametrize(
    "content",
    [
        "4 1 3\n\n7 0 5\n\n8 2 6\n",
        json.dumps([ONE[:3], ONE[3:6], ONE[6:]], indent=1),
        str(np.reshape(ONE, (3, 3))),
    ],
)
def test_one_board(content, tmp_path):
    assert read(tmp_path, content) == [("1", ONE)]


def test_the_file_settles_whether_a_number_is_an_index_or_a_length(tmp_path):
    doubtful = "6 4 1 3 7 0 5 8 2 6\n"
    assert "index" in read(tmp_path, doubtful)[0][1]
    assert read(tmp_path, doubtful + "9 1 2 3 4 5 6 0 7 8\n3 1 2 3 4 5 6 0 7 8") == [
        ("6", ONE),
        ("9", TWO),
        ("3", TWO),
    ]


@pytest.mark.parametrize(
    ("shape", "boards"), [((2, 9), [ONE, TWO]), ((2, 3, 3), [ONE, TWO]), ((3, 3), [ONE]), ((9,), [ONE])]
)
def test_arrays(shape, boards, tmp_path):
    np.save(tmp_path / "boards.npy", np.reshape(boards, shape))
    assert [board for _, board in read(tmp_path, (tmp_path / "boards.npy").read_bytes())] == boards


def test_a_bad_row_is_named_and_passed(tmp_path):
    for content in ("413705826\n4137\n123456078", '{"board": "413705826"}\n{"board"\n{"board": "123456078"}'):
        first, (_, message), last = read(tmp_path, content)
        assert (first, last) == (("1", ONE), ("3", TWO))
        assert message.startswith("Line 2: ")


def test_a_grid_with_a_slip_is_one_bad_board(tmp_path):
    ((_, message),) = read(tmp_path, "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 14 0")
    assert "14 appears more than once" in message


def test_a_column_can_be_named(tmp_path):
    assert read(tmp_path, "board,state\n123456078,413705826", column="State") == [("1", ONE)]


@pytest.mark.parametrize(
    ("content", "mention"),
    [
        ("", "no position"),
        ("id,board\n", "no position"),
        ("name,state\na,413705826", "--column"),
        ("board,position\n413705826,123456078", "--column"),
        ('{\n"board": [1, 2,\n', "not valid JSON"),
        ("[" * 100_000, "not a tile"),
        (b"PK\x03\x04", "CSV"),
        (bytes(range(256)), "not text"),
        (b"\x93NUMPY\x01", "numpy.save"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_read_gives_one_invalid_row(content, mention, tmp_path):
    ((_, message),) = read(tmp_path, content)
    assert mention in message


@pytest.mark.filterwarnings("ignore:The second grid")
@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*'0123 ,;\t\n\n"[]{}:#\0', "board", "id", '"board"', "1 2/3 0"]), max_size=25)
)
def test_any_file_gives_rows(tmp_path_factory, pieces):
    assert read(tmp_path_factory.getbasetemp(), "".join(pieces))


@pytest.mark.parametrize(
    "content",
    [
        ",0,1,2,3,4,5,6,7,8\n0,4,1,3,7,0,5,8,2,6\n5,1,2,3,4,5,6,0,7,8\n",
        ",board\n0,413705826\n5,123456078\n",
    ],
)
def test_the_index_of_a_data_frame_is_the_id(content, tmp_path):
    assert read(tmp_path, content) == [("0", ONE), ("5", TWO)]


@pytest.mark.parametrize(
    "content",
    [
        "1,2,3,4,5,6,7,8,0\n4,1,3,7,0,5,8,2,6",
        "1,2,3,4,5,6,7,8,\n4,1,3,7,,5,8,2,6",
        ",1,2,3,4,5,6,7,8\n4,1,3,7,,5,8,2,6",
        "0,1,2,3,4,5,6,7,8,0\n4,1,3,7,0,5,8,2,6,20",
        "7,0,1,2,3,4,5,6,7,8\n9,4,1,3,7,0,5,8,2,6",
    ],
)
def test_a_board_in_order_is_no_header(content, tmp_path):
    (_, first), (_, second) = read(tmp_path, content)
    assert (sorted(first), second) == (list(range(9)), ONE)


def test_cubes_with_a_column_for_each_sticker(tmp_path):
    cube = tuple(np.repeat(range(6), 9).tolist())
    content = "\n".join(",".join(map(str, row)) for row in (range(54), cube))
    assert read(tmp_path, content, puzzle="3x3x3") == [("1", cube)]


def test_an_empty_cell_in_a_lone_column_is_a_row(tmp_path):
    first, (_, message), last = read(tmp_path, 'board\n413705826\n""\n123456078\n\n')
    assert (first, last, message[:28]) == (("1", ONE), ("3", TWO), "Line 3: There is no position")


def test_a_lone_unknown_header_is_named(tmp_path):
    assert "--column state" in read(tmp_path, "state\n413705826")[0][1]


def test_empty_rows_are_no_empty_cells(tmp_path):
    assert read(tmp_path, 'id,board\na,413705826\n""\nb,123456078') == [("a", ONE), ("b", TWO)]
    assert read(tmp_path, "board\n413705826\n  \n123456078") == [("1", ONE), ("2", TWO)]


def test_an_archive_may_have_a_puzzle_of_its_own(tmp_path):
    np.savez(tmp_path / "boards.npz", positions=[ONE, TWO], puzzle=np.array(["easy", None], object))
    assert read(tmp_path, (tmp_path / "boards.npz").read_bytes()) == [("1", ONE), ("2", TWO)]
