"""The groups of discs that have tables. A table knows only its discs' goal, so groups that share that share the
table."""

import string
from dataclasses import dataclass
from functools import cached_property

from fewest.puzzles.hanoi.rules import HanoiRules

SMALLEST_TABLE = 64
ENTRIES_PER_NODE = 8
"""So many are built in the time that a search takes for one node."""


@dataclass(frozen=True)
class Groups:
    rules: HanoiRules
    discs: int  # In the largest group.

    @cached_property
    def splits(self) -> list[list[range]]:
        """The discs in groups, cut from the largest down and from the smallest up. The higher sum counts."""
        count, size = len(self.rules.goal), self.discs
        down = [range(max(end - size, 0), end) for end in range(count, 0, -size)]
        up = [range(start, min(start + size, count)) for start in range(0, count, size)]
        return [down] if count % size == 0 else [down, up]

    def name_of(self, discs: range) -> str:
        goal = self.rules.goal[discs.start : discs.stop]
        return f"hanoi-{self.rules.pegs}-{''.join(string.ascii_lowercase[peg] for peg in goal)}"

    @cached_property
    def goals(self) -> dict[str, tuple[int, ...]]:
        return {
            self.name_of(discs): self.rules.goal[discs.start : discs.stop]
            for split in self.splits
            for discs in split
        }

    @property
    def sizes(self) -> dict[str, int]:
        bits = (self.rules.pegs - 1).bit_length()
        return {name: max(1 << bits * len(goal), SMALLEST_TABLE) for name, goal in self.goals.items()}

    @property
    def title(self) -> str:
        return f"additive:{self.discs}"

    @property
    def costs(self) -> dict[str, int]:
        return {name: size // ENTRIES_PER_NODE for name, size in self.sizes.items()}

    @property
    def peak_bytes(self) -> int:
        return sum(self.sizes.values())
