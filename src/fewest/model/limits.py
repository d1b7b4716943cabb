"""How much time, memory and processor a search may use."""

import math
import numbers
import re
import sys
from dataclasses import dataclass, replace
from typing import Any

from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import option

MOST_THREADS = 1024
_SIZE = re.compile(r"(\d{1,18}(?:\.\d{1,18})?)\s*(?:([kmgt])(i?))?(b?)")


@dataclass(frozen=True)
class Limits:
    seconds: float = math.inf
    is_timed: bool = False  # Whether the user chose `seconds`. Otherwise a default may take its place.
    memory: int | None = None
    threads: int = 1
    on_gpu: bool = False
    scheduler: Any = None  # An address, or a Dask client.

    def changed(self, time_limit: float | None, threads: int | None) -> "Limits":
        """These limits with the user's choices. None keeps a limit as it is."""
        limits = self
        if time_limit is not None:
            if not (isinstance(time_limit, numbers.Real) and as_float(time_limit) > 0):
                raise OptionError(
                    f"{option('time_limit')} must be a number of seconds above 0, not {excerpt(time_limit)}."
                )
            limits = replace(limits, seconds=as_float(time_limit), is_timed=True)
        if threads is not None:
            limits = replace(limits, threads=whole_number("threads", threads, 1, MOST_THREADS))
        return limits

    def or_else(self, seconds: float) -> "Limits":
        """These limits, with this default for the time."""
        return self if self.is_timed else replace(self, seconds=seconds)


def as_float(number: Any) -> float:
    """Infinite where it is so large that `float`, or the arithmetic on a limit, would overflow."""
    huge = math.sqrt(sys.float_info.max)
    try:
        value = float(number)
    except OverflowError:
        value = math.inf if number > 0 else -math.inf
    return math.inf if value > huge else value


def whole_number(keyword: str, value: Any, least: int = 0, most: float = math.inf) -> int:
    """A Python integer, since arithmetic on one of NumPy's small integers would wrap around."""
    if not (isinstance(value, numbers.Integral) and least <= int(value) <= most):
        span = f"from {least}" + (f" to {most:,}" if most < math.inf else "")
        raise OptionError(f"{option(keyword)} must be a whole number {span}, not {excerpt(value)}.")
    return int(value)


def parse_size(size: int | str) -> int:
    """Bytes from `2GB` (powers of 1000), `512MiB` (powers of 1024) or a plain count.

    The library humanfriendly would read `2Gi` as 2 GB, and `2Gbit` too.
    """
    is_huge = isinstance(size, int) and size.bit_length() > 64
    match = None if is_huge else _SIZE.fullmatch(str(size).strip().lower())
    if not match:
        raise OptionError(
            f"Cannot read {excerpt(size)} as an amount of memory. Write it like {option('memory', '2GB')}."
        )
    number, prefix, binary, _ = match.groups()
    count = int(float(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " "))
    if count < 1_000_000:
        raise OptionError(
            f"{excerpt(size)} is under a megabyte of memory. Give a unit, as in {option('memory', '2GB')}."
        )
    return count


def format_size(count: int) -> str:
    for unit, size in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= size:
            return f"{count / size:.1f} {unit}"
    return f"{count} B"


def memory_option(count: int) -> str:
    """The option that allows this many bytes, with a little to spare for rounding."""
    return option("memory", format_size(count * 21 // 20).replace(" ", ""))
