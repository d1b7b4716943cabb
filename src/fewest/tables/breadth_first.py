"""Breadth-first search over all the numbers of a projection, with a byte for each.

Ranking is slow, so it is done a *row* at a time. The entries of a row differ only in the last few pieces.
A move takes a whole row to one other row, and how it shuffles the entries depends only on which slots the
other pieces fill. There are few such *shuffles*, and they are worked out first.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry, inline
from fewest.compiled.vectors import MATCHED, matches
from fewest.groups.projection import FAMILY, POINTS, STEP, Projection, Ranking, working_bytes
from fewest.groups.ranking import SLOT, rank, unrank
from fewest.model.arrays import Array
from fewest.model.space import Route
from fewest.system.workers import Workers
from fewest.tables.axes import CODES, FARTHEST
from fewest.tables.loose_goals import mark_goals

UNREACHED = 255
"""Distances are held modulo this."""

ENTRIES_PER_TASK = 1 << 20
LONG_ROW, LONGEST_ROW = 200, 1 << 16
CONTEXT_SHIFT = 57
REPEATS_ON_A_BOARD = 16
"""A slide disturbs few cells, so each shuffle serves at least this many keys and moves."""


class Sweep(NamedTuple):
    ranking: Ranking
    table: Array
    inverses: Array  # By context, move and point. The last move of each context does nothing.
    moves: int
    context_stride: int  # 0 if there is one context.
    row: int
    head: int  # How many pieces are the same throughout a row.
    shared_slots: int  # The bits of the slots that the other pieces can be in.
    keys: Array  # In order: each set of those that the head can fill, with the context.
    shuffle_starts: Array  # By key and move.
    shuffles: Array  # Each different one once.


class BreadthFirst:
    """`inverses[context, move, point]` is where a move takes a point. For `layers`, every move must have an inverse.

    The goal has every piece at home. Or it is any of the placements `goals`, or whatever one of `fits` allows.
    """

    def __init__(
        self,
        projection: Projection,
        inverses: Array,
        table: Array,
        goals: Array | None = None,
        fits: Array | None = None,
    ) -> None:
        contexts, moves, points = inverses.shape
        padded = np.tile(np.arange(POINTS, dtype=np.uint8), (contexts, moves + 1, 1))
        padded[:, :moves, :points] = inverses
        ranking, split = projection.ranking(), _head_kinds(projection, contexts, moves)
        head = sum(len(kind.homes) for kind in projection.kinds[:split])
        self._homes = np.array([*projection.homes, 0], np.uint8)
        self._sweep = Sweep(
            ranking,
            table,
            padded.ravel(),
            moves,
            context_stride=(moves + 1) * POINTS * (contexts > 1),
            row=math.prod(projection.radices[split:]),
            head=head,
            shared_slots=int(np.bitwise_or.reduce(ranking.steps[head * STEP + FAMILY :: STEP])),
            keys=np.zeros(0, np.int64),
            shuffle_starts=np.zeros(0, np.int64),
            shuffles=np.zeros(0, np.uint16),
        )
        self._task = max(ENTRIES_PER_TASK // self._sweep.row, 1) * self._sweep.row
        self._projection, self._fits = projection, fits
        placements = np.arange(max(points, 1))[None] if goals is None else goals
        followed = np.ascontiguousarray(placements[:, self._homes], np.uint8)
        self._goals = {int(self._neighbours(row)[-1]): number for number, row in enumerate(followed)}

    def layers(self, threads: int) -> Iterator[int]:
        """Fill the table, and yield how many entries lie at each distance once all of them are in."""
        table, starts = self._sweep.table, range(0, len(self._sweep.table), self._task)
        with Workers(threads) as workers:
            counts = [self._start(workers, starts)]
            while counts[-1]:
                yield counts[-1]
                # From the unreached side, most entries stop at one of their first few moves.
                distance = len(counts)
                pull = len(table) - sum(counts) < counts[-1] * min(self._sweep.moves / 4, 3)
                list(
                    workers.map(
                        partial(self._advance, distance - 1, distance, range(self._sweep.moves), pull), starts
                    )
                )
                older = sum(counts[distance % UNREACHED :: UNREACHED])
                counts.append(sum(workers.map(partial(self._count, distance), starts)) - older)

    def layers_by_cost(self, costs: Array, threads: int) -> Iterator[int]:
        """Likewise where the moves lead to predecessors and have these costs, in rising order. A layer may be empty,
        and the caller must stop before the distance `UNREACHED`."""
        starts, counts = range(0, len(self._sweep.table), self._task), list[int]()
        moves = {cost: range(*np.searchsorted(costs, [cost, cost + 1])) for cost in costs.tolist()}
        with Workers(threads) as workers:
            self._start(workers, starts)
            while not counts or any(counts[-max(*moves, 1) :]):
                distance, count, before = len(counts), 0, -1
                for cost in (each for each in moves if 0 < each <= distance and counts[-each]):
                    list(
                        workers.map(
                            partial(self._advance, distance - cost, distance, moves[cost], False), starts
                        )
                    )
                while count > before:
                    count, before = sum(workers.map(partial(self._count, distance), starts)), count
                    if 0 not in moves:
                        break
                    list(workers.map(partial(self._advance, distance, distance, moves[0], False), starts))
                counts.append(count)
                yield count

    def _start(self, workers: Workers, starts: range) -> int:
        """Return how many goals there are."""
        table = self._sweep.table
        table[:] = UNREACHED
        table[list(self._goals)] = 0
        for each in () if self._fits is None else self._fits:
            mark_goals(self._projection, each, table)
        self._find_shuffles(workers, starts)
        return sum(workers.map(partial(self._count, 0), starts))

    def note_axes(self, first_axis_moves: int, threads: int) -> None:
        """Turn the full table's distances into the entries of `axes.py`."""
        sweep = self._sweep
        scaled = np.append(np.minimum(np.arange(UNREACHED), FARTHEST) * CODES, UNREACHED).astype(np.uint8)

        def scale(start: int) -> None:
            part = sweep.table[start : start + self._task]
            part[:] = scaled[part]

        def note(start: int) -> None:
            stop, nearest = min(start + self._task, len(sweep.table)), np.empty(2 * sweep.row, np.uint8)
            _note_axes(sweep, start, stop, first_axis_moves, self._homes.copy(), nearest)

        with Workers(threads) as workers:
            for step in (scale, note):
                list(workers.map(step, range(0, len(sweep.table), self._task)))

    def _find_shuffles(self, workers: Workers, starts: range) -> None:
        sweep = self._sweep

        def keys_from(start: int) -> dict[int, int]:
            keys = np.empty(len(sweep.table[start : start + self._task]) // sweep.row, np.int64)
            _list_keys(sweep, start, self._homes.copy(), keys)
            found, rows = np.unique(keys, return_index=True)
            return dict(zip(found.tolist(), (start + rows * sweep.row).tolist(), strict=True))

        firsts: dict[int, int] = {}
        for found in workers.map(keys_from, starts):
            firsts |= found
        keys = sorted(firsts)
        of_one_key, known = np.empty((sweep.moves, sweep.row), np.uint16), dict[bytes, int]()
        numbers = np.empty((len(keys), sweep.moves), np.int64)
        for key, own in zip(keys, numbers, strict=True):
            _fill_shuffles(sweep, firsts[key], self._homes.copy(), of_one_key)
            own[:] = [known.setdefault(each.tobytes(), len(known)) for each in of_one_key]
        shuffles = bytearray()
        waiting = list(known)[::-1]
        known.clear()
        while waiting:  # Joining them at once would hold them all twice.
            shuffles += waiting.pop()
        self._sweep = sweep._replace(
            keys=np.array(keys),
            shuffle_starts=numbers.ravel() * sweep.row,
            shuffles=np.frombuffer(shuffles, np.uint16),
        )

    def _advance(self, last: int, distance: int, moves: range, pull: bool, start: int) -> None:
        stop, entries = min(start + self._task, len(self._sweep.table)), np.empty(self._sweep.row, np.int64)
        _advance(
            self._sweep,
            start,
            stop,
            last % UNREACHED,
            distance % UNREACHED,
            (int(moves.start), int(moves.stop)),
            pull,
            self._homes.copy(),
            entries,
        )

    def _count(self, distance: int, start: int) -> int:
        return int(np.count_nonzero(self._sweep.table[start : start + self._task] == distance % UNREACHED))

    def routes_home(self, distance: int, places: Array) -> Iterator[Route]:
        """For some entries at a distance, by their places among all of those."""
        table = self._sweep.table
        numbers, passed = np.zeros(len(places), np.int64), 0
        for start in range(0, len(table), self._task):
            found = start + np.flatnonzero(table[start : start + self._task] == distance % UNREACHED)
            if distance >= UNREACHED:
                found = found[[len(self._route(number).steps) == distance for number in found.tolist()]]
            here = (passed <= places) & (places < passed + len(found))
            numbers[here], passed = found[places[here] - passed], passed + len(found)
        return (self._route(number) for number in numbers.tolist())

    def _route(self, number: int) -> Route:
        sweep, row, route = self._sweep, self._homes.copy(), []
        while number not in self._goals:
            _unrank(sweep.ranking, number, row)
            neighbours = self._neighbours(row)
            move = sweep.table[neighbours].tolist().index((int(sweep.table[number]) - 1) % UNREACHED)
            route.append((int(row[0]) if sweep.context_stride else 0, move))
            number = int(neighbours[move])
        return Route(route, self._goals[number])

    def _neighbours(self, row: Array) -> Array:
        numbers = np.empty(self._sweep.moves + 1, np.int64)
        _rank_neighbours(self._sweep, row, numbers)
        return numbers


def _head_kinds(projection: Projection, contexts: int, moves: int) -> int:
    """Leave rows as long as helps, as far as their shuffles stay far smaller than the table."""
    kinds, radices, split = projection.kinds, projection.radices, len(projection.kinds)
    while split > 1 and math.prod(radices[split:]) < LONG_ROW:
        filled = Counter(kind.family for kind in kinds[: split - 1] for _ in kind.homes)
        shared = {kind.family: kind.slots for kind in kinds[split - 1 :]}
        keys = math.prod(
            math.comb(slots, filled[family]) for family, slots in shared.items() if slots <= SLOT
        )
        row = math.prod(radices[split - 1 :])
        if (
            contexts > 1 and CONTEXT_SHIFT < contexts <= SLOT
        ):  # A key has no room for both the slots and the context.
            break
        entries = keys * (1 if contexts == 1 else contexts if contexts > SLOT else filled.total()) * row
        held = 2 * moves * entries // (REPEATS_ON_A_BOARD if contexts > 1 else 1)
        is_small = 4 * entries <= projection.size and held <= working_bytes(projection.size)
        if row > LONGEST_ROW or not is_small:
            break
        split -= 1
    return split


@inline
def _neighbour(sweep: Sweep, points: Array, move: int) -> int:
    return rank(
        sweep.ranking,
        0,
        raw(points),
        0,
        raw(sweep.inverses),
        points[0] * sweep.context_stride + move * POINTS,
    )


@inline
def _key(sweep: Sweep, points: Array) -> int:
    filled = 0
    for step in range(sweep.head):
        filled |= 1 << (raw(sweep.ranking.codes)[step * POINTS + points[step]] & SLOT)
    return filled & sweep.shared_slots | (points[0] * (sweep.context_stride > 0)) << CONTEXT_SHIFT


@inline
def _key_number(sweep: Sweep, points: Array) -> int:
    key, number, span = _key(sweep, points), 0, len(sweep.keys)
    while span > 1:
        number += (span >> 1) * (raw(sweep.keys)[number + (span >> 1)] <= key)
        span -= span >> 1
    return number


@entry
def _rank_neighbours(sweep: Sweep, points: Array, numbers: Array) -> None:
    for move in range(len(numbers)):
        numbers[move] = _neighbour(sweep, points, move)


@entry
def _unrank(ranking: Ranking, number: int, points: Array) -> None:
    unrank(ranking, number, points)


@entry
def _list_keys(sweep: Sweep, start: int, points: Array, keys: Array) -> None:
    for row in range(len(keys)):
        unrank(sweep.ranking, start + row * sweep.row, points)
        keys[row] = _key(sweep, points)


@entry
def _fill_shuffles(sweep: Sweep, start: int, points: Array, shuffles: Array) -> None:
    for place in range(sweep.row):
        unrank(sweep.ranking, start + place, points)
        for move in range(sweep.moves):
            shuffles[move, place] = _neighbour(sweep, points, move) % sweep.row


@inline
def _list_entries(table: Array, start: int, row: int, sought: int, entries: Array) -> int:
    count = place = 0
    while place < row and start + place + MATCHED <= len(table):
        found = matches(table, start + place, sought) & (
            -1 if row - place >= MATCHED else (1 << row - place) - 1
        )
        while found:
            entries[count] = place + lowest_bit(found)
            found &= found - 1
            count += 1
        place += MATCHED
    while place < row:
        if table[start + place] == sought:
            entries[count] = place
            count += 1
        place += 1
    return count


@entry
def _advance(
    sweep: Sweep,
    start: int,
    stop: int,
    last: int,
    new: int,
    moves: tuple[int, int],
    pull: bool,
    points: Array,
    scratch: Array,
) -> None:
    """Push from the last layer, or pull from it. Threads that race write the same byte."""
    table, shuffles, entries, change = raw(sweep.table), raw(sweep.shuffles), raw(scratch), UNREACHED ^ new
    for first in range(start, stop, sweep.row):
        count = _list_entries(sweep.table, first, sweep.row, UNREACHED if pull else last, entries)
        if not count:
            continue
        unrank(sweep.ranking, first, points)
        number = _key_number(sweep, points)
        for move in range(moves[0], moves[1]):
            shuffle = raw(sweep.shuffle_starts)[number * sweep.moves + move]
            other = _neighbour(sweep, points, move) - shuffles[shuffle]
            if pull:
                kept = 0
                for each in range(count):
                    place = entries[kept] = entries[each]
                    met = table[other + shuffles[shuffle + place]] == last
                    table[first + place] = UNREACHED ^ change * met
                    kept += 1 - met
                count = kept
                if not count:
                    break
            else:
                for each in range(count):
                    target = other + shuffles[shuffle + entries[each]]
                    value = table[target] + 0
                    table[target] = value ^ change & -(value + 1 >> 8)


@entry
def _note_axes(
    sweep: Sweep, start: int, stop: int, first_axis_moves: int, points: Array, scratch: Array
) -> None:
    """Adding a code leaves an entry's distance as it is, so other threads may read it meanwhile."""
    table, shuffles, nearest = raw(sweep.table), raw(sweep.shuffles), raw(scratch)
    for first in range(start, stop, sweep.row):
        unrank(sweep.ranking, first, points)
        number = _key_number(sweep, points)
        for place in range(2 * sweep.row):
            nearest[place] = UNREACHED
        for move in range(sweep.moves):
            shuffle = raw(sweep.shuffle_starts)[number * sweep.moves + move]
            at = sweep.row * (move >= first_axis_moves)
            other = _neighbour(sweep, points, move) - shuffles[shuffle]
            for place in range(sweep.row):
                nearest[at + place] = min(nearest[at + place], table[other + shuffles[shuffle + place]])
        for place in range(sweep.row):
            own, one, two = table[first + place] + 0, nearest[place] + 0, nearest[sweep.row + place] + 0
            code = max((one >= own) + 2 * (one >= own + CODES), 2 * (two >= own) + 2 * (two >= own + CODES))
            table[first + place] = own + code * (0 < own < UNREACHED)
