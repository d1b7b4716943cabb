"""Solving by partial goals in turn. A puzzle says what its steps are, and knows nothing of the search."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from fewest.model.arrays import Array, Path
from fewest.model.errors import OptionError, excerpt
from fewest.model.moves import as_text
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import Puzzle

MOST_STEPS = 12


@dataclass(frozen=True, eq=False)
class Stage:
    """A step at one place, after certain others. Its puzzle's goal includes theirs, and its moves may be fewer.

    Stages that are images of each other share their puzzle, and so its tables.
    """

    name: str
    place: str | None
    puzzle: Puzzle
    view: Callable[[Array], Array]  # Rows as that puzzle sees them.
    moves: Sequence[int]  # By that puzzle's move: the real one.


class Steps(Protocol):
    def stages(self, before: tuple[Stage, ...], step: str) -> Sequence[Stage]:
        """The places of a step that suit those before it. The same question gets the same objects."""

    def preludes(self, before: Sequence[str], step: str) -> Sequence[str]:
        """Easier steps that lead up to one which is too hard to search at once. Their moves count as its own."""

    def check(self, row: Array) -> None:
        """Raise unless every stage can be solved from this row, and from all that earlier stages lead to."""

    def join(self, first: Path, second: Path) -> Path:
        """One after the other, without what cancels."""

    def undo(self, path: Path) -> Path: ...

    def invert(self, rows: Array) -> Array:
        """Raises where positions have no inverse. A row meets a step just if its inverse does."""


def read_steps(given: object) -> tuple[str, ...]:
    if given is None:
        return ()
    text = re.sub(r"\s*:\s*", ":", as_text(given)[:1000])
    names = tuple(map(plain_name, re.findall(r"[^\s,]+", text)))
    if not 1 <= len(names) <= MOST_STEPS:
        raise OptionError(
            f"{option('steps')} takes 1 to {MOST_STEPS} goals, as in eo:any,dr,htr,solved, not {excerpt(given)}."
        )
    return names
