"""The options that say how to search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.batch_heuristic import BatchHeuristic
from fewest.model.errors import OptionError, excerpt
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.model.rules import Rules
from fewest.model.steps import read_steps
from fewest.model.table_sets import Heuristic
from fewest.model.traits import check_traits
from fewest.search.run import checked
from fewest.system.folders import working_folder
from fewest.tables.audit import Audited

LARGEST_LOGIT, STEPS_SECONDS = 1e6, 2.0
HeuristicChoice = str | Callable[[Position], float] | BatchHeuristic | None


@dataclass(frozen=True)
class SearchOptions:
    algorithm: Algorithm = Algorithm()
    heuristic: HeuristicChoice = None
    steps: tuple[str, ...] = ()
    niss: bool = False
    is_traced: bool = False  # Then the default heuristic is one that a reader can work out by hand.

    @classmethod
    def read(
        cls, algorithm: str | None, heuristic: HeuristicChoice, steps: object = None, niss: bool = False
    ) -> "SearchOptions":
        if steps is not None and (algorithm is not None or heuristic is not None):
            raise OptionError(
                f"Each step has its own search. Leave out {option('algorithm')} and {option('heuristic')}."
            )
        if niss and steps is None:
            raise OptionError(f"{option('niss')} is for a solution by steps. Give {option('steps')} too.")
        default = "astar" if isinstance(heuristic, BatchHeuristic) else None
        options = cls(
            Algorithm.read(default if algorithm is None else algorithm),
            heuristic,
            read_steps(steps),
            bool(niss),
        )
        if not (heuristic is None or isinstance(heuristic, str) or callable(heuristic)):
            raise OptionError(f"A heuristic is a name or a function, not {excerpt(heuristic)}.")
        return options

    @property
    def name(self) -> str:
        """Stored results depend on it."""
        return f"steps {','.join(self.steps)}{' niss' * self.niss}" if self.steps else self.algorithm.name

    def timed(self, limits: Limits, puzzle: Puzzle) -> Limits:
        """With the default time limit, if they have none."""
        return limits.or_else(STEPS_SECONDS if self.steps else puzzle.solvers.default_seconds)

    @property
    def lacking_proof(self) -> str:
        return (
            f"{option('steps')} proves nothing"
            if self.steps
            else "this algorithm or heuristic proves nothing"
        )

    def heuristic_for(self, puzzle: Puzzle) -> Heuristic | None:
        """None for a blind algorithm. A name is checked even then."""
        given = self.heuristic
        if given is None or isinstance(given, str):
            heuristic = puzzle.solvers.heuristic(
                given, tuned=self.algorithm.kind in ("idastar", "beam") and not self.is_traced
            )
        elif isinstance(given, BatchHeuristic):
            heuristic = _in_batches(given, puzzle)
        else:
            name, admissible = getattr(given, "__name__", "custom"), getattr(given, "admissible", False)
            heuristic = Heuristic(name, admissible is True, function=_of_tuples(given, puzzle.rules))
        if not self.algorithm.informed:
            return None
        check_traits(f"The heuristic {heuristic.name}", heuristic.assumes, puzzle.rules.traits)
        return heuristic

    def table_sets(self, puzzle: Puzzle, budget: int) -> Sequence[Audited]:
        heuristic = self.heuristic_for(puzzle)
        if not (heuristic and heuristic.table_sets):
            return []
        rules = heuristic.audited_under or puzzle.rules
        recipe = {
            "settings": dict(puzzle.settings),
            "folder": working_folder(),
            "heuristic": heuristic.name,
            "budget": budget,
        }
        return [Audited(each, rules, recipe) for each in heuristic.table_sets(budget)]


def _of_tuples(given: Callable[[Position], float], rules: Rules) -> Callable[[Sequence[int]], float]:
    """Its faults are told in terms of the tuple that it was given, and not of a search's own bytes."""

    def guarded(position: Position) -> float:
        try:
            return given(position)
        except Exception as error:
            raise OptionError(
                f"Given {excerpt(position, 200)}, the heuristic raised {type(error).__name__}: {error}. "
                "Mend the function."
            ) from error

    estimate = checked(guarded)
    return lambda state: estimate(rules.as_given(state))


def _in_batches(given: BatchHeuristic, puzzle: Puzzle) -> Heuristic:
    rules = puzzle.rules

    def of_actions(rows: Array) -> Array:
        scores, legal = given(puzzle.notation.export(rows), len(rules.move_numbers)), rules.children(rows)[1]
        if given.output == "q":
            return np.where(legal, scores - rules.action_costs(rows), np.inf)
        logits = np.where(legal, scores.clip(-LARGEST_LOGIT, LARGEST_LOGIT), -2 * LARGEST_LOGIT)
        return np.where(legal, np.logaddexp.reduce(logits, axis=1, keepdims=True) - logits, np.inf)

    def of_rows(rows: Array) -> Array:
        if given.output == "policy":
            raise OptionError(
                "A policy scores moves, and gives no estimate. Search with it by beam, astar or greedy."
            )
        if given.output == "value":
            return given(puzzle.notation.export(rows))
        return np.where(rules.at_goal(rows), 0, (of_actions(rows) + rules.action_costs(rows)).min(axis=1))

    return Heuristic(
        given.__name__,
        given.admissible,
        function=lambda state: float(of_rows(as_rows([tuple(state)]))[0]),
        batch_function=of_rows,
        batch_size=given.batch_size,
        action_function=None if given.output == "value" else of_actions,
        is_policy=given.output == "policy",
    )
