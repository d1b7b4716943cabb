"""The engine and the strategies, on a puzzle that no other code knows."""

import copy
import itertools

import numpy as np
import pytest
from dial import AFTER, GOALS, NAMES, SIZE, dial, true_distances

import fewest
from fewest.compiled.code_cache import CodeCache
from fewest.model.limits import Limits
from fewest.model.progress import reporting_to
from fewest.model.query import EVERY_SOLUTION, Query
from fewest.model.traits import Trait
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher

pytestmark = pytest.mark.kernels

DISTANCES, ROWS = true_distances(), np.arange(SIZE, dtype=np.uint8)[:, None]
FARTHEST = int(DISTANCES.argmax())


@pytest.fixture(autouse=True)
def unsaved_code(monkeypatch):
    """Other processes could not import the dial, and would take the cache for damaged."""
    monkeypatch.setattr(CodeCache, "save_overload", lambda *_: None)


def searcher(unit_nodes=100_000, algorithm=None, heuristic=None):
    return Searcher(dial(unit_nodes), SearchOptions.read(algorithm, heuristic), Limits())


def listed(start, longest):
    def end_of(moves):
        number = start
        for move in moves:
            number = AFTER[number, move]
        return number

    def is_first_at_goal(moves):
        return [end_of(moves[:made]) in GOALS for made in range(len(moves) + 1)] == [False] * len(moves) + [
            True
        ]

    sequences = (each for length in range(longest + 1) for each in itertools.product(range(3), repeat=length))
    return [[NAMES[move] for move in moves] for moves in sequences if is_first_at_goal(moves)]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("unit_nodes", [100_000, 20], ids=["in the batch pass", "in many units"])
def test_every_distance(unit_nodes, threads):
    assert DISTANCES.max() > 4
    assert searcher(unit_nodes).distances(ROWS, Limits(threads=threads)).tolist() == DISTANCES.tolist()


@pytest.mark.parametrize(("algorithm", "heuristic"), [(None, "textbook"), ("astar", None), ("bfs", None)])
def test_every_strategy_takes_the_goal_as_a_test(algorithm, heuristic):
    found = searcher(algorithm=algorithm, heuristic=heuristic).distances(ROWS[::5], Limits())
    assert found.tolist() == DISTANCES[::5].tolist()


@pytest.mark.parametrize("slack", [0, 1, 2])
@pytest.mark.parametrize("start", [0, 17, 125, FARTHEST])
def test_all_solutions_within_a_slack(start, slack):
    query = Query(most_listed=10**6, slack=slack)
    (solution,) = searcher(50).solve([(start,)], Limits(threads=2), query)
    assert (solution.status, solution.length, solution.lower_bound) == ("optimal", *[DISTANCES[start]] * 2)
    assert solution.solutions == listed(start, DISTANCES[start] + slack)


def test_a_count_keeps_the_shortest_solutions():
    wanted = listed(17, DISTANCES[17] + 2)
    (solution,) = searcher().solve([(17,)], Limits(), Query(most_listed=len(wanted) - 1, slack=9))
    assert list(map(len, solution.solutions)) == list(map(len, wanted[:-1]))
    assert all(each in wanted for each in solution.solutions)


def test_a_search_ends_at_the_longest_length_of_use():
    found = searcher(1).distances(ROWS, Limits(), longest=3)
    assert np.minimum(found, 4).tolist() == np.minimum(DISTANCES, 4).tolist()
    assert (found <= DISTANCES).all()
    assert found[FARTHEST] < DISTANCES[FARTHEST]


def test_a_search_goes_on_from_every_state_that_it_saved():
    class Journal:
        def __init__(self, start=None):
            self.recall, self.saved = lambda: start, []

        def keep(self, state, at_once):
            self.saved.append(copy.deepcopy(state))

    first, wanted = Journal(), listed(FARTHEST, DISTANCES[FARTHEST])
    list(searcher(10).solve([(FARTHEST,)], Limits(), EVERY_SOLUTION, first))
    assert sum(bool(state.pending) for state in first.saved) > 5
    for state in first.saved:
        (solution,) = searcher(1000).solve([(FARTHEST,)], Limits(), EVERY_SOLUTION, Journal(state))
        assert solution.solutions == wanted


def test_an_interrupt_leaves_a_proven_bound():
    def stop(event):
        if isinstance(event, fewest.Searching) and event.lower_bound == DISTANCES[FARTHEST] - 1:
            raise KeyboardInterrupt

    with reporting_to(stop), pytest.raises(fewest.Interrupted) as caught:
        list(searcher(1).solve([(FARTHEST,)], Limits()))
    assert (caught.value.solution.status, caught.value.solution.lower_bound) == (
        "unknown",
        DISTANCES[FARTHEST] - 1,
    )


@pytest.mark.parametrize(
    ("trait", "words"),
    [(Trait.INVERSES, "undone"), (Trait.PARITY, "parity"), (Trait.ONE_GOAL, "every piece")],
)
def test_a_heuristic_is_refused_where_what_it_assumes_is_not_declared(trait, words):
    with pytest.raises(fewest.OptionError, match=words):
        Searcher(dial(assumes=trait), SearchOptions(), Limits())
