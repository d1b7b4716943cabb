"""Beam search for boards that are too large for tables. It scores how far tiles are from home, and how tangled.

Under Manhattan distance a beam locks tiles in early and gets stuck. This score prefers to keep all tiles loose, in the
right order, and near their neighbours in the goal. Its weights were fitted on random 7x7 boards.
A child's score follows from its parent's, which the beam of `frontier/` has no place for.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.engine.suboptimal.beam import BEAM_BYTES, NODES_PER_STEP
from fewest.model.arrays import Array, Path, Position
from fewest.puzzles.tiles.shape import Shape, neighbours

LARGEST = 144
"""On more cells than this, a beam that fits in memory seldom arrives."""

STEP, SQUARE, AWAY, RIM = 100, 16, -80, 0.2
"""A tile costs this for each step from home, for its square, and for being away at all. On the rim it costs more."""

CONFLICT, CROSSING = 250, 60
"""Two tiles of one goal line cost this if reversed: within that line, and anywhere. The latter falls with distance."""

APART, PARTED, SWAPPED = 13, 12, 35
"""Neighbours in the goal cost this for each step out of place from each other, for any, and for being reversed."""

SCORE, HASH, BLANK, CHOICE, FIELDS = range(5)
"""A node's choice is four times the number of its parent, plus its move."""


class Scoring(NamedTuple):
    neighbours: Array
    costs: Array  # By tile and cell.
    salts: Array
    mates: Array  # By tile: the others of its row in the goal, and then those of its column.
    kinds: Array  # For each of those, where the pair's costs start.
    pair_costs: Array  # By kind, whether the tile is in its line, and the difference of the two places.
    places: Array  # By cell: a number such that differences tell rows and columns apart.
    in_line: Array  # By tile and cell: how far on the pair costs lie, in its row and in its column.
    row_mates: int


