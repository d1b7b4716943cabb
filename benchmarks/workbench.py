"""Arrays, labels and searches with a model on the 15-puzzle; and predicted nodes beside counted ones."""

import statistics
import time
from collections import defaultdict

import numpy as np
from common import boards, instance_options

import fewest

OPTIONS = {"goal": "blank-first", "threads": 1}


def seconds_of(work, *given) -> float:
    started = time.perf_counter()
    work(*given)
    return time.perf_counter() - started


def arrays(rows) -> None:
    solver = fewest.Solver("4x4", **OPTIONS)
    solver.build_tables()
    solver.optimal_moves(rows[:2])
    times = [[seconds_of(work, rows) for work in (solver.distances, solver.optimal_moves)] for _ in range(3)]
    distances, moves = np.median(times, axis=0)
    print(
        f"optimal_moves: {len(rows) / moves:,.0f} a second, {moves / distances:.1f} times as long as distances"
    )
    for work, count in ((solver.children, 1_000_000), (solver.estimates, 20_000)):
        many = solver.generate(count, seed=0)
        rate = count / statistics.median(seconds_of(work, many) for _ in range(5))
        print(f"{work.__name__}: {rate:,.0f} positions a second")


def searches(rows) -> None:
    manhattan, spent = fewest.Solver("4x4", heuristic="manhattan", **OPTIONS), []

    def model(rows):
        started, values = time.perf_counter(), manhattan.estimates(rows)
        spent.append(time.perf_counter() - started)
        return values

    for algorithm in ("beam:1000", "beam:10000", "beam:100000", "weighted-astar:2"):
        solver = fewest.Solver("4x4", algorithm=algorithm, heuristic=fewest.BatchHeuristic(model), **OPTIONS)
        solver.solve(rows[0])
        spent.clear()
        found = [solver.solve(row) for row in rows[:10]]
        rate = sum(each.generated for each in found) / (sum(each.seconds for each in found) - sum(spent))
        length = statistics.mean(each.length for each in found)
        print(
            f"{algorithm}: {rate / 1e6:.1f} M children a second without the model, mean length {length:.1f}"
        )


def predictions(rows, heuristic: str) -> None:
    """Only whole iterations count, and of each board only the last of those for the spread."""
    solver, sums, ratios = (
        fewest.Solver("4x4", heuristic=heuristic, **OPTIONS),
        defaultdict(int),
        defaultdict(list),
    )
    for row in rows:
        whole = [each for each in solver.iterations(row) if each.is_whole]
        for name in ("expanded", "by_formula", "by_sampling"):
            sums[name] += sum(getattr(each, name) for each in whole)
            ratios[name] += [getattr(each, name) / each.expanded for each in whole[-1:]]
    print(f"{heuristic}: {sums['expanded']:,} nodes expanded in the whole iterations of {len(rows)} boards")
    for name in ("by_formula", "by_sampling"):
        low, middle, high = np.quantile(ratios[name], [0.1, 0.5, 0.9])
        print(
            f"  {name}: {sums[name]:,}; predicted over counted {middle:.2f}, and {low:.2f} to {high:.2f} on 80%"
        )


if __name__ == "__main__":
    parser = instance_options(__doc__, count=1000)
    parser.add_argument("--predict", metavar="HEURISTIC", help="only set predictions beside counts")
    given = parser.parse_args()
    instances = np.array(list(boards(given, 4).values()), np.uint8)
    if given.predict:
        predictions(instances, given.predict)
    else:
        arrays(instances)
        searches(instances)
