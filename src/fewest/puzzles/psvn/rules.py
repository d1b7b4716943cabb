"""The rules of a PSVN file. A position has the number of each variable's value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import xxhash

from fewest.model.arrays import END, FIRST_WIDE, Array, Position
from fewest.model.graph import Edges
from fewest.model.rules import BasicRules
from fewest.model.space import Space, UncountableError
from fewest.model.traits import Trait
from fewest.puzzles.psvn.language import Psvn
from fewest.puzzles.psvn.system import ANY, FREE, Rule, System, TooManyRulesError, at_most

WALK = 200


@dataclass(frozen=True)
class PsvnRules(BasicRules):
    name: str
    psvn: Psvn
    metric: ClassVar[str] = "as-given"

    def __hash__(self) -> int:
        return hash(self.identity)

    @cached_property
    def identity(self) -> str:
        psvn = self.psvn
        return "psvn " + xxhash.xxh3_128_hexdigest(
            repr((psvn.domains, psvn.rules, psvn.assured, psvn.goals)).encode()
        )

    @cached_property
    def traits(self) -> Trait:
        return Trait.UNIT_COSTS if (self.system.costs == 1).all() else Trait.NONE

    @property
    def move_numbers(self) -> range:
        return range(FIRST_WIDE, FIRST_WIDE + len(self.psvn.rules))

    @property
    def branching(self) -> int:
        """Only a guess, since few rules apply at once."""
        return min(len(self.psvn.rules), 16)

    @cached_property
    def goal(self) -> Position:
        return tuple(max(value, 0) for value in self.psvn.goals[0].tests)

    @cached_property
    def system(self) -> System:
        return System(self.psvn.rules, len(self.psvn.domains))

    @cached_property
    def values(self) -> list[range]:
        return [range(len(each)) for each in self.psvn.domains]

    def at_goal(self, rows: Array) -> Array:
        return np.bincount(self._goal_tests.applicable(rows)[0], minlength=len(rows)) > 0

    def is_goal(self, state: bytes) -> bool:
        return any(_applies(rule, state) for rule in self.psvn.goals)

    def edges(self, rows: Array) -> Edges:
        return self.system.edges(rows)

    def children(self, rows: Array) -> tuple[Array, Array]:
        return self.edges(rows).as_children(rows, self.move_numbers)

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        edges = self.edges(np.frombuffer(state, np.uint8)[None])
        return zip(edges.moves.tolist(), map(bytes, edges.children), strict=True)

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        """One rule at a time, and without the tables of bits that the search uses."""
        after, legal = rows.copy(), np.ones(len(rows), bool)
        for number, (state, path) in enumerate(zip(rows.tolist(), paths.tolist(), strict=True)):
            for rule in (self.psvn.rules[move - FIRST_WIDE] for move in path if move != END):
                legal[number] &= _applies(rule, state)
                state = list(map([*range(256), *state].__getitem__, rule.results))
            after[number] = state
        return after, legal

    def action_costs(self, rows: Array) -> Array:
        return self.system.costs

    def move_cost(self, state: bytes, move: int) -> int:
        return self.psvn.rules[move - FIRST_WIDE].cost

    def path_costs(self, rows: Array, paths: Array) -> Array:
        return np.r_[np.zeros(FIRST_WIDE, np.int64), self.system.costs][paths].sum(axis=1)

    def solvable(self, rows: Array) -> Array:
        """Only a search can tell."""
        return np.ones(len(rows), bool)

    def why_unsolvable(self, position: Position) -> str:
        return "No sequence of rules takes this state to a goal."

    def keeps_assurances(self, rows: Array) -> bool:
        """Whether all that the file says is known to hold does, wherever a rule applies."""
        return len(self.system.applicable(rows)[0]) == len(self._assured.applicable(rows)[0])

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        goals = np.array([(rule.tests, rule.equals) for rule in self.psvn.goals])
        tests, equals = goals[random.integers(len(goals), size=count)].transpose(1, 0, 2)
        drawn = np.take_along_axis(
            random.integers(list(map(len, self.values)), size=tests.shape), equals, axis=1
        )
        return np.where(tests == ANY, drawn, tests).astype(np.uint8)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        """The ends of walks backward from the goals, so that all have a solution."""
        rows, backward = self.random_goals(count, random), self._backward
        for step in range(WALK + 1):
            parents, rules = backward.applicable(rows)
            order = random.permutation(len(parents))
            chosen = order[np.unique(parents[order], return_index=True)[1]]
            chosen = chosen[random.random(len(chosen)) < (1 if step else 0.5)]
            rows[parents[chosen]] = backward.apply(rows[parents[chosen]], rules[chosen])
        return rows

    def space(self) -> Space:
        try:
            return Space.by_edges(states_meeting(self.psvn.goals, self.values), self._backward.edges)
        except TooManyRulesError:
            raise UncountableError(
                "Too many states meet the goal to list them. Give a goal with more values."
            ) from None

    @cached_property
    def _backward(self) -> System:
        try:
            rules = at_most(
                each for rule in self.psvn.assured for each in rule.backward().instances(self.values)
            )
        except TooManyRulesError:
            raise UncountableError(
                "The rules forget too much to be run backward. Give a state to start from."
            ) from None
        return System(rules, len(self.values))

    @cached_property
    def _assured(self) -> System:
        return System(self.psvn.assured, len(self.values))

    @cached_property
    def _goal_tests(self) -> System:
        return System(self.psvn.goals, len(self.values))


def states_meeting(goals: Sequence[Rule], values: Sequence[Sequence[int]]) -> Array:
    setting = (
        goal._replace(
            results=tuple(
                FREE - first if value == ANY else value
                for value, first in zip(goal.tests, goal.equals, strict=True)
            )
        )
        for goal in goals
    )
    return np.array(
        [each.results for each in at_most(each for goal in setting for each in goal.instances(values))],
        np.uint8,
    )


def _applies(rule: Rule, state: Sequence[int]) -> bool:
    return all(
        test in (ANY, value) and state[other] == value
        for test, other, value in zip(rule.tests, rule.equals, state, strict=True)
    )
