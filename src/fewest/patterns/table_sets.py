"""The sets of pattern databases for a problem, from none at all to the strongest that fit."""

import math
from typing import TYPE_CHECKING

from fewest.groups.projection import Projection, working_bytes
from fewest.model.table_sets import Heuristic, TableSource
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.patterns.databases import LARGEST_TABLE, Database, PatternDatabases
from fewest.patterns.problem import Problem, Target

if TYPE_CHECKING:
    from fewest.patterns.search import PatternKernel

SMALL_TABLE = 100_000
ALWAYS_EXACT = 25_000_000


class PatternTableSet(PatternDatabases):
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> "PatternKernel":
        from fewest.patterns.search import load_kernel

        return load_kernel(self, source, threads)


def pattern_heuristic(problem: Problem, most_bytes: float = math.inf) -> Heuristic:
    return Heuristic(
        "patterns",
        True,
        lambda budget: pattern_table_sets(problem, int(min(budget, most_bytes))),
        is_tuned=True,
        assumes=Trait.NONE if problem.variant else PLAIN_MOVES,
    )


def pattern_table_sets(problem: Problem, budget: int) -> list[PatternTableSet]:
    """Several targets share the memory alike, and climb their tiers together."""
    tiers = [_tiers(problem, target, budget // len(problem.targets)) for target in problem.targets]
    table_sets = []
    for level in range(max(map(len, tiers))):
        databases = tuple(
            Database(target, pattern)
            for target, own in zip(problem.targets, tiers, strict=True)
            for pattern in own[min(level, len(own) - 1)]
        )
        table_set = PatternTableSet(problem, databases, _title(problem, databases))
        if table_set.peak_bytes <= budget or not databases or table_set.title == "exact":
            table_sets.append(table_set)
    return table_sets or [PatternTableSet(problem, (), _title(problem, ()))]


def _tiers(problem: Problem, target: Target, budget: int) -> list[tuple[Projection, ...]]:
    whole, room = target.whole, min(budget, LARGEST_TABLE)
    exact: list[tuple[Projection, ...]] = [(whole,)] if whole.size <= room - working_bytes(whole.size) else []
    if exact and whole.size * len(problem.targets) <= (SMALL_TABLE if problem.flips.any() else ALWAYS_EXACT):
        return exact
    # No table short of the exact one is a match for the gaps of unburnt pancakes.
    if (problem.flips % 2).any():
        return [(), *exact]
    return [(), *target.patterns(problem.growth, min(budget, whole.size // 8) if exact else budget), *exact]


def _title(problem: Problem, databases: tuple[Database, ...]) -> str:
    has_gaps = bool(problem.flips.any())
    if sum(pattern is target.whole for target, pattern in databases) == len(problem.targets):
        return "exact"
    if not databases:
        return "gap" if has_gaps else "none"
    return f"patterns:{'gap+' * has_gaps}{'+'.join(str(each.pattern.size) for each in databases)}-entries"
