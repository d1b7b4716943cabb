"""A table that was built wrong has a good checksum."""

import numpy as np
import pytest
from command import run_json

import fewest
from fewest.puzzles.tiles.additive import databases
from fewest.tables.files import read_table, write_table

CASES = [
    ("tiles-3x3-cells-*", ["--puzzle", "3x3"]),
    ("tiles-3x3-*fringe*", ["--puzzle", "3x3", "--heuristic", "fringe"]),
    ("permutation-[0-9]*", ["--puzzle", "pancake:7"]),
    ("tiles-*[0-9a-f]", ["--puzzle", "2x4", "--metric", "multi-tile"]),
    ("cube-patterns-[0-9]*", ["--goal", "cross"]),
    ("cube-half-turn-h48-0", ["--puzzle", "3x3x3", "--heuristic", "h48:0"]),
]


def spoil(path, change):
    write_table(path, path.stem, change(read_table(path, path.stem)))


def raised(table):
    """A few entries that are too high. In a table of bits, a few that are cleared."""
    chosen = np.random.default_rng(0).random(len(table)) < 0.05
    return np.where(chosen, table + 3 if np.median(table) < 32 and table.max() != 254 else 0, table).astype(
        np.uint8
    )


@pytest.mark.parametrize(("pattern", "options"), CASES, ids=lambda each: each[-1])
def test_verify_finds_it_and_it_is_built_again(pattern, options, shallow_cube_tables):
    assert run_json("tables", "build", *options)[0] == run_json("tables", "verify")[0] == 0
    path = max(shallow_cube_tables.glob(f"tables/{pattern}.table"), key=lambda each: each.stat().st_size)
    sound = path.read_bytes()
    spoil(path, np.zeros_like if "h48" in pattern else raised)
    code, rows = run_json("tables", "verify")
    assert (code, path.stem in [row["name"] for row in rows if row["status"] == "damaged"]) == (1, True)
    with pytest.warns(fewest.CacheWarning, match="audit"):
        run_json("tables", "build", *options)
    assert (path.read_bytes() == sound, run_json("tables", "verify")[0]) == (True, 0)


def test_search_never_trusts_it(empty_cache):
    solver = fewest.Solver("pancake:7")
    solver.build_tables()
    rows = solver.generate(200, seed=0)
    spoil(*empty_cache.glob("tables/*.table"), raised)
    with pytest.warns(fewest.CacheWarning, match="audit"):
        assert fewest.Solver("pancake:7").estimates(rows).tolist() == solver.distances(rows).tolist()


def test_a_table_for_pruning_is_audited_by_searching(empty_cache):
    run_json("tables", "build", "--puzzle", "3x3")
    for recipe in empty_cache.glob("recipes/*"):
        recipe.unlink()
    (path,) = empty_cache.glob("tables/*pruning*")
    spoil(
        path,
        lambda table: np.where(np.arange(len(table) // 4) % 7, table.view(np.int32), -1).astype(np.int32),
    )
    assert [row["name"] for row in run_json("tables", "verify")[1] if row["status"] != "ok"] == [path.stem]


def test_a_builder_that_goes_wrong_gives_no_answer(empty_cache, monkeypatch):
    monkeypatch.setattr(databases, "build_table", lambda _index, _pattern, table, *_: table.fill(-1))
    with pytest.raises(fewest.OptionError, match="just built"):
        fewest.Solver("3x3").build_tables()
