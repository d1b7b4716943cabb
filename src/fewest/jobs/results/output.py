"""What every file of results has: one writer, a checkpoint beside it, and a digest of the options behind each row."""

import contextlib
import json
import tempfile
from functools import lru_cache
from typing import Any, Self

import xxhash

from fewest.jobs.batch import Row
from fewest.jobs.results.checkpoint import Checkpoint
from fewest.model.errors import FileError, excerpt
from fewest.model.limits import Limits
from fewest.model.query import EVERY_SOLUTION, ONE_SOLUTION, Query
from fewest.model.solution import Status
from fewest.solving.options import SearchOptions
from fewest.system.writing import cannot_write, sole_writer, with_home

VERSION = 1
LEFT_WHOLE = "It is left as it is. Choose another --output, or delete it."


class Output:
    """Of its `count` rows, `kept` are from an earlier run."""

    def __init__(self, path: str, options: SearchOptions, limits: Limits, query: Query) -> None:
        self._path, seconds = with_home(path), limits.seconds if limits.is_timed else None
        # The first release knew only these two queries, and its rows must keep their digests.
        wanted = (
            query.wants_many if query in (ONE_SOLUTION, EVERY_SOLUTION) else [query.most_listed, query.slack]
        )
        self._options = json.dumps([options.algorithm.name, options.heuristic, seconds, wanted])
        self.statuses: set[Status] = set()
        self.count = self.kept = 0

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            try:
                if self._path.exists() and not self._path.is_file():
                    raise FileError(
                        f"{excerpt(self._path, 200)} is no plain file. Give --output the name of one."
                    )
                stack.enter_context(sole_writer(self._path))
                self._checkpoint = Checkpoint(self._path.with_name(self._path.name + ".checkpoint"))
                self._open(stack)
            except OSError as error:
                raise cannot_write(self._path, error) from None
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_exception: Any) -> None:
        self._stack.close()

    def _open(self, stack: contextlib.ExitStack) -> None:
        """Raise `OSError` now, and not after the work, if the file cannot be written."""
        with tempfile.TemporaryFile(dir=self._path.parent):
            pass

    def _digest(self, row: Row) -> str:
        return digest_of(self._options, row.puzzle.rules.identity if row.puzzle else "")

    def _key(self, row: Row) -> str:
        return f"{self._digest(row)} {row.text if row.puzzle else ''}"


@lru_cache(maxsize=64)
def digest_of(options: str, identity: str) -> str:
    return f"v{VERSION}-{xxhash.xxh3_64_hexdigest((options + identity).encode(errors='backslashreplace'))}"
