"""What every kind of map can do, and the route that it gives."""

import math
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Array
from fewest.model.errors import OptionError, excerpt
from fewest.model.solution import Status
from fewest.render.plots import check_picture, new_figure, save_figure

EXPLORED_COLOUR, PATH_COLOUR = "#9cc7ee", "#d55e00"


@dataclass(frozen=True)
class Route:
    """A cheapest route on a map.

    Attributes:
        start, goal: The places that were asked for.
        path: The places from the start to the goal, or None if no route exists.
        cost: The sum of its steps, or None.
        expanded: How many places the search explored.
        seconds: How long the search took.
    """

    start: Any
    goal: Any
    path: list[Any] | None
    cost: float | None
    expanded: int
    seconds: float
    _map: "Map" = field(repr=False, compare=False)
    _explored: Array = field(repr=False, compare=False)

    @property
    def status(self) -> Status:
        """`optimal`, or `unsolvable` if no route exists."""
        return Status.UNSOLVABLE if self.path is None else Status.OPTIMAL

    def save_picture(self, file: str | os.PathLike[str]) -> None:
        """Draw the map, what the search explored, and the route. It needs the extra `plot`.

        Args:
            file: Where to write. Its ending picks PNG, SVG or PDF.

        Raises:
            OptionError: The ending is none of those, or a graph has no coordinates.
            FileError: The file cannot be written.

        >>> import tempfile
        >>> from fewest.routes import Grid
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Grid(["..", "@."]).route((0, 0), (1, 1)).save_picture(f"{folder}/route.svg")
        """
        check_picture(file)
        figure = new_figure(8, 8)
        axes = figure.subplots()
        self._map._draw(axes, self._explored)
        axes.plot([], [], "s", color=EXPLORED_COLOUR, label=f"explored: {self.expanded:,}")
        if self.path:
            axes.plot(
                *self._map._points(self.path).T,
                color=PATH_COLOUR,
                linewidth=2,
                label=f"route: {self.cost:,.6g}",
            )
        for place, marker, label in ((self.start, "o", "start"), (self.goal, "*", "goal")):
            axes.plot(
                *self._map._points([place]).T,
                marker,
                color="black",
                markerfacecolor="white",
                markersize=12,
                label=label,
            )
        axes.set_aspect("equal")
        figure.legend(loc="outside lower center", ncols=4, frameon=False)
        save_figure(figure, file)


class Map(ABC):
    """Places are numbered from 0 inside, and keep their own names outside. Threads may share a map."""

    _size: int

    def route(self, start: Hashable, goal: Hashable, algorithm: str = "astar") -> Route:
        """Find a cheapest route.

        Args:
            start, goal: Places on the map: `(x, y)` on a grid, and nodes of a graph.
            algorithm: `"astar"` or `"dijkstra"`.

        Returns:
            The route, whose `path` is None if there is none.

        Raises:
            PositionError: A place is not on the map, or is blocked.
            OptionError: The algorithm is neither of those.

        >>> from fewest.routes import Grid
        >>> Grid(["..."]).route((0, 0), (2, 0), "dijkstra").cost
        2.0
        """
        guided = read_algorithm(algorithm) == "astar"
        first, last = self._number(start), self._number(goal)

        from fewest.routes.search import find_path

        data = self._kernel_data(guided)
        find_path(data, 1, 0, 0)  # Compiles before the clock starts.
        started = time.perf_counter()
        numbers, cost, explored = find_path(data, self._size, first, last)
        seconds = time.perf_counter() - started
        ends = self._places(np.array([first, last]))
        if numbers is None:
            return Route(ends[0], ends[1], None, None, len(explored), seconds, self, explored)
        replayed = math.fsum(self._step_costs(numbers).tolist())
        if not (math.isclose(replayed, cost, rel_tol=1e-8) and (numbers[0], numbers[-1]) == (first, last)):
            raise RuntimeError("A route failed its replay. This is a bug in fewest.")
        return Route(
            ends[0], ends[1], self._places(numbers), replayed, len(explored), seconds, self, explored
        )

    @abstractmethod
    def _number(self, place: Any) -> int:
        """Raises `PositionError` for a place that is not on the map."""

    @abstractmethod
    def _places(self, numbers: Array) -> list[Any]: ...

    @abstractmethod
    def _kernel_data(self, guided: bool) -> Any:
        """The named tuple for which search.py has hooks."""

    @abstractmethod
    def _step_costs(self, numbers: Array) -> Array:
        """The cost of each step of a path, infinite if it is not allowed. It shares no code with the search."""

    @abstractmethod
    def _points(self, places: list[Any]) -> Array:
        """Where places lie in a picture."""

    @abstractmethod
    def _draw(self, axes: Any, explored: Array) -> None: ...


def read_algorithm(name: str) -> str:
    try:
        kind = Algorithm.read(name).kind
    except OptionError:
        kind = ""
    if kind not in ("astar", "dijkstra"):
        raise OptionError(f"Routes cannot use the algorithm {excerpt(name)}. Choose astar or dijkstra.")
    return kind
