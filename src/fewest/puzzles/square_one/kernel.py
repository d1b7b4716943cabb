"""The Square-1's tables, and the expanding of a block of its nodes. `coordinates.py` explains the numbers.

word 0      the engine's 32 bits | which kinds of move may follow (8 bits) | one move that may not
word 1      a byte for each of the six colourings, the corners' first | the shape (16 bits)
word 2      the shape and the settling turn of the root, from which `solutions` spells the real turns
then        the engine's path

A twist after (6,6) swaps the other halves. That differs from the usual twist only by exchanging the layers, which any
later twist can set right at no cost. So of each two turns that differ by (6,6), only the last twist needs both.
"""

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry, implements, inline
from fewest.engine.ida import nodes
from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.nodes import ANY_MOVE, LARGEST_BLOCK, OWN_SHIFT, moves_left, prefetch_each, push_child
from fewest.model.arrays import Array, as_rows, pad_paths, unpad_path
from fewest.model.kernel import Reading
from fewest.model.table_sets import TableSource
from fewest.puzzles.square_one.coordinates import (
    COLOURINGS,
    COLOURS,
    EXTRAS,
    FLIPPED,
    PLANES,
    TURNS,
    Steps,
    colourings_of,
    extras_of,
    masks_of,
    orders_of,
    settling_turns,
    steps_of,
    turned,
)
from fewest.puzzles.square_one.lookups import Lookups
from fewest.puzzles.square_one.rules import (
    FACE_TURN,
    FIRST_EDGE,
    LAYER,
    MIDDLE,
    SECOND,
    TWIST,
    TWIST_METRIC,
    SquareOneRules,
    is_aligned,
)
from fewest.tables.memory import allocate

STATE, ROOT, SHAPE_SHIFT, UNREACHED, MOST_STEPS = 1, 2, 48, 255, 144
MOVE, KIND, FOLLOWING, TARGET, FLIPS, CORNER_ORDER, EDGE_ORDER, STEP = range(8)
START, PLANE, ROW, CORNER_STRIDE, EDGE_STRIDE, LOOKUP = range(6)
MOST = LARGEST_BLOCK * MOST_STEPS + 1
TOP, BOTTOM, ANY_TWIST, OTHER_HALVES = 1, 2, 4, 8
"""The kinds of move."""
EVERY_KIND, BARRED_SHIFT, NONE_BARRED = 255, 8, 255


class SquareData(NamedTuple):
    steps: Array
    firsts: Array  # By shape: its first step.
    recolourings: Array
    tables: Array
    lookups: Array
    goal_shapes: Array  # By goal.
    goal_colourings: Array  # By goal, colouring of the six and its value: whether it fits.
    usual_kinds: int = EVERY_KIND & ~OTHER_HALVES  # Before the last move.
    words: int = 3
    move_bits: int = 8
    branching: int = MOST_STEPS
    bound_step: int = 1
    scratch_words: int = 2 * MOST


