import gc
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Numba leaves millions of objects, which the collector would otherwise go through again and again.
gc.set_threshold(100_000)


def pytest_configure(config):
    """Keep away from the user's tables. Set FEWEST_CODE_DIR to keep the compiled code from run to run."""
    if not hasattr(config, "workerinput"):  # The processes of pytest-xdist share their parent's.
        folder = tempfile.mkdtemp(prefix="fewest-tests-")
        os.environ["FEWEST_CACHE_DIR"] = folder
        os.environ.setdefault("FEWEST_CODE_DIR", str(Path(folder, "compiled")))
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture(autouse=True)
def compiled_search(request, monkeypatch):
    """The first tier would answer most small tests, and leave the kernels untested. A test gets it by its mark."""
    if not request.node.get_closest_marker("first_tier"):
        monkeypatch.setattr("fewest.solving.first_tier.MOST_WORK", 0)


@pytest.fixture(autouse=True)
def no_understudy(monkeypatch):
    """It would not see what a test has patched, and both cores are busy."""
    monkeypatch.setattr("fewest.system.understudy.start", lambda: None)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache without tables. It shares the compiled code, so that subprocesses start quickly."""
    folder = tmp_path / "cache"
    folder.mkdir()
    monkeypatch.setenv("FEWEST_CACHE_DIR", str(folder))
    return folder


@pytest.fixture
def reference_data():
    folder = os.environ.get("FEWEST_REFERENCE_DATA")
    if not folder:
        pytest.skip("FEWEST_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture
def shallow_cube_tables(empty_cache, monkeypatch):
    """The first tier with few keys, so that it is built in a moment."""
    from fewest.puzzles.cube.h48.tiers import TIERS, Tier

    monkeypatch.setitem(TIERS, "half-turn", [Tier(0, 7, 2)])
    monkeypatch.setitem(TIERS, "quarter-turn", [Tier(0, 8, 2)])
    monkeypatch.setitem(TIERS, "slice-turn", [Tier(0, 6, 2)])
    return empty_cache


@pytest.fixture
def backward(monkeypatch):
    """Every board is searched from its goal, and none ends in the batch pass."""
    from fewest.engine.ida import deepening
    from fewest.model.kernel import Iteration
    from fewest.solving.strategies import ida

    monkeypatch.setattr(deepening, "Iteration", lambda *given: Iteration(*given[:4], backward=True))
    monkeypatch.delattr(ida.TunedIda, "batch_pass")
    monkeypatch.setattr(ida, "Improver", lambda *_, **__: deepening.UpperBounds())
