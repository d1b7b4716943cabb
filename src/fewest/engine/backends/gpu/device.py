"""The card: its memory, and the programs that it runs."""

import contextlib
import functools
import inspect
import re
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import format_size
from fewest.model.option_names import option
from fewest.system.extras import require

THREADS = 256
BLOCKS_PER_PROCESSOR = 8
LARGE_BYTES = 1_000_000
MOST_WORKING_BYTES = 24_000_000_000

_TYPES = {
    "i8": "signed char",
    "u8": "unsigned char",
    "i16": "short",
    "u16": "unsigned short",
    "i32": "int",
    "u32": "unsigned",
    "i64": "long long",
    "u64": "unsigned long long",
}

Launch = Callable[[str], None]


def cuda_file(data: Any) -> Path:
    return Path(inspect.getfile(type(data))).with_suffix(".cu")


def fields_of(data: Any) -> dict[str, Any]:
    """The arrays and numbers of nested named tuples, by their own names."""
    parts = (
        fields_of(value) if isinstance(value, tuple) else {name: value}
        for name, value in data._asdict().items()
    )
    return joined_fields(*parts)


def joined_fields(*parts: Mapping[str, Any]) -> dict[str, Any]:
    """They become the fields of one struct, where a second field of one name would hide the first."""
    fields: dict[str, Any] = {}
    for part in parts:
        if twice := sorted(fields.keys() & part.keys()):
            raise TypeError(f"Two fields of a kernel's data are named {twice[0]}. Rename one.")
        fields |= part
    return fields


def program_text(file: Path, job: Mapping[str, Any]) -> str:
    """`struct Job` is written from the fields themselves, so that the two languages cannot disagree."""

    def declare(name: str, value: Any) -> str:
        is_array = getattr(value, "ndim", 0)
        return f"{value.dtype.kind}{8 * value.dtype.itemsize}* {name};" if is_array else f"i64 {name};"

    types = "".join(f"typedef {meaning} {name};\n" for name, meaning in _TYPES.items())
    struct = f"struct Job {{ {' '.join(declare(*field) for field in job.items())} }};\n"
    return types + struct + _text_of(file)


@functools.cache
def _text_of(file: Path) -> str:
    """The text with each file that it includes, once. Such a file lies beside it, or else in this folder."""
    included = set[str]()

    def include(match: re.Match[str]) -> str:
        if match[1] in included:
            return ""
        included.add(match[1])
        beside = file.with_name(match[1])
        return expanded(beside if beside.exists() else Path(__file__).with_name(match[1]))

    def expanded(path: Path) -> str:
        return re.sub(r'#include "(.*)"', include, path.read_text())

    return expanded(file)


class Device:
    """`arrays` is CuPy, or NumPy in its place."""

    def __init__(self, arrays: Any) -> None:
        self.arrays, self._lock = arrays, threading.RLock()
        self._copies: dict[int, Any] = {}
        self._working: Any = None

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """One search at a time uses the card. Another program may take its free memory at any moment."""
        with self._lock:
            try:
                yield
            except Exception as error:
                is_full = isinstance(error, MemoryError) or "out of memory" in str(error).lower()
                if not is_full and not type(error).__module__.startswith("cupy"):
                    raise
                self._working = None
                if not is_full:
                    raise OptionError(
                        f"The GPU failed ({_cause(error)}). Check its driver and try again, "
                        f"or leave out {option('device', 'gpu')}."
                    ) from None
                raise OptionError(
                    "Too little of the GPU's memory is free. Free some, give a smaller "
                    f"{option('memory')}, or leave out {option('device', 'gpu')}."
                ) from None

    def copy_of(self, array: Array, zeros: bool = False) -> Any:
        """It lasts as long as the array does, so that kernels with the same tables share one."""
        if id(array) not in self._copies:
            is_large = array.nbytes > LARGE_BYTES
            if is_large and 2 * array.nbytes > self.free_bytes():
                self._working = None
            if is_large and array.nbytes > 0.9 * self.free_bytes():
                raise OptionError(
                    f"A table of {format_size(array.nbytes)} does not fit in the GPU's free memory. "
                    f"Free some, or give a smaller {option('memory')}."
                )
            self._copies[id(array)] = (
                self.arrays.zeros(array.shape, array.dtype) if zeros else self.send(array)
            )
            weakref.finalize(array, self._copies.pop, id(array))
        return self._copies[id(array)]

    def fields_on_card(self, data: Any) -> dict[str, Any]:
        return {
            name: self.copy_of(value) if isinstance(value, np.ndarray) else value
            for name, value in fields_of(data).items()
        }

    def run(self, job: Any) -> None:
        self.prepare(cuda_file(job), self.fields_on_card(job))("fill")
        self.fetch(self.arrays.zeros(1))  # Waits for the card, so that progress is true and Ctrl-C is heard.

    def start_with_zeros(self, array: Array) -> None:
        self.copy_of(array, zeros=True)

    def bring_back(self, array: Array) -> None:
        self.fetch(self.copy_of(array), into=array)

    def working_words(self) -> Any:
        if self._working is None:
            self._working = self.arrays.empty(min(self.free_bytes() // 2, MOST_WORKING_BYTES) // 8, np.int64)
        return self._working

    def free_bytes(self) -> int:
        """What the card has free, or what the limit of CuPy's pool leaves if that is less."""
        pool = self.arrays.get_default_memory_pool()
        pool.free_all_blocks()
        free = self.arrays.cuda.Device().mem_info[0]
        return min(free, max(pool.get_limit() - pool.total_bytes(), 0)) if pool.get_limit() else free

    def send(self, array: Array) -> Any:
        # `asarray` would pass it through pinned memory of the same size, which CuPy keeps, outside --memory.
        copy = self.arrays.empty(array.shape, array.dtype)
        copy.set(array)
        return copy

    def fetch(self, array: Any, into: Array | None = None) -> Array:
        return array.get(out=into)

    def prepare(self, file: Path, job: Mapping[str, Any]) -> Launch:
        kernel_named = self._compile(program_text(file, job))
        values = [each.data.ptr if getattr(each, "ndim", 0) else each for each in job.values()]
        by_value = np.array(values, np.int64).view([("fields", np.int64, len(values))])
        blocks = self._processors * BLOCKS_PER_PROCESSOR
        return lambda name: kernel_named(name)((1 if name == "settle" else blocks,), (THREADS,), (by_value,))

    @functools.cached_property
    def _processors(self) -> int:
        return self.arrays.cuda.Device().attributes["MultiProcessorCount"]

    @functools.cache  # noqa: B019 - there is one device, and it lasts for good
    def _compile(self, text: str) -> Callable[[str], Any]:
        return functools.cache(self.arrays.RawModule(code=text, options=("-std=c++17",)).get_function)


@functools.cache
def open_device() -> Device:
    require("gpu", "cupy")
    try:
        import cupy

        (cupy.zeros(1) + 1).get()  # Needs the driver, a card and the compiler.
    except Exception as error:  # CuPy raises many kinds.
        raise OptionError(
            f"There is no usable GPU ({_cause(error)}). Check the NVIDIA driver and the CUDA toolkit, "
            f"or leave out {option('device', 'gpu')}."
        ) from None
    return Device(cupy)


def _cause(error: Exception) -> str:
    return " ".join(str(error).split())[:200]
