"""Breadth-first search over keys, for the first few depths. The builder marks all that lies beyond its last layer.

Cubes with one key are one state here, so it cannot use the store of states, which compares whole rows.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.cube.cubies import IDENTITY, PIECE, SLICE_TURN_CUBES, TURNED, multiply
from fewest.puzzles.cube.h48.packing import (
    CLASS_SHIFT,
    CORNER_INDEXES,
    SYMMETRY,
    corner_index,
    pack_bytes,
    symmetry_edges,
)
from fewest.puzzles.cube.moveset import START, MoveSet

NO_MOVE = len(SLICE_TURN_CUBES)


class Layer(NamedTuple):
    """Cubes, each with the last or the first of the moves that made it."""

    cubes: Array
    moves: Array


def layers(moveset: MoveSet, classes: Array, key_byte: int) -> Iterator[Layer]:
    """For each depth, one cube for every key there, up to symmetry. Each has its last move."""
    layer = Layer(IDENTITY[None], np.array([NO_MOVE], np.uint8))
    recent = [_lowest_keys(layer.cubes, classes, key_byte)]
    while True:
        yield layer
        parts = [
            multiply(layer.cubes[may_follow(moveset)[layer.moves, move]], SLICE_TURN_CUBES[move])
            for move in moveset.moves
        ]
        # Moves can be undone, so a key that was met before lies in one of the last two layers.
        keys = np.concatenate([*recent, *(_lowest_keys(part, classes, key_byte) for part in parts)], axis=1)
        order, known = np.lexsort(keys), sum(each.shape[1] for each in recent)
        firsts = order[np.r_[True, np.diff(keys[0, order]) != 0] | np.r_[True, np.diff(keys[1, order]) != 0]]
        new = np.sort(firsts[firsts >= known])
        moves = np.repeat(np.array(moveset.moves, np.uint8), list(map(len, parts)))
        layer = Layer(np.concatenate(parts)[new - known], moves[new - known])
        recent = [recent[-1], keys[:, new]]


def sequences(moveset: MoveSet, length: int) -> Layer:
    """What each sequence of so many moves does, of those that the automaton allows. Each has its first move."""
    cubes, firsts, states = IDENTITY[None], np.array([NO_MOVE]), np.array([START])
    for step in range(length):
        rows, moves = np.nonzero(moveset.automaton[states] >= 0)
        cubes, states = multiply(cubes[rows], SLICE_TURN_CUBES[moves]), moveset.automaton[states[rows], moves]
        firsts = firsts[rows] if step else moves.copy()
    return Layer(cubes, firsts)


def may_follow(moveset: MoveSet) -> Array:
    """By two moves: whether the second can lead farther from the goal than the first did.

    Both orders of opposite faces may, since a layer keeps only one of the ways to each key.
    """
    last, move = np.ogrid[: NO_MOVE + 1, : NO_MOVE + 1]
    return (last // 3 != move // 3) | (move == NO_MOVE) | (moveset.quarter_turns & (last == move))


def _lowest_keys(cubes: Array, classes: Array, key_byte: int) -> Array:
    """Two rows, of edges and of classes. Cubes that are images of each other get the same key."""
    packed = pack_bytes(cubes)
    entries = classes[corner_index(packed[:, 16:])]
    seen, numbers = _seen_under(packed[:, :12], entries & SYMMETRY), entries >> CLASS_SHIFT
    keeping, lowest = classes[CORNER_INDEXES:].view(np.int64)[numbers], _as_number(seen & key_byte)
    symmetric = np.flatnonzero(keeping > 1)
    others, symmetries = np.nonzero(keeping[symmetric, None] >> np.arange(len(symmetry_edges())) & 1)
    rows = symmetric[others]
    np.minimum.at(lowest, rows, _as_number(_seen_under(seen[rows], symmetries) & key_byte))
    return np.stack([lowest, numbers])


def _seen_under(edges: Array, symmetries: Array) -> Array:
    before, after = symmetry_edges()[symmetries, :, :12].transpose(1, 0, 2)
    for_each = np.take_along_axis(edges, after & PIECE, axis=1) ^ after & TURNED
    return np.take_along_axis(before, for_each & PIECE, axis=1) ^ for_each & TURNED


def _as_number(edges: Array) -> Array:
    return edges @ (1 << 5 * np.arange(12))
