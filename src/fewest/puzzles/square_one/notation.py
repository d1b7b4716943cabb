"""How the Square-1 and its moves are read, written and drawn. States are spelled as in Jaap Scherphuis's sq1optim."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fewest.model.arrays import END, Path, Position, as_rows
from fewest.model.drawing import CUBE_COLOURS, Drawing, Patch
from fewest.model.errors import PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import BasicNotation
from fewest.puzzles.sequences import LONGEST_TEXT, without_comments
from fewest.puzzles.square_one.rules import (
    FACE_TURN,
    FIRST_EDGE,
    LAYER,
    MIDDLE,
    SECOND,
    TWIST,
    WEDGES,
    SquareOneRules,
    after,
    is_aligned,
)

PIECES, SOLVED = "ABCDEFGH12345678", "A1B2C3D45E6F7G8H-"
CLASSES = {"U": "ABCD", "V": "EFGH", "W": "ABCDEFGH", "X": "1234", "Y": "5678", "Z": "12345678"}
"""In a goal: any top, any bottom or any corner at all, and likewise for edges."""
MIDDLES = {"-": frozenset([0]), "/": frozenset([1]), "": frozenset([0, 1])}
LONGEST_SCRAMBLE = 10_000

_STATE = re.compile(r"([A-H1-8U-Z]{16})([-/]?)")
_MOVE = re.compile(
    r"""[\s`'"\[\],;]*(?:(/)|\(?\s*([-+]?[0-9]{1,2})\s*,\s*([-+]?[0-9]{1,2})\s*\)?)[\s`'"\[\],;]*"""
)
_SIDES = ("BRFL", "FRBL")
"""Clockwise from the top of each layer's picture."""
_FIRST_ANGLES, _RADIUS, _FACE = (195, -15), 1.6, 0.75


def read_pattern(text: str) -> tuple[frozenset[int], ...] | None:
    """By place: what may lie there. None if the text is no state."""
    if not (match := _STATE.fullmatch(re.sub(r"[ \t]", "", text.strip().upper()))):
        return None
    allowed: list[frozenset[int]] = []
    for letter in match[1]:
        allowed.append(frozenset(map(PIECES.index, CLASSES.get(letter, letter))))
        allowed += [frozenset([SECOND])] * (max(allowed[-1]) < FIRST_EDGE)
    return (*allowed, MIDDLES[match[2]])


def example_of(allowed: Sequence[frozenset[int]], text: str) -> Position:
    """A position that fits the pattern."""
    row, left = [min(each) for each in allowed], set(range(SECOND))
    for place in sorted(
        (at for at in range(len(row) - 1) if row[at] != SECOND), key=lambda at: len(allowed[at])
    ):
        if not allowed[place] & left:
            raise PositionError(
                f"{excerpt(text)} has a piece too often. Use each of A to H and 1 to 8 once, as in {SOLVED}."
            )
        row[place] = min(allowed[place] & left)
        left.remove(row[place])
    if not is_aligned(np.array(row)):
        raise PositionError(
            f"In {excerpt(text)} a corner lies across the cut. Turn its layer so that a twist is possible."
        )
    return tuple(row)


def solved() -> Position:
    return example_of(read_pattern(SOLVED) or (), SOLVED)


def read_position(given: object) -> tuple[Position, bool]:
    """The position, and whether its middle layer matters."""
    if not isinstance(given, str):
        row = np.asarray(given, object).tolist()
        if not (
            isinstance(row, list)
            and len(row) == WEDGES + 1
            and all(each in range(SECOND + 1) for each in row)
        ):
            raise PositionError(
                f"Expected a scramble, a state such as {SOLVED}, or a row as generate gives it."
            )
        position = tuple(map(int, row))
        if read_position(write_state(position, True))[0] != position:
            raise PositionError("The row is no Square-1. Give one as generate does.")
        return position, True
    text = without_comments(given.replace("//", "/ /")).strip()
    if allowed := read_pattern(text):
        if any(len(each) > 1 for each in allowed[:-1]):
            raise PositionError("The letters U to Z are for a goal. In a position, name every piece.")
        return example_of(allowed, text), len(allowed[MIDDLE]) == 1
    rows, twists = as_rows([solved()]), 0
    for _, move in _read_words(text or "?"):
        twists += move == TWIST
        if move == TWIST and not is_aligned(rows)[0]:
            raise PositionError(
                f"Twist {twists} of the scramble is impossible: a corner lies across the cut. Check the turn before it."
            )
        rows = after(rows, np.array([move]))
    if not is_aligned(rows)[0]:
        raise PositionError(
            "After the scramble's last turn a corner lies across the cut. End it so that a twist is possible."
        )
    return tuple(rows[0].tolist()), True


