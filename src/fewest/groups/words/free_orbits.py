"""A *free* orbit has a word for every 3-cycle, so any even arrangement of it whose twists add up can be solved alone.

All that the other orbits see of it is its *balance*: its parity, and the sum of its twists.
"""

from collections.abc import Iterator

import numpy as np

from fewest.groups.permutations import is_odd
from fewest.groups.words.algebra import Algebra, cycle_sizes, elements
from fewest.groups.words.anatomy import Anatomy, Orbit
from fewest.groups.words.macros import Macros, MacroSearch, shortest_of
from fewest.groups.words.three_cycles import ThreeCycles, cycle_of, joins_all_pairs
from fewest.model.arrays import END, Array

FEWEST_PIECES = 5
BREADTH, MOST_ROUNDS, PATIENCE, SHORT_ENOUGH = 3000, 14, 1, 14
MOST_SEED_CELLS = 2_000_000


class FreeOrbit:
    """Rows and permutations here have only the orbit's own points."""

    def __init__(self, cycles: ThreeCycles, goal: Array) -> None:
        self.cycles, self.orbit, self._goal = cycles, cycles.orbit, goal[cycles.orbit.span]
        ways = self.orbit.ways
        self.shifts = np.block(
            [[self.orbit.sums + ways * (one ^ other) for other in (0, 1)] for one in (0, 1)]
        )
        """By two balances: their sum."""

        self._unseen = self._closure(self._swaps_of_like_pieces())
        """For each balance that the goal does not show, a permutation of it that leaves the goal as it is."""

        self.goal_marks = self.shifts[list(self._unseen)].min(axis=0)
        """The balance as points that `shifts` permute, with their colours in the goal."""

    def balance(self, permutation: Array) -> int:
        sources, twists = np.divmod(permutation[:: self.orbit.ways], self.orbit.ways)
        total = 0
        for twist in twists[twists > 0].tolist():
            total = self.orbit.sums.item(total, twist)
        return total + self.orbit.ways * is_odd(sources.tolist())

    def marks(self, row: Array) -> Array:
        return self.goal_marks[np.argsort(self.shifts[self.balance(self._labelled(row))])]

    def solution(self, row: Array) -> Iterator[Array]:
        """The words of 3-cycles that solve a row whose marks are the goal's."""
        sources, ways = self._labelled(row), self.orbit.ways
        sources = sources[self._unseen[int(self.shifts[self.balance(sources)].argmin())]]
        firsts = np.arange(0, len(row), ways)
        while wrong := firsts[sources[firsts] != firsts].tolist():
            x, y = wrong[0], int(sources[wrong[0]])
            helpers = [each for each in (*wrong[:3], *firsts[:3].tolist()) if each not in (x, y - y % ways)]
            if y - y % ways == x:  # It is twisted in its own slot, and has to leave first.
                y, z = list(dict.fromkeys(helpers))[:2]
            else:
                z = int(sources[y]) if sources[y] // ways != x // ways else helpers[0]
            yield self.cycles.word((x, y, z))
            sources = np.argsort(cycle_of(self.orbit, (x, y, z)))[sources]

    def random_permutation(self, balance: int | None, random: "np.random.Generator") -> Array:
        orbit = self.orbit
        while True:
            twists = random.integers(orbit.ways, size=orbit.pieces)
            permutation = orbit.completed(random.permutation(orbit.pieces) * orbit.ways + twists)
            if balance in (None, self.balance(permutation)):
                return permutation

    def _labelled(self, row: Array) -> Array:
        """Some permutation that takes the row to the goal. Pieces that look right stay."""
        ways, colours, wanted = self.orbit.ways, row.tolist(), self._goal[:: self.orbit.ways].tolist()
        sources = np.arange(0, len(row), ways)
        wrong = np.flatnonzero(row[sources] != wanted).tolist()
        offers: dict[int, list[int]] = {}
        for point in (piece * ways + way for piece in wrong for way in range(ways)):
            offers.setdefault(colours[point], []).append(point)
        taken = set[int]()
        for piece in wrong:
            sources[piece] = next(point for point in offers[wanted[piece]] if point // ways not in taken)
            taken.add(int(sources[piece]) // ways)
        return self.orbit.completed(sources)

    def _swaps_of_like_pieces(self) -> dict[int, Array]:
        orbit, found, lowest = self.orbit, {}, dict[int, int]()
        for point, colour in enumerate(self._goal.tolist()):
            if (other := lowest.setdefault(colour, point)) != point:
                ours, theirs = orbit.completed(np.array([point, other])).reshape(2, -1)
                swap = np.arange(orbit.size)
                swap[theirs] = ours
                swap[ours] = theirs
                found[self.balance(swap)] = swap
        return found

    def _closure(self, generators: dict[int, Array]) -> dict[int, Array]:
        found, waiting = {0: np.arange(self.orbit.size)}, [0]
        for known in waiting:
            for balance, permutation in generators.items():
                if (total := self.shifts.item(known, balance)) not in found:
                    found[total] = found[known][permutation]
                    waiting.append(total)
        return found


def find_free_orbits(anatomy: Anatomy, algebra: Algebra) -> tuple[list[FreeOrbit], Macros]:
    """Those that a short search shows to be free, and the macros that it met. Missing one only makes words longer."""
    lacking = [
        each for each in anatomy.orbits if each.pieces >= FEWEST_PIECES and joins_all_pairs(algebra, each)
    ]
    search = MacroSearch(anatomy, algebra, BREADTH)
    seeds = shortest_three_cycles(search, anatomy, algebra, lacking)
    tables = (ThreeCycles(algebra, each, seeds[each.start]) for each in lacking if each.start in seeds)
    return [FreeOrbit(each, anatomy.goal) for each in tables if each.is_complete], search.pool


def shortest_three_cycles(
    search: MacroSearch, anatomy: Anatomy, algebra: Algebra, orbits: list[Orbit]
) -> dict[int, Array]:
    """An orbit is searched until its 3-cycle is short, or has not grown shorter in so many rounds."""
    seeds = three_cycles_among(anatomy, algebra, [search.pool])
    last_gains = dict.fromkeys(seeds, 0)
    for round_number in range(MOST_ROUNDS):
        orbits = [
            each
            for each in orbits
            if each.start not in seeds
            or (
                _length(seeds[each.start]) > SHORT_ENOUGH and round_number - last_gains[each.start] < PATIENCE
            )
        ]
        if not orbits:
            break
        for start, words in three_cycles_among(anatomy, algebra, list(search.advance(orbits))).items():
            if start not in seeds or _length(words) < _length(seeds[start]):
                seeds[start], last_gains[start] = words, round_number + 1
    return seeds


def _length(words: Array) -> int:
    return int(np.count_nonzero(words[0] != END))


def three_cycles_among(anatomy: Anatomy, algebra: Algebra, parts: list[Macros]) -> dict[int, Array]:
    """Their words, by the start of their orbit."""
    if not parts:
        return {}
    macros = shortest_of([each.chosen(each.supports == 3) for each in parts])
    macros = macros.chosen(
        np.argsort(macros.lengths, kind="stable")[: MOST_SEED_CELLS // len(algebra.salts) * 10]
    )
    rows = elements(algebra, macros.words)[0]
    points = anatomy.firsts[np.nonzero(macros.moved)[1].reshape(-1, 3)]
    is_cycle = (np.take_along_axis(cycle_sizes(rows), points, axis=1) == 3).all(axis=1)
    found = {}
    for orbit in anatomy.orbits:
        is_inside = (points[:, 0] >= orbit.start) & (points[:, 2] < orbit.span.stop)
        leaves = np.abs(rows[np.arange(len(rows)), points[:, 0]] - points[:, 0]) >= orbit.ways
        if len(own := np.flatnonzero(is_cycle & is_inside & leaves)):
            found[orbit.start] = macros.chosen(own[macros.lengths[own] <= macros.lengths[own[0]] + 4]).words
    return found
