"""The Square-1 as a few small numbers, and what each step of the search does to them.

A *shape* says which wedges hold corners, with the parity of the pieces and the middle layer below it. Each of the three
bits of a piece's number paints four corners and four edges, and each such *colouring* is one of 70. A move reorders the
corners and the edges in a way that depends only on the shape.

In twists a turn is free. So all alignments of a shape are turned to the first, and a step is a turn, a twist, and that.
"""

import itertools
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.square_one.rules import (
    FACE_TURN,
    FIRST_EDGE,
    LAYER,
    MIDDLE,
    MOVES,
    SECOND,
    TWIST,
    TWIST_METRIC,
    WEDGES,
    is_aligned,
)

COLOURINGS, PLANES, ODD, FLIPPED, EXTRAS = 70, 3, 1, 2, 4
TURNS = np.vstack([np.arange(WEDGES + 1), MOVES[1:]])
"""As the moves, but that number 0 does nothing."""

COLOURS = np.array([[mask >> bit & 1 for bit in range(8)] for mask in range(256) if mask.bit_count() == 4])
_NUMBERS = np.zeros(256, np.int64)
_NUMBERS[COLOURS @ (1 << np.arange(8))] = range(COLOURINGS)


class Steps(NamedTuple):
    """All steps of all shapes, by shape. Here a shape lacks its parity and middle."""

    masks: Array  # By shape: a bit for each wedge in which a corner starts.
    sources: Array
    moves: Array
    targets: Array
    flips: Array
    corner_orders: Array  # Rows of `recolourings`.
    edge_orders: Array
    settling: Array  # The turn that follows the twist.
    recolourings: Array  # By order and colouring.


def masks_of(rows: Array) -> Array:
    return (rows[..., :WEDGES] < FIRST_EDGE) @ (1 << np.arange(WEDGES))


def orders_of(rows: Array) -> tuple[Array, Array]:
    """The corners and the edges, each numbered from 0, as they follow each other."""
    wedges = rows[:, :WEDGES]
    return wedges[wedges < FIRST_EDGE].reshape(-1, 8), wedges[wedges >> 3 == 1].reshape(-1, 8) - FIRST_EDGE


def extras_of(rows: Array) -> Array:
    pairs = np.triu_indices(8, 1)
    swaps = sum((order[:, pairs[0]] > order[:, pairs[1]]).sum(axis=1) for order in orders_of(rows))
    return swaps % 2 * ODD + rows[:, MIDDLE] * FLIPPED


def colourings_of(order: Array) -> Array:
    """By row and plane."""
    return _NUMBERS[(order[:, None] >> np.arange(PLANES)[:, None] & 1) @ (1 << np.arange(8))]


def settling_turns(rows: Array) -> Array:
    """For each row, the turn to the first alignment of its shape."""
    _, firsts, numbers = np.unique(masks_of(rows), return_index=True, return_inverse=True)
    turned = rows[firsts].take(TURNS, axis=1)
    return np.where(is_aligned(turned), masks_of(turned), 1 << WEDGES).argmin(axis=1)[numbers]


def turned(rows: Array, turns: Array) -> Array:
    return np.take_along_axis(rows, TURNS[turns], axis=1)


@cache
def steps_of(metric: str) -> Steps:
    rows, is_folded = _every_shape(), metric == TWIST_METRIC
    rows = rows[masks_of(turned(rows, settling_turns(rows))) == masks_of(rows)] if is_folded else rows
    moves = np.array([move for move in range(len(MOVES)) if metric != FACE_TURN or 0 in divmod(move, LAYER)])
    children = rows.take((TURNS if is_folded else MOVES)[moves], axis=1)
    sources, actions = np.nonzero(is_aligned(children))
    children, moves = children[sources, actions], moves[actions]
    children = children[:, MOVES[TWIST]] if is_folded else children
    children[:, MIDDLE] = is_folded | (moves == TWIST)
    settling = settling_turns(children) if is_folded else np.zeros(len(moves), np.int64)
    children = turned(children, settling)
    both = np.concatenate(orders_of(children))
    _, firsts, numbers = np.unique(both @ 8 ** np.arange(8), return_index=True, return_inverse=True)
    recolourings = _NUMBERS[COLOURS[:, both[firsts]] @ (1 << np.arange(8))].T
    masks = masks_of(rows)
    targets = np.searchsorted(masks, masks_of(children))
    return Steps(
        masks,
        sources,
        moves,
        targets,
        extras_of(children),
        numbers[: len(moves)],
        numbers[len(moves) :],
        settling,
        np.ascontiguousarray(recolourings, np.uint8),
    )


def _every_shape() -> Array:
    """Each as a row with its pieces in order, sorted by their masks."""
    halves = [
        each for count in range(3, 7) for each in itertools.product((1, 2), repeat=count) if sum(each) == 6
    ]
    rows = []
    for widths in (
        sum(four, ()) for four in itertools.product(halves, repeat=4) if sum(map(len, four)) == SECOND
    ):
        corners, edges = iter(range(FIRST_EDGE)), iter(range(FIRST_EDGE, SECOND))
        rows.append(
            [
                *(
                    wedge
                    for width in widths
                    for wedge in ([next(edges)] if width == 1 else [next(corners), SECOND])
                ),
                0,
            ]
        )
    every = np.array(rows, np.uint8)
    return every[np.argsort(masks_of(every))]
