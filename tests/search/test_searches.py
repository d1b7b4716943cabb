import itertools
import math
import random

import networkx as nx
import pytest

from fewest import InputError, search

CHEAPEST = [search.dijkstra, search.astar, search.ida_star]
SHALLOWEST = [search.breadth_first, search.iterative_deepening]
EVERY = [*CHEAPEST, *SHALLOWEST, search.depth_first, search.greedy, search.weighted_astar]


def random_problem(seed):
    """A small digraph with free moves and mixed kinds of state, and an admissible but erratic heuristic."""
    choose = random.Random(seed)
    states = [0, 1, "1", None, (2,), frozenset(), 2.5, "goal"]
    graph = nx.DiGraph()
    for tail, head in itertools.product(range(8), repeat=2):
        if choose.random() < 0.3:
            graph.add_edge(tail, head, weight=choose.randrange(6))
    graph.add_nodes_from(range(8))
    truth = nx.shortest_path_length(graph, target=7, weight="weight")
    estimates = {states[node]: choose.uniform(-1, truth.get(node, 50)) for node in graph}

    def successors(state):
        return [(states[head], edge["weight"]) for head, edge in graph[states.index(state)].items()]

    return graph, truth, (0, successors, lambda state: state == "goal", estimates.get)


@pytest.mark.parametrize("algorithm", EVERY)
def test_against_networkx(algorithm):
    for seed in range(400):
        graph, truth, problem = random_problem(seed)
        result = algorithm(*problem)
        if 0 not in truth:
            assert (result.path, result.cost, result.ending) == (None, None, "exhausted")
            continue
        assert (result.path[0], result.path[-1], result.ending) == (0, "goal", "found")
        assert result.cost == sum(dict(problem[1](a))[b] for a, b in itertools.pairwise(result.path))
        if algorithm in CHEAPEST:
            assert result.cost == truth[0]
        if algorithm in SHALLOWEST:
            assert len(result.path) - 1 == nx.shortest_path_length(graph, 0, 7)
        if algorithm is search.weighted_astar:
            assert result.cost <= 2 * truth[0]


def test_a_depth_limit_misses_nothing_within_it():
    for seed, limit in itertools.product(range(200), range(4)):
        graph, truth, problem = random_problem(seed)
        within = 0 in truth and nx.shortest_path_length(graph, 0, 7) <= limit
        result = search.depth_first(*problem, depth_limit=limit)
        assert (result.ending == "found") == within
        assert result.ending != "exhausted" or 0 not in truth


@pytest.mark.parametrize("algorithm", EVERY)
def test_limits_counters_and_the_trace(algorithm):
    endless = (1, lambda n: [(2 * n, 1), (2 * n + 1, 1)], lambda _: False)
    traced = []
    result = algorithm(*endless, node_limit=50, trace=lambda *seen: traced.append(seen))
    assert (result.ending, result.expanded, len(traced), traced[0]) == ("node-limit", 50, 50, (1, 0, 0))
    assert 50 <= result.generated <= 100
    result = algorithm(*endless, state_limit=9)
    assert result.ending == "state-limit"
    assert 9 < result.peak_states <= 11
    assert algorithm(*endless, time_limit=0.02).ending == "time-limit"
    assert algorithm(1, pytest.fail, lambda _: True).path == [1]


@pytest.mark.parametrize("algorithm", [each for each in EVERY if each is not search.iterative_deepening])
def test_a_long_path_needs_no_recursion(algorithm):
    assert algorithm(0, lambda n: [(n + 1, 1)], lambda n: n == 20_000, lambda n: 20_000 - n).cost == 20_000


@pytest.mark.parametrize("algorithm", EVERY)
@pytest.mark.parametrize("successor", [(1, -1), (1, math.nan), 1, (1, "far")])
def test_a_bad_successor_is_named(algorithm, successor):
    with pytest.raises(InputError, match="pairs of a state and a cost"):
        algorithm(0, lambda _: [successor], bool)


def test_other_mistakes():
    problem = (0, lambda n: [(n + 1, 1)], bool)
    with pytest.raises(InputError, match="heuristic gives"):
        search.astar(*problem, lambda _: math.nan)
    with pytest.raises(InputError, match="weight"):
        search.weighted_astar(*problem, weight=0.5)
    with pytest.raises(TypeError, match="node_limit"):
        search.astar(*problem, max_nodes=3)


def test_the_checker_against_the_definitions():
    flaws = set()
    for seed in range(200):
        graph, truth, (start, successors, is_goal, heuristic) = random_problem(seed)
        shift = seed % 2
        verdict = search.check_heuristic(start, successors, is_goal, lambda s, h=heuristic, k=shift: h(s) + k)
        states = [0, 1, "1", None, (2,), frozenset(), 2.5, "goal"]
        estimate = {node: heuristic(states[node]) + shift for node in nx.descendants(graph, 0) | {0}}
        arcs = graph.edges(estimate, data="weight")
        assert (verdict.complete, verdict.states) == (True, len(estimate))
        assert bool(verdict.inadmissible) == any(estimate[node] > truth.get(node, 99) for node in estimate)
        assert bool(verdict.inconsistent) == any(estimate[a] > weight + estimate[b] for a, b, weight in arcs)
        flaws.add((bool(verdict.inadmissible), bool(verdict.inconsistent)))
    assert len(flaws) >= 3
    assert not search.check_heuristic(0, lambda n: [(n + 1, 1)], bool, lambda _: 0, node_limit=5).complete


@pytest.mark.parametrize("seed", range(60))
def test_search_from_both_ends_finds_a_cheapest_path(seed):
    choose = random.Random(seed)
    arcs = {(choose.randrange(12), choose.randrange(12)): choose.choice([0, 1, 2, 7]) for _ in range(28)}

    def onward(state):
        return [(head, cost) for (tail, head), cost in arcs.items() if tail == state]

    def back(state):
        return [(tail, cost) for (tail, head), cost in arcs.items() if head == state]

    def erratic(neighbours, end):
        costs = [search.dijkstra(state, neighbours, end.__eq__).cost or 0 for state in range(12)]
        return [cost * choose.choice([0, 0.5, 1]) for cost in costs].__getitem__

    for goal in range(12):
        found = search.bidirectional(
            0, onward, goal, erratic(onward, goal), predecessors=back, backward_heuristic=erratic(back, 0)
        )
        assert found.cost == search.dijkstra(0, onward, goal.__eq__).cost
        if found.path:
            assert (found.path[0], found.path[-1]) == (0, goal)
            assert sum(map(arcs.get, itertools.pairwise(found.path))) == found.cost
