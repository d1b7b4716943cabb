"""Kociemba's two-phase method: a short solution at once, and shorter ones as long as it is left to run.

Phase 1 orients every piece and gathers the E slice. Phase 2 finishes with U, D and half turns. Ever longer
first phases are tried, on three axes of the cube and of its inverse.
"""

import itertools
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry, helper
from fewest.model.arrays import Array, Path, Position
from fewest.model.table_sets import TableSource
from fewest.puzzles.cube.coordinates import KEY_BITS, MOVE_COUNT, Coordinate, locations_of, pair_table
from fewest.puzzles.cube.cubies import conjugate, invert, moves_seen_from, rotation_to_top
from fewest.puzzles.cube.facelets import inverse_move
from fewest.puzzles.cube.moveset import MoveSet, allowed_moves
from fewest.puzzles.cube.rules import CubeRules

SECOND_MOVES = [move for move in range(MOVE_COUNT) if move // 3 % 3 == 0 or move % 3 == 1]
SECOND_MASK = sum(1 << move for move in SECOND_MOVES)
LONGEST_SECOND = 11
"""A long second phase costs more than trying other first phases does."""

LONGEST = 30
NODES_PER_STEP = 50_000
PAUSED, EXHAUSTED = -1, -2

# The rows of the working array, each by depth. Phase 1 has three coordinates, and phase 2 three more.
TWIST, FLIP, SLICE, CORNERS, EDGES, ORDER, MOVES, UNTRIED = range(8)
DEPTH, NODES = range(2)


class Tables(NamedTuple):
    """Move tables by value and move, and distance tables by pair."""

    twist: Array
    flip: Array
    slice: Array
    twist_flip: Array
    twist_slice: Array
    flip_slice: Array
    corners: Array
    edges: Array
    order: Array
    corners_order: Array
    edges_order: Array
    four: Array  # Where four edges are, in order. Three of these give the edges of phase 2.
    four_keys: Array
    edge_keys: Array
    order_keys: Array
    following: Array  # By the last move: the mask of those that may follow. The last row is for none.


@cache
def _coordinates() -> tuple[Coordinate, ...]:
    """They are slow to work out, and are the same for every goal and metric."""
    return (
        Coordinate(range(8), ordered=False, oriented=True),
        Coordinate(range(8, 20), ordered=False, oriented=True),
        Coordinate(range(16, 20), ordered=False, oriented=False),
        Coordinate(range(8, 12), ordered=True, oriented=False),
        Coordinate(range(8), ordered=True, oriented=False),
        Coordinate(range(8, 16), ordered=True, oriented=False, moves=SECOND_MOVES),
        Coordinate(range(16, 20), ordered=True, oriented=False, moves=SECOND_MOVES),
    )


class TwoPhase:
    def __init__(self, rules: CubeRules, source: TableSource, threads: int) -> None:
        self._rules = rules
        twist, flip, slice_, four, corners, edges, order = _coordinates()
        self._first, self._corners, self._four = (twist, flip, slice_), corners, four

        def pairs(name: str, first: Coordinate, second: Coordinate) -> Array:
            return pair_table(f"cube-two-phase-{name}", first, second, source, threads).reshape(
                len(first), -1
            )

        allowed = allowed_moves(MoveSet().automaton)
        self._tables = Tables(
            twist.table,
            flip.table,
            slice_.table,
            pairs("twist-flip", twist, flip),
            pairs("twist-slice", twist, slice_),
            pairs("flip-slice", flip, slice_),
            corners.table,
            edges.table,
            order.table,
            pairs("corners-order", corners, order),
            pairs("edges-order", edges, order),
            four.table,
            four.keys,
            edges.keys,
            order.keys,
            allowed[[*(1 + move // 3 * 3 for move in range(MOVE_COUNT)), 0]],
        )

    def improve(self, position: Position) -> Iterator[Path | None]:
        cube = self._rules.relative(np.array(position))
        views = list(itertools.product((False, True), range(3)))
        locations = locations_of(
            np.array(
                [conjugate(invert(cube) if back else cube, rotation_to_top(axis)) for back, axis in views]
            )
        )
        fours = [self._four.of(np.roll(locations, -skipped, axis=1)) for skipped in (0, 4, 8)]
        starts = np.column_stack([*(each.of(locations) for each in (*self._first, self._corners)), *fours])
        work, counters = np.zeros((UNTRIED + 1, LONGEST + 2), np.int64), np.zeros(2, np.int64)
        shortest = LONGEST
        for first, ((back, axis), start) in itertools.product(
            range(LONGEST), zip(views, starts, strict=True)
        ):
            counters[DEPTH] = -1
            while (
                first < shortest
                and (length := _first_phase(self._tables, start, first, shortest, work, counters))
                != EXHAUSTED
            ):
                if length == PAUSED:
                    counters[NODES] = 0
                    yield None
                else:
                    shortest = length
                    moves = [moves_seen_from(axis).index(move) for move in work[MOVES, 1 : length + 1]]
                    yield self._rules.moveset.tidy(map(inverse_move, reversed(moves)) if back else moves)


@entry
def _first_phase(
    tables: Tables, start: Array, length: int, to_beat: int, work: Array, counters: Array
) -> int:
    """Try first phases of exactly `length` moves, going on from where the last call stopped.

    Return the length of a solution shorter than `to_beat`, whose moves are in `work` from depth 1.
    """
    twists, flips, slices = raw(work[TWIST]), raw(work[FLIP]), raw(work[SLICE])
    moves, untried = raw(work[MOVES]), raw(work[UNTRIED])
    depth = counters[DEPTH]
    if depth < 0:
        depth = counters[DEPTH] = 0
        twists[0], flips[0], slices[0], moves[0] = start[0], start[1], start[2], MOVE_COUNT
        untried[0] = tables.following[MOVE_COUNT] if length else 0
        if (
            not length
            and not tables.twist_flip[start[0], start[1]]
            and not tables.twist_slice[start[0], start[2]]
        ):
            return _second_phase(tables, start, length, to_beat, work, counters)
    while counters[NODES] < NODES_PER_STEP:
        while not untried[depth]:
            if not depth:
                return EXHAUSTED
            depth -= 1
        move = lowest_bit(untried[depth])
        untried[depth] &= untried[depth] - 1
        counters[NODES] += 1
        twist, flip = tables.twist[twists[depth], move], tables.flip[flips[depth], move]
        slice_ = tables.slice[slices[depth], move]
        left = length - depth - 1
        distance = max(
            tables.twist_flip[twist, flip], tables.twist_slice[twist, slice_], tables.flip_slice[flip, slice_]
        )
        if distance > left + 1:
            untried[depth] &= ~(7 << move // 3 * 3)  # The face's other turns are only one move away.
        # To be in the subgroup so near the end is to repeat a shorter first phase.
        if distance > left or (not distance and 0 < left < 5):
            continue
        moves[depth + 1] = move
        if left:
            depth += 1
            twists[depth], flips[depth], slices[depth] = twist, flip, slice_
            untried[depth] = tables.following[move]
        elif not SECOND_MASK >> move & 1:
            found = _second_phase(tables, start, length, to_beat, work, counters)
            if found != EXHAUSTED:
                counters[DEPTH] = depth
                return found
    counters[DEPTH] = depth
    return PAUSED


@helper
def _second_phase(
    tables: Tables, start: Array, first: int, to_beat: int, work: Array, counters: Array
) -> int:
    corners, edges, orders = raw(work[CORNERS]), raw(work[EDGES]), raw(work[ORDER])
    moves, untried = raw(work[MOVES]), raw(work[UNTRIED])
    corner, upper, lower, middle = start[3], start[4], start[5], start[6]
    for depth in range(1, first + 1):
        corner, middle = tables.corners[corner, moves[depth]] + 0, tables.four[middle, moves[depth]] + 0
        upper, lower = tables.four[upper, moves[depth]] + 0, tables.four[lower, moves[depth]] + 0
    counters[NODES] += first
    longest = min(to_beat - 1, first + LONGEST_SECOND)
    corners[first], orders[first] = corner, _find(tables.order_keys, tables.four_keys[middle])
    if first + tables.corners_order[corner, orders[first]] > longest:
        return EXHAUSTED
    edges[first] = _find(tables.edge_keys, tables.four_keys[upper] | tables.four_keys[lower] << 4 * KEY_BITS)
    least = (
        max(tables.corners_order[corner, orders[first]], tables.edges_order[edges[first], orders[first]]) + 0
    )
    if not least:
        return first
    for length in range(first + least, longest + 1):
        depth, untried[first] = first, tables.following[moves[first]] & SECOND_MASK
        while depth >= first:
            if not untried[depth]:
                depth -= 1
                continue
            move = lowest_bit(untried[depth])
            untried[depth] &= untried[depth] - 1
            counters[NODES] += 1
            corner, edge = tables.corners[corners[depth], move] + 0, tables.edges[edges[depth], move]
            order = tables.order[orders[depth], move]
            distance = max(tables.corners_order[corner, order], tables.edges_order[edge, order])
            if distance < length - depth:
                depth += 1
                corners[depth], edges[depth], orders[depth], moves[depth] = corner, edge, order, move
                untried[depth] = tables.following[move] & SECOND_MASK
                if not distance:
                    untried[first] = 0
                    return depth
    return EXHAUSTED


@helper
def _find(keys: Array, key: int) -> int:
    low, span = 0, len(keys)
    while span > 1:
        low += span // 2 * (keys[low + span // 2] <= key)
        span -= span // 2
    return low
