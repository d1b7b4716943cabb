"""Work units and batches on the card. The processor plants the nodes that the card starts from."""

import math
import time
from functools import partial

import numpy as np

from fewest.engine.backends.gpu.device import Device, cuda_file
from fewest.engine.backends.gpu.driver import walk
from fewest.engine.ida.block_kernel import LONGEST_IN_BATCH, BlockKernel, spans_in_batch
from fewest.engine.ida.nodes import FIELD, KernelData
from fewest.model.arrays import END, Array, join_paths, unpad_path
from fewest.model.errors import OptionError
from fewest.model.kernel import ROOT, BatchResults, Outcome, Pace, WorkUnit
from fewest.model.option_names import option
from fewest.system.workers import Workers

SPEED_UP = 250
"""About how many cores a card is worth."""

UNIT_SECONDS = 0.4
OVERRUN = 6
PREFIXES_PER_UNIT = 128
MOST_PREFIXES = 100_000
WORTH_PLANNING = 0.1
"""In an iteration below this share of a work unit, planning and weighted passes cost more than they save."""


def _no_nodes(kernel: BlockKernel) -> Array:
    return np.zeros((0, kernel.data.words), np.int64)


class _OnCard:
    def __init__(self, kernel: object, device: Device) -> None:
        if (
            not isinstance(kernel, BlockKernel)
            or not cuda_file(kernel.for_card(_no_nodes(kernel))[0]).exists()
        ):
            raise OptionError(
                "The GPU searches only with the default tables, and for whole boards only up to 36 cells. "
                f"Leave out {option('device', 'gpu')}."
            )
        self._kernel, self._device, self.heuristic = kernel, device, kernel.heuristic
        nodes = int(kernel.pace.unit_nodes * SPEED_UP * UNIT_SECONDS / kernel.pace.unit_seconds)
        self.pace = Pace(nodes, UNIT_SECONDS, prefixes_per_unit=1 << 30, rows_per_batch=1 << 17)

    def warm_up(self, position: Array) -> None:
        """It also sends the tables to the card."""
        kernel = self._kernel
        kernel.warm_up(position)
        data, root = kernel.for_card(kernel.roots(position[None], 0))
        walk(self._device, data, np.zeros_like(root), np.zeros(1, int), 0, False, 0, 0)

    def _solutions(self, data: KernelData, found: Array) -> Array:
        """`found` has the card's nodes, of which only the headers and paths matter."""
        between = np.zeros((len(found), self._kernel.data.words - 1), np.int64)
        return self._kernel.solutions(np.column_stack([found[:, :1], between, found[:, data.words :]]))


