"""Expands a block of positions of any defined puzzle, under the highest of its look-ups.

    word 0      the engine's 32 bits | the pruning automaton's state
    word 1      the gaps, for pancakes
    then        the placement: a byte for each point of the goal, telling where it is
    then        its inverse, and one byte more for the plate under the pancakes
    then        the engine's path

A child is only a *candidate* until it has passed every look-up, and each look-up sees just the survivors of the
one before. Estimates from inverses may differ widely between neighbours, so one that is far too high also
data out the child's siblings.
"""

from typing import NamedTuple

from fewest.compiled.hashing import hash_words
from fewest.compiled.intrinsics import prefetch, raw, raw_bytes
from fewest.compiled.policy import implements, inline
from fewest.engine.ida import nodes
from fewest.engine.ida.nodes import ANY_MOVE, LARGEST_BLOCK, OWN_SHIFT, moves_left, push_child
from fewest.groups.projection import POINTS, Ranking
from fewest.groups.ranking import rank
from fewest.model.arrays import Array
from fewest.model.kernel import NO_SOLUTION
from fewest.tables.breadth_first import UNREACHED

GAPS, PLACEMENT = 1, 2
CLOSED, CANDIDATE = 0, LARGEST_BLOCK
"""Columns of the scratch space: by parent the faces ruled out; by candidate its parent and move, then its entry."""

ALL_FACES = -1
GAP_WEIGHT, APPRAISED_LOOKUPS = 8, 12


class PatternData(NamedTuple):
    ranking: Ranking  # A projection for each look-up.
    tables: Array
    starts: Array  # By look-up: where its table starts.
    inverted: Array  # By look-up: whether it looks up the inverse.
    inverses: Array  # By move and point, and lastly for no move.
    permutations: Array
    colours: Array
    flips: Array  # By move: the points that it reverses, if gaps are counted.
    faces: Array  # By move: a bit that it shares only with moves that are one move away. Bit 0 is no face.
    automaton: Array
    rounds: int
    points: int
    inverse: int  # The byte at which the inverse starts.
    inverse_points: int  # 0 if nothing reads the inverse.
    words: int
    branching: int
    scratch_words: int
    move_bits: int = 8
    bound_step: int = 1


@inline
def is_gap(one: int, other: int) -> int:
    return int((one + 1 != other) & (other + 1 != one))


@inline
def is_solved(data: PatternData, state: Array, node: int) -> bool:
    colours, solved = raw(data.colours), True
    for point in range(data.points):
        solved &= colours[state[8 * (node + PLACEMENT) + point]] == colours[point]
    return solved


@inline
def entry_after(data: PatternData, lookup: int, state: Array, node: int, move: int) -> int:
    if raw(data.inverted)[lookup]:
        number = rank(
            data.ranking, lookup, raw(data.permutations), move * POINTS, state, 8 * node + data.inverse
        )
    else:
        number = rank(data.ranking, lookup, state, 8 * (node + PLACEMENT), raw(data.inverses), move * POINTS)
    return raw(data.starts)[lookup] + number


@implements(nodes.plant_root, PatternData)
def plant_root(data: PatternData, position: Array, node: Array) -> int:
    for word in range(data.words):
        node[word] = 0
    state = raw_bytes(node)
    for point in range(data.points):
        state[8 * PLACEMENT + point] = position[point]
        state[data.inverse + position[point]] = point
    state[data.inverse + data.points] = data.points
    for point in range(data.points if data.flips[0] else 0):
        node[GAPS] += is_gap(state[data.inverse + point], state[data.inverse + point + 1])
    bound = max(node[GAPS], int(not is_solved(data, state, 0)))
    for lookup in range(len(data.starts)):
        value = data.tables[entry_after(data, lookup, state, 0, data.branching)] + 0
        bound = max(bound, NO_SOLUTION if value == UNREACHED else value)
    return bound


@implements(nodes.expand, PatternData)
def expand(
    data: PatternData,
    block: Array,
    count: int,
    width: int,
    only: int,
    stack: Array,
    top: int,
    scratch: Array,
) -> tuple[int, int]:
    parents, state, columns = raw(block), raw_bytes(block), raw(scratch)
    entries = CANDIDATE + (len(scratch) - CANDIDATE) // 2
    for parent in range(count):
        columns[CLOSED + parent] = 0
    generated = 0
    for turn in range(data.rounds if only == ANY_MOVE else 1):
        first, end = (turn, data.branching) if only == ANY_MOVE else (only, only + 1)
        alive = list_moves(data, parents, count, width, first, end, columns)
        generated += alive
        if data.flips[0]:
            alive = keep_by_gaps(data, parents, state, alive, width, columns)
        for lookup in range(len(data.starts)):
            if not alive:
                break
            locate_entries(data, lookup, state, alive, width, columns, entries)
            alive = keep_within_bound(data, parents, alive, width, columns, entries)
        top = push_survivors(data, parents, state, alive, width, columns, stack, top)
    return top, generated


