"""Answers within a factor of the optimum, and what a trace costs."""

import statistics
import time

from common import boards, instance_options

import fewest

FIFTEEN = "13 8 14 3/9 1 0 7/15 5 4 10/12 2 6 11"


def within(options) -> None:
    solver = fewest.Solver("5x5", goal="blank-first", memory=options.memory, time_limit=options.time_limit)
    solver.build_tables()
    instances = list(boards(options, 5).values())
    solver.solve(instances[0], within=1.2)  # It compiles the beams.
    for factor in options.within:
        started = time.perf_counter()
        solutions = [solver.solve(board, within=factor) for board in instances]
        print(
            f"Within {factor}: {(time.perf_counter() - started) / len(instances):.3f} s each, "
            f"{statistics.mean(each.length for each in solutions):.1f} moves over a bound of "
            f"{statistics.mean(each.lower_bound for each in solutions):.1f}; "
            f"{sum(each.message is not None for each in solutions)} met the time limit"
        )


def trace() -> None:
    solver = fewest.Solver("4x4", goal="blank-first", algorithm="astar", heuristic="manhattan")
    started = time.perf_counter()
    solver.solve(FIFTEEN)
    plain, started = time.perf_counter() - started, time.perf_counter()
    count = sum(1 for _ in solver.trace(FIFTEEN))
    print(
        f"A trace of {count:,} nodes takes {(time.perf_counter() - started) / plain:.2f} times as long as the search"
    )


if __name__ == "__main__":
    parser = instance_options(__doc__, count=20)
    parser.add_argument("--within", type=float, nargs="*", default=[1.25, 1.1])
    parser.add_argument("--memory", default="4GB")
    parser.add_argument("--time-limit", type=float, default=60)
    given = parser.parse_args()
    trace()
    if given.within:
        within(given)
