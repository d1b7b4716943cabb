"""A PSVN file that is a sliding-tile board in disguise gets the board's own solvers."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from fewest.model.arrays import FIRST_WIDE, Path, Position
from fewest.model.drawing import Drawing
from fewest.model.errors import PositionError
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import BasicNotation, Puzzle
from fewest.model.reader import Reader
from fewest.puzzles.psvn.puzzle import psvn_puzzle, without_assurances
from fewest.puzzles.psvn.rules import PsvnRules
from fewest.puzzles.psvn.system import ANY, VALUES
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD
from fewest.puzzles.tiles.notation import TileNotation
from fewest.puzzles.tiles.rules import TileRules
from fewest.puzzles.tiles.shape import DIRECTIONS, OFF_BOARD, Shape, neighbours
from fewest.puzzles.tiles.solvers import TileSolvers


def psvn_reader(path: str, goal: object, metric: str | None) -> Reader:
    puzzle = psvn_puzzle(path, goal, metric)
    return _PsvnReader(_as_board(puzzle) or puzzle, without_assurances(puzzle))


@dataclass(frozen=True)
class _PsvnReader(Reader):
    general: Any = None

    def read(self, position: object) -> tuple[Puzzle, Position]:
        """A state may be no board after all, or may break what the file says is known to hold."""
        parsed = self.general.notation.parse(position)
        with contextlib.suppress(PositionError):
            if len(set(parsed)) == len(parsed) or isinstance(self.named().rules, PsvnRules):
                return super().read(position)
        return self.general, parsed


@dataclass(frozen=True)
class _BoardRules(TileRules):
    metric = PsvnRules.metric

    @property
    def traits(self) -> Any:
        return TileRules(self.shape, self.goal).traits

    def why_unsolvable(self, position: Position) -> str:
        return "The state has the wrong parity, as if two tiles had been lifted out and swapped."


@dataclass(frozen=True)
class _BoardNotation(BasicNotation):
    """The blank is value 0, so positions are the same. Only the moves are numbered differently."""

    general: Any
    rules: TileRules
    moves: tuple[tuple[int, int], ...]  # By rule: the blank's cell and its move.
    action_names = DIRECTIONS

    def parse(self, position: object) -> Position:
        return TileNotation(self.rules).parse(list(self.general.parse(position)))

    def format(self, position: Position) -> str:
        return self.general.format(position)

    def spell(self, position: Position, path: Path) -> list[str]:
        blank, moves = position.index(0), []
        for move in path:
            moves.append(FIRST_WIDE + self.moves.index((blank, move)))
            blank = self.rules.beside[blank][move]
        return self.general.spell(position, tuple(moves))

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        written = self.general.read_moves(position, text, directions)
        return written._replace(paths=[(self.moves[move - FIRST_WIDE][1],) for (move,) in written.paths])

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        return TileNotation(self.rules).drawing(position)


def _as_board(puzzle: Puzzle) -> Puzzle | None:
    """Each rule must swap the first value with a neighbour on a grid, at a cost of 1, and each such swap be a rule."""
    assert isinstance(puzzle.rules, PsvnRules)
    psvn, cells, swaps = puzzle.rules.psvn, len(puzzle.rules.goal), list[tuple[int, int]]()
    if len(psvn.goals) > 1 or sorted(psvn.goals[0].tests) != list(range(cells)) or cells > LARGEST_BOARD:
        return None
    for rule in psvn.rules:
        if (
            sorted(rule.tests) != [ANY] * (cells - 1) + [0]
            or rule.equals != tuple(range(cells))
            or rule.cost != 1
        ):
            return None
        blank = rule.tests.index(0)
        results, source = list(range(VALUES, VALUES + cells)), (rule.results[blank] - VALUES) % cells
        results[blank], results[source] = VALUES + source, 0
        swaps.append((blank, source) if list(rule.results) == results else (0, 0))
    for shape in (Shape(rows, cells // rows) for rows in range(2, cells) if cells % rows == 0):
        beside = neighbours(shape).tolist()
        moves = {
            (blank, beside[blank][move]): (blank, move)
            for blank, move in np.argwhere(neighbours(shape) != OFF_BOARD).tolist()
        }
        if set(swaps) == moves.keys():
            rules = _BoardRules(shape, psvn.goals[0].tests)
            notation: Any = _BoardNotation(puzzle.notation, rules, tuple(map(moves.__getitem__, swaps)))
            return Puzzle(rules, notation, TileSolvers(shape, rules.goal), shows_cost=True)
    return None
