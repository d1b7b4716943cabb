"""Builds a table: marks the key of every cube within its depth. builder.cu does the marking on a GPU.

Marking only ever sets bits, so the table comes out the same in whatever order, and on whatever device, it is done.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import atomic_or, lowest_bit, prefetch, raw, rotate_right
from fewest.compiled.policy import entry, inline
from fewest.compiled.vectors import load
from fewest.model.arrays import Array
from fewest.model.table_sets import Card
from fewest.puzzles.cube.h48.frontier import Layer, layers, may_follow, sequences
from fewest.puzzles.cube.h48.keys import (
    Filter,
    corner_index,
    hash_of,
    pattern_at,
    seen_under,
    times_corners,
    times_edges,
    word_place,
)
from fewest.puzzles.cube.h48.packing import CLASS_SHIFT, CORNER_INDEXES, CUBE_WORDS, SELF_SYMMETRIC, pack
from fewest.puzzles.cube.h48.tiers import Tier
from fewest.puzzles.cube.moveset import MoveSet
from fewest.system.workers import Workers

LARGE_LAYER = 100_000
"""No layer is made after one this large. Walking on from it repeats a few more keys, and needs no memory."""

SHORTEST_TAIL = 3
MARKS_PER_TASK, MARKS_PER_LAUNCH = 4_000_000, 200_000_000
"""A desktop's watchdog ends any launch that takes two seconds."""
IN_FLIGHT = 32


class Marking(NamedTuple):
    """Mark each head times each tail that may follow it, at this depth."""

    keys: Filter
    keeping: Array  # By class: a bit for each symmetry that leaves it as it is.
    heads: Array
    follows: Array  # By head: a bit for each move that its tails may start with.
    tails: Array
    first_moves: Array
    head_count: int
    tail_count: int
    marked_depth: int
    kept: int


def build_table(
    tier: Tier,
    moveset: MoveSet,
    classes: Array,
    table: Array,
    threads: int,
    card: Card | None,
    on_progress: Callable[[float], None],
) -> Array:
    markings = list(_markings(tier, moveset, classes, table))
    total, done = sum(each.head_count * each.tail_count for each in markings), 0
    tasks = [task for each in markings for task in _split(each, MARKS_PER_LAUNCH if card else MARKS_PER_TASK)]
    table[:] = 0
    with Workers(1 if card else threads) as workers, card.in_use() if card else contextlib.nullcontext():
        if card:
            card.start_with_zeros(table)
        for _, task in zip(workers.map(card.run if card else _run, tasks), tasks, strict=True):
            done += task.head_count * task.tail_count
            on_progress(done / total)
        if card:
            card.bring_back(table)
    return table


def _markings(tier: Tier, moveset: MoveSet, classes: Array, table: Array) -> Iterator[Marking]:
    keys, keeping = Filter.of(tier, table, classes), classes[CORNER_INDEXES:].view(np.int64)
    follows = may_follow(moveset) @ (1 << np.arange(len(may_follow(moveset))))

    def marking(heads: Layer, tail_length: int, depth: int, kept: int) -> Marking:
        tails = sequences(moveset, tail_length)
        arrays = (pack(heads.cubes).ravel(), follows[heads.moves], pack(tails.cubes).ravel(), tails.moves)
        return Marking(
            keys, keeping, *arrays, len(heads.moves), len(tails.moves), depth, 0x0101010101010101 * kept
        )

    # A key's bits include those of every greater depth, so nearer cosets need only the bits of the nearest depth.
    for nearest, deepest in ((0, tier.whole_depth), (tier.whole_depth + 1, tier.depth)):
        byte = tier.key_byte(deepest)
        for depth, layer in enumerate(layers(moveset, classes, byte)):
            yield marking(layer, 0, max(depth, nearest), byte)
            if len(layer.moves) >= LARGE_LAYER or depth + SHORTEST_TAIL >= deepest:
                break
        for beyond in range(depth + 1, deepest + 1):
            yield marking(layer, beyond - depth, max(beyond, nearest), byte)


def _split(marking: Marking, marks: int) -> Iterator[Marking]:
    step = max(marks // marking.tail_count, 1)
    for start in range(0, marking.head_count, step):
        heads, follows = (
            marking.heads[CUBE_WORDS * start :][: CUBE_WORDS * step],
            marking.follows[start:][:step],
        )
        yield marking._replace(heads=heads, follows=follows, head_count=len(follows))


def _run(marking: Marking) -> None:
    _mark_all(marking, np.empty(IN_FLIGHT, np.int64))


@inline
def _mark(marking: Marking, hashed: int) -> None:
    bits = rotate_right(pattern_at(marking.keys, hashed, marking.marked_depth), -hashed)
    atomic_or(
        marking.keys.table, word_place(marking.keys, hashed), bits
    )  # Another thread may be at this word.


@entry
def _mark_all(marking: Marking, waiting: Array) -> None:
    """A key waits in a ring while its word is on the way from memory."""
    keys, heads, tails, ring, count = marking.keys, raw(marking.heads), raw(marking.tails), raw(waiting), 0
    for head in range(0, CUBE_WORDS * marking.head_count, CUBE_WORDS):
        follows = raw(marking.follows)[head // CUBE_WORDS]
        for tail in range(marking.tail_count):
            if not follows >> raw(marking.first_moves)[tail] & 1:
                continue
            corners = times_corners(heads[head + 2], tails[CUBE_WORDS * tail + 2])
            found = raw(keys.classes)[corner_index(corners)] + 0
            seen = seen_under(keys, times_edges(load(heads, head), load(tails, CUBE_WORDS * tail)), found)
            # Several symmetries lead to a self-symmetric class, and a search may come by any of them.
            others = marking.keeping[found >> CLASS_SHIFT] if found & SELF_SYMMETRIC else 1
            while others:
                image = seen_under(keys, seen, lowest_bit(others)) if others != 1 else seen
                others &= others - 1
                if count >= IN_FLIGHT:
                    _mark(marking, ring[count % IN_FLIGHT])
                hashed = ring[count % IN_FLIGHT] = hash_of(image, found, marking.kept)
                prefetch(keys.table, word_place(keys, hashed))
                count += 1
    for place in range(min(count, IN_FLIGHT)):
        _mark(marking, ring[place])