class WideBeam:
    def __init__(self, shape: Shape, goal: Position) -> None:
        self._goal, self._scoring = np.array(goal), _scoring_of(shape, goal)
        usual_length = shape.cells * sum(shape) // 2
        self.widest_beam = BEAM_BYTES // (4 * (usual_length + shape.cells) + 400)

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        scoring, cells = self._scoring, np.arange(len(position))
        start, end = (np.bitwise_xor.reduce(scoring.salts[each, cells]) for each in (position, self._goal))
        # A board is the tile in each cell, followed by the cell of each tile. Only differences of scores matter.
        boards = np.concatenate([position, np.argsort(position)]).astype(np.uint8)[None]
        level, choices = np.array([[0, start, position.argmin(), -1]]), list[Array]()
        seen, effort = np.zeros(1 << (8 * breadth).bit_length(), np.int64), 0
        children, stores = (
            np.empty((4 * breadth, FIELDS), np.int64),
            np.empty((2, breadth, boards.size), np.uint8),
        )
        for depth in range(longest):
            count = 0
            for first in range(0, len(level), NODES_PER_STEP):
                last = min(first + NODES_PER_STEP, len(level))
                count = _expand(scoring, level, boards, first, last, seen, children, count)
                if (effort := effort + last - first + 200) >= NODES_PER_STEP:
                    effort = 0
                    yield None
            if not count:
                return
            for choice in children[:count, CHOICE][children[:count, HASH] == end][:1].tolist():
                path = [choice % 4]
                for earlier in reversed(choices):
                    path.append((choice := int(earlier[choice // 4])) % 4)
                yield tuple(reversed(path))
                return
            scores = children[:count, SCORE] * count + np.arange(count) * 7919 % count
            kept = np.flatnonzero(scores <= np.partition(scores, rank := min(breadth, count) - 1)[rank])[
                :breadth
            ]
            level, parents, boards = children.take(kept, axis=0), boards, stores[depth % 2]
            _make_boards(level, parents, boards)
            choices.append(level[:, CHOICE].astype(np.int32))


def wide_beam(shape: Shape, goal: Position) -> WideBeam | None:
    """It is compiled here, before any clock starts."""
    if shape.cells > LARGEST or min(shape) == 1:
        return None
    beams = WideBeam(shape, goal)
    list(beams.beam(np.array(goal), 1, 1))
    return beams


def _scoring_of(shape: Shape, goal: Position) -> Scoring:
    rows, columns = np.divmod(np.arange(shape.cells), shape.columns)
    home_rows, home_columns = np.divmod(np.argsort(goal), shape.columns)
    down, across = abs(home_rows[:, None] - rows), abs(home_columns[:, None] - columns)
    rim = (abs(2 * home_rows + 1 - shape.rows) + abs(2 * home_columns + 1 - shape.columns)) / (sum(shape) - 2)
    steps = down + across
    costs = (STEP * steps + SQUARE * (down**2 + across**2) + AWAY * (steps > 0)) * (1 + RIM * rim[:, None])

    y, x = np.mgrid[1 - shape.rows : shape.rows, 1 - shape.columns : shape.columns]
    pair_costs = [
        (gap * along < 0) * (CROSSING // (1 + abs(aside)) + CONFLICT * in_line * (aside == 0))
        + (abs(gap) == 1) * (APART * off + PARTED * (off > 0) + SWAPPED * (gap * along < 0))
        for along, aside in ((x, y), (y, x))
        for gap in range(-2, 3)
        for off in [abs(along - gap) + abs(aside)]
        for in_line in (0, 1)
    ]
    others = ~np.eye(shape.cells, dtype=bool)
    in_row, in_column = (
        np.nonzero((own[:, None] == own) & others)[1].reshape(shape.cells, -1)
        for own in (home_rows, home_columns)
    )
    gaps = [  # The blank is nobody's mate, and a gap of 0 costs nothing.
        np.clip(own[:, None] - own[mates], -2, 2) * (mates > 0)
        for own, mates in ((home_columns, in_row), (home_rows, in_column))
    ]
    salts = np.random.default_rng(0).integers(0, 1 << 63, (shape.cells, shape.cells))
    return Scoring(
        neighbours(shape),
        costs.round().astype(np.int32),
        salts * (np.arange(shape.cells) > 0)[:, None],
        np.hstack([in_row, in_column]).astype(np.uint8),
        (np.hstack([gaps[0] + 2, gaps[1] + 7]) * 2 * x.size + x.size // 2).astype(np.int32),
        np.ravel(pair_costs).astype(np.int16),
        rows * x.shape[1] + columns,
        (np.stack([down == 0, across == 0], axis=2) * x.size).astype(np.int32),
        shape.columns - 1,
    )


@inline
def _change(scoring: Scoring, board: Array, tile: int, source: int, target: int) -> int:
    change, cells = int64(scoring.costs[tile, target] - scoring.costs[tile, source]), len(scoring.places)
    for number in range(scoring.mates.shape[1]):
        line, mate = int64(number >= scoring.row_mates), board[cells + scoring.mates[tile, number]]
        kind = scoring.kinds[tile, number] - scoring.places[mate]
        change += scoring.pair_costs[
            uint64(kind + scoring.places[target] + scoring.in_line[tile, target, line])
        ]
        change -= scoring.pair_costs[
            uint64(kind + scoring.places[source] + scoring.in_line[tile, source, line])
        ]
    return change


@entry
def _expand(
    scoring: Scoring,
    level: Array,
    boards: Array,
    first: int,
    last: int,
    seen: Array,
    children: Array,
    count: int,
) -> int:
    """Add the children of these nodes that are not among the hashes `seen`. Return how many there now are."""
    start, mask = count, len(seen) - 1
    for parent in range(first, last):
        blank, back = (
            level[parent, BLANK],
            3 - level[parent, CHOICE] % 4 if level[parent, CHOICE] >= 0 else -1,
        )
        for move in range(4):
            source = scoring.neighbours[blank, move]
            if source >= 0 and move != back:
                tile = int64(boards[parent, source])
                children[count, SCORE] = level[parent, SCORE] + _change(
                    scoring, raw(boards[parent]), tile, source, blank
                )
                children[count, HASH] = (
                    level[parent, HASH] ^ scoring.salts[tile, source] ^ scoring.salts[tile, blank]
                )
                children[count, BLANK], children[count, CHOICE] = source, 4 * parent + move
                count += 1
    kept = start
    for child in range(start, count):
        prefetch(raw(seen), children[min(child + 16, count - 1), HASH] & mask)
        hashed = children[child, HASH]
        for field in range(FIELDS):
            children[kept, field] = children[child, field]
        kept += seen[hashed & mask] != hashed
        seen[hashed & mask] = hashed
    return kept


@entry
def _make_boards(level: Array, parents: Array, boards: Array) -> None:
    cells = boards.shape[1] // 2
    for node in range(len(level)):
        board, parent, source = raw(boards[node]), raw(parents[level[node, CHOICE] // 4]), level[node, BLANK]
        for at in range(2 * cells):
            board[at] = parent[at]
        blank, tile = parent[cells], parent[source]
        board[blank], board[source], board[cells + tile], board[cells] = tile, 0, blank, source
