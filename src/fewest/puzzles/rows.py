"""Reads many positions of one puzzle as the rows of an array."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from fewest.model.arrays import Array, Position, row_type
from fewest.model.errors import InputError, PositionError
from fewest.model.moves import as_text
from fewest.model.puzzle import Puzzle

Read = TypeVar("Read")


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
    if numbers.shape == puzzle.notation.export(rows[:0]).shape[1:] and numbers.dtype.kind in "iuf":
        raise PositionError("That is one position. Give a list or an array with one position in each row.")
    for number in np.flatnonzero(~sound):
        try:
            rows[number] = parse(positions[number])
        except PositionError as error:
            raise PositionError(f"Position {number} (counting from 0): {error}") from None
    return rows


def or_as_text(read: Callable[[object], Read], given: object) -> Read:
    """A list of words that is no position in itself may be a list of moves."""
    try:
        return read(given)
    except InputError:
        words = given.tolist() if isinstance(given, np.ndarray) else given
        if not (isinstance(words, list | tuple) and words and all(isinstance(each, str) for each in words)):
            raise
    return read(as_text(given))


def one_by_one(positions: Any) -> Iterable[object]:
    """A data frame is taken as its array, since iterating over it would give the names of its columns."""
    try:
        is_array = isinstance(positions, memoryview) or any(
            hasattr(positions, name) for name in ("__array__", "__array_interface__")
        )
        many = np.asarray(positions) if is_array else positions
    except (TypeError, RuntimeError, ValueError) as error:
        raise PositionError(
            f"NumPy cannot view the positions ({error}). Give an array on the processor."
        ) from None
    if isinstance(many, str | bytes) or not isinstance(many, Iterable) or getattr(many, "ndim", 1) == 0:
        raise PositionError("Give a list or an array of positions, one in each row.")
    return many
