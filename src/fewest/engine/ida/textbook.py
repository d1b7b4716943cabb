"""The textbook IDA*, compiled: node by node and in move order, so that its counts match the papers'.

A puzzle supplies the hooks below for its named tuple `data`, and keeps the position in `state`.
"""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry
from fewest.model.arrays import END, Array, Path, join_paths
from fewest.model.kernel import NO_BOUND, BatchResults, Iteration, Outcome, Pace, Plan, Reading, WorkUnit

DEEPEST = 2000
"""No path is longer. Only a heuristic that overestimates, and so proves nothing, can come near."""


def set_up(data: Any, state: Array, position: Array) -> int:
    """Put a position at depth 0 of `state`, and return its estimate."""
    raise NotImplementedError("a compiled kernel supplies this")


def judge_children(data: Any, state: Array, depth: int, room: int) -> tuple[int, int, int]:
    """Return a bit for each move whose estimate fits `room`, the moves tried, and the least that did not."""
    raise NotImplementedError("a compiled kernel supplies this")


def descend(data: Any, state: Array, depth: int, move: int) -> bool:
    """Make a move that was judged at this depth, and return whether it reaches the goal."""
    raise NotImplementedError("a compiled kernel supplies this")


def ascend(data: Any, state: Array, depth: int) -> None:
    """Take back the move that was made at this depth."""
    raise NotImplementedError("a compiled kernel supplies this")


class Trail(NamedTuple):
    state: Array
    moves: Array  # By depth: the move made.
    untried: Array  # By depth: a bit for each move that fits the bound and has not been made.


@entry
def _estimate(data: Any, state: Array, position: Array) -> int:
    return set_up(data, raw(state), position)


@entry
def _estimate_each(data: Any, state: Array, positions: Array, estimates: Array) -> None:
    for row in range(len(positions)):
        estimates[row] = _estimate(data, state, positions[row])


@entry
def _walk(data: Any, trail: Trail, floor: int, bound: int, budget: int) -> tuple[int, bool, int, int, int]:
    """Search below the first `floor` moves of the trail, from the position that `_estimate` set up.

    Return the depth at which it stopped (-1 if it finished), whether that is the goal, the nodes expanded
    and generated, and the next bound.
    """
    state, moves, untried = raw(trail.state), raw(trail.moves), raw(trail.untried)
    depth = expanded = generated = 0
    next_bound = NO_BOUND
    while expanded < budget:
        fitting, tried, least = judge_children(data, state, depth, bound - depth - 1)
        if depth < floor:
            fitting = 1 << moves[depth]  # Counted already, by the unit that left this prefix.
        else:
            expanded, generated = expanded + 1, generated + tried
            next_bound = min(next_bound, depth + 1 + least)
            fitting = fitting if depth < DEEPEST else 0
        while not fitting:
            if depth <= floor:
                return -1, False, expanded, generated, next_bound
            depth -= 1
            ascend(data, state, depth)
            fitting = untried[depth]
        move = moves[depth] = lowest_bit(fitting)
        untried[depth] = fitting & fitting - 1
        depth += 1
        if descend(data, state, depth - 1, move):
            return depth, True, expanded, generated, next_bound
    return depth, False, expanded, generated, next_bound


class TextbookKernel:
    """A subclass says what it is at the goal, and which moves the textbook tries along a path."""

    growth = 6.0
    deepest = math.inf

    tables: Collection[str] = ()
    """The names of those whose highest value is the estimate. If it `is_exact`, each is read in every position."""
    is_exact = True

    def __init__(
        self, data: Any, heuristic: str, unit_nodes: int, words_per_depth: int, words: int = 0
    ) -> None:
        self.data, self.heuristic, self.pace = data, heuristic, Pace(unit_nodes, sequential=True)
        self._words_per_depth, self._words = words_per_depth, words

    def encode(self, positions: Array) -> Array:
        """Positions as `set_up` wants them."""
        return positions

    def is_goal(self, position: Array) -> bool:
        raise NotImplementedError

    def moves_after(self, position: Array, path: Path) -> int:
        """How many moves along a path come later in move order than the one that was made."""
        raise NotImplementedError

    def longer_solution(self, unit: WorkUnit, state: Array) -> Path | None:
        """A solution beyond the bound, from what the hooks noted in a state that began as zeros."""
        return None

    def warm_up(self, position: Array) -> None:
        trail = self._trail(0)
        _estimate(self.data, trail.state, self.encode(position[None])[0])
        _walk(self.data, trail, 0, 0, 0)

    def warm_up_batch(self, position: Array) -> None:
        """There is nothing to compile."""

    def batch_pass(self, positions: Array, cap: int, spans: Array | None = None) -> BatchResults:
        """The textbook takes one position at a time."""
        return BatchResults.untried(len(positions), self.heuristic)

    def plan(self, iteration: Iteration) -> Plan:
        return Plan(self)

    def estimate(self, position: Array) -> int:
        return _estimate(self.data, self._trail(0).state, self.encode(position[None])[0])

    def estimates(self, positions: Array) -> Array:
        estimates = np.empty(len(positions), np.int64)
        _estimate_each(self.data, self._trail(0).state, self.encode(positions), estimates)
        return estimates

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        return (
            dict.fromkeys(self.tables, Reading(self.estimates(positions), self.is_exact))
            if self.tables
            else {}
        )

    def automaton(self) -> Array | None:
        return None

    def search(self, unit: WorkUnit) -> Outcome:
        if self.is_goal(unit.position):
            return Outcome([()], NO_BOUND, 0, 0, unit.prefixes[:0])
        trail, encoded = self._trail(min(unit.bound, DEEPEST)), self.encode(unit.position[None])[0]
        waiting, depth, solved = len(unit.prefixes), -1, False
        expanded, generated, next_bound = 0, 0, NO_BOUND
        while waiting and depth < 0 and expanded < unit.budget:
            waiting -= 1
            prefix = unit.prefixes[waiting][unit.prefixes[waiting] != END]
            trail.moves[: len(prefix)] = prefix
            _estimate(self.data, trail.state, encoded)
            depth, solved, *counts = _walk(self.data, trail, len(prefix), unit.bound, unit.budget - expanded)
            expanded, generated = expanded + counts[0], generated + counts[1]
            next_bound = min(next_bound, counts[2])
        path = tuple(trail.moves[: max(depth, 0)].tolist())
        if solved and not unit.every_solution:
            # All children of a node are judged at once, but the textbook stops before the later ones.
            generated -= self.moves_after(unit.position, path)
        remaining = join_paths([unit.prefixes[:waiting], _unfinished(trail, path, depth >= 0 and not solved)])
        longer = self.longer_solution(unit, trail.state)
        return Outcome([path] if solved else [], next_bound, expanded, generated, remaining, longer)

    def _trail(self, deepest: int) -> Trail:
        depths = deepest + 3
        return Trail(
            np.zeros(self._words + depths * self._words_per_depth, np.int64), *np.empty((2, depths), np.int64)
        )


def _unfinished(trail: Trail, path: Path, with_path: bool) -> Array:
    """The prefixes that a walk left, the one that it would have taken next last."""
    highest_first = np.arange(63)[::-1]
    depths, places = np.nonzero(trail.untried[: len(path), None] >> highest_first & 1)
    rows = np.tile(np.array(path, np.uint8), (len(depths) + with_path, 1))
    siblings = rows[: len(depths)]
    siblings[np.arange(len(path)) > depths[:, None]] = END
    siblings[np.arange(len(depths)), depths] = highest_first[places]
    return rows
