"""One position as Python integers with a bit for each cell. Replay and notation use it, and no search does.

Each row has a further bit that is always a wall, so no piece can slide from one row into the next. A piece lies *at*
the bit of its first cell.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from fewest.model.arrays import FIRST_WIDE, Position, cells_of

EMPTY, WALL = 0, 255
"""In a position. Any other number is the label of a piece."""

ANY_PATH, STRAIGHT_LINE, SINGLE_CELL = "any-path", "straight-line", "single-cell"


class Piece(NamedTuple):
    label: int
    shape: int  # Its cells, if it lay at bit 0.


@dataclass(frozen=True)
class Grid:
    """How pieces move."""

    rows: int
    columns: int
    metric: str = ANY_PATH
    has_lanes: bool = False  # Each piece is a car, which moves only along its length.
    has_tiles: bool = False  # Each cell is a piece of its own, whatever its label.

    @cached_property
    def stride(self) -> int:
        return self.columns + 1

    @cached_property
    def span(self) -> int:
        return self.rows * self.stride

    @cached_property
    def bits(self) -> list[int]:
        """By cell."""
        return [bit for bit in range(self.span) if bit % self.stride < self.columns]

    @cached_property
    def directions(self) -> dict[str, int]:
        return {"U": -self.stride, "D": self.stride, "L": -1, "R": 1}

    @cached_property
    def turns_corners(self) -> bool:
        return self.metric == ANY_PATH and not self.has_lanes

    def steps_of(self, shape: int) -> tuple[tuple[str, int], ...]:
        return self._steps[self.has_lanes * (2 if shape & 2 else 1)]

    @cached_property
    def _steps(self) -> list[tuple[tuple[str, int], ...]]:
        every = tuple(self.directions.items())
        return [every, every[:2], every[2:]]

    def move(self, start: int, end: int) -> int:
        return FIRST_WIDE + start * self.span + end

    def ends_of(self, move: int) -> tuple[int, int]:
        return divmod(move - FIRST_WIDE, self.span)

    def place_name(self, bit: int) -> str:
        return f"r{bit // self.stride + 1}c{bit % self.stride + 1}"


class Board:
    def __init__(self, grid: Grid, position: Position) -> None:
        pieces, self.free, self.floor = _pieces_of(grid, position)
        self.grid, self.pieces = grid, dict(pieces)

    def position(self) -> Position:
        cells = [EMPTY if self.floor >> bit & 1 else WALL for bit in range(self.grid.span)]
        for at, (label, shape) in self.pieces.items():
            for bit in cells_of(shape << at):
                cells[bit] = label
        return tuple(map(cells.__getitem__, self.grid.bits))

    def fits(self, start: int, end: int) -> bool:
        """Whether the piece at one bit could lie at another."""
        shape = self.pieces[start].shape
        return end >= 0 and not shape << end & ~(self.free | shape << start)

    def ways(self, start: int) -> dict[int, str]:
        """Wherever one move can take a piece, with the directions of a shortest way there."""
        grid, ways, queue = self.grid, {start: ""}, [start]
        steps = grid.steps_of(self.pieces[start].shape)
        for at in queue:
            for letter, step in steps:
                is_allowed = at == start or grid.turns_corners or ways[at][-1] == letter
                if is_allowed and at + step not in ways and self.fits(start, at + step):
                    ways[at + step] = ways[at] + letter
                    queue += [at + step] * (grid.metric != SINGLE_CELL)
        del ways[start]
        return ways

    def way(self, start: int, end: int) -> str | None:
        """The same for one move, and None if that is not legal. Most are straight, and need no search."""
        if start not in self.pieces:
            return None
        grid, shape = self.grid, self.pieces[start].shape
        for letter, step in grid.steps_of(shape):
            count, rest = divmod(end - start, step)
            if not rest and 0 < count <= (1 if grid.metric == SINGLE_CELL else grid.span) and end >= 0:
                swept = 0
                for at in range(start + step, end + step, step):
                    swept |= shape << at
                if not swept & ~(self.free | shape << start):
                    return letter * count
        return self.ways(start).get(end) if grid.turns_corners else None

    def slide(self, start: int, end: int) -> None:
        piece = self.pieces[end] = self.pieces.pop(start)
        self.free ^= piece.shape << start ^ piece.shape << end


def is_connected(grid: Grid, shape: int) -> bool:
    part, last = 1, 0
    while part != last:
        part, last = (part | part << 1 | part >> 1 | part << grid.stride | part >> grid.stride) & shape, part
    return part == shape


@lru_cache(maxsize=256)
def _pieces_of(grid: Grid, position: Position) -> tuple[dict[int, Piece], int, int]:
    """The pieces by where they lie, the empty cells, and all that are no walls."""
    masks: dict[int, int] = {}
    for bit, label in zip(grid.bits, position, strict=True):
        masks[label] = masks.get(label, 0) | 1 << bit
    masks.pop(WALL, 0)
    floor, free, pieces = sum(masks.values()), masks.pop(EMPTY, 0), dict[int, Piece]()
    for label, mask in masks.items():
        first = (mask & -mask).bit_length() - 1
        pieces |= (
            dict.fromkeys(cells_of(mask), Piece(label, 1))
            if grid.has_tiles
            else {first: Piece(label, mask >> first)}
        )
    return dict(sorted(pieces.items())), free, floor
