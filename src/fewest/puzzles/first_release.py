"""How the first release read a position, where that has since been corrected.

A results file records each row's puzzle and position as the release that wrote it saw them. Resuming needs this
to tell such a row from one of other input, and to say why a row is wrong.
"""

import contextlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from fewest.model.errors import InputError
from fewest.model.puzzle import Puzzle
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.cube.state_text import write_cube
from fewest.puzzles.permutation.definition import IGNORED, Orbit, Piece
from fewest.puzzles.permutation.puzzle import read_rules
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.state_text import StateReader

_KNOWN_ROTATION = re.compile(r"[xyz]|[A-Z_]+v")


class FirstReading(NamedTuple):
    identity: str
    position: str
    fault: str = ""
    is_easier: bool = True
    """Whether the fault only made the puzzle easier than it is."""


@dataclass(frozen=True)
class FirstRelease:
    choice: PuzzleChoice

    def reading(self, given: object, now: Puzzle | None) -> FirstReading | None:
        """None for what the first release could not read. It heeded nothing that a file said of its puzzle."""
        with contextlib.suppress(InputError):
            if self.choice.definition:
                return self._of_pieces(given) if now else None
            choice = self._as_a_cube if self.choice.is_cube(given) else self.choice
            puzzle = choice.read(given)[0] if choice is self.choice else choice.named()
            position = puzzle.notation.parse(given)
            # A cube's faces were in the usual order, whatever the option said.
            text = write_cube(position) if choice is not self.choice else puzzle.notation.format(position)
            if now and now.rules == puzzle.rules:
                return FirstReading(puzzle.rules.identity, text)
            fault = (
                f"took it for a {puzzle.rules.name} with the goal {puzzle.settings['goal']}, unlike the input"
            )
            return FirstReading(puzzle.rules.identity, text, fault, is_easier=False)
        return None

    @cached_property
    def _as_a_cube(self) -> PuzzleChoice:
        return replace(self.choice, name="3x3x3")

    def _of_pieces(self, given: object) -> FirstReading:
        now, then, fault = self._rules
        row = now.palette.read_row(given)
        state = now.palette.state(row) if row else StateReader(then.definition).read(given)[0]
        return FirstReading(then.identity, then.palette.write(then.palette.paint(state)), fault)

    @cached_property
    def _rules(self) -> tuple[PermutationRules, PermutationRules, str]:
        """As they are now, as they were, and what was wrong with them."""
        definition, options = (
            self.choice.definition,
            (self.choice.goal, self.choice.metric, self.choice.moves),
        )
        assert definition
        missed = [name for name in definition.rotation_names if not _KNOWN_ROTATION.fullmatch(name)]
        generators = tuple(name for name in definition.named if name in (*definition.generators, *missed))
        now, turning = (
            read_rules(each, *options)[0] for each in (definition, replace(definition, generators=generators))
        )
        then, faults = replace(turning, orbits=tuple(map(_without_twists, turning.orbits))), []
        if turning.identity != now.identity:
            faults.append(f"took the rotation {missed[0]} for a move")
        if then.identity != turning.identity:
            faults.append("ignored the twist in a goal's ?:0")
        return now, then, " and ".join(faults)


def _without_twists(orbit: Orbit) -> Orbit:
    return orbit._replace(
        solved=tuple(Piece(IGNORED, 0, 1) if each.label == IGNORED else each for each in orbit.solved)
    )
