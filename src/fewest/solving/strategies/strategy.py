"""What the searcher asks of any way to search."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from fewest.model.arrays import Array, Path, Position
from fewest.model.errors import OptionError
from fewest.model.kernel import BatchResults
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.query import Query
from fewest.model.search_state import SearchState
from fewest.solving.setup import Setup


class Strategy(ABC):
    """A strategy only searches. The searcher settles solvability before, and replays every solution after."""

    can_resume = False
    """Whether a saved state is enough for its search to go on."""

    can_list = False
    """Whether it gives lists of solutions, if its heuristic proves."""

    engine = "plain"
    """Who counts the nodes. The counts of different engines do not compare."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    @abstractmethod
    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        """Go on from `state`, and keep it sound at every moment, so that Ctrl-C loses nothing."""

    def check(self, query: Query) -> None:
        """Raise if it cannot answer such a query."""
        if query.wants_many and not (self.can_list and self._setup.proves):
            raise OptionError(
                f"A list of solutions ({option('all_solutions')}, {option('slack')} or {option('max_solutions')}) "
                "needs IDA* with a compiled, admissible heuristic, as the default is. Leave out one or the other."
            )

    def batch_pass(self, rows: Array, spans: Array, limits: Limits) -> Iterator[BatchResults]:
        """Finish the easy rows many at a time, if it can. Yield the results of all rows, in order."""
        yield BatchResults.untried(len(rows))

    def instant_solution(self, position: Position) -> Path | None:
        """Any solution that it can give without delay, once Ctrl-C has come."""
        return None

    def load_tables(self) -> None:
        """Load, and so build, every table that a hard position would call for."""
        self._setup.tiers.load_strongest()
