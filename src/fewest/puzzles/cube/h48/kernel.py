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
from fewest.engine.ida.nodes import (
    ANY_MOVE,
    DEPTH_SHIFT,
    FIELD,
    OWN_SHIFT,
    moves_left,
    prefetch_each,
    push_child,
)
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
QUARTER_TURNS, HALF_TURNS = 0o111_111_111, 0o222_222_222
SOLVED_LOW, SOLVED_HIGH, SOLVED_CORNERS = pack(IDENTITY).tolist()

INDEX_BITS, SLICE_SHARES, SYMMETRY_ROW = 21, 2 * 7 * 64, 10
GROUP = 16
"""Parents go through each stage so many at a time, while the words of the group before are on their way from memory."""

# Each parent in flight has a frame of the scratch space: its moves that are still open, and its look-ups, by face
# for the inverses and by move for the cubes. A look-up is the index of its corners at first, and then its hash.
OPEN_MOVES, INVERSES, CUBES, FRAME = 0, 1, 10, 40
FRAMES = 4 * GROUP
WANTED = FRAMES * FRAME
"""After the frames come the places of the words that are to be prefetched."""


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
    scratch_words: int = WANTED + GROUP * FRAME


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
        estimate, whole = coset_estimate(keys, hash_of(seen, found, COSET_BYTES)), hash_of(seen, found, -1)
        bound = max(bound, estimate)
        while bound <= keys.whole_depth and unset_bits(keys, whole) & pattern_at(keys, whole, bound):
            bound += 1
    node[0] = estimate << OWN_SHIFT + 8
    return bound + (data.bound_step - 1 & (bound ^ position[0]))


@implements(nodes.expand, H48Data)
def expand(
    data: H48Data, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    """Three groups are at different stages, so that computing and waiting for memory overlap."""
    parents, frames, generated = raw(block), raw(scratch), 0
    for first in range(0, count + 2 * GROUP, GROUP):
        newest, middle = _group(first, count), _group(first - GROUP, count)
        oldest = _group(first - 2 * GROUP, count)
        for number in newest:
            parent = number * width
            moves = raw(data.allowed)[parents[parent] >> OWN_SHIFT & 255] & (
                -1 if only == ANY_MOVE else 1 << only
            )
            generated += popcount(moves)
            if only == ANY_MOVE and len(data.scores):
                add_score(data, parents, parent)
            index_inverses(data, parents[parent + INVERSE + 2], moves, frames, _frame(number))
        for number in middle:
            judge_inverses(data, parents, number * width, frames, _frame(number))
            index_cubes(data, parents, number * width, frames, _frame(number))
        wanted = WANTED
        for number in newest:
            wanted = hash_inverses(
                data, load(parents, number * width + INVERSE), frames, _frame(number), wanted
            )
        for number in middle:
            wanted = hash_cubes(data, parents, number * width, frames, _frame(number), wanted)
        prefetch_each(data.keys.table, frames, WANTED, wanted, 0)
        for number in oldest:
            judge_cubes(data, parents, number * width, frames, _frame(number))
            top = push_children(data, parents, number * width, width, frames, _frame(number), raw(stack), top)
    return top, generated


@inline
def _group(first: int, count: int) -> range:
    return range(max(first, 0), min(first + GROUP, count))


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
def index_inverses(data: H48Data, corners: int, moves: int, frames: Array, frame: int) -> None:
    shares, first_three, last_three = raw(data.index_shares), 0, 0
    for slot in range(7):
        at = 2 * (64 * slot + (corners >> 8 * slot & 255))
        first_three, last_three = first_three + shares[at], last_three + shares[at + 1]
    frames[frame + OPEN_MOVES] = moves
    index_three(data.keys, first_three, frames, frame + INVERSES)
    index_three(data.keys, last_three, frames, frame + INVERSES + 3)
    if moves >> FACE_MOVES:
        slices = 0
        for slot in range(7):
            slices += shares[SLICE_SHARES + 64 * slot + (corners >> 8 * slot & 255)]
        index_three(data.keys, slices, frames, frame + INVERSES + 6)


@inline
def index_three(keys: Filter, indexes: int, frames: Array, at: int) -> None:
    for axis in range(3):
        index = frames[at + axis] = indexes >> axis * INDEX_BITS & (1 << INDEX_BITS) - 1
        prefetch(keys.classes, index)


@inline
def hash_inverses(data: H48Data, edges: Vector, frames: Array, frame: int, wanted: int) -> int:
    keys, symmetries, moves = data.keys, raw(data.turned_symmetries), frames[frame + OPEN_MOVES]
    faces = (moves | moves >> 2) & QUARTER_TURNS
    while faces:
        face = lowest_bit(faces) * 11 >> 5  # That divides by 3.
        faces &= faces - 1
        found = raw(keys.classes)[frames[frame + INVERSES + face]] + 0
        row = 2 * SYMMETRY_ROW * (found & SYMMETRY)
        seen = times_edges(times_edges(load(symmetries, row + 2 + 2 * face), edges), load(symmetries, row))
        hashed = frames[frame + INVERSES + face] = hash_of(seen, found, -1)
        frames[wanted] = word_place(keys, hashed)
        wanted += 1
    return wanted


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
    """A face without a look-up has no hash. Any number is safe to read as one, and that face has no move to close."""
    passing = 0
    for axis in range(3):
        hashed = frames[frame + INVERSES + first + axis]
        passing += (not unset_bits(keys, hashed) & pattern_at(keys, hashed, depth)) << 3 * (first + axis)
    return passing


@inline
def index_cubes(data: H48Data, parents: Array, parent: int, frames: Array, frame: int) -> None:
    moves = frames[frame + OPEN_MOVES] * (moves_left(parents[parent]) <= data.keys.depth + 1)
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        corners = times_corners(parents[parent + CUBE + 2], raw(data.turns)[move * MOVE_WORDS + 2])
        index = frames[frame + CUBES + move] = corner_index(corners)
        prefetch(data.keys.classes, index)


@inline
def hash_cubes(data: H48Data, parents: Array, parent: int, frames: Array, frame: int, wanted: int) -> int:
    keys, turns, left = data.keys, raw(data.turns), moves_left(parents[parent]) - 1
    moves = frames[frame + OPEN_MOVES] * (left <= keys.depth)
    kept = COSET_BYTES if left > keys.whole_depth else -1
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        found = raw(keys.classes)[frames[frame + CUBES + move]] + 0
        edges = times_edges(load(parents, parent + CUBE), load(turns, move * MOVE_WORDS))
        hashed = frames[frame + CUBES + move] = hash_of(seen_under(keys, edges, found), found, kept)
        frames[wanted] = word_place(keys, hashed)
        wanted += 1
    return wanted


@inline
def judge_cubes(data: H48Data, parents: Array, parent: int, frames: Array, frame: int) -> None:
    keys, left, failing = data.keys, moves_left(parents[parent]) - 1, 0
    moves = frames[frame + OPEN_MOVES] * (left <= keys.depth)
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        hashed = frames[frame + CUBES + move]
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
        looked_up = coset_estimate(data.keys, frames[frame + INVERSES + move // 3])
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
