"""Writes many rows of words at once."""

from collections.abc import Sequence

import numpy as np

from fewest.model.arrays import Array


def spell_rows(words: Sequence[str], rows: Array) -> list[str]:
    """For each row of numbers, those words run together. They are ASCII, and have no line end."""
    table = np.array([*words, "\n"], "S")
    letters = table.take(np.column_stack([rows, np.full(len(rows), len(words))]))
    return letters.tobytes().translate(None, b"\0").decode().split("\n")[:-1]
