"""What is wanted of a search."""

import math
import numbers
from dataclasses import dataclass

from fewest.model.errors import OptionError, excerpt
from fewest.model.kernel import NO_SOLUTION
from fewest.model.limits import as_float, whole_number
from fewest.model.option_names import option

MOST_SLACK, LISTED_WITH_SLACK = 100, 10_000


@dataclass(frozen=True)
class Query:
    """By default: one shortest solution, or else the best that is found in time."""

    most_listed: float | None = None
    """How many solutions to list, or None for no list."""

    slack: int = 0
    """Solutions may be this many moves longer than the shortest."""

    longest: int = NO_SOLUTION - 1
    """The search ends once it has shown that no solution is this short."""

    takes_unproven: bool = True
    """Whether a solution without a proof is of use, so that the end of a time limit should go to one."""

    within: float = 1
    """The search ends once its best solution is proven to be at most so many times the shortest."""

    @property
    def wants_many(self) -> bool:
        return self.most_listed is not None

    @property
    def most_sought(self) -> float:
        """One more than is listed, which tells whether the list is whole."""
        return 1 if self.most_listed is None else self.most_listed + 1


ONE_SOLUTION, EVERY_SOLUTION = Query(), Query(most_listed=math.inf)


def read_query(
    every: bool, slack: int | None, max_solutions: int | None, within: float | None = None
) -> Query:
    if within is not None:
        if isinstance(within, bool) or not (
            isinstance(within, numbers.Real) and 1 <= as_float(within) < math.inf
        ):
            raise OptionError(
                f"{option('within')} must be a number of 1 or more, such as 1.1, not {excerpt(within)}."
            )
        if every or slack is not None or max_solutions is not None:
            raise OptionError(
                f"A list of solutions starts from a proven optimum. Leave out {option('within')}."
            )
        return Query(within=as_float(within))
    if max_solutions is not None:
        most: float | None = min(whole_number("max_solutions", max_solutions, least=1), 1 << 62)
    else:
        most = LISTED_WITH_SLACK if slack is not None else math.inf if every else None
    return Query(most, 0 if slack is None else whole_number("slack", slack, most=MOST_SLACK))
