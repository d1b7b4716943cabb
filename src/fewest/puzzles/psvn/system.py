"""Rules that test and set a row of variables, many rows at a time."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import FIRST_WIDE, Array
from fewest.model.graph import Edges

ANY, FREE, VALUES = -1, -1, 256
MOST_RULES = 100_000


class TooManyRulesError(Exception):
    pass


class Rule(NamedTuple):
    """Each field has an item for each variable."""

    tests: tuple[int, ...]  # A value, or `ANY`.
    equals: tuple[
        int, ...
    ]  # One variable that stands for all that must be equal to this one. It may be itself.
    results: tuple[
        int, ...
    ]  # A value; or `VALUES` plus the variable to copy; or `FREE` or less for every value.
    cost: int = 1

    def backward(self) -> "Rule":
        """The rule that leads from a result to all that could have come before it."""
        known = {self.equals[at]: value for at, value in enumerate(self.tests) if value != ANY}
        copies: dict[int, int] = {}
        tests, equals = [], []
        for at, result in enumerate(self.results):
            source = self.equals[result - VALUES] if result >= VALUES else None
            tests.append(result if source is None else known.get(source, ANY))
            equals.append(at if source is None or source in known else copies.setdefault(source, at))
        results = (
            known.get(first, VALUES + copies[first] if first in copies else FREE - first)
            for first in self.equals
        )
        return Rule(tuple(tests), tuple(equals), tuple(results), self.cost)

    def instances(self, values: Sequence[Sequence[int]]) -> Iterator["Rule"]:
        """With each free result set to each of its variable's values. Those that are equal below 0 take the same."""
        free = {result: at for at, result in enumerate(self.results) if result < 0}
        if math.prod(len(values[at]) for at in free.values()) > MOST_RULES:
            raise TooManyRulesError
        for chosen in itertools.product(*(values[at] for at in free.values())):
            given = dict(zip(free, chosen, strict=True))
            yield self._replace(results=tuple(given.get(result, result) for result in self.results))


def at_most(rules: Iterable[Rule]) -> list[Rule]:
    listed = list(itertools.islice(rules, MOST_RULES + 1))
    if len(listed) > MOST_RULES:
        raise TooManyRulesError
    return listed


class System:
    """The rules must have no free results."""

    def __init__(self, rules: Sequence[Rule], variables: int) -> None:
        self.rules, self._variables = rules, variables
        self._tests, self._equals, self._results = (
            np.array([rule[field] for rule in rules], np.int16).reshape(len(rules), variables)
            for field in range(3)
        )
        self.costs = np.array([rule.cost for rule in rules], np.int64)

    def applicable(self, rows: Array) -> tuple[Array, Array]:
        """The rows and rules of all pairs that go together. Each value of a variable has a bit for each rule."""
        passing = np.tile(self._every_rule, (len(rows), 1))
        for variable, by_value in self._passing.items():
            passing &= by_value.take(rows[:, variable], axis=0)
        bits = np.unpackbits(passing.view(np.uint8), axis=1, count=len(self.rules)).view(bool)
        parents, rules = np.divmod(np.flatnonzero(bits), max(len(self.rules), 1))
        for variable in np.flatnonzero((self._equals != np.arange(self._variables)).any(axis=0)).tolist():
            agree = rows[parents, variable] == rows[parents, self._equals[rules, variable]]
            parents, rules = parents[agree], rules[agree]
        return parents, rules

    def apply(self, rows: Array, rules: Array) -> Array:
        """Each row after its rule."""
        keeps, values, copied = self._effects
        children = rows & keeps.take(rules, axis=0) | values.take(rules, axis=0)
        if len(copied):
            sources = self._results[:, copied].take(rules, axis=0) - VALUES
            moved = np.take_along_axis(rows, sources.clip(0), axis=1)
            children[:, copied] = np.where(sources >= 0, moved, children[:, copied])
        return children

    def edges(self, rows: Array) -> Edges:
        parents, rules = self.applicable(rows)
        return Edges(
            self.apply(rows.take(parents, axis=0), rules), parents, FIRST_WIDE + rules, self.costs[rules]
        )

    @cached_property
    def _effects(self) -> tuple[Array, Array, Array]:
        """By rule and variable, a mask of what stays and the value that is set; and the variables that get copies."""
        stays = self._results == VALUES + np.arange(self._variables)
        values = np.where(self._results < VALUES, self._results, 0).astype(np.uint8)
        return stays * np.uint8(255), values, np.flatnonzero(((self._results >= VALUES) & ~stays).any(axis=0))

    @cached_property
    def _every_rule(self) -> Array:
        return np.full(-(-len(self.rules) // 64), -1)

    @cached_property
    def _passing(self) -> dict[int, Array]:
        passing = {}
        for variable in np.flatnonzero((self._tests != ANY).any(axis=0)).tolist():
            tests = np.pad(self._tests[:, variable], (0, -len(self.rules) % 64))
            passing[variable] = np.packbits(
                (tests == ANY) | (tests == np.arange(VALUES)[:, None]), axis=1
            ).view(np.int64)
        return passing
