"""Keeps machine code on disk, in the cache folder and nowhere else.

Numba's own cache misses a change to a callee in another file, so each state of the files that hold compiled code has
its own folder, and the constants that a function reads are part of its key. No other file costs a compilation.

Numba's public hook, NUMBA_CACHE_LOCATOR_CLASSES, would redirect every other library's code too, and cannot add to a
key. So this extends its private classes. pyproject.toml bounds its version, and test_code_cache.py checks each.
"""

import contextlib
import functools
import os
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import numba
import xxhash
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime import rtsys

from fewest.compiled.constants import constants_digest
from fewest.model.progress import Preparing, report
from fewest.system import understudy
from fewest.system.folders import compiled_folder
from fewest.system.locks import BusyError, file_lock
from fewest.system.release import source_digest

COMPILING = "Compiling. The code is kept, so this wait comes only once"
MOST_OTHER_FOLDERS, UNUSED_SECONDS = 4, 7 * 86400
"""Several installations may share a cache, so the code that others have used lately is kept."""


def compiled_digest() -> str:
    return source_digest(mentioning=b"from fewest.compiled")


@functools.cache
def code_folder() -> Path:
    settings = f"{compiled_digest()} {numba.__version__} {bool(numba.config.BOUNDSCHECK)}"
    folder = compiled_folder() / xxhash.xxh3_64_hexdigest(settings.encode())
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # Marks it as in use.
        _clear_older_code(folder)
    return folder


def _clear_older_code(own: Path) -> None:
    others = [
        each for each in own.parent.iterdir() if each != own and re.fullmatch("[0-9a-f]{16}", each.name)
    ]
    for place, folder in enumerate(sorted(others, key=lambda each: -each.stat().st_mtime)):
        if place >= MOST_OTHER_FOLDERS or time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


class _Locator:
    """Tells Numba where one function's code goes. Its own locators would fall back on the installed package."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder, self._line = code_folder() / function.__module__, function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> "_Locator":
        return cls(function)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return compiled_digest()

    def get_disambiguator(self) -> str:
        return str(self._line)


class _InOurFolder(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes: ClassVar = [_Locator]


class CodeCache(FunctionCache):  # type: ignore[misc]
    """A damaged file, a full disk or the lack of a folder costs a compilation, and not the answer."""

    _impl_class, _claim = _InOurFolder, contextlib.ExitStack()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # NUMBA_CACHE_LOCATOR_CLASSES can force a folder on us that all states of the source share.
        return (
            super()._index_key(signature, codegen),
            code_folder().name,
            constants_digest(self._py_func, signature),
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        if loaded := self._load(signature, context):
            return loaded
        report(Preparing(COMPILING))
        with contextlib.suppress(OSError, BusyError):
            self._impl.locator.ensure_cache_path()
            understudy.start()
            # The understudy holds this lock while it compiles the function, and others wait for its code.
            self._claim = contextlib.ExitStack()
            self._claim.enter_context(
                file_lock(Path(self.cache_path, f"{self._py_func.__name__}.lock"), seconds=60)
            )
            if not understudy.is_understudy:
                self._claim.close()
                return self._load(signature, context)
        return None

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            # Numba would first import all that it can compile, which takes as long as importing Numba itself.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with self._claim, contextlib.suppress(OSError, BusyError):
            self._impl.locator.ensure_cache_path()
            # Without the lock, two processes that save different signatures would pick the same file name.
            with file_lock(Path(self.cache_path) / "lock", seconds=10):
                super().save_overload(signature, compiled)
