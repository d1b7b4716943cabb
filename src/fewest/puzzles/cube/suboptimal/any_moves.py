"""Solves the cube in whatever moves are allowed, as any other permutation puzzle is solved."""

from collections.abc import Callable, Iterator

import numpy as np

from fewest.engine.suboptimal.insertion.solver import InsertionSolver
from fewest.groups.pieces import Pieces
from fewest.model.arrays import Array, Path, Position
from fewest.model.puzzle import Resources
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import STICKERS
from fewest.puzzles.cube.moveset import MoveSet


class AnyMoves:
    """`target` gives the stickers of the cube that a position is to become, if there is one."""

    def __init__(
        self, moveset: MoveSet, target: Callable[[Position], Array | None], resources: Resources
    ) -> None:
        paths = [
            (move,) * (2 if moveset.quarter_turns and move // 3 in moveset.half_layers else 1)
            for move in moveset.moves
        ]
        turns = moveset.permutations
        permutations = np.array(
            [turns[path[0]][turns[path[1]]] if path[1:] else turns[path[0]] for path in paths]
        )
        self._solver = InsertionSolver(
            Pieces(permutations, np.arange(STICKERS, dtype=np.uint8)), paths, resources
        )
        self._target = target

    def improve(self, position: Position) -> Iterator[Path | None]:
        target = self._target(position)
        homes = () if target is None else tuple(np.argsort(target)[stickers_in(np.array(position))].tolist())
        return self._solver.improve(homes) if homes else iter(())

    def load_tables(self) -> None:
        self._solver.load_tables()
