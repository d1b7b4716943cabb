import csv
import json
import subprocess
import time

import numpy as np
import plain
import pytest
from command import FEWEST, rows_of, run, run_json

import fewest
from fewest.cli.terminal import Terminal
from fewest.jobs.results import checkpoint
from fewest.model.progress import Searching

BOARDS = "id,position\n=1+1,1 2 3/4 0 6/7 5 8\nb,1 1/2 3\nc,8 6 7/2 5 4/3 0 1\nd,2 1/3 0\n"


@pytest.fixture
def boards(tmp_path):
    (tmp_path / "boards.csv").write_text(BOARDS)
    return tmp_path / "boards.csv"


def essentials(path):
    rows = (
        csv.DictReader(path.read_text().splitlines()) if path.suffix == ".csv" else rows_of(path.read_text())
    )
    return [(row["id"], row["position"], row["status"], row["length"]) for row in rows]


@pytest.mark.parametrize("name", ["results.jsonl", "results.csv"])
def test_a_file_cut_anywhere_is_finished(name, boards, tmp_path):
    output = tmp_path / name
    assert run_json("solve", "--file", boards, "--output", output) == (2, [])
    whole, wanted = output.read_bytes(), essentials(output)
    assert [row[2] for row in wanted] == ["optimal", "invalid", "optimal", "unsolvable"]
    assert wanted[0][0] == ("'=1+1" if name.endswith("csv") else "=1+1")
    for length in [*range(0, len(whole), 41), len(whole) - 1, len(whole)]:
        output.write_bytes(whole[:length])
        assert run_json("solve", "--file", boards, "--output", output, "--threads", 1) == (2, [])
        assert essentials(output) == wanted
        assert output.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, length) + 1])


@pytest.mark.parametrize(
    "change",
    [
        ["--goal", "snail"],
        ["--all"],
        ["--heuristic", "manhattan"],
        "input",
        "shorter",
        "foreign",
    ],
)
def test_other_input_or_options_are_refused(change, boards, tmp_path):
    output = tmp_path / "results.jsonl"
    run_json("solve", "--file", boards, "--output", output)
    boards.write_text(
        {"input": BOARDS.replace("8 6 7", "6 7 8"), "shorter": BOARDS[:-10]}.get(str(change), BOARDS)
    )
    if change == "foreign":
        output.write_text("my notes")
    before = output.read_bytes()
    with pytest.raises(fewest.FileError, match="left as it is"):
        run_json("solve", "--file", boards, "--output", output, *change if isinstance(change, list) else [])
    assert output.read_bytes() == before


def test_an_input_is_not_taken_for_a_torn_row(tmp_path):
    path, text = tmp_path / "one.jsonl", '{"id": "1", "position": "1 2/0 3", "note": "mine"}'
    path.write_text(text)
    with pytest.raises(fewest.FileError, match="left as it is"):
        run_json("solve", "--file", path, "--output", path)
    assert path.read_text() == text


def test_kill_and_a_full_disk(tmp_path):
    resource = pytest.importorskip("resource")
    solver, output = fewest.Solver("3x3"), tmp_path / "results.jsonl"
    rows = solver.generate(9000, seed=0)
    (tmp_path / "boards").write_text("\n".join(map(solver.format, rows)))
    arguments = ["solve", "--file", tmp_path / "boards", "--output", output]
    full = run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert (full.returncode, "Traceback" in full.stderr, output.stat().st_size) == (74, False, 50_000)
    with subprocess.Popen([*FEWEST, *arguments]) as process:
        while output.stat().st_size < 100_000 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert 100 < output.read_bytes().count(b"\n") < len(rows)
    assert run(*arguments).returncode == 0
    assert [row[3] for row in essentials(output)] == solver.distances(rows).tolist()


@pytest.mark.parametrize(
    ("position", "options"),
    [
        (" ".join(map(str, plain.scramble((4, 4), plain.goal_with_blank_at(16, 15), 300, 1))), ["--all"]),
        (
            " ".join(map(str, plain.scramble((4, 4), plain.goal_with_blank_at(16, 15), 80, 2))),
            ["--heuristic", "manhattan"],
        ),
        ("R U F D L B R2 U2 F' D' L2 B R' U F2", ["--all", "--heuristic", "h48:0"]),
        (
            "D2 F' R2 B U2 F D2 B2 L2 R' U B D' F2 L' U2 F' R D",
            ["--goal", "dr:UD", "--all", "--memory", "310MB"],
        ),
    ],
    ids=["board", "textbook", "cube", "step"],
)
def test_a_search_that_is_stopped_again_and_again_gives_the_same(position, options, tmp_path, monkeypatch):
    arguments, output = ["solve", position, "--memory", "400MB", *options], tmp_path / "results.jsonl"
    (wanted,), events = run_json(*arguments)[1], []

    def interrupt(_, event):
        events.extend([event] * isinstance(event, Searching))
        if isinstance(event, Searching) and len(events) % 3 == 0:
            raise KeyboardInterrupt

    monkeypatch.setattr(Terminal, "report", interrupt)
    saved = []
    while run_json(*arguments, "--output", output, "--threads", 1 + len(saved) % 2)[0] == 130:
        assert output.read_text() == ""
        saved.append(json.loads(output.with_suffix(".jsonl.checkpoint").read_text().splitlines()[1]))
    (found,) = rows_of(output.read_text())
    assert (found["length"], found.get("solutions")) == (wanted["length"], wanted.get("solutions"))
    assert any(each["pending"] and each["pending"]["shape"][0] > 1 for each in saved)
    assert list(tmp_path.iterdir()) == [output]


