"""Beam search for boards that are too large for tables. It scores how far tiles are from home, and how tangled.

Under Manhattan distance a beam locks tiles in early and gets stuck. This score prefers to keep all tiles loose, in the
right order, and near their neighbours in the goal. Its weights were fitted on random 7x7 boards.
A child's score follows from its parent's, which the beam of `frontier/` has no place for.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.engine.suboptimal.beam import BEAM_BYTES, NODES_PER_STEP
from fewest.model.arrays import Array, Path, Position
from fewest.puzzles.tiles.peeler import Peeler
from fewest.puzzles.tiles.shape import Shape, neighbours

LARGEST = 256
"""A board is held in bytes."""

PATIENCE, PULL, MOST_PULLS = 30, 300, 3
"""After so many depths without a gain, the blank is drawn to a tile that is far from home, by this much for each step.
If so many such pulls in a row gain nothing, the line solver finishes."""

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
        self._shape, self._goal, self._scoring = shape, np.array(goal), _scoring_of(shape, goal)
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
        guide = _Guide(self._shape, scoring, position)
        for depth in range(longest):
            count = 0
            for first in range(0, len(level), NODES_PER_STEP):
                last = min(first + NODES_PER_STEP, len(level))
                count = _expand(scoring, level, boards, first, last, seen, children, count)
                if (effort := effort + last - first + 200) >= NODES_PER_STEP:
                    effort = 0
                    yield None
            for choice in children[:count, CHOICE][children[:count, HASH] == end][:1].tolist():
                yield _path_of(choice, choices)
                return
            if not count or guide.pulls > MOST_PULLS:
                break
            scores = guide.scores(children[:count]) * count + np.arange(count) * 7919 % count
            rank = min(breadth, count) - 1
            kept = np.flatnonzero(scores <= np.partition(scores, rank)[rank])[:breadth]
            level, parents, boards = children.take(kept, axis=0), boards, stores[depth % 2]
            _make_boards(level, parents, boards)
            choices.append(level[:, CHOICE].astype(np.int32))
            guide.watch(level, boards, depth)
        if guide.depth >= 0:
            rest = Peeler(self._shape, tuple(self._goal.tolist()), tuple(guide.board.tolist())).solve()
            yield _path_of(guide.choice, choices[: guide.depth]) + rest


def _path_of(choice: int, choices: list[Array]) -> Path:
    path = [choice % 4]
    for earlier in reversed(choices):
        path.append((choice := int(earlier[choice // 4])) % 4)
    return tuple(reversed(path))


class _Guide:
    """Keeps the best board so far, and frees a beam whose blank is caught where no move nearby gains."""

    def __init__(self, shape: Shape, scoring: Scoring, position: Array) -> None:
        self._costs, self._places = (
            scoring.costs,
            np.column_stack(np.divmod(np.arange(shape.cells), shape.columns)),
        )
        self.board, self.depth, self.choice, self.pulls = position, -1, 0, 0
        self._best = self._lately = math.inf
        self._since, self._pull = 0, np.zeros(0, np.int64)

    def scores(self, nodes: Array) -> Array:
        return nodes[:, SCORE] + self._pull[nodes[:, BLANK]] if len(self._pull) else nodes[:, SCORE]

    def watch(self, level: Array, boards: Array, depth: int) -> None:
        leader, cells = int(self.scores(level).argmin()), len(self.board)
        score, blank, choice = level[leader, [SCORE, BLANK, CHOICE]].tolist()
        if score < self._best:
            self._best, self.pulls = score, 0
            self.board, self.depth, self.choice = boards[leader, :cells].copy(), depth, choice
        self._lately, self._since = (score, 0) if score < self._lately else (self._lately, self._since + 1)
        if len(self._pull) and (not self._pull[blank] or self._since > PATIENCE):
            self._pull, self._lately, self._since = self._pull[:0], math.inf, 0
        elif self._since > PATIENCE:
            board, steps = boards[leader, :cells], abs(self._places - self._places[blank]).sum(axis=1)
            target = (self._costs[board, np.arange(cells)] * (board > 0) * np.minimum(steps, 6)).argmax()
            self._pull, self._since = PULL * abs(self._places - self._places[target]).sum(axis=1), 0
            self.pulls += 1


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
    crossing = (
        CROSSING * max(sum(shape), 14) // 14
    )  # Beyond the 7x7, tangles that are left cost more to undo.
    pair_costs = [
        (gap * along < 0) * (crossing // (1 + abs(aside)) + CONFLICT * in_line * (aside == 0))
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
