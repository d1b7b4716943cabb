"""How positions and paths are held in arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Position = tuple[int, ...]
"""What stands in each place of a puzzle. Many positions are the rows of an array."""

Path = tuple[int, ...]
"""Moves by their numbers. Many paths are the rows of an array, padded with `END`."""

END = 255
FIRST_WIDE = END + 1
"""Most puzzles' move numbers are bytes. A puzzle that may have more moves numbers them all from here."""
LONG_PATH = 1000


def pad_paths(paths: Sequence[Path]) -> Array:
    """Stack paths as the rows of one array."""
    is_wide = any(path[0] > END for path in paths if path)
    rows = np.full((len(paths), max(map(len, paths), default=0)), END, np.int32 if is_wide else np.uint8)
    for row, path in zip(rows, paths, strict=True):
        row[: len(path)] = path if is_wide else np.frombuffer(bytes(path), np.uint8)
    return rows


def unpad_path(row: Array) -> Path:
    return tuple(row[row != END].tolist())


def join_paths(parts: Sequence[Array]) -> Array:
    """Join arrays of paths that may differ in width."""
    width = max(part.shape[1] for part in parts)
    rows = np.full((sum(map(len, parts)), width), END, np.uint8)
    start = 0
    for part in parts:
        rows[start : start + len(part), : part.shape[1]] = part
        start += len(part)
    return rows


def as_rows(positions: Sequence[Position]) -> Array:
    return np.array(positions, row_type(len(positions[0]) if positions else 0))


def row_type(places: int) -> type[np.unsignedinteger[Any]]:
    return np.uint8 if places <= 256 else np.uint16


def as_row_type(numbers: Array) -> tuple[Array, Array]:
    """A copy of rows of any numbers, and whether each row kept its values."""
    with np.errstate(invalid="ignore"):
        rows = numbers.astype(row_type(numbers.shape[1]), order="C")
    return rows, np.ones(len(rows), bool) if rows.dtype == numbers.dtype else (rows == numbers).all(axis=1)


def permute_by_each(rows: Array, moves: Array) -> tuple[Array, Array]:
    """The children of rows, where every move is a permutation of the places, and always legal."""
    return rows.take(moves, axis=1), np.ones((len(rows), len(moves)), bool)


def permute_by_blank(rows: Array, moves: Array) -> Array:
    """Likewise where `moves[cell]` are the permutations for a row whose 0 is in that cell."""
    blanks, children = rows.argmin(axis=1), np.empty((len(rows), *moves.shape[1:]), rows.dtype)
    for cell in np.flatnonzero(np.bincount(blanks)).tolist():
        chosen = np.flatnonzero(blanks == cell)
        children[chosen] = rows.take(chosen, axis=0).take(moves[cell], axis=1)
    return children


def permute_along(rows: Array, moves: Array, paths: Array) -> Array:
    """Each row after its path, where a move is a permutation of the places. Other numbers do nothing."""
    permutations = np.tile(np.arange(rows.shape[1]), (END + 1, 1))
    permutations[: len(moves)] = moves
    if len(rows) == 1 and rows.dtype == np.uint8 and paths.shape[1] > LONG_PATH:
        # For one long path, bytes are many times quicker than NumPy.
        row, steps = rows.tobytes(), [bytes(each) for each in permutations.tolist()]
        for move in paths[0].tolist():
            row = steps[move].translate(row.ljust(256))
        return np.frombuffer(bytearray(row), np.uint8)[None]
    for column in paths.T:
        rows = np.take_along_axis(rows, permutations[column], axis=1)
    return rows


def cells_of(mask: int) -> list[int]:
    """The cells whose bits are set."""
    cells = []
    while mask:
        cells.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return cells
