"""The answer for one position."""

import contextlib
import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from fewest.model.errors import OptionError, printable


class Status(StrEnum):
    """How much is proven about a position. Each member equals its own name in lower case.

    Attributes:
        OPTIMAL: The solution is proven shortest.
        BOUNDED: There is a solution, but it is not proven shortest.
        UNKNOWN: A limit came before any solution was found.
        UNSOLVABLE: It is proven that there is no solution.
        INVALID: The position could not be read. Only a batch gives this; elsewhere an error is raised.

    >>> Status.OPTIMAL == "optimal"
    True
    """

    OPTIMAL = "optimal"
    UNSOLVABLE = "unsolvable"
    INVALID = "invalid"
    BOUNDED = "bounded"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class Solution:
    """What is known of one position.

    Attributes:
        position: The position as text.
        status: How much is proven.
        lower_bound: It is proven that no solution is shorter, or where moves have costs, cheaper.
        moves: The best solution, or None if none was found.
        cost: What those moves cost, for a puzzle that has costs.
        metric: What counts as one move.
        expanded: The nodes whose successors were made, over all iterations.
        generated: Those successors.
        seconds: The time of the search alone, without compiling, building or loading.
        heuristic: The name of the heuristic or the tables that were used last.
        solutions: The list that `all_solutions`, `slack` or `max_solutions` asked for, the shortest first.
        message: Why there is no proof or no solution, or why the list is not whole.
        reached: Which goal the moves reach, where any of several would do, as `"cross:F"` for `"cross:any"`.
        solutions_reached: Likewise for each of `solutions`.
        steps: For a solution by steps: each one's `name`, `place`, `moves`, moves `on_inverse`, `length`, and the
            running `total` once moves have cancelled.
        solutions_steps: Likewise for each of `solutions`.
        free_turns: How many of the moves do not count, such as turns that `free` allows.
        settings: The puzzle, the goal and the other options that say what was solved, as in the JSON row.

    >>> import fewest
    >>> solution = fewest.solve("1 2/0 3")
    >>> solution.status == "optimal", solution.moves
    (True, ['3'])
    """

    position: str
    status: Status
    lower_bound: int | None = None
    moves: list[str] | None = None
    cost: int | None = None
    metric: str | None = None
    expanded: int = 0
    generated: int = 0
    seconds: float = 0.0
    heuristic: str | None = None
    solutions: list[list[str]] | None = None
    message: str | None = None
    reached: str | None = None
    solutions_reached: list[str | None] | None = None
    steps: list[dict[str, Any]] | None = None
    solutions_steps: list[list[dict[str, Any]]] | None = None
    free_turns: int = 0
    settings: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def length(self) -> int | None:
        """The number of `moves` that count, or None if no solution was found."""
        return None if self.moves is None else len(self.moves) - self.free_turns

    def to_svg(self) -> str:
        """Draw the position as a picture that plays the moves, if there are any.

        Returns:
            The text of an SVG file.

        Raises:
            OptionError: The position is invalid, or the picture would be too large.

        >>> import fewest
        >>> fewest.solve("1 2/0 3").to_svg()[:4]
        '<svg'
        """
        if "_draw" not in vars(self):
            raise OptionError("There is no position to draw.")
        return vars(self)["_draw"]()

    def _drawn_by(self, draw: Callable[[], str]) -> "Solution":
        vars(self)["_draw"] = draw  # It is no field, so that it stays out of comparisons and `asdict`.
        return self

    def _repr_html_(self) -> str | None:
        """For notebooks."""
        words = f"{self.status}: {' '.join(self.moves or [])} {self.message or ''}"
        with contextlib.suppress(OptionError):
            return f"<figure>{self.to_svg()}<figcaption>{html.escape(printable(words))}</figcaption></figure>"
        return None

    def to_dict(self) -> dict[str, Any]:
        """Give the solution as plain data.

        Returns:
            The JSON row that the command prints, without its `id`.

        >>> import fewest
        >>> fewest.solve("1 2/0 3").to_dict()["length"]
        1
        """
        optional = ("solutions", "message", "reached", "solutions_reached", "steps", "solutions_steps")
        return {
            "position": self.position,
            "status": str(self.status),
            "length": self.length,
            **({} if self.cost is None else {"cost": self.cost}),
            "lower_bound": self.lower_bound,
            "moves": self.moves,
            "metric": self.metric,
            "expanded": self.expanded,
            "generated": self.generated,
            "seconds": round(self.seconds, 6),
            "heuristic": self.heuristic,
            **self.settings,
            **{name: value for name in optional if (value := getattr(self, name)) is not None},
        }


def step_lines(steps: list[dict[str, Any]]) -> list[str]:
    """As cubers write them, and as `check` reads them: (6-1/10) is six moves, of which one cancels, and ten so far."""
    lines, total = [], 0
    for step in steps:
        moves = " ".join([*step["moves"], *[f"({' '.join(step['on_inverse'])})"] * bool(step["on_inverse"])])
        cancelled, total = total + step["length"] - step["total"], step["total"]
        name = ":".join(filter(None, [step["name"], step["place"]]))
        lines.append(
            f"{moves} // {name} ({step['length']}{f'-{cancelled}' * bool(cancelled)}/{total})".strip()
        )
    return lines


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came during a search.

    Attributes:
        solution: What was known by then, often a solution and a proven lower bound.

    >>> import fewest
    >>> def stop(event):
    ...     raise KeyboardInterrupt
    >>> try:
    ...     fewest.solve("8 6 7/2 5 4/3 0 1", progress=stop)
    ... except fewest.Interrupted as interrupt:
    ...     print(interrupt.solution.status)
    bounded
    """

    def __init__(self, solution: Solution) -> None:
        super().__init__()
        self.solution = solution

    def __reduce__(self) -> tuple[Any, ...]:
        return Interrupted, (self.solution,)
