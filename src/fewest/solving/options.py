"""An algorithm with its heuristic, checked against a puzzle."""

from collections.abc import Callable
from dataclasses import dataclass

from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Position
from fewest.model.errors import OptionError, excerpt
from fewest.model.puzzle import Heuristic, Puzzle

HeuristicChoice = str | Callable[[Position], float] | None


@dataclass(frozen=True)
class SearchOptions:
    """The options as a user gives them."""

    algorithm: Algorithm = Algorithm()
    heuristic: HeuristicChoice = None

    @classmethod
    def read(cls, algorithm: str | None, heuristic: HeuristicChoice) -> "SearchOptions":
        choice = cls(Algorithm.read(algorithm), heuristic)
        if not (heuristic is None or isinstance(heuristic, str) or callable(heuristic)):
            raise OptionError(f"A heuristic is a name or a function, not {excerpt(heuristic)}.")
        return choice

    def heuristic_for(self, puzzle: Puzzle) -> Heuristic | None:
        """None for a blind algorithm. A name is checked even then."""
        given = self.heuristic
        if given is None or isinstance(given, str):
            heuristic = puzzle.heuristic(given, tuned=self.algorithm.kind == "idastar")
        else:
            name, admissible = (
                getattr(given, "__name__", "custom"),
                getattr(given, "admissible", False) is True,
            )
            heuristic = Heuristic(name, admissible, function=lambda state: given(tuple(state)))
        return heuristic if self.algorithm.informed else None
