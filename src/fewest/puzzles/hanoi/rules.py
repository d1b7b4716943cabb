"""The rules of the Towers of Hanoi. A position has each disc's peg, the smallest disc first."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fewest.model.arrays import END, Array, Path, Position, as_rows
from fewest.model.rules import BasicRules
from fewest.model.space import Space
from fewest.model.traits import PLAIN_MOVES, Trait


@dataclass(frozen=True)
class HanoiRules(BasicRules):
    pegs: int
    goal: Position
    metric: ClassVar[str] = "single-disc"
    traits: ClassVar[Trait] = PLAIN_MOVES

    @property
    def name(self) -> str:
        return f"hanoi:{self.pegs},{len(self.goal)}"

    @property
    def identity(self) -> str:
        return f"hanoi {self.pegs} {list(self.goal)}"

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """By move: from which peg to which."""
        return list(itertools.permutations(range(self.pegs), 2))

    @property
    def move_numbers(self) -> range:
        return range(len(self.pairs))

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        after, legal = rows.copy(), np.ones(len(rows), bool)
        for number, (row, path) in enumerate(zip(rows.tolist(), paths.tolist(), strict=True)):
            # The floor of each peg is a disc that is larger than all.
            stacks = [
                [len(row), *(disc for disc in reversed(range(len(row))) if row[disc] == peg)]
                for peg in range(self.pegs)
            ]
            for source, target in (self.pairs[move] for move in path if move != END):
                if stacks[source][-1] >= stacks[target][-1]:
                    legal[number] = False
                    break
                stacks[target].append(stacks[source].pop())
                row[stacks[target][-1]] = target
            after[number] = row
        return after, legal

    def children(self, rows: Array) -> tuple[Array, Array]:
        on_peg = rows[:, None] == np.arange(self.pegs)[:, None]
        tops = np.where(on_peg.any(axis=2), on_peg.argmax(axis=2), rows.shape[1])
        sources, targets = np.transpose(self.pairs)
        children, legal = np.repeat(rows[:, None], len(sources), axis=1), tops[:, sources] < tops[:, targets]
        parents, actions = np.nonzero(legal)
        children[parents, actions, tops[parents, sources[actions]]] = targets[actions]
        return children, legal

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        tops = [state.find(peg) % (len(state) + 1) for peg in range(self.pegs)]
        for move, (source, target) in enumerate(self.pairs):
            if (disc := tops[source]) < tops[target]:
                yield move, state[:disc] + bytes([target]) + state[disc + 1 :]

    def wastes_turns(self, path: Path) -> bool:
        """One disc moves twice running."""
        return any(self.pairs[one][1] == self.pairs[other][0] for one, other in itertools.pairwise(path))

    def solvable(self, rows: Array) -> Array:
        return np.ones(len(rows), bool)

    def why_unsolvable(self, position: Position) -> str:
        raise AssertionError("Every position can be solved.")

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return random.integers(self.pegs, size=(count, len(self.goal)), dtype=np.uint8)

    def space(self) -> Space:
        return Space.by_edges(as_rows([self.goal]), self.edges, self.pegs ** len(self.goal))
