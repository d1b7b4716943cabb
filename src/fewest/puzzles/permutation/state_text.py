"""Positions as people write them: a scramble, the pieces slot by slot, or a state from a definition's format."""

import contextlib
import json
import operator
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fewest.model.arrays import Array, Position
from fewest.model.errors import PositionError, excerpt
from fewest.puzzles.permutation.definition import IGNORED, Definition, Orbit, Piece
from fewest.puzzles.permutation.formats.kpuzzle import read_pattern
from fewest.puzzles.permutation.formats.twsearch import read_scramble_block
from fewest.puzzles.sequences import LONGEST_TEXT, without_comments

State = list[list[Piece]]
"""The pieces of each orbit, slot by slot."""

_PIECE = re.compile(r"([+-]?)(\w+|\?)(?:\.0*)?(?::([0-9]{1,3}|\?))?")


def read_piece(word: str, orientations: int) -> Piece:
    """`3`; `3:1` with a twist; `-3` for `3:1` if there are two orientations; `3:?` and `?` where it is ignored."""
    match = _PIECE.fullmatch(word)
    if not match or (match[1] == "-" and (orientations != 2 or match[3])):
        raise PositionError(
            f"{excerpt(word)} is not a piece. Write its label, and any twist after a colon, as in 3:1."
        )
    if IGNORED in (match[2], match[3]):
        return Piece(match[2], 0, 1)
    twist = int(match[3] or match[1] == "-")
    if twist >= max(orientations, 1):
        raise PositionError(f"The twist in {excerpt(word)} is too large. Use 0 to {orientations - 1}.")
    return Piece(match[2], twist)


class Palette:
    """The colours of points. Pieces that a goal does not tell apart, and twists that it ignores, share theirs."""

    def __init__(self, orbits: Sequence[Orbit], defined: Sequence[Orbit]) -> None:
        self._orbits = orbits
        self._colours: list[dict[str, range]] = []
        self._pieces: list[Piece] = []
        for orbit, whole in zip(orbits, defined, strict=True):
            self._colours.append({})
            for label, _, known in _in_order(orbit, whole):
                if label not in self._colours[-1]:
                    ways = known or orbit.orientations
                    self._colours[-1][label] = range(len(self._pieces), len(self._pieces) + ways)
                    self._pieces += [Piece(label, twist, known) for twist in range(ways)]

    def paint(self, state: State) -> Position:
        row = []
        for orbit, colours, pieces in zip(self._orbits, self._colours, state, strict=True):
            if len(pieces) != len(orbit.solved):
                raise PositionError(
                    f"{orbit.name} has {len(orbit.solved)} pieces, but {len(pieces)} are given."
                )
            labels = [
                piece.label if piece.label in colours or IGNORED not in colours else IGNORED
                for piece in pieces
            ]
            _check_labels(labels, orbit)
            for label, (_, twist, known) in zip(labels, pieces, strict=True):
                own = colours[label]
                if known % len(own):
                    raise PositionError(
                        f"The twist of {label} is not given, but the goal needs it. Write it, as in {label}:0."
                    )
                row += [own[(way + twist) % len(own)] for way in range(orbit.orientations)]
        return tuple(row)

    def state(self, row: Sequence[int]) -> State:
        state, start = [], 0
        for orbit in self._orbits:
            end = start + len(orbit.solved) * orbit.orientations
            state.append([self._pieces[colour] for colour in row[start : end : orbit.orientations]])
            start = end
        return state

    def words(self, row: Sequence[int]) -> list[list[str]]:
        def word(piece: Piece, orbit: Orbit) -> str:
            if piece.known == 1 < orbit.orientations and piece.label != IGNORED:
                return piece.label + ":?"
            if orbit.orientations == 2 and len(self._orbits) == 1:
                return "-" * piece.twist + piece.label
            return piece.label + f":{piece.twist}" * bool(piece.twist)

        rows = zip(self._orbits, self.state(row), strict=True)
        return [[word(piece, orbit) for piece in pieces] for orbit, pieces in rows]

    def write(self, row: Sequence[int]) -> str:
        return "/".join(map(" ".join, self.words(row)))

    def as_colours(self, numbers: Any) -> Position | None:
        """A position that is given as the library's own array, a colour for each point."""
        with contextlib.suppress(TypeError, IndexError, PositionError):
            row = tuple(map(operator.index, numbers))
            return row if self.paint(self.state(row)) == row else None
        return None


