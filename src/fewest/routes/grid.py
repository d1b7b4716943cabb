"""A grid with eight directions, by the rules of the Moving AI benchmarks."""

import math
import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import InputError, PositionError, excerpt
from fewest.routes.route import EXPLORED_COLOUR, Map

BLOCKED, GROUND, WATER, UNKNOWN = range(4)
TERRAIN = {**dict.fromkeys(".GS", GROUND), **dict.fromkeys("@OT", BLOCKED), "W": WATER}
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
MOST_CELLS = 2**31 - 3


class Grid(Map):
    """A grid to find routes on, in eight directions. Threads may share it.

    A place is `(x, y)`, from `(0, 0)` at the top left. A diagonal step costs the square root of 2, and needs
    both cells beside it free. No step joins water and ground, or cuts a corner of the other.

    Args:
        rows: Rows of Moving AI's characters, or a 2-D array that is true where a cell is free.

    Raises:
        InputError: The rows differ in length, or hold an unknown character.

    >>> Grid(["..", "@."]).route((0, 0), (1, 1)).path
    [(0, 0), (1, 0), (1, 1)]
    """

    def __init__(self, rows: Sequence[str] | Any) -> None:
        self._terrain = _read_terrain(rows.split() if isinstance(rows, str) else rows)
        self.height, self.width = self._terrain.shape
        self._size = self._terrain.size
        around = np.pad(self._terrain, 1, constant_values=BLOCKED)

        def is_open(across: int, down: int) -> Array:
            there = around[1 + down :, 1 + across :][: self.height, : self.width]
            return (there != BLOCKED) & (there == self._terrain)

        exits = [is_open(x, y) & is_open(x, 0) & is_open(0, y) for x, y in DIRECTIONS]
        self._exits = np.packbits(exits, axis=0, bitorder="little").ravel()

    def _number(self, place: Any) -> int:
        try:
            x, y = (
                map(int, re.split(r"[\s,;]+", place.strip("()[] ")))
                if isinstance(place, str)
                else map(operator.index, place)
            )
        except (TypeError, ValueError):
            raise PositionError(
                f"Cannot read {excerpt(place)} as a cell. Give x and y, as in 3,14."
            ) from None
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise PositionError(
                f"Cell {x},{y} is off the map. Keep x below {self.width} and y below {self.height}, from 0."
            )
        if self._terrain[y, x] == BLOCKED:
            raise PositionError(
                f"Cell {x},{y} is blocked. Choose a free one; x is the column and y the row, from 0."
            )
        return y * self.width + x

    def _places(self, numbers: Array) -> list[Any]:
        return list(zip((numbers % self.width).tolist(), (numbers // self.width).tolist(), strict=True))

    def _kernel_data(self, guided: bool) -> Any:
        from fewest.routes.search import GridData

        offsets = np.array([y * self.width + x for x, y in DIRECTIONS])
        return GridData(self.width, self._exits, offsets, float(guided))

    def _step_costs(self, numbers: Array) -> Array:
        y, x = np.divmod(numbers, self.width)
        lengths, here = np.hypot(np.diff(x), np.diff(y)), self._terrain[y[:-1], x[:-1]]
        touched = self._terrain[[y[1:], y[1:], y[:-1]], [x[1:], x[:-1], x[1:]]]
        allowed = ((touched == here) & (here != BLOCKED)).all(axis=0)
        return np.where(allowed & (lengths < 2), lengths, math.inf)

    def _points(self, places: list[Any]) -> Array:
        return np.array(places)

    def _draw(self, axes: Any, explored: Array) -> None:
        from matplotlib.colors import to_rgb

        image = np.array([to_rgb(colour) for colour in ("#333333", "white", "#1b7f79")], np.float32)[
            self._terrain
        ]
        image.reshape(-1, 3)[explored] = to_rgb(EXPLORED_COLOUR)
        axes.imshow(image)


def _read_terrain(rows: Any) -> Array:
    if isinstance(rows, Sequence) and rows and all(isinstance(row, str) for row in rows):
        for y, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise InputError(
                    f"Row {y} of the map has {len(row)} cells, but row 0 has {len(rows[0])}. Make them equal."
                )
        kinds = np.full(256, UNKNOWN, np.uint8)
        for character, kind in TERRAIN.items():
            kinds[[ord(character), ord(character.lower())]] = kind
        terrain = kinds[np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8)].reshape(
            len(rows), -1
        )
        for y, x in np.argwhere(terrain == UNKNOWN)[:1]:
            raise InputError(
                f"Cell {x},{y} of the map is {excerpt(rows[y][x])}. Use one of {' '.join(TERRAIN)}."
            )
    else:
        try:
            free = np.asarray(rows)
        except ValueError:
            free = np.empty(0)
        if free.ndim != 2 or free.dtype.kind not in "biuf" or not np.isin(free, (0, 1)).all():
            raise InputError(
                "A grid is rows of text, or a 2-D array that is 1 or True where a cell is free and else 0."
            )
        terrain = np.where(free, GROUND, BLOCKED).astype(np.uint8)
    if not 0 < terrain.size <= MOST_CELLS:
        raise InputError(f"The map has {terrain.size:,} cells. It must have from 1 to {MOST_CELLS:,}.")
    return terrain
