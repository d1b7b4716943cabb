"""The time of one random read from a table, which is the limit of any search that reads one."""

import argparse
import time

import numba
import numpy as np

from fewest.compiled.intrinsics import prefetch
from fewest.model.limits import parse_size
from fewest.tables.memory import allocate

BURST, READS = 128, 1 << 24


@numba.njit
def read_in_bursts(table, places):
    total = 0
    for first in range(0, len(places), BURST):
        for place in places[first : first + BURST]:
            prefetch(table, place)
        for place in places[first : first + BURST]:
            total += table[place]
    return total


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=["200MB", "960MB", "7.7GB"])
    for size in parser.parse_args().sizes:
        table = allocate(parse_size(size), np.uint8)
        table[:] = 1
        places = np.random.default_rng(0).integers(len(table), size=READS)
        read_in_bursts(table, places[:BURST])
        started = time.perf_counter()
        assert read_in_bursts(table, places) == READS
        print(f"{size}: {(time.perf_counter() - started) / READS * 1e9:.1f} ns a read")
        del table
