"""Builds a coset table by breadth-first search, a whole row of entries at a time.

A move and a symmetry permute the slices, the outer part and the inner part each on their own. So a row
maps to one other row, and its bits can be rearranged with a look-up for each byte. Every entry *pulls* from
its neighbours, found just as the search finds them. That needs no locks, and no care for corner classes
that are their own mirror images, which a pushing search must write under each of their symmetries.

The two bit planes take turns to hold everything within the last distance and within the next.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import popcount, prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.compiled.vectors import from_word, load
from fewest.model.arrays import Array
from fewest.model.workers import Workers
from fewest.puzzles.cube.cosets import indexing as layouts
from fewest.puzzles.cube.cosets.indexing import (
    CUBE_WORDS,
    SYMMETRY_BITS,
    TWISTS,
    Cosets,
    corner_rank,
    edge_parts,
    pack,
    times_corners,
    times_edges,
)
from fewest.puzzles.cube.cosets.layouts import (
    CORNER_CLASSES,
    LAYERS,
    OTHER_FLIPS,
    PART_SIZES,
    SLICE_FLIPS,
    SLICE_ORDER,
    SLICES,
    Layout,
)
from fewest.puzzles.cube.cubies import CORNERS, EDGES, IDENTITY, MOVE_CUBES, TURNED

UNREACHED = 255
SYMMETRIES = 16
ROWS_PER_TASK = 1 << 20


class Maps(NamedTuple):
    """A *step* is a move followed by a symmetry. The maps go by step and slice."""

    moves: int
    neighbours: Array  # By class and move: the class | the symmetry.
    slices: Array
    outers: Array
    inners: Array  # Which of the `rearrangements`.
    rearrangements: Array  # By byte of the neighbour's row and its value: the bits of this row.


class Planes(NamedTuple):
    bytes: Array
    minima: Array
    shift: int
    nearest: Array  # By class and slice: the least distance, so that empty neighbours are skipped.


def build_table(
    layout: Layout,
    moves: Sequence[int],
    base: int,
    table: Array,
    threads: int,
    on_progress: Callable[[float], None],
) -> list[int]:
    """Fill `table`, and return the number of entries at each distance up to `base` + 2."""
    cosets = layouts.make_cosets(layout)
    maps = _make_maps(cosets, layout, moves)
    planes = Planes(
        table[: layout.entries // 4],
        table[layout.entries // 4 :],
        layout.shift,
        np.full(CORNER_CLASSES * SLICES, UNREACHED, np.uint8),
    )
    planes.bytes[:], planes.minima[:] = 0, UNREACHED
    _mark_goal(cosets, planes, pack(IDENTITY), (base + 1) % 2)

    def advance(distance: int, classes: Array) -> int:
        return _advance(cosets, maps, planes, classes, distance, base, np.empty(cosets.outer_size, np.int64))

    tasks = np.array_split(
        np.arange(CORNER_CLASSES), max(CORNER_CLASSES * layout.class_rows // ROWS_PER_TASK, 4 * threads)
    )
    counts = [1]
    with Workers(threads) as workers:
        for distance in range(1, base + 3):
            counts.append(0)
            for done, reached in enumerate(workers.map(partial(advance, distance), tasks), 1):
                counts[-1] += reached
                # The last four layers take nearly all the time.
                on_progress(max(distance - base + 1 + done / len(tasks), 0) / 4)
    return counts


def _make_maps(cosets: Cosets, layout: Layout, moves: Sequence[int]) -> Maps:
    turns = pack(MOVE_CUBES[list(moves)]).ravel()
    ranks = np.unique(cosets.corner_class >> SYMMETRY_BITS, return_index=True)[1]
    in_d_layer = layouts.masks_of_four(8)[ranks // TWISTS]
    corners = np.tile(IDENTITY, (CORNER_CLASSES, 1))
    corners[:, CORNERS] = layouts.IN_D_LAYER * in_d_layer + TURNED * layouts.twists_by_rank()[ranks % TWISTS]
    neighbours = np.empty((CORNER_CLASSES, len(moves)), np.int32)
    _map_corners(cosets, pack(corners).ravel(), turns, neighbours)

    steps = (len(moves), SYMMETRIES, SLICES)
    slices = np.empty(steps, np.int16)
    outers, inners = (np.empty((*steps, PART_SIZES[part]), np.uint8) for part in (layout.outer, layout.inner))
    for part, images in ((layout.outer, outers), (layout.inner, inners)):
        _map_edges(cosets, pack(_sample_edges(part)).ravel(), turns, images is inners, slices, images)
    whole_rows = inners.reshape(-1, cosets.inner_size).view(f"V{cosets.inner_size}").ravel()
    distinct, numbers = np.unique(whole_rows, return_inverse=True)
    sources = distinct.view(np.uint8).reshape(-1, cosets.inner_size)
    # Bit b of the neighbour's row is the image of entry argsort[b] of this one.
    targets = 1 << np.argsort(sources).reshape(len(sources), -1, 8)
    rearrangements = targets @ (np.arange(256) >> np.arange(8)[:, None] & 1)
    flat = (neighbours, slices, outers, numbers.astype(np.int16), rearrangements.astype(np.int32))
    return Maps(len(moves), *(array.ravel() for array in flat))


def _sample_edges(part: int) -> Array:
    """A cube for each slice and each value of one part. It need not be solvable."""
    values = np.arange(PART_SIZES[part])[:, None]
    slice_first = np.tile(np.roll(IDENTITY[EDGES], 4), (len(values), 1)).astype(int)
    if part == SLICE_FLIPS:
        slice_first[:, :4] += TURNED * (values >> np.arange(4) & 1)
    elif part == SLICE_ORDER:
        slice_first[:, :4] = layouts.IN_SLICE + layouts.SLICE_ORDERS
    elif part == LAYERS:
        slice_first[:, 4:] = layouts.IN_D_LAYER * layouts.masks_of_four(8)
    elif part == OTHER_FLIPS:
        slice_first[:, 4:] += TURNED * (values >> np.arange(8) & 1)
    cubes = np.tile(IDENTITY, (SLICES, len(values), 1))
    places = np.argsort(np.argsort(1 - layouts.masks_of_four(12), kind="stable"))
    cubes[..., EDGES] = slice_first[:, places].transpose(1, 0, 2)
    return cubes


@entry
def _map_corners(cosets: Cosets, cubes: Array, turns: Array, neighbours: Array) -> None:
    for number in range(CORNER_CLASSES):
        for move in range(neighbours.shape[1]):
            corners, turn = from_word(cubes[number * CUBE_WORDS + 2]), from_word(turns[move * CUBE_WORDS + 2])
            neighbours[number, move] = cosets.corner_class[corner_rank(cosets, times_corners(corners, turn))]


@entry
def _map_edges(
    cosets: Cosets, cubes: Array, turns: Array, of_inner: bool, slices: Array, images: Array
) -> None:
    moves, _, _, values = images.shape
    for move in range(moves):
        for sample in range(SLICES * values):
            edges = times_edges(load(cubes, sample * CUBE_WORDS), load(turns, move * CUBE_WORDS))
            for symmetry in range(SYMMETRIES):
                slices[move, symmetry, sample // values], outer, inner = edge_parts(cosets, edges, symmetry)
                images[move, symmetry, sample // values, sample % values] = inner if of_inner else outer


@entry
def _mark_goal(cosets: Cosets, planes: Planes, goal: Array, plane: int) -> None:
    row, at = layouts.locate(cosets, load(goal, 0), corner_rank(cosets, from_word(goal[2])))
    planes.bytes[2 * (at >> 3) + plane] = 1 << (at & 7)
    planes.minima[row >> planes.shift] = 0
    planes.nearest[row // cosets.class_rows * SLICES + row % cosets.class_rows // cosets.outer_size] = 0


@entry
def _advance(
    cosets: Cosets, maps: Maps, planes: Planes, classes: Array, distance: int, base: int, pulled: Array
) -> int:
    """Extend these classes to `distance`, and return how many entries are new."""
    source = (base + distance) & 1
    reached = 0
    for number in classes:
        for slice_rank in range(SLICES):
            if _pull(cosets, maps, planes, number, slice_rank, distance, source, raw(pulled)):
                first = number * cosets.class_rows + slice_rank * cosets.outer_size
                new = _settle(cosets, planes, first, distance, source, distance == base + 2, raw(pulled))
                if new and planes.nearest[number * SLICES + slice_rank] == UNREACHED:
                    planes.nearest[number * SLICES + slice_rank] = distance
                reached += new
    return reached


@inline
def _pull(
    cosets: Cosets,
    maps: Maps,
    planes: Planes,
    number: int,
    slice_rank: int,
    distance: int,
    source: int,
    pulled: Array,
) -> bool:
    """For each row of a slice, the entries with a neighbour nearer than `distance`. False if there are none."""
    table, outers, rearrangements = raw(planes.bytes), raw(maps.outers), raw(maps.rearrangements)
    width, rows = cosets.inner_size // 4, cosets.outer_size
    touched = False
    for move in range(maps.moves):
        neighbour = raw(maps.neighbours)[number * maps.moves + move]
        step = (move * SYMMETRIES + (neighbour & 15)) * SLICES + slice_rank
        corner_class, there = neighbour >> SYMMETRY_BITS, raw(maps.slices)[step]
        if raw(planes.nearest)[corner_class * SLICES + there] >= distance:
            continue
        for outer in range(0 if touched else rows):
            pulled[outer] = 0
        touched = True
        first = (corner_class * cosets.class_rows + there * rows) * width + source
        following = (
            corner_class * cosets.class_rows + raw(maps.slices)[step + (slice_rank + 1 < SLICES)] * rows
        ) * width
        for line in range(0, rows * width + 63, 64):
            prefetch(table, following + line)
        bits = raw(maps.inners)[step] * width * 128
        for outer in range(rows):
            at = first + outers[step * rows + outer] * width
            entries = rearrangements[bits + table[at]] | rearrangements[bits + 256 + table[at + 2]]
            pulled[outer] |= entries | rearrangements[bits + 512 + table[at + 4]] if width == 6 else entries
    return touched


@inline
def _settle(
    cosets: Cosets, planes: Planes, first: int, distance: int, source: int, is_last: bool, pulled: Array
) -> int:
    """Write a slice's rows in the other plane. The last layer leaves there what tells the bases apart."""
    table, minima, width = raw(planes.bytes), raw(planes.minima), cosets.inner_size // 4
    reached = 0
    for outer in range(cosets.outer_size):
        new = 0
        for byte in range(width // 2):
            at = (first + outer) * width + 2 * byte
            known = table[at + source]
            fresh = pulled[outer] >> 8 * byte & (255 ^ known)
            table[at + 1 - source] |= fresh if is_last else fresh | known
            new += popcount(fresh)
        reached += new
        least = (first + outer) >> planes.shift
        minima[least] = min(minima[least] + 0, distance if new else UNREACHED)
    return reached
