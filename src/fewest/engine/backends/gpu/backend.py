"""A tuned kernel whose units run on a GPU. The processor still plants the nodes and tunes the tables.

The card's stack holds millions of nodes, too many to hand back as prefixes. So a unit takes as many prefixes
as it expects to finish, and if it misjudges by far, it drops that work and hands them back split finer.
"""

import math
import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from fewest.engine.backends.gpu.device import Device, cuda_file, open_device
from fewest.engine.backends.gpu.driver import walk
from fewest.engine.ida.block_kernel import LONGEST_IN_BATCH, BlockKernel
from fewest.engine.ida.nodes import FIELD
from fewest.model.arrays import END, Array, Path, join_paths, unpad_path
from fewest.model.errors import OptionError
from fewest.model.kernel import UNIT_SECONDS, BatchResults, Kernel, Outcome, WorkUnit
from fewest.model.workers import KernelSupply, Workers

SPEED_UP = 250
"""About how many cores a card is worth."""

OVERRUN = 6
PREFIXES_PER_UNIT = 128
MOST_PREFIXES = 100_000
WORTH_TUNING = 0.1
"""The share of a unit that an iteration must be expected to take, or choosing and probing cost more than they save."""


class GpuKernel(Kernel):
    unit_seconds = 0.4
    prefixes_per_unit = 1 << 30
    most_screened = 1 << 17

    def __init__(self, kernel: Kernel, device: Device, threads: int) -> None:
        if not isinstance(kernel, BlockKernel) or not cuda_file(kernel.data).exists():
            raise OptionError(
                "The GPU searches boards of up to 36 cells and the 3x3x3, with their default tables. "
                "Leave out --device gpu."
            )
        self._kernel, self._device, self._threads = kernel, device, threads
        self.heuristic, self.growth, self.widest_beam = kernel.heuristic, kernel.growth, kernel.widest_beam
        self.unit_nodes = int(kernel.unit_nodes * SPEED_UP * self.unit_seconds / UNIT_SECONDS)
        self._taken = PREFIXES_PER_UNIT
        self._sizes: dict[tuple[bytes, int], int] = {}

    def warm_up(self, position: Array, deep: bool) -> None:
        """It also sends the tables to the card."""
        self._kernel.warm_up(position, deep=True)
        self._kernel.plant(position, np.zeros((0, 0), np.uint8), self.estimate(position))
        idle = np.zeros_like(self._kernel.roots(position[None], 0))
        walk(self._device, self._kernel.data, idle, np.zeros(1, int), 0, False, 0, 0)

    def estimate(self, position: Array) -> int:
        return self._kernel.estimate(position)

    def search(self, unit: WorkUnit) -> Outcome:
        kernel, next_bound = self._kernel, unit.bound + self._kernel.data.bound_step
        if len(unit.prefixes) == 1 and (unit.prefixes == END).all():
            units = (self.tree_size(unit.position, unit.bound) or 0) / unit.budget
            if units > 2 and (finer := self._split(unit, unit.prefixes, units * PREFIXES_PER_UNIT)):
                return finer
        rest, taken = unit.prefixes[: -self._taken], unit.prefixes[-self._taken :]
        nodes = kernel.plant(unit.position, taken, unit.bound)
        if not len(nodes):
            return Outcome([], next_bound, 0, 0, rest)
        deadline = time.perf_counter() + unit.seconds
        walked = walk(
            self._device,
            kernel.data,
            nodes,
            np.zeros(len(nodes), int),
            unit.bound,
            unit.every_solution,
            OVERRUN * unit.budget,
            deadline,
        )
        expanded, generated = int(walked.expanded[0]), int(walked.generated[0])
        if walked.whole:
            self._taken = min(
                max(len(taken) * unit.budget // (expanded + 1), 8), 2 * self._taken, MOST_PREFIXES // 10
            )
        else:
            finer = self._split(unit, taken, 4 * OVERRUN * len(taken))
            rest = join_paths([rest, finer.remaining if finer else taken])
            self._taken = min(self._taken, PREFIXES_PER_UNIT) if finer else max(self._taken // 8, 1)
        return Outcome(
            [unpad_path(row) for row in kernel.solutions(walked.found)], next_bound, expanded, generated, rest
        )

    def _split(self, unit: WorkUnit, prefixes: Array, count: float) -> Outcome | None:
        """Longer prefixes that cover the same subtrees, in an order that mixes large ones with small."""
        kernel = self._kernel
        level = kernel.plant(unit.position, prefixes, unit.bound)
        expanded = 0
        while 0 < len(level) < min(count, MOST_PREFIXES) and (going := level[:, 0] & FIELD > 0).any():
            expanded += int(going.sum())
            level = np.concatenate([level[~going], kernel.children(level[going], unit.bound)])
        paths = np.random.default_rng(0).permutation(kernel.paths(level))
        return (
            Outcome([], unit.bound + kernel.data.bound_step, expanded, expanded, paths) if expanded else None
        )

    def batch_pass(self, positions: Array, cap: int) -> BatchResults:
        """All positions deepen together. One drops out when its next iteration would fill the card by itself."""
        kernel, started = self._kernel, time.perf_counter()
        with Workers(self._threads) as workers:
            parts = np.array_split(positions, min(self._threads, len(positions) // 256 + 1))
            roots = np.concatenate(list(workers.map(partial(kernel.roots, longest=LONGEST_IN_BATCH), parts)))
        bounds, solved, found = roots[:, 0] & FIELD, np.zeros(len(roots), bool), np.zeros_like(roots)
        expanded, generated = np.zeros((2, len(roots)), np.int64)
        going = np.flatnonzero(bounds <= LONGEST_IN_BATCH)
        while len(going):
            nodes = roots[going]
            nodes[:, 0] = nodes[:, 0] & ~FIELD | bounds[going]
            budget = OVERRUN * cap - expanded.sum()
            walked = walk(
                self._device,
                kernel.data,
                nodes,
                np.arange(len(going)),
                bounds[going].max(),
                False,
                budget,
                math.inf,
            )
            expanded[going] += walked.expanded
            generated[going] += walked.generated
            solved[going[walked.owners]], found[going[walked.owners], : walked.found.shape[1]] = (
                True,
                walked.found,
            )
            if not walked.whole:
                break
            bounds[going] += kernel.data.bound_step * ~solved[going]
            going = going[
                ~solved[going]
                & (walked.expanded * self.growth < cap * WORTH_TUNING / 4)
                & (bounds[going] <= LONGEST_IN_BATCH)
            ]
        seconds = (time.perf_counter() - started) * (generated + 1) / (generated + 1).sum()
        return BatchResults(
            bounds, solved, kernel.solutions(found), expanded, generated, seconds, self.heuristic
        )

    def tuned(self, position: Array, bound: int, expected_nodes: int) -> Kernel:
        if expected_nodes < WORTH_TUNING * self.unit_nodes / self.growth:
            return self
        return self._on_card(self._kernel.tuned(position, bound, expected_nodes // SPEED_UP))

    def tree_size(self, position: Array, bound: int) -> int | None:
        key = (position.tobytes(), bound)
        if key not in self._sizes:
            self._sizes = {key: self._kernel.tree_size(position, bound) or 0}
        return self._sizes.get(key)

    def probes(self, position: Array, bound: int) -> Iterator[Kernel]:
        if (self.tree_size(position, bound) or 0) > WORTH_TUNING * self.unit_nodes:
            yield from map(self._on_card, self._kernel.probes(position, bound))

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        return self._kernel.beam(position, breadth, longest)

    def exhaustive(self) -> Kernel:
        return self._on_card(self._kernel.exhaustive())

    def _on_card(self, kernel: Kernel) -> Kernel:
        return self if kernel is self._kernel else GpuKernel(kernel, self._device, self._threads)


class GpuSupply:
    """Nodes are cheap on a card and tables are not, so it climbs later."""

    def __init__(self, tiers: KernelSupply, threads: int) -> None:
        self._tiers, self._threads, self._device = tiers, threads, open_device()

    @property
    def building_seconds(self) -> float:
        return self._tiers.building_seconds

    def charge(self, nodes: int) -> None:
        self._tiers.charge(nodes * self._threads // SPEED_UP)

    def kernel(self, expected_nodes: int, seconds: float) -> Kernel:
        kernel = self._tiers.kernel(expected_nodes * self._threads // SPEED_UP, seconds)
        return GpuKernel(kernel, self._device, self._threads)

    def workers(self, threads: int, for_batch: bool = False) -> Workers:
        """While the card searches one slice of a batch, the next is planted and the last replayed."""
        return Workers(min(threads, 3) if for_batch else 1)
