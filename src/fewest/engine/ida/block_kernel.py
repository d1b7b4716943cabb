"""Makes a `Kernel` of any puzzle's kernel data, by running the compiled walk on it."""

import math
import threading
import time
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from fewest.engine.ida import walk
from fewest.engine.ida.nodes import DEPTH_SHIFT, FIELD, LARGEST_BLOCK, KernelData, node_width
from fewest.engine.ida.sampling import sample_tree
from fewest.model.arrays import END, Array, join_paths, unpad_path
from fewest.model.kernel import (
    NO_SOLUTION,
    ROOT,
    BatchResults,
    Beams,
    Iteration,
    Outcome,
    Pace,
    Plan,
    Reading,
    WorkUnit,
)

STACK_BLOCKS = 32
"""The stack holds the children of this many blocks. When it fills, the unit ends early and loses nothing."""

LONGEST_IN_BATCH = 128
SIZING_BREADTH, WIDEST_SAMPLE = 256, 3000
CACHE_LINE_WORDS = 8

_spare = threading.local()


def spans_in_batch(spans: Array | None, count: int) -> Array:
    """The first and the last bound that the batch pass may try for each position."""
    given = np.tile([0, LONGEST_IN_BATCH], (count, 1)) if spans is None else spans[:count]
    return np.minimum(given, [NO_SOLUTION, LONGEST_IN_BATCH])


