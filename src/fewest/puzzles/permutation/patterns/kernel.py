"""Expands a block of positions of any defined puzzle, under the highest of its probes.

    word 0      the engine's 32 bits | the pruning automaton's state
    word 1      the gaps, for pancakes
    then        the placement: a byte for each point of the goal, telling where it is
    then        its inverse, and one byte more for the plate under the pancakes
    then        the engine's path

A child is only a *candidate* until it has passed every probe, and each probe sees just the survivors of the
one before. Estimates from inverses may differ widely between neighbours, so one that is far too high also
rules out the child's siblings.
"""

from typing import NamedTuple

from fewest.compiled.intrinsics import prefetch, raw, raw_bytes
from fewest.compiled.policy import implements, inline
from fewest.engine.ida import nodes
from fewest.tables.breadth_first import UNREACHED
from fewest.engine.ida.nodes import ANY_MOVE, LARGEST_BLOCK, OWN_SHIFT, hash_words, moves_left, push_child
from fewest.groups.projection import POINTS, Ranking
from fewest.groups.ranking import rank
from fewest.model.arrays import Array
from fewest.model.kernel import NO_SOLUTION

GAPS, PLACEMENT = 1, 2
CLOSED, CANDIDATE = 0, LARGEST_BLOCK
"""Columns of the scratch space: by parent the faces ruled out; by candidate its parent and move, then its entry."""

ALL_FACES = -1
GAP_WEIGHT, APPRAISED_PROBES = 8, 12


class PermutationRules(NamedTuple):
    ranking: Ranking  # A projection for each probe.
    tables: Array
    starts: Array  # By probe: where its table starts.
    inverted: Array  # By probe: whether it looks up the inverse.
    carries: Array  # By move and point, and lastly for no move.
    gathers: Array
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
def is_solved(rules: PermutationRules, state: Array, node: int) -> bool:
    colours, solved = raw(rules.colours), True
    for point in range(rules.points):
        solved &= colours[state[8 * (node + PLACEMENT) + point]] == colours[point]
    return solved


@inline
def entry_after(rules: PermutationRules, probe: int, state: Array, node: int, move: int) -> int:
    if raw(rules.inverted)[probe]:
        number = rank(
            rules.ranking, probe, raw(rules.gathers), move * POINTS, state, 8 * node + rules.inverse
        )
    else:
        number = rank(rules.ranking, probe, state, 8 * (node + PLACEMENT), raw(rules.carries), move * POINTS)
    return raw(rules.starts)[probe] + number


@implements(nodes.plant_root, PermutationRules)
def plant_root(rules: PermutationRules, position: Array, node: Array) -> int:
    for word in range(rules.words):
        node[word] = 0
    state = raw_bytes(node)
    for point in range(rules.points):
        state[8 * PLACEMENT + point] = position[point]
        state[rules.inverse + position[point]] = point
    state[rules.inverse + rules.points] = rules.points
    for point in range(rules.points if rules.flips[0] else 0):
        node[GAPS] += is_gap(state[rules.inverse + point], state[rules.inverse + point + 1])
    bound = max(node[GAPS], int(not is_solved(rules, state, 0)))
    for probe in range(len(rules.starts)):
        value = rules.tables[entry_after(rules, probe, state, 0, rules.branching)] + 0
        bound = max(bound, NO_SOLUTION if value == UNREACHED else value)
    return bound