@implements(nodes.appraise, PatternData)
def appraise(data: PatternData, words: Array, at: int) -> tuple[int, int]:
    state = raw_bytes(words)
    total = GAP_WEIGHT * words[at + GAPS]
    for lookup in range(min(len(data.starts), APPRAISED_LOOKUPS)):
        total += raw(data.tables)[entry_after(data, lookup, state, at, data.branching)]
    return total or int(not is_solved(data, state, at)), hash_words(
        words, at + PLACEMENT, at + (data.inverse >> 3)
    )


@inline
def list_moves(
    data: PatternData, parents: Array, count: int, width: int, first: int, end: int, columns: Array
) -> int:
    automaton, faces, listed = raw(data.automaton), raw(data.faces), 0
    for parent in range(count):
        row, closed, move = (
            (parents[parent * width] >> OWN_SHIFT) * data.branching,
            columns[CLOSED + parent],
            first,
        )
        while move < end:
            columns[CANDIDATE + listed] = parent << 8 | move
            listed += (automaton[row + move] >= 0) & (closed & (faces[move] | 1) == 0)
            move += data.rounds
    return listed


@inline
def gaps_after(data: PatternData, parents: Array, state: Array, node: int, move: int) -> int:
    """A flip changes only which pancake lies on the first that stays."""
    top = 8 * node + data.inverse
    stays = top + raw(data.flips)[move]
    return parents[node + GAPS] + is_gap(state[top], state[stays]) - is_gap(state[stays - 1], state[stays])


@inline
def keep_by_gaps(
    data: PatternData, parents: Array, state: Array, alive: int, width: int, columns: Array
) -> int:
    kept = 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        node = (candidate >> 8) * width
        kept += gaps_after(data, parents, state, node, candidate & 255) < moves_left(parents[node])
    return kept


@inline
def locate_entries(
    data: PatternData, lookup: int, state: Array, alive: int, width: int, columns: Array, entries: int
) -> None:
    for place in range(alive):
        candidate = columns[CANDIDATE + place]
        entry = columns[entries + place] = entry_after(
            data, lookup, state, (candidate >> 8) * width, candidate & 255
        )
        prefetch(data.tables, entry)


@inline
def keep_within_bound(
    data: PatternData, parents: Array, alive: int, width: int, columns: Array, entries: int
) -> int:
    kept = 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        parent = candidate >> 8
        excess = raw(data.tables)[columns[entries + place]] - moves_left(parents[parent * width])
        face = raw(data.faces)[candidate & 255]
        closed = columns[CLOSED + parent] = (
            columns[CLOSED + parent] | face * (excess > 0) | ALL_FACES * (excess > 1)
        )
        kept += (excess < 0) & (closed & (face | 1) == 0)
    return kept


@inline
def push_survivors(
    data: PatternData,
    parents: Array,
    state: Array,
    alive: int,
    width: int,
    columns: Array,
    stack: Array,
    top: int,
) -> int:
    children, after, inverses, permutations = (
        raw(stack),
        raw_bytes(stack),
        raw(data.inverses),
        raw(data.permutations),
    )
    for place in range(alive):
        candidate, child = columns[CANDIDATE + place], top * width
        node, move = (candidate >> 8) * width, candidate & 255
        next_state = raw(data.automaton)[(parents[node] >> OWN_SHIFT) * data.branching + move]
        push_child(data, parents, node, children, child, width, move, next_state)
        if data.flips[0]:
            children[child + GAPS] = gaps_after(data, parents, state, node, move)
        for point in range(8 * PLACEMENT, 8 * PLACEMENT + data.points):
            after[8 * child + point] = inverses[move * POINTS + state[8 * node + point]]
        for point in range(data.inverse_points):
            after[8 * child + data.inverse + point] = state[
                8 * node + data.inverse + permutations[move * POINTS + point]
            ]
        top += moves_left(children[child]) > 0 or is_solved(data, after, child)
    return top
