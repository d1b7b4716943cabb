"""The memory and the cores that this process may use, in a container too."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

CONTROL_GROUPS, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")

# Each file has one name in version 2 of control groups, and another in version 1.
_MEMORY_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
_MEMORY_USED = ("memory.current", "memory.usage_in_bytes")


@functools.cache
def installed_memory() -> int:
    return psutil.virtual_memory().total


def available_memory() -> int:
    """Free memory, or what the tightest control group has left if that is less."""
    amounts = [psutil.virtual_memory().available]
    for folder in _group_folders("memory"):
        if limits := _numbers(folder, *_MEMORY_LIMITS):
            used = sum(_numbers(folder, *_MEMORY_USED)) - _file_cache(folder)
            amounts.append(max(min(limits) - max(used, 0), 0))
    return min(amounts)


def usable_cores() -> int:
    """The cores that the process may run on, or as many as its CPU quota can keep busy if that is fewer."""
    counts = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for folder in _group_folders("cpu"):
        match _numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period] if quota > 0 and period > 0:
                counts.append(math.ceil(quota / period))
    return min(counts)


def _group_folders(controller: str) -> Iterator[Path]:
    """The process's own group and all above it, since a limit on any of them holds."""
    for line in _text(OWN_GROUPS).splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top, below = CONTROL_GROUPS / (controllers and controller), Path(group.lstrip("/"))
            yield from (top / folder for folder in (below, *below.parents))


def _file_cache(folder: Path) -> int:
    """It counts as used, but the kernel gives it back when a process needs the memory."""
    counts = dict(line.split()[:2] for line in _text(folder / "memory.stat").splitlines())
    return sum(
        int(counts.get(f"total_{name}", counts.get(name, 0))) for name in ("active_file", "inactive_file")
    )


def _numbers(folder: Path, *names: str) -> list[int]:
    """The lack of a limit is written "max" or -1, and gives no number."""
    return [int(word) for name in names for word in _text(folder / name).split() if word.isdigit()]


def _text(path: Path) -> str:
    with contextlib.suppress(OSError):
        return path.read_text()
    return ""
