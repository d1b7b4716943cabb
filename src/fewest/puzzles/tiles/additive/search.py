"""The additive kernel, and how it plans for one hard board: from which end, and with which partitions."""

import copy
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import cast

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.nodes import FIELD, KernelData
from fewest.engine.suboptimal.beam import BeamSearch
from fewest.model.arrays import END, Array, as_rows
from fewest.model.kernel import ROOT, Iteration, Plan, Reading
from fewest.puzzles.tiles.additive.databases import AdditiveDatabases
from fewest.puzzles.tiles.additive.kernel import CELL_BITS, ESTIMATE, ESTIMATE_BITS, ESTIMATES, AdditiveData
from fewest.puzzles.tiles.additive.lean import lean_nodes
from fewest.puzzles.tiles.additive.partitions import unlike
from fewest.puzzles.tiles.additive.pruning import learn_pruning, pack_steps
from fewest.puzzles.tiles.additive.selection import choose_partitions

UNIT_NODES = 500_000
FIRST_PARTITIONS = 4

FEWEST_SAMPLES, SAMPLES_PER_END, MOST_SAMPLES = 60, 200, 3000
SAMPLES_EXPONENT = 2 / 3
"""A sample costs time for each group, and the loss from too few falls as their square root. This balances the two."""

BOTH_ENDS_FROM = 1_000_000
"""From this many expected nodes, it pays to size the trees from both ends."""

GROWTH_PER_MOVE = 2.2
"""By about this factor a subtree grows for each move that it has to spare, on average over the partitions."""

EXACT_SHARE = 0.45
MARKUP_STEP = 8


class AdditiveKernel(BlockKernel):
    """With an `origin` it searches backward: from that board to the one position that `databases` lead to."""

    def __init__(
        self, databases: AdditiveDatabases, chosen: Sequence[int], steps: Array, origin: Array | None = None
    ) -> None:
        self._databases, self._chosen, self._steps, self._origin = databases, chosen, steps, origin
        self._has_choice = len(databases.partitions) > len(chosen)
        name = (
            databases.name(databases.partitions[0])
            + f" and {len(databases.partitions) - 1} more splits" * self._has_choice
        )
        self._data = databases.kernel_data(chosen, steps)
        super().__init__(self._data, f"additive:{name}", UNIT_NODES)

    def warm_up(self, position: Array) -> None:
        super().warm_up(position)
        if self._has_choice:
            self._databases.estimates_after(position, np.zeros((0, 0), np.uint8))

    def encode(self, positions: Array) -> Array:
        return positions if self._origin is None else np.tile(self._origin, (len(positions), 1))

    def solutions(self, nodes: Array) -> Array:
        paths = self.paths(nodes)
        if self._origin is None:
            return paths
        places = (paths != END).sum(axis=1, keepdims=True) - 1 - np.arange(paths.shape[1])
        return np.where(places >= 0, 3 - np.take_along_axis(paths, places, axis=1), paths)

    def estimates(self, positions: Array) -> Array:
        return self._databases.estimates(self._chosen, self.encode(positions))

    def readings(self, positions: Array) -> dict[str, Reading]:
        return self._databases.readings(positions)

    def automaton(self) -> Array:
        return self._steps.reshape(-1, 4) >> CELL_BITS

    def for_card(self, nodes: Array) -> tuple[KernelData, Array]:
        return lean_nodes(cast(AdditiveData, self.data), nodes)

    def promise(self, nodes: Array) -> Array:
        estimates = nodes[:, ESTIMATES, None] >> ESTIMATE_BITS * np.arange(len(self._chosen)) & ESTIMATE
        return GROWTH_PER_MOVE ** ((nodes[:, 0] & FIELD) - estimates.mean(axis=1))

    def plan(self, iteration: Iteration) -> Plan:
        position = iteration.position
        kernel, *others = (self.exhaustive() if iteration.every_solution else self)._ends(iteration)

        def weighted_passes(bound: int) -> list[Iterator[BlockKernel]]:
            """Where the passes from one end are unlucky, those from the other seldom are."""
            return [
                kernel.weighted_passes(position, bound),
                chain(*(each.weighted_passes(position, bound) for each in others)),
            ]

        is_backward = kernel._origin is not None
        return Plan(
            kernel, partial(kernel.tree_size, position), weighted_passes, kernel.beams(), backward=is_backward
        )

    def beams(self) -> BeamSearch:
        return BeamSearch(self, usual_length=8 * self._databases.shape.cells)

    def exhaustive(self) -> "AdditiveKernel":
        shape = self._databases.shape
        only_the_parent = pack_steps(shape, learn_pruning(shape, 2, lambda _: None))
        return AdditiveKernel(self._databases, self._chosen, only_the_parent, self._origin)

    def weighted_passes(self, position: Array, bound: int) -> Iterator[BlockKernel]:
        """Tables are nearly exact close to the goal and too low far from it.

        So a solution keeps moves in reserve while it is far, and most nodes of an iteration have none.
        """
        exact_moves = int(bound * EXACT_SHARE)
        steepest = 256 * (bound - self.estimate(position)) // (bound - exact_moves)
        for markup in range(steepest, MARKUP_STEP, -MARKUP_STEP):
            weighted = copy.copy(self)
            weighted.data = self._data._replace(markup=markup, exact_moves=exact_moves)
            yield weighted

    def _ends(self, iteration: Iteration) -> list["AdditiveKernel"]:
        """The kernel that is to search, and then that of the other end if it was sized up.

        The trees from the two ends often differ severalfold, and either holds every solution.
        """
        position, bound, expected = iteration.position, iteration.bound, iteration.expected_nodes
        ends = [] if iteration.backward else [self]
        if iteration.backward or (iteration.backward is None and expected >= BOTH_ENDS_FROM):
            ends += self._from_the_goal(position, at_any_cost=not ends)
        samples = min(int((expected / len(self._databases.groups)) ** SAMPLES_EXPONENT), MOST_SAMPLES)
        if len(ends) > 1:
            first = min(samples, SAMPLES_PER_END)
            ends = [each.choosing(position, ROOT, bound, first) for each in ends]
            breadth = int(np.clip(expected // 20_000, 200, 2000))
            ends.sort(key=lambda each: each.tree_size(position, ROOT, bound, breadth))
            if samples < 2 * first:
                return ends
        return [ends[0].choosing(position, ROOT, bound, samples), *ends[1:]] if expected else ends

    def _from_the_goal(self, position: Array, at_any_cost: bool) -> list["AdditiveKernel"]:
        """The backward kernel, or nothing if there are no tables for it."""
        databases = self._databases.towards(tuple(position.tolist()), at_any_cost)
        if databases is None:
            return []
        chosen = [databases.partitions.index(each) for each in unlike(databases.partitions, FIRST_PARTITIONS)]
        if not self._has_choice:  # Then choosing has not been compiled.
            partitions = [databases.partitions[each] for each in chosen]
            databases = AdditiveDatabases(databases.tables, databases.goal, partitions)
            chosen = list(range(len(chosen)))
        return [AdditiveKernel(databases, chosen, self._steps, as_rows([self._databases.goal])[0])]

    def choosing(self, position: Array, prefixes: Array, bound: int, samples: int) -> "AdditiveKernel":
        """The kernel with the partitions that suit the subtrees below these prefixes."""
        if not self._has_choice:
            return self
        paths = self.sample(position, prefixes, bound, max(samples, FEWEST_SAMPLES))
        if not len(paths):
            return self
        chosen = choose_partitions(self._databases, self._chosen, self.encode(position[None])[0], paths)
        return AdditiveKernel(self._databases, chosen, self._steps, self._origin)
