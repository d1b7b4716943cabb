"""What a search has shown so far."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from fewest.model.arrays import Array, Path, unpad_path
from fewest.model.kernel import NO_SOLUTION, BatchResults

TIME_LIMIT, CTRL_C = "The time limit", "Ctrl-C"


class Pending(NamedTuple):
    """What is left of an iteration: any solution as short as its bound that is not known lies below these."""

    prefixes: list[Array]
    next_bound: int


@dataclass
class SearchState:
    """Sound at every moment, so that an interrupt loses nothing.

    `solutions` are as long as `lower_bound`. `unproven` is the shortest other solution that is known.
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
    ceiling: int = NO_SOLUTION - 1  # The search ends once it has shown that no solution is this short.

    @classmethod
    def after(cls, screening: BatchResults, row: int) -> "SearchState":
        solved = bool(screening.solved[row])
        return cls(
            lower_bound=int(screening.bounds[row]),
            solutions=[unpad_path(screening.paths[row])] if solved else [],
            finished=solved,
            expanded=int(screening.expanded[row]),
            generated=int(screening.generated[row]),
            seconds=float(screening.seconds[row]),
            heuristic=screening.heuristic,
        )

    @property
    def best(self) -> int | None:
        return None if self.unproven is None else len(self.unproven)

    def offer(self, path: Path | None) -> None:
        if path is not None and (self.unproven is None or len(path) < len(self.unproven)):
            self.unproven = path


class Journal(Protocol):
    """Where the search of the position in hand is saved."""

    def recall(self) -> SearchState | None: ...

    def keep(self, state: SearchState, at_once: bool) -> None: ...
