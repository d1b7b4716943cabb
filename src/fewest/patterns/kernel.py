"""Expands a block of positions of any problem, under the highest of its look-ups.

    word 0      the engine's 32 bits | the pruning automaton's state
    word 1      the count of gaps.py (32 bits) | a bit for each view that is ruled out
    then        the placement: a byte for each point of the goal, telling where it is
    then        its inverse if that is needed, and one byte more for a point that never moves
    then        the engine's path

A child is only a *candidate* until it has passed every look-up, and each look-up sees just the survivors of the
one before. Estimates from inverses may differ widely between neighbours, so one that is far too high also
rules out the child's siblings.

Where any of several goals will do, each *view* has look-ups of its own. A child stays if it passes all of one view's.
"""

from typing import NamedTuple

from fewest.compiled.hashing import hash_words
from fewest.compiled.intrinsics import raw, raw_bytes
from fewest.compiled.policy import implements, inline
from fewest.compiled.vectors import load, shuffle
from fewest.engine.ida import nodes
from fewest.engine.ida.nodes import (
    ANY_MOVE,
    LARGEST_BLOCK,
    OWN_SHIFT,
    moves_left,
    prefetch_each,
    push_child,
    spend,
)
from fewest.groups.painting import KINDS, PAINTING, painted_rank
from fewest.groups.projection import POINTS, Ranking
from fewest.groups.ranking import rank
from fewest.model.arrays import Array
from fewest.model.kernel import NO_SOLUTION
from fewest.patterns.conditions import OUTSIDE, PointConditions
from fewest.patterns.gaps import Gaps, are_counted, count_gaps, gained_gaps
from fewest.tables.breadth_first import UNREACHED

GAPS, PLACEMENT = 1, 2
VIEWS_SHIFT = 32
CLOSED, CANDIDATE = 0, LARGEST_BLOCK
"""Columns of the scratch space: by parent the faces ruled out, and the candidates. Two more are as long as the latter:
the candidates' entries, and by parent and move the views that are passed."""

ACTION_SHIFT, PARENT_SHIFT = 16, 8
"""A candidate is its action, its parent and its move. An *action* is a move in a context."""

ALL_FACES = -1
GAP_WEIGHT, APPRAISED_LOOKUPS = 8, 24


class PatternData(NamedTuple):
    ranking: Ranking  # A projection for each look-up.
    paintings: Array  # And a quicker form of it, where there is one.
    subset_ranks: Array
    tables: Array
    starts: Array  # By look-up: where its table starts.
    meanings: Array  # See tables/axes.py.
    meaning_starts: Array  # By look-up and move.
    inverted: Array  # By look-up: whether it looks up the inverse.
    first_lookups: Array  # By view, and lastly their number.
    inverses: Array  # By action and point.
    permutations: Array
    # By word and two points: a bit for each alternative in which the first may end at the second.
    fits: Array
    hashes: Array  # By two points: a random word, the same for points that are alike. Empty if none are.
    gaps: Gaps
    faces: Array  # By move: a bit that it shares only with moves that are one move away. Bit 0 is no face.
    automaton: Array
    contexts: Array  # By state of the automaton: the first action of its context.
    costs: Array  # By move.
    conditions: PointConditions
    unit: int  # What 1 in a table stands for.
    least_cost: int
    is_varied: int  # See variant.py. The moves left are then the cost left.
    no_move: int  # The action that does nothing.
    blank: int
    rounds: int
    size: int  # How many points there are.
    views: int
    fit_words: int
    inverse: int  # The byte at which the inverse starts.
    inverse_points: int  # 0 if nothing reads the inverse.
    words: int
    branching: int
    scratch_words: int
    move_bits: int = 8
    bound_step: int = 1


class Block(NamedTuple):
    """What every pass over a block of parents works on."""

    parents: Array
    state: Array  # The same as bytes.
    size: int
    width: int
    columns: Array
    entries: int  # Where those two columns start.
    passed: int


