"""Seeded random puzzles, small enough for plain breadth-first search."""

import itertools
import random

import numpy as np
import pytest

import fewest
from fewest.groups.membership import Group
from fewest.jobs import census
from fewest.model.limits import Limits
from fewest.model.puzzle import Resources
from fewest.model.rules import solves
from fewest.patterns import selection, table_sets
from fewest.puzzles.catalog import PuzzleChoice
from fewest.tables.store import Store

pytestmark = pytest.mark.kernels

SHAPES = [
    {"a": (7, 1)},
    {"a": (4, 3)},
    {"a": (5, 2)},
    {"a": (3, 4)},
    {"a": (4, 1), "b": (3, 2)},
    {"a": (3, 3), "b": (2, 2), "c": (3, 1)},
]


class Plain:
    """A state has, for each orbit, a (label, twist) in each slot."""

    def __init__(self, seed):
        choose = self.choose = random.Random(seed)
        self.shape, self.metric = SHAPES[seed % len(SHAPES)], choose.choice(["half-turn", "quarter-turn"])
        self.labels = {
            orbit: [
                choose.choice([slot, slot, slot, 0, 1, "?"]) if seed % 4 > 1 else slot for slot in range(size)
            ]
            for orbit, (size, _) in self.shape.items()
        }
        self.unturned = {"?", *([0] if seed % 5 == 0 else [])}
        self.moves, self.twists = {}, {}
        for name in "ABC"[: choose.choice([1, 2, 2, 3, 3])]:
            self.moves[name], self.twists[name] = {}, {}
            for orbit, (size, ways) in self.shape.items():
                cycle, sources = choose.sample(range(size), choose.randint(2, size)), list(range(size))
                for place, slot in enumerate(cycle):
                    sources[slot] = cycle[place - 1]
                self.moves[name][orbit] = sources
                self.twists[name][orbit] = [choose.randrange(ways) * (slot in cycle) for slot in range(size)]
        self.goal = tuple(tuple((label, 0) for label in labels) for labels in self.labels.values())

    def definition(self):
        goal = {
            orbit: [
                None if label == "?" else f"{label}:?" if label in self.unturned else label
                for label in labels
            ]
            for orbit, labels in self.labels.items()
        }
        orientations = {orbit: ways for orbit, (_, ways) in self.shape.items()}
        return fewest.define(goal, self.moves, orientations=orientations, twists=self.twists)

    def turn(self, state, name):
        return tuple(
            tuple(
                (
                    pieces[source][0],
                    (pieces[source][1] + twist) % ways * (pieces[source][0] not in self.unturned),
                )
                for source, twist in zip(self.moves[name][orbit], self.twists[name][orbit], strict=True)
            )
            for pieces, (orbit, (_, ways)) in zip(state, self.shape.items(), strict=True)
        )

    def neighbours(self, state):
        for name in self.moves:
            powers = [self.turn(state, name)]
            while powers[-1] != state:
                powers.append(self.turn(powers[-1], name))
            yield from powers if self.metric == "half-turn" else (powers[0], powers[len(powers) - 2])

    def distances(self):
        found, level = {self.goal: 0}, [self.goal]
        for state in level:
            for after in self.neighbours(state):
                if after not in found:
                    found[after] = found[state] + 1
                    level.append(after)
        return found

    def any_state(self):
        return tuple(
            tuple(
                (label, self.choose.randrange(ways) * (label not in self.unturned))
                for label in self.choose.sample(self.labels[orbit], size)
            )
            for orbit, (size, ways) in self.shape.items()
        )


def text(state):
    return "/".join(" ".join(f"{label}:{twist}" for label, twist in pieces) for pieces in state)


@pytest.mark.parametrize(
    "seed", [*range(20), *(pytest.param(n, marks=pytest.mark.slow) for n in range(20, 60))]
)
def test_every_path_agrees_with_breadth_first_search(seed, monkeypatch):
    plain = Plain(seed)
    known, puzzle = plain.distances(), plain.definition()
    states = plain.choose.sample(list(known), min(len(known), 40)) + [plain.any_state() for _ in range(20)]
    wanted = [known.get(state, -1) for state in states]

    def distances(**options):
        return (
            fewest.Solver(puzzle, metric=plain.metric, **options).distances(list(map(text, states))).tolist()
        )

    assert distances() == wanted
    first = [f"{orbit}={label}" for orbit, labels in plain.labels.items() for label in labels[:2]]
    assert distances(heuristic=f"patterns:{'+'.join(first)}/{first[-1]}") == wanted

    for few in (0, 10**9):
        monkeypatch.setattr(census, "FEW_POSITIONS", few)
        counter = census.Census(PuzzleChoice(puzzle, metric=plain.metric).named(), None, Limits(threads=2))
        assert list(counter) == np.bincount(list(known.values())).tolist()
        solver = fewest.Solver(puzzle, metric=plain.metric)
        assert set(solver.distances(counter.hardest).tolist()) == {max(known.values())}

    # As if the puzzle were too large for one table, so that its patterns are chosen for it.
    monkeypatch.setattr(table_sets, "LARGEST_TABLE", 0)
    monkeypatch.setattr(selection, "TRIAL_ENTRIES", 60)
    monkeypatch.setattr(selection, "FIRST_TIER", 400)
    monkeypatch.setattr(selection, "LARGEST_TABLE", 400)
    assert distances() == wanted


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_suboptimal_solutions_solve_and_are_never_too_short(seed):
    plain = Plain(seed)
    known, puzzle = plain.distances(), PuzzleChoice(plain.definition(), metric=plain.metric).named()
    solver = puzzle.solvers.suboptimal(Resources(Store(), 10**8, 1))
    for state in [*plain.choose.sample(list(known), min(len(known), 2)), plain.any_state()]:
        position = puzzle.notation.parse(text(state))
        paths = [path for path in itertools.islice(solver.improve(position), 150) if path is not None]
        assert bool(paths) == (state in known)
        assert all(len(path) >= known[state] and solves(puzzle.rules, position, path) for path in paths)


@pytest.mark.parametrize("seed", range(20))
def test_membership_agrees_with_listing_the_group(seed):
    choose = random.Random(seed)
    generators = [
        choose.sample(range(size), size) + list(range(size, 6)) for size in choose.choices(range(2, 7), k=2)
    ]
    elements = [tuple(range(6))]
    for element in elements:
        elements += {tuple(element[point] for point in each) for each in generators} - set(elements)
    for group in (Group(generators), Group(generators, [3, 1], bound=720)):
        assert group.order == len(elements)
        assert {each for each in itertools.permutations(range(6)) if each in group} == set(elements)
        goal = bytes([0, 0, 1, 1, 2, 3])
        reachable = {bytes(goal[point] for point in element) for element in elements}
        colourings = set(map(bytes, itertools.permutations(goal)))
        assert {each for each in colourings if group.recolouring(each, goal, 10**5)} == reachable
        drawn = group.random_elements(20 * len(elements), 6, np.random.default_rng(seed))
        assert set(map(tuple, drawn.tolist())) == set(elements)
