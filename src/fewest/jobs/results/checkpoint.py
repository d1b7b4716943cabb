"""The search of one position, saved so that it can go on later."""

import base64
import json
import time
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from fewest.jobs.results.migrations import upgrade_checkpoint
from fewest.model.arrays import join_paths
from fewest.model.errors import FileError, excerpt
from fewest.model.search_state import Pending, SearchState
from fewest.system.writing import replacing

FORMAT, VERSION = "fewest-checkpoint", 2
"""Version 2 added `backward`. A release that ignored it would search the wrong subtrees."""

SAVING_SECONDS = 15.0


class Checkpoint:
    """Holds one row of a batch at a time: the first that is not finished."""

    def __init__(self, path: Path) -> None:
        self._path, self._saved = path, _load(path)
        self._row, self._due, self._exists = 0, 0.0, path.exists()
        self._key: Callable[[], str] = str
        self._warned = False

    @property
    def first_row(self) -> int:
        """The row whose search an earlier run saved, or else 0."""
        return self._saved["row"] if self._saved else 0

    def move_to(self, row: int, key: Callable[[], str], was_keyed: Callable[[str], bool]) -> None:
        """All rows before this one are finished. `was_keyed` knows the keys that older releases gave the row."""
        saved = self._saved
        is_ours = saved and saved["row"] == row and (saved["key"] == key() or was_keyed(saved["key"]))
        if saved and saved["row"] >= row and not is_ours:
            raise FileError(
                f"{excerpt(self._path, 200)} holds a search from other input or options. "
                "Delete it, or choose another --output."
            )
        if not saved or saved["row"] < row:
            self.discard()
        self._row, self._key, self._due = row, key, time.monotonic() + SAVING_SECONDS

    def discard(self) -> None:
        if self._exists:
            self._path.unlink(missing_ok=True)
        self._saved, self._exists = None, False

    def recall(self) -> SearchState | None:
        if not (saved := self._saved):
            return None
        state = SearchState(
            saved["lower_bound"], list(map(tuple, saved["solutions"])), heuristic=saved["heuristic"]
        )
        state.expanded, state.generated = saved["expanded"], saved["generated"]
        state.seconds = saved["seconds"]
        state.offer(None if saved["unproven"] is None else tuple(saved["unproven"]))
        if pending := saved["pending"]:
            prefixes = np.frombuffer(zlib.decompress(base64.b64decode(pending["prefixes"])), np.uint8)
            state.pending = Pending(
                [prefixes.reshape(pending["shape"])], pending["next_bound"], pending["backward"]
            )
        return state

    def keep(self, state: SearchState, at_once: bool) -> None:
        is_behind = self._saved and state.expanded <= self._saved["expanded"]
        if is_behind or not (at_once or time.monotonic() >= self._due):
            return
        pending = None
        if state.pending:
            prefixes = join_paths(state.pending.prefixes)
            packed = base64.b64encode(zlib.compress(prefixes.tobytes(), 1)).decode()
            pending = {
                "shape": prefixes.shape,
                "prefixes": packed,
                "next_bound": int(state.pending.next_bound),
                "backward": state.pending.backward,
            }
        names = ("lower_bound", "solutions", "unproven", "expanded", "generated", "seconds", "heuristic")
        search = {"row": self._row, "key": self._key(), "pending": pending} | {
            name: getattr(state, name) for name in names
        }
        body = json.dumps(search, default=int).encode()
        header = json.dumps(
            {"format": FORMAT, "version": VERSION, "checksum": xxhash.xxh3_128_hexdigest(body)}
        )
        try:
            self._exists = True
            with replacing(self._path) as file:
                file.write(header.encode() + b"\n" + body)
        except FileError as error:
            if not self._warned:
                warnings.warn(f"{error} The search goes on, but is not saved.", stacklevel=2)
            self._warned = True
        self._due = time.monotonic() + SAVING_SECONDS


def _load(path: Path) -> dict[str, Any] | None:
    try:
        header, _, body = path.read_bytes().strip().partition(b"\n")
        fields = json.loads(header)
        is_readable = fields["format"] == FORMAT and fields["version"] in (1, VERSION)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        is_readable = False
    if not is_readable:
        raise FileError(
            f"{excerpt(path, 200)} is no checkpoint that this release can read. Delete it, or choose another --output."
        )
    if fields.get("checksum") != xxhash.xxh3_128_hexdigest(body):
        warnings.warn(f"{path} is damaged, so its search starts again.", stacklevel=2)
        return None
    return upgrade_checkpoint(json.loads(body))
