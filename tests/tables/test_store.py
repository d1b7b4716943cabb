import errno
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import FEWEST, rows_of, run

import fewest
from fewest.tables.files import DamagedTableError, read_table, verify_table, write_table
from fewest.tables.store import Store

HARDEST = "8 6 7/2 5 4/3 0 1"


def test_every_flipped_bit_and_every_cut_is_noticed(tmp_path):
    path = tmp_path / "small"
    write_table(path, "small", np.arange(3))
    sound = path.read_bytes()
    number = int.from_bytes(sound)
    flipped = [(number ^ 1 << bit).to_bytes(len(sound)) for bit in range(8 * len(sound))]
    for damaged in [*flipped, *(sound[:length] for length in range(len(sound))), sound + b"\0"]:
        path.write_bytes(damaged)
        for read in (read_table, verify_table):
            with pytest.raises(DamagedTableError):
                read(path, "small")


@pytest.mark.parametrize("damage", ["flipped", "cut", "foreign", "swapped"])
def test_a_damaged_table_is_built_again(damage, empty_cache):
    fewest.Solver("3x3").solve(HARDEST)
    (path,) = empty_cache.glob("tables/*cells*")
    (other,) = empty_cache.glob("tables/*pruning*")
    sound = path.read_bytes()
    path.write_bytes(
        {
            "flipped": sound[:999] + bytes([sound[999] ^ 4]) + sound[1000:],
            "cut": sound[:-100],
            "foreign": b"<html>",
            "swapped": other.read_bytes(),
        }[damage]
    )
    with pytest.warns(fewest.CacheWarning, match="built again"):
        assert fewest.Solver("3x3").solve(HARDEST).length == 31
    assert path.read_bytes() == sound


def test_a_stored_table_is_not_built_again(empty_cache):
    Store().obtain("numbers", lambda _: np.arange(5))
    assert Store().obtain("numbers", pytest.fail, into=np.zeros(5, int)).tolist() == [0, 1, 2, 3, 4]


def test_a_full_disk_gives_one_warning_an_answer_and_no_litter(empty_cache, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.warns(fewest.CacheWarning, match="No space left") as caught:
        assert fewest.Solver("3x3").solve(HARDEST).length == 31
    assert len(caught) == 1
    assert [path.name for path in (empty_cache / "tables").iterdir()] == ["locks"]


def test_an_unwritable_cache_gives_a_warning_and_an_answer(tmp_path):
    (tmp_path / "file").touch()
    folders = {"FEWEST_CACHE_DIR": str(tmp_path / "file" / "cache")}
    result = run("solve", HARDEST, "--heuristic", "additive", "--json", env=os.environ | folders)
    assert (result.returncode, rows_of(result.stdout)[0]["length"]) == (0, 31)
    assert result.stderr.startswith("Warning: Tables cannot be saved")
    assert "FEWEST_CACHE_DIR" in result.stderr


def test_two_processes_build_each_table_once(empty_cache):
    command = [*FEWEST, "tables", "build", "--puzzle", "4x5", "--memory", "150MB", "--json"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    rows = [row for process in processes for row in rows_of(process.communicate(timeout=200)[0])]
    built = sorted(row["name"] for row in rows if row["status"] == "built")
    assert built == Store().names()
    assert len(rows) == 2 * len(built) > 0


def test_the_warning_gives_the_reason_why_the_folder_cannot_be_made(empty_cache, monkeypatch):
    def refuse(*_path, **_options):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.warns(fewest.CacheWarning, match="Permission denied"):
        Store().obtain("any", lambda _: np.zeros(8, np.uint8))
