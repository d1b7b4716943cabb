"""Positions by their distance: all that one position can reach, or those near the goal."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier.breadth_first import NEVER
from fewest.engine.frontier.cluster import Cluster
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import OptionError
from fewest.model.kernel import LayerKernel
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.progress import Preparing, report
from fewest.model.search_state import SearchState
from fewest.solving.setup import Setup
from fewest.system.workers import Workers

BYTES_IN_NUMPY = 25_000_000
"""A larger cluster is worth starting the compiled search for, where there is one."""


@dataclass(frozen=True)
class Listing:
    counts: list[int]  # By distance.
    rows_of: Callable[[int, Array], Array] = lambda _distance, places: places
    complete: "Callable[[Array, np.random.Generator], Array] | None" = None
    dead_ends: int = 0  # Further positions, from which there is no solution.


def list_cluster(setup: Setup, start: Position, limits: Limits) -> Listing:
    """Within a distance, positions stand in an order that no search has a say in."""
    row, clock = as_rows([start])[0], Clock(SearchState(), math.inf, reports=False)
    graph = setup.puzzle.rules.graph(row)
    has_layers = bool(setup.heuristic and setup.heuristic.search == "layers")
    report(Preparing("Listing the positions that can be reached"))

    def listing(counts: list[int], states_at: Callable[[int], Array], total: int) -> Listing:
        def rows_of(distance: int, places: Array) -> Array:
            states = states_at(distance)
            return graph.rows_of(states[np.lexsort(states.T)[places]])

        return Listing(counts, rows_of, dead_ends=total - sum(counts))

    with contextlib.suppress(LimitError):
        cluster = Cluster(
            graph, row, clock, min(setup.budget, BYTES_IN_NUMPY) if has_layers else setup.spare_bytes
        )
        distances = cluster.distances
        counts = np.bincount(distances[distances < NEVER]).tolist()
        return listing(
            counts, lambda distance: cluster.store[np.flatnonzero(distances == distance)], len(distances)
        )
    if has_layers:
        from fewest.engine.frontier.layers import by_distance  # It imports Numba.

        packing = cast(LayerKernel, setup.tiers.estimator(0, 0)).packing(row)
        with contextlib.suppress(LimitError), Workers(limits.threads) as workers:
            layers, total = by_distance(packing, clock, setup.spare_bytes, workers)
            parts = (
                [layers.states(depth, depth + 1).copy() for depth in range(layers.depth)] if layers else []
            )
            return listing(list(map(len, parts)), lambda distance: packing.states_of(parts[distance]), total)
    raise OptionError(
        f"The positions that can be reached do not fit in the memory allowed. Raise {option('memory')}, or leave out "
        f"{option('start')}."
    )
