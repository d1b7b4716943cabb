"""The rules of a variant. Whatever they do not change is the base's."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fewest.model.arrays import END, Array, Path, Position, as_rows
from fewest.model.extras import AsGraph, Costs, Ends
from fewest.model.graph import Edges
from fewest.model.rules import Rules
from fewest.model.space import Space, UncountableError
from fewest.model.traits import Trait
from fewest.model.walks import far_walks
from fewest.patterns.conditions import Conditions


@dataclass(frozen=True)
class VariantRules(AsGraph, Costs):
    base: Rules
    costs: tuple[int, ...] | None  # By action.
    restriction: str  # Tells these conditions from all others.
    permutations: Array = field(compare=False)  # By action.
    conditions: Conditions | None = field(default=None, compare=False)
    labels_of: Callable[[Array], Array] = field(default=np.asarray, compare=False)
    """By row and place: the label that the conditions know. A move permutes those as it does the row."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "base":  # Unpickling asks before there is a base.
            raise AttributeError(name)
        return getattr(self.base, name)

    @cached_property
    def identity(self) -> str:
        return self.base.identity + f" costs {self.costs}" * bool(self.costs) + self.restriction

    @cached_property
    def traits(self) -> Trait:
        priced = dict(zip(map(tuple, self.permutations.tolist()), self.prices.tolist(), strict=True))
        has_inverses = all(
            priced.get(tuple(np.argsort(move).tolist())) == cost for move, cost in priced.items()
        )
        # With conditions a position's inverse may be another distance away, or no position at all.
        kept = Trait.NONE if self.conditions else self.base.traits & Trait.ONE_GOAL
        return (
            kept
            | (Trait.INVERSES if has_inverses else Trait.NONE)
            | (Trait.NONE if self.costs else Trait.UNIT_COSTS)
        )

    @property
    def greatest_distance(self) -> float:
        return math.inf

    @cached_property
    def prices(self) -> Array:
        return np.array(self.costs or [1] * len(self.permutations))

    def action_costs(self, rows: Array) -> Array:
        return self.prices

    def move_cost(self, state: bytes, move: int) -> int:
        return int(self._by_move[move])

    def path_costs(self, rows: Array, paths: Array) -> Array:
        return self._by_move[paths].sum(axis=1)

    def possible(self, rows: Array) -> Array:
        if not self.conditions:
            return np.ones((len(rows), len(self.permutations)), bool)
        return self.conditions.possible(self.labels_of(rows), self.permutations)

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        if not self.conditions:
            return self.base.play(rows, paths)
        legal = np.ones(len(rows), bool)
        for moves in paths.T:
            actions = np.searchsorted(self.base.move_numbers, moves) % len(self.permutations)
            legal &= self.possible(rows)[np.arange(len(rows)), actions] | (moves == END)
            rows, is_allowed = self.base.play(rows, moves[:, None])
            legal &= is_allowed
        return rows, legal

    def children(self, rows: Array) -> tuple[Array, Array]:
        children, legal = self.base.children(rows)[0], self.possible(rows)
        return np.where(legal[:, :, None], children, rows[:, None]) if self.conditions else children, legal

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        legal = self.possible(np.frombuffer(state, np.uint8)[None])[0]
        return (pair for pair, is_legal in zip(self.base.successors(state), legal, strict=True) if is_legal)

    def ends(self, row: Array) -> Ends:
        """The conditions may read pieces that a partial goal is not about."""
        if not self.conditions:
            return self.base.ends(row)
        return Ends(row[None], as_rows([self.base.goal]) if self._has_one_goal else None)

    def wastes_turns(self, path: Path) -> bool:
        return False

    def solvable(self, rows: Array) -> Array:
        """With conditions, only a search can tell for certain."""
        return self.base.solvable(rows) & self._is_legal(rows)

    def why_unsolvable(self, position: Position) -> str:
        rows = as_rows([position])
        if not self._is_legal(rows)[0]:
            return "A piece lies where the puzzle calls it illegal. Check the position."
        if self.base.solvable(rows)[0]:
            return "No sequence of possible moves takes this position to the goal."
        return self.base.why_unsolvable(position)

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        return (
            np.repeat(as_rows([self.base.goal]), count, axis=0)
            if self.conditions
            else self.base.random_goals(count, random)
        )

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        rules: Any = self
        return far_walks(rules, count, random) if self.conditions else self.base.random_rows(count, random)

    def space(self) -> Space:
        if not self.conditions:
            space = self.base.space()
            return space._replace(backward=lambda rows: self._backward(rows, space.permutations[0], None))
        if not self._has_one_goal:
            raise UncountableError(
                "With conditions, positions are counted only for a whole goal. Leave it out."
            )
        goal = as_rows([self.base.goal])
        labels = self.labels_of(goal).astype(goal.dtype)
        colours = np.zeros(int(labels.max()) + 1, goal.dtype)
        colours[labels[0]] = goal[0]
        space = Space.by_edges(labels, lambda rows: self._backward(rows, self.permutations, self.conditions))
        return space._replace(rows_of=colours.__getitem__)

    def _backward(self, rows: Array, permutations: Array, conditions: Conditions | None) -> Edges:
        """A move and its undoing turn the same layer, so they are possible together."""
        undoing = np.argsort(permutations)
        legal = conditions.possible(rows, undoing) if conditions else np.ones((len(rows), len(undoing)), bool)
        parents = [np.flatnonzero(column) for column in legal.T]
        children = [
            rows.take(own, axis=0).take(move, axis=1) for own, move in zip(parents, undoing, strict=True)
        ]
        actions = np.repeat(np.arange(len(undoing)), list(map(len, parents)))
        return Edges(np.concatenate(children), np.concatenate(parents), actions, self.prices[actions])

    def _is_legal(self, rows: Array) -> Array:
        return self.conditions.is_legal(self.labels_of(rows)) if self.conditions else np.ones(len(rows), bool)

    @property
    def _has_one_goal(self) -> bool:
        return not getattr(self.base, "is_partial", False)

    @cached_property
    def _by_move(self) -> Array:
        costs = np.zeros(END + 1, np.int64)
        costs[list(self.base.move_numbers)] = self.prices
        return costs