class BlockKernel:
    """A subclass may change how positions are encoded, how paths become solutions, and how it plans."""

    growth = 6.0
    deepest = math.inf

    def __init__(self, data: KernelData, heuristic: str, unit_nodes: int) -> None:
        self.data, self.heuristic, self.pace = data, heuristic, Pace(unit_nodes)

    def warm_up(self, position: Array) -> None:
        self.search(WorkUnit(position, np.zeros((0, 0), np.uint8), self.estimate(position) % NO_SOLUTION, 0))
        self.sample(position, ROOT, self.estimate(position) % NO_SOLUTION, 1)
        if beams := self.beams():
            list(beams.beam(position, 1, 1))

    def warm_up_batch(self, position: Array) -> None:
        self.batch_pass(position[None], 0)

    def plan(self, iteration: Iteration) -> Plan:
        kernel = self.exhaustive() if iteration.every_solution else self
        return Plan(kernel, partial(kernel.tree_size, iteration.position), beams=kernel.beams())

    def exhaustive(self) -> "BlockKernel":
        """The kernel without the pruning that keeps one shortest solution but may drop others."""
        return self

    def beams(self) -> Beams | None:
        return None

    def estimate(self, position: Array) -> int:
        return walk.estimate(self.data, self.workspace(0), self.encode(position[None])[0])

    def estimates(self, positions: Array) -> Array:
        estimates = np.empty(len(positions), np.int64)
        walk.estimate_each(self.data, self.workspace(0), self.encode(positions), estimates)
        return estimates

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        return {}

    def automaton(self) -> Array | None:
        return None

    def batch_pass(self, positions: Array, cap: int, spans: Array | None = None) -> BatchResults:
        positions = self.encode(positions[: self.pace.rows_per_batch])
        work = self.workspace(LONGEST_IN_BATCH)
        rows = np.empty((len(positions), 4), np.int64)
        nodes = np.zeros((len(positions), node_width(self.data, LONGEST_IN_BATCH)), np.int64)
        started = time.perf_counter()
        # A later iteration would most likely be cut off, and done again.
        last_start = int(3 * cap / self.growth)
        tried = walk.deepen_each(
            self.data, work, positions, spans_in_batch(spans, len(positions)), cap, last_start, rows, nodes
        )
        seconds = time.perf_counter() - started
        bounds, solved, expanded, generated = rows[:tried].T
        # Compiled code has no clock, so the positions of one call share its time by their nodes.
        shares = (generated + 1) / (generated + 1).sum()
        paths = self.solutions(nodes[:tried])
        return BatchResults(bounds, solved > 0, paths, expanded, generated, seconds * shares, self.heuristic)

    def search(self, unit: WorkUnit) -> Outcome:
        work = self.workspace(unit.bound)
        width = node_width(self.data, unit.bound)
        waiting = 0
        if walk.estimate(self.data, work, self.encode(unit.position[None])[0]) <= unit.bound:
            waiting = walk.search_below(self.data, work, unit.prefixes, unit.bound, unit.budget)
        top, found, expanded, generated = work.tally.tolist()
        solutions = self.solutions(work.found[: found * width].reshape(found, width))
        unfinished = self.paths(work.stack[: top * width].reshape(top, width))
        return Outcome(
            solutions=[unpad_path(row) for row in solutions],
            next_bound=unit.bound + self.data.bound_step,
            expanded=expanded,
            generated=generated,
            remaining=join_paths([unit.prefixes[:waiting], unfinished]),
        )

    def tree_size(self, position: Array, prefixes: Array, bound: int, breadth: int = SIZING_BREADTH) -> int:
        return int(
            sum(weights.sum() for _, weights in self._sampled_levels(position, prefixes, bound, breadth))
        )

    def sample(self, position: Array, prefixes: Array, bound: int, count: int) -> Array:
        """The paths of `count` nodes that are spread evenly over the trees below some prefixes, if those have any."""
        kept, weights = [], []
        # A narrow walk would leave the samples few ancestors, so that they all look alike.
        for nodes, each in self._sampled_levels(position, prefixes, bound, min(2 * count, WIDEST_SAMPLE)):
            kept.append(
                np.column_stack([nodes[:, 0], nodes[:, self.data.words : node_width(self.data, bound)]])
            )
            weights.append(each.copy())
        if not kept:
            return ROOT[:0]
        totals = np.cumsum(np.concatenate(weights))
        picks = np.searchsorted(totals, (np.arange(count) + 0.5) * totals[-1] / count)
        return self.paths(np.concatenate(kept)[picks], words=1)

    def _sampled_levels(
        self, position: Array, prefixes: Array, bound: int, breadth: int
    ) -> Iterator[tuple[Array, Array]]:
        """The same call gives the same sample."""
        roomy = bound + 64 // self.data.move_bits  # Leaves a word to spare after the longest path.
        planted = self.plant(position, prefixes, bound)
        roots = np.pad(planted, ((0, 0), (0, node_width(self.data, roomy) - planted.shape[1])))
        return sample_tree(
            roots, partial(self._children, self.workspace(roomy)), self.promise, breadth, bound + breadth
        )

    def promise(self, nodes: Array) -> Array:
        """A guess at how large the subtree of each node is, relative to the others."""
        return np.ones(len(nodes))

    def children(self, nodes: Array, bound: int) -> Array:
        return self._children(self.workspace(bound), nodes)

    def _children(self, work: walk.Workspace, nodes: Array) -> Array:
        width, top = nodes.shape[1], 0
        work = work._replace(stack=np.empty(nodes.size * self.data.branching, np.int64))
        for start in range(0, len(nodes), LARGEST_BLOCK):
            block = nodes[start : start + LARGEST_BLOCK]
            work.block[: block.size] = block.ravel()
            top = walk.expand_block(self.data, work, len(block), width, top)
        return work.stack[: top * width].reshape(top, width)

    def plant(self, position: Array, prefixes: Array, bound: int) -> Array:
        """The nodes that prefixes lead to, less those that are pruned on the way."""
        work, width = self.workspace(bound), node_width(self.data, bound)
        fits = walk.estimate(self.data, work, self.encode(position[None])[0]) <= bound
        parts, waiting = [np.zeros((0, width), np.int64)], len(prefixes) if fits else 0
        while waiting:
            work.tally[walk.TOP] = 0
            waiting = walk.search_below(self.data, work, prefixes[:waiting], bound, 0)
            parts.append(work.stack[: work.tally[walk.TOP] * width].reshape(-1, width).copy())
        return np.concatenate(parts)[::-1]

    def roots(self, positions: Array, longest: int) -> Array:
        nodes = np.zeros((len(positions), node_width(self.data, longest)), np.int64)
        walk.plant_roots(self.data, self.encode(positions), nodes)
        return nodes

    def root(self, position: Array, bound: int) -> Array:
        """The position's node, with `bound` moves left."""
        self.estimate(position)
        node = np.zeros(node_width(self.data, bound), np.int64)
        node[: self.data.words] = self.workspace(0).trail[: self.data.words]
        node[0] = node[0] & ~FIELD | bound
        return node

    def encode(self, positions: Array) -> Array:
        """Positions as `plant_root` reads them."""
        return positions

    def for_card(self, nodes: Array) -> tuple[KernelData, Array]:
        """The kernel data and nodes of a GPU, where those differ. A node's header and path stay as they are."""
        return self.data, nodes

    def solutions(self, nodes: Array) -> Array:
        """The puzzle's own moves for solved nodes, where those differ from the kernel's."""
        return self.paths(nodes)

    def paths(self, nodes: Array, words: int | None = None) -> Array:
        """`words` come before the path, if not as many as in the kernel's own nodes."""
        depths = nodes[:, 0] >> DEPTH_SHIFT & FIELD
        steps = np.arange(depths.max(initial=0))
        bits = self.data.move_bits
        packed = nodes[:, words or self.data.words :].view(np.uint8)
        moves = packed[:, steps * bits >> 3] >> (steps * bits & 7).astype(np.uint8) & (1 << bits) - 1
        moves[steps >= depths[:, None]] = END
        return moves

    def workspace(self, bound: int) -> walk.Workspace:
        """This thread's arrays, with the tally at zero. They are kept, since fresh pages are slow."""
        width = node_width(self.data, bound)
        block = LARGEST_BLOCK * width
        stack = STACK_BLOCKS * self.data.branching * block
        sizes = np.array([stack, block, block, (bound + 1) * width, self.data.scratch_words, 4])
        starts = np.cumsum([0, *(sizes + -sizes % CACHE_LINE_WORDS)])
        if len(getattr(_spare, "words", ())) < starts[-1]:
            words = np.empty(starts[-1] + CACHE_LINE_WORDS, np.int64)
            _spare.words = words[-words.ctypes.data // 8 % CACHE_LINE_WORDS :]
        work = walk.Workspace(
            *(_spare.words[at : at + size] for at, size in zip(starts, sizes, strict=False))
        )
        work.tally[:] = 0
        return work
