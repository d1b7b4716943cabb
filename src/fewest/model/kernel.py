"""The work unit, and what the engine asks of a puzzle's compiled search.

There is one small protocol for each caller. A `Kernel` serves them all on the processor. A GPU or a cluster
replaces only the parts that run there. Any number of threads may call any of them at once.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from fewest.model.arrays import Array, Path
from fewest.model.graph import Packing

UNIT_SECONDS = 0.05
NO_SOLUTION = 1 << 32
"""The estimate of a position that is proven unsolvable."""

NO_BOUND = 1 << 40
"""The next bound of a search that pruned nothing."""

ROOT = np.zeros((1, 0), np.uint8)
"""The one empty prefix, below which lies a whole iteration."""


@dataclass(frozen=True)
class WorkUnit:
    """Search below these move prefixes, the last first, under this bound, for about `budget` nodes."""

    position: Array
    prefixes: Array
    bound: int
    budget: int
    every_solution: bool = False
    seconds: float = math.inf  # For a runner whose nodes tell its time too poorly.


@dataclass(frozen=True)
class Outcome:
    """What a work unit found. Searching below `remaining` finishes its work."""

    solutions: list[Path]
    next_bound: int
    expanded: int
    generated: int
    remaining: Array
    longer: Path | None = None
    """A solution beyond the bound that was met on the way. It is optimal once the bound rises to it."""

    scores: Array | None = None
    """What the unit learned about where a longer solution may lie. The scores of an iteration's units add up."""


@dataclass(frozen=True)
class BatchResults:
    """The first few of many positions, each searched briefly. A row's bound is proven, solved or not."""

    bounds: Array
    solved: Array
    paths: Array
    expanded: Array
    generated: Array
    seconds: Array
    heuristic: str | None

    def __getitem__(self, rows: slice) -> "BatchResults":
        arrays = (self.bounds, self.solved, self.paths, self.expanded, self.generated, self.seconds)
        return BatchResults(*(each[rows] for each in arrays), self.heuristic)  # type: ignore[call-arg,arg-type]

    @classmethod
    def untried(cls, count: int, heuristic: str | None = None, seconds: float = 0.0) -> "BatchResults":
        zeros, no_paths = np.zeros(count, np.int64), np.zeros((count, 0), np.uint8)
        return cls(zeros, zeros > 0, no_paths, zeros, zeros, np.full(count, seconds), heuristic)


@dataclass(frozen=True)
class Pace:
    """How work is cut up for a runner."""

    unit_nodes: int
    """The nodes that take about `unit_seconds`. The number is fixed and not timed, so that runs repeat."""

    unit_seconds: float = UNIT_SECONDS
    prefixes_per_unit: int = 512
    rows_per_batch: int = 4096
    sequential: bool = False
    """Its node counts are meant for comparison, so one thread must search in move order."""


class UnitRunner(Protocol):
    """For the workers that share out an iteration."""

    @property
    def pace(self) -> Pace: ...

    def search(self, unit: WorkUnit) -> Outcome: ...


class BatchRunner(Protocol):
    """For the batch pass, which finishes easy positions many at a time."""

    @property
    def heuristic(self) -> str:
        """The name of the tables."""

    @property
    def pace(self) -> Pace: ...

    def warm_up_batch(self, position: Array) -> None:
        """Compile `batch_pass`, so that compiling is not timed as search."""

    def batch_pass(self, positions: Array, cap: int, spans: Array | None = None) -> BatchResults:
        """Try at least one position, each for at most `cap` nodes, until about `cap` are spent in all.

        `spans` has for each a lower bound that is known already, and the longest solution that is of use.
        """


class Beams(Protocol):
    """For the upper bounds."""

    @property
    def widest_beam(self) -> int: ...

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        """Follow only the most promising nodes of each depth. Yield None now and then, and any solution last."""


@dataclass(frozen=True)
class Iteration:
    """What a plan is asked for. The more nodes are expected, the more time may go to planning."""

    position: Array
    bound: int
    expected_nodes: int = 0
    every_solution: bool = False
    backward: bool | None = None
    """Which way to search, where prefixes exist already. With None the planner chooses."""


@dataclass(frozen=True)
class Plan:
    """How to search one iteration of one position."""

    runner: UnitRunner
    tree_size: Callable[[Array, int], int | None] = lambda _prefixes, _bound: None
    """About how many nodes are expanded below some prefixes and under a bound, if that can be told cheaply."""

    weighted_passes: Callable[[int], Sequence[Iterator[UnitRunner]]] = lambda _bound: ()
    """For a bound: series of searches of only the likeliest part of its tree, each larger than the last.

    They prove nothing by failing. But all shorter lengths are ruled out, so what they find is optimal.
    """

    beams: Beams | None = None
    prefixes: Callable[[Array | None], Array] = lambda _scores: ROOT
    """Where to start, the last first, given the scores of the iteration before.

    If the iteration has a solution, one lies below these. If every solution is wanted, all do.
    """

    backward: bool = False
    """The search runs from the goal to the position. Its prefixes start at the goal, and its solutions do not."""


class Planner(Protocol):
    """For iterative deepening."""

    @property
    def heuristic(self) -> str: ...

    @property
    def growth(self) -> float:
        """How many times more nodes an iteration usually takes than the one before."""

    @property
    def deepest(self) -> float:
        """No iteration with a higher bound is tried."""

    def warm_up(self, position: Array) -> None:
        """Compile all that a plan may run, so that compiling is not timed as search."""

    def estimate(self, position: Array) -> int:
        """The heuristic's value, which is the first bound."""

    def plan(self, iteration: Iteration) -> Plan: ...


class Reading(NamedTuple):
    values: Array
    is_exact: bool = True  # They are distances, and not merely bounds on them as a filter gives.
    least: Array | int = 0  # What is known without the table.


class Estimator(Protocol):
    """Tables that are loaded. Each kind of search asks something more of them."""

    @property
    def heuristic(self) -> str: ...

    @property
    def pace(self) -> Pace: ...

    def estimates(self, positions: Array) -> Array:
        """The heuristic's value for each row."""

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        """By the name of each table that a proof rests on: what it says of each row."""


class LayerKernel(Estimator, Protocol):
    """For the compiled search by layers."""

    def packing(self, position: Array) -> Packing: ...


@runtime_checkable
class Kernel(Estimator, Planner, BatchRunner, Protocol):
    """A puzzle's compiled IDA*, with its tables loaded."""

    def automaton(self) -> Array | None:
        """By state and move: the next state, or -1 for a move that is never tried. Context `c` starts in state `c`.

        It is None if the kernel prunes in ways that no such table tells.
        """
