"""What all the searches share: their arguments, counters, limits and result."""

import inspect
import math
import numbers
import time
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypedDict, TypeVar

from fewest.model.errors import InputError, OptionError, excerpt
from fewest.model.limits import as_float
from fewest.model.option_names import option, plain_name
from fewest.search.tracer import Node, Tracer

State = TypeVar("State", bound=Hashable)
Successors = Callable[[State], Iterable[tuple[State, float]]]
IsGoal = Callable[[State], bool]
Heuristic = Callable[[State], float]
Step = tuple[State, float, float]
"""How a state was reached: its parent, the cost of its whole path, and the cost of the last step."""

Ending = Literal["found", "exhausted", "time-limit", "node-limit", "state-limit", "depth-limit"]


class Options(TypedDict, total=False):
    time_limit: float | None
    node_limit: int | None
    state_limit: int | None
    trace: Callable[..., object] | None


@dataclass(frozen=True)
class Result(Generic[State]):
    """What a search found, and what it cost.

    Attributes:
        path: The states from the start to a goal, or None if none was found.
        cost: The sum of the path's steps, or None.
        ending: `"found"`; `"exhausted"`, which proves that there is no path; or the limit that was reached:
            `"time-limit"`, `"node-limit"`, `"state-limit"` or `"depth-limit"`.
        expanded: The states whose successors were asked for.
        generated: Those successors.
        peak_states: The most states that were held at once.
        seconds: How long the search took.
    """

    path: list[State] | None
    cost: float | None
    ending: Ending
    expanded: int
    generated: int
    peak_states: int
    seconds: float


Steps = Generator[Node, None, Result[State]]
"""A search in progress. If its run has a tracer, it yields each node that it expands, and at last the goal."""


class Run(Generic[State]):
    """Counts for one search, and tells it when to stop."""

    def __init__(self, successors: Successors[State], options: Options, tracer: Tracer | None = None) -> None:
        for name in options.keys() - Options.__annotations__.keys():
            raise TypeError(f"Unknown option {name!r}. The options are {', '.join(Options.__annotations__)}.")
        listener, self._successors = options.get("trace"), successors
        self._on_row = listener if listener is not None and _takes_rows(listener) else None
        self._trace = None if self._on_row else listener
        self.tracer = Tracer() if self._on_row else tracer
        self._started = time.perf_counter()
        self._deadline = self._started + read_limit("time_limit", options.get("time_limit"))
        self._node_limit = read_limit("node_limit", options.get("node_limit"))
        self._state_limit = read_limit("state_limit", options.get("state_limit"))
        self.expanded = self.generated = 0
        self.peak_states = 1

    def finish(self, steps: Steps[State]) -> Result[State]:
        while True:
            try:
                node = next(steps)
            except StopIteration as end:
                return end.value
            if self._on_row and self.tracer:
                self._on_row(self.tracer.row(node, node.state, None))

    def limit_reached(self, held: int) -> Ending | None:
        """Ask before each expansion, saying how many states are held."""
        self.peak_states = max(self.peak_states, held)
        if held > self._state_limit:
            return "state-limit"
        if self.expanded >= self._node_limit:
            return "node-limit"
        return "time-limit" if time.perf_counter() > self._deadline else None

    def expand(
        self, state: State, cost: float, estimate: float = 0, successors: Successors[State] | None = None
    ) -> Iterator[tuple[State, float]]:
        """Yield each successor with the cost of the step to it."""
        self.expanded += 1
        if self._trace:
            self._trace(state, cost, estimate)
        for successor in (successors or self._successors)(state):
            try:
                child, step = successor
                valid = step >= 0
            except (TypeError, ValueError):
                valid = False
            if not valid:
                raise InputError(
                    f"The successors of {excerpt(state)} include {excerpt(successor)}. "
                    "Yield pairs of a state and a cost of 0 or more."
                )
            self.generated += 1
            yield child, step

    def end(
        self, ending: Ending, held: int, path: list[State] | None = None, cost: float | None = None
    ) -> Result[State]:
        peak, seconds = max(self.peak_states, held), time.perf_counter() - self._started
        return Result(path, cost, ending, self.expanded, self.generated, peak, seconds)


def _takes_rows(listener: Callable[..., object]) -> bool:
    """Whether it has one parameter. One with more is given a state, its cost and its estimate."""
    if not callable(listener):
        raise OptionError(f"trace must be a function, not {excerpt(listener)}.")
    try:
        inspect.signature(listener).bind(None, 0, 0)
    except TypeError:
        return True
    except ValueError:  # Some built-in methods do not tell their parameters.
        return getattr(listener, "__name__", "") == "append"
    return False


Ties = str | Callable[[Any], Any] | None
TieBreak = Callable[[Any, float, int], Any]
"""Given a state, its estimate and how many were generated before it: what to order equal nodes by."""
TIES: dict[str, TieBreak] = {
    "lowest-h": lambda _state, estimate, _count: estimate,
    "oldest": lambda _state, _estimate, count: count,
    "newest": lambda _state, _estimate, count: -count,
    "alphabetical": lambda state, _estimate, _count: str(state),
}


def read_ties(ties: Ties) -> TieBreak:
    if callable(ties):
        return lambda state, _estimate, _count: ties(state)
    if (name := "lowest-h" if ties is None else plain_name(ties)) not in TIES:
        raise OptionError(
            f"Unknown value {excerpt(ties)} for {option('ties')}. Choose from {', '.join(TIES)}."
        )
    return TIES[name]


def read_weight(weight: float) -> float:
    if not 1 <= read_limit("weight", weight) < math.inf:
        raise OptionError(f"The weight must be a finite number of 1 or more, not {weight}.")
    return weight


def read_limit(name: str, limit: float | None) -> float:
    if limit is not None and not (isinstance(limit, numbers.Real) and as_float(limit) >= 0):
        raise OptionError(f"{name} must be a number of 0 or more, or None, not {excerpt(limit)}.")
    return math.inf if limit is None else as_float(limit)


def checked(heuristic: Heuristic[State] | None) -> Heuristic[State]:
    """The heuristic, or 0 without one. A NaN would silently spoil every comparison, so it is refused."""

    def estimate(state: State) -> float:
        value = heuristic(state) if heuristic else 0
        try:
            if not math.isnan(value):
                return value
        except TypeError:
            pass
        raise InputError(f"The heuristic gives {excerpt(value)} for {excerpt(state)}. Return a number.")

    return estimate


def path_to(state: State, start: State, reached: Mapping[State, Step[State]]) -> tuple[list[State], float]:
    """The path and its cost, added up afresh: an ancestor may have been reached more cheaply since."""
    path = [state]
    while path[-1] is not start and path[-1] != start:
        path.append(reached[path[-1]][0])
    path.reverse()
    return path, sum(reached[state][2] for state in path[1:])
