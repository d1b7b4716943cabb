"""Chooses the partitions that together prune most of a sample of one tree.

Which tiles are in each other's way differs from board to board, and so does the partition that sees it. Every
partition is admissible, so a poor choice costs time and never the proof.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.databases import AdditiveDatabases
from fewest.system.workers import Workers

CHOSEN_PARTITIONS = 5
SAMPLES_AT_ONCE = 150

GROWTH = 7
"""By about this factor a subtree shrinks when its estimate rises by 2."""

MOST_STEPS_AHEAD, MOST_STEPS_BEHIND = 2, 3
COSTS = GROWTH ** np.arange(MOST_STEPS_AHEAD + MOST_STEPS_BEHIND + 1, dtype=np.uint16)
"""Capped, since a few nodes at which one partition is far too low would otherwise decide all."""


def choose_partitions(
    databases: AdditiveDatabases, used: Sequence[int], root: Array, paths: Array
) -> list[int]:
    """`paths` lead from the board `root` to nodes of the tree that the partitions `used` leave."""
    paths = paths[sorted(range(len(paths)), key=lambda row: bytes(paths[row]))]
    shares = np.array_split(paths, max(len(paths) // SAMPLES_AT_ONCE, 1))

    def costs_of(share: Array) -> Array:
        """By partition and path: how large a subtree is left. Whole numbers sum alike on any number of threads."""
        estimates = databases.estimates_after(root, share)
        shortfall = estimates[list(used)].max(axis=0) - estimates
        return COSTS.take((shortfall >> 1) + MOST_STEPS_AHEAD, mode="clip")

    with Workers(min(databases.tables.threads, len(shares))) as workers:
        costs = list(workers.map(costs_of, shares))
        # Pick greedily, then pick each again in the light of the others.
        chosen: list[int] = []
        for _ in range(2 * CHOSEN_PARTITIONS):
            chosen = chosen[1 - CHOSEN_PARTITIONS :]
            chosen.append(int(np.argmin(sum(workers.map(partial(_totals_beside, chosen), costs)))))
    return list(dict.fromkeys(chosen))


def _totals_beside(chosen: list[int], costs: Array) -> Array:
    """What is left of the sample if each partition in turn joins the chosen ones."""
    left = costs[chosen].min(axis=0, initial=COSTS[-1])
    return np.minimum(costs, left).sum(axis=1, dtype=np.uint32)