def scratch_words(moves: int) -> int:
    return CANDIDATE + 3 * (LARGEST_BLOCK * moves + 1)


@inline
def parent_of(candidate: int) -> int:
    return candidate >> PARENT_SHIFT & 255


@inline
def is_solved(data: PatternData, state: Array, node: int) -> bool:
    for word in range(data.fit_words):
        alternatives, point = -1, 0
        while alternatives and point < data.size:
            alternatives &= data.fits[word, point, state[8 * (node + PLACEMENT) + point]]
            point += 1
        if alternatives:
            return True
    return False


@inline
def entry_after(data: PatternData, lookup: int, state: Array, node: int, action: int) -> int:
    if raw(data.inverted)[lookup]:
        number = rank(
            data.ranking, lookup, raw(data.permutations), action * POINTS, state, 8 * node + data.inverse
        )
    else:
        number = rank(
            data.ranking, lookup, state, 8 * (node + PLACEMENT), raw(data.inverses), action * POINTS
        )
    return raw(data.starts)[lookup] + number


@inline
def bounds_at(data: PatternData, lookup: int, move: int, entry: int) -> tuple[int, int]:
    """For the child of a move: its estimate, and the distance of its pattern, which may be less."""
    start = raw(data.meaning_starts)[lookup * data.branching + move]
    both = raw(data.meanings)[start + raw(data.tables)[entry]] + 0
    return both & 255, both >> 8


@implements(nodes.plant_root, PatternData)
def plant_root(data: PatternData, position: Array, node: Array) -> int:
    for word in range(data.words):
        node[word] = 0
    node[0] = position[data.blank] << OWN_SHIFT if data.blank >= 0 else 0
    state = raw_bytes(node)
    for point in range(data.size):
        state[8 * PLACEMENT + point] = position[point]
    if data.inverse_points:
        for point in range(data.size):
            state[data.inverse + position[point]] = point
        state[data.inverse + data.size] = data.size
    node[GAPS] = count_gaps(data.gaps, state, data.inverse, data.size)
    least, nearest = max(node[GAPS], data.least_cost * (not is_solved(data, state, 0))), NO_SOLUTION
    for view in range(data.views):
        if position[data.size + view]:  # Its tables have no entry for this position.
            node[GAPS] |= 1 << VIEWS_SHIFT + view
            continue
        bound = least
        for lookup in range(data.first_lookups[view], data.first_lookups[view + 1]):
            value = bounds_at(data, lookup, 0, entry_after(data, lookup, state, 0, data.no_move))[1]
            bound = max(bound, NO_SOLUTION if value == UNREACHED else value * data.unit)
        nearest = min(nearest, bound)
    return nearest


@implements(nodes.expand, PatternData)
def expand(
    data: PatternData,
    words: Array,
    count: int,
    width: int,
    only: int,
    stack: Array,
    top: int,
    scratch: Array,
) -> tuple[int, int]:
    parents, columns, views = raw(words), raw(scratch), data.views
    entries = CANDIDATE + LARGEST_BLOCK * data.branching + 1
    passed, generated = 2 * entries - CANDIDATE, 0
    block = Block(parents, raw_bytes(words), count, width, columns, entries, passed)
    for place in range(count * data.branching if views > 1 else 0):
        columns[passed + place] = 0
    for view in range(views):
        for parent in range(count):
            columns[CLOSED + parent] = ALL_FACES * (parents[parent * width + GAPS] >> VIEWS_SHIFT + view & 1)
        for turn in range(data.rounds if only == ANY_MOVE else 1):
            first, end = (turn, data.branching) if only == ANY_MOVE else (only, only + 1)
            alive = list_moves(data, block, first, end)
            alive = keep_possible(data, block, alive) if data.is_varied else alive
            generated += alive
            if are_counted(data.gaps):
                alive = keep_by_gaps(data, block, alive)
            for lookup in range(raw(data.first_lookups)[view], raw(data.first_lookups)[view + 1]):
                if not alive:
                    break
                locate_entries(data, block, lookup, alive)
                prefetch_each(data.tables, columns, entries, entries + alive, 0)
                if data.is_varied:
                    alive = keep_within_cost(data, block, alive)
                else:
                    alive = keep_within_bound(data, block, lookup, alive)
            if views > 1:
                note_passing(data, block, view, alive)
                is_last = view == views - 1 and (only != ANY_MOVE or turn == data.rounds - 1)
                alive = list_passing(data, block) if is_last else 0
            top = push_survivors(data, block, alive, stack, top)
    return top, generated


