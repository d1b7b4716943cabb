"""Makes the Square-1 from a user's options, with its solvers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.puzzle import BasicSolvers, Puzzle
from fewest.model.reader import Reader
from fewest.model.table_sets import Heuristic, TableSource
from fewest.puzzles.square_one.lookups import Lookups
from fewest.puzzles.square_one.notation import (
    MIDDLES,
    SOLVED,
    SquareOneNotation,
    example_of,
    read_pattern,
    read_position,
    write_state,
)
from fewest.puzzles.square_one.rules import FACE_TURN, MIDDLE, TWIST_METRIC, WCA, SquareOneRules

if TYPE_CHECKING:
    from fewest.puzzles.square_one.kernel import SquareKernel

METRICS = (TWIST_METRIC, FACE_TURN, WCA)
GOALS = {
    "solved": SOLVED,
    "cube-shape": "WZWZWZWZZWZWZWZW",
    "corners-oriented": "UZUZUZUZZVZVZVZV",
    "oriented": "UXUXUXUXYVYVYVYV",
}


@dataclass(frozen=True)
class SquareOneReader(Reader):
    """A state that does not say how its middle layer lies is solved without regard to that."""

    goal: object = None
    metric: str | None = None

    def named(self) -> Puzzle:
        return self._puzzles[True]

    def read(self, position: object) -> tuple[Puzzle, Position]:
        parsed, has_middle = read_position(position)
        return self._puzzles[has_middle], parsed

    def is_position(self, position: object) -> bool:
        """A twist that is impossible is for `read` to explain."""
        try:
            read_position(position)
        except PositionError as error:
            return "across the cut" in str(error)
        return True

    def is_state(self, position: object) -> bool:
        return bool(read_pattern(position)) if isinstance(position, str) else self.is_position(position)

    @cached_property
    def _puzzles(self) -> dict[bool, Puzzle]:
        metric = plain_name(self.metric or TWIST_METRIC)
        if metric not in METRICS:
            raise OptionError(
                f"The Square-1 has no metric {excerpt(self.metric)}. Choose {', '.join(METRICS)}."
            )
        text = GOALS.get(plain_name("solved" if self.goal is None else self.goal), self.goal)
        try:
            allowed = (isinstance(text, str) and read_pattern(text)) or read_pattern(
                write_state(*read_position(text))
            )
            rules = SquareOneRules(metric, example_of(allowed or (), str(text)), allowed or ())
        except PositionError as error:
            raise OptionError(f"The goal is not one of {', '.join(GOALS)}, nor a Square-1: {error}") from None
        both = {True: rules, False: replace(rules, allowed=(*rules.allowed[:MIDDLE], MIDDLES[""]))}
        return {
            key: Puzzle(each, SquareOneNotation(each, key), SquareOneSolvers(each))
            for key, each in both.items()
        }


class SquareTableSet(Lookups):
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> "SquareKernel":
        from fewest.puzzles.square_one.kernel import SquareKernel  # It imports Numba.

        return SquareKernel(self, source)


@dataclass(frozen=True)
class SquareOneSolvers(BasicSolvers):
    rules: SquareOneRules
    quick_heuristics: ClassVar[Sequence[str]] = ("colourings",)

    @property
    def runs_anywhere(self) -> bool:
        return False

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        if name is not None and plain_name(name) != "colourings":
            raise OptionError(f"Unknown heuristic {excerpt(name)}. The Square-1 has only colourings.")
        apart, joint = (SquareTableSet(self.rules, is_joint) for is_joint in (False, True))
        return Heuristic(
            "colourings",
            True,
            lambda budget: [apart, joint][: 1 + (joint.peak_bytes <= budget)],
            is_tuned=True,
        )
