"""What a search has shown so far."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from fewest.model.arrays import Array, Path, unpad_path
from fewest.model.kernel import NO_SOLUTION, BatchResults

TIME_LIMIT, MEMORY_LIMIT, CTRL_C = "The time limit", "The memory limit", "Ctrl-C"
ROUNDING = 1e-4
"""An estimate that is meant to be a whole number may be this much above it."""


class Pending(NamedTuple):
    """What is left of an iteration. Any solution within its bound that is not yet known lies below a prefix."""

    prefixes: list[Array]
    next_bound: int
    backward: bool = False  # The prefixes start at the goal.


@dataclass
class SearchState:
    """Sound at every moment, so that an interrupt loses nothing.

    The cheapest of `solutions` costs `lower_bound`. `unproven` is the cheapest other solution known.
    """

    lower_bound: int = 0
    solutions: list[Path] = field(default_factory=list)
    unproven: Path | None = None
    finished: bool = False
    stopped_by: str = TIME_LIMIT
    expanded: int = 0
    generated: int = 0
    seconds: float = 0.0
    heuristic: str | None = None
    pending: Pending | None = None  # Of the iteration at `lower_bound`; None for all of it.
    seen: int = 0  # By a search that ran out of positions, if not as many as it expanded.
    cost_of: Callable[[Path], int] = field(default=len, compare=False, repr=False)
    steps: dict[Path, list[dict[str, Any]]] = field(
        default_factory=dict
    )  # The best solutions by steps, in order.
    within: float = 1  # As the query has it.

    @classmethod
    def after(cls, batch: BatchResults, row: int) -> "SearchState":
        solved = bool(batch.solved[row])
        return cls(
            lower_bound=int(batch.bounds[row]),
            solutions=[unpad_path(batch.paths[row])] if solved else [],
            finished=solved,
            expanded=int(batch.expanded[row]),
            generated=int(batch.generated[row]),
            seconds=float(batch.seconds[row]),
            heuristic=batch.heuristic,
        )

    @classmethod
    def each_after(cls, batch: BatchResults) -> Iterator["SearchState"]:
        return (cls.after(batch, row) for row in range(len(batch.bounds)))

    @property
    def best(self) -> int | None:
        return None if self.unproven is None else self.cost_of(self.unproven)

    @property
    def is_near_enough(self) -> bool:
        return self.is_within(self.within)

    def is_within(self, factor: float) -> bool:
        return self.best is not None and self.lower_bound <= self.best <= factor * self.lower_bound + 1e-9

    def offer(self, path: Path | None) -> None:
        if path is not None and (self.unproven is None or self.cost_of(path) < self.cost_of(self.unproven)):
            self.unproven = path

    def prove(self, bound: float) -> None:
        """No solution is shorter than this, unless it is the best that is known."""
        if (least := min(bound, math.inf if self.best is None else self.best)) < math.inf:
            self.lower_bound = max(self.lower_bound, math.ceil(least - ROUNDING))

    def settle(self) -> bool:
        """If the bounds meet, the best solution is proven. The search is finished once they are near enough."""
        self.finished |= self.is_near_enough
        if self.unproven is not None and self.best == self.lower_bound:
            self.solutions = [self.unproven]
        return bool(self.solutions)

    def prove_with(self, path: Path) -> None:
        """No solution is shorter than this one."""
        self.offer(path)
        self.prove(self.cost_of(path))
        self.settle()

    def prove_unsolvable(self, seen: int) -> None:
        self.lower_bound, self.seen, self.finished = NO_SOLUTION, seen, True


class Journal(Protocol):
    """Where the search of the position in hand is saved."""

    def recall(self) -> SearchState | None: ...

    def keep(self, state: SearchState, at_once: bool) -> None: ...
