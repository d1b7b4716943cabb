import os
import select
import signal
import subprocess
import sys

import pytest
from command import FEWEST, HARD_5X5, needs_posix, rows_of, run, run_json

EASY, UNSOLVABLE = "1 2 3/4 0 6/7 5 8", "2 1 3/4 5 6/7 8 0"


def test_the_json_row():
    code, (row,) = run_json("solve", EASY)
    assert code == 0
    assert 0 < row.pop("seconds") < 60
    assert row == {
        "id": "1",
        "position": EASY,
        "status": "optimal",
        "length": 2,
        "lower_bound": 2,
        "moves": ["5", "8"],
        "metric": "single-tile",
        "expanded": 2,
        "generated": 6,
        "heuristic": "additive:1-8",
        "puzzle": "3x3",
        "goal": "blank-last",
    }


def test_the_text_says_whose_motion_it_names():
    result = run("solve", *EASY.split())
    assert result.stdout.splitlines()[:4] == [
        "Optimal: 2 moves.",
        "Tiles to slide: 5 8",
        "Each tile goes: U L",
        "In short: UL",
    ]
    assert (result.returncode, result.stderr) == (0, "")


def test_a_batch_keeps_its_order_and_exits_with_the_highest_code():
    result = run("solve", "--file", "-", "--json", input=f"{EASY}\n1 1/2 3\n{UNSOLVABLE}\n1 2/0 3\n{EASY}\n")
    rows = rows_of(result.stdout)
    assert [row["status"] for row in rows] == ["optimal", "invalid", "unsolvable", "optimal", "optimal"]
    assert [row["length"] for row in rows] == [2, None, None, 1, 2]
    assert result.returncode == 2
    again = rows_of(run("solve", "--json", input=result.stdout).stdout)
    assert [(row["id"], row["length"]) for row in again] == [(row["id"], row["length"]) for row in rows]


@pytest.mark.parametrize(
    ("arguments", "code", "mention"),
    [
        ([], 2, "no position"),
        (["--file", "absent.txt"], 2, "absent.txt"),
        ([__file__], 2, "--file"),
        ([EASY, "--file", "x"], 2, "not both"),
        ([EASY, "--memory", "lots"], 2, "2GB"),
        ([EASY, "--goal", "spiral"], 2, "snail"),
        ([EASY, "--puzzle", "4x4"], 2, "--puzzle"),
        ([UNSOLVABLE], 1, "--goal snail"),
        ([HARD_5X5, "--goal", "blank-first", "--time-limit", "0.05", "--memory", "40MB"], 0, "time limit"),
        ([HARD_5X5, "--time-limit", "0.05", "--heuristic", "manhattan"], 3, "time limit"),
    ],
)
def test_exit_codes_and_messages(arguments, code, mention):
    found, (row,) = run_json("solve", *arguments)
    assert found == code
    assert mention in row["message"]


def test_a_goal_in_rows_gives_a_flat_board_its_shape():
    assert run_json("solve", "1 2 3 0 5 4", "--goal", "1 2/3 4/5 0")[1][0]["moves"] == ["4"]


def test_an_id_cannot_steer_the_terminal():
    result = run("solve", input=f"id,board\n\x1b[2J[red],{EASY}\nb,{EASY}\n")
    assert result.stdout.startswith("\\x1b[2J[red]: Optimal")


@pytest.mark.parametrize(
    "arguments", [["--help"], ["solve", UNSOLVABLE], ["solve", "1 1"], ["tables", "list"]]
)
def test_quick_answers_do_not_import_numba(arguments):
    imported = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "fewest.cli" in imported
    assert "numba" not in imported


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("threads", ["1", "2"])
@needs_posix
def test_progress_shows_on_a_terminal_and_ctrl_c_gives_what_is_known(threads):
    screen, terminal = os.openpty()
    options = ["--goal", "blank-first", "--memory", "40MB", "--threads", threads, "--json"]
    with subprocess.Popen(
        [*FEWEST, "solve", HARD_5X5, *options],
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "200"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            shown = b""
            while b"left at this bound" not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            (row,) = rows_of(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert b"M a second" in shown
    assert (process.returncode, row["status"]) == (130, "bounded")
    assert row["lower_bound"] > 112
