"""How the positions and moves of a defined puzzle are read, written and drawn."""

import contextlib
import itertools
import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.model.arrays import Array, Path, Position, as_rows
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Patch
from fewest.model.errors import OptionError, PositionError
from fewest.model.moves import Niss, WrittenMoves
from fewest.model.option_names import option
from fewest.model.puzzle import Convention
from fewest.model.traits import Trait
from fewest.puzzles.permutation.moveset import read_moves
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.state_text import Shifts, StateReader
from fewest.puzzles.sequences import split_niss

DRAWN_COLUMNS = 12
LONGEST_ROW = 10_000


@dataclass(frozen=True)
class PermutationNotation:
    """Text names the pieces by their labels. A row, as `generate` gives it, has a colour for each point."""

    rules: PermutationRules
    goal_shifts: Shifts = ()
    warns: bool = True

    @cached_property
    def reader(self) -> StateReader:
        return StateReader(self.rules.definition)

    @property
    def action_names(self) -> Sequence[str]:
        return self.rules.move_names

    def layouts(self) -> Mapping[str, Callable[[], Convention]]:
        """CayleyPy's states are rows of colours too, and its generators permute them as our moves do."""
        return {
            "cayleypy": lambda: Convention(
                {name: action for action, name in enumerate(self.action_names)},
                lambda rows: self.export(rows).copy(),
            )
        }

    def parse(self, position: object) -> Position:
        # A list of numbers can fit both ways. The colours win, so that our own rows always read back.
        row = self.rules.palette.read_row(position)
        if row is None:
            row = self._by_labels(position)
            if (
                self.warns
                and not any(self.goal_shifts)
                and self.rules.palette.read_row(_numbers_in(position)) not in (None, row)
            ):
                warnings.warn(
                    "These numbers are read as the labels of pieces, though they would also make a row as generate "
                    "gives it. Give such a row as a flat array of numbers, or write ? for each piece that is ignored.",
                    stacklevel=2,
                )
        elif isinstance(position, list | tuple) and 1 in itertools.chain(*self.goal_shifts):
            self._check_one_reading(position, row)
        return tuple(self.rules.as_read(as_rows([row]))[0].tolist()) if self.rules.rotations else row

    def _by_labels(self, position: object) -> Position:
        return self.rules.palette.paint(self.reader.read(position, self.goal_shifts))

    def _check_one_reading(self, numbers: Sequence[object], row: Position) -> None:
        with contextlib.suppress(PositionError):
            row = row if self._by_labels(numbers) == row else ()
        if not row:
            raise PositionError(
                "These numbers could be pieces, counted from 0 as the goal may be, or a row as generate gives it. "
                "Give pieces as text, and a row as a NumPy array."
            )

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        if numbers.shape[1:] != (len(self.rules.palette.goal),):
            return None
        rows, sound = self.rules.palette.read_rows(numbers)
        rows[sound] = self.rules.as_read(rows[sound])
        return rows, sound

    def format(self, position: Position) -> str:
        definition = self.rules.definition
        if definition.net and definition.seconds < math.inf and min(homes := self._homes(position)) >= 0:
            return definition.net.write(homes)
        text = self.rules.palette.write(position)
        return text.replace(" ", ";") if definition.is_kaggle else text

    def _homes(self, position: Position) -> list[int]:
        """For each point, one of the solved puzzle that looks like it, or -1 if the goal leaves its look open."""
        solved = self.reader.palette.goal
        ours = self.rules.palette.paint([list(each.solved) for each in self.rules.definition.orbits])
        homes = dict(zip(ours, range(len(ours)), strict=True))
        for colour, own in zip(ours, solved, strict=True):
            homes[colour] = homes[colour] if homes[colour] >= 0 and solved[homes[colour]] == own else -1
        return [homes[colour] for colour in position]

    def export(self, rows: Array) -> Array:
        return rows

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        return read_moves(self.rules.definition, self.rules.moves, text)

    def read_niss(self, position: Position, text: str) -> Niss:
        if Trait.ONE_GOAL not in self.rules.traits:
            raise OptionError(
                "Where pieces are identical or ignored, a position has no one inverse. "
                f"Leave out {option('niss')}, and write all moves in one direction."
            )
        return Niss(position, " ".join(split_niss(text)))

    def spell(self, position: Position, path: Path) -> list[str]:
        holding = self.rules.holding
        return holding.spell(path)[0] if holding else [self.rules.move_names[move] for move in path]

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        return {"Moves": ("." if self.rules.definition.is_kaggle else " ").join(moves)}

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        patches, top, palette = [], 0, self.rules.palette
        if self.rules.holding:
            position = tuple(np.array(position)[self.rules.holding.spell(path)[1]].tolist())
        if self.rules.definition.net:
            return self.rules.definition.net.drawing(self._homes(position))
        if self.rules.metric == "flip":
            return _stack(palette.words(position)[0], palette.words(palette.goal)[0])
        for words, wanted in zip(palette.words(position), palette.words(palette.goal), strict=True):
            seen = Counter[str]()
            for slot, word in enumerate(words):
                seen[word] += 1
                row, column = divmod(slot, DRAWN_COLUMNS)
                fill = AT_HOME if word == wanted[slot] else AWAY
                patches.append(Patch(f"{top} {word} {seen[word]}", column, top + row, fill, word))
            top += row + 1
        return Drawing.around(patches)


def _stack(words: list[str], wanted: list[str]) -> Drawing:
    """Pancakes, the top one first. A burnt side that is up shows in the sign."""
    patches, seen, width = [], Counter[str](), min(len(words) + 2, 2 * DRAWN_COLUMNS)
    for row, word in enumerate(words):
        seen[word] += 1
        label = word.strip("-:?")
        half = 1 + (width / 2 - 1) * (int(label) / len(words) if label else 0.5)
        left, right = round(width / 2 - half, 2), round(width / 2 + half, 2)
        fill = AT_HOME if word == wanted[row] else AWAY
        patches.append(
            Patch(f"{word} {seen[word]}", 0, row, fill, word, ((left, 0), (right, 0), (right, 1), (left, 1)))
        )
    return Drawing(width, len(words), patches)


def _numbers_in(position: object) -> list[int]:
    """None at all, unless the position has nothing else."""
    text = str(position.tolist() if isinstance(position, np.ndarray) else position)[:LONGEST_ROW]
    words = re.findall(r"[^\s,'\[\]()]+", text)
    return list(map(int, words)) if all(word.isdecimal() and len(word) < 4 for word in words) else []
