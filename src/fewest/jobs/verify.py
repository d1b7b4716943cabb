"""Audits stored tables. Their files do not say what they are for, so each is traced to a puzzle by its recipe."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fewest.model.arrays import Array
from fewest.model.errors import InputError
from fewest.model.table_sets import BuildParts
from fewest.puzzles.catalog import PuzzleChoice
from fewest.solving.options import SearchOptions
from fewest.tables.audit import THOROUGH, Audited, audit, misses_solutions
from fewest.tables.files import DamagedTableError, read_table
from fewest.tables.memory import table_budget
from fewest.tables.store import Store


class _StoredOnly(Store):
    """It builds nothing, and reads a table even if that is marked as wrong."""

    def obtain_parts(
        self, title: str, parts: Mapping[str, Array | None], build: BuildParts
    ) -> Sequence[Array]:
        return [read_table(self.path(name), name, into) for name, into in parts.items()]


class Auditor:
    """Tables that are searched together are audited together, and only once."""

    def __init__(self, store: Store) -> None:
        self._store, self._faults = store, dict[str, str | None]()

    def has_audited(self, name: str) -> bool:
        return name in self._faults

    def fault(self, name: str) -> str | None:
        for table_set in () if name in self._faults else self._table_sets_with(name):
            with contextlib.suppress(OSError, DamagedTableError, MemoryError):
                self._audit(table_set)
                break
        return self._faults.get(name)

    def _audit(self, table_set: Audited) -> None:
        kernel = table_set.tables.load(_StoredOnly(), 1)
        faults = audit(table_set.rules, kernel, THOROUGH)
        names = [*table_set.costs]
        if not faults and misses_solutions(table_set.rules, kernel, THOROUGH):
            faults = dict.fromkeys(
                [each for each in names if "-pruning-" in each] or names, "makes search miss solutions"
            )
        self._faults |= dict.fromkeys(names) | faults
        for name in faults:
            self._store.mark_wrong(name)

    def _table_sets_with(self, name: str) -> Iterator[Audited]:
        for recipe in filter(None, [self._store.recipe(name), *_usual_recipes(name)]):
            with contextlib.suppress(
                InputError, KeyError, TypeError, ValueError
            ):  # The recipe no longer holds.
                settings = dict(recipe["settings"])
                for option in ("puzzle", "goal"):
                    if Path(recipe["folder"], settings.get(option, "").partition(":")[0][:200]).is_file():
                        settings[option] = str(Path(recipe["folder"], settings[option]))
                puzzle = PuzzleChoice().stating(settings).named()
                table_sets = SearchOptions(heuristic=recipe["heuristic"]).table_sets(puzzle, recipe["budget"])
                yield from (each for each in table_sets if name in each.costs)


def _usual_recipes(name: str) -> list[dict[str, Any]]:
    """For a table that has not been loaded since it was copied here, or since an earlier release built it."""
    choices: list[dict[str, str]] = []
    if board := re.match(r"tiles-([0-9]+x[0-9]+)-", name):
        choices = [{"puzzle": board[1], "goal": goal} for goal in ("blank-last", "snail")]
    elif cube := re.match(r"cube-(\w+-turn)-h48", name):
        choices = [{"puzzle": "3x3x3", "metric": cube[1]}]
    return [
        {"settings": each, "folder": "", "heuristic": None, "budget": table_budget(None)} for each in choices
    ]
