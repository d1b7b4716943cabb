"""A puzzle is three things: its rules, its notation and its solvers. A caller takes the one that it needs."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from fewest.model.arrays import Array, Path, Position
from fewest.model.drawing import Drawing
from fewest.model.errors import OptionError
from fewest.model.moves import Niss, WrittenMoves
from fewest.model.option_names import option
from fewest.model.rules import Rules, cost_of
from fewest.model.table_sets import Heuristic, TableSource


class Convention(NamedTuple):
    """How another program holds positions and numbers moves."""

    actions: Mapping[str, int]  # Its names in its order, each with our action.
    write: Callable[[Array], Array] = np.copy
    read: Callable[[Array], Array] = np.asarray  # It gives rows as the notation reads them.


class Notation(Protocol):
    """How people write and see positions and moves. Whatever it gives out, it must read back."""

    @property
    def action_names(self) -> Sequence[str]:
        """Names that do not depend on the position, in the order of the rules' `move_numbers`."""

    def layouts(self) -> Mapping[str, Callable[[], Convention]]:
        """By name, how other programs hold this puzzle in arrays."""

    def parse(self, position: object) -> Position:
        """Read text, nested lists or an array, or raise `PositionError`."""

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        """Read many positions at once, if it can: their rows, and which of those are sound."""

    def format(self, position: Position) -> str: ...

    def export(self, rows: Array) -> Array:
        """Rows as the user gets them."""

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves: ...

    def read_niss(self, position: Position, text: str) -> Niss:
        """Read moves in which parentheses hold those that were made on the inverse."""

    def spell(self, position: Position, path: Path) -> list[str]:
        """The name of each move."""

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        """Spelled moves for a person to read, by the label of each line."""

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        """`path` led here from the start, and may have changed how the puzzle is held."""


class BasicNotation:
    """A start for a notation, with the same kind of defaults."""

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        return None

    def layouts(self) -> Mapping[str, Callable[[], Convention]]:
        return {}

    def export(self, rows: Array) -> Array:
        return rows

    def read_niss(self, position: Position, text: str) -> Niss:
        raise OptionError(f"This puzzle has no inverse position. Leave out {option('niss')}.")

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        return {"Moves": " ".join(moves)}


@runtime_checkable
class BlockNotation(Protocol):
    """A notation that also writes many rows at once, in letters, digits, spaces and slashes. Files of its positions
    are solved by the block. Its rules may have no free turns, and no name for the goal that is reached."""

    def format_many(self, rows: Array) -> list[str]: ...

    def spell_many(self, rows: Array, paths: Array) -> list[str]:
        """Each path's moves, with spaces between them."""


class Resources(NamedTuple):
    """What a solver may use for its tables."""

    source: TableSource
    budget: int
    threads: int


class SuboptimalSolver(Protocol):
    """Solves a position quickly, though not in the fewest moves."""

    def improve(self, position: Position) -> Iterator[Path | None]:
        """Yield solutions, and None after every few milliseconds of work without one."""


@runtime_checkable
class GrowingSolver(Protocol):
    """A suboptimal solver that builds its best tables only as searches give it the time."""

    def load_tables(self) -> None:
        """Load or build them now."""


class Solvers(Protocol):
    """The ways to solve the puzzle."""

    @property
    def default_seconds(self) -> float:
        """The time limit if none is given. It is finite where most positions are too hard to prove."""

    @property
    def hard_distance(self) -> float:
        """A proof at this distance takes many seconds with any tables. It is infinite where that is not known."""

    @property
    def quick_heuristics(self) -> Sequence[str]:
        """The heuristics that need no large table, from the weakest to the strongest."""

    @property
    def paths_meet(self) -> bool:
        """Whether they meet so often that the default search must remember its states, where IDA* would never end."""

    @property
    def runs_anywhere(self) -> bool:
        """Whether its IDA* can run on a GPU and on a cluster."""

    def lower_bound(self, position: Position) -> int:
        """A bound that needs no table."""

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        """The heuristic of this name. Without one: the tuned tables, or else a simple textbook heuristic."""

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        """The solver behind the algorithm `subgoals`, and behind a time limit where there is no quick one."""

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver | None:
        """A solver that is cheap enough to give every hard search an upper bound."""

    def instant_solution(self, position: Position) -> Path | None:
        """A solution that needs neither tables nor compiling, for when Ctrl-C has come."""

    def scrambler(self, resources: Resources) -> Callable[[Position], str] | None:
        """Writes a position as moves that make it, for a puzzle that cannot be set up by hand."""

    def dealer(self, resources: Resources) -> "Dealer | None":
        """Makes positions, for a puzzle whose positions do not all have the same pieces."""


class Dealer(Protocol):
    def deal(self, distance: int | None, random: "np.random.Generator") -> Iterator[Array | None]:
        """Yield solvable rows without end, and None after every few milliseconds of work without one."""


class NoSolutions:
    def improve(self, position: Position) -> Iterator[Path | None]:
        return iter(())


class BasicSolvers:
    """A start for solvers. Each default is right for a puzzle that has nothing better."""

    @property
    def hard_distance(self) -> float:
        return math.inf

    @property
    def paths_meet(self) -> bool:
        return False

    @property
    def runs_anywhere(self) -> bool:
        return not self.paths_meet

    @property
    def default_seconds(self) -> float:
        return math.inf

    def lower_bound(self, position: Position) -> int:
        return 0

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return NoSolutions()

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver | None:
        return None

    def instant_solution(self, position: Position) -> Path | None:
        return None

    def scrambler(self, resources: Resources) -> Callable[[Position], str] | None:
        return None

    def dealer(self, resources: Resources) -> Dealer | None:
        return None


SETTINGS = {
    "puzzle": "name",
    "goal": "goal",
    "metric": "metric",
    "allowed_moves": "moves",
    "free": "free",
    "face_order": "face_order",
    "wildcards": "wildcards",
    "costs": "costs",
    "bandage": "bandage",
}
"""The options that say which puzzle is meant: by their names in our own files, those in a `PuzzleChoice`."""


@dataclass(frozen=True)
class Puzzle:
    rules: Rules
    notation: Notation
    solvers: Solvers = field(compare=False)
    settings: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Options as text, which would choose this puzzle again."""
    usual_start: Position | None = field(default=None, compare=False)
    """Where the goal does not tell the pieces: the position that `census` and `generate` start from by default."""
    shows_cost: bool = field(default=False, compare=False)
    """Results have a `cost` beside their `length`. Otherwise the length is the cost, and leaves out moves of cost 0."""

    def count_moves(self, position: Position, moves: Sequence[str]) -> int:
        """The cost of a solution as it was spelled, which may have free turns."""
        rules = self.rules
        if not (rules.with_free_turns(position, ()) or rules.has_free_turns or rules.has_costs):
            return len(moves)
        return cost_of(rules, position, self.notation.read_moves(position, " ".join(moves), None).path)
