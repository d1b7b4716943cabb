"""A beam search over words. Each step inserts one macro, and words that have come equally far compete by length.

Its states are words of any length, and not positions, so it is none of the searches of `frontier/`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fewest.engine.suboptimal.insertion.data import lay_out
from fewest.engine.suboptimal.insertion.kernel import (
    ESTIMATE,
    FIELDS,
    HASH,
    LENGTH,
    MACRO,
    PLACE,
    PLACES,
    UNSOLVED_CORE,
    Insertions,
    Scratch,
    begin,
    scratch_for,
    try_places,
)
from fewest.groups.words.algebra import joined
from fewest.groups.words.factoring import Factoring
from fewest.model.arrays import END, Array
from fewest.system.workers import Workers, outcome

PARENT, NO_MACRO = FIELDS, -1
PICKS = 300
STRIDE = 12
"""Words compete if their estimates differ by less than this."""

MARGIN = 70
LOOSE_SHARE, NARROWEST_LOOSE = 0.4, 4
"""While more than this share of the estimate is left, a word need not solve the core, in a beam so wide."""

ARCS_PER_STEP = 4_000_000


class InsertionBeam:
    def __init__(self, data: Insertions, start: Array, threads: int, random: "np.random.Generator") -> None:
        self._data, self._start, self._random = data, start.astype(np.uint16), random
        self._spaces = [scratch_for(data, PICKS) for _ in range(threads)]
        self._words: list[Array] = []
        self.nearest = np.zeros(0, np.uint8)
        """Of the words that solve the core, the one that left least."""

    def search(self, openings: list[Array], breadth: int, windows: int) -> Iterator[None]:
        """The first opening must solve the core. In a long word, only so many `windows` of places are tried."""
        self._words, waiting = list(openings), np.zeros((len(openings), FIELDS + 1), np.int64)
        for number, (word, row) in enumerate(zip(openings, waiting, strict=True)):
            begin(self._data, self._spaces[0], self._start, word, row)
            row[[MACRO, PARENT]] = NO_MACRO, number
        self.nearest, least = openings[0], waiting[0, ESTIMATE]
        loose_above = least * (LOOSE_SHARE if breadth >= NARROWEST_LOOSE else 1)
        share = max(ARCS_PER_STEP // (len(self._data.arcs) * min(windows, 2)), 1) * len(self._spaces)
        while len(waiting):
            waiting = self._thinned(
                waiting[(waiting[:, UNSOLVED_CORE] == 0) | (waiting[:, ESTIMATE] > loose_above)], breadth
            )
            if not len(waiting):
                return
            is_due = _levels(waiting) == _levels(waiting).max()
            due, parts = waiting[is_due], [waiting[~is_due]]
            numbers = list(range(len(self._words), len(self._words) + len(due)))
            self._words += map(self._word_of, due)
            for row, number in zip(due, numbers, strict=True):
                if not row[UNSOLVED_CORE] and (row[ESTIMATE], row[LENGTH]) < (least, len(self.nearest)):
                    self.nearest, least = self._words[number], row[ESTIMATE]
            if not due[:, ESTIMATE].any():
                return
            for first in range(0, len(due), share):
                some, threads = numbers[first : first + share], min(len(self._spaces), len(due) - first)
                tasks = [
                    (self._spaces[each], some[each::threads], self._random.integers(1 << 30))
                    for each in range(threads)
                ]
                with Workers(threads) as workers:
                    for found in workers.map(partial(self._expand, windows, loose_above), tasks):
                        parts += found
                if sum(map(len, parts)) > 200_000:
                    parts = [self._thinned(np.concatenate(parts), breadth)]
                yield None
            waiting = np.concatenate(parts)

    def _expand(self, windows: int, loose_above: float, task: tuple[Scratch, list[int], int]) -> list[Array]:
        (work, numbers, seed), parts = task, []
        parent, random = np.zeros(FIELDS, np.int64), np.random.default_rng(seed)
        for number in numbers:
            word, end = self._words[number], 0
            begin(self._data, work, self._start, word, parent)
            firsts = np.arange(0, len(word) + 1, PLACES)
            for first in (
                firsts if len(firsts) <= windows else np.sort(random.permutation(firsts[:-1])[:windows])
            ).tolist():
                found = np.full((PICKS, FIELDS + 1), number)
                guards = bool(parent[ESTIMATE] <= loose_above + STRIDE)
                parts.append(found[: try_places(self._data, work, word, first, end, guards, parent, found)])
                end = first + PLACES
        return parts

    def _word_of(self, row: Array) -> Array:
        data, word, (macro, place) = self._data, self._words[row[PARENT]], row[[MACRO, PLACE]]
        if macro == NO_MACRO:
            return word
        return joined(
            data.algebra,
            word[:place],
            data.words[data.word_starts[macro] : data.word_starts[macro + 1]],
            word[place:],
        )

    def _thinned(self, rows: Array, breadth: int) -> Array:
        """The best of each level, less those that words which have come farther leave far behind."""
        totals = rows[:, LENGTH] * self._data.move_cost + rows[:, ESTIMATE]
        classes = 2 * _levels(rows) + (rows[:, UNSOLVED_CORE] > 0)
        order = np.argsort(classes * 1e9 + totals + rows[:, HASH] % 1024 / 2048)
        order = order[np.sort(np.unique(rows[order, HASH], return_index=True)[1])]
        classes, totals = classes[order], totals[order]
        ranks, is_loose = np.arange(len(order)) - np.searchsorted(classes, classes), classes % 2 > 0
        best = np.minimum.accumulate(np.where(is_loose, np.inf, totals))
        return rows[order[(ranks < np.where(is_loose, breadth // 2, breadth)) & (totals <= best + MARGIN)]]


def _levels(rows: Array) -> Array:
    """Only solved words have level 0."""
    return (rows[:, ESTIMATE] + STRIDE - 1) // STRIDE


def compile_kernel(factoring: Factoring) -> None:
    """By a search with one macro."""
    data = outcome(
        lay_out(factoring, np.array([factoring.algebra.starts.searchsorted(1) - 1, END], np.uint8))
    )
    work, word, row = scratch_for(data, 1), np.zeros(0, np.uint8), np.zeros((2, FIELDS + 1), np.int64)
    begin(data, work, data.goal, word, row[0])
    try_places(data, work, word, 0, 0, True, row[0], row[1:])
