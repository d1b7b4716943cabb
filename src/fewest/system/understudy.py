"""A second process that compiles what this one will soon need. Numba compiles under one lock, so no thread could.

It hands over nothing but files in the cache. So whatever befalls it, this process only compiles for itself.
"""

import atexit
import contextlib
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from fewest.system.folders import compiled_folder

is_understudy = False
_offered: list[Callable[[], None]] = []
_START = "import pickle, sys; sys.path = pickle.load(sys.stdin.buffer); from fewest.system.understudy import run; run()"


def offer(rehearsal: Callable[[], None] | None) -> None:
    """Name what to do if anything turns out to need compiling. It must be able to be pickled."""
    _offered[:] = filter(None, [rehearsal])
    with contextlib.suppress(OSError):
        if not compiled_folder().exists():  # Then it is sure, and importing Numba need not come first.
            compiled_folder().mkdir(parents=True)
            start()


def start() -> None:
    # In a frozen or embedding program, `sys.executable` is that program.
    with contextlib.suppress(IndexError, OSError, pickle.PicklingError, AttributeError, TypeError):
        message = pickle.dumps(sys.path) + pickle.dumps(_offered.pop())
        if not is_understudy and Path(sys.executable).name.lower().startswith("python"):
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
            )
            atexit.register(_end, process, os.getpid())
            threading.Thread(target=_attend, args=(process, message), daemon=True).start()


def _attend(process: "subprocess.Popen[bytes]", message: bytes) -> None:
    assert process.stdin
    with contextlib.suppress(OSError), process.stdin:
        process.stdin.write(message)
        process.stdin.flush()
        process.wait()


def _end(process: "subprocess.Popen[bytes]", parent: int) -> None:
    if os.getpid() == parent:
        process.kill()
        process.wait()


def run() -> None:
    global is_understudy
    is_understudy, rehearsal = True, pickle.load(sys.stdin.buffer)

    def end_with_the_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # The pipe closes even if the parent is killed.
        os._exit(0)

    threading.Thread(target=end_with_the_parent, daemon=True).start()
    gc.disable()
    rehearsal()
    os._exit(0)
