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
    outline: Outline = SQUARE  # The corners of a shape, clockwise, measured from its column and row.

    def covers(self, x: float, y: float) -> bool:
        """Whether a ray from the point crosses the outline an odd number of times."""
        x, y = x - self.column, y - self.row
        sides = zip(self.outline, (*self.outline[1:], self.outline[0]), strict=True)
        crossings = (
            x1 + (y - y1) * (x2 - x1) / (y2 - y1) for (x1, y1), (x2, y2) in sides if (y1 > y) != (y2 > y)
        )
        return sum(crossing > x for crossing in crossings) % 2 == 1

    @property
    def middle(self) -> tuple[float, float]:
        """Where its text goes. In a bent shape that is its first cell."""
        x, y = (sum(each) / len(each) for each in zip(*self.outline, strict=True))
        near = (
            (self.column + x + across, self.row + y + down) for across in (-0.1, 0.1) for down in (-0.1, 0.1)
        )
        is_inside = all(self.covers(*point) for point in near)
        return (x, y) if is_inside or not self.text else (self.outline[0][0] + 0.5, self.outline[0][1] + 0.5)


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
