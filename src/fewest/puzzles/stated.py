"""Joins the options that a user gave with what a file says of each position's puzzle."""

import contextlib
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from fewest.model.arrays import Position
from fewest.model.errors import InputError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.model.puzzle import SETTINGS, Puzzle
from fewest.puzzles.catalog import PuzzleChoice


class StatedChoices:
    """An option that is given wins, with one warning if the file says otherwise."""

    def __init__(self, given: PuzzleChoice) -> None:
        self._given, self._warned = given, set[str]()
        self._choice = lru_cache(maxsize=256)(self._join)

    def read(self, settings: Mapping[str, str], position: object) -> tuple[Puzzle, Position]:
        return (self._choice(**settings) if settings else self._given).read(position)

    def _join(self, event: str = "", kind: str = "", **settings: str) -> PuzzleChoice:
        """`event` is one whose puzzle we lack. `kind` picks a puzzle in a file of several definitions."""
        given = self._given
        if event and given.name is None:
            raise PositionError(
                f"The event {event} has no built-in puzzle. Solve its rows apart, and give {option('puzzle')} a "
                "definition."
            )
        if kind and given.name is None:
            raise PositionError(
                f"The moves of {excerpt(kind)} are in another file. Give {option('puzzle')} that."
            )
        given = replace(given, name=f"{given.name}:{kind}") if kind and given.names_several else given
        stated: dict[str, Any] = {SETTINGS[name]: value for name, value in settings.items()}
        joined = given.stating(settings)
        if event:
            self._warn("puzzle", f"the event {event}")
        for name, value in stated.items():
            if getattr(given, name) not in (None, value) and not _are_alike(
                joined, replace(joined, **{name: value})
            ):
                self._warn("puzzle" if name == "name" else name, excerpt(value))
                if name == "name":  # The file's goal and metric are for its own puzzle.
                    return given
        return joined

    def _warn(self, name: str, stated: str) -> None:
        if name not in self._warned:
            self._warned.add(name)
            warnings.warn(
                f"The option {option(name)} is used, though the file says {stated}. Leave it out to follow the file.",
                stacklevel=2,
            )


def _are_alike(one: PuzzleChoice, other: PuzzleChoice) -> bool:
    with contextlib.suppress(InputError):
        return one.named() == other.named()
    return False