@implements(nodes.appraise, PatternData)
def appraise(data: PatternData, words: Array, at: int) -> tuple[int, int]:
    state, least = raw_bytes(words), NO_SOLUTION
    for view in range(data.views):
        if not words[at + GAPS] >> VIEWS_SHIFT + view & 1:
            total, first = GAP_WEIGHT * (words[at + GAPS] & (1 << VIEWS_SHIFT) - 1), data.first_lookups[view]
            for lookup in range(first, min(data.first_lookups[view + 1], first + APPRAISED_LOOKUPS)):
                total += raw(data.tables)[entry_after(data, lookup, state, at, data.no_move)]
            least = min(least, total)
    # A beam would soon be full of positions that differ only in what the goal does not tell apart.
    hashed = 0 if len(data.hashes) else hash_words(words, at + PLACEMENT, at + (data.inverse >> 3))
    for point in range(len(data.hashes)):
        hashed += data.hashes[point, state[8 * (at + PLACEMENT) + point]]
    return least or int(not is_solved(data, state, at)), hashed


@inline
def as_candidate(data: PatternData, block: Block, parent: int) -> int:
    """That of the parent's move 0. Each further move adds 1 to the move and to the action."""
    return (
        raw(data.contexts)[block.parents[parent * block.width] >> OWN_SHIFT] << ACTION_SHIFT
        | parent << PARENT_SHIFT
    )


@inline
def list_moves(data: PatternData, block: Block, first: int, end: int) -> int:
    parents, count, width, columns = block.parents, block.size, block.width, block.columns
    automaton, faces, listed = raw(data.automaton), raw(data.faces), 0
    for parent in range(count):
        row, closed = (parents[parent * width] >> OWN_SHIFT) * data.branching, columns[CLOSED + parent]
        base, move = as_candidate(data, block, parent), end if closed == ALL_FACES else first
        while move < end:
            columns[CANDIDATE + listed] = base + (move << ACTION_SHIFT | move)
            listed += (automaton[row + move] >= 0) & (closed & (faces[move] | 1) == 0)
            move += data.rounds
    return listed


@inline
def note_passing(data: PatternData, block: Block, view: int, alive: int) -> None:
    columns, passed = block.columns, block.passed
    for place in range(alive):
        candidate = columns[CANDIDATE + place]
        columns[passed + parent_of(candidate) * data.branching + (candidate & 255)] |= 1 << view


@inline
def list_passing(data: PatternData, block: Block) -> int:
    count, columns, passed = block.size, block.columns, block.passed
    listed = 0
    for parent in range(count):
        base = as_candidate(data, block, parent)
        for move in range(data.branching):
            columns[CANDIDATE + listed] = base + (move << ACTION_SHIFT | move)
            listed += columns[passed + parent * data.branching + move] != 0
    return listed


@inline
def gaps_after(data: PatternData, block: Block, node: int, move: int) -> int:
    return block.parents[node + GAPS] + gained_gaps(data.gaps, block.state, 8 * node + data.inverse, move)


@inline
def keep_by_gaps(data: PatternData, block: Block, alive: int) -> int:
    parents, width, columns = block.parents, block.width, block.columns
    kept = 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        node = parent_of(candidate) * width
        kept += gaps_after(data, block, node, candidate & 255) < moves_left(parents[node])
    return kept


