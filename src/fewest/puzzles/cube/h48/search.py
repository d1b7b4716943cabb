"""Loads a table, and lays out what the compiled kernel needs."""

import copy
from dataclasses import replace
from functools import partial

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.model.arrays import Array
from fewest.model.kernel import Iteration, Outcome, Pace, Plan, Reading, WorkUnit
from fewest.model.table_sets import TableSource
from fewest.model.traits import bound_step
from fewest.puzzles.cube.cubies import CORNERS, PIECE, SLICE_TURN_CUBES, TURNED, invert, is_odd
from fewest.puzzles.cube.h48.builder import build_table
from fewest.puzzles.cube.h48.kernel import INDEX_BITS, SYMMETRY_ROW, H48Data
from fewest.puzzles.cube.h48.keys import Filter
from fewest.puzzles.cube.h48.packing import corner_classes, corner_index, pack, pack_bytes, symmetry_edges
from fewest.puzzles.cube.h48.tiers import COSET_BYTE, Tier
from fewest.puzzles.cube.moveset import allowed_moves
from fewest.puzzles.cube.openings import OPENING_MOVES, distinct_openings, openings_by_score
from fewest.puzzles.cube.rules import CubeRules
from fewest.tables.memory import allocate

UNIT_NODES, UNIT_PREFIXES = 300_000, 2048
GROWTH = {"half-turn": 13.3, "quarter-turn": 88.0, "slice-turn": 17.3}


class H48Kernel(BlockKernel):
    def __init__(self, rules: CubeRules, tier: Tier, name: str, source: TableSource, threads: int) -> None:
        self._name, self._rules, moveset, all_moves = name, rules, rules.moveset, rules.moveset.widened
        self.growth, turns = GROWTH[all_moves.metric], SLICE_TURN_CUBES[: 3 * len(all_moves.layers)]
        classes = source.obtain("cube-h48-corner-classes", lambda _: corner_classes()).view(np.uint32)
        # A table for all faces also bounds every subset of them.
        table = allocate(tier.words, np.int64)
        build = partial(build_table, tier, all_moves, classes, table, threads, source.card)
        source.obtain(name, build, table)
        data = H48Data(
            keys=Filter.of(tier, table, classes),
            turns=pack(np.stack([turns, invert(turns)], axis=1)).ravel(),
            index_shares=_index_shares(turns),
            turned_symmetries=_turned_symmetries(turns),
            automaton=moveset.automaton.ravel(),
            allowed=allowed_moves(moveset.automaton),
            may_end=sum(1 << state for state in moveset.ending_states),
            bound_step=bound_step(rules.traits),
            scores=np.zeros(0, np.int64),
            branching=len(turns),
        )
        super().__init__(data, f"h48:{tier.size}", UNIT_NODES)
        self._data, self.pace = data, Pace(UNIT_NODES, prefixes_per_unit=UNIT_PREFIXES)

    def search(self, unit: WorkUnit) -> Outcome:
        # In quarter turns the next bound is two moves away, and scores foretell nothing of it.
        is_telling = self._data.bound_step == 1 and unit.bound >= self._data.keys.depth + OPENING_MOVES
        if unit.every_solution or not is_telling:
            return super().search(unit)
        scoring, scores = copy.copy(self), np.zeros(self._data.branching**OPENING_MOVES, np.int64)
        scoring.data = self._data._replace(scores=scores)
        return replace(BlockKernel.search(scoring, unit), scores=scores)

    def exhaustive(self) -> "H48Kernel":
        kernel, automaton = copy.copy(self), self._rules.moveset.exhaustive_automaton
        kernel.data = self._data._replace(automaton=automaton.ravel(), allowed=allowed_moves(automaton))
        return kernel

    def readings(self, positions: Array) -> dict[str, Reading]:
        return {self._name: Reading(self.estimates(positions), is_exact=False)}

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


def _index_shares(turns: Array) -> Array:
    """The words of the faces come first, and then any for the slices."""
    corners, byte = pack_bytes(turns[::3])[:, 16:], np.arange(64)
    turned = (corners[:, byte & 7] + byte // TURNED * TURNED) % (3 * TURNED)
    shares = corner_index(turned.T[None, :, :, None] * np.eye(8, dtype=int)[:7, None, None])
    words = shares.reshape(7 * 64, -1, 3) @ (1 << INDEX_BITS * np.arange(3))
    return np.concatenate([words[:, :2].ravel(), words[:, 2:].ravel()])


def _turned_symmetries(turns: Array) -> Array:
    """`SYMMETRY_ROW` edges for each symmetry: the symmetry itself, and the products."""
    edges, (before, after) = pack_bytes(turns[::3])[:, :16], symmetry_edges().transpose(1, 0, 2)
    products = (before[:, edges & PIECE] ^ edges & TURNED) & COSET_BYTE
    rows = np.pad(
        np.concatenate([after[:, None], products], axis=1),
        ((0, 0), (0, SYMMETRY_ROW - 1 - len(edges)), (0, 0)),
    )
    return rows.ravel().view(np.int64)
