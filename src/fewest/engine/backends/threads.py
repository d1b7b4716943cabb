"""Work units on this machine's own processor."""

from dataclasses import dataclass

from fewest.model.kernel import Kernel
from fewest.model.limits import Limits
from fewest.system.workers import Workers
from fewest.tables.tiers import Tiers


@dataclass(frozen=True)
class ThreadBackend:
    tiers: Tiers

    @property
    def building_seconds(self) -> float:
        return self.tiers.building_seconds

    def charge(self, nodes: int) -> None:
        self.tiers.charge(nodes)

    def planner(self, expected_nodes: int, seconds: float) -> Kernel:
        return self.tiers.kernel(expected_nodes, seconds)

    batch_runner = planner

    def workers(self, limits: Limits, for_batch: bool) -> Workers:
        return Workers(limits.threads)
