"""Chooses abstractions of a PSVN file, and makes their pattern databases.

Variables that a rule copies or compares form a *family*, and an *atom* is one value of one family. An abstraction tells
some atoms apart and merges the rest, so it drops a family of which it has none. Each takes as many atoms, in order, as
fit in its table. A rule's cost goes to the first abstraction that it changes, so that their values add up. Where that
would leave an abstraction little, it starts a new sum, and the highest sum counts.
"""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.engine.frontier.breadth_first import NEVER
from fewest.model.arrays import Array
from fewest.model.kernel import NO_SOLUTION, Pace, Reading
from fewest.model.table_sets import TableSource
from fewest.puzzles.psvn.rules import PsvnRules, states_meeting
from fewest.puzzles.psvn.system import ANY, VALUES, Rule, System, TooManyRulesError, at_most
from fewest.states.store import OutOfRoomError, StateStore

FIRST_SIZE, LAST_SIZE, SIZE_RATIO, MOST_TABLES = 20_000, 25_000_000, 4, 6
ROWS_AT_ONCE, WORK_PER_ENTRY = 1 << 14, 3
Atom = tuple[int, int]


@dataclass(frozen=True)
class Abstractions:
    """A table set. All its tables are stored as one, since only building shows what they are."""

    rules: PsvnRules
    size: int  # The most entries of one table.
    loading_cost = 0

    @property
    def name(self) -> str:
        return f"{self.rules.identity.replace(' ', '-')}-{self.size}"

    @property
    def costs(self) -> Mapping[str, int]:
        return {self.name: self.size * WORK_PER_ENTRY}

    @property
    def peak_bytes(self) -> int:
        return self.size * (2 * len(self.rules.values) + 64 + 12 * MOST_TABLES)

    def load(self, source: TableSource, threads: int) -> "Tables":
        with np.load(
            io.BytesIO(source.obtain(self.name, _Builder(self.rules, self.size).build).data)
        ) as stored:
            return Tables(self.name, f"abstractions:{self.size}", dict(stored))


def table_sets(rules: PsvnRules, budget: int) -> list[Abstractions]:
    """They leave half of the memory to the search."""
    sets = [Abstractions(rules, FIRST_SIZE)]
    while (
        larger := Abstractions(rules, sets[-1].size * SIZE_RATIO)
    ).size <= LAST_SIZE and larger.peak_bytes <= budget // 2:
        sets.append(larger)
    return sets


@dataclass(frozen=True)
class Tables:
    """Each has its states' hashes in order, and their distances. Where two hashes clash, the lower distance is
    first."""

    name: str
    heuristic: str
    arrays: Mapping[str, Array]
    pace = Pace(25_000)

    def estimates(self, positions: Array) -> Array:
        sums = np.zeros((MOST_TABLES, len(positions)), np.int64)
        for number, (maps, total) in enumerate(zip(self.arrays["maps"], self.arrays["sums"], strict=True)):
            keys, distances = self.arrays[f"keys{number}"], self.arrays[f"distances{number}"]
            wanted = _hashes(positions, maps)
            order = np.argsort(wanted)  # Searching in order stays in the cache.
            places = np.minimum(np.searchsorted(keys, wanted[order]), len(keys) - 1)
            sums[total, order] += np.where(
                keys[places] == wanted[order], distances[places], np.int64(NO_SOLUTION)
            )
        return np.minimum(sums.max(axis=0), NO_SOLUTION)

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        return {self.name: Reading(self.estimates(positions))}


def _hashes(rows: Array, maps: Array) -> Array:
    words = np.take_along_axis(_random_words(len(maps)), maps, axis=1)
    hashes = np.zeros(len(rows), np.int64)
    for variable in np.flatnonzero(maps.any(axis=1)):
        hashes ^= words[variable].take(rows[:, variable])
    return hashes


def _random_words(variables: int) -> Array:
    """Stored tables depend on them, so they come from a formula and not from NumPy's generators."""
    words = np.arange(1, variables * VALUES + 1).reshape(variables, VALUES)
    for _ in range(3):
        words = (words ^ words >> 29 & (1 << 35) - 1) * 0x2545F4914F6CDD1D
    return words


