"""Builds a table: marks the key of every cube within its depth. builder.cu does the marking on a GPU.

Marking only ever sets bits, so the table comes out the same in whatever order, and on whatever device, it is done.
"""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import atomic_or, lowest_bit, prefetch, raw, rotate_right
from fewest.compiled.policy import entry, helper, inline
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
from fewest.puzzles.cube.h48.tiers import WORDS_PER_WAITING_KEY, Tier
from fewest.puzzles.cube.moveset import MoveSet
from fewest.system.workers import Workers

LARGE_LAYER = 100_000
"""No layer is made after one this large. Walking on from it repeats a few more keys, and needs no memory."""

SHORTEST_TAIL = 3
MARKS_PER_TASK, MARKS_PER_LAUNCH = 4_000_000, 200_000_000
"""A desktop's watchdog ends any launch that takes two seconds."""

TAILS_AT_ONCE, IN_FLIGHT = 64, 48
REGION_BITS = 6
REGIONS = 1 << REGION_BITS
"""Keys wait to be marked together with others of the same region of the table. The processor then finds the pages
quickly, which in a large table is most of the cost."""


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
        for _, task in zip(
            workers.map(card.run if card else partial(_run, threads), tasks), tasks, strict=True
        ):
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
        heads = marking.heads[CUBE_WORDS * start :][: CUBE_WORDS * step]
        follows = marking.follows[start:][:step]
        yield marking._replace(heads=heads, follows=follows, head_count=len(follows))


def _run(threads: int, marking: Marking) -> None:
    room = (
        max(marking.keys.table_words // WORDS_PER_WAITING_KEY // max(threads, 4) // REGIONS, 1) | 8
    )  # Off the cache's stride.
    waiting = np.empty(REGIONS * room, np.int64)
    _mark_all(marking, waiting, room, np.zeros(REGIONS, np.int64), np.empty(2 * TAILS_AT_ONCE, np.int64))


@helper
def _mark(marking: Marking, hashes: Array, start: int, stop: int) -> None:
    keys, waiting = marking.keys, raw(hashes)
    for first in range(start - IN_FLIGHT, stop, IN_FLIGHT):
        for at in range(first + IN_FLIGHT, min(first + 2 * IN_FLIGHT, stop)):
            prefetch(keys.table, word_place(keys, waiting[at]))
        for at in range(max(first, start), min(first + IN_FLIGHT, stop)):
            bits = rotate_right(pattern_at(keys, waiting[at], marking.marked_depth), -waiting[at])
            atomic_or(keys.table, word_place(keys, waiting[at]), bits)  # Another thread may be at this word.


@inline
def _list_pairs(marking: Marking, head: int, first_tail: int, pairs: Array) -> int:
    """Some tails that may follow the head, each with the index of the corners that it leads to."""
    corners, follows, listed = raw(marking.heads)[CUBE_WORDS * head + 2], raw(marking.follows)[head], 0
    for tail in range(first_tail, min(first_tail + TAILS_AT_ONCE, marking.tail_count)):
        if follows >> raw(marking.first_moves)[tail] & 1:
            index = corner_index(times_corners(corners, raw(marking.tails)[CUBE_WORDS * tail + 2]))
            prefetch(marking.keys.classes, index)
            pairs[listed], pairs[listed + 1] = tail, index
            listed += 2
    return listed


@entry
def _mark_all(marking: Marking, waiting: Array, room: int, counts: Array, scratch: Array) -> None:
    """`waiting` has `room` hashes for each region, and `counts` tells how many are there."""
    keys, heads, tails, pairs = marking.keys, raw(marking.heads), raw(marking.tails), raw(scratch)
    for head in range(marking.head_count):
        for first_tail in range(0, marking.tail_count, TAILS_AT_ONCE):
            for pair in range(0, _list_pairs(marking, head, first_tail, pairs), 2):
                found = raw(keys.classes)[pairs[pair + 1]] + 0
                edges = times_edges(load(heads, CUBE_WORDS * head), load(tails, CUBE_WORDS * pairs[pair]))
                seen = seen_under(keys, edges, found)
                # Several symmetries lead to a self-symmetric class, and a search may come by any of them.
                others = marking.keeping[found >> CLASS_SHIFT] if found & SELF_SYMMETRIC else 1
                while others:
                    image = seen_under(keys, seen, lowest_bit(others)) if others != 1 else seen
                    others &= others - 1
                    hashed = hash_of(image, found, marking.kept)
                    region = hashed >> 64 - REGION_BITS & REGIONS - 1
                    raw(waiting)[region * room + raw(counts)[region]] = hashed
                    raw(counts)[region] += 1
                    if raw(counts)[region] == room:
                        _mark(marking, waiting, region * room, (region + 1) * room)
                        raw(counts)[region] = 0
    for region in range(REGIONS):
        _mark(marking, waiting, region * room, region * room + counts[region])