@implements(nodes.expand, PermutationRules)
def expand(
    rules: PermutationRules,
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
    for turn in range(rules.rounds if only == ANY_MOVE else 1):
        first, end = (turn, rules.branching) if only == ANY_MOVE else (only, only + 1)
        alive = list_moves(rules, parents, count, width, first, end, columns)
        generated += alive
        if rules.flips[0]:
            alive = keep_by_gaps(rules, parents, state, alive, width, columns)
        for probe in range(len(rules.starts)):
            if not alive:
                break
            locate_entries(rules, probe, state, alive, width, columns, entries)
            alive = keep_within_bound(rules, parents, alive, width, columns, entries)
        top = push_survivors(rules, parents, state, alive, width, columns, stack, top)
    return top, generated


@implements(nodes.appraise, PermutationRules)
def appraise(rules: PermutationRules, words: Array, at: int) -> tuple[int, int]:
    state = raw_bytes(words)
    total = GAP_WEIGHT * words[at + GAPS]
    for probe in range(min(len(rules.starts), APPRAISED_PROBES)):
        total += raw(rules.tables)[entry_after(rules, probe, state, at, rules.branching)]
    return total or int(not is_solved(rules, state, at)), hash_words(
        words, at + PLACEMENT, at + (rules.inverse >> 3)
    )


@inline
def list_moves(
    rules: PermutationRules, parents: Array, count: int, width: int, first: int, end: int, columns: Array
) -> int:
    automaton, faces, listed = raw(rules.automaton), raw(rules.faces), 0
    for parent in range(count):
        row, closed, move = (
            (parents[parent * width] >> OWN_SHIFT) * rules.branching,
            columns[CLOSED + parent],
            first,
        )
        while move < end:
            columns[CANDIDATE + listed] = parent << 8 | move
            listed += (automaton[row + move] >= 0) & (closed & (faces[move] | 1) == 0)
            move += rules.rounds
    return listed


@inline
def gaps_after(rules: PermutationRules, parents: Array, state: Array, node: int, move: int) -> int:
    """A flip changes only which pancake lies on the first that stays."""
    top = 8 * node + rules.inverse
    stays = top + raw(rules.flips)[move]
    return parents[node + GAPS] + is_gap(state[top], state[stays]) - is_gap(state[stays - 1], state[stays])


@inline
def keep_by_gaps(
    rules: PermutationRules, parents: Array, state: Array, alive: int, width: int, columns: Array
) -> int:
    kept = 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        node = (candidate >> 8) * width
        kept += gaps_after(rules, parents, state, node, candidate & 255) < moves_left(parents[node])
    return kept


@inline
def locate_entries(
    rules: PermutationRules, probe: int, state: Array, alive: int, width: int, columns: Array, entries: int
) -> None:
    for place in range(alive):
        candidate = columns[CANDIDATE + place]
        entry = columns[entries + place] = entry_after(
            rules, probe, state, (candidate >> 8) * width, candidate & 255
        )
        prefetch(rules.tables, entry)


@inline
def keep_within_bound(
    rules: PermutationRules, parents: Array, alive: int, width: int, columns: Array, entries: int
) -> int:
    kept = 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        parent = candidate >> 8
        excess = raw(rules.tables)[columns[entries + place]] - moves_left(parents[parent * width])
        face = raw(rules.faces)[candidate & 255]
        closed = columns[CLOSED + parent] = (
            columns[CLOSED + parent] | face * (excess > 0) | ALL_FACES * (excess > 1)
        )
        kept += (excess < 0) & (closed & (face | 1) == 0)
    return kept


@inline
def push_survivors(
    rules: PermutationRules,
    parents: Array,
    state: Array,
    alive: int,
    width: int,
    columns: Array,
    stack: Array,
    top: int,
) -> int:
    children, after, carries, gathers = raw(stack), raw_bytes(stack), raw(rules.carries), raw(rules.gathers)
    for place in range(alive):
        candidate, child = columns[CANDIDATE + place], top * width
        node, move = (candidate >> 8) * width, candidate & 255
        next_state = raw(rules.automaton)[(parents[node] >> OWN_SHIFT) * rules.branching + move]
        push_child(rules, parents, node, children, child, width, move, next_state)
        if rules.flips[0]:
            children[child + GAPS] = gaps_after(rules, parents, state, node, move)
        for point in range(8 * PLACEMENT, 8 * PLACEMENT + rules.points):
            after[8 * child + point] = carries[move * POINTS + state[8 * node + point]]
        for point in range(rules.inverse_points):
            after[8 * child + rules.inverse + point] = state[
                8 * node + rules.inverse + gathers[move * POINTS + point]
            ]
        top += moves_left(children[child]) > 0 or is_solved(rules, after, child)
    return top
