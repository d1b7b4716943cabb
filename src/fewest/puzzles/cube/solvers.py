"""The cube's heuristics by name. All are admissible, and measure from the goal as if it were solved."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import OptionError, excerpt
from fewest.model.kernel import Kernel
from fewest.model.puzzle import Heuristic, TableSet, TableSource
from fewest.puzzles.cube.cosets.table_sets import LAYOUTS, CosetTableSet
from fewest.puzzles.cube.cubies import IDENTITY, ORIENTATIONS, SLOT_STICKERS, TURNED
from fewest.puzzles.cube.facelets import SOLVED
from fewest.tables.tiers import only_table_set

if TYPE_CHECKING:
    from fewest.puzzles.cube.puzzle import CubePuzzle

MOVED_BY_A_TURN = {"misplaced-cubies": 8, "unsolved-cubies": 8, "misplaced-stickers": 20}
"""A count must be divided by what one turn can mend, or it overestimates."""

TABLE_BYTES = {
    "one-side": {"cube-one-side": 5670 * 7920},
    "korf": {"cube-korf-corners": 40320 * 2187, "cube-korf-edges-1": 10560**2, "cube-korf-edges-2": 10560**2},
}
ENTRIES_PER_NODE = 10


@cache
def formula_costs(kind: str) -> Array:
    """What each byte of a cube adds to the count, by slot."""
    costs = np.zeros((len(IDENTITY), 4 * TURNED), np.int64)
    for slot, count in enumerate(ORIENTATIONS):
        for home in np.flatnonzero(count == ORIENTATIONS):
            for turned in range(count):
                shown = np.roll(SOLVED[SLOT_STICKERS[home, :count]], turned)
                costs[slot, IDENTITY[home] + TURNED * turned] = {
                    "misplaced-cubies": home != slot,
                    "unsolved-cubies": home != slot or turned != 0,
                    "misplaced-stickers": (shown != SOLVED[SLOT_STICKERS[slot, :count]]).sum(),
                }[kind]
    return costs


def formula(puzzle: "CubePuzzle", kind: str, position: Sequence[int]) -> int:
    cube = puzzle.relative(np.array(list(position)))
    return math.ceil(formula_costs(kind)[np.arange(len(cube)), cube].sum() / MOVED_BY_A_TURN[kind])


@dataclass(frozen=True)
class TextbookTableSet:
    puzzle: "CubePuzzle"
    kind: str

    @property
    def costs(self) -> Mapping[str, int]:
        return {name: size // ENTRIES_PER_NODE for name, size in TABLE_BYTES.get(self.kind, {}).items()}

    @property
    def peak_bytes(self) -> int:
        return sum(TABLE_BYTES.get(self.kind, {}).values())

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.cube.classic.textbook import TextbookCubeKernel

        return TextbookCubeKernel(self.puzzle, self.kind, source, threads)


def read_heuristic(puzzle: "CubePuzzle", text: str) -> Heuristic:
    name = "".join(text.lower().split()).replace("_", "-")
    named: dict[str, TableSet] = {
        kind: TextbookTableSet(puzzle, kind) for kind in (*MOVED_BY_A_TURN, *TABLE_BYTES)
    }
    named |= {f"cosets:{layout.name}": CosetTableSet(puzzle, layout) for layout in LAYOUTS}
    if name == "cosets":
        return Heuristic(name, True, puzzle.table_sets, is_tuned=True)
    if name not in named:
        raise OptionError(
            f"Unknown heuristic {excerpt(text)}. For the cube, choose from cosets, {', '.join(named)}."
        )
    function = partial(formula, puzzle, name) if name in MOVED_BY_A_TURN else None
    return Heuristic(
        name, True, partial(only_table_set, name, named[name]), function, name.startswith("cosets")
    )
