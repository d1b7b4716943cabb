"""The tips of a Pyraminx. No move turns a tip against the corner below it, and turning it costs nothing.

A row ends with one cell for each tip, which holds its twist against that corner. Arrays that users get lack those.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import END, Array, Path, Position
from fewest.model.drawing import Drawing
from fewest.model.errors import PaintingError
from fewest.model.moves import WrittenMoves
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.net import Net
from fewest.puzzles.permutation.notation import PermutationNotation
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.state_text import StateReader

NAMES, WAYS = "ulrb", 3
TIPS = len(NAMES)
NO_TIPS: Position = (0,) * TIPS
_AFTER_PIECES = re.compile(rf"(?<=[0-9?])\s*/((?:\s*[{NAMES}]'?)+)\s*$")


def split_tips(definition: Definition, given: object) -> tuple[object, Position]:
    """The position without its tips, and their twists. After a list of pieces, they are written as turns."""
    if not isinstance(given, str):
        return given, NO_TIPS
    reader = StateReader(definition)
    if turns := _AFTER_PIECES.search(given):
        return given[: turns.start()], _twists_by(definition, turns[1])
    if colours := reader.stickers(given):
        assert definition.net
        reader.read(given)  # A fault in a piece comes before one in its tip.
        return given, tuple(_twist_shown(definition.net, name, colours) for name in NAMES)
    is_moves = reader.is_scramble(given) and not given.lstrip().startswith("Scramble")
    return given, _twists_by(definition, given) if is_moves else NO_TIPS


def _twists_by(definition: Definition, moves: str) -> Position:
    def turn(name: str, times: int) -> Array:
        points = np.arange(TIPS * WAYS).reshape(TIPS, WAYS)
        return np.array(
            [np.roll(row, -times * (name == tip)) for tip, row in zip(NAMES, points, strict=True)]
        ).ravel()

    return tuple((definition.syntax.product(moves, turn, TIPS * WAYS)[::WAYS] % WAYS).tolist())


def _twist_shown(net: Net, name: str, colours: Sequence[str]) -> int:
    turn = np.array(net.tips[NAMES.index(name)])
    own = np.flatnonzero(turn != np.arange(len(turn)))
    below = {each.point: colour for each, colour in zip(net.stickers, colours, strict=True) if each.is_read}
    for twist in range(WAYS):
        if [below[net.stickers[each].point] for each in power(turn, twist)[own]] == [
            colours[each] for each in own.tolist()
        ]:
            return twist
    fault = "are not those of the corner below it"
    raise PaintingError(
        f"The colours of the tip {name} {fault}. Check its stickers.",
        [own.tolist()],
        "does not match the corner below it",
    )


@dataclass(frozen=True)
class TippedRules(PermutationRules):
    """After its own moves come two numbers for each tip: for a turn clockwise, and for one back."""

    goal_tips: Position = NO_TIPS

    __hash__ = PermutationRules.__hash__

    @cached_property
    def identity(self) -> str:
        tips = f" tips {self.goal_tips}" * any(self.goal_tips)
        return PermutationRules.identity.func(self) + tips  # type: ignore[attr-defined]

    @cached_property
    def goal(self) -> Position:
        return self.palette.goal + self.goal_tips

    @cached_property
    def permutations(self) -> Array:
        return np.array([(*move, *range(len(move), len(move) + TIPS)) for move in self.moves])

    def starts(self, rows: Array) -> Array:
        starts = rows[None].copy()
        starts[..., -TIPS:] = self.goal_tips
        return starts

    def with_free_turns(self, position: Position, path: Path) -> Path:
        owed = (
            (wanted - twist) % WAYS for wanted, twist in zip(self.goal_tips, position[-TIPS:], strict=True)
        )
        return (*path, *(len(self.moves) + 2 * tip + twist - 1 for tip, twist in enumerate(owed) if twist))

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        turns = paths.astype(np.int64) - len(self.moves)
        is_tip = (turns >= 0) & (turns < 2 * TIPS)
        rows, legal = super().play(rows, np.where(is_tip, END, paths))
        twists = [((turns // 2 == tip) * (turns % 2 + 1)).sum(axis=1) for tip in range(TIPS)]
        return np.column_stack([rows[:, :-TIPS], (rows[:, -TIPS:] + np.transpose(twists)) % WAYS]).astype(
            rows.dtype
        ), legal


@dataclass(frozen=True)
class TippedNotation(PermutationNotation):
    rules: TippedRules

    def parse(self, position: object) -> Position:
        pieces, tips = split_tips(self.rules.definition, position)
        is_row = self.rules.palette.read_row(position) is not None
        return super().parse(pieces) + (self.rules.goal_tips if is_row else tips)

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        if not (read := super().parse_numbers(numbers)):
            return None
        return np.hstack(
            [read[0], np.tile(np.array(self.rules.goal_tips, np.uint8), (len(numbers), 1))]
        ), read[1]

    def format(self, position: Position) -> str:
        turns = [
            name + "'" * (twist - 1) for name, twist in zip(NAMES, position[-TIPS:], strict=True) if twist
        ]
        return "/".join([super().format(position[:-TIPS]), *[" ".join(turns)] * bool(turns)])

    def export(self, rows: Array) -> Array:
        return np.ascontiguousarray(rows[:, :-TIPS])

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        """Turns of tips have no path."""
        written, first = super().read_moves(position, text, directions), len(self.rules.moves)
        free = [
            ()
            if word[0] not in NAMES
            else (first + 2 * NAMES.index(word[0]),)
            * _twists_by(self.rules.definition, word)[NAMES.index(word[0])]
            for word in written.words
        ]
        return written._replace(free=free)

    def spell(self, position: Position, path: Path) -> list[str]:
        names = [*self.rules.move_names, *(name + prime for name in NAMES for prime in ("", "'"))]
        return [names[move] for move in path]

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        return {"Moves": " ".join(f"({move})" if move[0] in NAMES else move for move in moves)}

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        net, drawing = self.rules.definition.net, super().drawing(position[:-TIPS])
        assert net
        sources = np.arange(len(net.stickers))
        for turn, twist in zip(net.tips, position[-TIPS:], strict=True):
            sources = sources[power(np.array(turn), twist)]
        patches = zip(drawing.patches, sources.tolist(), strict=True)
        return drawing._replace(
            patches=[each._replace(fill=drawing.patches[at].fill) for each, at in patches]
        )
