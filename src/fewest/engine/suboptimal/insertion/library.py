"""Chooses the macros that may be inserted. They are the puzzle's solution database, and are stored as a table."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fewest.groups.words.algebra import undone
from fewest.groups.words.factoring import Factoring
from fewest.groups.words.free_orbits import three_cycles_among
from fewest.groups.words.macros import Macros, MacroSearch, shortest_of
from fewest.groups.words.three_cycles import ThreeCycles
from fewest.model.arrays import END, Array, join_paths

MOST_CYCLES, MOST_CELLS, MOST_BYTES = 400_000, 400_000_000, 20_000_000
LONGEST_VARIED = 14


class Effort(NamedTuple):
    breadth: int
    rounds: int
    macros: int


QUICK, THOROUGH = Effort(2000, 1, 4000), Effort(6000, 5, 20_000)


def build_library(factoring: Factoring, effort: Effort) -> Generator[None, None, Array]:
    """The words one after another, each followed by `END`. It yields after each short piece of work."""
    anatomy, algebra = factoring.anatomy, factoring.algebra
    search = MacroSearch(anatomy, algebra, min(effort.breadth, 200 * len(anatomy.goal)))
    kept, seeds = search.pool, {each.orbit.start: [each.cycles.seeds] for each in factoring.free}
    search.pool = shortest_of([search.pool, factoring.macros])
    for _ in range(effort.rounds):
        tried = []
        for macros in search.advance([each.orbit for each in factoring.free] or anatomy.orbits):
            tried.append(macros)
            yield None
        kept = _best([kept, *tried], effort.macros)
        for start, words in three_cycles_among(anatomy, algebra, tried).items():
            seeds.get(start, []).append(words)
        yield None
    variants = [kept]
    for words in _variants(factoring, kept):
        variants.append(search.measured(words))
        yield None
    parts = [_best(variants, effort.macros).words]
    for each in factoring.free:
        most = min(MOST_CYCLES, MOST_CELLS // len(anatomy.goal)) // len(factoring.free)
        cycles = ThreeCycles(algebra, each.orbit, join_paths(seeds[each.orbit.start]))
        parts.append(cycles.all_words(most, MOST_BYTES // len(factoring.free)))
        yield None
    return np.concatenate([_one_after_another(words) for words in parts])


def _one_after_another(words: Array) -> Array:
    is_kept = np.pad(words != END, ((0, 0), (0, 1)), constant_values=True)
    return np.pad(words, ((0, 0), (0, 1)), constant_values=END)[is_kept]


def _variants(factoring: Factoring, macros: Macros) -> list[Array]:
    """Each started from its later moves, and backward. These move other pieces, and cancel with other moves."""
    count = min(len(macros.words) // 3, MOST_CELLS // 200 // len(factoring.goal))
    short = macros.chosen(np.flatnonzero(macros.lengths <= LONGEST_VARIED)[:count])
    steps, lengths = np.arange(short.words.shape[1]), short.lengths[:, None]
    rotated = [
        np.where(steps < lengths, np.take_along_axis(short.words, (steps + shift) % lengths, axis=1), END)
        for shift in steps
    ]
    return [*rotated[1:], *(undone(factoring.algebra, each) for each in rotated)]


def _best(parts: list[Macros], count: int) -> Macros:
    """Words for one permutation are all kept if they start or end differently."""
    parts = [
        each.chosen(np.argsort(_merits(each), kind="stable")[:count]) for each in parts if len(each.words)
    ]
    words, *others = zip(*parts, strict=True)
    macros = Macros(join_paths(words), *map(np.concatenate, others))
    order = np.argsort(_merits(macros), kind="stable")
    ends = macros.words[:, 0] * 256.0 + macros.words[np.arange(len(order)), macros.lengths - 1]
    _, firsts, kinds = np.unique(macros.hashes[order], return_index=True, return_inverse=True)
    order = order[macros.lengths[order] <= macros.lengths[order[firsts]][kinds] + 1]
    distinct = np.unique((macros.hashes + ends.astype(np.int64))[order], return_index=True)[1]
    return macros.chosen(order[np.sort(distinct)[:count]])


def _merits(macros: Macros) -> Array:
    return macros.lengths * np.sqrt(macros.supports)
