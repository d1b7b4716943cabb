"""The limits that a user gives, with this machine's defaults."""

from typing import Any

from fewest.model.errors import OptionError, excerpt
from fewest.model.limits import Limits, parse_size
from fewest.model.option_names import option
from fewest.system.machine import usable_cores


def read_limits(
    time_limit: float | None,
    memory: int | str | None,
    threads: int | None,
    device: str | None = None,
    scheduler: Any = None,
) -> Limits:
    kind = "cpu" if device is None else str(device).lower()
    if kind not in ("cpu", "gpu"):
        raise OptionError(f"Unknown device {excerpt(device)}. Choose cpu or gpu.")
    if kind == "gpu" and scheduler is not None:
        raise OptionError(
            "A cluster's workers search on their processors. "
            f"Give {option('device', 'gpu')} or {option('scheduler')}, not both."
        )
    size = None if memory is None else parse_size(memory)
    defaults = Limits(memory=size, threads=usable_cores(), on_gpu=kind == "gpu", scheduler=scheduler)
    return defaults.changed(time_limit, threads)
