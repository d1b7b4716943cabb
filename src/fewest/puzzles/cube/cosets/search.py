"""Loads a coset table, and joins the two ends of the kernel's paths into solutions."""

import itertools
from collections.abc import Callable

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.model.arrays import Array, pad_paths, unpad_path
from fewest.model.table_sets import TableSource
from fewest.model.traits import bound_step
from fewest.puzzles.cube.cosets.builder import build_table
from fewest.puzzles.cube.cosets.indexing import make_cosets, pack
from fewest.puzzles.cube.cosets.kernel import BACK, CosetData
from fewest.puzzles.cube.cosets.layouts import Layout
from fewest.puzzles.cube.cubies import IDENTITY, MOVE_CUBES, invert, multiply, rotation_to_top
from fewest.puzzles.cube.facelets import inverse_move
from fewest.puzzles.cube.moveset import MUST_REPEAT, MoveSet
from fewest.puzzles.cube.rules import CubeRules
from fewest.tables.memory import allocate

UNIT_NODES = 150_000


class CosetKernel(BlockKernel):
    def __init__(
        self, rules: CubeRules, layout: Layout, name: str, base: int, source: TableSource, threads: int
    ) -> None:
        moveset = rules.moveset
        self._moveset, table = moveset, allocate(layout.size, np.uint8)

        def build(on_progress: Callable[[float], None]) -> Array:
            # A table for all faces also bounds every subset of them.
            build_table(layout, MoveSet(moveset.quarter_turns).moves, base, table, threads, on_progress)
            return table

        source.obtain(name, build, into=table)
        halves = moveset.half_faces if moveset.quarter_turns else frozenset()
        data = CosetData(
            cosets=make_cosets(layout),
            table=table[: layout.entries // 4].view(np.uint16),
            minima=table[layout.entries // 4 :],
            shift=layout.shift,
            base=base,
            turns=_turns(),
            orders=_orders(),
            automaton=moveset.automaton.ravel(),
            allowed=(moveset.automaton >= 0) @ (1 << np.arange(moveset.automaton.shape[1])),
            unfinished=sum(1 << 3 * face for face in halves),
            must_go_on=sum(1 << 1 + 3 * face + MUST_REPEAT for face in halves),
            siblings=(0 if moveset.quarter_turns else 0b111) << np.arange(2 * BACK) % BACK // 3 * 3,
            goal_inverse=rules.goal_inverse.astype(np.int64),
            bound_step=bound_step(rules.traits),
        )
        super().__init__(data, f"cosets:{layout.name}", UNIT_NODES)
        self.growth = 88.0 if moveset.quarter_turns else 13.3

    def solutions(self, nodes: Array) -> Array:
        return pad_paths([self._join(unpad_path(row)) for row in self.paths(nodes)])

    def _join(self, moves: tuple[int, ...]) -> tuple[int, ...]:
        back = (inverse_move(move - BACK) for move in reversed(moves) if move >= BACK)
        return self._moveset.tidy([*(move for move in moves if move < BACK), *back])


def _turns() -> Array:
    """For each move, then for none, and each look-up: the cubes on the left and on the right of the parent's."""
    moves = np.concatenate([MOVE_CUBES, MOVE_CUBES, [IDENTITY]])
    sides = np.arange(len(moves))[:, None] // BACK
    by_lookup = []
    for side, axis in itertools.product(range(2), range(3)):
        rotation = rotation_to_top(axis)
        left, right = (
            np.where(sides == side, IDENTITY, invert(moves)),
            np.where(sides == side, moves, IDENTITY),
        )
        by_lookup.append(np.stack([multiply(invert(rotation), left), multiply(right, rotation)], axis=1))
    return pack(np.stack(by_lookup, axis=1)).ravel()


def _orders() -> Array:
    """The five look-ups that a move changes, the likeliest to prune first.

    The other cube's look-ups change at random, and so mostly come out high. This cube's change by at most 1,
    and prune well only where the parent's is *tight*, equal to the moves left.
    """
    orders = []
    for side, highest, tight, move in itertools.product(range(2), range(3), range(2), range(BACK)):
        near = [3 * side + (highest + step) % 3 for step in range(3)]
        far = [3 * (1 - side) + axis for axis in range(3) if axis != move // 3 % 3]
        orders.append(
            sum(lookup << 4 * place for place, lookup in enumerate(near[:tight] + far + near[tight:]))
        )
    return np.array(orders)
