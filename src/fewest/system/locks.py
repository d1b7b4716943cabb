"""Keeping other threads, and other processes, away from something."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

TRYING_SECONDS = 0.2


class Lock:
    """For threads. A forked child does not inherit it as held."""

    def __init__(self) -> None:
        self._by_process: dict[int, threading.Lock] = {}

    def __enter__(self) -> None:
        self._by_process.setdefault(os.getpid(), threading.Lock()).acquire()

    def __exit__(self, *_exception: object) -> None:
        self._by_process[os.getpid()].release()


class BusyError(Exception):
    """Another process held the lock for as long as we would wait."""


@contextlib.contextmanager
def file_lock(
    path: Path, seconds: float = math.inf, on_wait: Callable[[], None] = lambda: None, tidies: bool = False
) -> Iterator[None]:
    """For processes. Where the folder or the disk allows no lock, the work goes on without one.

    If it `tidies`, the lock's file is removed at the end.
    """
    from filelock import FileLock, Timeout  # It is slow to import, and most runs lock nothing.

    lock, deadline = FileLock(path), time.monotonic() + seconds
    with contextlib.suppress(OSError, NotImplementedError):  # The latter where the disk has no locks.
        while path.parent.is_dir() and not lock.is_locked:
            try:
                lock.acquire(timeout=TRYING_SECONDS)
            except Timeout:
                if time.monotonic() > deadline:
                    raise BusyError from None
                on_wait()
    try:
        yield
    finally:
        if tidies and lock.is_locked:
            with contextlib.suppress(OSError):  # Windows refuses, and there the release removes it.
                path.unlink()
        lock.release()
