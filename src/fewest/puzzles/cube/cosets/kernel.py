"""Expands a block of cubes under six look-ups: three axes, of the cube and of its inverse.

    word 0      the engine's 32 bits | the automaton's state at the front (8) | at the back (8)
    word 1      the six look-ups' values, a byte each
    words 2-4   the cube
    words 5-7   its inverse
    then        the engine's path

A solution grows from either end. A move at the front follows the cube; one at the back, numbered from
`BACK`, follows the inverse. Either way its inverse precedes the other cube, so nothing is ever inverted.

A look-up equal to the moves left forbids its axis at the *other* end: the table's subgroup contains those
turns, so a solution that ended in one would reach the subgroup a move too soon.
"""

from typing import NamedTuple

from fewest.compiled.intrinsics import lowest_bit, popcount, prefetch, raw
from fewest.compiled.policy import implements, inline
from fewest.compiled.vectors import word_of
from fewest.engine.ida import nodes
from fewest.engine.ida.nodes import ANY_MOVE, LARGEST_BLOCK, OWN_SHIFT, moves_left, push_child
from fewest.model.arrays import Array
from fewest.puzzles.cube.cosets.indexing import (
    CUBE_WORDS,
    Cosets,
    corner_rank,
    corners_between,
    edges_between,
    locate,
    pack,
)
from fewest.puzzles.cube.cubies import IDENTITY, PIECE, PIECE_BY_COLOURS, SLOT_STICKERS, TURNED
from fewest.puzzles.cube.moveset import ROW

VALUES, CUBES = 1, 2
BACK, NO_MOVE = 18, 36
LOOKUPS = 6
TURN_WORDS = 2 * CUBE_WORDS
AXIS_MOVES = 0b000_000_111_000_000_111
EVERY_MOVE = (1 << BACK) - 1
FIRST_OF_EACH_FACE = 0b001_001_001_001_001_001
SOLVED_LOW, SOLVED_HIGH, SOLVED_CORNERS = pack(IDENTITY).tolist()

# Columns of the scratch space: three by parent, then four by candidate.
COLUMN = 6 * LARGEST_BLOCK + 8
OPEN_MOVES, SIDE, ORDERS, CANDIDATE, KNOWN, TABLE_ROW, ENTRY = (column * COLUMN for column in range(7))

# A candidate is one word: its parent (8 bits) | its move (8) | the look-ups to come, the next lowest (4 each).
MOVE_SHIFT, LOOKUP_SHIFT = 8, 16


class CosetData(NamedTuple):
    cosets: Cosets
    table: Array  # Two bytes at a time.
    minima: Array
    shift: int
    base: int
    turns: Array  # By move and look-up: the cubes that precede and follow.
    orders: Array  # By side, the parent's highest look-up there, whether that is tight, and the move.
    automaton: Array
    allowed: Array  # By state: the mask of moves.
    unfinished: int  # The mask of moves that must be repeated, and so cannot be the last.
    must_go_on: int  # The mask of states after those.
    siblings: Array  # By move: the mask of its face's turns where those are one move apart, else 0.
    goal_inverse: Array
    bound_step: int
    words: int = CUBES + 2 * CUBE_WORDS
    move_bits: int = 8
    branching: int = BACK
    scratch_words: int = ENTRY + COLUMN


@inline
def value_at(data: CosetData, row: int, entry: int) -> int:
    bits = raw(data.table)[entry >> 3] >> (entry & 7)
    code = (bits & 1) * 2 + (bits >> 8 & 1)
    if code == 3:
        return raw(data.minima)[row >> data.shift] + 0
    return data.base + 3 - code


@inline
def operands(node: int, move: int, lookup: int) -> tuple[int, int]:
    """Where the turns and the cube lie whose product a look-up looks up after a move."""
    return (move * LOOKUPS + lookup) * TURN_WORDS, node + CUBES + (lookup >= 3) * CUBE_WORDS


@inline
def next_operands(candidate: int, width: int) -> tuple[int, int]:
    return operands((candidate & 255) * width, candidate >> MOVE_SHIFT & 255, candidate >> LOOKUP_SHIFT & 15)


