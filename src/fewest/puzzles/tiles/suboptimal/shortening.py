"""Ever shorter solutions for boards that are too large for tables."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fewest.model.arrays import Path, Position, as_rows
from fewest.model.kernel import ROOT, WorkUnit
from fewest.model.option_names import option
from fewest.model.puzzle import Resources
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD
from fewest.puzzles.tiles.additive.table_sets import additive_table_sets
from fewest.puzzles.tiles.peeler import Peeler
from fewest.puzzles.tiles.shape import Shape

LONGEST_SHORTENED = 200_000
"""Beyond this, the time that a user would wait saves too small a share of the moves."""

BYTES_PER_MOVE = 60
"""On its way to the user, a solution is held as numbers, as names and as text."""

SPARE_BYTES = 150_000_000
"""The part of what is set aside for the process itself that a search without tables leaves unused."""

REMAINDER_CELLS, REMAINDER_BREADTH = 25, 4000
STRETCHES = (16, 24, 32, 40, 48, 64)
NODES_PER_STRETCH = 300_000
STRETCHES_PER_SOLUTION = 100


@dataclass(frozen=True)
class LineSolver:
    shape: Shape
    goal: Position
    resources: Resources

    def improve(self, position: Position) -> Iterator[Path | None]:
        peeler = Peeler(self.shape, self.goal, position)
        for _ in peeler.peel(4):
            if peeler.length * BYTES_PER_MOVE > self.resources.budget + SPARE_BYTES:
                warnings.warn(
                    f"A solution of this board does not fit in the memory allowed. Raise {option('memory')}.",
                    stacklevel=2,
                )
                return
            yield None
        best = peeler.solve()
        yield best
        if self.shape.cells <= LARGEST_BOARD or len(best) > LONGEST_SHORTENED or min(self.shape) == 1:
            return
        for path in self._finish_by_beam(position):
            best = min(best, path or best, key=len)
            yield path
        for length in STRETCHES:
            for path in _shorten(self.shape, position.index(0), best, length):
                best = path or best
                yield path

    def _finish_by_beam(self, position: Position) -> Iterator[Path | None]:
        peeler = Peeler(self.shape, self.goal, position)
        yield from peeler.peel(REMAINDER_CELLS)
        shape, goal, rest = peeler.remainder()
        if rest != goal:
            source, budget, threads = self.resources
            beams = additive_table_sets(shape, goal, budget)[0].load(source, threads).beams()
            for ending in beams.beam(as_rows([rest])[0], REMAINDER_BREADTH, LONGEST_SHORTENED):
                yield ending and peeler.path + ending


def _shorten(shape: Shape, blank: int, path: Path, length: int) -> Iterator[Path | None]:
    """Solve each stretch of so many moves again, optimally if that is quick."""
    moves, start, tried = list(path), 0, 0
    while start < len(moves):
        stretch = moves[start : start + length]
        shorter = _shortcut(shape, blank, stretch)
        if shorter is None:
            blank += sum(shape.offsets[move] for move in stretch[: length // 3])
            start += length // 3
        else:
            moves[start : start + length] = shorter
        tried += 1
        yield tuple(moves) if tried % STRETCHES_PER_SOLUTION == 0 or start >= len(moves) else None


def _shortcut(shape: Shape, blank: int, stretch: list[int]) -> Path | None:
    """What a stretch does depends only on where the blank starts, so it is solved on the cells near its way."""
    from fewest.puzzles.tiles.large.kernel import COLUMN_STEPS, ROW_STEPS, LargeBoardKernel

    way = np.cumsum(
        [divmod(blank, shape.columns), *zip(ROW_STEPS[stretch], COLUMN_STEPS[stretch], strict=True)], axis=0
    )
    first, last = np.maximum(way.min(axis=0) - 1, 0), np.minimum(way.max(axis=0) + 2, shape)
    part = Shape(*(last - first).tolist())
    cells = (way - first) @ (part.columns, 1)
    before = np.roll(np.arange(math.prod(part)), cells[0])
    after = before.tolist()
    for here, there in zip(cells.tolist(), cells[1:].tolist(), strict=False):
        after[here], after[there] = after[there], 0
    kernel, nodes = LargeBoardKernel(part, tuple(after)), NODES_PER_STRETCH
    for bound in range(kernel.estimate(before), len(stretch), 2):
        outcome = kernel.search(WorkUnit(before, ROOT, bound, nodes))
        nodes -= outcome.expanded
        if outcome.solutions or nodes <= 0:
            return next(iter(outcome.solutions), None)
    return None
