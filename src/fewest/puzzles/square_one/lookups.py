"""The Square-1's tables. Each holds the shape with one colouring of the corners, of the edges, or of both."""

from dataclasses import dataclass
from functools import cached_property

import xxhash

from fewest.puzzles.square_one.coordinates import COLOURINGS, EXTRAS, PLANES
from fewest.puzzles.square_one.rules import TWIST_METRIC, SquareOneRules

SHAPES, SHAPES_IN_TWISTS, ENTRIES_PER_NODE = 3678, 170, 4


@dataclass(frozen=True)
class Lookups:
    rules: SquareOneRules
    is_joint: bool

    @cached_property
    def tables(self) -> dict[str, tuple[int, int, int]]:
        """By name: the plane, and how many colourings of the corners and of the edges it tells apart."""
        digest = xxhash.xxh3_64_hexdigest(self.rules.identity.encode())
        sizes = [(COLOURINGS, COLOURINGS)] if self.is_joint else [(COLOURINGS, 1), (1, COLOURINGS)]
        return {
            f"square-1-{self.rules.metric}-{plane}-{corners}x{edges}-{digest}": (plane, corners, edges)
            for plane in range(PLANES)
            for corners, edges in sizes
        }

    @property
    def title(self) -> str:
        return "colourings:joint" if self.is_joint else "colourings:apart"

    @property
    def costs(self) -> dict[str, int]:
        return dict.fromkeys(self.tables, self.peak_bytes // len(self.tables) // ENTRIES_PER_NODE)

    @property
    def peak_bytes(self) -> int:
        shapes = EXTRAS * (SHAPES_IN_TWISTS if self.rules.metric == TWIST_METRIC else SHAPES)
        return sum(shapes * corners * edges for _, corners, edges in self.tables.values())
