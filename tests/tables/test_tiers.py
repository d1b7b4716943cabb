import gc
import math
import weakref
from dataclasses import dataclass

import numpy as np
import pytest

import fewest
from fewest import CacheWarning, OptionError
from fewest.model.kernel import Pace
from fewest.model.limits import parse_size
from fewest.puzzles.tiles.additive.databases import LoadedTables
from fewest.tables.store import Store
from fewest.tables.tiers import Tiers


class Loaded(str):
    pace = Pace(500_000)


@dataclass
class TableSet:
    name: str
    cost: int
    fits: bool = True
    loading_cost: int = 0

    @property
    def costs(self):
        return {self.name: self.cost}

    def load(self, source, _threads):
        if not self.fits:
            raise MemoryError
        source.obtain(self.name, lambda _: np.zeros(1))
        return Loaded(self.name)


def tiers(top_fits=True):
    return Tiers(
        lambda: [TableSet("free", 1), TableSet("middle", 10**8), TableSet("top", 10**10, top_fits)],
        Store(),
        1,
    )


def test_stronger_tables_come_when_search_has_cost_or_will_cost_what_building_would(empty_cache):
    tables = tiers()
    assert tables.kernel(0, math.inf) == "free"
    tables.charge(10**8 - 1)
    assert tables.kernel(0, math.inf) == "free"
    assert tables.kernel(1, math.inf) == "middle"
    assert tables.kernel(10**11, seconds=1) == "middle"
    assert tables.kernel(10**11, math.inf) == "top"
    assert tiers().kernel(0, seconds=0.001) == "top"


def test_a_stored_table_that_is_slow_to_load_waits_for_the_work_and_not_for_the_limit(empty_cache):
    table_sets = [TableSet("free", 1), TableSet("large", 10**10, loading_cost=10**7)]
    Tiers(lambda: table_sets, Store(), 1).load_strongest()
    tables = Tiers(lambda: table_sets, Store(), 1)
    assert tables.kernel(10**7 - 1, math.inf) == "free"
    assert tables.kernel(10**7, seconds=0.001) == "large"


def test_it_steps_down_when_memory_runs_out(empty_cache):
    with pytest.warns(CacheWarning, match="smaller tables"):
        assert tiers(top_fits=False).kernel(10**11, math.inf) == "middle"


def test_sizes():
    assert [parse_size(size) for size in ("2GB", "1.5 g", "2MiB", 10**7)] == [
        2 * 10**9,
        15 * 10**8,
        2 << 20,
        10**7,
    ]
    for size in ("4", "lots", "-1GB", ""):
        with pytest.raises(OptionError, match="2GB"):
            parse_size(size)


def test_a_search_lets_go_of_its_tables_before_it_loads_stronger_ones(empty_cache, monkeypatch):
    loaded, load = [], LoadedTables.__init__

    def watched(self, *given):
        gc.collect()
        assert not any(each() for each in loaded)
        load(self, *given)
        loaded.append(weakref.ref(self))

    monkeypatch.setattr(LoadedTables, "__init__", watched)
    monkeypatch.setattr("fewest.puzzles.tiles.additive.table_sets.FIRST_TIER_NODES", 1000)
    monkeypatch.setattr("fewest.puzzles.tiles.additive.search.UNIT_NODES", 100)
    assert (
        fewest.Solver("4x4", memory="320MB").solve("1 13 8 11/15 5 6 9/2 10 3 14/12 7 4 0").status
        == "optimal"
    )
    assert len(loaded) > 1
