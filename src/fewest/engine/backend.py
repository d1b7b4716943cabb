"""Where searches run: on threads, on a GPU, or on a cluster."""

from contextlib import AbstractContextManager
from typing import Protocol

from fewest.model.kernel import BatchRunner, Planner
from fewest.model.limits import Limits
from fewest.system.workers import Workers


class StalledError(Exception):
    """The time limit ran out while no worker could take any work."""


class Backend(Protocol):
    """Gives the engine its workers and its kernel, whose tables grow stronger as the work proves hard."""

    @property
    def building_seconds(self) -> float:
        """How long it has spent on building tables that a search called for."""

    def charge(self, nodes: int) -> None:
        """Count nodes that were expanded."""

    def planner(self, expected_nodes: int, seconds: float) -> Planner:
        """For an iteration of about this size, which may take this long."""

    def batch_runner(self, expected_nodes: int, seconds: float) -> BatchRunner:
        """Likewise for the rest of a batch."""

    def workers(self, limits: Limits, for_batch: bool) -> AbstractContextManager[Workers]: ...