class GpuUnitRunner(_OnCard):
    """The card's stack holds millions of nodes, too many to hand back as prefixes.

    So a unit takes as many prefixes as it expects to finish. If it misjudges by far, it drops that work and
    hands the prefixes back split finer.
    """

    def __init__(self, kernel: object, device: Device) -> None:
        super().__init__(kernel, device)
        self._taken = PREFIXES_PER_UNIT
        self._sizes: dict[tuple[bytes, int], int] = {}

    def tree_size(self, position: Array, bound: int) -> int:
        key = (position.tobytes(), bound)
        if key not in self._sizes:
            self._sizes[key] = self._kernel.tree_size(position, ROOT, bound)
        return self._sizes[key]

    def search(self, unit: WorkUnit) -> Outcome:
        kernel, next_bound = self._kernel, unit.bound + self._kernel.data.bound_step
        if len(unit.prefixes) == 1 and (unit.prefixes == END).all():
            units = self.tree_size(unit.position, unit.bound) / unit.budget
            if units > 2 and (finer := self._split(unit, unit.prefixes, units * PREFIXES_PER_UNIT)):
                return finer
        rest, taken = unit.prefixes[: -self._taken], unit.prefixes[-self._taken :]
        data, nodes = kernel.for_card(kernel.plant(unit.position, taken, unit.bound))
        if not len(nodes):
            return Outcome([], next_bound, 0, 0, rest)
        owners, deadline = np.zeros(len(nodes), int), time.perf_counter() + unit.seconds
        budget = OVERRUN * unit.budget
        walked = walk(self._device, data, nodes, owners, unit.bound, unit.every_solution, budget, deadline)
        expanded, generated = int(walked.expanded[0]), int(walked.generated[0])
        if walked.whole:
            fitting = max(len(taken) * unit.budget // (expanded + 1), 8)
            self._taken = min(fitting, 2 * self._taken, MOST_PREFIXES // 10)
        else:
            finer = self._split(unit, taken, 4 * OVERRUN * len(taken))
            rest = join_paths([rest, finer.remaining if finer else taken])
            self._taken = min(self._taken, PREFIXES_PER_UNIT) if finer else max(self._taken // 8, 1)
        solutions = [unpad_path(row) for row in self._solutions(data, walked.found)]
        return Outcome(solutions, next_bound, expanded, generated, rest)

    def _split(self, unit: WorkUnit, prefixes: Array, count: float) -> Outcome | None:
        """Longer prefixes that cover the same subtrees, in an order that mixes large ones with small."""
        kernel = self._kernel
        level = kernel.plant(unit.position, prefixes, unit.bound)
        expanded = 0
        while 0 < len(level) < min(count, MOST_PREFIXES) and (going := level[:, 0] & FIELD > 0).any():
            expanded += int(going.sum())
            level = np.concatenate([level[~going], kernel.children(level[going], unit.bound)])
        if not expanded:
            return None
        paths = np.random.default_rng(0).permutation(kernel.paths(level))
        return Outcome([], unit.bound + kernel.data.bound_step, expanded, expanded, paths)


class GpuBatchRunner(_OnCard):
    def __init__(self, kernel: object, device: Device, threads: int) -> None:
        super().__init__(kernel, device)
        self._threads = threads

    def warm_up_batch(self, position: Array) -> None:
        self.warm_up(position)

    def batch_pass(self, positions: Array, cap: int, spans: Array | None = None) -> BatchResults:
        """All positions deepen together. One drops out when its next iteration would fill the card by itself."""
        kernel, started = self._kernel, time.perf_counter()
        with Workers(self._threads) as workers:
            parts = np.array_split(positions, min(self._threads, len(positions) // 256 + 1))
            roots = np.concatenate(list(workers.map(partial(kernel.roots, longest=LONGEST_IN_BATCH), parts)))
        data, roots = kernel.for_card(roots)
        least, longest = spans_in_batch(spans, len(roots)).T
        bounds = np.maximum(roots[:, 0] & FIELD, least)
        solved, found = np.zeros(len(roots), bool), np.zeros_like(roots)
        expanded, generated = np.zeros((2, len(roots)), np.int64)
        going = np.flatnonzero(bounds <= longest)
        while len(going):
            nodes, owners, budget = roots[going], np.arange(len(going)), OVERRUN * cap - expanded.sum()
            nodes[:, 0] = nodes[:, 0] & ~FIELD | bounds[going]
            walked = walk(self._device, data, nodes, owners, bounds[going].max(), False, budget, math.inf)
            expanded[going] += walked.expanded
            generated[going] += walked.generated
            solved[going[walked.owners]] = True
            found[going[walked.owners], : walked.found.shape[1]] = walked.found
            if not walked.whole:
                break
            bounds[going] += kernel.data.bound_step * ~solved[going]
            is_small = walked.expanded * kernel.growth < cap * WORTH_PLANNING / 4
            going = going[~solved[going] & is_small & (bounds[going] <= longest[going])]
        seconds = (time.perf_counter() - started) * (generated + 1) / (generated + 1).sum()
        paths = self._solutions(data, found)
        return BatchResults(bounds, solved, paths, expanded, generated, seconds, self.heuristic)
