"""Reads many positions of one puzzle as the rows of an array."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from fewest.model.arrays import Array, Position, row_type
from fewest.model.errors import PositionError
from fewest.model.puzzle import Puzzle


def parse_rows(puzzle: Puzzle, positions: Any, parse: Callable[[object], Position]) -> Array:
    """Numbers are read all at once. `parse` reads the rest one at a time, and so can say what is wrong."""
    numbers, places = np.array([], object), len(puzzle.rules.goal)
    with contextlib.suppress(ValueError):  # The lists are ragged.
        numbers = np.asarray(positions)
    read = puzzle.notation.parse_numbers(numbers) if numbers.dtype.kind in "iuf" else None
    rows, sound = read or (
        np.zeros((len(positions), places), row_type(places)),
        np.zeros(len(positions), bool),
    )
    for number in np.flatnonzero(~sound):
        try:
            rows[number] = parse(positions[number])
        except PositionError as error:
            raise PositionError(f"Position {number} (counting from 0): {error}") from None
    return rows
