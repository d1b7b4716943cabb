"""A weighted graph whose nodes may have coordinates."""

import contextlib
import itertools
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import InputError, OptionError, PositionError, excerpt
from fewest.routes.route import EXPLORED_COLOUR, Map

MOST_ARCS_DRAWN = 200_000


class Graph(Map):
    """A weighted graph to find routes on. Threads may share it.

    Args:
        edges: Triples `(from, to, weight)`. A node is anything hashable, and no weight is negative.
        coordinates: A point for each node, in any units. Straight-line distance is scaled by the smallest ratio of
            weight to length of any edge, so it never overestimates. Without coordinates, A* is Dijkstra's algorithm.
        directed: Whether an edge goes one way only.

    Raises:
        InputError: An edge or a point cannot be used.

    >>> Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)]).route("a", "c").cost
    2.0
    """

    def __init__(
        self,
        edges: Iterable[tuple[Hashable, Hashable, float]],
        coordinates: Mapping[Any, Sequence[float]] | None = None,
        *,
        directed: bool = False,
    ) -> None:
        numbers: dict[Any, int] = {node: number for number, node in enumerate(coordinates or ())}
        arcs = []
        for edge in edges:
            try:
                tail, head, weight = edge
                arcs.append(
                    (
                        numbers.setdefault(tail, len(numbers)),
                        numbers.setdefault(head, len(numbers)),
                        float(weight),
                    )
                )
            except (TypeError, ValueError):
                raise InputError(f"Cannot read the edge {excerpt(edge)}. Give (from, to, weight).") from None
        self._nodes: Sequence[Any] = list(numbers)
        self._numbers: Mapping[Any, int] | None = numbers
        table = np.array(arcs).reshape(-1, 3)
        self._connect(
            table if directed else np.concatenate([table, table[:, [1, 0, 2]]]),
            self._read_points(coordinates),
        )

    @classmethod
    def _numbered(cls, size: int, arcs: Array, points: Array | None) -> Self:
        """Nodes 1 to `size`, without a dictionary of their names. `arcs` counts them from 0."""
        graph = cls.__new__(cls)
        graph._nodes, graph._numbers = range(1, size + 1), None
        graph._connect(arcs, points)
        return graph

    def _read_points(self, coordinates: Mapping[Any, Sequence[float]] | None) -> Array | None:
        if not coordinates:
            return None
        for node in self._nodes[len(coordinates) :]:
            raise InputError(
                f"Node {excerpt(node)} has no coordinates. Give them for every node, or for none."
            )
        with contextlib.suppress(TypeError, ValueError):
            points = np.array(list(coordinates.values()), float)
            if points.ndim == 2 and (np.abs(points) < 1e150).all():
                return points
        raise InputError("Coordinates must be finite numbers, as many for each node, such as (x, y).")

    def _connect(self, arcs: Array, points: Array | None) -> None:
        self._size = len(self._nodes)
        for tail, head, weight in arcs[~((arcs[:, 2] >= 0) & (arcs[:, 2] < 1e290))][:1]:
            ends = " to ".join(excerpt(self._nodes[int(end)]) for end in (tail, head))
            raise InputError(
                f"The edge from {ends} weighs {weight:g}. Weights must be finite, and 0 or more."
            )
        # Sorting each tail together with its row's number is several times as quick as a stable `argsort`.
        keys = np.sort(arcs[:, 0].astype(np.int64) << 32 | np.arange(len(arcs)))
        self._tails, order = (keys >> 32).astype(np.int32), keys & 0xFFFFFFFF
        self._heads, self._weights = arcs[:, 1].astype(np.int32)[order], arcs[:, 2][order]
        self._first_arc = np.bincount(self._tails + 1, minlength=self._size + 1).cumsum()
        self._coordinates, self._guidance = np.empty((self._size, 0)) if points is None else points, 0.0
        if points is None:
            return
        lengths = np.linalg.norm(points[self._tails] - points[self._heads], axis=1)
        if lengths.any():
            # A shade under the ratio, so that rounding cannot make it overestimate.
            self._guidance = float((self._weights[lengths > 0] / lengths[lengths > 0]).min()) * (1 - 1e-9)

    def _number(self, place: Any) -> int:
        with contextlib.suppress(KeyError, TypeError, ValueError):
            if self._numbers is not None:
                return self._numbers[place]
            return self._nodes.index(int(str(place)))
        fix = (
            "Use one that an edge names" if self._numbers is not None else f"Nodes run from 1 to {self._size}"
        )
        raise PositionError(f"There is no node {excerpt(place)}. {fix}.")

    def _places(self, numbers: Array) -> list[Any]:
        return [self._nodes[number] for number in numbers.tolist()]

    def _kernel_data(self, guided: bool) -> Any:
        from fewest.routes.search import GraphData

        return GraphData(
            self._first_arc, self._heads, self._weights, self._coordinates, self._guidance * guided
        )

    def _step_costs(self, numbers: Array) -> Array:
        costs = []
        for tail, head in itertools.pairwise(numbers):
            arcs = slice(self._first_arc[tail], self._first_arc[tail + 1])
            costs.append(self._weights[arcs][self._heads[arcs] == head].min(initial=math.inf))
        return np.array(costs)

    def _points(self, places: list[Any]) -> Array:
        return self._coordinates[[self._number(place) for place in places], :2]

    def _draw(self, axes: Any, explored: Array) -> None:
        from matplotlib.collections import LineCollection

        if self._coordinates.shape[1] < 2:
            raise OptionError("A picture needs x and y for each node. Give the graph its coordinates.")
        points = self._coordinates[:, :2]
        if len(self._tails) <= MOST_ARCS_DRAWN:
            lines = np.stack([points[self._tails], points[self._heads]], axis=1)
            axes.add_collection(
                LineCollection(list(lines), color="#cccccc", linewidth=0.5, zorder=0, rasterized=True)
            )
        size = float(np.clip(300 / math.sqrt(self._size), 0.5, 8))
        for shown, colour in ((points, "#cccccc"), (points[explored], EXPLORED_COLOUR)):
            axes.plot(*shown.T, "o", color=colour, markersize=size, markeredgewidth=0, rasterized=True)
