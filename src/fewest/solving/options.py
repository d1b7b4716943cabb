"""The options that say how to search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.batch_heuristic import BatchHeuristic
from fewest.model.errors import OptionError, excerpt
from fewest.model.puzzle import Puzzle
from fewest.model.table_sets import Heuristic, TableSet
from fewest.model.traits import check_traits

HeuristicChoice = str | Callable[[Position], float] | BatchHeuristic | None


@dataclass(frozen=True)
class SearchOptions:
    algorithm: Algorithm = Algorithm()
    heuristic: HeuristicChoice = None

    @classmethod
    def read(cls, algorithm: str | None, heuristic: HeuristicChoice) -> "SearchOptions":
        default = "astar" if isinstance(heuristic, BatchHeuristic) else None
        options = cls(Algorithm.read(default if algorithm is None else algorithm), heuristic)
        if not (heuristic is None or isinstance(heuristic, str) or callable(heuristic)):
            raise OptionError(f"A heuristic is a name or a function, not {excerpt(heuristic)}.")
        return options

    def heuristic_for(self, puzzle: Puzzle) -> Heuristic | None:
        """None for a blind algorithm. A name is checked even then."""
        given = self.heuristic
        if given is None or isinstance(given, str):
            heuristic = puzzle.solvers.heuristic(given, tuned=self.algorithm.kind in ("idastar", "beam"))
        elif isinstance(given, BatchHeuristic):
            heuristic = _in_batches(given, puzzle)
        else:
            name, admissible = getattr(given, "__name__", "custom"), getattr(given, "admissible", False)
            heuristic = Heuristic(name, admissible is True, function=lambda state: given(tuple(state)))
        if not self.algorithm.informed:
            return None
        check_traits(f"The heuristic {heuristic.name}", heuristic.assumes, puzzle.rules.traits)
        return heuristic

    def table_sets(self, puzzle: Puzzle, budget: int) -> Sequence[TableSet]:
        heuristic = self.heuristic_for(puzzle)
        return heuristic.table_sets(budget) if heuristic and heuristic.table_sets else []


def _in_batches(given: BatchHeuristic, puzzle: Puzzle) -> Heuristic:
    def of_rows(rows: Array) -> Array:
        return given(puzzle.notation.export(rows))

    return Heuristic(
        given.__name__,
        given.admissible,
        function=lambda state: float(of_rows(as_rows([tuple(state)]))[0]),
        batch_function=of_rows,
        batch_size=given.batch_size,
    )
