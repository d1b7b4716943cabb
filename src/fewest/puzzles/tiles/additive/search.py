"""The additive kernel, and how it picks the partitions that suit one hard board.

Which tiles are in each other's way differs from board to board, and so does the partition that sees it. Every
partition is admissible, so a poor pick costs time and never the proof.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.suboptimal.beam import BeamSearch
from fewest.model.arrays import Array
from fewest.model.kernel import Plan
from fewest.model.workers import Workers
from fewest.puzzles.tiles.additive.databases import AdditiveDatabases
from fewest.puzzles.tiles.additive.pruning import learn_pruning, pack_steps

UNIT_NODES = 500_000
CHOSEN_PARTITIONS = 5
BREADTH_PER_SAMPLE = 2
"""A narrow walk leaves the samples few ancestors, so that they all look alike."""

FEWEST_SAMPLES, MOST_SAMPLES = 60, 2000
NODES_PER_LOOKUP = 15
"""A sample is taken for each this many expected nodes and group, which spends about a tenth on choosing."""

SAMPLES_PER_THREAD = 250

GROWTH = 7
"""By about this factor a subtree shrinks when its estimate rises by 2."""

MOST_STEPS_AHEAD, MOST_STEPS_BEHIND = 2, 3
COSTS = GROWTH ** np.arange(MOST_STEPS_AHEAD + MOST_STEPS_BEHIND + 1, dtype=np.uint16)
"""Capped, since a few nodes at which one partition is far too low would otherwise decide all."""

EXACT_SHARE = 0.45
MARKUP_STEP = 8
WEIGHTED_SHARE = 0.025
"""Beams find most of what larger weighted passes would. A GPU or a cluster outruns them, and keeps the default."""


class AdditiveKernel(BlockKernel):
    def __init__(self, tables: AdditiveDatabases, chosen: Sequence[int], steps: Array) -> None:
        self._tables, self._chosen, self._steps = tables, chosen, steps
        self._has_choice = len(tables.partitions) > len(chosen)
        name = (
            tables.name(tables.partitions[0])
            + f" and {len(tables.partitions) - 1} more splits" * self._has_choice
        )
        self._data = tables.kernel_data(chosen, steps)
        super().__init__(self._data, f"additive:{name}", UNIT_NODES)

    def warm_up(self, position: Array) -> None:
        super().warm_up(position)
        if self._has_choice:
            self._tables.estimates_after(position, np.zeros((0, 0), np.uint8))

    def plan(self, position: Array, bound: int, expected_nodes: int, every_solution: bool) -> Plan:
        kernel = (self.exhaustive() if every_solution else self).suited_to(position, bound, expected_nodes)
        tree_size = partial(kernel.tree_size, position, bound)
        passes = partial(kernel.weighted_passes, position, bound)
        return Plan(kernel, tree_size, passes, WEIGHTED_SHARE, kernel.beams())

    def beams(self) -> BeamSearch:
        return BeamSearch(self, usual_length=8 * self._tables.shape.cells)

    def exhaustive(self) -> "AdditiveKernel":
        only_the_parent = learn_pruning(self._tables.shape, 2, lambda _: None)
        return AdditiveKernel(self._tables, self._chosen, pack_steps(self._tables.shape, only_the_parent))

    def suited_to(self, position: Array, bound: int, expected_nodes: int) -> "AdditiveKernel":
        """The kernel with the partitions that suit one iteration."""
        if not self._has_choice or not expected_nodes or not bound:
            return self
        affordable = expected_nodes // (NODES_PER_LOOKUP * len(self._tables.groups))
        samples = min(max(affordable, FEWEST_SAMPLES), MOST_SAMPLES)
        return AdditiveKernel(self._tables, self._choose(position, bound, samples), self._steps)

    def weighted_passes(self, position: Array, bound: int) -> Iterator[BlockKernel]:
        """Tables are nearly exact close to the goal and too low far from it.

        So a solution keeps moves in reserve while it is far, and most nodes of an iteration have none.
        """
        exact_moves = int(bound * EXACT_SHARE)
        steepest = 256 * (bound - self.estimate(position)) // (bound - exact_moves)
        for markup in range(steepest, MARKUP_STEP, -MARKUP_STEP):
            data = self._data._replace(markup=markup, exact_moves=exact_moves)
            yield BlockKernel(data, self.heuristic, UNIT_NODES)

    def _choose(self, position: Array, bound: int, samples: int) -> list[int]:
        """The partitions that together leave least of this kernel's own tree, judged on a sample of it."""
        nodes, weights = self.sample(position, bound, BREADTH_PER_SAMPLE * samples, seed=bound)
        totals = np.cumsum(weights)
        picks = np.searchsorted(totals, (np.arange(samples) + 0.5) * totals[-1] / samples)
        paths = self.paths(nodes[picks])
        paths = paths[sorted(range(samples), key=lambda row: bytes(paths[row]))]
        shares = np.array_split(paths, min(self._tables.threads, max(samples // SAMPLES_PER_THREAD, 1)))
        with Workers(len(shares)) as workers:
            costs = list(workers.map(partial(self._costs, position), shares))
            # Pick greedily, then pick each again in the light of the others.
            chosen: list[int] = []
            for _ in range(2 * CHOSEN_PARTITIONS):
                chosen = chosen[1 - CHOSEN_PARTITIONS :]
                chosen.append(int(np.argmin(sum(workers.map(partial(_totals_beside, chosen), costs)))))
        return list(dict.fromkeys(chosen))

    def _costs(self, position: Array, paths: Array) -> Array:
        """By partition and path: how large a subtree is left. Whole numbers sum alike on any number of threads."""
        estimates = self._tables.estimates_after(position, paths)
        shortfall = estimates[list(self._chosen)].max(axis=0) - estimates
        return COSTS.take((shortfall >> 1) + MOST_STEPS_AHEAD, mode="clip")


def _totals_beside(chosen: list[int], costs: Array) -> Array:
    """What is left of the sample if each partition in turn joins the chosen ones."""
    left = costs[chosen].min(axis=0, initial=COSTS[-1])
    return np.minimum(costs, left).sum(axis=1, dtype=np.uint32)