def write_state(position: Position, has_middle: bool) -> str:
    return (
        "".join(PIECES[each] for each in position[:WEDGES] if each != SECOND)
        + "-/"[position[MIDDLE] > 0] * has_middle
    )


def _read_words(text: str) -> list[tuple[str, int]]:
    """Each with its move, which is `END` for (0,0)."""
    text, words, at = text[:LONGEST_TEXT].replace("\u2212", "-").strip(), list[tuple[str, int]](), 0
    while at < len(text):
        if not (match := _MOVE.match(text, at)) or len(words) > LONGEST_SCRAMBLE:
            raise PositionError(
                f"Cannot read {excerpt(text[at:], 20)}. Write up to {LONGEST_SCRAMBLE:,} moves like "
                "(1,0)/(3,-3)/, or a "
                f"state like {SOLVED}."
            )
        move = TWIST if match[1] else int(match[2]) % LAYER * LAYER + int(match[3]) % LAYER or END
        words.append((name_of(move), move))
        at = match.end()
    return words


def name_of(move: int) -> str:
    top, bottom = ((each + 5) % LAYER - 5 for each in divmod(move % END, LAYER))
    return "/" if move == TWIST else f"({top},{bottom})"


@dataclass(frozen=True)
class SquareOneNotation(BasicNotation):
    rules: SquareOneRules
    has_middle: bool = True

    @property
    def action_names(self) -> Sequence[str]:
        return list(map(name_of, self.rules.move_numbers))

    def parse(self, position: object) -> Position:
        parsed, has_middle = read_position(position)
        if len(self.rules.allowed[MIDDLE]) == 1 and not has_middle:
            raise PositionError(
                "The first position says how its middle layer lies, and this one does not. End it with - or /."
            )
        return parsed

    def format(self, position: Position) -> str:
        return write_state(position, self.has_middle)

    def spell(self, position: Position, path: Path) -> list[str]:
        return list(map(name_of, path))

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        rows, words, paths = as_rows([position]), list[str](), list[Path]()
        for word, move in _read_words(text):
            if not is_aligned(rows := after(rows, np.array([move])))[0]:
                return WrittenMoves(words, paths, word, "It leaves a corner across the cut.")
            is_split = self.rules.metric == FACE_TURN and move != TWIST
            words.append(word)
            paths.append(
                ()
                if move == END
                else tuple(filter(None, [move - move % LAYER, move % LAYER]))
                if is_split
                else (move,)
            )
        return WrittenMoves(words, paths)

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        """The top from above with its front below, the bottom from below with its front above, and the middle."""
        homes, patches = solved(), []
        for wedge, piece in enumerate(position[:WEDGES]):
            if piece != SECOND:
                patches += _piece(piece, wedge, homes.index(piece))
        right = ("F", "B")[position[MIDDLE]]
        for key, left, end in (("F", 3.4, 4.6), (right, 4.6, 6.6 - 0.8 * position[MIDDLE])):
            outline = ((left, 0.2), (end, 0.2), (end, 0.8), (left, 0.8))
            patches.append(Patch(f"middle {left} {key}", 0, 5, _colour(key), "", outline))
        return Drawing(10, 6, patches)


def _colour(face: str) -> str:
    return CUBE_COLOURS["URFDLB".index(face)]


def _piece(piece: int, wedge: int, home: int) -> list[Patch]:
    layer, start = wedge // LAYER, _FIRST_ANGLES[wedge // LAYER] + 30 * (wedge % LAYER)
    side = _RADIUS / math.cos(math.radians(15))
    rim = [
        (start, side),
        *(
            [(start + 30, _RADIUS * 2**0.5), (start + 60, side)]
            if piece < FIRST_EDGE
            else [(start + 30, side)]
        ),
    ]

    def point(angle: float, radius: float, share: float) -> tuple[float, float]:
        x, y = (radius * share * each(math.radians(angle)) for each in (math.sin, math.cos))
        return round(2.5 + x, 2), round(2.5 - y, 2)

    face = ((2.5, 2.5), *(point(*each, _FACE) for each in rim))
    patches = [Patch(f"{piece} {wedge}", 5 * layer, 0, _colour("UD"[home // LAYER]), "", face)]
    for half, (one, other) in enumerate(itertools.pairwise(rim)):
        angle = _FIRST_ANGLES[home // LAYER] + 30 * (home % LAYER + half) + 15
        band = (point(*one, _FACE), point(*one, 1), point(*other, 1), point(*other, _FACE))
        patches.append(
            Patch(
                f"{piece} {wedge} {half}",
                5 * layer,
                0,
                _colour(_SIDES[home // LAYER][round(angle / 90) % 4]),
                "",
                band,
            )
        )
    return patches
