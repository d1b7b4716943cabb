"""What a puzzle tells the search with pattern databases: its moves as permutations of points, and its goal.

The search holds a position as a *placement*: for each point of one chosen goal position, where it is now.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fewest.engine.ida.pruning import REFUSED, learn_automaton
from fewest.groups.projection import Projection
from fewest.model.arrays import Array
from fewest.patterns.conditions import PointConditions

LONGEST_PRUNED = 40
FEW_SEQUENCES = 2000


class Target(ABC):
    """A goal as its tables see it, with only the points that matter to it."""

    inverses: Array
    """By context, move and point: where the move takes it. On a board the context is where the blank is."""

    goals: Array | None = None
    """The placements that are goals, if there are others than the chosen one."""

    fits: Array | None = None
    """Where there are too many to list: by alternative and two points, whether the first may end at the second."""

    has_inverse = False
    """A placement's inverse is as far from the goal as the placement is."""

    steps: Array | None = None
    """By move: what it adds to an entry, unless each adds 1 and can be undone."""

    first_axis_moves = 0
    """If moves alternate between two axes, and tables are to know that: how many lie on the first."""

    def swaps_axes(self, symmetry: Array) -> bool:
        return False

    @property
    @abstractmethod
    def whole(self) -> Projection:
        """The pattern that tells all positions apart."""

    @property
    @abstractmethod
    def positions(self) -> int:
        """How many can reach the goal, at most."""

    @property
    @abstractmethod
    def symmetries(self) -> list[Array]:
        """Renamings of the points that keep the moves and the goal, the identity first."""

    @abstractmethod
    def random_placements(self, count: int) -> Array:
        """Always the same ones."""

    @abstractmethod
    def pieces_at(self, points: Array) -> object:
        """Equal for two lists of points if following either tells the same."""

    @abstractmethod
    def patterns(self, growth: float, budget: int) -> Iterator[tuple[Projection, ...]]:
        """Sets of patterns that fit in so many bytes, each larger than the last."""


class View(NamedTuple):
    """One of the goals that may be reached. Goals that are images of each other share a target and its tables."""

    target: int
    points: Array  # By point of the problem: the target's point, or -1 for one that does not matter.


class Variant(NamedTuple):
    """For moves that are not plain. See `variant.py`."""

    costs: Array
    unit: int  # What 1 in a table stands for.
    conditions: PointConditions
    automaton: Array | None  # None where one may be learned.
    exhaustive_automaton: Array


@dataclass(frozen=True, eq=False)
class Problem:
    name: str  # The start of its tables' names.
    permutations: Array  # By context, move and point.
    leads_to: Array  # By context and move: the next context, or `REFUSED`.
    fits: Array  # As a target's, for all views together. It is the kernel's goal test.
    targets: Sequence[Target]
    views: Sequence[View]
    encode: Callable[[Array], Array]  # Placements, each followed by whether each view is out of its reach.
    move_numbers: Sequence[int]  # As the rules know the moves.
    blank: int = -1  # The point whose place is the context, if there are several.
    most_sequences: int = 1_000_000  # That are worth comparing in search of redundant ones.
    variant: Variant | None = None

    @property
    def moves(self) -> int:
        return self.permutations.shape[1]

    @property
    def points(self) -> int:
        return self.permutations.shape[2]

    @cached_property
    def flips(self) -> Array:
        """How many points each move reverses, if the puzzle is a stack of pancakes; or else zeros."""
        moves, points = self.permutations[0], np.arange(self.points)
        lengths = moves[:, :1].sum(axis=1) + 1
        is_plain = self.targets[0].has_inverse and not self.variant
        flips = np.where(points < lengths[:, None], lengths[:, None] - 1 - points, points)
        return lengths * (is_plain and 0 < self.points < 256 and (moves == flips).all())

    @cached_property
    def growth(self) -> float:
        """By how much the sequences that are not redundant multiply with each move."""
        automaton = automaton_of(self, FEW_SEQUENCES)
        sources, moves = np.nonzero(automaton != REFUSED)
        counts, totals = np.eye(1, len(automaton))[0], []
        for _ in range(12):
            counts = np.bincount(automaton[sources, moves], counts[sources], len(automaton))
            totals.append(counts.sum())
        return max(float(totals[-1] / max(totals[-5], 1)) ** 0.25, 1.2)


@lru_cache(maxsize=2)
def automaton_of(problem: Problem, sequences: int) -> Array:
    """It prunes duplicate move sequences."""
    if problem.variant and problem.variant.automaton is not None:
        return problem.variant.automaton
    return learn_automaton(problem.leads_to, problem.permutations, LONGEST_PRUNED, most_sequences=sequences)
