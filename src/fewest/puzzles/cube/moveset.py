"""Which moves may be made, what they cost, and which sequences of them are worth trying."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.model.arrays import END, Array, Path
from fewest.model.errors import OptionError, excerpt
from fewest.model.moves import as_text
from fewest.model.option_names import option
from fewest.puzzles.cube.facelets import FACES, MOVE_NAMES
from fewest.puzzles.sequences import PRIMES
from fewest.puzzles.twisty import counts_quarter_turns

CLOCKWISE, HALF, COUNTERCLOCKWISE = range(3)

START = 0
CLOSED, MAY_REPEAT, MUST_REPEAT = range(3)
"""After a move the automaton is in state 1 + 3 * face + one of these."""

STATES = 19
ROW = 32


@dataclass(frozen=True)
class MoveSet:
    """In quarter turns a half turn is two clockwise moves, even on a face that only turns by halves."""

    quarter_turns: bool = False
    free_faces: frozenset[int] = frozenset(range(6))
    half_faces: frozenset[int] = frozenset()

    @classmethod
    def read(cls, metric: str | None, moves: str | Iterable[str] | None) -> "MoveSet":
        quarter_turns = counts_quarter_turns(metric)
        if moves is None:
            return cls(quarter_turns)
        names = re.findall(r"[^\s,<>][w0-9']*", as_text(moves).translate(PRIMES))
        for name in names or [""]:
            if name not in MOVE_NAMES:
                raise OptionError(
                    f"The option {option('moves')} cannot take {excerpt(name)}. Name outer faces or their half "
                    "turns, as in R,U,F2; slice and wide moves would move the centres."
                )
        free = frozenset(FACES.index(name[0]) for name in names if not name.endswith("2"))
        return cls(quarter_turns, free, frozenset(FACES.index(name[0]) for name in names) - free)

    @property
    def metric(self) -> str:
        return "quarter-turn" if self.quarter_turns else "half-turn"

    @property
    def is_whole(self) -> bool:
        return len(self.free_faces) == len(FACES)

    @property
    def generators(self) -> list[int]:
        return sorted(
            [*(3 * face for face in self.free_faces), *(3 * face + HALF for face in self.half_faces)]
        )

    @cached_property
    def moves(self) -> list[int]:
        free, half = ((CLOCKWISE, COUNTERCLOCKWISE), CLOCKWISE) if self.quarter_turns else (range(3), HALF)
        return sorted(
            [
                *(3 * face + turn for face in self.free_faces for turn in free),
                *(3 * face + half for face in self.half_faces),
            ]
        )

    @property
    def single_moves(self) -> list[int]:
        """The moves, for work that makes one at a time without the automaton."""
        if self.quarter_turns and self.half_faces:
            raise OptionError(
                "Only solving with IDA* counts a face that turns by halves in quarter turns. "
                f"Leave out {option('metric')}."
            )
        return self.moves

    @cached_property
    def automaton(self) -> Array:
        """`automaton[state, move]` is the next state or -1: no face twice, and opposite faces in one order."""
        table = np.full((STATES, ROW), -1, np.int8)
        for state, move in itertools.product(range(STATES), self.moves):
            (last, kind), (face, turn) = (
                divmod(state - 1, 3) if state != START else (-1, CLOSED),
                divmod(move, 3),
            )
            if face == last and kind != CLOSED and turn == CLOCKWISE:
                table[state, move] = 1 + 3 * face + CLOSED
            elif face not in (last, last - 3) and kind != MUST_REPEAT:
                repeat = MUST_REPEAT if face in self.half_faces else MAY_REPEAT
                table[state, move] = (
                    1 + 3 * face + (repeat if self.quarter_turns and turn == CLOCKWISE else CLOSED)
                )
        return table

    def allows(self, paths: Array) -> Array:
        """Whether each path keeps to these moves."""
        allowed = np.isin(paths, [*self.moves, END]).all(axis=1)
        unpaired = np.full(len(paths), -1)
        for moves in paths.T if self.quarter_turns else ():
            allowed &= (unpaired < 0) | (unpaired == moves)
            unpaired = np.where(
                (unpaired < 0) & np.isin(moves // 3, list(self.half_faces)), moves.astype(int), -1
            )
        return allowed & (unpaired < 0)

    def tidy(self, moves: Iterable[int]) -> Path:
        """The same turns in this metric, with those of one face merged and opposite faces in order."""
        path: list[int] = []
        for axis, run in itertools.groupby(moves, key=lambda move: move // 3 % 3):
            quarters = {axis: 0, axis + 3: 0}
            for move in run:
                quarters[move // 3] += move % 3 + 1
            for face, count in quarters.items():
                path += (
                    [3 * face] * 2
                    if self.quarter_turns and count % 4 == 2
                    else [3 * face + count % 4 - 1] * bool(count % 4)
                )
        return tuple(path)
