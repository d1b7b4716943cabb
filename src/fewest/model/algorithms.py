"""The algorithms that can be asked for by name."""

import math
from dataclasses import dataclass

from fewest.model.errors import OptionError, excerpt

BLIND = ("breadth-first", "depth-first", "iterative-deepening", "dijkstra", "subgoals")
INFORMED = ("greedy", "astar", "weighted-astar", "idastar", "weighted-idastar", "rbfs", "beam")
WEIGHTED = ("weighted-astar", "weighted-idastar")
PROVING = ("breadth-first", "iterative-deepening", "dijkstra", "astar", "idastar", "rbfs")
DEFAULT_WEIGHT = 2.0
ALIASES = {
    "bfs": "breadth-first",
    "dfs": "depth-first",
    "iddfs": "iterative-deepening",
    "a*": "astar",
    "ida*": "idastar",
}


@dataclass(frozen=True)
class Algorithm:
    """`parameter` is the weight of a weighted search, the width of a beam, or the limit of depth-first search."""

    kind: str = "idastar"
    parameter: float | None = None

    @classmethod
    def read(cls, text: str | None) -> "Algorithm":
        if text is None:
            return cls()
        kind, colon, given = str(text).strip().lower().replace("_", "-").partition(":")
        kind = ALIASES.get(kind, kind)
        if kind not in BLIND + INFORMED:
            raise OptionError(
                f"Unknown algorithm {excerpt(text)}. Choose from {', '.join(INFORMED + BLIND)}."
            )
        if not colon:
            return cls(kind)
        try:
            parameter = float(given)
        except ValueError:
            parameter = math.nan
        is_weight = kind in WEIGHTED and 1 <= parameter < math.inf
        is_count = parameter.is_integer() and parameter >= {"depth-first": 0, "beam": 1}.get(kind, math.inf)
        if not is_weight and not is_count:
            raise OptionError(
                f"Cannot use {excerpt(text)}. Only a weight of 1 or more, as in weighted-astar:1.5, a width, as in "
                "beam:1000, or a depth limit, as in depth-first:20, may follow an algorithm's name."
            )
        return cls(kind, parameter)

    @property
    def name(self) -> str:
        if self.parameter is None:
            return self.kind
        return f"{self.kind}:{self.parameter:{'.0f' if self.kind == 'beam' else 'g'}}"

    @property
    def weight(self) -> float:
        """By how much it multiplies its estimates."""
        return self.parameter or DEFAULT_WEIGHT if self.kind in WEIGHTED else 1

    @property
    def informed(self) -> bool:
        return self.kind in INFORMED

    @property
    def proves(self) -> bool:
        """Whether its solutions are shortest, given an admissible heuristic if it takes one."""
        return self.kind in PROVING

    @property
    def counts_steps(self) -> bool:
        """Whether it looks for the fewest moves, whatever they cost."""
        return self.kind in ("breadth-first", "iterative-deepening")
