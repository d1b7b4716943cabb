"""Makes a puzzle of a PSVN file, with its notation and solvers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path as FilePath
from typing import ClassVar

import numpy as np

from fewest.files.text import open_bytes, read_lines
from fewest.model.arrays import FIRST_WIDE, Path, Position, as_rows
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Patch
from fewest.model.errors import DefinitionError, OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import BasicNotation, BasicSolvers, Puzzle
from fewest.model.table_sets import Heuristic
from fewest.puzzles.psvn.abstraction import table_sets
from fewest.puzzles.psvn.language import read_psvn, read_rule, value_of
from fewest.puzzles.psvn.rules import PsvnRules

DRAWN_COLUMNS, LONGEST_TEXT, STEPS_TRIED = 16, 1_000_000, 3


def psvn_puzzle(path: str, goal: object, metric: str | None) -> Puzzle:
    if metric is not None and plain_name(metric) != PsvnRules.metric:
        raise OptionError(f"A PSVN file gives its own moves and costs. Leave out {option('metric')}.")
    try:
        with open_bytes(path) as file:
            psvn = read_psvn(read_lines(file))
    except DefinitionError as error:
        raise DefinitionError(f"Cannot use {excerpt(path, 200)} as a puzzle. {error}") from None
    if goal is not None:
        words, count = _words(goal), len(psvn.domains)
        if len(words) != count or any(
            word not in "-?" and value_of(word, own) is None
            for word, own in zip(words, psvn.domains, strict=True)
        ):
            raise OptionError(
                f"The goal {excerpt(goal)} is no state. Give a value, or - for any, for each of {count} variables."
            )
        psvn = replace(
            psvn,
            goals=(read_rule([word.replace("?", "-") for word in words], ["-"] * count, psvn.domains, True),),
        )
    return _puzzle_of(PsvnRules(FilePath(path).name, psvn))


def without_assurances(puzzle: Puzzle) -> Puzzle:
    """Its tables take nothing for granted that is not tested."""
    rules = puzzle.rules
    assert isinstance(rules, PsvnRules)
    return _puzzle_of(replace(rules, psvn=replace(rules.psvn, assured=rules.psvn.rules)))


def _puzzle_of(rules: PsvnRules) -> Puzzle:
    return Puzzle(rules, PsvnNotation(rules), PsvnSolvers(rules), shows_cost=True)


def _words(given: object) -> list[str]:
    if isinstance(given, str):
        return re.findall(r"[^\s,/\[\]()'\"]+", given[:LONGEST_TEXT].partition("#")[0])
    return list(map(str, np.asarray(given, object).ravel().tolist()))


@dataclass(frozen=True)
class PsvnNotation(BasicNotation):
    """A NumPy array of integers has the numbers of the values, from 0. Anything else has the values themselves."""

    rules: PsvnRules

    @property
    def action_names(self) -> Sequence[str]:
        return self.rules.psvn.labels

    def parse(self, position: object) -> Position:
        domains, words = self.rules.psvn.domains, _words(position)
        if len(words) != len(domains):
            raise PositionError(
                f"{self.rules.name} has {len(domains)} variables, but this has {len(words)} values. Write a state like "
                f"{excerpt(self.format(self.rules.goal), 200)}."
            )
        is_row = isinstance(position, np.ndarray) and position.dtype.kind in "iu"
        names = [tuple(map(str, range(len(own)))) for own in domains] if is_row else domains
        values = list(map(value_of, words, names))
        for at in (at for at, value in enumerate(values) if value is None):
            raise PositionError(
                f"{excerpt(words[at])} is no value of variable {at + 1}, which takes {' '.join(names[at][:20])}."
            )
        parsed = tuple(value or 0 for value in values)
        self._check_assurances(parsed)
        return parsed

    def _check_assurances(self, position: Position) -> None:
        """Tables rely on them, so a state that breaks one nearby could get a wrong answer."""
        rows = as_rows([position])
        for _ in range(STEPS_TRIED * (self.rules.psvn.assured != self.rules.psvn.rules)):
            if not self.rules.keeps_assurances(rows):
                raise PositionError(
                    "In or near this state, a value that the file marks with * as known to hold does not. Check the "
                    "state, or solve it by itself."
                )
            rows = self.rules.edges(rows).children[:1000]

    def format(self, position: Position) -> str:
        return " ".join(own[value] for own, value in zip(self.rules.psvn.domains, position, strict=True))

    def spell(self, position: Position, path: Path) -> list[str]:
        words, state = [], bytes(position)
        for move in path:
            word, state = next(
                (word, after) for word, (own, after) in self._options(state).items() if own == move
            )
            words.append(word)
        return words

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        words, paths = re.findall(r"""[^\s,\[\]'"]+""", text[:LONGEST_TEXT]), list[Path]()
        state = bytes(position)
        labels = set(map(str.upper, self.action_names))
        for word in words:
            options = {name.upper(): pair for name, pair in self._options(state).items()}
            if word.upper() not in options:
                if word.upper() not in labels and word.upper().rpartition(":")[0] not in labels:
                    raise PositionError(f"{excerpt(word)} is the label of no rule. Use those of the file.")
                is_unclear = f"{word.upper()}:1" in options
                reason = (
                    f"Several such rules apply. Say which, as in {word}:1."
                    if is_unclear
                    else "No such rule applies."
                )
                return WrittenMoves(words[: len(paths)], paths, word, reason)
            move, state = options[word.upper()]
            paths.append((move,))
        return WrittenMoves(words, paths)

    def _options(self, state: bytes) -> dict[str, tuple[int, bytes]]:
        """Where several rules of one label apply, they are numbered after it."""
        pairs = list(self.rules.successors(state))
        labels = [self.action_names[move - FIRST_WIDE] for move, _ in pairs]
        plain = list(map(str.upper, labels))
        return {
            label + f":{plain[: at + 1].count(plain[at])}" * (plain.count(plain[at]) > 1): pair
            for at, (label, pair) in enumerate(zip(labels, pairs, strict=True))
        }

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        words, goal = self.format(position).split(), self.rules.psvn.goals[0].tests
        return Drawing.around(
            Patch(
                f"{at} {word}",
                at % DRAWN_COLUMNS,
                at // DRAWN_COLUMNS,
                AT_HOME if position[at] == goal[at] else AWAY,
                word,
            )
            for at, word in enumerate(words)
        )


@dataclass(frozen=True)
class PsvnSolvers(BasicSolvers):
    rules: PsvnRules
    quick_heuristics: ClassVar[Sequence[str]] = ("abstractions",)

    @property
    def paths_meet(self) -> bool:
        """Nothing tells that they do not."""
        return True

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        if name is not None and plain_name(name) != "abstractions":
            raise OptionError(f"Unknown heuristic {excerpt(name)}. A PSVN file has only abstractions.")
        # The tables rely on what the file assures, and a walk from the goal must keep to that too.
        assured = replace(self.rules, psvn=replace(self.rules.psvn, rules=self.rules.psvn.assured))
        return Heuristic(
            "abstractions", True, partial(table_sets, self.rules), is_tuned=True, audited_under=assured
        )