class SquareKernel(BlockKernel):
    def __init__(self, chosen: Lookups, source: TableSource) -> None:
        rules = self._rules = chosen.rules
        steps = self._steps = steps_of(rules.metric)
        shapes, colourings, self._last_turns = _goals(rules, steps)
        sizes = [len(steps.masks) * EXTRAS * corners * edges for _, corners, edges in chosen.tables.values()]
        tables, starts, lookups = allocate(sum(sizes), np.uint8), np.cumsum([0, *sizes]), []
        for (name, (plane, corners, edges)), start, size in zip(
            chosen.tables.items(), starts, sizes, strict=False
        ):
            table = tables[start : start + size].reshape(-1, corners, edges)
            source.obtain(
                name, partial(_build, table, steps, shapes, colourings[:, plane::PLANES]), into=table.ravel()
            )
            lookups.append([start, plane, corners * edges, edges * (corners > 1), edges > 1])
        kinds, following = _kinds(rules.metric, steps)
        orders = COLOURINGS * steps.corner_orders, COLOURINGS * steps.edge_orders
        self._names = list(chosen.tables)
        self._data = SquareData(
            np.column_stack([steps.moves, kinds, following, EXTRAS * steps.targets, steps.flips, *orders])
            .astype(np.int32)
            .ravel(),
            np.searchsorted(steps.sources, np.arange(len(steps.masks) + 1)),
            steps.recolourings.ravel(),
            tables,
            np.array(lookups).ravel(),
            shapes,
            colourings,
        )
        super().__init__(self._data, chosen.title, 150_000 if rules.metric == TWIST_METRIC else 500_000)
        self.growth = {TWIST_METRIC: 8.0, FACE_TURN: 2.9}.get(rules.metric, 3.7)

    def exhaustive(self) -> "SquareKernel":
        kernel = copy.copy(self)
        kernel.data = self._data._replace(usual_kinds=EVERY_KIND)
        return kernel

    def encode(self, positions: Array) -> Array:
        turns = settling_turns(positions) * (self._rules.metric == TWIST_METRIC)
        rows = turned(positions, turns)
        shapes = np.searchsorted(self._steps.masks, masks_of(rows))
        colourings = np.hstack(list(map(colourings_of, orders_of(rows)))) @ (1 << 8 * np.arange(2 * PLANES))
        return np.column_stack(
            [colourings | EXTRAS * shapes + extras_of(rows) << SHAPE_SHIFT, shapes << 8 | turns]
        )

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        states, readings = self.encode(positions)[:, 0], {}
        for name, (start, plane, row, corner, edge) in zip(
            self._names, self._data.lookups.reshape(-1, LOOKUP), strict=True
        ):
            places = (states >> 8 * plane & 255) * corner + (states >> 8 * (PLANES + plane) & 255) * edge
            readings[name] = Reading(self._data.tables[start + (states >> SHAPE_SHIFT) * row + places])
        return readings

    def solutions(self, nodes: Array) -> Array:
        """In twists, each real turn is the settling of the last step together with the next step's own turn."""
        if self._rules.metric != TWIST_METRIC:
            return self.paths(nodes)
        steps, firsts, paths = self._steps, self._data.firsts, []
        for (_, state, root), own in zip(nodes[:, : ROOT + 1].tolist(), self.paths(nodes), strict=True):
            (shape, turn), path = divmod(root, 256), list[int]()
            for move in unpad_path(own):
                step = firsts[shape] + np.searchsorted(steps.moves[firsts[shape] : firsts[shape + 1]], move)
                path += [*filter(None, [_joined(turn, move)]), TWIST]
                shape, turn = int(steps.targets[step]), int(steps.settling[step])
            colours = state >> 8 * np.arange(2 * PLANES) & 255
            fits = self._data.goal_colourings[:, np.arange(2 * PLANES), colours].all(axis=1)
            last = [
                _joined(turn, each)
                for each in self._last_turns[fits & (self._data.goal_shapes == state >> SHAPE_SHIFT)].tolist()
            ]
            paths.append((*path, *filter(None, [min(last, default=0)])))
        return pad_paths(paths)


