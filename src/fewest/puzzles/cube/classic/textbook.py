"""The cube under the textbook IDA*. No face turns twice running, and opposite faces turn in one order.

`state` has a frame for each depth: the automaton's state, each piece's location, and two coordinates for
each table that is looked up.
"""

from typing import NamedTuple

import numpy as np

from fewest.compiled.policy import implements, inline
from fewest.engine.ida import textbook
from fewest.engine.ida.textbook import TextbookKernel
from fewest.model.arrays import Array, Path
from fewest.model.kernel import NO_BOUND
from fewest.model.table_sets import TableSource
from fewest.puzzles.cube.classic.formulas import MOVED_BY_A_TURN, TABLE_BYTES, formula_costs
from fewest.puzzles.cube.coordinates import (
    EDGE,
    HOME,
    MOVE_COUNT,
    MOVED,
    Coordinate,
    locations_of,
    pair_table,
)
from fewest.puzzles.cube.cubies import conjugate, moves_seen_from, rotation_to_top
from fewest.puzzles.cube.moveset import MUST_REPEAT, START
from fewest.puzzles.cube.rules import CubeRules
from fewest.tables.memory import allocate

PIECES = len(HOME)
STATE, LOCATIONS, COORDINATES = 0, 1, 1 + PIECES
FRAME = COORDINATES + 12
UNIT_NODES = 100_000


class Lookup(NamedTuple):
    """A table over two coordinates, read with one face on top."""

    table: str
    first: Coordinate
    second: Coordinate
    top: int = 0


class TextbookCube(NamedTuple):
    automaton: Array
    costs: Array  # By piece and location. Empty where tables are used.
    divisor: int
    values: Array
    starts: Array  # By lookup: where its table starts.
    widths: Array
    after: Array  # By lookup and its two coordinates, then value and move.


class TextbookCubeKernel(TextbookKernel):
    def __init__(self, rules: CubeRules, kind: str, source: TableSource, threads: int) -> None:
        self._rules, self._lookups = rules, _lookups(kind)
        self.tables = sizes = TABLE_BYTES.get(kind, {})
        starts = dict(zip(sizes, np.cumsum([0, *sizes.values()]), strict=False))
        values = allocate(sum(sizes.values()), np.uint8)
        for name, first, second, _ in (lookup for lookup in self._lookups if lookup.top == 0):
            pair_table(name, first, second, source, threads, values[starts[name] :][: sizes[name]])
        coordinates = [
            (each, lookup.top) for lookup in self._lookups for each in (lookup.first, lookup.second)
        ]
        after = np.zeros(
            (len(coordinates), max((len(each) for each, _ in coordinates), default=0), MOVE_COUNT), np.uint16
        )
        for table, (coordinate, top) in zip(after, coordinates, strict=True):
            table[: len(coordinate)] = coordinate.table[:, moves_seen_from(top)]
        # Each count is the same for a cube and its inverse, and locations are the inverse's bytes.
        costs = (
            np.tile(formula_costs(kind), 2) if kind in MOVED_BY_A_TURN else np.zeros((0, 2 * EDGE), np.int64)
        )
        data = TextbookCube(
            rules.moveset.automaton,
            costs,
            MOVED_BY_A_TURN.get(kind, 1),
            values,
            np.array([starts[lookup.table] for lookup in self._lookups], np.int64),
            np.array([len(lookup.second) for lookup in self._lookups], np.int64),
            after,
        )
        super().__init__(data, kind, UNIT_NODES, FRAME)

    def encode(self, positions: Array) -> Array:
        cubes = self._rules.relative(positions)
        columns = [np.full(len(cubes), START), locations_of(cubes)]
        for _, first, second, top in self._lookups:
            seen = locations_of(conjugate(cubes, rotation_to_top(top)))
            columns += [first.of(seen), second.of(seen)]
        return np.column_stack(columns).astype(np.int64)

    def automaton(self) -> Array:
        return self._rules.moveset.automaton

    def is_goal(self, position: Array) -> bool:
        return tuple(position.tolist()) == self._rules.goal

    def moves_after(self, position: Array, path: Path) -> int:
        automaton, state, later = self._rules.moveset.automaton, START, 0
        for move in path:
            later += int((automaton[state, move + 1 :] >= 0).sum())
            state = automaton[state, move]
        return later


def _lookups(kind: str) -> list[Lookup]:
    names = list(TABLE_BYTES.get(kind, ()))
    if kind == "one-side":
        corners, edges = Coordinate(range(4), False, True), Coordinate(range(8, 12), False, True)
        return [Lookup(names[0], corners, edges, face) for face in range(6)]
    if kind == "korf":
        # Six edges are two triples. Pairs that share a slot stay unused, and keep the index a product.
        triples = [Coordinate(range(first, first + 3), True, True) for first in range(8, 20, 3)]
        pairs = [
            (Coordinate(range(8), True, False), Coordinate(range(8), False, True)),
            triples[:2],
            triples[2:],
        ]
        return [Lookup(name, pair[0], pair[1]) for name, pair in zip(names, pairs, strict=True)]
    return []


@implements(textbook.set_up, TextbookCube)
def set_up(data: TextbookCube, state: Array, position: Array) -> int:
    for word in range(len(position)):
        state[word] = position[word]
    return _estimate(data, state, 0, NO_BOUND)


@implements(textbook.judge_children, TextbookCube)
def judge_children(data: TextbookCube, state: Array, depth: int, room: int) -> tuple[int, int, int]:
    frame = depth * FRAME
    fitting, tried, least = 0, 0, NO_BOUND
    for move in range(MOVE_COUNT):
        if data.automaton[state[frame + STATE], move] >= 0:
            _make_move(data, state, frame, move, len(data.costs))
            estimate = _estimate(data, state, frame + FRAME, room)
            fitting, tried = fitting | (estimate <= room) << move, tried + 1
            least = min(least, NO_BOUND if estimate <= room else estimate)
    return fitting, tried, least


@implements(textbook.descend, TextbookCube)
def descend(data: TextbookCube, state: Array, depth: int, move: int) -> bool:
    _make_move(data, state, depth * FRAME, move, PIECES)
    child = (depth + 1) * FRAME
    solved = (state[child + STATE] - 1) % 3 != MUST_REPEAT
    for piece in range(PIECES):
        solved &= state[child + LOCATIONS + piece] == HOME[piece]
    return solved


@implements(textbook.ascend, TextbookCube)
def ascend(data: TextbookCube, state: Array, depth: int) -> None:
    """Each depth has its own frame, so there is nothing to undo."""


@inline
def _make_move(data: TextbookCube, state: Array, frame: int, move: int, pieces: int) -> None:
    child = frame + FRAME
    state[child + STATE] = data.automaton[state[frame + STATE], move]
    for piece in range(pieces):
        state[child + LOCATIONS + piece] = MOVED[state[frame + LOCATIONS + piece], move]
    for number in range(len(data.after)):
        state[child + COORDINATES + number] = data.after[number, state[frame + COORDINATES + number], move]


@inline
def _estimate(data: TextbookCube, state: Array, frame: int, room: int) -> int:
    count = 0
    for piece in range(len(data.costs)):
        count += data.costs[piece, state[frame + LOCATIONS + piece]]
    estimate = (count + data.divisor - 1) // data.divisor
    for lookup in range(len(data.starts)):
        if estimate <= room:
            first = state[frame + COORDINATES + 2 * lookup]
            second = state[frame + COORDINATES + 2 * lookup + 1]
            estimate = max(estimate, data.values[data.starts[lookup] + first * data.widths[lookup] + second])
    return estimate
