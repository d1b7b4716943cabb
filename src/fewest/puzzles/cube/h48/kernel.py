"""Expands a block of cubes under two look-ups: of the inverse first, and of the cube itself for those that pass.

    word 0      the engine's 32 bits | the automaton's state (8) | the estimate of the inverse (8)
    words 1-3   the cube
    words 4-6   its inverse
    then        the engine's path

A move follows the cube, so its undoing precedes the inverse. A half turn that precedes a cube leaves its coset as
it is, since H holds every half turn. So the inverses after X and X' share one look-up, and the one after X2 keeps
the parent's estimate. That is true of the cosets themselves, and so in every metric and for every subset of moves.
Seen from the centres, a slice turns two opposite faces. So its half turn is in H too, and it acts as three more faces.
"""

from typing import NamedTuple

from fewest.compiled.intrinsics import lowest_bit, popcount, prefetch, raw
from fewest.compiled.policy import implements, inline
from fewest.compiled.vectors import Vector, from_word, load, word_of
from fewest.engine.ida import nodes
from fewest.engine.ida.nodes import ANY_MOVE, DEPTH_SHIFT, FIELD, OWN_SHIFT, moves_left, push_child
from fewest.model.arrays import Array
from fewest.puzzles.cube.cubies import IDENTITY
from fewest.puzzles.cube.h48.keys import (
    COSET_BYTES,
    Filter,
    corner_index,
    hash_of,
    pattern_at,
    seen_under,
    times_corners,
    times_edges,
    unset_bits,
    word_place,
)
from fewest.puzzles.cube.h48.packing import CUBE_WORDS, SYMMETRY, pack
from fewest.puzzles.cube.moveset import ROW
from fewest.puzzles.cube.openings import OPENING_MOVES

CUBE, INVERSE, WORDS = 1, 1 + CUBE_WORDS, 1 + 2 * CUBE_WORDS
FACE_MOVES, MOVE_WORDS = 18, 2 * CUBE_WORDS
HALF_TURNS = 0o222_222_222
SOLVED_LOW, SOLVED_HIGH, SOLVED_CORNERS = pack(IDENTITY).tolist()

INDEX_BITS, SLICE_SHARES, SYMMETRY_ROW = 21, 2 * 7 * 64, 10
LAG = 8
"""A parent waits this many steps at each stage, while the words that it asked for are on their way from memory."""

# Each parent in flight has a frame of the scratch space: its moves that are still open, and the hashes of its
# look-ups, by face for the inverses and by move for the cubes.
OPEN_MOVES, INVERSE_HASHES, CUBE_HASHES, FRAME = 0, 1, 10, 40
FRAMES = 4 * LAG


class H48Data(NamedTuple):
    keys: Filter
    turns: Array  # By move: its cube, and then that of its undoing.
    index_shares: (
        Array  # By slot and byte of a corner: what it adds to the index after each face, three to a word.
    )
    turned_symmetries: (
        Array  # By symmetry and face: the edges of its inverse times the turn, as a coset's key.
    )
    automaton: Array
    allowed: Array  # By state: the mask of moves.
    may_end: int  # The mask of the states in which a solution may end.
    bound_step: int
    scores: Array  # By opening, or empty if none are kept.
    branching: int
    words: int = WORDS
    move_bits: int = 8
    scratch_words: int = FRAMES * FRAME


@inline
def coset_estimate(keys: Filter, hashed: int) -> int:
    unset, depth = unset_bits(keys, hashed), keys.depth
    estimate = (
        depth
        + 1
        - (not unset & pattern_at(keys, hashed, depth))
        - (not unset & pattern_at(keys, hashed, depth - 1))
    )
    return estimate if unset & pattern_at(keys, hashed, depth - 2) else 0


@inline
def is_solved(words: Array, node: int) -> bool:
    low, high, corners = words[node + CUBE], words[node + CUBE + 1], words[node + CUBE + 2]
    return low == SOLVED_LOW and high == SOLVED_HIGH and corners == SOLVED_CORNERS


