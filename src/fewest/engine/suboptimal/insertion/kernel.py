"""Tries every macro at every place of a word, 64 places at a time.

An *arc* says that one piece's slot takes what lies at some point. A macro is a few arcs. For each arc, a row of 64
bytes tells what it would gain at each place, so adding up a macro's rows judges it at all of them at once. Only the
most promising insertions are then worked out exactly.

A state's *estimate* is the moves that 3-cycles would take to solve it. It and all gains are counted in `move_cost`ths
of a move.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry, helper, inline
from fewest.compiled.vectors import MATCHED, add_rows, lanes_above, load_row
from fewest.groups.words.algebra import NO_PRODUCT, Algebra, append, make_move
from fewest.model.arrays import END, Array

PLACES = MATCHED
START, PIECES, WAYS, WEIGHT, IS_DISTINCT, IN_CORE, FIRST_ARC = range(7)
"""The columns of `orbits`. The weight is the cost of one misplaced piece."""

MACRO, PLACE, LENGTH, ESTIMATE, UNSOLVED_CORE, HASH, FIELDS = range(7)
"""The columns of an insertion."""

CORE_GUARD = 60
NEARBY = 10
"""How many moves on each side of an insertion are looked at, to tell what cancels."""


class Insertions(NamedTuple):
    algebra: Algebra  # Of whole states.
    goal: Array
    homes: Array  # By colour: a point that has it in the goal.
    orbits: Array
    orbit_of: Array  # By point.
    mates: Array  # By point and twist: the point of the same piece that lies so far from it.
    arc_points: Array  # By arc: the first point of its piece, and the point that it takes from.
    arc_starts: Array  # By macro: where its part of `arcs` begins.
    arcs: Array
    word_starts: Array
    words: Array
    ends: Array  # By macro: its first move, its last, and its cost.
    move_cost: float


class Scratch(NamedTuple):
    state: Array
    slots: Array  # By point and place: where what lies there will be at the end of the word.
    now: Array
    spare: Array
    colours: Array  # By point and place: the colour that is there, and then the one that should be.
    gains: Array
    savings: Array  # By side, move and place.
    picks: Array
    counts: Array
    by_orbit: Array
    seen: Array
    word: Array


def scratch_for(data: Insertions, picks: int) -> Scratch:
    points = len(data.goal)
    return Scratch(
        state=np.empty(points, np.uint16),
        slots=np.zeros(points * PLACES, np.uint16),
        now=np.empty(points, np.uint16),
        spare=np.empty(2 * points, np.uint16),
        colours=np.empty(2 * points * PLACES, np.uint16),
        gains=np.empty(len(data.arc_points) * PLACES, np.int8),
        savings=np.empty(2 * len(data.algebra.orders) * PLACES, np.int8),
        picks=np.empty((4 * picks + PLACES, 3), np.int64),
        counts=np.empty(256, np.int64),
        by_orbit=np.empty((len(data.orbits), 3), np.int64),
        seen=np.zeros(points, np.uint8),
        word=np.empty(2 * NEARBY + np.diff(data.word_starts).max(initial=0), np.uint8),
    )


@helper
def _judge(data: Insertions, orbit: int, state: Any, seen: Any) -> tuple[int, int]:
    """An orbit's estimate, and whether it is an unsolved part of the core.

    A cycle of an even number of pieces costs more than one of one piece less, and so does a cycle with a twist.
    """
    start, pieces, ways = data.orbits[orbit, START], data.orbits[orbit, PIECES], data.orbits[orbit, WAYS]
    goal, homes, mates, halves = raw(data.goal), raw(data.homes), data.mates, 0
    if not data.orbits[orbit, IS_DISTINCT]:
        for piece in range(pieces):
            halves += 2 * (state[start + piece * ways] != goal[start + piece * ways])
    else:
        for point in range(start, start + pieces * ways):
            seen[point] = 0
        for piece in range(pieces):
            first = point = start + piece * ways
            size = 0
            while not seen[point]:
                for way in range(ways):
                    seen[mates[point, way]] = 1
                point, size = homes[state[point]], size + 1
            if size:
                halves += 2 * (size - size % 2) + (point != first) * (1 + 2 * (size % 2))
    return (halves * data.orbits[orbit, WEIGHT] + 1) // 2, data.orbits[orbit, IN_CORE] * (halves > 0)


@entry
def begin(data: Insertions, work: Scratch, start: Array, word: Array, found: Array) -> None:
    """Play the word, and describe its end in `found`."""
    now, state = raw(work.now), raw(work.state)
    for point in range(len(start)):
        now[point] = point
    for move in word:
        make_move(data.algebra, now, int64(move), raw(work.spare))
    found[LENGTH], found[ESTIMATE], found[UNSOLVED_CORE], found[HASH] = len(word), 0, 0, 0
    for point in range(len(start)):
        state[point], work.spare[now[point]] = start[now[point]], point
        found[HASH] += data.algebra.salts[point] * state[point]
    for point in range(len(start)):
        now[point] = work.spare[point]
    for orbit in range(len(data.orbits)):
        estimate, unsolved = _judge(data, orbit, state, raw(work.seen))
        work.by_orbit[orbit, 0], work.by_orbit[orbit, 1] = estimate, unsolved
        found[ESTIMATE] += estimate
        found[UNSOLVED_CORE] += unsolved


@entry
def try_places(
    data: Insertions,
    work: Scratch,
    word: Array,
    first: int,
    end: int,
    guards: bool,
    parent: Array,
    found: Array,
) -> int:
    """Fill `found` with the best insertions from place `first` on, and return their number.

    It follows `begin`, or a call that stopped at `end`. If it `guards` the core, that should stay solved.
    """
    now, slots, places = raw(work.now), raw(work.slots), min(len(word) + 1 - first, PLACES)
    for place in range(end, first + places):
        for point in range(len(data.goal) if place >= first else 0):
            slots[point * PLACES + place - first] = now[point]
        if place < len(word):
            make_move(data.algebra, now, int64(word[place]), raw(work.spare))
    _fill_gains(data, work, guards)
    _fill_savings(data, work, word, first, places)
    count = _pick(data, work, -1 if places == PLACES else (1 << places) - 1, len(found))
    kept = 0
    for pick in range(count):
        macro, place = work.picks[pick, 0], work.picks[pick, 1]
        found[kept, MACRO], found[kept, PLACE] = macro, first + place
        _work_out(data, work, macro, place, parent, found[kept])
        if found[kept, ESTIMATE] < parent[ESTIMATE]:
            found[kept, LENGTH] = _length_with(data, work, word, macro, first + place)
            kept += 1
    return kept


@helper
def _fill_gains(data: Insertions, work: Scratch, guards: bool) -> None:
    points, slots, gains = len(data.goal), raw(work.slots), raw(work.gains)
    colours, state, goal = raw(work.colours), raw(work.state), raw(data.goal)
    wanted = points * PLACES
    for at in range(wanted):
        colours[at], colours[wanted + at] = state[slots[at]], goal[slots[at]]
    for orbit in range(len(data.orbits)):
        start, pieces, ways = data.orbits[orbit, START], data.orbits[orbit, PIECES], data.orbits[orbit, WAYS]
        weight = CORE_GUARD if guards and data.orbits[orbit, IN_CORE] else data.orbits[orbit, WEIGHT]
        twisted = weight * 3 // 4 * data.orbits[orbit, IS_DISTINCT]
        at = data.orbits[orbit, FIRST_ARC] * PLACES
        own = raw(work.savings)
        for piece in range(pieces):
            slot = start + piece * ways
            for place in range(PLACES):
                own[place] = weight * (
                    colours[slot * PLACES + place] == colours[wanted + slot * PLACES + place]
                )
            for source in range(slot + 1, slot + ways):
                for place in range(PLACES):
                    own[place] -= twisted * (
                        colours[source * PLACES + place] == colours[wanted + slot * PLACES + place]
                    )
            for source in range(start, start + pieces * ways):
                for place in range(PLACES):
                    is_right = colours[source * PLACES + place] == colours[wanted + slot * PLACES + place]
                    gains[at + place] = (weight if is_right else 0) - own[place]
                at += PLACES


@helper
def _fill_savings(data: Insertions, work: Scratch, word: Array, first: int, places: int) -> None:
    """What a macro saves if it starts with a move, or ends with it. More may cancel behind it, so it counts extra."""
    algebra, savings, moves = data.algebra, raw(work.savings), len(data.algebra.orders)
    merging, cancelling = min(int(data.move_cost + 0.5), 60), min(int(2.4 * data.move_cost + 0.5), 60)
    for side in range(2):
        for move in range(moves):
            for place in range(places):
                at, saving = first + place - 1 + side, 0
                while 0 <= at < len(word) and abs(at - first - place) < NEARBY:
                    product = algebra.products[word[at], move]
                    if product != NO_PRODUCT:
                        saving = cancelling if product == END else merging
                    if product != NO_PRODUCT or not algebra.commute[word[at], move]:
                        break
                    at += 2 * side - 1
                savings[(side * moves + move) * PLACES + place] = saving


@helper
def _pick(data: Insertions, work: Scratch, usable: int, most: int) -> int:
    """Leave the best in `picks`: those that gain something, and most for the moves that they add."""
    gains, savings, arcs, starts = raw(work.gains), raw(work.savings), raw(data.arcs), raw(data.arc_starts)
    moves, bar, count = len(data.algebra.orders), -127, 0
    for macro in range(len(data.ends)):
        first, end = starts[macro], starts[macro + 1]
        gain = load_row(gains, arcs[first] * PLACES)
        for at in range(first + 1, end):
            gain = add_rows(gain, load_row(gains, arcs[at] * PLACES))
        good = lanes_above(gain, 0) & usable
        if good:
            before, after = data.ends[macro, 0] * PLACES, (moves + data.ends[macro, 1]) * PLACES
            cost = data.ends[macro, 2]
            gain = add_rows(gain, add_rows(load_row(savings, before), load_row(savings, after)))
            good &= lanes_above(gain, min(max(bar + cost, -128), 127))
            while good:
                place = lowest_bit(good)
                good &= good - 1
                score = savings[before + place] + savings[after + place] - cost
                for at in range(first, end):
                    score += gains[arcs[at] * PLACES + place]
                work.picks[count, 0], work.picks[count, 1] = macro, place
                work.picks[count, 2] = min(max(score, -127), 127)
                count += 1
            if count >= 4 * most:
                count, bar = _thin_out(work, count, most)
    return _thin_out(work, count, most)[0] if count > most else count


@helper
def _thin_out(work: Scratch, count: int, most: int) -> tuple[int, int]:
    """Keep the best so many, and return the lowest of their scores."""
    counts, picks = work.counts, work.picks
    for score in range(len(counts)):
        counts[score] = 0
    for pick in range(count):
        counts[picks[pick, 2] + 128] += 1
    bar, room, kept = 127, most, 0
    while counts[bar + 128] < room:
        bar, room = bar - 1, room - counts[bar + 128]
    for pick in range(count):
        room -= picks[pick, 2] == bar
        if picks[pick, 2] > bar or (picks[pick, 2] == bar and room >= 0):
            picks[kept, 0], picks[kept, 1], picks[kept, 2] = picks[pick, 0], picks[pick, 1], picks[pick, 2]
            kept += 1
    return kept, bar


@inline
def _work_out(data: Insertions, work: Scratch, macro: int, place: int, parent: Array, found: Array) -> None:
    state, slots, colours, changed = raw(work.state), raw(work.slots), raw(work.colours), raw(work.spare)
    first, end, count = data.arc_starts[macro], data.arc_starts[macro + 1], 0
    hashed, estimate, unsolved = parent[HASH], parent[ESTIMATE], parent[UNSOLVED_CORE]
    for at in range(first, end):
        slot, source = data.arc_points[data.arcs[at], 0], data.arc_points[data.arcs[at], 1]
        orbit = data.orbit_of[slot]
        for way in range(data.orbits[orbit, WAYS]):
            last = slots[(slot + way) * PLACES + place]
            colour = colours[data.mates[source, way] * PLACES + place]
            changed[count], changed[count + 1], count = last, state[last], count + 2
            hashed += data.algebra.salts[last] * (int64(colour) - int64(state[last]))
            state[last] = colour
        if at + 1 == end or data.orbit_of[data.arc_points[data.arcs[at + 1], 0]] != orbit:
            own, is_unsolved = _judge(data, orbit, state, raw(work.seen))
            estimate += own - work.by_orbit[orbit, 0]
            unsolved += is_unsolved - work.by_orbit[orbit, 1]
    for at in range(0, count, 2):
        state[changed[at]] = changed[at + 1]
    found[ESTIMATE], found[UNSOLVED_CORE], found[HASH] = estimate, unsolved, hashed


@inline
def _length_with(data: Insertions, work: Scratch, word: Array, macro: int, place: int) -> int:
    before, after, joined = min(place, NEARBY), min(len(word) - place, NEARBY), raw(work.word)
    for at in range(before):
        joined[at] = word[place - before + at]
    length = before
    for at in range(data.word_starts[macro], data.word_starts[macro + 1] - 1):
        length = append(data.algebra, joined, length, int64(data.words[at]))
    for at in range(place, place + after):
        length = append(data.algebra, joined, length, int64(word[at]))
    return len(word) - before - after + length
