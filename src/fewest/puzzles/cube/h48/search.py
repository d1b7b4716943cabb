"""Loads a table, and lays out what the compiled kernel needs."""

import copy
from dataclasses import replace
from functools import partial

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.model.arrays import Array
from fewest.model.kernel import Iteration, Outcome, Pace, Plan, WorkUnit
from fewest.model.table_sets import TableSource
from fewest.model.traits import bound_step
from fewest.puzzles.cube.cubies import CORNERS, MOVE_CUBES, PIECE, TURNED, invert, is_odd
from fewest.puzzles.cube.h48.builder import build_table
from fewest.puzzles.cube.h48.kernel import INDEX_BITS, H48Data
from fewest.puzzles.cube.h48.keys import Filter
from fewest.puzzles.cube.h48.packing import corner_classes, corner_index, pack, pack_bytes, symmetry_edges
from fewest.puzzles.cube.h48.tiers import COSET_BYTE, Tier
from fewest.puzzles.cube.moveset import MUST_REPEAT, STATES, MoveSet
from fewest.puzzles.cube.openings import OPENING_MOVES, distinct_openings, openings_by_score
from fewest.puzzles.cube.rules import CubeRules
from fewest.tables.memory import allocate

UNIT_NODES, UNIT_PREFIXES = 300_000, 2048
GROWTH = {"half-turn": 13.3, "quarter-turn": 88.0}


class H48Kernel(BlockKernel):
    def __init__(self, rules: CubeRules, tier: Tier, name: str, source: TableSource, threads: int) -> None:
        self._rules, self.growth, moveset = rules, GROWTH[rules.metric], rules.moveset
        classes = source.obtain("cube-h48-corner-classes", lambda _: corner_classes()).view(np.uint32)
        # A table for all faces also bounds every subset of them.
        table, all_faces = allocate(tier.words, np.int64), MoveSet(moveset.quarter_turns)
        source.obtain(
            name, partial(build_table, tier, all_faces, classes, table, threads, source.card), into=table
        )
        data = H48Data(
            keys=Filter.of(tier, table, classes),
            turns=pack(np.stack([MOVE_CUBES, invert(MOVE_CUBES)], axis=1)).ravel(),
            index_shares=_index_shares(),
            turned_symmetries=_turned_symmetries(),
            automaton=moveset.automaton.ravel(),
            allowed=(moveset.automaton >= 0) @ (1 << np.arange(moveset.automaton.shape[1])),
            may_end=sum(1 << state for state in range(1, STATES) if (state - 1) % 3 != MUST_REPEAT),
            bound_step=bound_step(rules.traits),
            scores=np.zeros(0, np.int64),
        )
        super().__init__(data, f"h48:{tier.size}", UNIT_NODES)
        self._data, self.pace = data, Pace(UNIT_NODES, prefixes_per_unit=UNIT_PREFIXES)

    def search(self, unit: WorkUnit) -> Outcome:
        # In quarter turns the next bound is two moves away, and scores foretell nothing of it.
        is_telling = self._data.bound_step == 1 and unit.bound >= self._data.keys.depth + OPENING_MOVES
        if unit.every_solution or not is_telling:
            return super().search(unit)
        scoring, scores = copy.copy(self), np.zeros(len(MOVE_CUBES) ** OPENING_MOVES, np.int64)
        scoring.data = self._data._replace(scores=scores)
        return replace(BlockKernel.search(scoring, unit), scores=scores)

    def encode(self, positions: Array) -> Array:
        cubes = self._rules.relative(positions)
        return np.column_stack([is_odd(cubes[:, CORNERS]), pack(cubes), pack(invert(cubes))])

    def plan(self, iteration: Iteration) -> Plan:
        plan, moveset = super().plan(iteration), self._rules.moveset
        if iteration.every_solution:
            return plan
        distinct = distinct_openings(self._rules.relative(iteration.position), moveset, iteration.bound)
        if distinct is not None:
            return replace(plan, prefixes=lambda _scores: distinct)
        return replace(plan, prefixes=partial(openings_by_score, moveset))


def _index_shares() -> Array:
    corners, byte = pack_bytes(MOVE_CUBES[::3])[:, 16:], np.arange(64)
    turned = (corners[:, byte & 7] + byte // TURNED * TURNED) % (3 * TURNED)
    shares = corner_index(turned.T[None, :, :, None] * np.eye(8, dtype=int)[:7, None, None])
    return (shares.reshape(-1, 3) @ (1 << INDEX_BITS * np.arange(3))).ravel()


def _turned_symmetries() -> Array:
    """Eight edges for each symmetry: the six products, the symmetry itself, and one to spare."""
    turns, (before, after) = pack_bytes(MOVE_CUBES[::3])[:, :16], symmetry_edges().transpose(1, 0, 2)
    products = (before[:, turns & PIECE] ^ turns & TURNED) & COSET_BYTE
    return np.concatenate([products, after[:, None], after[:, None]], axis=1).ravel().view(np.int64)
