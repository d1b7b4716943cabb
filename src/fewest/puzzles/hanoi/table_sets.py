"""Hanoi's tables, from the cheapest to the strongest that fit."""

from typing import TYPE_CHECKING

from fewest.model.table_sets import TableSource
from fewest.puzzles.hanoi.groups import Groups
from fewest.puzzles.hanoi.rules import HanoiRules

if TYPE_CHECKING:
    from fewest.puzzles.hanoi.kernel import HanoiKernel

FIRST_BITS, LAST_BITS = 16, 30


class HanoiTableSet(Groups):
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> "HanoiKernel":
        from fewest.puzzles.hanoi.kernel import HanoiKernel  # It imports Numba.

        return HanoiKernel(self, source, threads)


def hanoi_table_sets(rules: HanoiRules, budget: int) -> list[HanoiTableSet]:
    """They leave two thirds of the memory to the search."""
    bits, count = (rules.pegs - 1).bit_length(), len(rules.goal)
    first, *more = (
        HanoiTableSet(rules, discs)
        for discs in range(min(FIRST_BITS // bits, count), min(LAST_BITS // bits, count) + 1)
    )
    return [first, *(each for each in more if each.peak_bytes <= budget // 3)]
