"""Which files `generate` may replace."""

import contextlib
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from fewest.files.positions import read_positions
from fewest.jobs.batch import parse_records
from fewest.jobs.results.lines import first_line
from fewest.model.errors import FileError, InputError, excerpt
from fewest.puzzles.catalog import PuzzleChoice
from fewest.system.writing import sole_writer

ROWS_TESTED = 50
_RESULTS = re.compile(
    r'\W*id\W+position\W+status\W.*\Woptions\W*$|\W*\{.*"(options": ?"v[0-9]+-|format": ?"fewest-checkpoint)'
)


@contextlib.contextmanager
def only_over_positions(choice: PuzzleChoice, path: Path) -> Iterator[None]:
    """For replacing a file that is empty or holds just positions, and that no other run is writing."""
    with sole_writer(path):
        if _RESULTS.match(first_line(path)) or _has_labels(path):
            raise _refusal(path, "results of solve")
        if (
            path.is_file()
            and path.stat().st_size
            and not any(_has_positions(path, each) for each in (PuzzleChoice(), choice))
        ):
            raise _refusal(path, "something other than positions")
        yield


def _refusal(path: Path, content: str) -> FileError:
    return FileError(
        f"{excerpt(path, 200)} holds {content}. Choose another --output, or give --force to replace it."
    )


def _has_positions(path: Path, choice: PuzzleChoice) -> bool:
    with contextlib.suppress(InputError), warnings.catch_warnings(action="ignore"):
        rows = parse_records(read_positions(str(path), None, choice), choice)
        return all(row.puzzle for row in itertools.islice(rows, ROWS_TESTED))
    return False


def _has_labels(path: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "optimal_moves.npy" in archive.namelist()
    return False
