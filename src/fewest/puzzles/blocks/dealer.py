"""Deals new Rush Hour boards. Hard ones are rare, so it climbs to them by changing a car at a time (after Fogleman)."""

import contextlib
import math
from collections.abc import Iterator

import numpy as np

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier.layers import Layers, by_distance
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.search_state import SearchState
from fewest.puzzles.blocks.board import EMPTY
from fewest.puzzles.blocks.grid_text import CARS
from fewest.puzzles.blocks.kernel import BlockPacking
from fewest.puzzles.blocks.layout import Layout
from fewest.puzzles.blocks.rules import RushHourRules
from fewest.system.workers import Workers

# Seeds depend on all of these.
RED = CARS["A"]
LABELS = [CARS[letter] for letter in "BCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnpqrstuvwyz0123456789"]
FILLED, TRUCKS, TRIES = 0.7, 0.25, 30
CHANGES = ((1, 1), (1, 1), (0, 1), (1, 0), (2, 2), (1, 2))
"""How many cars go, and how many come."""
TEMPERATURE, PATIENCE = 0.07, 600
"""A change that loses this share of the best distance is kept once in e times. After so many changes without a new
best, the climb starts again."""
CLUSTER_BYTES = 3000
"""For each cell. Boards with larger clusters are loose and seldom hard, so they are passed over."""


class RushHourDealer:
    def __init__(self, rules: RushHourRules) -> None:
        self._rules, self._grid = rules, rules.grid

    def deal(self, distance: int | None, random: "np.random.Generator") -> Iterator[Array | None]:
        while True:
            position, farthest, best, idle = self._fresh(random), 0, 0, 0
            while idle < PATIENCE:
                packing, layers = self._labelled(self._changed(position, random))
                reached = len(layers.counts) - 1 if layers else 0
                idle = idle + (1 if best else PATIENCE // 10)
                if layers and reached >= (1 if distance is None else distance):
                    words = (
                        layers.states(1, reached + 1)
                        if distance is None
                        else layers.states(distance, distance + 1)
                    )
                    yield as_rows([_relabelled(_pick(packing, words, random))])
                    break
                if layers and random.random() < math.exp(
                    min(reached - farthest, 0) / (TEMPERATURE * max(best, 10))
                ):
                    # With the red car at the exit, any change leaves a cluster that has a goal.
                    position, farthest = _pick(packing, layers.states(0, 1), random), reached
                    best, idle = max(best, reached), idle * (reached <= best)
                yield None

    def _labelled(self, position: Position) -> tuple[BlockPacking, Layers | None]:
        packing = BlockPacking(Layout(self._grid, position, self._rules.homes(position)))
        with contextlib.suppress(LimitError):
            clock = Clock(SearchState(), math.inf, reports=False)
            return packing, by_distance(packing, clock, CLUSTER_BYTES * len(position), Workers(1))[0]
        return packing, None

    def _fresh(self, random: "np.random.Generator") -> Position:
        """The red car stands at the exit, so that there is a solution."""
        cells = list(self._rules.goal)
        for _ in range(len(cells)):
            if cells.count(EMPTY) > (1 - FILLED) * len(cells):
                self._add_car(cells, random)
        return tuple(cells)

    def _changed(self, position: Position, random: "np.random.Generator") -> Position:
        removed, added = CHANGES[random.integers(len(CHANGES))]
        gone = random.permutation(sorted(set(position) - {EMPTY, RED}))[:removed].tolist()
        cells = [EMPTY if label in gone else label for label in position]
        for _ in range(added):
            self._add_car(cells, random)
        return tuple(cells)

    def _add_car(self, cells: list[int], random: "np.random.Generator") -> None:
        rows, columns = self._grid.rows, self._grid.columns
        empty = [cell for cell, label in enumerate(cells) if label == EMPTY]
        label = next((each for each in LABELS if each not in cells), None)
        for place, long, upright in random.random((TRIES, 3)).tolist() if label and empty else ():
            first, length = empty[int(place * len(empty))], 2 + (long < TRUCKS)
            step = columns if upright < 0.5 else 1
            row, column = divmod(first, columns)
            # A car across the red one's row could never get out of its way, or would never be in it.
            fits = (
                row + length <= rows
                if upright < 0.5
                else column + length <= columns and row != (rows - 1) // 2
            )
            if label and fits and not any(cells[first : first + length * step : step]):
                cells[first : first + length * step : step] = [label] * length
                return


def _pick(packing: BlockPacking, words: Array, random: "np.random.Generator") -> Position:
    """It must not depend on the order in which the search met them."""
    chosen = np.lexsort(words.T)[random.integers(len(words))]
    return tuple(packing.layout.rows_of(packing.states_of(words[chosen, None]))[0].tolist())


def _relabelled(position: Position) -> Position:
    """In the order of reading."""
    others = [label for label in dict.fromkeys(position) if label not in (EMPTY, RED)]
    labels = dict(zip(others, LABELS, strict=False))
    return tuple(labels.get(label, label) for label in position)
