"""Which moves may be made, what they cost, and which sequences of them are worth trying."""

import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.model.arrays import END, Array, Path
from fewest.model.errors import OptionError, excerpt
from fewest.model.moves import as_text
from fewest.model.option_names import option
from fewest.puzzles.cube.facelets import FACES, LAYER_MOVES, MOVE_NAMES, SLICE_TURN_MOVES, SLICES, WIDE_LAYERS
from fewest.puzzles.sequences import PRIMES
from fewest.puzzles.twisty import HALF_TURN, QUARTER_TURN, SLICE_TURN, read_metric

CLOCKWISE, HALF, COUNTERCLOCKWISE = range(3)

START = 0
CLOSED, MAY_REPEAT, MUST_REPEAT = range(3)
"""After a move the automaton is in state 1 + 3 * face + one of these. In slice turns the state is 1 + the move, or
after two moves on one axis `PAIRED` + the axis."""

PAIRED, STATES = 28, 31
ROW = 32
SLICE_SIGNS = (1, 1, -1)
"""By axis: which way U, R or F seems to turn when the slice does."""


def read_turns(name: str, given: object) -> list[str]:
    """The moves that an option names."""
    words = re.findall(r"[^\s,<>][w0-9']*", as_text(given).translate(PRIMES))
    turns = [re.sub(r"^[urfdlb](?!w)", lambda face: face[0].upper() + "w", word) for word in words]
    for word, turn in zip(words or [""], turns or [""], strict=True):
        if turn not in MOVE_NAMES:
            raise OptionError(
                f"The option {option(name)} cannot take {excerpt(word)}. Name layers or their half turns, as in "
                f"{'R,U,F2,M,r' if name == 'moves' else 'U or U,D'}."
            )
    return turns