def test_a_checkpoint_is_saved_as_time_passes_and_is_never_trusted_blindly(tmp_path, monkeypatch):
    output, reports = tmp_path / "results.jsonl", []
    path, arguments = (
        output.with_suffix(".jsonl.checkpoint"),
        ["solve", "8 6 7/2 5 4/3 0 1", "--heuristic", "manhattan"],
    )

    def crash(_, event):
        reports.append(event)
        if path.exists():
            raise ZeroDivisionError

    with monkeypatch.context() as patches:
        patches.setattr(checkpoint, "SAVING_SECONDS", 0)
        patches.setattr(Terminal, "report", crash)
        with pytest.raises(ZeroDivisionError):
            run_json(*arguments, "--output", output)
    with pytest.raises(fewest.FileError, match="other input or options"):
        run_json("solve", "1 2/0 3", "--output", output)
    path.write_text(path.read_text().replace('"lower_bound": 2', '"lower_bound": 4'))
    with pytest.warns(UserWarning, match="damaged"):
        run_json(*arguments, "--output", output)
    assert essentials(output)[0][3] == 31


def test_an_ending_that_promises_another_format_is_refused(tmp_path):
    result = run("solve", "1 2 3/4 0 6/7 5 8", "--output", tmp_path / "results.npy")
    assert (result.returncode, ".jsonl" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


EASY, HARD = "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15", "1 13 8 11/15 5 6 9/2 10 3 14/12 7 4 0"


def statuses(path):
    return (
        np.load(path)["statuses"].tolist() if path.suffix == ".npz" else [row[2] for row in essentials(path)]
    )


@pytest.mark.parametrize("name", ["results.jsonl", "results.csv", "labels.npz"])
def test_a_higher_limit_takes_up_just_the_unproven_rows(name, tmp_path, monkeypatch):
    output, written = tmp_path / name, []
    (tmp_path / "in").write_text(f"{HARD}\n{EASY}\n{HARD}\n")
    command = [
        "solve",
        "--file",
        tmp_path / "in",
        "--output",
        output,
        "--heuristic",
        "linear-conflict",
        "--time-limit",
    ]
    assert (run_json(*command, 0.002)[0], statuses(output)) == (3, ["unknown", "optimal", "unknown"])
    before = output.read_bytes()
    assert [(run_json(*command, limit)[0], output.read_bytes()) for limit in (0.002, 0.001)] == [
        (3, before)
    ] * 2

    def stop_after_one(_, done):
        written.append(done)
        if len(written) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr("fewest.jobs.results.labels.JUDGING_SECONDS", -1)
    monkeypatch.setattr(Terminal, "count", stop_after_one)
    (tmp_path / "in").write_text(f"{HARD}\n{EASY}\n{HARD}\n{EASY}\n")
    assert run_json(*command, 600)[0] == 130
    assert statuses(output) == ["optimal", "optimal", "unknown"]
    assert (run_json(*command, 600)[0], statuses(output), written) == (0, ["optimal"] * 4, [2, 3, 4])
    assert name.endswith("npz") or before.splitlines()[-2] in output.read_bytes().splitlines()


def test_more_memory_takes_up_a_row_that_ran_out_of_it(tmp_path):
    command = [
        "solve",
        "8 6 7/2 5 4/3 0 1",
        "--algorithm",
        "breadth-first",
        "--output",
        tmp_path / "out",
        "--memory",
    ]
    assert [run_json(*command, size)[0] for size in ("2MB", "2MB", "1GB")] == [3, 3, 0]
    assert essentials(tmp_path / "out")[0][2:] == ("optimal", 31)


def test_a_failure_while_a_row_is_replaced_leaves_the_file_whole(tmp_path, monkeypatch):
    command = ["solve", HARD, "--heuristic", "linear-conflict", "--output", tmp_path / "out", "--time-limit"]
    run_json(*command, 0.002)
    before = (tmp_path / "out").read_bytes()
    monkeypatch.setattr("os.fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run_json(*command, 600)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]
