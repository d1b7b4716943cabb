"""Searches on a GPU with a tuned kernel's own tables. The processor still plans each iteration."""

from collections.abc import Iterator
from dataclasses import replace

from fewest.engine.backends.gpu.device import Device, open_device
from fewest.engine.backends.gpu.runners import SPEED_UP, WORTH_PLANNING, GpuBatchRunner, GpuUnitRunner
from fewest.model.arrays import Array
from fewest.model.kernel import Iteration, Kernel, Plan
from fewest.model.limits import Limits
from fewest.system.workers import Workers
from fewest.tables.tiers import Tiers


class GpuBackend:
    """Nodes are cheap on a card and tables are not, so stronger tables are built later."""

    def __init__(self, tiers: Tiers, threads: int) -> None:
        self._tiers, self._threads, self._device = tiers, threads, open_device()

    @property
    def building_seconds(self) -> float:
        return self._tiers.building_seconds

    def charge(self, nodes: int) -> None:
        self._tiers.charge(nodes * self._threads // SPEED_UP)

    def planner(self, expected_nodes: int, seconds: float) -> "GpuPlanner":
        return GpuPlanner(self._kernel(expected_nodes, seconds), self._device)

    def batch_runner(self, expected_nodes: int, seconds: float) -> GpuBatchRunner:
        return GpuBatchRunner(self._kernel(expected_nodes, seconds), self._device, self._threads)

    def workers(self, limits: Limits, for_batch: bool) -> Workers:
        """While the card searches one slice of a batch, the next is planted and the last replayed."""
        return Workers(min(limits.threads, 3) if for_batch else 1)

    def _kernel(self, expected_nodes: int, seconds: float) -> Kernel:
        return self._tiers.kernel(expected_nodes * self._threads // SPEED_UP, seconds)


class GpuPlanner:
    def __init__(self, kernel: Kernel, device: Device) -> None:
        self._kernel, self._device, self._runner = kernel, device, GpuUnitRunner(kernel, device)
        self.heuristic, self.growth, self.deepest = kernel.heuristic, kernel.growth, kernel.deepest

    def warm_up(self, position: Array) -> None:
        self._runner.warm_up(position)

    def estimate(self, position: Array) -> int:
        return self._kernel.estimate(position)

    def plan(self, iteration: Iteration) -> Plan:
        worthwhile, expected = WORTH_PLANNING * self._runner.pace.unit_nodes, iteration.expected_nodes
        on_processor = expected // SPEED_UP if expected >= worthwhile / self.growth else 0
        plan = self._kernel.plan(replace(iteration, expected_nodes=on_processor))
        runner = GpuUnitRunner(plan.runner, self._device)

        def weighted_passes(bound: int) -> list[Iterator[GpuUnitRunner]]:
            is_large = runner.tree_size(iteration.position, bound) > worthwhile
            all_series = plan.weighted_passes(bound) if is_large else ()
            return [(GpuUnitRunner(each, self._device) for each in series) for series in all_series]

        return replace(plan, runner=runner, weighted_passes=weighted_passes)
