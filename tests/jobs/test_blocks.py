"""A file that is solved by the block must come out as it does row by row."""

import json
import re

import numpy as np
import pytest
from command import run_json
from typer.testing import CliRunner

import fewest
from fewest.cli.main import app
from fewest.files import text
from fewest.jobs import batch
from fewest.jobs.results.file import Results
from fewest.jobs.results.labels import Labels

pytestmark = pytest.mark.first_tier

COUNT = 900
FORMS = {
    "plain": ("", lambda _, row: "{} {} {}/{} {} {}/{} {} {}".format(*row)),
    "packed": ("", lambda _, row: "".join(map(str, row))),
    "indexed": ("", lambda number, row: f"{7 * number}. " + " ".join(map(str, row))),
    "stated": ("# fewest: metric=multi-tile goal=blank-first\n", lambda _, row: str(row)),
    "partial": ("# fewest: goal='1 2 3/? ? ?/? ? ?'\n", lambda _, row: str(row)),
    "csv": ("id,board,note\n", lambda number, row: f'case_{number},"{row}",100% sure'),
    "wide": ("," + ",".join("012345678") + "\n", lambda number, row: ",".join(map(str, [number, *row]))),
    "jsonl": ("", lambda number, row: json.dumps({"id": number, "position": row, "puzzle": "3x3"})),
}


def boards():
    rows = fewest.Solver("3x3").generate(COUNT, seed=1).tolist()
    rows[400] = [1, 2, 3, 4, 5, 6, 7, 8, 0]
    rows[500], rows[501] = [1, 1, 3, 4, 5, 6, 7, 8, 0], [2, 1, 3, 4, 5, 6, 7, 8, 0]
    rows[600], rows[700] = [1, 2, 3, 4, 5, 6, 7, 9, 8], [1, 2, 3, 4, 5, 6, 7, 8, 256]
    return rows


def write(path, form):
    header, line = FORMS[form]
    lines = [line(number, row) for number, row in enumerate(boards())]
    lines[800:800] = ["", "# a note", line(0, [1, 2, 3, 4, 5, 6, 7, 0, 8]) + "x"]
    path.write_text(header + "\n".join(lines))


def solve(given, output):
    result = CliRunner().invoke(app, ["solve", "--file", str(given), "--output", str(output)])
    assert result.exit_code == 2, result.output  # Some rows are invalid.
    if output.suffix == ".npz":
        with np.load(output) as archive:
            return {name: archive[name].tolist() for name in archive}
    return re.sub(r"[0-9]+(\.[0-9]+(e-[0-9]+)?|e-[0-9]+)", "seconds", output.read_text()).splitlines()


@pytest.fixture
def in_blocks(monkeypatch):
    """The ids of the rows that are written by the block."""
    ids = []
    for kind in (Results, Labels):

        def write_block(self, block, results, usual=kind.write_block):
            ids.extend(block.ids)
            usual(self, block, results)

        monkeypatch.setattr(kind, "write_block", write_block)
    return ids


@pytest.mark.parametrize("ending", ["csv", "jsonl", "npz"])
@pytest.mark.parametrize("form", [*FORMS, "numpy"])
def test_blocks_give_the_same_file(form, ending, in_blocks, tmp_path, monkeypatch):
    given = tmp_path / "given.npy"
    np.save(given, np.reshape(boards(), (-1, 3, 3))) if form == "numpy" else write(given, form)
    quick = solve(given, tmp_path / f"quick.{ending}")
    assert len(in_blocks) > COUNT // 3
    monkeypatch.setattr(batch, "_has_blocks", lambda _: False)
    in_blocks.clear()
    assert quick == solve(given, tmp_path / f"slow.{ending}")
    assert not in_blocks


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_run_that_was_killed_within_a_block_goes_on(ending, in_blocks, tmp_path):
    given, output = tmp_path / "given", tmp_path / f"out.{ending}"
    write(given, "indexed")
    whole = solve(given, output)
    output.write_bytes(output.read_bytes()[: output.stat().st_size * 2 // 5])
    in_blocks.clear()
    assert solve(given, output) == whole
    assert 0 < len(in_blocks) < COUNT * 3 // 5


def test_the_rows_before_a_fault_in_the_file_are_solved(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "HEAD_BYTES", 1000)
    monkeypatch.setattr(text, "BLOCK_BYTES", 1800)
    (tmp_path / "given").write_bytes(
        b"1 2 3/4 5 6/7 0 8\n1 2 3/4 5 0/7 8 6\n" * 500 + b"1 2 3/4 5 6/7 0 8 # caf\xe9 noir\n"
    )
    lines = CliRunner().invoke(app, ["solve", "--file", str(tmp_path / "given")]).stdout.splitlines()
    assert len(lines) > 900
    assert lines[:-1] == [
        f"{number}: Optimal: 1 move. {6 + number % 2 * 2}" for number in range(1, len(lines))
    ]
    assert "mixes encodings" in lines[-1]


EASY, SOLVED, OTHER = "1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/7 8 0", "1 2 3/4 5 0/7 8 6"


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        (["run,id,position", *[f"1,1,{EASY}", f"1,1,{OTHER}"] * 200, f"2,1,{EASY}"], ("1", "optimal", 1)),
        (["previous,position", *[f"{SOLVED},{SOLVED}"] * 400, f"{EASY},{SOLVED}"], ("401", "optimal", 0)),
        (
            [*['{"position": 123456708}', '{"position": 123450786}'] * 200, '{"position": 012345678}'],
            ("401", "invalid", None),
        ),
    ],
    ids=["id", "position", "json"],
)
def test_a_line_that_only_looks_like_the_others_is_read_by_itself(lines, last, tmp_path):
    (tmp_path / "given").write_text("\n".join(lines))
    row = run_json("solve", "--file", tmp_path / "given")[1][-1]
    assert (row["id"], row["status"], row["length"]) == last


def test_a_board_that_equals_the_header_is_not_lost(tmp_path):
    (tmp_path / "given").write_text("0,1,2,3\n1,0,2,3\n0,1,2,3\n")
    with pytest.warns(UserWarning, match="equals the header"):
        rows = run_json(
            "solve", "--file", tmp_path / "given", "--input-format", "csv", "--goal", "blank-first"
        )[1]
    assert [row["length"] for row in rows] == [1, 0]
