"""Makes the Towers of Hanoi from a user's options, with their notation and solvers."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from fewest.model.arrays import Array, Path, Position, as_row_type
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Patch
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import BasicNotation, BasicSolvers, NoSolutions, Puzzle, Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.model.traits import PLAIN_MOVES
from fewest.puzzles.hanoi.rules import HanoiRules
from fewest.puzzles.hanoi.table_sets import hanoi_table_sets
from fewest.puzzles.hanoi.three_pegs import ThreePegSolver, distance

MOST_PEGS, MOST_ON_THREE, MOST_BITS = 8, 20, 63
PEG_FILL = "#8a91a0"


def hanoi_puzzle(name: str, goal: object, metric: str | None) -> Puzzle:
    sizes = re.fullmatch(r"hanoi:([0-9]{1,4}),([0-9]{1,4})", name)
    pegs, discs = map(int, sizes.groups()) if sizes else (0, 0)
    if not (
        3 <= pegs <= MOST_PEGS
        and 1 <= discs <= (MOST_ON_THREE if pegs == 3 else MOST_BITS // (pegs - 1).bit_length())
    ):
        raise OptionError(
            f"Cannot use {excerpt(name)}. Write hanoi:PEGS,DISCS with 3 to {MOST_PEGS} pegs, and up to "
            f"{MOST_ON_THREE} discs on three pegs, {MOST_BITS // 2} on four, or {MOST_BITS // 3} on more."
        )
    if metric is not None and plain_name(metric) != HanoiRules.metric:
        raise OptionError(f"In Hanoi a move is always one disc. Leave out {option('metric')}.")
    rules = HanoiRules(pegs, (pegs - 1,) * discs)
    try:
        rules = rules if goal is None else HanoiRules(pegs, HanoiNotation(rules).parse(goal))
    except PositionError as error:
        raise OptionError(f"The goal {excerpt(goal)} is no position: {error}") from None
    return Puzzle(rules, HanoiNotation(rules), HanoiSolvers(rules))


@dataclass(frozen=True)
class HanoiNotation(BasicNotation):
    rules: HanoiRules

    @property
    def _pegs(self) -> str:
        return string.ascii_uppercase[: self.rules.pegs]

    @property
    def action_names(self) -> Sequence[str]:
        return [f"{self._pegs[source]}>{self._pegs[target]}" for source, target in self.rules.pairs]

    def parse(self, position: object) -> Position:
        discs, names = len(self.rules.goal), {**dict(zip(self._pegs, range(MOST_PEGS), strict=False))}
        if isinstance(position, str):
            given: list[object] = list(
                re.sub(r"[ \t,]", "", position[:1000].partition("#")[0].strip().upper())
            )
        else:
            given = np.asarray(position, object).ravel().tolist()
        pegs = [names.get(each) if isinstance(each, str) else each for each in given]
        if len(pegs) != discs or not all(peg in list(names.values()) for peg in pegs):
            raise PositionError(
                f"{excerpt(position)} is no position of {self.rules.name}. Give the peg of each of {discs} "
                "discs, from A "
                f"to {self._pegs[-1]}, the smallest disc first, as in {'A' * discs}."
            )
        return tuple(np.array(pegs, int).tolist())

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        if numbers.shape[1:] != (len(self.rules.goal),):
            return None
        rows, are_whole = as_row_type(numbers)
        return rows, are_whole & (rows < self.rules.pegs).all(axis=1)

    def format(self, position: Position) -> str:
        return "".join(self._pegs[peg] for peg in position)

    def spell(self, position: Position, path: Path) -> list[str]:
        return list(map(self.action_names.__getitem__, path))

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        words = re.findall(r"""[^\s,;()\[\]'"]+""", re.sub(r"\s*(?:-?>|\u2192|-)\s*", ">", text.upper()))
        numbers = {
            spelled: move for move, name in enumerate(self.action_names) for spelled in (name, name[::2])
        }
        for word in (each for each in words if each not in numbers):
            raise PositionError(f"{excerpt(word)} is not a move. Write from which peg to which, as in A>C.")
        state, paths = bytes(position), list[Path]()
        for word in words:
            if (after := dict(self.rules.successors(state)).get(numbers[word])) is None:
                reason = (
                    "The disc would lie on a smaller one."
                    if self._pegs.index(word[0]) in state
                    else f"{word[0]} is empty."
                )
                return WrittenMoves(words[: len(paths)], paths, word, reason)
            state = after
            paths.append((numbers[word],))
        return WrittenMoves(words, paths)

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        discs, patches = len(position), []
        width = min(discs, 5) // 2 * 2 + 3
        for peg, name in enumerate(self._pegs):
            patches.append(
                Patch(name, peg * width, discs, PEG_FILL, name, ((0, 0), (width, 0), (width, 1), (0, 1)))
            )
        for disc, peg in enumerate(position):
            half, below = 0.6 + (width / 2 - 0.8) * (disc + 1) / discs, position[disc + 1 :].count(peg)
            left, right = round(width / 2 - half, 2), round(width / 2 + half, 2)
            fill = AT_HOME if position[disc:] == self.rules.goal[disc:] else AWAY
            outline = ((left, 0), (right, 0), (right, 1), (left, 1))
            patches.append(Patch(str(disc + 1), peg * width, discs - 1 - below, fill, str(disc + 1), outline))
        return Drawing(width * self.rules.pegs, discs + 1, patches)


@dataclass(frozen=True)
class HanoiSolvers(BasicSolvers):
    rules: HanoiRules

    @property
    def paths_meet(self) -> bool:
        return True

    @property
    def quick_heuristics(self) -> Sequence[str]:
        return ("misplaced", "formula" if self.rules.pegs == 3 else "additive")

    def lower_bound(self, position: Position) -> int:
        return _misplaced(self.rules.goal, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        kind, goal = self.quick_heuristics[tuned] if name is None else plain_name(name), self.rules.goal
        if kind not in self.quick_heuristics:
            raise OptionError(
                f"Unknown heuristic {excerpt(name)}. Choose {' or '.join(self.quick_heuristics)}."
            )
        if kind == "additive":
            table_sets = partial(hanoi_table_sets, self.rules)
            return Heuristic(kind, True, table_sets, is_tuned=True, assumes=PLAIN_MOVES, search="layers")
        function = partial(distance if kind == "formula" else _misplaced, goal)
        return Heuristic(kind, True, function=function, search="none" if kind == "formula" else None)

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return ThreePegSolver(self.rules) if self.rules.pegs == 3 else NoSolutions()


def _misplaced(goal: Position, position: Sequence[int]) -> int:
    return sum(map(int.__ne__, position, goal))
