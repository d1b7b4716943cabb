"""The names, sizes and costs of a problem's pattern databases. Working them out needs no Numba."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import xxhash

from fewest.groups.projection import Projection, working_bytes
from fewest.model.arrays import Array
from fewest.patterns.problem import FEW_SEQUENCES, Problem, Target
from fewest.tables.axes import CODES

LARGEST_TABLE = 4_000_000_000

# Rough times in nanoseconds. Only their ratios matter, and they are fixed so that runs repeat.
NODE_TIME, CHILD_TIME, GAP_TIME = 60, 25, 4
ENTRY_TIME, BOARD_ENTRY_TIME, NEIGHBOUR_TIME, SWEEPS_BY_COST = 15, 100, 1, 2


class Database(NamedTuple):
    target: Target
    pattern: Projection

    @property
    def entries(self) -> int:
        """How many can reach the goal, at most."""
        return min(self.pattern.size, self.target.positions)

    @property
    def knows_axes(self) -> bool:
        return bool(self.target.first_axis_moves) and self.pattern is not self.target.whole

    def distances(self, entries: Array) -> Array:
        return entries // CODES if self.knows_axes else entries


@dataclass(frozen=True)
class PatternDatabases:
    problem: Problem
    databases: tuple[Database, ...]
    title: str

    @cached_property
    def names(self) -> list[str]:
        return [
            f"{self.problem.name}-{pattern.size}-{pattern.digest(target.inverses, target.goals, target.fits)}"
            + "-axes" * Database(target, pattern).knows_axes
            + _steps_digest(target)
            for target, pattern in self.databases
        ]

    @property
    def node_time(self) -> int:
        problem = self.problem
        return (
            NODE_TIME + 2 * problem.points + problem.moves * (GAP_TIME if problem.flips.any() else CHILD_TIME)
        )

    @cached_property
    def sequences(self) -> int:
        """How many move sequences to compare in search of redundant ones: about a tenth of the building."""
        return min(
            max(sum(each.pattern.size for each in self.databases) // 50, FEW_SEQUENCES),
            self.problem.most_sequences,
        )

    @property
    def stores_automaton(self) -> bool:
        return self.sequences > 10 * FEW_SEQUENCES and not (
            self.problem.variant and self.problem.variant.automaton is not None
        )

    @property
    def automaton_name(self) -> str:
        moves = self.problem.permutations.reshape(-1, self.problem.points).tolist()
        return (
            f"{self.problem.name}-pruning-{self.sequences}-{xxhash.xxh3_128_hexdigest(repr(moves).encode())}"
        )

    @cached_property
    def costs(self) -> dict[str, int]:
        is_board = self.problem.blank >= 0
        entry_time = (BOARD_ENTRY_TIME if is_board else ENTRY_TIME) + NEIGHBOUR_TIME * self.problem.moves
        entry_time *= SWEEPS_BY_COST if self.problem.targets[0].steps is not None else 1
        return {
            name: each.entries * entry_time // self.node_time
            for name, each in zip(self.names, self.databases, strict=True)
        } | ({self.automaton_name: 0} if self.stores_automaton else {})

    @property
    def peak_bytes(self) -> int:
        sizes = [each.pattern.size for each in self.databases]
        learning = self.sequences * 12 * (self.problem.points + 16)
        return max(sum(sizes) + working_bytes(max(sizes, default=0)), learning)


def _steps_digest(target: Target) -> str:
    if target.steps is None:
        return ""
    priced = sorted(zip(target.inverses[0].tolist(), target.steps.tolist(), strict=True))
    return f"-by-cost-{xxhash.xxh3_64_hexdigest(repr(priced).encode())}"
