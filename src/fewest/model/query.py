"""What is wanted of a search."""

import math
from dataclasses import dataclass

from fewest.model.kernel import NO_SOLUTION


@dataclass(frozen=True)
class Query:
    """By default: one shortest solution, or else the best that is found in time."""

    most_solutions: float = 1
    slack: int = 0
    """Solutions may be this many moves longer than the shortest."""

    longest: int = NO_SOLUTION - 1
    """The search ends once it has shown that no solution is this short."""

    takes_unproven: bool = True
    """Whether a solution without a proof is of use, so that the end of a time limit should go to one."""

    @property
    def wants_many(self) -> bool:
        return self.most_solutions > 1


ONE_SOLUTION, EVERY_SOLUTION = Query(), Query(most_solutions=math.inf)
