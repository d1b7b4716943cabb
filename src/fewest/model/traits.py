"""What may be true of a puzzle. A speed-up that needs a trait is used only where the rules declare it.

Replay cannot notice that a shorter solution was missed, so these declarations are part of the proof.
"""

from enum import Flag, auto

from fewest.model.errors import OptionError


class Trait(Flag):
    NONE = 0

    INVERSES = auto()
    """A move can be undone at the same cost, so a search from the goal gives distances to the goal."""

    PARITY = auto()
    """The lengths of a position's solutions are all even or all odd."""

    ONE_GOAL = auto()
    """The goal is one arrangement of pieces that all differ, so a position has an inverse, equally far away."""

    UNIT_COSTS = auto()
    """Every move costs 1, so a breadth-first search meets the cheapest path first."""


_IN_WORDS = {
    Trait.UNIT_COSTS: "moves that all cost 1",
    Trait.INVERSES: "moves that can be undone",
    Trait.PARITY: "solutions whose lengths keep their parity",
    Trait.ONE_GOAL: "a goal that places every piece",
}
PLAIN_MOVES = Trait.INVERSES | Trait.UNIT_COSTS


def check_traits(user: str, assumed: Trait, declared: Trait) -> None:
    if missing := [words for trait, words in _IN_WORDS.items() if trait in assumed & ~declared]:
        raise OptionError(f"{user} needs {' and '.join(missing)}, which this puzzle lacks. Choose another.")


def bound_step(declared: Trait) -> int:
    """By how much IDA* may raise its bound after an iteration without a solution."""
    return 2 if Trait.PARITY in declared else 1
