"""Dijkstra's search on a graph that is given by a function. It imports nothing from the package."""

import heapq
from collections import Counter, defaultdict


def distances(starts, successors, is_goal):
    """The least cost to a goal, or None, for each state that can be reached from the starts."""
    before, waiting = defaultdict(list, {start: [] for start in starts}), list(dict.fromkeys(starts))
    for state in waiting:
        for _, child, cost in successors(state):
            waiting += [child] * (child not in before)
            before[child].append((state, cost))
    found, heap = {}, [(0, state) for state in waiting if is_goal(state)]
    heapq.heapify(heap)
    while heap:
        total, state = heapq.heappop(heap)
        if state not in found:
            found[state] = total
            for parent, cost in before[state]:
                heapq.heappush(heap, (total + cost, parent))
    return {state: found.get(state) for state in waiting}


def census(found):
    counts = Counter(each for each in found.values() if each is not None)
    return [counts[cost] for cost in range(max(counts, default=-1) + 1)]


def check_solver(solver, found, successors, is_goal, states, write=lambda state: state):
    """Solutions, hints and the judging of moves, by cost."""
    for state in states:
        solution, wanted = solver.solve(write(state)), found[state]
        assert solution.status == ("unsolvable" if wanted is None else "optimal"), state
        if wanted is not None:
            assert (
                solution.lower_bound
                == wanted
                == (solution.length if solution.cost is None else solution.cost)
            )
            verdict = solver.check(write(state), solution.moves)
            assert (verdict.solves, verdict.lost_ground, verdict.shorter) == (True, [], None)
    for state in [each for each in states if found[each] is not None and not is_goal(each)][:2]:
        best = [name for name, child, cost in successors(state) if found[child] == found[state] - cost]
        assert sorted(solver.best_moves(write(state))) == sorted(best)
