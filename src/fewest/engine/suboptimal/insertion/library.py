"""Chooses the macros that may be inserted. They are the puzzle's solution database, and are stored as a table."""

from collections.abc import Callable

import numpy as np

from fewest.groups.words.algebra import undone
from fewest.groups.words.factoring import Factoring
from fewest.groups.words.free_orbits import three_cycles_among
from fewest.groups.words.macros import Macros, MacroSearch
from fewest.groups.words.three_cycles import ThreeCycles
from fewest.model.arrays import END, Array, join_paths

BREADTH, ROUNDS = 12_000, 7
MOST_MACROS, MOST_CYCLES = 30_000, 400_000
MOST_BYTES = 40_000_000


def build_library(factoring: Factoring, report: Callable[[float], None]) -> Array:
    """The words one after another, each followed by `END`. The best come first."""
    anatomy, algebra = factoring.anatomy, factoring.algebra
    search = MacroSearch(anatomy, algebra, min(BREADTH, 200 * len(anatomy.goal)))
    kept, seeds = search.pool, {each.orbit.start: [each.cycles.seeds] for each in factoring.free}
    search.pool = _best([search.pool, factoring.macros], MOST_MACROS)
    orbits = [each.orbit for each in factoring.free] or anatomy.orbits
    for done in range(ROUNDS):
        tried = search.advance(orbits)
        kept = _best([kept, *tried], MOST_MACROS)
        for start, words in three_cycles_among(anatomy, algebra, tried).items():
            seeds.get(start, []).append(words)
        report((done + 1) / (ROUNDS + 2))
    kept = _best([kept, *(search.measured(each) for each in _variants(factoring, kept))], MOST_MACROS)
    parts = [kept.words]
    for each in factoring.free:
        most = MOST_CYCLES // len(factoring.free)
        cycles = ThreeCycles(algebra, each.orbit, join_paths(seeds[each.orbit.start]))
        words = cycles.all_words(most, MOST_BYTES // len(factoring.free))
        parts.append(words)
    ended = [np.pad(words, ((0, 0), (0, 1)), constant_values=END) for words in parts]
    return np.concatenate([each[(each != END) | (np.arange(each.shape[1]) == each.shape[1] - 1)] for each in ended])


def _variants(factoring: Factoring, macros: Macros) -> list[Array]:
    """Each started from its later moves, and backward. They do the same to other pieces, and cancel with other moves."""
    short = macros.chosen(np.flatnonzero(macros.lengths <= 14)[: len(macros.words) // 3])
    steps, lengths = np.arange(short.words.shape[1]), short.lengths[:, None]
    rotated = [
        np.where(steps < lengths, np.take_along_axis(short.words, (steps + shift) % lengths, axis=1), END)
        for shift in steps
    ]
    return [*rotated[1:], *(undone(factoring.algebra, each) for each in rotated)]


def _best(parts: list[Macros], count: int) -> Macros:
    """Words for one permutation are all kept if they start or end differently."""
    parts = [each.chosen(np.argsort(_merits(each), kind="stable")[:count]) for each in parts if len(each.words)]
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
