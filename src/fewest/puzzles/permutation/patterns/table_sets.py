"""The sets of pattern tables for a defined puzzle, from none at all to the strongest that fit."""

from fewest.groups.pieces import Pieces
from fewest.groups.projection import Projection, working_bytes
from fewest.model.kernel import Kernel
from fewest.model.table_sets import TableSource
from fewest.puzzles.permutation.patterns.databases import LARGEST_TABLE, PatternDatabases, flip_lengths

SMALL_TABLE = 100_000
ALWAYS_EXACT = 25_000_000


class PatternTableSet(PatternDatabases):
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.permutation.patterns.search import load_kernel

        return load_kernel(self, source, threads)


def pattern_table_sets(pieces: Pieces, budget: int) -> list[PatternTableSet]:
    whole, room = Projection(pieces.telling_kinds), min(budget, LARGEST_TABLE)
    exact = (
        [PatternTableSet(pieces, (whole,), "exact")] if whole.size <= room - working_bytes(whole.size) else []
    )
    flips = flip_lengths(pieces)
    if exact and whole.size <= (SMALL_TABLE if flips.any() else ALWAYS_EXACT):
        return exact
    table_sets = [PatternTableSet(pieces, (), "gap" if flips.any() else "none")]
    # No table short of the exact one is a match for the gaps of unburnt pancakes.
    if not (flips % 2).any():
        from fewest.puzzles.permutation.patterns.selection import choose_patterns

        for patterns in choose_patterns(pieces, min(budget, whole.size // 8) if exact else budget):
            sizes = "+".join(str(each.size) for each in patterns)
            table_sets.append(
                PatternTableSet(pieces, patterns, f"patterns:{'gap+' * bool(flips.any())}{sizes}-entries")
            )
    return [
        table_set for table_set in table_sets if table_set.peak_bytes <= budget or not table_set.patterns
    ] + exact