class _Builder:
    def __init__(self, rules: PsvnRules, size: int) -> None:
        self._rules, self._size, self._psvn = rules, size, rules.psvn

    def build(self, report: Callable[[float], None]) -> Array:
        atoms, full = self._atoms, np.array([rule.cost for rule in self._psvn.rules])
        left, arrays, every_map = full, dict[str, Array](), list[Array]()
        sums, self._report = list[int](), report
        while atoms and len(sums) < MOST_TABLES:
            count = self._most_atoms(atoms)
            maps, atoms = self._maps(atoms[:count]), atoms[max(count, 1) :]
            changes = np.array([self._changes(_abstract(rule, maps)) for rule in self._psvn.assured])
            starts_a_sum = bool(sums) and 2 * left[changes].sum() < full[changes].sum()
            left = full if starts_a_sum else left
            if count:
                rows, distances = self._distances(maps, left)
                keys = _hashes(rows, np.where(maps.any(axis=1, keepdims=True), np.arange(VALUES), 0))
                order = np.lexsort([distances, keys])
                arrays |= {f"keys{len(sums)}": keys[order], f"distances{len(sums)}": distances[order]}
                every_map.append(maps)
                sums.append((sums[-1] if sums else 0) + starts_a_sum)
                left = left * ~changes
        stored = io.BytesIO()
        np.savez(stored, allow_pickle=False, maps=np.array(every_map), sums=np.array(sums), **arrays)
        return np.frombuffer(stored.getbuffer(), np.uint8)

    def _most_atoms(self, atoms: list[Atom]) -> int:
        """Tables grow about geometrically, so the trials before the last cost little."""
        for count in range(1, len(atoms) + 1):
            try:
                self._distances(self._maps(atoms[:count]), np.ones(len(self._psvn.rules), np.int64))
            except (OutOfRoomError, TooManyRulesError):
                return count - 1
        return len(atoms)

    def _distances(self, maps: Array, costs: Array) -> tuple[Array, Array]:
        """All abstract states that can reach a goal. Each wave starts from those whose distance the last has
        lowered."""
        values = [
            np.unique(own[: len(domain)]).tolist()
            for own, domain in zip(maps, self._psvn.domains, strict=True)
        ]
        priced = (
            _abstract(rule, maps)._replace(cost=cost)
            for rule, cost in zip(self._psvn.assured, costs.tolist(), strict=True)
        )
        changing = dict.fromkeys(filter(self._changes, priced))
        backward = System(
            at_most(each for rule in changing for each in rule.backward().instances(values)), len(values)
        )
        goals = states_meeting([_abstract(goal, maps) for goal in self._psvn.goals], values)
        store = StateStore(goals[0], self._size + ROWS_AT_ONCE * 64)
        wave, distances = np.unique(store.add(goals)), np.zeros(store.room, np.int32)
        step = max(ROWS_AT_ONCE * 64 // max(len(backward.rules), 64), 1)
        while len(wave):
            lowered = np.zeros(store.room, bool)
            for parents in np.split(wave, range(step, len(wave), step)):
                self._report(min(store.count / self._size, 1))
                known, edges = store.count, backward.edges(store[parents])
                children = store.add(edges.children)
                totals = (distances[parents[edges.parents]] + edges.costs).astype(np.int32)
                if store.count > self._size:
                    raise OutOfRoomError
                distances[known : store.count] = NEVER
                lower = totals < distances[children]
                np.minimum.at(distances, children[lower], totals[lower])
                lowered[children[lower]] = True
            wave = np.flatnonzero(lowered[: store.count])
        return store[: store.count], distances[: store.count]

    @staticmethod
    def _changes(rule: Rule) -> bool:
        return any(
            result != test and (result < VALUES or rule.equals[result - VALUES] != rule.equals[at])
            for at, (test, result) in enumerate(zip(rule.tests, rule.results, strict=True))
        )

    def _maps(self, atoms: Sequence[Atom]) -> Array:
        """By variable and value: 0 for those that are merged."""
        maps = np.zeros((len(self._families), VALUES), np.int64)
        for family, value in atoms:
            maps[self._families == family, value] = value + 1
        return maps

    @cached_property
    def _families(self) -> Array:
        families = np.arange(len(self._psvn.domains))
        links = {
            (at, other)
            for rule in (*self._psvn.assured, *self._psvn.goals)
            for at, pair in enumerate(zip(rule.equals, rule.results, strict=True))
            for other in (pair[0], pair[1] - VALUES)
            if other >= 0
        }
        for one, other in links:
            families[families == families[other]] = families[one]
        return np.array(list(map(families.tolist().index, families.tolist())))

    @cached_property
    def _atoms(self) -> list[Atom]:
        """The last family comes first. Within one, values that rules test do, such as a
        blank. Its last value needs no atom, as it is what the others leave."""
        tests = np.array([rule.tests for rule in self._psvn.rules])
        atoms = []
        for family in np.unique(self._families)[::-1].tolist():
            tested = np.bincount(tests[:, self._families == family].ravel() + 1, minlength=VALUES + 1)[1:]
            values = sorted(range(len(self._psvn.domains[family])), key=lambda value: -tested[value])
            atoms += [(family, value) for value in values[:-1]]
        return atoms


def _abstract(rule: Rule, maps: Array) -> Rule:
    """A variable that is dropped is always 0."""
    tests, results, places = np.array(rule.tests), np.array(rule.results), np.arange(len(maps))
    is_kept = maps.any(axis=1)
    tests = np.where(tests == ANY, ANY, maps[places, tests]) * is_kept
    results = np.where(results < VALUES, maps[places, results % VALUES], results) * is_kept
    return Rule(tuple(tests.tolist()), rule.equals, tuple(results.tolist()), rule.cost)
