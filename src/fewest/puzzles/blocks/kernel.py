"""The children of a packed state of sliding blocks. A piece's field holds its place among those of its kind."""

from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import implements, inline
from fewest.engine.frontier import sweep
from fewest.engine.frontier.sweep import PRUNED, words_of
from fewest.model.arrays import Array, Path
from fewest.puzzles.blocks.board import SINGLE_CELL
from fewest.puzzles.blocks.layout import CELLS, ESTIMATE, STEP, WORDS_PER_SPAN, Layout

FIRST, WORD, SHIFT, FIELD, LOWEST, HIGHEST, PIECE = range(7)
"""The columns of a piece: the first place of its kind, its field, and the first and last piece of its kind."""

STAMP, LIES = 1, 2
"""In the scratch space: a count of the floods, and each piece's place. The pieces that can move, the grid's cells,
a flood's queue and each place's stamp follow."""


class BlockData(NamedTuple):
    places: Array
    pieces: Array
    narrow: tuple[int, ...]  # The grid has at most 64 bits too.
    words: int
    spans: int
    wall: int  # A bit that no piece has.
    longest_run: int  # 0 where a move may turn corners.
    is_guided: int
    branching: int
    scratch_words: int


class BlockPacking:
    def __init__(self, layout: Layout) -> None:
        self.layout, grid, pieces, word, shift = layout, layout.grid, list[list[int]](), 0, 0
        for kind, ats in layout.members.items():
            bits, lowest = (len(kind.places) - 1).bit_length(), len(pieces)
            for _ in ats:
                word, shift = (word + 1, 0) if shift + bits > 63 else (word, shift)
                pieces.append(
                    [layout.firsts[lowest], word, shift, (1 << bits) - 1, lowest, lowest + len(ats) - 1]
                )
                shift += bits
        self._pieces, spans = np.array(pieces), -(-grid.span // 64)
        self.data = BlockData(
            layout.places.ravel(),
            self._pieces.ravel(),
            narrow=(0,) * (word == 0 and spans == 1),
            words=word + 1,
            spans=spans,
            wall=grid.columns,
            longest_run=0 if grid.turns_corners else 1 if grid.metric == SINGLE_CELL else grid.span,
            is_guided=int(layout.is_guided),
            branching=layout.branching,
            scratch_words=LIES + 2 * len(pieces) + 1 + spans + 2 * len(layout.places) + 2,
        )
        start, mask, goal = ([0] * (word + 1) for _ in range(3))
        for (first, word, shift, field, _, _), at, home in zip(
            pieces, layout.start.tolist(), layout.goal.tolist(), strict=True
        ):
            start[word] |= at - first << shift
            mask[word] |= (field << shift) * (home >= 0)
            goal[word] |= max(home - first, 0) << shift
        self.start, self.goal = np.array(start), np.array(mask + goal)
        self.goal[len(mask)] |= -1 * (not layout.is_possible)
        self.estimate = layout.estimate if layout.is_guided else None

    def states_of(self, words: Array) -> Array:
        first, word, shift, field = self._pieces.T[:LOWEST]
        return (first + (words[:, word] >> shift & field)).astype(self.layout.start.dtype)

    def path_along(self, way: Array) -> Path:
        states = self.states_of(way)
        differs = states[:-1, :, None] != states[1:, None]
        moves = self.layout.moves_between(states[:-1][differs.all(axis=2)], states[1:][differs.all(axis=1)])
        return tuple(moves.tolist())


@inline
def _spans(data: BlockData) -> int:
    return 1 if len(data.narrow) else data.spans


@inline
def _record(data: BlockData, place: int) -> int:
    return place * (CELLS + WORDS_PER_SPAN * _spans(data))


@inline
def _is_open(
    data: BlockData, place: int, direction: int, home: int, others: int, cells: Array, first: int
) -> bool:
    """Whether the piece that lies at `home` could step on from `place`. `others` is the first word of the rest."""
    places, entered = raw(data.places), _record(data, place) + CELLS + 1 + direction
    blocked = places[entered] & others
    for span in range(1, _spans(data)):
        own = places[_record(data, home) + CELLS + WORDS_PER_SPAN * span]
        blocked |= places[entered + WORDS_PER_SPAN * span] & (cells[first + span] ^ own)
    return blocked == 0


@inline
def _add_child(
    data: BlockData, states: Array, at: int, piece: int, place: int, lies: Array, children: Array, top: int
) -> None:
    """The pieces of its kind that it passes each move up by a field, so that they stay in order."""
    pieces, slot = raw(data.pieces), piece
    for word in range(words_of(data)):
        children[top + word] = states[at + word]
    while pieces[piece * PIECE + LOWEST] != pieces[piece * PIECE + HIGHEST]:
        beside = slot - ((slot > pieces[piece * PIECE + LOWEST]) & (lies[LIES + slot - 1] > place))
        beside += (slot < pieces[piece * PIECE + HIGHEST]) & (lies[LIES + slot + 1] < place)
        if beside == slot:
            break
        _put(data, children, top, slot, lies[LIES + beside] - lies[LIES + slot])
        slot = beside
    _put(data, children, top, slot, place - lies[LIES + slot])


@inline
def _put(data: BlockData, children: Array, top: int, piece: int, change: int) -> None:
    pieces, row = raw(data.pieces), piece * PIECE
    children[top + (0 if len(data.narrow) else pieces[row + WORD])] += change << pieces[row + SHIFT]


@implements(sweep.add_children, BlockData)
def add_children(
    data: BlockData, packed: Array, at: int, left: int, out: Array, top: int, space: Array
) -> int:
    places, pieces, states = raw(data.places), raw(data.pieces), raw(packed)
    children, scratch = raw(out), raw(space)
    count, spans = len(data.pieces) // PIECE, _spans(data)
    movers, cells, moving = LIES + count, LIES + 2 * count + 1, 0
    queue = cells + spans
    stamps = queue + (len(space) - queue) // 2
    taken = (data.wall < 64) << (data.wall & 63)
    for span in range(1, spans):
        scratch[cells + span] = (data.wall >> 6 == span) << (data.wall & 63)
    for piece in range(count):
        row = piece * PIECE
        word = states[at + (0 if len(data.narrow) else pieces[row + WORD])]
        place = scratch[LIES + piece] = pieces[row + FIRST] + (
            word >> pieces[row + SHIFT] & pieces[row + FIELD]
        )
        taken |= places[_record(data, place) + CELLS]
        for span in range(1, spans):
            scratch[cells + span] |= places[_record(data, place) + CELLS + WORDS_PER_SPAN * span]
    for piece in range(count * data.is_guided):
        left -= places[_record(data, scratch[LIES + piece]) + ESTIMATE]
    # Most pieces are stuck, and a branch for each would often be mispredicted.
    for piece in range(count):
        home, ways = scratch[LIES + piece], 0
        others = taken ^ places[_record(data, home) + CELLS]
        for direction in range(4):
            ways |= _is_open(data, home, direction, home, others, scratch, cells) << direction
        scratch[movers + moving] = piece << 4 | ways
        moving += ways != 0
    for mover in range(movers, movers + moving):
        piece, ways = scratch[mover] >> 4, scratch[mover] & 15
        home, reached = scratch[LIES + piece], 0
        others = taken ^ places[_record(data, home) + CELLS]
        stamp = scratch[STAMP] = scratch[stamps + home] = scratch[STAMP] + 1
        while ways:
            direction, ways, place, run = lowest_bit(ways), ways & ways - 1, home, 0
            while not run or (
                run < data.longest_run and _is_open(data, place, direction, home, others, scratch, cells)
            ):
                place = scratch[queue + reached] = place + places[_record(data, place) + STEP + direction]
                scratch[stamps + place], reached, run = stamp, reached + 1, run + 1
        number = 0
        while number < reached:
            place, number = scratch[queue + number], number + 1
            if not data.longest_run:
                for direction in range(4):
                    after = scratch[queue + reached] = place + places[_record(data, place) + STEP + direction]
                    is_open = _is_open(data, place, direction, home, others, scratch, cells)
                    reached += is_open & (scratch[stamps + after] != stamp)
                    scratch[stamps + after] = stamp
            gain = places[_record(data, place) + ESTIMATE] - places[_record(data, home) + ESTIMATE]
            if gain * data.is_guided > left:
                scratch[PRUNED] = 1
            else:
                _add_child(data, states, at, piece, place, scratch, children, top)
                top += words_of(data)
    return top