def _joined(one: int, other: int) -> int:
    return (one // LAYER + other // LAYER) % LAYER * LAYER + (one + other) % LAYER


def _kinds(metric: str, steps: Steps) -> tuple[Array, Array]:
    """Each step's kind, and what may follow it. In face turns the top turns before the bottom."""
    moves = steps.moves
    if metric == TWIST_METRIC:
        # To take back the settling turn and twist again is to undo the step.
        undoing = _undone(steps.settling)
        return np.where(
            moves % LAYER < LAYER // 2, ANY_TWIST, OTHER_HALVES
        ), EVERY_KIND | undoing << BARRED_SHIFT
    kinds = np.where(
        moves == TWIST, ANY_TWIST, np.where((moves < LAYER) | (metric != FACE_TURN), BOTTOM, TOP)
    )
    following = np.select([kinds == ANY_TWIST, kinds == TOP], [TOP | BOTTOM, BOTTOM | ANY_TWIST], ANY_TWIST)
    return kinds, following | NONE_BARRED << BARRED_SHIFT


def _undone(turn: Any) -> Any:
    return -(turn // LAYER) % LAYER * LAYER + -turn % LAYER


def _goals(rules: SquareOneRules, steps: Steps) -> tuple[Array, Array, Array]:
    """For each way to meet the goal: the shape, which colourings fit, and the turn that is then left to make."""
    example, goals = as_rows([rules.goal]), []
    is_whole = all(len(each) == 1 for each in rules.allowed[:MIDDLE])
    for turn in range(len(TURNS)) if rules.metric == TWIST_METRIC else [0]:
        row, allowed = example[:, TURNS[turn]], [rules.allowed[place] for place in TURNS[turn][:MIDDLE]]
        if is_aligned(row)[0] and masks_of(row)[0] in steps.masks:
            kinds = [
                [each for each in allowed if low <= min(each) < high]
                for low, high in ((0, FIRST_EDGE), (FIRST_EDGE, SECOND))
            ]
            fits = [
                np.all(
                    [
                        np.isin(COLOURS[:, at], [piece >> plane & 1 for piece in each])
                        for at, each in enumerate(kind)
                    ],
                    axis=0,
                )
                for kind in kinds
                for plane in range(PLANES)
            ]
            shape, undoing = EXTRAS * np.searchsorted(steps.masks, masks_of(row)[0]), _undone(turn)
            for odd in [extras_of(row)[0] % 2] if is_whole else range(2):
                goals += [(shape + odd + FLIPPED * middle, fits, undoing) for middle in rules.allowed[MIDDLE]]
    shapes, colourings, turns = map(np.array, zip(*goals, strict=True))
    return shapes, colourings, turns


def _build(
    table: Array, steps: Steps, shapes: Array, colourings: Array, report: Callable[[float], None]
) -> Array:
    """Breadth-first search backward. An axis of length 1 is a colouring that the table ignores."""
    table[:], (_, corners, edges) = UNREACHED, table.shape
    for shape, (corner_fits, edge_fits) in zip(shapes, colourings, strict=True):
        table[shape][np.outer(corner_fits[:corners] | (corners == 1), edge_fits[:edges] | (edges == 1))] = 0
    order, undoing = np.argsort(steps.targets), np.argsort(steps.recolourings).astype(np.uint8)
    back = np.column_stack([steps.sources, steps.flips, steps.corner_orders, steps.edge_orders])[order]
    firsts, reached = np.searchsorted(steps.targets[order], np.arange(len(steps.masks) + 1)), 0
    for distance in range(UNREACHED - 1):
        reached += (
            count := _spread(table, distance, back, firsts, undoing, np.empty(corners * edges, np.int64))
        )
        report(reached / table.size)
        if not count or reached == table.size:
            break
    return table.ravel()


@entry
def _spread(table: Array, distance: int, back: Array, firsts: Array, undoing: Array, scratch: Array) -> int:
    (shapes, corners, edges), entries, total = table.shape, raw(scratch), 0
    for shape in range(shapes):
        count = 0
        for corner in range(corners):
            row = raw(table[shape, corner])
            for edge in range(edges):
                entries[count] = corner << 8 | edge
                count += row[edge] == distance
        total += count
        for step in range(firsts[shape // EXTRAS], firsts[shape // EXTRAS + 1] * (count > 0)):
            source = table[EXTRAS * back[step, 0] + (shape % EXTRAS ^ back[step, 1])]
            by_corner, by_edge = raw(undoing[back[step, 2]]), raw(undoing[back[step, 3]])
            for each in range(count):
                corner = by_corner[entries[each] >> 8] * (corners > 1)
                edge = by_edge[entries[each] & 255] * (edges > 1)
                source[corner, edge] = min(source[corner, edge], distance + 1)
    return total


@inline
def _is_solved(data: SquareData, state: int) -> bool:
    for goal in range(len(data.goal_shapes)):
        fits = data.goal_shapes[goal] == state >> SHAPE_SHIFT
        for colouring in range(2 * PLANES * fits):
            fits &= data.goal_colourings[goal, colouring, state >> 8 * colouring & 255]
        if fits:
            return True
    return False


@inline
def _entry(data: SquareData, lookup: int, shape: int, corner: int, edge: int) -> int:
    lookups = raw(data.lookups)
    return (
        lookups[lookup + START]
        + shape * lookups[lookup + ROW]
        + corner * lookups[lookup + CORNER_STRIDE]
        + edge * lookups[lookup + EDGE_STRIDE]
    )


@inline
def _colouring_after(data: SquareData, state: int, step: int, colouring: int) -> int:
    order = raw(data.steps)[step + CORNER_ORDER + (colouring >= PLANES)]
    return raw(data.recolourings)[order + (state >> 8 * colouring & 255)] + 0


@inline
def _shape_after(data: SquareData, state: int, step: int) -> int:
    return raw(data.steps)[step + TARGET] | state >> SHAPE_SHIFT & EXTRAS - 1 ^ raw(data.steps)[step + FLIPS]


@implements(nodes.plant_root, SquareData)
def plant_root(data: SquareData, position: Array, node: Array) -> int:
    state = position[0]
    node[0], node[STATE] = (EVERY_KIND | NONE_BARRED << BARRED_SHIFT) << OWN_SHIFT, state
    node[ROOT] = position[1]
    estimate = int(not _is_solved(data, state))
    for lookup in range(0, len(data.lookups), LOOKUP):
        plane = data.lookups[lookup + PLANE]
        corner, edge = state >> 8 * plane & 255, state >> 8 * (PLANES + plane) & 255
        estimate = max(estimate, data.tables[_entry(data, lookup, state >> SHAPE_SHIFT, corner, edge)] + 0)
    return estimate


@implements(nodes.expand, SquareData)
def expand(
    data: SquareData, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    """A candidate is its parent's first word, and below that its step."""
    parents, columns, steps, firsts, alive = raw(block), raw(scratch), raw(data.steps), raw(data.firsts), 0
    for node in range(0, count * width, width):
        shape, own = parents[node + STATE] >> SHAPE_SHIFT + 2, parents[node] >> OWN_SHIFT
        is_free = moves_left(parents[node]) == 1 or only != ANY_MOVE
        kinds, barred = own & (EVERY_KIND if is_free else data.usual_kinds), own >> BARRED_SHIFT
        for step in range(firsts[shape] * STEP, firsts[shape + 1] * STEP, STEP):
            columns[alive] = node << 32 | step
            move = steps[step + MOVE]
            alive += (
                (steps[step + KIND] & kinds != 0) & (move != barred) & ((only == ANY_MOVE) | (only == move))
            )
    generated = alive
    for lookup in range(0, len(data.lookups), LOOKUP):
        plane, kept = data.lookups[lookup + PLANE], 0
        for place in range(alive):
            state, step = parents[(columns[place] >> 32) + STATE], columns[place] & 0xFFFFFFFF
            corner = _colouring_after(data, state, step, plane)
            edge = _colouring_after(data, state, step, PLANES + plane)
            columns[MOST + place] = _entry(data, lookup, _shape_after(data, state, step), corner, edge)
        prefetch_each(data.tables, columns, MOST, MOST + alive, 0)
        for place in range(alive):
            candidate = columns[kept] = columns[place]
            kept += raw(data.tables)[columns[MOST + place]] < moves_left(parents[candidate >> 32])
        alive = kept
    for place in range(alive):
        node, step = columns[place] >> 32, columns[place] & 0xFFFFFFFF
        state = _shape_after(data, parents[node + STATE], step) << SHAPE_SHIFT
        for colouring in range(2 * PLANES):
            state |= _colouring_after(data, parents[node + STATE], step, colouring) << 8 * colouring
        push_child(
            data,
            parents,
            node,
            raw(stack),
            top * width,
            width,
            steps[step + MOVE] + 0,
            steps[step + FOLLOWING] + 0,
        )
        stack[top * width + STATE] = state
        top += moves_left(parents[node]) > 1 or _is_solved(data, state)
    return top, generated
