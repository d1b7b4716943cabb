"""Files that can be misread: each is read right, or gets a message that names the option which settles it."""

import json

import pytest
from command import run, run_json

import fewest
from fewest.routes import load_map

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def solved(tmp_path):
    def solved(text, *options):
        (tmp_path / "given").write_text(text, encoding="utf-8")
        rows = run_json("solve", "--file", tmp_path / "given", "--memory", "360MB", *options)[1]
        return [row["length"] if row["status"] == "optimal" else row["message"] for row in rows]

    return solved


def timer(kind, *scrambles):
    about = json.dumps({"1": {"opt": {"scrType": kind}}})
    return json.dumps(
        {"session1": [[[0, 900], each, "", 1] for each in scrambles], "properties": {"sessionData": about}}
    )


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("board,goal\n1 0 2 3 4 5 6 7 8,blank-first\n1 2 3 4 5 6 7 0 8,\n", [1, 1]),
        ("board;goal\n1 2 3 5 4 6 7 8 0;1 2 3/? ? ?/? ? ?\n", [0]),
        ('{"scramble": "U R", "goal": "cross"}\n{"scramble": "R2", "metric": "qtm"}\n', [1, 2]),
        ("scramble,allowed_moves\nR L',M\n", [1]),
        ("scramble,free\nU R U,U\n", [1]),
        ("puzzle,position\npancake:4,2 1 3 4\n", [1]),
        ("scramble,event,metric\nR2 L2,222,quarter-turn\n", [0]),
        ("F2 U  R- B\nL  D- R\n", [4, 3]),
        ("R [u] R'\nR [d'] F'\nR [l2] R'\n", [2, 0, 0]),
        ("U2 B [2]\nR U F [3f*]\n", [2, 3]),
        ("U: [R, D]\nF R: [U, L]\n", [6, 8]),
        ("Name,Algorithm\nUa,F U R'\n", [3]),
        ("board,algorithm\n1 2/0 3,astar\n", [1]),
        ("+-+-+\n|1|2|\n+-+-+\n| |3|\n+-+-+\n\n+--+--+\n|  | 2|\n+--+--+\n| 1| 3|\n+--+--+\n", [1, 2]),
        (timer("8prp", "R D"), [2]),
        (timer("15prmp", "L3 U"), [4]),
        (json.dumps({"sessions": [{"id": "a"}], "solves": [{"scramble": "R L'", "cube_type": "222"}]}), [0]),
        ("https://alpha.twizzle.net/edit/?setup-alg=R+U2&alg=U2+R%27\n", [2]),
        ("https://alg.cubing.net/?puzzle=2x2x2&alg=R_L-_U\nalg.cubing.net/?alg=R_U_F&type=alg\n", [1, 3]),
        ("# fewest: goal=blank-first\n1 0 2/3 4 5/6 7 8\n# fewest:\n1 2 3/4 5 6/7 0 8\n", [1, 1]),
        ("# goal=blank-first\n# fewest is a solver\n1 2 3/4 5 6/7 0 8\n", [1]),
    ],
)
def test_what_is_read(text, lengths, solved):
    assert solved(text) == lengths


@pytest.mark.parametrize(
    ("kind", "scramble"), [("666p", "2R 3U2'"), ("666s", "R&sup2; U\u00b32'"), ("777p", "2R 3U2")]
)
def test_a_timers_wide_moves(kind, scramble, tmp_path):
    (tmp_path / "given").write_text(timer(kind, scramble))
    (row,) = run_json("solve", "--file", tmp_path / "given", "--algorithm", "breadth-first")[1]
    assert row["position"] == fewest.Solver("x".join(kind[:3])).format("Rw 3Uw2")


@pytest.mark.parametrize(
    ("text", "mention", "options", "lengths"),
    [
        ("board,goal\n1 2/0 3,blank-frist\n", "blank-first", None, None),
        ("board,metric\n1 2/0 3,manhattan\n", "metric", None, None),
        ("Ub\tF R' D2\nRb\tL U2\n", "--column 2", ["--column", 2], [3, 2]),
        ("Ub, F R' D2\n", "--input-format lines", ["--input-format", "lines", "--goal", "U b F R' D2"], [0]),
        ("F R' D2,Ub\n", "--column 1", ["--column", 1], [3]),
        ("U L U' L' U L U' L' l b'\n", "--puzzle pyraminx", ["--puzzle", "pyraminx"], [4]),
        ("Rw Rw' Uw Uw' " + "R R' " * 14, "--puzzle 4x4x4", ["--puzzle", "3x3x3"], [0]),
        ("0,1,2,3,4,5,6,7,8\n1,2,3,4,5,6,7,0,8\n", "header", ["--input-format", "csv"], [1]),
        (
            "0,1,2,3,4,5,6,7,8\n1,2,3,4,5,6,7,0,8\n",
            "--input-format lines",
            ["--input-format", "lines"],
            [22, 1],
        ),
        ("1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0\n", "Goal", ["--input-format", "grids"], [1, 0]),
        ("F2 U  R* B\nL D  R* U\n", "not a move", None, None),
        ("R [U] F\n", "rotation", None, None),
        ("Ub: [R, U]\n", "not a move", None, None),
        ("# fewest: gaol=snail\n1 2/0 3\n", "gaol", None, None),
        ("MoveLimits\nR 0\nEnd\nScrambleAlg a\nR\nEnd\n", "--moves", None, None),
    ],
)
def test_what_is_not_guessed(text, mention, options, lengths, solved):
    assert all(mention in str(each) for each in solved(text))
    assert options is None or solved(text, *options) == lengths


