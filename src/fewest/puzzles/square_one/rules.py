"""The rules of the Square-1.

A position has 24 *wedges* of 30 degrees, clockwise from the cut on the top and then on the bottom, and lastly 1 if the
middle layer is not square. A corner fills two wedges: its number from 0 to 7, and then `SECOND`. Edges are 8 to 15.
The move 12a + b is the turn (a,b), and move 0 is the twist.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fewest.model.arrays import END, Array, Path, Position
from fewest.model.extras import Ends
from fewest.model.graph import Edges
from fewest.model.rules import BasicRules
from fewest.model.space import Space, UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait

TWIST_METRIC, FACE_TURN, WCA = "twist", "face-turn", "wca"
WEDGES, LAYER, MIDDLE, FIRST_EDGE, SECOND, TWIST = 24, 12, 24, 8, 16, 0
BEFORE_CUTS = [5, 11, 17, 23]
POSITIONS = 3678 * 2 * 40320**2

MOVES = np.array(
    [
        [*np.roll(range(LAYER), a), *np.roll(range(LAYER, WEDGES), b), MIDDLE]
        for a in range(LAYER)
        for b in range(LAYER)
    ]
)
MOVES[TWIST, 6:18] = np.roll(MOVES[TWIST, 6:18], 6)


def is_aligned(rows: Array) -> Array:
    return np.logical_and.reduce(rows[..., BEFORE_CUTS] >= FIRST_EDGE, axis=-1)


def after(rows: Array, moves: Array) -> Array:
    """Each row after its move, or as it is after `END`."""
    moved = np.take_along_axis(rows, MOVES[moves % END], axis=1)
    moved[:, MIDDLE] ^= (moves == TWIST).astype(rows.dtype)
    return np.where(moves[:, None] == END, rows, moved)


@dataclass(frozen=True)
class SquareOneRules(BasicRules):
    metric: str
    goal: Position
    allowed: tuple[frozenset[int], ...]  # By place: what the goal lets lie there.
    name: ClassVar[str] = "square-1"

    @property
    def identity(self) -> str:
        return f"square-1 {self.metric} {list(map(sorted, self.allowed))}"

    @property
    def traits(self) -> Trait:
        return Trait.INVERSES if self.metric == TWIST_METRIC else PLAIN_MOVES

    @cached_property
    def move_numbers(self) -> list[int]:
        return [move for move in range(len(MOVES)) if self.metric != FACE_TURN or 0 in divmod(move, LAYER)]

    @property
    def greatest_distance(self) -> float:
        """Found by Masonjones (2005) and Shuang Chen (2017)."""
        is_cube = np.flatnonzero(np.equal(self.goal, SECOND)).tolist() == [1, 4, 7, 10, 14, 17, 20, 23]
        return {TWIST_METRIC: 13, FACE_TURN: 31}.get(self.metric, np.inf) if is_cube else np.inf

    def action_costs(self, rows: Array) -> Array:
        return self._costs[self.move_numbers]

    def move_cost(self, state: bytes, move: int) -> int:
        return int(self._costs[move])

    def path_costs(self, rows: Array, paths: Array) -> Array:
        return self._costs[paths].sum(axis=1)

    def as_hinted(self, edges: Edges) -> Edges:
        prepares = (edges.costs == 0) & ~self.at_goal(edges.children)
        children = after(edges.children, np.where(prepares, TWIST, END))
        return edges._replace(children=children, costs=edges.costs + prepares)

    def at_goal(self, rows: Array) -> Array:
        return np.logical_and.reduce(self._fits[np.arange(WEDGES + 1), rows], axis=1)

    def is_goal(self, state: bytes) -> bool:
        return all(map(frozenset.__contains__, self.allowed, state))

    def ends(self, row: Array) -> Ends:
        return Ends(row[None], self._goals)

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        legal = np.logical_and.reduce(np.isin(paths, [*self.move_numbers, END]), axis=1)
        for moves in np.where(paths < len(MOVES), paths, END).T:
            rows = after(rows, moves)
            legal &= is_aligned(rows)
        return rows, legal

    def children(self, rows: Array) -> tuple[Array, Array]:
        children = rows.take(MOVES[self.move_numbers], axis=1)
        children[:, TWIST, MIDDLE] ^= 1
        legal = is_aligned(children)
        return np.where(legal[:, :, None], children, rows[:, None]), legal

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        edges = self.edges(np.frombuffer(state, np.uint8)[None])
        return zip(edges.moves.tolist(), map(bytes, edges.children), strict=True)

    def wastes_turns(self, path: Path) -> bool:
        """Two twists in a row, or two turns that one move could make."""
        return any(
            (one == TWIST) == (other == TWIST)
            and (self.metric != FACE_TURN or one == TWIST or (one < LAYER) == (other < LAYER))
            for one, other in itertools.pairwise(path)
        )

    def solvable(self, rows: Array) -> Array:
        return np.ones(len(rows), bool)

    def why_unsolvable(self, position: Position) -> str:
        raise AssertionError("Every position can be solved.")

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        """Pieces that the goal describes alike change places at random."""
        rows = super().random_goals(count, random)
        for kind in sorted(set(self.allowed[:WEDGES]), key=sorted):
            places = [place for place, each in enumerate(self.allowed[:WEDGES]) if each == kind]
            rows[:, places] = random.permuted(rows[:, places], axis=1)
        rows[:, MIDDLE] = random.choice(sorted(self.allowed[MIDDLE]), count)
        return rows

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        """All orders of the pieces are alike, and those with a corner across a cut are drawn again."""
        rows = np.zeros((0, WEDGES + 1), np.uint8)
        while len(rows) < count:
            pieces = random.permuted(
                np.tile(np.arange(SECOND, dtype=np.uint8), (4 * count, 1)), axis=1
            ).ravel()
            widths = 1 + (pieces < FIRST_EDGE)
            wedges = np.full(widths.sum(), SECOND, np.uint8)
            wedges[np.cumsum(widths) - widths] = pieces
            drawn = np.column_stack(
                [wedges.reshape(-1, WEDGES), random.integers(2, size=4 * count, dtype=np.uint8)]
            )
            rows = np.concatenate([rows, drawn[is_aligned(drawn)]])
        return rows[:count]

    def space(self) -> Space:
        if self._goals is None:
            raise UncountableError(
                "The Square-1's positions are counted only for a whole goal. Leave it out."
            )
        return Space.by_edges(self._goals, self.edges, POSITIONS)

    @cached_property
    def _goals(self) -> Array | None:
        if any(len(each) > 1 for each in self.allowed[:WEDGES]):
            return None
        return np.array([(*self.goal[:WEDGES], middle) for middle in sorted(self.allowed[MIDDLE])], np.uint8)

    @cached_property
    def _fits(self) -> Array:
        return np.array([[value in each for value in range(SECOND + 1)] for each in self.allowed])

    @cached_property
    def _costs(self) -> Array:
        return (np.arange(END + 1) < (1 if self.metric == TWIST_METRIC else END)).astype(np.int64)
