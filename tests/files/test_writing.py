import codecs
import os
import stat
import subprocess

import pytest
from command import FEWEST, needs_posix, run, run_json

import fewest
from fewest.system.writing import replacing, sole_writer

GENERATE = ["generate", "--puzzle", "3x3"]
SAVED = {
    "as it is": lambda text: text,
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text,
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "both": lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n"),
    "empty lines": lambda text: b"\n" + text.replace(b"\n", b"\n\n"),
    "no last line end": bytes.rstrip,
}
BEYOND_RESUMING = {
    "UTF-16": lambda text: text.decode().encode("utf-16"),
    "CR": lambda text: text.replace(b"\n", b"\r"),
    "semicolons": lambda text: text.replace(b",", b";"),
}


@pytest.fixture(params=["results.jsonl", "results.csv"])
def solved(request, tmp_path):
    """A file of results, and the command that wrote it."""
    (tmp_path / "boards").write_text("1 2/0 3\n0 2/1 3\n")
    command = ["solve", "--file", tmp_path / "boards", "--output", tmp_path / request.param]
    assert run_json(*command) == (0, [])
    return tmp_path / request.param, command


@pytest.mark.parametrize("save", SAVED)
def test_results_resume_as_editors_save_them(save, solved, tmp_path):
    output, command = solved
    saved = SAVED[save](output.read_bytes())
    output.write_bytes(saved)
    for _ in range(2):
        (tmp_path / "boards").write_text("1 2/0 3\n0 2/1 3\n2 0/1 3\n")
        assert run_json(*command) == (0, [])
        assert output.read_bytes().startswith(saved)
        assert [row["length"] for row in run_json("solve", "--file", output)[1]] == [1, 2, 3]
    assert output.read_bytes().endswith(b"\r\n") == (b"\r\n" in saved)


@pytest.mark.parametrize("save", SAVED | BEYOND_RESUMING)
def test_generate_spares_results_however_they_were_saved(save, solved):
    output, command = solved
    saved = (SAVED | BEYOND_RESUMING)[save](output.read_bytes())
    output.write_bytes(saved)
    with pytest.raises(fewest.FileError, match="holds results"):
        run_json(*GENERATE, "--output", output)
    if save in BEYOND_RESUMING:
        with pytest.raises(fewest.FileError, match="left as it is"):
            run_json(*command)
    assert output.read_bytes() == saved


def test_two_writers_of_one_name_leave_one_whole_file(tmp_path):
    with replacing(tmp_path / "file") as first:
        first.write(b"1" * 100_000)
        with replacing(tmp_path / "file") as second:
            second.write(b"22")
        assert (tmp_path / "file").read_bytes() == b"22"
        first.write(b"1")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"1" * 100_001]


def test_no_run_touches_a_file_that_another_is_solving_into(tmp_path):
    output = tmp_path / "results.jsonl"
    with sole_writer(output):
        for command in (["solve", "1 2/0 3"], GENERATE):
            result = run(*command, "--output", output)
            assert (result.returncode, "Another run" in result.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_disk_without_locks_is_still_written(tmp_path, monkeypatch):
    def refuse(*_arguments, **_options):
        raise NotImplementedError

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    assert run_json("solve", "1 2/0 3", "--output", tmp_path / "results.jsonl") == (0, [])
    assert '"optimal"' in (tmp_path / "results.jsonl").read_text()


@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("boards.txt", [*GENERATE, "--output"]),
        ("solution.svg", ["solve", "1 2/0 3", "--picture"]),
        ("counts.svg", ["census", "--puzzle", "2x2", "--plot"]),
    ],
)
def test_a_replaced_file_keeps_its_permissions(name, command, mode, tmp_path):
    (tmp_path / name).touch()
    (tmp_path / name).chmod(mode)
    assert run_json(*command, tmp_path / name)[0] == 0
    status = (tmp_path / name).stat()
    assert (stat.S_IMODE(status.st_mode), status.st_size > 0) == (mode, True)


def test_the_longest_name_can_be_written(tmp_path):
    assert run_json(*GENERATE, "--output", tmp_path / ("n" * 255))[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["n" * 255]


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
def test_exit_codes_tell_a_full_disk_from_a_bad_name(tmp_path):
    assert run(*GENERATE, "--output", "/dev/full").returncode == 74
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert subprocess.run([*FEWEST, *GENERATE], stdout=full, stderr=subprocess.DEVNULL).returncode == 74
    (tmp_path / "loop").symlink_to("loop")
    for command in (GENERATE, ["solve", "1 2/0 3"]):
        for name in (tmp_path / "no folder" / "file", "~nobody-at-all/file", tmp_path / "loop" / "file"):
            assert run(*command, "--output", name).returncode == 2
    assert list(tmp_path.iterdir()) == [tmp_path / "loop"]


@needs_posix
def test_standard_output_is_never_replaced(tmp_path):
    (tmp_path / "log").write_text("old\n")
    with (tmp_path / "log").open("a") as log:
        subprocess.run([*FEWEST, *GENERATE, "--output", "/dev/stdout"], stdout=log, check=True)
    assert (tmp_path / "log").read_text().splitlines()[:-1] == ["old"]


def test_a_picture_does_not_replace_the_results(tmp_path):
    with pytest.raises(fewest.OptionError, match="different names"):
        run_json("solve", "1 2/0 3", "--output", tmp_path / "a.svg", "--picture", tmp_path / "a.svg")
