"""Positions as people write them: a scramble, the pieces slot by slot, or a state from a definition's format."""

import contextlib
import itertools
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import PositionError, excerpt
from fewest.puzzles.permutation.definition import IGNORED, PIECE, Definition, Orbit, Piece, read_piece
from fewest.puzzles.permutation.formats.kpuzzle import read_pattern
from fewest.puzzles.permutation.formats.twsearch import read_scramble_block
from fewest.puzzles.permutation.palette import Palette, State, check_labels
from fewest.puzzles.permutation.sticker_text import colours_in, read_stickers
from fewest.puzzles.sequences import LONGEST_TEXT, without_comments

_BLOCK = re.compile(r"\s*Scramble(State|Alg)?\s")
Shifts = tuple[tuple[int, ...], ...]
"""For each orbit of a goal with `?`: what else could have been added to its numbers, where none was.

A position whose own numbers need that much added is counted as the goal is, so it too is left as it is.
"""


class StateReader:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self.palette = Palette(definition.orbits, definition.orbits)
        self._solved = np.array(self.palette.goal)
        self._labels = {IGNORED, *(piece.label for orbit in definition.orbits for piece in orbit.solved)}

    def read(self, position: object, goal_shifts: Shifts = ()) -> State:
        written, has_labels = self._read(position)
        state = []
        for pieces, orbit, alike in itertools.zip_longest(written, self._definition.orbits, goal_shifts):
            shift = next(iter(_fitting_shifts(pieces, orbit)), None)
            shifted = pieces if shift is None else _shifted(pieces, shift)
            if all(piece.label != IGNORED for piece in orbit.solved):
                check_labels([piece.label for piece in shifted if piece.label != IGNORED], orbit)
            state.append(_shifted(pieces, 0) if has_labels and shift in (alike or ()) else shifted)
        if self._definition.rotations:
            with contextlib.suppress(PositionError):
                state = self._as_held(np.array(self.palette.paint(state)))
        return state

    def other_shifts(self, goal: object) -> Shifts:
        written, has_labels = self._read(goal)
        fitting = map(_fitting_shifts, written, self._definition.orbits)
        return tuple(each[1:] if has_labels and each[:1] == (0,) else () for each in fitting)

    def is_scramble(self, position: object) -> bool:
        return (
            isinstance(position, str)
            and not position.lstrip().startswith("{")
            and self._words(position) is None
            and self.stickers(position) is None
        )

    def is_sequence(self, position: object) -> bool:
        """Whether it is a scramble, and no block of a file that is known only by its first word."""
        return self.is_scramble(position) and not _BLOCK.match(str(position))

    def stickers(self, position: object) -> list[str] | None:
        """Single letters with gaps between are a scramble, unless they show a real state."""
        net = self._definition.net
        colours = colours_in(without_comments(position), net) if net and isinstance(position, str) else None
        if (
            colours
            and len(str(position).split()) == len(colours)
            and set(colours) <= self._definition.named.keys()
        ):
            try:
                read_stickers(colours, self._definition)
            except PositionError:
                return colours if len(set(Counter(colours).values())) == 1 and len(colours) > 30 else None
        return colours

    def _read(self, position: Any) -> tuple[State, bool]:
        """The pieces, and whether the user chose their labels. A format has its own way of counting."""
        if colours := self.stickers(position):
            return self.palette.state(self._solved[read_stickers(colours, self._definition)].tolist()), False
        try:
            if isinstance(position, str) and position.lstrip().startswith("{"):
                position = json.loads(position)
            if isinstance(position, Mapping):
                return read_pattern(position, self._definition.orbits), False
            if self.is_scramble(position) and _BLOCK.match(position):
                position = read_scramble_block(position, self._definition.orbits)
                if not isinstance(position, str):
                    return position, False
        except (ValueError, RecursionError) as error:
            raise PositionError(f"The state cannot be read. {error}") from None
        if self.is_scramble(position):
            return self.palette.state(self._solved[product_of(self._definition, position)].tolist()), False
        return self._from_words(self._words(position) or []), True

    def _words(self, position: Any) -> list[list[str]] | None:
        """The words for each orbit, or all in one row; None if text holds anything but pieces."""
        if not isinstance(position, str):
            cells = np.asarray(position).tolist() if hasattr(position, "__array__") else position
            if not isinstance(cells, Sequence):
                raise PositionError(f"Expected a position as text or a list, not {type(position).__name__}.")
            given = cells if all(isinstance(row, list | tuple | np.ndarray) for row in cells) else [cells]
            return [[IGNORED if cell is None else str(cell) for cell in row] for row in given]
        text = without_comments(position[:LONGEST_TEXT]).replace("\u2212", "-")
        rows = [
            words for row in re.split(r"[/;\n]", text) if (words := re.findall(r"[^\s,\[\]()\"\ufeff]+", row))
        ]
        if (
            len(rows) == len(rows[0] if rows else ()) == 1
            and len(rows[0][0]) == self._slots
            and self._labels >= set(rows[0][0])
        ):
            return [list(rows[0][0])]
        words = [word for row in rows for word in row]
        labels = [match[2] if (match := PIECE.fullmatch(word)) else "" for word in set(words)]
        are_pieces = all(label.isdigit() or label in self._labels for label in labels)
        are_moves = len(words) != self._slots and all(
            label in self._definition.named and not label.isdigit() for label in labels
        )
        return rows if not rows or (are_pieces and not are_moves) else None

    @cached_property
    def _slots(self) -> int:
        return sum(len(orbit.solved) for orbit in self._definition.orbits)

    def _from_words(self, rows: list[list[str]]) -> State:
        orbits, words = self._definition.orbits, [word for row in rows for word in row]
        sizes = [len(orbit.solved) for orbit in orbits]
        if len(words) != self._slots or (len(rows) == len(orbits) and list(map(len, rows)) != sizes):
            raise PositionError(
                f"{self._definition.name} has {' + '.join(map(str, sizes))} pieces, but this has "
                f"{' + '.join(str(len(row)) for row in rows[:20]) or 0}. Give a scramble, or pieces as in "
                f"{excerpt(self.palette.write(self._solved.tolist()), 200)}."
            )
        rest = iter(words)
        return [[read_piece(next(rest), orbit.orientations) for _ in orbit.solved] for orbit in orbits]

    def _as_held(self, row: Array) -> State:
        """Rename the pieces for the way of holding the puzzle in which those that never move are home."""
        definition = self._definition
        still = (
            np.array([definition.named[name] for name in definition.generators]) == np.arange(len(row))
        ).all(axis=0)
        still[list(definition.anchor)] = True
        homes = np.unique(self._solved, return_index=True)[1][row]
        renamed = (self._solved[np.array(rotation)[homes]] for rotation in definition.rotations)
        return self.palette.state(
            next((each for each in renamed if (each == self._solved)[still].all()), row).tolist()
        )


