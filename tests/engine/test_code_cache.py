import os
import time
from importlib import import_module
from pathlib import Path

import pytest
from command import run

from fewest.compiled import code_cache, policy


@pytest.fixture
def compile_under(tmp_path, monkeypatch):
    """Compiles a small function as if the source had some digest, and tells whether its code came from disk."""
    (tmp_path / "source").mkdir()
    (tmp_path / "source" / "doubling.py").write_text("def double(number):\n    return 2 * number\n")
    monkeypatch.syspath_prepend(tmp_path / "source")
    monkeypatch.setattr(code_cache, "code_folder", code_cache.code_folder.__wrapped__)

    def compile_under(digest, cache):
        monkeypatch.setenv("FEWEST_CACHE_DIR", str(cache))
        monkeypatch.setattr(code_cache, "source_digest", lambda: digest)
        double = policy.entry(import_module("doubling").double)
        assert double(21) == 42
        assert Path(double.stats.cache_path).is_relative_to(cache)
        return bool(double.stats.cache_hits)

    return compile_under


def test_code_is_reused_only_for_the_same_source(compile_under, tmp_path):
    assert [compile_under(digest, tmp_path) for digest in ("old", "old", "new")] == [False, True, False]


def test_without_a_cache_nothing_is_written_elsewhere(compile_under, tmp_path):
    (tmp_path / "file").touch()
    assert [compile_under("any", tmp_path / "file" / "cache") for _ in range(2)] == [False, False]
    assert not list(tmp_path.rglob("*.nb?"))


def test_code_that_has_long_been_unused_is_cleared(compile_under, tmp_path):
    days = {"0" * 16: 30, "mine": 30} | {str(day) * 16: day for day in range(1, 7)}
    for name, age in days.items():
        (tmp_path / "compiled" / name).mkdir(parents=True)
        os.utime(tmp_path / "compiled" / name, (time.time() - age * 86400,) * 2)
    compile_under("any", tmp_path)
    kept = [name for name in days if (tmp_path / "compiled" / name).exists()]
    assert kept == ["mine", *(str(day) * 16 for day in range(1, 5))]


def test_switching_the_compiler_off_is_explained():
    result = run("solve", "1 2/0 3", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert (result.returncode, "NUMBA_DISABLE_JIT" in result.stderr, "Traceback" in result.stderr) == (
        2,
        True,
        False,
    )