@dataclass(frozen=True)
class MoveSet:
    """In quarter turns a half turn is two clockwise moves, even on a face that only turns by halves.

    With all slices in the slice-turn metric, the cube is seen from its centres, and moves are renamed when they are
    spelled. Slices and wide layers that are merely named do move the centres.
    """

    metric: str = HALF_TURN
    layers: frozenset[int] = frozenset(range(len(FACES)))
    half_layers: frozenset[int] = frozenset()  # Those that only turn by halves.
    has_small_letters: bool = False  # For wide moves, as the user wrote them.

    @classmethod
    def read(cls, metric: str | None, moves: str | Iterable[str] | None) -> "MoveSet":
        metric = read_metric(metric, (HALF_TURN, QUARTER_TURN, SLICE_TURN))
        if moves is None:
            return cls.whole(metric)
        moves = as_text(moves)
        named = [MOVE_NAMES.index(name) for name in read_turns("moves", moves)]
        layers = frozenset(move // 3 for move in named if move % 3 != HALF)
        return cls(
            metric,
            layers,
            frozenset(move // 3 for move in named) - layers,
            bool(re.search("[urfdlb]", moves)),
        )

    @classmethod
    def whole(cls, metric: str) -> "MoveSet":
        return cls(metric, frozenset(range(SLICES.stop if metric == SLICE_TURN else len(FACES))))

    @property
    def quarter_turns(self) -> bool:
        return self.metric == QUARTER_TURN

    @cached_property
    def slice_turns(self) -> bool:
        return self.metric == SLICE_TURN and self == MoveSet.whole(SLICE_TURN)

    @cached_property
    def moves_centres(self) -> bool:
        return max(self.layers | self.half_layers) >= len(FACES) and not self.slice_turns

    @property
    def has_all_faces(self) -> bool:
        return self.layers >= set(range(len(FACES)))

    @property
    def is_whole(self) -> bool:
        return self == MoveSet.whole(self.metric)

    @property
    def widened(self) -> "MoveSet":
        """All moves that cost what these do. Outer faces alone cost the same in slice turns as in half turns."""
        return MoveSet.whole(HALF_TURN if self.metric == SLICE_TURN and not self.slice_turns else self.metric)

    @property
    def permutations(self) -> Array:
        """By move, whether it is allowed or not."""
        return SLICE_TURN_MOVES if self.slice_turns else LAYER_MOVES

    @property
    def generators(self) -> list[int]:
        return sorted(
            [*(3 * layer for layer in self.layers), *(3 * layer + HALF for layer in self.half_layers)]
        )

    @cached_property
    def moves(self) -> list[int]:
        turns, half = ((CLOCKWISE, COUNTERCLOCKWISE), CLOCKWISE) if self.quarter_turns else (range(3), HALF)
        return sorted(
            [
                *(3 * layer + turn for layer in self.layers for turn in turns),
                *(3 * layer + half for layer in self.half_layers),
            ]
        )

    @property
    def single_moves(self) -> list[int]:
        """The moves, for work that makes one at a time without the automaton."""
        if self.quarter_turns and self.half_layers:
            raise OptionError(
                "Only solving the whole cube with IDA* and outer faces counts a layer that turns by halves in "
                f"quarter turns. Leave out {option('metric')}."
            )
        return self.moves

    def name_of(self, move: int) -> str:
        name = MOVE_NAMES[move]
        return name[0].lower() + name[2:] if self.has_small_letters and move // 3 in WIDE_LAYERS else name

    @cached_property
    def automaton(self) -> Array:
        """`automaton[state, move]` is the next state or -1: no face twice, and opposite faces in one order."""
        if self.slice_turns:
            return self._slice_automaton(lambda pair: self.tidy(pair) == pair)
        table = np.full((STATES, ROW), -1, np.int8)
        for state, move in itertools.product(range(1 + 3 * len(FACES)), self.moves):
            last, kind = divmod(state - 1, 3) if state != START else (-1, CLOSED)
            face, turn = divmod(move, 3)
            if face == last and kind != CLOSED and turn == CLOCKWISE:
                table[state, move] = 1 + 3 * face + CLOSED
            elif face not in (last, last - 3) and kind != MUST_REPEAT:
                repeat = MUST_REPEAT if face in self.half_layers else MAY_REPEAT
                table[state, move] = (
                    1 + 3 * face + (repeat if self.quarter_turns and turn == CLOCKWISE else CLOSED)
                )
        return table

    @cached_property
    def exhaustive_automaton(self) -> Array:
        """For lists of solutions. In slice turns it also allows R2 M and L2 M', which do what R L does."""
        if self.slice_turns:
            return self._slice_automaton(lambda pair: pair[0] < pair[1] and len(self.tidy(pair)) == 2)
        return self.automaton

    @property
    def ending_states(self) -> list[int]:
        return [state for state in range(1, STATES) if self.slice_turns or (state - 1) % 3 != MUST_REPEAT]

    def _slice_automaton(self, allows: Callable[[Path], bool]) -> Array:
        """Whatever three moves on one axis do, two can."""
        table = np.full((STATES, ROW), -1, np.int8)
        for state, move in itertools.product(range(STATES), self.moves):
            axis = move // 3 % 3
            if state == START or axis != (state - PAIRED if state >= PAIRED else (state - 1) // 3 % 3):
                table[state, move] = 1 + move
            elif state < PAIRED and allows((state - 1, move)):
                table[state, move] = PAIRED + axis
        return table

    def allows(self, paths: Array) -> Array:
        """Whether each path keeps to these moves."""
        allowed = np.isin(paths, [*self.moves, END]).all(axis=1)
        unpaired = np.full(len(paths), -1)
        for moves in paths.T if self.quarter_turns else ():
            allowed &= (unpaired < 0) | (unpaired == moves)
            unpaired = np.where(
                (unpaired < 0) & np.isin(moves // 3, list(self.half_layers)), moves.astype(int), -1
            )
        return allowed & (unpaired < 0)

    def tidy(self, moves: Iterable[int]) -> Path:
        """The same turns of the faces in this metric, with those of one face merged and opposite faces in order."""
        path: list[int] = []
        for axis, run in itertools.groupby(moves, key=lambda move: move // 3 % 3):
            quarters = {axis: 0, axis + 3: 0}
            for layer, turn in (divmod(move, 3) for move in run):
                signs = (
                    {axis: SLICE_SIGNS[axis], axis + 3: -SLICE_SIGNS[axis]} if layer in SLICES else {layer: 1}
                )
                for face, sign in signs.items():
                    quarters[face] += sign * (turn + 1)
            if self.slice_turns and sum(quarters.values()) % 4 == 0:
                quarters = {SLICES[axis]: SLICE_SIGNS[axis] * quarters[axis]}
            for face, count in quarters.items():
                path += (
                    [3 * face] * 2
                    if self.quarter_turns and count % 4 == 2
                    else [3 * face + count % 4 - 1] * bool(count % 4)
                )
        return tuple(path)


def allowed_moves(automaton: Array) -> Array:
    """By state: a bit for each move that may follow."""
    return (automaton >= 0) @ (1 << np.arange(automaton.shape[1]))
