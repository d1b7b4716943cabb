"""A word for every 3-cycle of an orbit's pieces that leaves all else alone.

The *triple* (x, y, z) puts what is at y at x, z's at y and x's at z. A move before a 3-cycle, undone after it, makes
another 3-cycle. So breadth-first search over the triples finds them all from a few seeds.
"""

import itertools

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry
from fewest.groups.words.algebra import Algebra, elements, reduced, undone
from fewest.groups.words.anatomy import Orbit
from fewest.model.arrays import END, Array, join_paths

UNREACHED = -1
SEED_SLACK = 6
MOST_TRIPLES, MOST_STEPS = 4_000_000, 150_000_000
"""A larger orbit gets a table of pairs, with one 3-cycle for each, and the others are made from those."""

Triple = tuple[int, int, int]


class ThreeCycles:
    """`seeds` are words of such 3-cycles, and points are counted from the orbit's start."""

    def __init__(self, algebra: Algebra, orbit: Orbit, seeds: Array) -> None:
        self._algebra, self.orbit, size = algebra, orbit, orbit.size
        self.has_all = size**3 <= min(MOST_TRIPLES, MOST_STEPS // len(algebra.orders))
        self._shape = (size,) * (2 + self.has_all)
        self._moves = algebra.permutations[:, orbit.span].astype(np.int64) - orbit.start
        self._backward = self._moves[algebra.inverses[: len(self._moves)]]
        seeds = join_paths([seeds, undone(algebra, seeds)])
        lengths = (seeds != END).sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        self.seeds = reduced(algebra, seeds[order[lengths[order] <= lengths.min() + SEED_SLACK]])[0]
        self._cycles = elements(algebra, self.seeds)[0][:, orbit.span].astype(np.int64) - orbit.start
        numbers, first = np.nonzero(self._cycles != np.arange(size))
        second = self._cycles[numbers, first]
        places = np.ravel_multi_index(
            (first, second, self._cycles[numbers, second])[: len(self._shape)], self._shape
        )
        self._steps = _spread_from(
            self._moves, len(self._shape), places, np.sort(lengths)[numbers], END + numbers
        )
        self.is_complete = np.count_nonzero(self._steps != UNREACHED) == _count_apart(orbit, len(self._shape))

    def word(self, triple: Triple) -> Array:
        """Where the table has only pairs, this takes up to four of its words, or twice that in rare cases."""
        random = np.random.default_rng(0)
        if (word := self._from_pairs(triple)) is not None:
            return word
        (x, y, z), ways = triple, self.orbit.ways
        for other in random.permutation(self.orbit.size).tolist():
            if other // ways not in (x // ways, y // ways, z // ways):
                one, two = self._from_pairs((x, y, other)), self._from_pairs((other, y, z))
                if one is not None and two is not None:
                    return np.concatenate([one, two])
        raise RuntimeError("A 3-cycle has no word. This is a bug in fewest.")

    def all_words(self, most: int, most_bytes: int) -> Array:
        """One for each 3-cycle in the table, or for as many as fit."""
        places = np.flatnonzero(self._steps != UNREACHED)
        points = np.array(np.unravel_index(places, self._shape))
        is_first = (points[0] == points.min(axis=0)) & (points[0] % self.orbit.ways == 0)
        seed_length = self.seeds.shape[1]
        most = max(min(most, most_bytes // (seed_length + 20)), 1)
        points, setups = points[:, is_first][:, :: is_first.sum() // most + 1], []
        for _ in range(max(most_bytes // points.shape[1] - seed_length, 0) // 2 + 1):
            steps = self._steps[np.ravel_multi_index(tuple(points), self._shape)]
            going = steps < END
            if not going.any():
                break
            setups.append(np.minimum(steps, END))
            points[:, going] = self._backward[steps[going], points[:, going]]
        setup = np.array(setups, np.uint8).reshape(len(setups), len(steps)).T[~going]
        return np.hstack([setup, self.seeds[steps[~going] - END], undone(self._algebra, setup)])

    def _from_pairs(self, triple: Triple) -> Array | None:
        """Two 3-cycles that meet in one point of the triple make it as a product or a commutator, if at all."""
        x, y, z = triple
        word, wanted = self._stored(triple)[0], cycle_of(self.orbit, triple)
        if self.has_all:
            return word
        for hub, one, other in ((x, y, z), (y, z, x), (z, x, y)):
            found = [self._stored((hub, each, hub)) for each in (one, other)]
            options = [
                [
                    (word, cycle_of(self.orbit, own)),
                    (undone(self._algebra, word), cycle_of(self.orbit, own[::-1])),
                ]
                for word, own in found
            ]
            for (first, second), a, b in itertools.product((options, options[::-1]), (0, 1), (0, 1)):
                product, words = np.arange(self.orbit.size), list[Array]()
                for word, permutation in (first[a], second[b], first[1 - a], second[1 - b]):
                    product, words = product[permutation], [*words, word]
                    if (product == wanted).all():
                        return np.concatenate(words)
        return None

    def _stored(self, triple: Triple) -> tuple[Array, Triple]:
        """The table's word for these points, and the 3-cycle that it makes."""
        points, setup, steps = list(triple[: len(self._shape)]), [], self._steps.reshape(self._shape)
        while (step := steps.item(*points)) < END:
            setup.append(step)
            points = [self._backward.item(step, point) for point in points]
        third, seed = self._cycles.item(step - END, points[1]), self.seeds[step - END]
        for move in reversed(setup):
            third = self._moves.item(move, third)
        before = np.array(setup, np.uint8)
        word = np.concatenate([before, seed[seed != END], undone(self._algebra, before)])
        return word, (triple[0], triple[1], third)


def cycle_of(orbit: Orbit, triple: Triple) -> Array:
    """As a permutation of the orbit's points."""
    points, permutation = np.array(triple), np.arange(orbit.size)
    pieces = orbit.completed(points).reshape(3, -1)
    permutation[pieces] = pieces[[1, 2, 0]]
    return permutation


def joins_all_pairs(algebra: Algebra, orbit: Orbit) -> bool:
    """Whether any two pieces can be brought anywhere, with any twists. If not, neither can 3-cycles."""
    moves, zero = algebra.permutations[:, orbit.span].astype(np.int64) - orbit.start, np.zeros(1, np.int64)
    return np.count_nonzero(
        _spread_from(moves, 2, zero + orbit.ways, zero, zero) != UNREACHED
    ) == _count_apart(orbit, 2)


def _count_apart(orbit: Orbit, points: int) -> int:
    return int(np.prod(orbit.size - orbit.ways * np.arange(points)))


def _spread_from(moves: Array, points: int, places: Array, lengths: Array, marks: Array) -> Array:
    """For each pair or triple, the move that led to it, or its seed's mark. The seeds come shortest first.

    Every triple is reached, so an array by triple takes the place of the store of states.
    """
    steps = np.full(moves.shape[1] ** points, UNREACHED, np.int32)
    useful = np.flatnonzero((moves != np.arange(moves.shape[1])).any(axis=1))
    _spread(
        np.ascontiguousarray(moves),
        useful,
        np.column_stack([places, lengths, marks]),
        steps,
        np.empty_like(steps),
    )
    return steps


@entry
def _spread(moves: Array, useful: Array, seeds: Array, all_steps: Array, queue: Array) -> None:
    size, steps = moves.shape[1], raw(all_steps)
    plane = size * size if len(all_steps) > size * size else 0
    head = tail = taken = length = 0
    while head < tail or taken < len(seeds):
        length = length + 2 if head < tail else seeds[taken, 1]
        end = tail
        while taken < len(seeds) and seeds[taken, 1] <= length:
            if steps[seeds[taken, 0]] == UNREACHED:
                steps[seeds[taken, 0]], queue[tail] = seeds[taken, 2], seeds[taken, 0]
                tail += 1
            taken += 1
        for at in range(head, end):
            x, y, z = queue[at] // size // size, queue[at] // size % size, queue[at] % size
            for number in range(len(useful)):
                move = raw(moves[useful[number]])
                place = move[x] * plane + move[y] * size + move[z]
                if steps[place] == UNREACHED:
                    steps[place], queue[tail] = useful[number], place
                    tail += 1
        head = end
