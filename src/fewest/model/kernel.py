"""The one unit of work, and what a puzzle supplies so that the engine can run it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from fewest.model.arrays import Array, Path

UNIT_SECONDS = 0.05
NO_SOLUTION = 1 << 32
"""The estimate of a position that the tables prove unsolvable."""


@dataclass(frozen=True)
class WorkUnit:
    """Search below these move prefixes, the last first, under this bound, for about this many nodes."""

    position: Array
    prefixes: Array
    bound: int
    budget: int
    every_solution: bool = False
    seconds: float = math.inf  # For a kernel whose nodes tell its time too poorly.


@dataclass(frozen=True)
class Outcome:
    """What a unit found. Searching below `remaining` finishes its work."""

    solutions: list[Path]
    next_bound: int
    expanded: int
    generated: int
    remaining: Array
    longer: Path | None = None
    """A solution beyond the bound that was met on the way. It is optimal once the bound rises to it."""


@dataclass(frozen=True)
class BatchResults:
    """The first few of many positions, each searched briefly. A row's bound is proven, solved or not."""

    bounds: Array
    solved: Array
    paths: Array
    expanded: Array
    generated: Array
    seconds: Array
    heuristic: str


class Kernel(ABC):
    """A puzzle's search with its tables loaded. Any number of threads may call it at once."""

    heuristic: str
    """The name of the tables."""

    unit_seconds = UNIT_SECONDS
    prefixes_per_unit = 512
    most_screened = 4096

    unit_nodes: int
    """The nodes that take about `unit_seconds`. It is fixed, not timed, so that runs repeat."""

    growth = 6.0
    """How many times more nodes an iteration usually takes than the one before."""

    probe_share = 0.1
    """No further probe starts once they have cost this share of what the iteration is expected to."""

    sequential = False
    """Whether its counts are meant for comparison, so that one thread must search in move order."""

    deepest: float = math.inf
    """No search with a higher bound is tried."""

    widest_beam = 0

    @abstractmethod
    def warm_up(self, position: Array, deep: bool) -> None:
        """Compile what `screen` needs, or with `deep` all else, so that it is not timed as search."""

    @abstractmethod
    def estimate(self, position: Array) -> int:
        """The first bound."""

    @abstractmethod
    def search(self, unit: WorkUnit) -> Outcome: ...

    def batch_pass(self, positions: Array, cap: int) -> BatchResults:
        """Try at least one position, each for at most `cap` nodes, until about `cap` are spent in all."""
        zeros = np.zeros(len(positions), np.int64)
        return BatchResults(
            zeros, zeros > 0, np.zeros((len(zeros), 0), np.uint8), zeros, zeros, zeros, self.heuristic
        )

    def tuned(self, position: Array, bound: int, expected_nodes: int) -> "Kernel":
        """The kernel best suited to one iteration, where choosing is worth its cost."""
        return self

    def tree_size(self, position: Array, bound: int) -> int | None:
        """About how many nodes an iteration expands, if the kernel can tell cheaply."""
        return None

    def probes(self, position: Array, bound: int) -> Iterable["Kernel"]:
        """Kernels that search only the likeliest part of an iteration, each a few times more than the last.

        They prove nothing by failing. But all shorter lengths are ruled out, so what they find is optimal.
        """
        return ()

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        """Follow only the most promising nodes of each depth. Yield None now and then, and any solution last."""
        return iter(())

    def exhaustive(self) -> "Kernel":
        """The kernel without the pruning that keeps one shortest solution but may drop others."""
        return self
