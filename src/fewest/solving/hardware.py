"""Picks the backend that the options ask for."""

from functools import partial

from fewest.engine.backend import Backend
from fewest.engine.backends.cluster.connection import connect
from fewest.engine.backends.gpu.device import open_device
from fewest.engine.backends.threads import ThreadBackend
from fewest.model.limits import Limits
from fewest.solving.setup import Setup


def choose_backend(setup: Setup) -> Backend:
    if setup.limits.on_gpu:
        from fewest.engine.backends.gpu.backend import GpuBackend  # It imports Numba.

        return GpuBackend(setup.tiers, setup.limits.threads)
    if setup.limits.scheduler is not None:
        from fewest.engine.backends.cluster.backend import ClusterBackend

        return ClusterBackend(setup.tiers, partial(setup.options.table_sets, setup.puzzle), setup.limits)
    return ThreadBackend(setup.tiers)


def check_hardware(limits: Limits) -> None:
    """Raise once, before any position, if the GPU or the cluster is not there."""
    if limits.on_gpu:
        open_device()
    elif limits.scheduler is not None:
        connect(limits.scheduler)