@inline
def locate_entries(data: PatternData, block: Block, lookup: int, alive: int) -> None:
    parents, state, width = block.parents, block.state, block.width
    columns, entries = block.columns, block.entries
    if raw(data.paintings)[lookup * PAINTING + KINDS]:
        for place in range(alive):
            candidate = columns[CANDIDATE + place]
            points = shuffle(
                load(parents, parent_of(candidate) * width + (data.inverse >> 3)),
                load(raw(data.permutations), (candidate >> ACTION_SHIFT) * POINTS),
            )
            number = painted_rank(data.paintings, lookup * PAINTING, data.subset_ranks, points)
            columns[entries + place] = raw(data.starts)[lookup] + number
        return
    for place in range(alive):
        candidate = columns[CANDIDATE + place]
        columns[entries + place] = entry_after(
            data, lookup, state, parent_of(candidate) * width, candidate >> ACTION_SHIFT
        )


@inline
def keep_within_bound(data: PatternData, block: Block, lookup: int, alive: int) -> int:
    parents, width, columns, entries = block.parents, block.width, block.columns, block.entries
    kept = 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        parent = parent_of(candidate)
        estimate, distance = bounds_at(data, lookup, candidate & 255, columns[entries + place])
        left, face = moves_left(parents[parent * width]), raw(data.faces)[candidate & 255]
        closed = columns[CLOSED + parent] = (
            columns[CLOSED + parent] | face * (distance > left) | ALL_FACES * (distance > left + 1)
        )
        kept += (estimate < left) & (closed & (face | 1) == 0)
    return kept


@inline
def keep_possible(data: PatternData, block: Block, alive: int) -> int:
    columns, conditions, kept = block.columns, data.conditions, 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        node, move = parent_of(candidate) * block.width, candidate & 255
        bits = conditions.fixed[move] if len(conditions.fixed) else 0
        for number in range(len(conditions.watched)):
            point = raw(conditions.watched)[number]
            at = block.state[8 * (node + PLACEMENT) + point]
            bits |= raw(conditions.block_bits)[point] & raw(conditions.sides)[move * data.size + at]
            bits |= raw(conditions.illegal)[point * data.size + raw(data.inverses)[move * POINTS + at]]
        kept += (bits & bits >> OUTSIDE == 0) & (raw(data.costs)[move] <= moves_left(block.parents[node]))
    return kept


@inline
def keep_within_cost(data: PatternData, block: Block, alive: int) -> int:
    columns, kept = block.columns, 0
    for place in range(alive):
        candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
        total = (
            raw(data.costs)[candidate & 255] + data.unit * raw(data.tables)[columns[block.entries + place]]
        )
        kept += total <= moves_left(block.parents[parent_of(candidate) * block.width])
    return kept


@inline
def push_survivors(data: PatternData, block: Block, alive: int, stack: Array, top: int) -> int:
    parents, state, width = block.parents, block.state, block.width
    columns, passed = block.columns, block.passed
    children, after = raw(stack), raw_bytes(stack)
    inverses, permutations = raw(data.inverses), raw(data.permutations)
    for place in range(alive):
        candidate, child = columns[CANDIDATE + place], top * width
        node, move, action = parent_of(candidate) * width, candidate & 255, candidate >> ACTION_SHIFT
        next_state = raw(data.automaton)[(parents[node] >> OWN_SHIFT) * data.branching + move]
        push_child(data, parents, node, children, child, width, move, next_state)
        if are_counted(data.gaps):
            children[child + GAPS] = gaps_after(data, block, node, move)
        if data.views > 1:
            children[child + GAPS] = (
                ~columns[passed + parent_of(candidate) * data.branching + move] << VIEWS_SHIFT
            )
        for point in range(8 * PLACEMENT, 8 * PLACEMENT + data.size):
            after[8 * child + point] = inverses[action * POINTS + state[8 * node + point]]
        for point in range(data.inverse_points):
            after[8 * child + data.inverse + point] = state[
                8 * node + data.inverse + permutations[action * POINTS + point]
            ]
        if data.is_varied:
            spend(children, child, raw(data.costs)[move], is_solved(data, after, child))
        top += moves_left(children[child]) > 0 or is_solved(data, after, child)
    return top