@inline
def banned_by(values: int, left: int) -> int:
    """The moves that three look-ups forbid."""
    banned = 0
    for axis in range(3):
        banned |= (values >> 8 * axis & 255 >= left) * (AXIS_MOVES << 3 * axis)
    return banned


@inline
def is_solved(words: Array, node: int) -> bool:
    low, high, corners = words[node + CUBES], words[node + CUBES + 1] & 0xFFFFFFFF, words[node + CUBES + 2]
    return low == SOLVED_LOW and high == SOLVED_HIGH and corners == SOLVED_CORNERS


@implements(nodes.plant_root, CosetData)
def plant_root(data: CosetData, position: Array, node: Array) -> int:
    for word in range(data.words):
        node[word] = 0
    odd = placed = 0
    for slot in range(20):
        is_edge = slot // 8 - slot // 16
        first, orientations, lane = 8 * is_edge, 3 - is_edge, 16 - 24 * is_edge
        colours = SLOT_STICKERS[slot]
        seen = PIECE_BY_COLOURS[is_edge, position[colours[0]], position[colours[1]], position[colours[2]]] + 0
        byte = (data.goal_inverse[first + (seen & PIECE)] + (seen & ~PIECE)) % (TURNED * orientations)
        inverse = slot - first + TURNED * ((orientations - byte // TURNED) % orientations)
        at, inverse_at = lane + slot, lane + first + (byte & PIECE)
        node[CUBES + (at >> 3)] |= byte << (at & 7) * 8
        node[CUBES + CUBE_WORDS + (inverse_at >> 3)] |= inverse << (inverse_at & 7) * 8
        if not is_edge:
            odd ^= popcount(placed >> (byte & PIECE)) & 1
            placed |= 1 << (byte & PIECE)
    bound = 0 if is_solved(node, 0) else 1
    for lookup in range(LOOKUPS):
        turn, cube = operands(0, NO_MOVE, lookup)
        corners = corner_rank(data.cosets, corners_between(data.turns, turn, node, cube))
        row, entry = locate(data.cosets, edges_between(data.turns, turn, node, cube), corners)
        value = value_at(data, row, entry)
        node[VALUES] |= value << 8 * lookup
        bound = max(bound, value)
    bound += bound > 0 and _is_hopeless(node[VALUES], bound)
    # A quarter turn changes the corners' parity.
    return bound + (data.bound_step - 1 & (bound ^ odd))


@inline
def _is_hopeless(values: int, left: int) -> bool:
    """Three equal look-ups forbid every move at one end."""
    return (values & 0xFFFFFF == left * 0x010101) | (values >> 24 == left * 0x010101)


@implements(nodes.expand, CosetData)
def expand(
    data: CosetData, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    parents, columns = raw(block), raw(scratch)
    choose_ends(data, parents, count, width, only, columns)
    generated = 0
    # One turn of each face at a time: a child that is far too distant data out the face's other turns.
    for turn in range(3):
        alive = list_moves(data, parents, count, width, FIRST_OF_EACH_FACE << turn, columns)
        generated += alive
        for _ in range(LOOKUPS - 1):
            rank_corners(data, parents, alive, width, columns)
            locate_entries(data, parents, alive, width, columns)
            alive = keep_within_bound(data, parents, alive, width, columns)
        top = push_survivors(data, parents, alive, width, columns, raw(stack), top)
    return top, generated


@inline
def choose_ends(data: CosetData, parents: Array, count: int, width: int, only: int, columns: Array) -> None:
    """Pick for each parent the end with fewer moves, or on a tie the one whose look-ups are higher."""
    allowed = raw(data.allowed)
    for parent in range(count):
        header, values = parents[parent * width], parents[parent * width + VALUES]
        left, front_state, back_state = moves_left(header), header >> OWN_SHIFT & 255, header >> OWN_SHIFT + 8
        possible = EVERY_MOVE if left > 1 else ~data.unfinished
        front = allowed[front_state] & ~banned_by(values >> 24, left)
        back = allowed[back_state] & ~banned_by(values, left)
        sums = values * 0x010101
        side = int((popcount(back) << 8) - (sums >> 40 & 255) < (popcount(front) << 8) - (sums >> 16 & 255))
        if data.must_go_on & (1 << front_state | 1 << back_state):
            side, possible = data.must_go_on >> back_state & 1, EVERY_MOVE
        if only != ANY_MOVE:
            side, possible = only // BACK, possible & 1 << only % BACK
        near = values >> 24 * side
        highest = max((near & 255) << 2, (near >> 8 & 255) << 2 | 1, (near >> 16 & 255) << 2 | 2)
        columns[OPEN_MOVES + parent] = (back if side else front) & possible
        columns[SIDE + parent] = side * BACK
        columns[ORDERS + parent] = ((side * 3 + (highest & 3)) * 2 + (highest >> 2 >= left)) * BACK


@inline
def list_moves(data: CosetData, parents: Array, count: int, width: int, wanted: int, columns: Array) -> int:
    orders, listed = raw(data.orders), 0
    for parent in range(count):
        moves, values = columns[OPEN_MOVES + parent] & wanted, parents[parent * width + VALUES]
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            lookups = orders[columns[ORDERS + parent] + move]
            columns[CANDIDATE + listed] = (
                parent | columns[SIDE + parent] + move << MOVE_SHIFT | lookups << LOOKUP_SHIFT
            )
            columns[KNOWN + listed] = values
            listed += 1
    return listed


@inline
def rank_corners(data: CosetData, parents: Array, alive: int, width: int, columns: Array) -> None:
    for place in range(alive):
        turn, cube = next_operands(columns[CANDIDATE + place], width)
        rank = corner_rank(data.cosets, corners_between(raw(data.turns), turn, parents, cube))
        columns[ENTRY + place] = rank
        prefetch(data.cosets.corner_class, rank)


@inline
def locate_entries(data: CosetData, parents: Array, alive: int, width: int, columns: Array) -> None:
    for place in range(alive):
        turn, cube = next_operands(columns[CANDIDATE + place], width)
        edges = edges_between(raw(data.turns), turn, parents, cube)
        columns[TABLE_ROW + place], entry = locate(data.cosets, edges, columns[ENTRY + place])
        columns[ENTRY + place] = entry
        prefetch(data.table, entry >> 3)


@inline
def keep_within_bound(data: CosetData, parents: Array, alive: int, width: int, columns: Array) -> int:
    kept = 0
    for place in range(alive):
        candidate, value = (
            columns[CANDIDATE + place],
            value_at(data, columns[TABLE_ROW + place], columns[ENTRY + place]),
        )
        parent, shift = candidate & 255, (candidate >> LOOKUP_SHIFT & 15) * 8
        excess = value - moves_left(parents[parent * width])
        ruled_out = raw(data.siblings)[candidate >> MOVE_SHIFT & 255]
        columns[OPEN_MOVES + parent] &= ~(ruled_out * (excess > 0) | EVERY_MOVE * (excess > 1))
        columns[KNOWN + kept] = columns[KNOWN + place] & ~(255 << shift) | value << shift
        columns[CANDIDATE + kept] = candidate & 0xFFFF | candidate >> LOOKUP_SHIFT + 4 << LOOKUP_SHIFT
        kept += excess < 0
    return kept


@inline
def push_survivors(
    data: CosetData, parents: Array, alive: int, width: int, columns: Array, stack: Array, top: int
) -> int:
    for place in range(alive):
        candidate, values, child = columns[CANDIDATE + place], columns[KNOWN + place], top * width
        parent, move = (candidate & 255) * width, candidate >> MOVE_SHIFT
        states, shift = parents[parent] >> OWN_SHIFT, 8 * (move >= BACK)
        state = raw(data.automaton)[(states >> shift & 255) * ROW + move % BACK]
        push_child(
            data, parents, parent, stack, child, width, move, states & ~(255 << shift) | state << shift
        )
        stack[child + VALUES] = values
        for lookup in (0, 3):  # Those of the first axis see the cube and its inverse as they are.
            turn, cube = operands(parent, move, lookup)
            edges, at = edges_between(raw(data.turns), turn, parents, cube), child + cube - parent
            stack[at], stack[at + 1] = word_of(edges, 0), word_of(edges, 1)
            stack[at + 2] = word_of(corners_between(raw(data.turns), turn, parents, cube), 0)
        left = moves_left(stack[child])
        # With no moves left, look-ups of 0 show only that the cube is in the subgroups.
        top += not _is_hopeless(values, left) if left else is_solved(stack, child)
    return top
