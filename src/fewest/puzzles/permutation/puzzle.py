"""A defined puzzle: its positions, its moves and its goal."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from fewest.groups.pieces import Pieces
from fewest.model.arrays import END, Array, Path, Position, permute_along
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Patch
from fewest.model.errors import InputError, OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import Heuristic, SuboptimalSolver, TableSet, TableSource, parse_doubtful_rows
from fewest.model.space import Space
from fewest.puzzles.metrics import counts_quarter_turns
from fewest.puzzles.permutation.definition import IGNORED, Definition, Orbit, Permutation, check_pieces
from fewest.puzzles.permutation.moveset import list_moves, read_moves
from fewest.puzzles.permutation.patterns.table_sets import pattern_table_sets
from fewest.puzzles.permutation.solvers import misplaced, read_heuristic
from fewest.puzzles.permutation.state_text import Palette, StateReader

DRAWN_COLUMNS = 12


@dataclass(frozen=True)
class PermutationPuzzle:
    """A position has a colour for each point."""

    definition: Definition
    orbits: tuple[Orbit, ...]  # As they are in the goal.
    moves: tuple[Permutation, ...]
    move_names: tuple[str, ...]
    metric: str
    default_seconds: ClassVar[float] = math.inf
    greatest_distance: ClassVar[float] = math.inf
    has_instant_subgoals: ClassVar[bool] = False
    quick_heuristics: ClassVar[Sequence[str]] = ("misplaced", "patterns")

    @classmethod
    def of(
        cls, definition: Definition, goal: object, metric: str | None, chosen: str | Iterable[str] | None
    ) -> "PermutationPuzzle":
        if definition.metric and metric not in (None, definition.metric):
            raise OptionError(f"--metric is for twisty puzzles. Leave it out for {definition.name}.")
        metric = definition.metric or ("quarter-turn" if counts_quarter_turns(metric) else "half-turn")
        is_solved = goal is None or (isinstance(goal, str) and goal.strip().lower() == "solved")
        definition = definition if is_solved else definition.one_way_up()
        moves = list_moves(definition, chosen, all_powers=metric == "half-turn")
        orbits = definition.orbits if is_solved else _read_goal(definition, goal)
        return cls(definition, orbits, tuple(moves), tuple(moves.values()), metric)

    def __hash__(self) -> int:
        return hash((self.name, self.move_names))

    @property
    def name(self) -> str:
        return self.definition.name

    @cached_property
    def identity(self) -> str:
        return f"permutation {self.metric} {self.move_names} {self.moves} {self.format(self.goal)}"

    @property
    def move_numbers(self) -> range:
        return range(len(self.moves))

    @cached_property
    def goal(self) -> Position:
        return self.palette.paint([list(orbit.solved) for orbit in self.orbits])

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.orbits, self.definition.orbits)

    @cached_property
    def reader(self) -> StateReader:
        return StateReader(self.definition)

    @cached_property
    def permutations(self) -> Array:
        return np.array(self.moves)

    @cached_property
    def pieces(self) -> Pieces:
        return _pieces(self.moves, self.goal)

    def parse(self, position: object) -> Position:
        try:
            return self.palette.paint(self.reader.read(position))
        except PositionError:
            if colours := self.palette.as_colours(position):
                return colours
            raise

    def parse_rows(self, positions: Any) -> Array:
        rows = np.zeros((len(positions), len(self.goal)), np.uint8)
        return parse_doubtful_rows(self.parse, positions, rows, np.arange(len(rows)))

    def format(self, position: Position) -> str:
        return self.palette.write(position)

    def solvable(self, rows: Array) -> Array:
        return np.array([self.pieces.reachable(row) is not False for row in rows], bool)

    def why_unsolvable(self, position: Position) -> str:
        return (
            f"No sequence of the moves of {self.name} takes this position to the goal. "
            "Check the position, --goal and --moves."
        )

    def doubt(self, position: Position) -> str | None:
        if self.pieces.are_distinct or self.pieces.reachable(np.array(position, np.uint8)):
            return None
        return "With these identical pieces, it is not known whether the position can reach the goal at all."

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        return permute_along(rows, self.permutations, paths), (
            (paths < len(self.moves)) | (paths == END)
        ).all(axis=1)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return self.pieces.random_rows(count, random)

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        return read_moves(self.definition, self.moves, text)

    def drawing(self, position: Position) -> Drawing:
        patches, top = [], 0
        for words, wanted in zip(self.palette.words(position), self.palette.words(self.goal), strict=True):
            seen = Counter[str]()
            for slot, word in enumerate(words):
                seen[word] += 1
                row, column = divmod(slot, DRAWN_COLUMNS)
                fill = AT_HOME if word == wanted[slot] else AWAY
                patches.append(Patch(f"{top} {word} {seen[word]}", column, top + row, fill, word))
            top += row + 1
        return Drawing.around(patches)

    def spell(self, position: Position, path: Path) -> list[str]:
        return [self.move_names[move] for move in path]

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        return {"Moves": " ".join(moves)}

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        return enumerate(map(bytes, np.frombuffer(state, np.uint8)[self.permutations]))

    def space(self) -> Space:
        return self.pieces.space()

    def lower_bound(self, position: Position) -> int:
        return misplaced(self, position)

    def table_sets(self, budget: int) -> Sequence[TableSet]:
        return pattern_table_sets(self.pieces, budget)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        return read_heuristic(self, ("patterns" if tuned else "misplaced") if name is None else name)

    def subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver:
        raise OptionError(f"There are no subgoals for {self.name}. Leave out --algorithm.")

    def quick_subgoals(self, source: TableSource, budget: int, threads: int) -> None:
        return None


@lru_cache(maxsize=16)
def _pieces(moves: tuple[Permutation, ...], goal: Position) -> Pieces:
    return Pieces(np.array(moves), np.array(goal, np.uint8))


def _read_goal(definition: Definition, goal: object) -> tuple[Orbit, ...]:
    """A goal may ignore more than the definition does, and never less."""
    orbits = []
    try:
        for orbit, pieces in zip(definition.orbits, StateReader(definition).read(goal), strict=True):
            spare = list(orbit.solved)
            for place, piece in enumerate(pieces):
                own = next((each for each in spare if each.label == piece.label), None)
                if own:
                    spare.remove(own)
                    pieces[place] = piece._replace(known=piece.known or own.known)
                elif piece.label != IGNORED:
                    raise PositionError(
                        f"In {orbit.name}, {excerpt(piece.label)} is no piece, or appears too often."
                    )
            if {each.label for each in spare} & {each.label for each in pieces} - {IGNORED}:
                raise PositionError(f"In {orbit.name}, ignore all of some identical pieces, or none.")
            orbits.append(orbit._replace(solved=tuple(pieces)))
            check_pieces(orbits[-1])
    except InputError as error:
        raise OptionError(f"The goal {excerpt(goal)} is no position of {definition.name}: {error}") from None
    return tuple(orbits)
