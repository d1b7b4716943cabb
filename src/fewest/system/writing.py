"""Writing a file so that a failure, or a second run, leaves a whole file there."""

import contextlib
import errno
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

import xxhash

from fewest.model.errors import FileError, WriteError, excerpt
from fewest.system.locks import BusyError, file_lock

LOCKING_SECONDS = 1.0
_STREAM = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/[0-9]+")
_FAILED_WRITES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


Guard = Callable[[Path], AbstractContextManager[object]]


@contextlib.contextmanager
def whole_file(target: Path, partial: Path, guard: Guard = contextlib.nullcontext) -> Iterator[BinaryIO]:
    """Write under the name `partial` and then rename, so that nobody ever sees part of the file."""
    try:
        with partial.open("xb") as file:
            yield file
        with guard(target):
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str], guard: Guard = contextlib.nullcontext) -> Iterator[BinaryIO]:
    """A user's file that takes the place of `path`, and its permissions, once it is whole.

    `guard` may refuse. It is asked before the work, and again around the renaming.
    """
    try:
        target = with_home(path)
        # A stream is written as it is, even where the shell has joined it to a file.
        if _STREAM.fullmatch(str(target)) or (target.exists() and not target.is_file()):
            with target.open("ab") as file:
                yield file
            return
        target = Path(os.path.realpath(target))
        partial = _beside(target, f"{os.urandom(4).hex()}.partial")
        with whole_file(target, partial, guard) as file:
            with guard(target):
                _copy_permissions(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None


@contextlib.contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keep other runs off a user's file."""
    with contextlib.ExitStack() as stack:
        try:
            lock = _beside(Path(os.path.realpath(path)), "lock")
            stack.enter_context(file_lock(lock, LOCKING_SECONDS, tidies=True))
        except BusyError:
            raise FileError(
                f"Another run is writing {excerpt(path, 200)}. Wait for it, or choose another name."
            ) from None
        yield


def with_home(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - this one does not raise for an unknown user


def cannot_write(path: str | os.PathLike[str], error: OSError) -> FileError:
    cause = f"Cannot write {excerpt(path, 200)}: {error.strerror or error}."
    if error.errno in _FAILED_WRITES:
        return WriteError(f"{cause} Make room, or choose another place.")
    return FileError(f"{cause} Choose another place.")


def _beside(path: Path, ending: str) -> Path:
    """A hidden file whose name fits wherever the path's own does."""
    return path.with_name(f".{path.name[:50]}.{xxhash.xxh32_hexdigest(os.fsencode(path.name))}.{ending}")


def _copy_permissions(source: Path, target: Path) -> None:
    """There may be no source yet. Only root may give a file away, though anyone may pass it to a group of theirs."""
    with contextlib.suppress(OSError):
        shutil.copymode(source, target)
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(target, -1, source.stat().st_gid)
            os.chown(target, source.stat().st_uid, -1)


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
