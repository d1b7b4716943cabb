"""Beam search for boards that are too large for tables. It scores how far tiles are from home, and how tangled.

Under Manhattan distance a beam locks tiles in early and gets stuck. This score prefers to keep all tiles loose, in the
right order, and near their neighbours in the goal. Its weights were fitted on random 7x7 boards.
A child's score follows from its parent's, which the beam of `frontier/` has no place for.
"""

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.engine.suboptimal.beam import BEAM_BYTES, NODES_PER_STEP
from fewest.model.arrays import Array, Path, Position
from fewest.puzzles.tiles.peeler import Peeler
from fewest.puzzles.tiles.shape import Shape, neighbours
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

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

TIE_BITS, NO_CHILD, AT_GOAL = 12, 1 << 62, -1 << 62
"""A child's rank is its score, with some bits of its hash below it to break ties."""

WIDEST_BYTES = 1_000_000_000
SHARED_FROM = 8192
"""A narrower depth is left to one thread, which also makes its result repeat."""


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


class Level(NamedTuple):
    """The nodes of one depth."""

    nodes: Array
    boards: Array


class WideBeam:
    def __init__(self, shape: Shape, goal: Position, budget: int = 0, threads: int = 1) -> None:
        self._shape, self._goal, self._scoring = shape, np.array(goal), _scoring_of(shape, goal)
        self._threads, usual_length = threads, shape.cells * sum(shape) // 2
        most_bytes = min(max(budget, BEAM_BYTES), WIDEST_BYTES)
        self.widest_beam = most_bytes // (4 * (usual_length + shape.cells) + 400)

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        with Workers(self._threads if breadth >= SHARED_FROM else 1) as workers:
            yield from self._beam(position, breadth, longest, workers)

    def _beam(self, position: Array, breadth: int, longest: int, workers: Workers) -> Iterator[Path | None]:
        scoring, cells = self._scoring, np.arange(len(position))
        start, end = (np.bitwise_xor.reduce(scoring.salts[each, cells]) for each in (position, self._goal))
        # A board is the tile in each cell, followed by the cell of each tile. Only differences of scores matter.
        board = np.concatenate([position, np.argsort(position)]).astype(np.uint8)
        level, choices = Level(np.array([[0, start, position.argmin(), -1]]), board[None]), list[Array]()
        seen, effort = allocate(1 << (8 * breadth).bit_length(), np.int64), 0
        all_ranks, nodes = np.empty(4 * breadth, np.int64), np.empty((2, breadth, FIELDS), np.int64)
        boards, guide = np.empty((2, breadth, len(board)), np.uint8), _Guide(self._shape, scoring, position)
        for depth in range(longest):
            ranks = all_ranks[: 4 * len(level.nodes)]
            expand = partial(_rank_children, scoring, level, seen, end, ranks)
            for count in workers.map(expand, _spans(len(level.nodes), workers.count)):
                if (effort := effort + count + 200) >= NODES_PER_STEP:
                    effort = 0
                    yield None
            if (best := ranks.min()) == AT_GOAL:
                yield _path_of(int(ranks.argmin()), choices)
                return
            if best == NO_CHILD or guide.pulls > MOST_PULLS:
                break
            pulled, last = guide.pulled(level, ranks), min(breadth, len(ranks)) - 1
            kept = np.flatnonzero(pulled <= min(np.partition(pulled, last)[last], NO_CHILD - 1))[:breadth]
            children = Level(nodes[depth % 2, : len(kept)], boards[depth % 2])
            make = partial(_make_children, scoring, level, ranks, kept, children)
            list(workers.map(make, _spans(len(kept), workers.count)))
            choices.append(kept.astype(np.int32))
            guide.watch(level := children, int(pulled.take(kept).argmin()), depth)
        if guide.depth >= 0:
            rest = Peeler(self._shape, tuple(self._goal.tolist()), tuple(guide.board.tolist())).solve()
            yield _path_of(guide.choice, choices[: guide.depth]) + rest


