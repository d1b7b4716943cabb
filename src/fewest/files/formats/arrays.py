"""NumPy's `.npy` and `.npz`."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fewest.files.fields import own_settings
from fewest.files.formats.json_values import is_many
from fewest.files.records import Recogniser, Record
from fewest.files.runs import RowsAhead
from fewest.model.errors import FileError
from fewest.model.puzzle import SETTINGS


def fits(start: bytes) -> bool:
    """An `.npz` is a zip archive of `.npy` files."""
    return start.startswith(b"\x93NUMPY") or (start.startswith(b"PK\x03\x04") and b".npy" in start)


def read(file: io.BufferedReader, column: str | None, knows: Recogniser) -> Iterator[Record]:
    try:
        # A mapped file takes no memory, however many rows it has.
        is_file = isinstance(getattr(file, "name", None), str) and Path(file.name).is_file()
        loaded = np.load(
            file.name if is_file else io.BytesIO(file.read()), "r" if is_file else None, allow_pickle=False
        )
        settings: dict[str, str] = {}
        if not isinstance(loaded, np.ndarray):
            name = column or (loaded.files[0] if len(loaded.files) == 1 else "positions")
            loaded, settings = loaded[name], _settings_in(loaded, name)
        array = np.atleast_1d(loaded)
    except Exception as error:  # NumPy's parser raises many kinds.
        raise FileError(
            f"Cannot read the array ({error}). Save an array of integers with numpy.save, "
            "or name one in an archive with --column."
        ) from None
    if settings or is_many(array[:200].tolist(), knows):
        rows = RowsAhead(array)
        yield from (Record(f"Row {rows.taken}", row, settings=settings, ahead=rows) for row in rows)
    else:
        yield Record("The array", np.asarray(array))


def _settings_in(archive: Any, positions: str) -> dict[str, str]:
    with contextlib.suppress(ValueError):  # Another program's archive may have objects under these names.
        given = {name: archive[name].tolist() for name in SETTINGS if name in archive and name != positions}
        return own_settings(given)
    return {}
