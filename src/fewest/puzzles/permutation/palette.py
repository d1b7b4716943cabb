"""Between the pieces that a user names, and the colours of points that a position holds."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from fewest.model.arrays import Array, Position, as_row_type
from fewest.model.errors import PositionError, excerpt
from fewest.puzzles.permutation.definition import IGNORED, Orbit, Piece

State = list[list[Piece]]
"""The pieces of each orbit, slot by slot."""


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
        self.goal = self.paint([list(orbit.solved) for orbit in orbits])

    def colours_of(self, orbit: int, label: str) -> list[int]:
        """None at all if the goal ignores the piece."""
        return list(self._colours[orbit].get(label, ()))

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
            check_labels(labels, orbit)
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
            end = start + orbit.points
            state.append([self._pieces[colour] for colour in row[start : end : orbit.orientations]])
            start = end
        return state

    def words(self, row: Sequence[int]) -> list[list[str]]:
        def word(piece: Piece, orbit: Orbit) -> str:
            if piece.label == IGNORED:
                return IGNORED if 1 in (piece.known, orbit.orientations) else f"{IGNORED}:{piece.twist}"
            if piece.known == 1 < orbit.orientations:
                return piece.label + ":?"
            if orbit.orientations == 2 and len(self._orbits) == 1:
                return "-" * piece.twist + piece.label
            return piece.label + f":{piece.twist}" * bool(piece.twist)

        rows = zip(self._orbits, self.state(row), strict=True)
        return [[word(piece, orbit) for piece in pieces] for orbit, pieces in rows]

    def write(self, row: Sequence[int]) -> str:
        return "/".join(map(" ".join, self.words(row)))

    def read_row(self, given: Any) -> Position | None:
        """The position, if this is one of our own rows, with a colour for each point."""
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            # An array of objects may hold numbers.
            numbers = np.asarray(given.tolist() if hasattr(given, "tolist") else given)
            if numbers.dtype.kind in "iuf" and numbers.shape == (len(self.goal),):
                rows, sound = self.read_rows(numbers[None])
                return tuple(rows[0].tolist()) if sound[0] else None
        return None

    def read_rows(self, numbers: Array) -> tuple[Array, Array]:
        """The rows, and whether each has the goal's pieces, whole and in their own orbits."""
        rows, sound = as_row_type(numbers)
        start, firsts = 0, np.array([colour - piece.twist for colour, piece in enumerate(self._pieces)])
        following = np.concatenate(
            [np.roll(own, -1) for colours in self._colours for own in colours.values()]
        )
        sound &= (rows < len(firsts)).all(axis=1)
        colours = np.minimum(rows, len(firsts) - 1)
        for orbit in self._orbits:
            end, ways = start + orbit.points, orbit.orientations
            slots = colours[:, start:end].reshape(len(rows), len(orbit.solved), ways)
            sound &= (following[slots] == np.roll(slots, -1, axis=2)).all(axis=(1, 2))
            sound &= (np.sort(firsts[slots[..., 0]]) == np.sort(firsts[list(self.goal[start:end:ways])])).all(
                axis=1
            )
            start = end
        return rows, sound


def _in_order(orbit: Orbit, whole: Orbit) -> list[Piece]:
    """`?` stands where the first label that it hides would. Seeds and stored rows depend on this order."""
    hidden = {piece.label for piece in whole.solved} - {piece.label for piece in orbit.solved}
    first = min(((len(label), label) for label in hidden), default=(99, IGNORED))
    return sorted(
        orbit.solved, key=lambda piece: first if piece.label == IGNORED else (len(piece.label), piece.label)
    )


def check_labels(labels: list[str], orbit: Orbit) -> None:
    given, wanted = Counter(labels), Counter(piece.label for piece in orbit.solved)
    for spare, missing in zip(given - wanted, wanted - given, strict=False):
        fault = "appears too often" if spare in wanted else "is no piece of the goal"
        raise PositionError(
            f"In {orbit.name}, {excerpt(spare)} {fault}, and {missing} is missing. Use the pieces of the goal."
        )
