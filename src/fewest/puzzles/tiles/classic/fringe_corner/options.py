"""The options of Culberson and Schaeffer's heuristics."""

import re
from dataclasses import dataclass
from typing import Self

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, excerpt
from fewest.puzzles.tiles.classic.fringe_corner.patterns import FullPattern, check_applies
from fewest.puzzles.tiles.shape import Shape

KINDS = {
    "fringe": ["fringe"],
    "corner": ["corner"],
    "fringe-corner": ["fringe", "corner"],
    "checkerboard": ["fringe", "corner"],
}
SWITCHES = ("linear-conflict", "upper-bounds", "blank-anywhere")


@dataclass(frozen=True)
class FringeCornerOptions:
    shape: Shape
    goal: Position
    kind: str
    symmetries: int = 8
    switches: frozenset[str] = frozenset()

    @classmethod
    def read(cls, shape: Shape, goal: Position, kind: str, options: list[str]) -> Self:
        check_applies(f"The heuristic {kind}", shape, goal)
        symmetries = 8
        for option in options:
            if count := re.fullmatch("symmetries=([1-8])", option):
                symmetries = int(count[1])
            elif option not in SWITCHES:
                raise OptionError(
                    f"{kind} has no option {excerpt(option)}. It takes symmetries=1 to 8, {', '.join(SWITCHES)}, "
                    f"as in {kind}:symmetries=6:linear-conflict."
                )
        if "upper-bounds" in options and (kind == "checkerboard" or "blank-anywhere" in options):
            raise OptionError(
                "upper-bounds needs whole tables that end with the blank home, as fringe-corner has."
            )
        return cls(shape, goal, kind, symmetries, frozenset(options).intersection(SWITCHES))

    @property
    def name(self) -> str:
        return ":".join(
            [self.kind, *[f"symmetries={self.symmetries}"] * (self.symmetries != 8), *sorted(self.switches)]
        )

    @property
    def parts(self) -> dict[FullPattern, list[int]]:
        """The blank's cells for which each table is loaded. The checkerboard gives cell 0's colour to the fringe."""
        return {
            FullPattern(kind, self.shape.rows, "blank-anywhere" in self.switches): [
                cell
                for cell in range(self.shape.cells)
                if self.kind != "checkerboard" or self.shape.steps(0, cell) % 2 == colour
            ]
            for colour, kind in enumerate(KINDS[self.kind])
        }
