"""A position as coloured patches. The terminal, the pictures and the page all draw from this."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Outline = tuple[tuple[float, float], ...]
SQUARE: Outline = ((0, 0), (1, 0), (1, 1), (0, 1))


class Patch(NamedTuple):
    key: str  # What stays the same as it moves or changes colour.
    column: int
    row: int
    fill: str
    text: str = ""
    outline: Outline = SQUARE  # The corners of a convex shape, clockwise, measured from its column and row.

    def covers(self, x: float, y: float) -> bool:
        x, y, sides = (
            x - self.column,
            y - self.row,
            zip(self.outline, (*self.outline[1:], self.outline[0]), strict=True),
        )
        return all((x2 - x1) * (y - y1) >= (y2 - y1) * (x - x1) for (x1, y1), (x2, y2) in sides)


class Drawing(NamedTuple):
    columns: int
    rows: int
    patches: list[Patch]

    @classmethod
    def around(cls, patches: Iterable[Patch]) -> "Drawing":
        listed = list(patches)
        corners = [(each.column + x, each.row + y) for each in listed for x, y in each.outline]
        columns, rows = (math.ceil(max(values)) for values in zip(*corners, strict=True))
        return cls(columns, rows, listed)


BACKGROUND, INK = "#2b303b", "#14171c"
AT_HOME, AWAY = "#9ed9b5", "#f3e3c3"
CUBE_COLOURS = ("#ffffff", "#e5383b", "#2dc653", "#ffd60a", "#ff8c1a", "#2f7df6")
CUBE_NET = ((1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (3, 1))
"""For the faces U, R, F, D, L and B: their colours, and their columns and rows in a net."""
