"""Looks for *macros*: short words that move few pieces.

If two words share few pieces, their commutator moves at most three times that many. So each round makes commutators,
conjugates, products and powers of the best macros so far, and the pieces that they move grow fewer.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fewest.groups.words.algebra import Algebra, cycle_sizes, elements, reduced, undone
from fewest.groups.words.anatomy import Anatomy, Orbit
from fewest.model.arrays import END, Array, join_paths

EMPHASES = (0.0, 0.5, 1.5, 5.0)
"""Macros are ranked by their length times the pieces that they move to one of these powers."""

MOST_CELLS = 12_000_000
LONGEST_MACRO, HIGHEST_POWER = 20_000, 210
PAIRS_PER_PROPOSAL, MOST_GROUPS = 50, 3


class Macros(NamedTuple):
    words: Array
    lengths: Array
    hashes: Array
    moved: Array  # By macro and piece.

    def chosen(self, which: Array) -> "Macros":
        words, lengths, hashes, moved = (each[which] for each in self)
        return Macros(words[:, : lengths.max(initial=0)], lengths, hashes, moved)

    @property
    def supports(self) -> Array:
        """How many pieces each moves."""
        return self.moved.sum(axis=1)


class MacroSearch:
    """Each round tries about `breadth` words of each kind. The same calls always find the same macros."""

    def __init__(self, anatomy: Anatomy, algebra: Algebra, breadth: int) -> None:
        self._firsts, self._algebra, self._random = anatomy.firsts, algebra, np.random.default_rng(0)
        self._breadth = min(breadth, MOST_CELLS // len(algebra.salts))
        self._moves = np.arange(len(algebra.orders), dtype=np.uint8)[:, None]
        self.pool = self._singles = self.measured(self._moves)

    def measured(self, words: Array) -> Macros:
        """Less those that do nothing."""
        words, lengths = reduced(self._algebra, words)
        rows, hashes = elements(self._algebra, words)
        moved = rows[:, self._firsts] != self._firsts
        return Macros(words, lengths, hashes, moved).chosen(moved.any(axis=1) & (lengths <= LONGEST_MACRO))

    def advance(self, orbits: Sequence[Orbit]) -> Iterator[Macros]:
        """One round, which yields all that it tries.

        The orbits are dealt into groups, so that an easy one does not crowd out the rest.
        """
        groups = [orbits[first::MOST_GROUPS] for first in range(min(len(orbits), MOST_GROUPS))]
        count, focuses = self._breadth // len(groups), [self.pieces_of(group) for group in groups]
        kept = [self.pool]
        for focus in focuses:
            for words in self._proposals(self._best_for(self.pool, focus, count), focus, count):
                yield (tried := self.measured(words))
                kept += [self._best_for(tried, each, count) for each in focuses]
        distinct = shortest_of(kept)
        self.pool = shortest_of([self._best_for(distinct, focus, count) for focus in focuses])

    def pieces_of(self, orbits: Sequence[Orbit]) -> Array:
        return np.any(
            [(each.start <= self._firsts) & (self._firsts < each.span.stop) for each in orbits], axis=0
        )

    def _proposals(self, macros: Macros, focus: Array, count: int) -> Iterator[Array]:
        if not len(macros.words):
            return
        moves, random = self._moves, self._random
        count = min(count, MOST_CELLS // (4 * macros.words.shape[1]))
        words = self._among(macros, 2 * count // len(moves) + 4).words
        yield self._conjugates(words, count)
        which, move = self._pairs(len(words), count)
        yield np.hstack([words[which], moves[move]])
        side = int((PAIRS_PER_PROPOSAL * count / 8) ** 0.5)
        yield from self._from_pairs(self._among(macros, side), self._among(macros, 8 * side), focus, count)
        # The shortest 3-cycles are often commutators of a move, which is too coarse to stay in the pool.
        single = self._best_for(self._singles, focus, len(moves))
        near = shortest_of(
            [self.measured(self._conjugates(single.words, 2 * count)), self._among(macros, side)]
        )
        yield from self._from_pairs(single, near, focus, count)
        walks = random.integers(len(moves), size=(count // 2, 12)).astype(np.uint8)
        walks[np.arange(12) >= random.choice([2, 2, 3, 3, 4, 4, 5, 6, 8, 12], (len(walks), 1))] = END
        yield self._powers(self.measured(walks), focus, count // 8)
        yield self._powers(macros, focus, count // 8)

    def _pairs(self, words: int, count: int) -> tuple[Array, Array]:
        """The numbers of a word and a move."""
        return np.divmod(self._random.permutation(words * len(self._moves))[:count], len(self._moves))

    def _conjugates(self, words: Array, count: int) -> Array:
        which, move = self._pairs(len(words), count)
        return np.hstack([self._moves[move], words[which], undone(self._algebra, self._moves[move])])

    def _from_pairs(self, few: Macros, many: Macros, focus: Array, count: int) -> Iterator[Array]:
        """Commutators of those that share few pieces, and products of those that share most."""
        shared, in_focus = (
            (few.moved[:, part].astype(np.float32) @ many.moved[:, part].T.astype(np.float32)).ravel()
            for part in (slice(None), focus)
        )
        meeting = np.flatnonzero(in_focus)
        ones, others = np.divmod(meeting, len(many.words))
        lengths, both = few.lengths[ones] + many.lengths[others], few.supports[ones] + many.supports[others]
        best = self._best(lengths, shared[meeting], count)
        one, other = few.words[ones[best]], many.words[others[best]]
        yield np.hstack([one, other, undone(self._algebra, one), undone(self._algebra, other)])
        best = self._best(lengths, both - 1.5 * shared[meeting], count)
        yield np.hstack([few.words[ones[best]], many.words[others[best]]])

    def _powers(self, macros: Macros, focus: Array, count: int) -> Array:
        """A power leaves a piece alone if the length of its cycle divides the exponent."""
        sizes = cycle_sizes(elements(self._algebra, macros.words)[0])[:, self._firsts]
        exponents, numbers = np.arange(2, HIGHEST_POWER + 1), np.arange(HIGHEST_POWER + 2)
        stirs = (exponents % np.maximum(numbers, 1)[:, None] > 0).astype(np.float32)
        places = np.minimum(sizes, numbers[-1]) + len(numbers) * np.arange(len(sizes))[:, None]
        supports, in_focus = (
            np.bincount(each.ravel(), minlength=len(sizes) * len(numbers))
            .reshape(-1, len(numbers))
            .astype(np.float32)
            @ stirs
            for each in (places, places[:, focus])
        )
        supports[in_focus == 0] = np.inf
        lengths = macros.lengths[:, None] * exponents
        is_record = (
            supports < np.minimum.accumulate(np.column_stack([macros.supports, supports]), axis=1)[:, :-1]
        )
        which, power = np.nonzero(is_record & (lengths <= LONGEST_MACRO))
        longest = lengths[which, power]
        best = self._best(longest, supports[which, power], count)
        best = best[np.argsort(longest[best], kind="stable")]
        which, longest = (
            each[best[longest[best] * np.arange(len(best)) < MOST_CELLS]] for each in (which, longest)
        )
        steps = np.arange(longest.max(initial=0))
        repeated = macros.words[which[:, None], steps % macros.lengths[which, None]]
        return np.where(steps < longest[:, None], repeated, END)

    def _best_for(self, macros: Macros, focus: Array, count: int) -> Macros:
        among = np.flatnonzero((macros.moved & focus).any(axis=1))
        count = min(count, MOST_CELLS // max(macros.words.shape[1], 1))
        return macros.chosen(among[self._best(macros.lengths[among], macros.supports[among], count)])

    def _among(self, macros: Macros, count: int) -> Macros:
        return macros.chosen(self._best(macros.lengths, macros.supports, count))

    def _best(self, lengths: Array, supports: Array, count: int) -> Array:
        """An equal share under each emphasis. Ties are broken at random, so that each round tries others."""
        if len(lengths) <= count:
            return np.arange(len(lengths))
        costs = np.log(lengths, dtype=np.float32) + 0.1 * self._random.random(len(lengths), np.float32)
        sizes, share, best = np.log(supports, dtype=np.float32), max(count // len(EMPHASES), 1), []
        for emphasis in EMPHASES:
            best.append(np.argpartition(costs + emphasis * sizes, share - 1)[:share])
            costs[best[-1]] = np.inf
        return np.concatenate(best)


def shortest_of(parts: Sequence[Macros]) -> Macros:
    """One word for each permutation."""
    words, *others = zip(*parts, strict=True)
    macros = Macros(join_paths(words), *map(np.concatenate, others))
    order = np.argsort(macros.lengths, kind="stable")
    return macros.chosen(order[np.unique(macros.hashes[order], return_index=True)[1]])