def goal_left_open(definition: Definition, block: object) -> str | None:
    """The goal that ignores what a scramble block marks with `?`, if the definition does not ignore all that."""
    if not (isinstance(block, str) and IGNORED in block and _BLOCK.match(block)):
        return None
    orbits = []
    for orbit, given in zip(definition.orbits, StateReader(definition).read(block), strict=True):
        known = {piece.label: piece.known for piece in given}
        pieces = (
            each._replace(known=each.known or known[each.label])
            if each.label in known
            else Piece(IGNORED, 0, 1)
            for each in orbit.solved
        )
        orbits.append(orbit._replace(solved=tuple(pieces)))
    palette = Palette(orbits, definition.orbits)
    return palette.write(palette.goal) if tuple(orbits) != definition.orbits else None


product_of = lru_cache(maxsize=2)(Definition.product)
"""A reader of files tries a line before it takes it, and a scramble may be long."""


def _fitting_shifts(pieces: list[Piece], orbit: Orbit) -> tuple[int, ...]:
    """Numbers may count from 0 where the definition's count from 1, and the other way round."""
    named = [piece for piece in pieces if piece.label != IGNORED]
    wanted = Counter(each.label for each in orbit.solved)
    if not named or not all(piece.label.isdecimal() and len(piece.label) < 9 for piece in named):
        return ()
    return tuple(
        shift for shift in (0, 1, -1) if Counter(each.label for each in _shifted(named, shift)) <= wanted
    )


def _shifted(pieces: list[Piece], shift: int) -> list[Piece]:
    return [
        piece._replace(label=str(int(piece.label) + shift))
        if piece.label.isdecimal() and len(piece.label) < 9
        else piece
        for piece in pieces
    ]
