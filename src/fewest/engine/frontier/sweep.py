"""The compiled part of the search by layers, and what it asks of a puzzle.

A state is a few words of 63 bits. All states stand in one array, layer after layer. Moves cost 1 and can be undone, so
a child can only repeat a state of the last two layers or of its own. The hash table holds just those, and the states
themselves in place of their numbers. That is one trip to memory for a child where a `StateStore` makes two.

`data` is the kernel data: a named tuple of the puzzle's own arrays, which also has the fields of `LayerData`.
"""

from typing import Any, NamedTuple, Protocol

from numba import int64

from fewest.compiled.intrinsics import high_product, prefetch, raw
from fewest.compiled.policy import entry, helper, inline
from fewest.model.arrays import Array
from fewest.states.hash_table import MIXER

DEPTH, NEXT, TOP, HELD, FOUND, EXPANDED, GENERATED = range(7)
"""The places of `Work.tally`: the layer in hand, its next parent, the count of all states and of those in the table,
and a state at the goal or -1."""

PRUNED = 0
"""The kernel sets this place of its scratch space when it drops a child for its estimate."""

BATCH, AHEAD, SIEVE_WORDS, CACHED_WORDS = 512, 24, 64, 1 << 15
NO_LIMIT = 1 << 40


class LayerData(Protocol):
    @property
    def narrow(self) -> tuple[int, ...]:
        """It has an item if a state is one word. Its length is part of its type, so that case compiles apart."""

    @property
    def words(self) -> int: ...

    @property
    def branching(self) -> int: ...

    @property
    def scratch_words(self) -> int:
        """Working space for `add_children`. It starts as zeros."""


def add_children(
    data: Any, states: Array, at: int, left: int, children: Array, top: int, scratch: Array
) -> int:
    """Write from word `top` the children of the state at word `at` whose estimates are at most `left`.

    Return the new top. Estimates must be admissible, and change by at most 1 in a move.
    """
    raise NotImplementedError("a compiled kernel supplies this")


class Work(NamedTuple):
    states: Array
    starts: Array  # By depth: the number of the layer's first state.
    table: Array  # A slot is 0, or a state with its first word inverted.
    children: Array
    scratch: Array
    goal: Array
    tally: Array


@inline
def words_of(data: Any) -> int:
    return 1 if len(data.narrow) else data.words


@inline
def _hash(states: Array, at: int, words: int) -> int:
    mixed = 0
    for word in range(words):
        mixed = (mixed ^ states[at + word]) * MIXER
        mixed ^= mixed >> 32
    return mixed * MIXER


@inline
def _are_equal(one: Array, at: int, other: Array, other_at: int, first: int, words: int) -> bool:
    difference = 0
    for word in range(first, words):
        difference |= one[at + word] ^ other[other_at + word]
    return difference == 0


@helper
def _expand(data: Any, work: Work, begin: int, end: int, left: int, enough: int) -> tuple[int, int]:
    """Return the first parent that is left, and the count of children."""
    words, top = words_of(data), 0
    while begin < end and top < enough * words:
        top = add_children(data, work.states, begin * words, left, work.children, top, work.scratch)
        begin += 1
    return begin, top // words


@inline
def _prefetch_slot(table: Array, low: int, high: int, slot: int, words: int) -> None:
    prefetch(table, (slot if low <= slot < high else low) * words)


@helper
def _enter(
    data: Any, whole: Array, low: int, high: int, given: Array, count: int, kept: Array, top: int
) -> int:
    """Enter those of the given states whose slots lie from `low` to `high`, and append the new ones to `kept`.

    Threads that each have their own stretch of slots need no locks.
    """
    words, table, states, new = words_of(data), raw(whole), raw(given), raw(kept)
    slots = len(whole) // words
    is_large = len(whole) > CACHED_WORDS
    for number in range(min(AHEAD, count) * is_large):
        _prefetch_slot(table, low, high, high_product(_hash(states, number * words, words), slots), words)
    for number in range(count):
        if is_large and number + AHEAD < count:
            ahead = high_product(_hash(states, (number + AHEAD) * words, words), slots)
            _prefetch_slot(table, low, high, ahead, words)
        at = number * words
        slot = high_product(_hash(states, at, words), slots)
        if low <= slot < high:
            while (table[slot * words] != 0) & (
                (table[slot * words] != ~states[at])
                | (not _are_equal(table, slot * words, states, at, 1, words))
            ):
                slot = slot + 1 if slot + 1 < high else low
            is_new = table[slot * words] == 0
            for word in range(words):
                table[slot * words + word] = states[at + word]
                if len(kept):
                    new[top * words + word] = states[at + word]
            table[slot * words] = ~states[at]
            top += is_new
    return top


