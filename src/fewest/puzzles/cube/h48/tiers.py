"""The sizes of the tables, how deep each reaches, and how many bits a key sets in it."""

from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array

SMALLEST_WORDS = 3_750_000
PATTERNS = 256
COSET_DEPTHS = 3
"""A table knows cosets at its greatest depths, and whole edges at all the depths below."""

COSET_BYTE, WHOLE_BYTE = 0x1C, 0x1F
"""What a key keeps of an edge: its slice and its flip, or everything."""

WORDS_PER_WAITING_KEY = 64
"""While a table is built, all threads together hold back one key for so many of its words."""

NEXT_COSET_BITS, FIRST_WHOLE_BITS, NEXT_WHOLE_BITS = 3, 10, 4


class Tier(NamedTuple):
    """Tier `size` has 30 MB times 2 ** size. A stored table depends on every number in this file."""

    size: int
    depth: int
    bits: int  # That a key at the greatest depth sets.

    @property
    def words(self) -> int:
        return SMALLEST_WORDS << self.size

    @property
    def whole_depth(self) -> int:
        return self.depth - COSET_DEPTHS

    def key_byte(self, depth: int) -> int:
        return WHOLE_BYTE if depth <= self.whole_depth else COSET_BYTE

    def patterns(self) -> Array:
        """By depth and pattern: the bits that a key at that depth sets. They include those of the next depth."""
        counts = [
            FIRST_WHOLE_BITS + NEXT_WHOLE_BITS * (self.whole_depth - depth)
            if depth <= self.whole_depth
            else self.bits + NEXT_COSET_BITS * (self.depth - depth)
            for depth in range(self.depth + 1)
        ]
        # Written out, since NumPy does not promise that a seed always gives the same numbers.
        mixed = np.arange(1, 64 * PATTERNS + 1, dtype=np.uint64)
        for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(factor)
        bits = 1 << np.argsort(mixed.reshape(PATTERNS, 64), kind="stable")
        patterns = np.bitwise_or.accumulate(bits, axis=1).T[np.minimum(counts, 64) - 1]
        return np.append(
            patterns, np.zeros(PATTERNS, np.int64)
        )  # Beyond the greatest depth, every key passes.


# The depth is the greatest whose keys still get over a bit each. The bits are those that pass the fewest strangers.
TIERS = {
    "half-turn": [
        *(Tier(0, 9, 2), Tier(1, 9, 4), Tier(2, 9, 5)),
        *(Tier(3, 10, 1), Tier(4, 10, 2), Tier(5, 10, 4)),
        *(Tier(6, 11, 1), Tier(7, 11, 2), Tier(8, 11, 3), Tier(9, 11, 5)),
        *(Tier(10, 12, 2), Tier(11, 12, 3)),
    ],
    "quarter-turn": [
        *(Tier(0, 10, 2), Tier(1, 10, 4), Tier(2, 10, 5)),
        *(Tier(3, 11, 2), Tier(4, 11, 4), Tier(5, 11, 5)),
        *(Tier(6, 12, 2), Tier(7, 12, 3), Tier(8, 12, 5)),
        *(Tier(9, 13, 2), Tier(10, 13, 3), Tier(11, 13, 5)),
    ],
    "slice-turn": [
        *(Tier(0, 8, 3), Tier(1, 8, 5)),
        *(Tier(2, 9, 1), Tier(3, 9, 2), Tier(4, 9, 3), Tier(5, 9, 5)),
        *(Tier(6, 10, 1), Tier(7, 10, 2), Tier(8, 10, 3), Tier(9, 10, 5)),
        *(Tier(10, 11, 1), Tier(11, 11, 2)),
    ],
}
