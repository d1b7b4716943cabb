"""The folder of tables. Whatever goes wrong with it, the caller still gets a correct table."""

import contextlib
import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fewest.model.arrays import Array
from fewest.model.errors import CacheWarning, OptionError
from fewest.model.progress import Preparing, report
from fewest.model.table_sets import Build, BuildParts, Card
from fewest.system.folders import cache_folder
from fewest.system.locks import file_lock
from fewest.tables.files import DamagedTableError, read_table, verify_table, write_table

SUFFIX, WRONG = ".table", ".wrong"


class Store:
    def __init__(self, card: Card | None = None) -> None:
        self.card = card
        self.folder = cache_folder() / "tables"
        self.obtained: dict[str, None] = {}
        self.built: set[str] = set()
        self.unsaved: set[str] = set()
        self._wrong: set[str] = set()

    def path(self, name: str) -> Path:
        return self.folder / (name + SUFFIX)

    def names(self) -> list[str]:
        try:
            return sorted(path.stem for path in self.folder.glob("*" + SUFFIX))
        except OSError:
            return []

    def obtain(self, name: str, build: Build, into: Array | None = None) -> Array:
        """Read a table, or else build and store it. If `into` is given, `build` must fill that array."""
        return self.obtain_parts(name, {name: into}, lambda on_progress: [build(on_progress)])[0]

    def obtain_parts(
        self, title: str, parts: Mapping[str, Array | None], build: BuildParts
    ) -> Sequence[Array]:
        """Likewise for tables that one search builds together."""
        self.obtained |= dict.fromkeys(parts)
        with contextlib.suppress(OSError, DamagedTableError):
            return [self._read_sound(name, into) for name, into in parts.items()]
        with self._lock(title):
            # Another process may have just built them.
            found = {
                name: table for name, into in parts.items() if (table := self._read(name, into)) is not None
            }
            if len(found) == len(parts):
                return list(found.values())
            report(Preparing(f"Building {title}", 0.0))
            tables = build(lambda fraction: report(Preparing(f"Building {title}", fraction)))
            for name, table in zip(parts, tables, strict=True):
                if name not in found:
                    self._write(name, table)
            return tables

    def reject(self, faults: Mapping[str, str]) -> None:
        """These tables are wrong, and must be built anew. Raises `OptionError` if that has been tried."""
        for name, fault in faults.items():
            self.mark_wrong(name)
            if name in self.built and not self.card:
                raise OptionError(
                    f"The table {name} was just built, and yet {fault}. That is a fault of this machine's memory, or a "
                    "bug in fewest. Try again, or choose another heuristic."
                )
        if self.built & faults.keys():
            _warn("A table that the GPU built is wrong, so tables are built on the processor.")
            self.card = None

    def mark_wrong(self, name: str) -> None:
        self._wrong.add(name)
        with contextlib.suppress(OSError):
            self.path(name).with_suffix(WRONG).touch()

    def note_recipe(self, names: Iterable[str], recipe: Mapping[str, object]) -> None:
        for name in set(names) - self.unsaved:
            path = self._recipe_path(name)
            with contextlib.suppress(OSError):
                if self.recipe(name) is None:
                    path.parent.mkdir(exist_ok=True)
                    path.write_text(json.dumps(recipe))

    def recipe(self, name: str) -> Any:
        with contextlib.suppress(OSError, ValueError):
            return json.loads(self._recipe_path(name).read_bytes())
        return None

    def _recipe_path(self, name: str) -> Path:
        return self.folder.with_name("recipes") / f"{name}.json"

    def _check_not_wrong(self, name: str) -> None:
        if name in self._wrong or self.path(name).with_suffix(WRONG).exists():
            raise DamagedTableError("has failed its audit")

    def _read_sound(self, name: str, into: Array | None) -> Array:
        self._check_not_wrong(name)
        return read_table(self.path(name), name, into)

    def _read(self, name: str, into: Array | None) -> Array | None:
        try:
            return self._read_sound(name, into)
        except DamagedTableError as damage:
            _warn(f"{self.path(name)} {damage}, so the table is built again.")
        except OSError:
            pass
        return None

    def _write(self, name: str, table: Array) -> None:
        self.built.add(name)
        self._wrong.discard(name)
        try:
            write_table(self.path(name), name, table)
            self.path(name).with_suffix(WRONG).unlink(missing_ok=True)
        except OSError as error:
            if not self.unsaved:
                _warn(
                    f"Tables cannot be saved in {self.folder} ({error.strerror}), so the next run builds "
                    "them again. Make room there, or set FEWEST_CACHE_DIR to another folder."
                )
            self.unsaved.add(name)

    def fault(self, name: str) -> str | None:
        """What is wrong with a table's file, if anything."""
        try:
            verify_table(self.path(name), name)
            self._check_not_wrong(name)
        except DamagedTableError as damage:
            return f"the file {damage}"
        except OSError as error:
            return f"the file cannot be read: {error.strerror}"
        return None

    def remove(self, name: str) -> None:
        with self._lock(name):
            for suffix in (SUFFIX, ".partial", WRONG):
                self.path(name).with_suffix(suffix).unlink(missing_ok=True)
            self._recipe_path(name).unlink(missing_ok=True)

    def _lock(self, name: str) -> contextlib.AbstractContextManager[None]:
        """Keep other processes off one table."""
        with contextlib.suppress(OSError):
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        waiting = Preparing(f"Waiting for another process to build {name}")
        return file_lock(self.folder / "locks" / name, on_wait=lambda: report(waiting))


def _warn(message: str) -> None:
    warnings.warn(message, CacheWarning, stacklevel=3)