@inline
def _first_goal(data: Any, work: Work, begin: int, end: int) -> int:
    words, states, goal = words_of(data), raw(work.states), raw(work.goal)
    for number in range(begin, end):
        difference = 0
        for word in range(words):
            difference |= states[number * words + word] & goal[word] ^ goal[words + word]
        if not difference:
            return number
    return -1


@entry
def advance(data: Any, work: Work, bound: int, last: int, widest: int, budget: int, most_held: int) -> None:
    """Go on until layer `last` is whole, a new layer has the goal or none or over `widest` states, `budget` states
    are expanded, or room is short."""
    tally, starts, words = work.tally, work.starts, words_of(data)
    room = BATCH + data.branching + 1
    while tally[FOUND] < 0 and tally[DEPTH] < last and starts[tally[DEPTH]] < starts[tally[DEPTH] + 1]:
        depth, end = tally[DEPTH], starts[tally[DEPTH] + 1]
        if tally[NEXT] == end:
            tally[DEPTH], starts[depth + 2] = depth + 1, tally[TOP]
            tally[FOUND] = _first_goal(data, work, end, tally[TOP])
            continue
        is_full = tally[HELD] + room > most_held or (tally[TOP] + room) * words > len(work.states)
        if is_full or end - starts[depth] > widest or budget <= 0:
            return
        after, count = _expand(data, work, tally[NEXT], end, bound - depth - 1, int64(BATCH))
        slots = len(work.table) // words
        top = _enter(data, work.table, int64(0), slots, work.children, count, work.states, tally[TOP])
        budget -= after - tally[NEXT]
        tally[EXPANDED] += after - tally[NEXT]
        tally[GENERATED] += count
        tally[HELD] += top - tally[TOP]
        tally[NEXT], tally[TOP] = after, top


@entry
def expand(data: Any, work: Work, begin: int, end: int, left: int) -> int:
    return _expand(data, work, begin, end, left, int64(NO_LIMIT))[1]


@entry
def enter(data: Any, table: Array, low: int, high: int, given: Array, kept: Array, top: int) -> int:
    return _enter(data, table, low, high, given, len(given) // words_of(data), kept, top)


@entry
def walk_back(data: Any, work: Work, way: Array, depth: int, oldest: int, sieve: Array) -> None:
    """`way` has a state for each depth. From the one at `depth`, fill in a parent in each layer down to `oldest`.

    No state knows its parent, so each layer is looked through. A sieve of bits spares most of the comparing.
    """
    words, states, children = words_of(data), raw(work.states), raw(work.children)
    around = Work(way, work.starts, work.table, work.children, work.scratch, work.goal, work.tally)
    for layer in range(depth - 1, oldest - 1, -1):
        top = _expand(data, around, layer + 1, layer + 2, int64(NO_LIMIT), int64(NO_LIMIT))[1]
        for word in range(SIEVE_WORDS):
            sieve[word] = 0
        for child in range(top):
            hashed = children[child * words] * MIXER >> 52
            sieve[hashed >> 6 & SIEVE_WORDS - 1] |= 1 << (hashed & 63)
        number, is_parent = work.starts[layer] - 1, False
        while not is_parent and number + 1 < work.starts[layer + 1]:
            number += 1
            hashed = states[number * words] * MIXER >> 52
            for child in range(top * (raw(sieve)[hashed >> 6 & SIEVE_WORDS - 1] >> (hashed & 63) & 1)):
                is_parent |= _are_equal(states, number * words, children, child * words, 0, words)
        for word in range(words):
            way[layer * words + word] = states[number * words + word]