def _spans(count: int, threads: int) -> Iterator[tuple[int, int]]:
    parts = threads * -(-count // (threads * NODES_PER_STEP))
    return itertools.pairwise(count * part // parts for part in range(parts + 1))


def _path_of(choice: int, choices: list[Array]) -> Path:
    path = [choice % 4]
    for earlier in reversed(choices):
        path.append((choice := int(earlier[choice // 4])) % 4)
    return tuple(reversed(path))


class _Guide:
    """Keeps the best board so far, and frees a beam whose blank is caught where no move nearby gains."""

    def __init__(self, shape: Shape, scoring: Scoring, position: Array) -> None:
        self._costs, self._neighbours = scoring.costs, scoring.neighbours
        self._places = np.column_stack(np.divmod(np.arange(shape.cells), shape.columns))
        self.board, self.depth, self.choice, self.pulls = position, -1, 0, 0
        self._best = self._lately = math.inf
        self._since, self._pull = 0, np.zeros(0, np.int64)

    def pulled(self, level: Level, ranks: Array) -> Array:
        if not len(self._pull):
            return ranks
        return ranks + (self._pull[self._neighbours[level.nodes[:, BLANK]]].ravel() << TIE_BITS)

    def watch(self, level: Level, leader: int, depth: int) -> None:
        boards, cells = level.boards, len(self.board)
        score, blank, choice = level.nodes[leader, [SCORE, BLANK, CHOICE]].tolist()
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


def wide_beam(shape: Shape, goal: Position, budget: int, threads: int) -> WideBeam | None:
    """It is compiled here, before any clock starts."""
    if shape.cells > LARGEST or min(shape) == 1:
        return None
    beams = WideBeam(shape, goal, budget, threads)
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


@inline
def _hash_after(scoring: Scoring, level: Level, parent: int, source: int) -> int:
    tile = level.boards[parent, source]
    return (
        level.nodes[parent, HASH]
        ^ scoring.salts[tile, source]
        ^ scoring.salts[tile, level.nodes[parent, BLANK]]
    )


@entry
def _rank_children(
    scoring: Scoring, level: Level, seen: Array, goal_hash: int, all_ranks: Array, span: tuple[int, int]
) -> int:
    """By choice. Threads share `seen` without a lock, since a child that is kept twice does no harm."""
    (first, last), nodes, ranks, hashes, mask = span, level.nodes, raw(all_ranks), raw(seen), len(seen) - 1
    for parent in range(first, last):
        back = 3 - (nodes[parent, CHOICE] & 3) if nodes[parent, CHOICE] >= 0 else -1
        for move in range(4):
            source = scoring.neighbours[nodes[parent, BLANK], move]
            hashed = _hash_after(scoring, level, parent, max(source, 0))
            ranks[4 * parent + move] = hashed if (source >= 0) & (move != back) else NO_CHILD
    for choice in range(4 * first, 4 * last):
        prefetch(hashes, ranks[min(choice + 32, 4 * last - 1)] & mask)
        parent, hashed, ranks[choice] = choice >> 2, ranks[choice], NO_CHILD
        if (hashed != NO_CHILD) & (hashes[hashed & mask] != hashed):
            hashes[hashed & mask], blank = hashed, nodes[parent, BLANK]
            board, source = raw(level.boards[parent]), scoring.neighbours[blank, choice & 3]
            score = nodes[parent, SCORE] + _change(scoring, board, int64(board[source]), source, blank)
            ranks[choice] = AT_GOAL if hashed == goal_hash else score << TIE_BITS | hashed >> 63 - TIE_BITS
    return last - first


@entry
def _make_children(
    scoring: Scoring, level: Level, ranks: Array, kept: Array, children: Level, span: tuple[int, int]
) -> None:
    cells, nodes = level.boards.shape[1] // 2, children.nodes
    for child in range(span[0], span[1]):
        choice = nodes[child, CHOICE] = kept[child]
        board, parent = raw(children.boards[child]), raw(level.boards[choice >> 2])
        blank = parent[cells]
        source = nodes[child, BLANK] = scoring.neighbours[blank, choice & 3]
        nodes[child, SCORE] = ranks[choice] >> TIE_BITS
        nodes[child, HASH] = _hash_after(scoring, level, choice >> 2, source)
        for at in range(2 * cells):
            board[at] = parent[at]
        tile = parent[source]
        board[blank], board[source], board[cells + tile], board[cells] = tile, 0, blank, source
