"""A new puzzle in a few lines: four people cross a bridge at night, two at a time, with one torch."""

from itertools import combinations

import fewest

# Each is named by the minutes that they take. A pair walks at the slower pace.
EVERYONE = frozenset({1, 2, 5, 10})


def crossings(state):
    near, torch_is_near = state
    for size in (1, 2):
        for walkers in combinations(sorted(near if torch_is_near else EVERYONE - near), size):
            yield "+".join(map(str, walkers)), (near ^ set(walkers), not torch_is_near), max(walkers)


bridge = fewest.StateSpace(crossings, goal=(frozenset(), False))
solution = fewest.solve((EVERYONE, True), puzzle=bridge)
print(f"{solution.cost} minutes:", ", ".join(solution.moves))