class StateReader:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._palette = Palette(definition.orbits, definition.orbits)
        self._solved = np.array(self._palette.paint([list(orbit.solved) for orbit in definition.orbits]))
        self._labels = {IGNORED, *(piece.label for orbit in definition.orbits for piece in orbit.solved)}

    def read(self, position: object) -> State:
        state = list(map(_renumbered, self._read(position), self._definition.orbits))
        for pieces, orbit in zip(state, self._definition.orbits, strict=True):
            if all(piece.label != IGNORED for piece in orbit.solved):
                _check_labels([piece.label for piece in pieces if piece.label != IGNORED], orbit)
        if self._definition.rotations:
            with contextlib.suppress(PositionError):
                return self._as_held(np.array(self._palette.paint(state)))
        return state

    def is_scramble(self, position: object) -> bool:
        return (
            isinstance(position, str)
            and not position.lstrip().startswith("{")
            and self._words(position) is None
        )

    def _read(self, position: Any) -> State:
        try:
            if isinstance(position, str) and position.lstrip().startswith("{"):
                position = json.loads(position)
            if isinstance(position, Mapping):
                return read_pattern(position, self._definition.orbits)
            if isinstance(position, str) and re.match(r"\s*Scramble(State|Alg)?\s", position):
                position = read_scramble_block(position, self._definition.orbits)
                if not isinstance(position, str):
                    return position
        except (ValueError, RecursionError) as error:
            raise PositionError(f"The state cannot be read. {error}") from None
        if self.is_scramble(position):
            return self._palette.state(self._solved[self._definition.product(position)].tolist())
        return self._from_words(self._words(position) or [])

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
        labels = [match[2] if (match := _PIECE.fullmatch(word)) else "" for row in rows for word in row]
        are_pieces = all(label.isdigit() or label in self._labels for label in labels)
        are_moves = len(labels) != self._slots and all(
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
                f"{excerpt(self._palette.write(self._solved.tolist()), 200)}."
            )
        rest = iter(words)
        return [[read_piece(next(rest), orbit.orientations) for _ in orbit.solved] for orbit in orbits]

    def _as_held(self, row: Array) -> State:
        """Rename the pieces for the way of holding the puzzle in which those that never move are home."""
        definition = self._definition
        still = (
            np.array([definition.named[name] for name in definition.generators]) == np.arange(len(row))
        ).all(axis=0)
        homes = np.argsort(self._solved)[row]
        renamed = (self._solved[np.array(rotation)[homes]] for rotation in definition.rotations)
        return self._palette.state(
            next((each for each in renamed if (each == self._solved)[still].all()), row).tolist()
        )


def _in_order(orbit: Orbit, whole: Orbit) -> list[Piece]:
    """`?` stands where the first label that it hides would, so a row of numbers means the same as labels or colours."""
    hidden = {piece.label for piece in whole.solved} - {piece.label for piece in orbit.solved}
    first = min(((len(label), label) for label in hidden), default=(99, IGNORED))
    return sorted(
        orbit.solved, key=lambda piece: first if piece.label == IGNORED else (len(piece.label), piece.label)
    )


def _renumbered(pieces: list[Piece], orbit: Orbit) -> list[Piece]:
    """Numbers may count from 0 where the definition's count from 1, and the other way round."""
    wanted = sorted(piece.label for piece in orbit.solved)
    if all(piece.label.isdecimal() and len(piece.label) < 9 for piece in pieces):
        for shift in (0, 1, -1):
            shifted = [piece._replace(label=str(int(piece.label) + shift)) for piece in pieces]
            if sorted(piece.label for piece in shifted) == wanted:
                return shifted
    return pieces


def _check_labels(labels: list[str], orbit: Orbit) -> None:
    given, wanted = Counter(labels), Counter(piece.label for piece in orbit.solved)
    for spare, missing in zip(given - wanted, wanted - given, strict=False):
        fault = "appears too often" if spare in wanted else "is no piece of the goal"
        raise PositionError(
            f"In {orbit.name}, {excerpt(spare)} {fault}, and {missing} is missing. Use the pieces of the goal."
        )
