"""Memory for tables: how much they may take, and getting it in huge pages."""

import contextlib
import mmap

import numpy as np
from numpy.typing import DTypeLike

from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import memory_option
from fewest.system.machine import available_memory

HUGE_PAGE = 2 << 20
PROCESS_BYTES = 300_000_000
"""What Python, NumPy and Numba's compiler take, with room to spare."""


def allocate(count: int, dtype: DTypeLike) -> Array:
    """A zeroed array, in huge pages where the system has them: random reads then miss the TLB far less."""
    size = count * np.dtype(dtype).itemsize
    if size < HUGE_PAGE // 4 or not hasattr(mmap, "MADV_HUGEPAGE"):
        return np.zeros(count, dtype)
    try:
        pages = mmap.mmap(-1, size + 2 * HUGE_PAGE, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    except OSError as error:
        raise MemoryError(f"cannot allocate {size:,} bytes") from error
    with contextlib.suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    whole = np.frombuffer(pages, np.uint8)
    start = -whole.ctypes.data % HUGE_PAGE
    return whole[start : start + size].view(dtype)


def default_memory() -> int:
    return available_memory() // 2


def table_budget(memory: int | None) -> int:
    """The part of `memory` that is left for tables. By default `memory` is half of what is available."""
    whole = default_memory() if memory is None else memory
    return max(whole - PROCESS_BYTES, whole // 4)


def check_fits(name: str, needed: int, budget: int) -> None:
    if needed > budget:
        wanted = memory_option(min(needed + PROCESS_BYTES, 4 * needed))
        raise OptionError(f"The tables of {name} do not fit in the memory allowed. Give {wanted}.")
