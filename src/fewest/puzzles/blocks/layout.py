"""The pieces of one position as the searches see them, and their graph in NumPy.

Pieces of one *kind* have the same shape, can go to the same places, and are alike to the goal. A state lists each
piece's place in rising order, so positions that differ only by swapping such pieces are one state.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import FIRST_WIDE, Array, Position, as_rows, cells_of
from fewest.model.graph import Edges
from fewest.puzzles.blocks.board import EMPTY, SINGLE_CELL, WALL, Board, Grid

AT, ESTIMATE, STEP, CELLS = 0, 1, 2, 6
"""The columns of a place: its bit, a bound on the moves from there to the goal, and for each direction how many places
further on the next one is. Then for each 64 bits of the grid five words: the piece's cells, and by direction those that
it would enter."""
WORDS_PER_SPAN = 5


class Kind(NamedTuple):
    shape: int
    places: tuple[int, ...]  # As bits.
    homes: tuple[int, ...] | None  # Those that the goal wants filled, if it names this kind.
    label: int  # 0 unless it does.


class Layout:
    """`homes` has, for each label that the goal names, the bits at which such pieces must lie."""

    def __init__(self, grid: Grid, position: Position, homes: dict[int, list[int]]) -> None:
        board, members = Board(grid, position), defaultdict[Kind, list[int]](list)
        self.grid, self._position = grid, position
        for at, (label, shape) in board.pieces.items():
            places = _places(grid, board.floor, shape, at)
            own = tuple(home for home in homes[label] if home in places) if label in homes else None
            members[Kind(shape, places, own, label * (label in homes))].append(at)
        self.members = dict(members)
        self.is_possible = all(
            kind.homes is None or len(kind.homes) == len(ats) for kind, ats in members.items()
        )
        """False if walls or lanes alone keep a piece from its goal."""
        self.is_guided = grid.metric == SINGLE_CELL and all(kind.homes is not None for kind in members)
        self._labels = [board.pieces[at].label for ats in members.values() for at in ats]
        self.firsts, start, self._goal, first = list[int](), list[int](), list[int](), 0
        for kind, ats in members.items():
            self.firsts += [first] * len(ats)
            start += [first + kind.places.index(at) for at in ats]
            self._goal += [first + kind.places.index(at) for at in kind.homes or ()][: len(ats)]
            self._goal += [-1] * (len(start) - len(self._goal))
            first += len(kind.places)
        self.start: Array = np.array(
            start, np.uint8 if first <= 256 else np.uint16 if first <= 1 << 16 else np.uint32
        )
        free = board.free.bit_count()
        self.branching = 1 + sum(
            len(ats) * min(len(kind.places) - 1, free + kind.shape.bit_count() - 1)
            for kind, ats in members.items()
        )

    @cached_property
    def places(self) -> Array:
        return np.concatenate([_table(self.grid, *kind[:3]) for kind in self.members])

    @cached_property
    def goal(self) -> Array:
        """By piece: its place, or -1 where the goal leaves that open."""
        return np.array(self._goal)

    @property
    def estimate(self) -> int:
        return int(self.places[self.start, ESTIMATE].sum())

    def at_goal(self, states: Array) -> Array:
        return ((states == self.goal) | (self.goal < 0)).all(axis=1) & self.is_possible

    def edges(self, states: Array) -> Edges:
        """All pieces of all states take a step at once, again and again, for as long as any can."""
        grid, places, count = self.grid, self.places, len(self.start)
        cells = places[:, CELLS:].reshape(len(places), -1, WORDS_PER_SPAN)
        own = cells[:, :, 0][states]
        others = (np.bitwise_or.reduce(own, axis=1)[:, None] ^ own).reshape(states.size, own.shape[2])
        others[:, grid.columns // 64] |= np.int64(1) << grid.columns % 64  # What no piece can enter.
        pieces, at, found = np.arange(states.size), states.ravel().astype(np.int64), list[Array]()
        allowed, before = np.ones((1, 4), bool), pieces[:0]
        while len(pieces) or not found:
            which, direction = np.nonzero(~(cells[at, :, 1:] & others[pieces, :, None]).any(axis=1) & allowed)
            keys, last = pieces[which] * len(places) + at[which] + places[at[which], STEP + direction], before
            before, allowed = pieces * len(places) + at, direction[:, None] == np.arange(4)
            if grid.turns_corners:
                # Each step changes the colour of a chessboard, so it can only repeat the places of two steps ago.
                keys, allowed = np.setdiff1d(keys, last), np.ones((1, 4), bool)
            found.append(keys)
            pieces, at = np.divmod(keys[: 0 if grid.metric == SINGLE_CELL else None], len(places))
        pieces, at = np.divmod(np.sort(np.concatenate(found)), len(places))
        children = states[pieces // count]
        children[np.arange(len(children)), pieces % count] = at
        moves = self.moves_between(states.ravel()[pieces], at)
        return Edges(np.sort(children), pieces // count, moves, np.ones(len(moves), np.int64))

    def moves_between(self, starts: Array, ends: Array) -> Array:
        return FIRST_WIDE + self.places[starts, AT] * self.grid.span + self.places[ends, AT]

    def states_of(self, rows: Array) -> Array:
        """They must have the layout's own pieces."""
        named, firsts = {kind.label for kind in self.members}, dict.fromkeys(self.firsts)
        places = {
            (kind.label, kind.shape, at): first + number
            for kind, first in zip(self.members, firsts, strict=True)
            for number, at in enumerate(kind.places)
        }
        boards = (Board(self.grid, tuple(row)).pieces.items() for row in rows.tolist())
        states = [
            sorted(places[label * (label in named), shape, at] for at, (label, shape) in each)
            for each in boards
        ]
        return np.array(states, self.start.dtype)

    def rows_of(self, states: Array) -> Array:
        """Pieces that are alike get their letters in the order of reading."""
        start, stride = as_rows([self._position]), self.grid.stride
        rows = np.repeat(np.where(start == WALL, WALL, EMPTY).astype(start.dtype), len(states), axis=0)
        shapes = (kind.shape for kind, ats in self.members.items() for _ in ats)
        for piece, (label, shape) in enumerate(zip(self._labels, shapes, strict=True)):
            bits: Array = self.places[states[:, piece], AT, None] + cells_of(shape)
            np.put_along_axis(rows, bits - bits // stride, label, axis=1)
        return rows


@lru_cache(maxsize=4096)
def _places(grid: Grid, floor: int, shape: int, start: int) -> tuple[int, ...]:
    """Where a piece could go if it were alone."""
    return tuple(sorted(_steps_from(grid, shape, [start], lambda at: at >= 0 and not shape << at & ~floor)))


def _steps_from(grid: Grid, shape: int, starts: Iterable[int], fits: Callable[[int], bool]) -> dict[int, int]:
    steps = dict.fromkeys(starts, 0)
    for at in (queue := list(steps)):
        for _, step in grid.steps_of(shape):
            if at + step not in steps and fits(at + step):
                steps[at + step] = steps[at] + 1
                queue.append(at + step)
    return steps


@lru_cache(maxsize=4096)
def _table(grid: Grid, shape: int, places: tuple[int, ...], homes: tuple[int, ...] | None) -> Array:
    numbers, spans = {at: number for number, at in enumerate(places)}, -(-grid.span // 64)
    far = _steps_from(grid, shape, homes or (), numbers.__contains__)
    steps, rows = [step for _, step in grid.steps_of(shape)], []
    for number, at in enumerate(places):
        nexts = [at + step if at + step in numbers else at for step in [*steps, 0, 0][:4]]
        masks = [shape << at, *(shape << each & ~(shape << at) or 1 << grid.columns for each in nexts)]
        estimate = far.get(at, 0) if grid.metric == SINGLE_CELL else min(far.get(at, 0), 1)
        head = [at, estimate, *((numbers[each] - number) % (1 << 64) for each in nexts)]
        rows.append(head + [mask >> 64 * span & (1 << 64) - 1 for span in range(spans) for mask in masks])
    return np.array(rows, np.uint64).view(np.int64)
