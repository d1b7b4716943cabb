"""Beam search with a kernel's own nodes and tables. It finds short solutions and proves nothing.

A node carries the state from which its estimate is updated. The beam of `frontier/` has only rows, and estimates anew.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import int64

from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import entry
from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.nodes import LARGEST_BLOCK, appraise, copy_node, node_width
from fewest.engine.ida.walk import Workspace, expand_block
from fewest.model.arrays import Array, Path, unpad_path

BEAM_BYTES = 120_000_000
LONGEST_BEAM = 1000
NODES_PER_STEP = 16_384
SEEN_PER_NODE = 16


class _Pool(NamedTuple):
    """The children that may enter the next level."""

    nodes: Array
    scores: Array
    seen: Array  # Hashes of recent nodes. A newer one takes an older one's place.


class BeamSearch:
    """Beams for a kernel that implements `appraise`. Its solutions usually have under `usual_length` moves."""

    def __init__(self, kernel: BlockKernel, usual_length: int) -> None:
        self._kernel = kernel
        self.widest_beam = BEAM_BYTES // (8 * (5 * node_width(kernel.data, usual_length) + 2 * SEEN_PER_NODE))

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        kernel = self._kernel
        longest = min(longest, LONGEST_BEAM, 3 * kernel.estimate(position) + 60)
        root = kernel.root(position, longest)
        for node in _beam_search(kernel.data, partial(kernel.workspace, longest), root, breadth, longest):
            yield None if node is None else unpad_path(kernel.solutions(node[None])[0])


def _beam_search(
    data: Any, workspace: Callable[[], Workspace], root: Array, breadth: int, longest: int
) -> Iterator[Array | None]:
    """Yield None now and then, and lastly a node at the goal if one is met. Others may use the workspace meanwhile."""
    width, room = len(root), 3 * breadth + LARGEST_BLOCK * data.branching
    nodes, scores = np.empty((room, width), np.int64), np.empty(room, np.int64)
    pool = _Pool(nodes.ravel(), scores, np.zeros(1 << (SEEN_PER_NODE * breadth).bit_length(), np.int64))
    level, effort, work = root[None], 0, workspace()
    for _ in range(longest):
        done = count = 0
        worst = 1 << 62
        while done < len(level):
            before = done
            done, count = _advance(data, work, level[: done + NODES_PER_STEP], done, pool, count, worst)
            if done < len(level) and count > 2 * breadth:
                kept = np.argpartition(scores[:count], breadth - 1)[:breadth]
                nodes[:breadth], scores[:breadth], count, worst = (
                    nodes[kept],
                    scores[kept],
                    breadth,
                    scores[kept[-1]],
                )
            effort += done - before + LARGEST_BLOCK
            if effort >= NODES_PER_STEP:
                yield None
                effort, work = 0, workspace()
        if not count:
            return
        if not scores[:count].min():
            yield nodes[scores[:count].argmin()]
            return
        level = nodes[np.sort(np.argpartition(scores[:count], min(breadth, count) - 1)[:breadth])]


@entry
def _advance(
    data: Any, work: Workspace, level: Array, done: int, pool: _Pool, count: int, worst: int
) -> tuple[int, int]:
    """Expand the level from node `done` until the pool is full. Return how far each has got."""
    width, mask, stack, seen = level.shape[1], len(pool.seen) - 1, raw(work.stack), raw(pool.seen)
    hashes = raw(work.scratch)
    while done < len(level) and count + LARGEST_BLOCK * data.branching <= len(pool.scores):
        parents = min(len(level) - done, LARGEST_BLOCK)
        for parent in range(parents):
            copy_node(raw(level[done + parent]), 0, raw(work.block), parent * width, width)
        done += parents
        children, first = expand_block(data, work, parents, width, int64(0)), count
        for child in range(children):
            pool.scores[first + child], hashes[child] = appraise(data, work.stack, child * width)
            prefetch(seen, hashes[child] & mask)
        for child in range(children):
            score, place = pool.scores[first + child], hashes[child] & mask
            if score < worst and seen[place] != hashes[child]:
                seen[place], pool.scores[count] = hashes[child], score
                copy_node(stack, child * width, raw(pool.nodes), count * width, width)
                count += 1
    return done, count
