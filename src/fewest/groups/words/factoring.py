"""Decides whether any position can reach the goal, and finds a word that takes it there.

The *core* of a puzzle is what 3-cycles cannot mend: the orbits that are not free, and the balances of those that
are. It is small for nearly every puzzle, however large. A chain solves it, and 3-cycles solve the rest.
"""

from functools import cached_property, lru_cache

import numpy as np

from fewest.groups.membership import Group, UndecidedError
from fewest.groups.pieces import Pieces
from fewest.groups.words.algebra import algebra_of, element, elements, joined
from fewest.groups.words.anatomy import Anatomy
from fewest.groups.words.chain import Chain
from fewest.groups.words.free_orbits import find_free_orbits
from fewest.model.arrays import Array, join_paths

BACKTRACKING_STEPS = 200_000
CHAIN_MACROS = 1000


class Factoring:
    """A *state* is a row of the anatomy's colours, followed by the marks of the balances that the goal shows."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self.anatomy = anatomy = Anatomy(pieces.permutations, pieces.colours)
        self.algebra = algebra_of(anatomy.permutations)
        self.free, self.macros = find_free_orbits(anatomy, self.algebra)
        self.marked = [each for each in self.free if each.goal_marks.any()]
        moves, goals = [anatomy.permutations], [anatomy.goal]
        for each in self.marked:
            start, own = sum(map(len, goals)), anatomy.permutations[:, each.orbit.span] - each.orbit.start
            moves.append(start + each.shifts[list(map(each.balance, own))])
            goals.append(start + each.goal_marks)
        self.goal, self.state_algebra = np.concatenate(goals), algebra_of(np.hstack(moves))
        self.in_core = np.ones(len(self.goal), bool)
        for each in self.free:
            self.in_core[each.orbit.span] = False
        self._core_numbers = np.cumsum(self.in_core) - 1
        self._core_colours = np.unique(self.goal[self.in_core])

    def state(self, row: Array) -> Array | None:
        """None if the row lacks some piece of the goal."""
        colours = self.anatomy.colours(self._pieces.colours_of(row))
        if colours is None:
            return None
        parts = [colours]
        for each in self.marked:
            parts.append(sum(map(len, parts)) + each.marks(colours[each.orbit.span]))
        return np.concatenate(parts)

    def reachable(self, row: Array) -> bool | None:
        """None if identical pieces in the core leave it open."""
        state = self.state(row)
        try:
            return state is not None and self._recolouring(state, None) is not None
        except UndecidedError:
            return None

    def after(self, state: Array, word: Array) -> Array:
        return state[element(self.state_algebra, word)]

    def core_word(self, state: Array, opening: Array, random: "np.random.Generator | None") -> Array | None:
        """A word that starts with `opening` and solves the core. With `random`, identical pieces are dealt anew."""
        try:
            sources = self._recolouring(self.after(state, opening), random)
        except UndecidedError:
            return None
        word = None if sources is None else self.chain.undoing(sources)
        return None if word is None else joined(self.algebra, opening, np.frombuffer(word, np.uint8))

    def finished(self, state: Array, word: Array) -> Array:
        """A word that has solved the core, followed by the 3-cycles that solve the rest."""
        row = self.after(state, word)
        return joined(
            self.algebra, word, *(part for each in self.free for part in each.solution(row[each.orbit.span]))
        )

    def random_colours(self, random: "np.random.Generator") -> Array:
        """Those of the smaller puzzle of `Pieces`. All that can reach the goal are equally likely."""
        permutation, core = np.arange(len(self.goal)), np.flatnonzero(self.in_core)
        permutation[core] = core[self._group.random_elements(1, len(core), random)[0]]
        start = len(self.anatomy.goal)
        for each in self.free:
            is_marked = each in self.marked
            balance = int(permutation[start]) - start if is_marked else None
            permutation[each.orbit.span] = each.orbit.start + each.random_permutation(balance, random)
            start += len(each.goal_marks) * is_marked
        return self.anatomy.goal_after(permutation)

    @cached_property
    def chain(self) -> Chain:
        moves = np.arange(len(self.algebra.orders), dtype=np.uint8)[:, None]
        merits = self.macros.lengths * self.macros.supports
        words = join_paths([moves, self.macros.words[np.argsort(merits, kind="stable")[:CHAIN_MACROS]]])
        goes_to = np.argsort(self._on_core(elements(self.state_algebra, words)[0]))
        return Chain(
            self._group, int(self.in_core.sum()), self.algebra.inverses, zip(words, goes_to, strict=True)
        )

    @cached_property
    def _group(self) -> Group:
        """Points that few moves shift come first, so that deep levels of the chain keep the most moves."""
        moves, colours = self._on_core(self.state_algebra.permutations), self.goal[self.in_core]
        shifts, bases = moves != np.arange(moves.shape[1]), []
        has_twins, usable = np.bincount(colours)[colours] > 1, np.ones(len(moves))
        left = np.zeros(len(colours))
        for _ in colours:
            bases.append(int((left + usable @ shifts + len(moves) * has_twins).argmin()))
            usable[shifts[:, bases[-1]]] *= 0.3
            left[bases[-1]] = np.inf
        return Group(np.unique(moves, axis=0).tolist(), bases)

    def _on_core(self, permutations: Array) -> Array:
        return self._core_numbers[permutations[:, self.in_core]]

    def _recolouring(self, state: Array, random: "np.random.Generator | None") -> list[int] | None:
        ours, wanted = (
            np.searchsorted(self._core_colours, each[self.in_core]).tolist() for each in (state, self.goal)
        )
        if len(self._core_colours) == len(wanted):
            sources = np.argsort(ours)[wanted].tolist()
            return sources if sources in self._group else None
        found = self._group.recolouring(ours, wanted, BACKTRACKING_STEPS, random)
        return None if found is None else list(found)


factoring_of = lru_cache(maxsize=4)(Factoring)
