"""The compiled walk that all tuned kernels share: depth-first, a block of nodes at a time.

It pops the top nodes of one stack, whatever their depths, and pushes their children. So blocks stay full
even in a narrow tree, and the kernel can prefetch many table entries before it reads the first.
"""

from typing import Any, NamedTuple

from numba import int64

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry, helper, inline
from fewest.engine.ida.nodes import (
    ANY_MOVE,
    LARGEST_BLOCK,
    compiled_node_width,
    copy_node,
    expand,
    moves_left,
    plant_root,
)
from fewest.model.arrays import END, Array

TOP, FOUND, EXPANDED, GENERATED = range(4)
"""The places of `Workspace.tally`."""

BOUND, SOLVED = range(2)
"""With `EXPANDED` and `GENERATED`, the columns that `deepen_each` fills for a position."""

SMALLEST_BLOCK = 16
NODES_PER_BLOCK_PLACE = 64


class Workspace(NamedTuple):
    stack: Array
    block: Array
    found: Array  # Nodes at the goal.
    trail: Array  # The node at each depth of the prefix last planted, the root first.
    scratch: Array
    tally: Array


@helper
def _expand(data: Any, work: Workspace, count: int, width: int, only: int, top: int) -> tuple[int, int]:
    """One copy of the kernel's code. Callers pass plain int64: a literal would compile another."""
    return expand(data, work.block, count, width, only, work.stack, top, work.scratch)


@inline
def _walk(data: Any, work: Workspace, width: int, budget: int, block_size: int, low: int) -> None:
    """Expand until the stack is full or down to `low`, a solution is found, or `budget` nodes are expanded."""
    stack, block, found, tally = raw(work.stack), raw(work.block), raw(work.found), raw(work.tally)
    room = len(work.stack) // width - block_size * data.branching
    while low < tally[TOP] <= room and tally[EXPANDED] < budget and not tally[FOUND]:
        bottom = max(tally[TOP] - block_size, 0)
        count = 0
        for node in range(bottom, tally[TOP]):
            if moves_left(stack[node * width]):
                copy_node(stack, node * width, block, count * width, width)
                count += 1
            else:
                copy_node(stack, node * width, found, tally[FOUND] * width, width)
                tally[FOUND] += 1
        tally[TOP], generated = _expand(data, work, int64(count), width, int64(ANY_MOVE), bottom)
        tally[EXPANDED] += count
        tally[GENERATED] += generated


@inline
def _start_path(data: Any, root: Array, bound: int, width: int) -> None:
    root[0] += bound - moves_left(root[0])
    for word in range(data.words, width):
        root[word] = 0


@inline
def _plant(data: Any, work: Workspace, prefix: Array, known: int, width: int) -> int:
    """Push the node that a prefix leads to, unless it is pruned on the way.

    The trail holds the nodes of its first `known` moves. Return for how many it does afterwards.
    """
    stack, trail, top = raw(work.stack), raw(work.trail), work.tally[TOP]
    depth = known
    while depth < len(prefix) and prefix[depth] != END:
        if not moves_left(trail[depth * width]):
            return depth
        copy_node(trail, depth * width, raw(work.block), 0, width)
        if _expand(data, work, int64(1), width, int64(prefix[depth]), top)[0] == top:
            return depth
        depth += 1
        copy_node(stack, top * width, trail, depth * width, width)
    copy_node(trail, depth * width, stack, top * width, width)
    work.tally[TOP] += 1
    return depth


@entry
def estimate(data: Any, work: Workspace, position: Array) -> int:
    """The position's lower bound. Its node is left at the start of the trail."""
    return plant_root(data, position, work.trail)


@entry
def estimate_each(data: Any, work: Workspace, positions: Array, estimates: Array) -> None:
    for row in range(len(positions)):
        estimates[row] = estimate(data, work, positions[row])


@entry
def search_below(data: Any, work: Workspace, prefixes: Array, bound: int, budget: int) -> int:
    """Search below prefixes, the last first, from the root that `estimate` left in the trail.

    Return how many prefixes were not started. What remains of the others is on the stack. With a budget of 0 that is
    just their nodes.
    """
    width, tally = compiled_node_width(data, bound), work.tally
    _start_path(data, work.trail, bound, width)
    waiting, known = len(prefixes), 0
    while waiting and tally[TOP] < LARGEST_BLOCK and not tally[FOUND] and tally[EXPANDED] <= budget:
        # Most subtrees are tiny, so they are planted many at a time, to keep the blocks full.
        while waiting and tally[TOP] < LARGEST_BLOCK:
            waiting -= 1
            shared = 0
            while shared < known and prefixes[waiting, shared] == prefixes[waiting + 1, shared]:
                shared += 1
            known = _plant(data, work, prefixes[waiting], shared, width)
        _walk(data, work, width, budget, LARGEST_BLOCK, LARGEST_BLOCK // 2 if waiting else 0)
    return waiting


@entry
def plant_roots(data: Any, positions: Array, nodes: Array) -> None:
    """Each with as many moves left as its estimate."""
    for row in range(len(positions)):
        bound = plant_root(data, positions[row], nodes[row])
        nodes[row, 0] += bound


@entry
def expand_block(data: Any, work: Workspace, count: int, width: int, top: int) -> int:
    """Push the children of the nodes in the block, and return the new top."""
    return _expand(data, work, count, width, int64(ANY_MOVE), top)[0]


@entry
def deepen_each(
    data: Any,
    work: Workspace,
    positions: Array,
    spans: Array,
    cap: int,
    last_start: int,
    rows: Array,
    solutions: Array,
) -> int:
    """Run whole IDA* searches, one position after another, until `cap` nodes are expanded in all.

    Give up on a position after `cap` nodes of its own, and start no iteration after `last_start` nodes or outside
    its span of bounds. Fill its row, and keep its solved node. Return how many positions were tried.
    """
    tally, spent, tried = work.tally, 0, 0
    while tried < len(positions) and spent < cap:
        bound = max(estimate(data, work, positions[tried]), spans[tried, 0])
        tally[TOP] = tally[FOUND] = tally[EXPANDED] = tally[GENERATED] = 0
        while bound <= spans[tried, 1] and tally[EXPANDED] <= last_start:
            width = compiled_node_width(data, bound)
            _start_path(data, work.trail, bound, width)
            copy_node(work.trail, 0, work.stack, 0, width)
            tally[TOP] = 1
            # A wide block overshoots a solution by its width at each depth, which a small search feels.
            block_size = min(SMALLEST_BLOCK + tally[EXPANDED] // NODES_PER_BLOCK_PLACE, LARGEST_BLOCK)
            _walk(data, work, width, cap, block_size, 0)
            if tally[FOUND]:
                copy_node(work.found, 0, solutions[tried], 0, width)
            if tally[FOUND] or tally[TOP]:
                break
            bound += data.bound_step
        row = rows[tried]
        row[BOUND], row[SOLVED] = bound, tally[FOUND]
        row[EXPANDED], row[GENERATED] = tally[EXPANDED], tally[GENERATED]
        spent += tally[EXPANDED] + bound + 1  # Planting the root costs about a node for each move.
        tried += 1
    return tried