def test_marks_for_what_a_scramble_block_ignores(solved, tmp_path):
    (tmp_path / "rings.tws").write_text(
        "Set A 3 2\nSet B 2\nMove a\nA\n2 3 1\n1 0 0\nB\n2 1\nEnd\nMove b\nA\n1 2 3\n0 0 1\nEnd\n"
    )
    blocks = ["A\n1 2 3\n0 0 1", "A\n1 2 3\n0 0 ?", "B\n? ?", "A\n? ? 3\n? ? 1"]
    text = "".join(f"Scramble s\n{each}\nEnd\n" for each in blocks)
    assert solved(text, "--puzzle", tmp_path / "rings.tws") == [1, 0, 0, 1]


@pytest.mark.parametrize("form", ["text", "scramble"])
@pytest.mark.parametrize(
    "options",
    [
        ["--puzzle", "3x3", "--goal", "blank-first"],
        ["--puzzle", "2x3", "--goal", "1 2 3/? ? ?", "--metric", "multi-tile"],
        ["--puzzle", "pancake:4"],
        ["--puzzle", "3x3x3", "--metric", "quarter-turn"],
        ["--goal", "cross"],
    ],
    ids=lambda options: options[-1],
)
def test_plain_text_reads_back_as_it_was_meant(options, form, solved):
    if form == "scramble" and options[-1] in ("multi-tile", "pancake:4"):
        assert run("generate", *options, "--format", form).returncode == 2
    else:
        text = run("generate", *options, "--distance", 2, "--count", 3, "--format", form, "--seed", 0).stdout
        assert (text.count("#"), solved(text)) == (1, [2] * 3)


def test_no_board_gets_a_scramble_for_a_partial_goal():
    solver = fewest.Solver("2x3", goal="1 2 3/? ? ?")
    for board in solver.generate(30, seed=0):
        with pytest.raises(fewest.OptionError, match="no scramble"):
            solver.format(board, scramble=True)


def test_default_options_need_no_line_of_their_own():
    assert "#" not in run("generate", "--puzzle", "3x3", "--metric", "single-tile").stdout


@pytest.mark.parametrize(
    "text",
    [
        "from,to,weight\na,c,5\na,b,1\nb,c,1.5\n",
        "Roads\n\nid;Source;Target;Cost\n1;a;c;5\n2;a;b;1\n3;c;b;1,5\n",
        "a c 5\na b 1\nb c 1.5\n",
        "c\tb\t1.5\nb\tc\t1.5\nb\ta\t1\na\tb\t1\n",
    ],
)
def test_a_table_of_edges(text, tmp_path):
    (tmp_path / "edges").write_text(text)
    assert run_json("route", tmp_path / "edges", "--from", "a", "--to", "c")[1][0]["cost"] == 2.5


def test_edges_that_may_go_one_way_are_not_guessed(tmp_path):
    (tmp_path / "edges").write_text("1,2,4\n2,1,9\n")
    with pytest.raises(fewest.FileError, match="directed"):
        load_map(tmp_path / "edges")
    assert [load_map(tmp_path / "edges", directed=each).route(2, "1").cost for each in (True, False)] == [
        9,
        4,
    ]


@pytest.mark.parametrize("text", ["0 0 0\n1 1 0\n0 0 0\n", "1,1,1\n0,0,1\n1,1,1\n", "000\n110\n000\n"])
def test_a_grid_of_0_and_1(text, tmp_path):
    (tmp_path / "grid").write_text(text)
    assert load_map(tmp_path / "grid").route((0, 0), (0, 2)).cost == 6
    with pytest.raises(fewest.PositionError, match="blocked"):
        load_map(tmp_path / "grid").route((0, 0), (0, 1))


@pytest.mark.parametrize("name", ["notes.csv", "notes.txt", "notes.npz"])
def test_generate_replaces_only_positions(name, tmp_path):
    path, command = tmp_path / name, ["generate", "--puzzle", "pancake:5", "--output", tmp_path / name]
    path.write_text("item,price\nmilk,2\n")
    with pytest.raises(fewest.FileError, match="--force"):
        run_json(*command)
    assert "milk" in path.read_text()
    assert [run_json(*command, *more)[0] for more in (["--force"], [], ["--puzzle", "3x3"])] == [0, 0, 0]


def test_a_table_of_edges_that_lacks_an_end(tmp_path):
    (tmp_path / "edges.csv").write_text("from,cost\nA,2\nB,3\n")
    with pytest.raises(fewest.FileError, match="not two ends"):
        fewest.routes.load_map(tmp_path / "edges.csv")