@implements(nodes.plant_root, H48Data)
def plant_root(data: H48Data, position: Array, node: Array) -> int:
    """`position` is laid out as a node, with the parity of the corners in place of the header."""
    keys, estimate = data.keys, 0
    for word in range(WORDS):
        node[word] = position[word]
    bound = 0 if is_solved(node, 0) else 1
    for cube in range(CUBE, WORDS, CUBE_WORDS):
        found = keys.classes[corner_index(from_word(node[cube + 2]))] + 0
        seen = seen_under(keys, load(raw(node), cube), found)
        estimate, whole = (
            coset_estimate(keys, hash_of(seen, found, COSET_BYTES)),
            hash_of(seen, found, -1),
        )
        bound = max(bound, estimate)
        while bound <= keys.whole_depth and unset_bits(keys, whole) & pattern_at(keys, whole, bound):
            bound += 1
    node[0] = estimate << OWN_SHIFT + 8
    return bound + (data.bound_step - 1 & (bound ^ position[0]))


@implements(nodes.expand, H48Data)
def expand(
    data: H48Data, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    """The three stages of different parents run together, so that computing and waiting for memory overlap."""
    parents, frames, generated = raw(block), raw(scratch), 0
    for step in range(count + 2 * LAG):
        if step < count:
            moves = raw(data.allowed)[parents[step * width] >> OWN_SHIFT & 255] & (
                -1 if only == ANY_MOVE else 1 << only
            )
            generated += popcount(moves)
            if only == ANY_MOVE and len(data.scores):
                add_score(data, parents, step * width)
            ask_for_inverses(data, parents, step * width, moves, frames, _frame(step))
        if 0 <= step - LAG < count:
            judge_inverses(data, parents, (step - LAG) * width, frames, _frame(step - LAG))
            ask_for_cubes(data, parents, (step - LAG) * width, frames, _frame(step - LAG))
        if step >= 2 * LAG:
            parent, frame = (step - 2 * LAG) * width, _frame(step - 2 * LAG)
            judge_cubes(data, parents, parent, frames, frame)
            top = push_children(data, parents, parent, width, frames, frame, raw(stack), top)
    return top, generated


@inline
def _frame(number: int) -> int:
    return (number & FRAMES - 1) * FRAME


@inline
def add_score(data: H48Data, parents: Array, parent: int) -> None:
    """A node counts for its opening, the more the nearer to the goal it has come and the nearer its inverse looks."""
    header, path, beyond = parents[parent], parents[parent + WORDS], data.keys.depth + 1
    if moves_left(header) <= beyond and header >> DEPTH_SHIFT & FIELD >= OPENING_MOVES:
        opening = 0
        for step in range(OPENING_MOVES):
            opening = opening * data.branching + (path >> 8 * step & 255)
        nearness = min(beyond - moves_left(header), 3) + min(beyond - (header >> OWN_SHIFT + 8), 3)
        raw(data.scores)[opening] += 1 << 2 * nearness


@inline
def ask_for_inverses(
    data: H48Data, parents: Array, parent: int, moves: int, frames: Array, frame: int
) -> None:
    shares, corners = raw(data.index_shares), parents[parent + INVERSE + 2]
    first_three = last_three = 0
    for slot in range(7):
        at = 2 * (64 * slot + (corners >> 8 * slot & 255))
        first_three, last_three = first_three + shares[at], last_three + shares[at + 1]
    edges, frames[frame + OPEN_MOVES] = load(parents, parent + INVERSE), moves
    ask_for_three(data, edges, first_three, 0, moves, frames, frame)
    ask_for_three(data, edges, last_three, 3, moves, frames, frame)
    if moves >> FACE_MOVES:
        slices = 0
        for slot in range(7):
            slices += shares[SLICE_SHARES + 64 * slot + (corners >> 8 * slot & 255)]
        ask_for_three(data, edges, slices, 6, moves, frames, frame)


@inline
def ask_for_three(
    data: H48Data, edges: Vector, indexes: int, first: int, moves: int, frames: Array, frame: int
) -> None:
    keys, symmetries = data.keys, raw(data.turned_symmetries)
    for axis in range(3):
        face = first + axis
        if moves >> 3 * face & 0b101:
            found = raw(keys.classes)[indexes >> axis * INDEX_BITS & (1 << INDEX_BITS) - 1] + 0
            row = 2 * SYMMETRY_ROW * (found & SYMMETRY)
            seen = times_edges(
                times_edges(load(symmetries, row + 2 + 2 * face), edges), load(symmetries, row)
            )
            hashed = frames[frame + INVERSE_HASHES + face] = hash_of(seen, found, -1)
            prefetch(keys.table, word_place(keys, hashed))


@inline
def judge_inverses(data: H48Data, parents: Array, parent: int, frames: Array, frame: int) -> None:
    keys, left = data.keys, moves_left(parents[parent]) - 1
    depth = min(max(left, keys.whole_depth + 1), keys.depth + 1)
    passing = judge_three(keys, depth, 0, frames, frame) + judge_three(keys, depth, 3, frames, frame)
    if data.branching > FACE_MOVES:
        passing += judge_three(keys, depth, 6, frames, frame)
    frames[frame + OPEN_MOVES] &= passing * 0b101 | HALF_TURNS * (parents[parent] >> OWN_SHIFT + 8 <= left)


@inline
def judge_three(keys: Filter, depth: int, first: int, frames: Array, frame: int) -> int:
    """A face without a look-up has an old hash. Any hash is safe to read, and that face has no move to close."""
    passing = 0
    for axis in range(3):
        hashed = frames[frame + INVERSE_HASHES + first + axis]
        passing += (not unset_bits(keys, hashed) & pattern_at(keys, hashed, depth)) << 3 * (first + axis)
    return passing


@inline
def ask_for_cubes(data: H48Data, parents: Array, parent: int, frames: Array, frame: int) -> None:
    keys, turns, left = data.keys, raw(data.turns), moves_left(parents[parent]) - 1
    moves, kept = (
        frames[frame + OPEN_MOVES] * (left <= keys.depth),
        COSET_BYTES if left > keys.whole_depth else -1,
    )
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        found = (
            raw(keys.classes)[
                corner_index(times_corners(parents[parent + CUBE + 2], turns[move * MOVE_WORDS + 2]))
            ]
            + 0
        )
        edges = times_edges(load(parents, parent + CUBE), load(turns, move * MOVE_WORDS))
        hashed = frames[frame + CUBE_HASHES + move] = hash_of(seen_under(keys, edges, found), found, kept)
        prefetch(keys.table, word_place(keys, hashed))


@inline
def judge_cubes(data: H48Data, parents: Array, parent: int, frames: Array, frame: int) -> None:
    keys, left, failing = data.keys, moves_left(parents[parent]) - 1, 0
    moves = frames[frame + OPEN_MOVES] * (left <= keys.depth)
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        hashed = frames[frame + CUBE_HASHES + move]
        failing |= (unset_bits(keys, hashed) & pattern_at(keys, hashed, left) != 0) << move
    frames[frame + OPEN_MOVES] &= ~failing


@inline
def push_children(
    data: H48Data, parents: Array, parent: int, width: int, frames: Array, frame: int, stack: Array, top: int
) -> int:
    turns, moves, own = raw(data.turns), frames[frame + OPEN_MOVES], parents[parent] >> OWN_SHIFT
    while moves:
        move, child = lowest_bit(moves), top * width
        moves &= moves - 1
        state = raw(data.automaton)[(own & 255) * ROW + move]
        looked_up = coset_estimate(data.keys, frames[frame + INVERSE_HASHES + move // 3])
        estimate = own >> 8 if HALF_TURNS >> move & 1 else looked_up
        push_child(data, parents, parent, stack, child, width, move, state | estimate << 8)
        _store_product(parents, parent + CUBE, turns, move * MOVE_WORDS, stack, child + CUBE)
        _store_product(
            turns, move * MOVE_WORDS + CUBE_WORDS, parents, parent + INVERSE, stack, child + INVERSE
        )
        top += moves_left(stack[child]) > 0 or (is_solved(stack, child) and data.may_end >> state & 1 > 0)
    return top


@inline
def _store_product(firsts: Array, first: int, seconds: Array, second: int, target: Array, at: int) -> None:
    edges = times_edges(load(firsts, first), load(seconds, second))
    target[at], target[at + 1] = word_of(edges, 0), word_of(edges, 1)
    target[at + 2] = word_of(times_corners(firsts[first + 2], seconds[second + 2]), 0)
