"""Runs several algorithms and heuristics on the same positions."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from fewest.jobs.batch import Row
from fewest.jobs.iterations import IterationCounter
from fewest.model.arrays import as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.limits import Limits
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import Puzzle
from fewest.model.query import ONE_SOLUTION
from fewest.model.rules import is_solvable
from fewest.model.solution import Status
from fewest.solving.options import HeuristicChoice, SearchOptions
from fewest.solving.searcher import Searcher

DEFAULT_SECONDS = 10.0
GROUPINGS = ("method", "position", "distance", "iteration")
FROM_BEST_TO_WORST = (Status.OPTIMAL, Status.BOUNDED, Status.UNSOLVABLE, Status.UNKNOWN)


def usable_rows(
    rows: Iterable[Row],
) -> tuple[Puzzle | None, list[Row], list[tuple[Row, Status, str | None]]]:
    """The first puzzle, its solvable rows, and each other row with the reason why it is left out."""
    puzzle, usable = None, []
    left_out: list[tuple[Row, Status, str | None]] = []
    for row in rows:
        if row.puzzle is None:
            left_out.append((row, Status.INVALID, row.invalid.message if row.invalid else None))
        elif not is_solvable(row.puzzle.rules, row.position):
            left_out.append((row, Status.UNSOLVABLE, row.puzzle.rules.why_unsolvable(row.position)))
        elif puzzle and row.puzzle != puzzle:
            left_out.append(
                (
                    row,
                    Status.INVALID,
                    f"It is {row.puzzle.rules.name}, unlike the first. Compare one puzzle at a time.",
                )
            )
        else:
            puzzle = row.puzzle
            usable.append(row)
    return puzzle, usable, left_out


def pair_methods(
    algorithms: Sequence[str | None], heuristics: Sequence[HeuristicChoice]
) -> list[SearchOptions]:
    """Each algorithm with each heuristic. A blind algorithm runs once."""
    pairs = itertools.starmap(SearchOptions.read, itertools.product(algorithms, heuristics))
    return list(
        dict.fromkeys(each if each.algorithm.informed else SearchOptions(each.algorithm) for each in pairs)
    )


def read_grouping(by: str) -> str:
    if (kind := plain_name(by).removesuffix("s")) not in GROUPINGS:
        raise OptionError(
            f"Unknown value {excerpt(by)} for {option('by')}. Choose from {', '.join(GROUPINGS)}."
        )
    return kind


def compare_rows(
    puzzle: Puzzle, rows: Sequence[Row], methods: Sequence[SearchOptions], kind: str, limits: Limits
) -> Iterator[dict[str, Any]]:
    reports: dict[str, Callable[..., Iterable[dict[str, Any]]]] = {
        "method": by_method,
        "position": by_position,
        "iteration": by_iteration,
        "histogram": histogram,
    }
    for searcher in searchers_for(puzzle, methods, limits):
        if kind not in reports:
            reports[kind] = partial(by_distance, _optimal_lengths(puzzle, rows, limits))
        yield from reports[kind](searcher, rows, limits)


def searchers_for(puzzle: Puzzle, methods: Sequence[SearchOptions], limits: Limits) -> Iterator[Searcher]:
    """All are checked before the first is used. Each one's tables are freed before the next one's are loaded."""
    searchers = [Searcher(puzzle, method, limits, first_tier=False) for method in methods]
    for searcher in searchers:
        searcher.check(ONE_SOLUTION)
    while searchers:
        yield searchers.pop(0)


def by_method(searcher: Searcher, rows: Sequence[Row], limits: Limits) -> Iterator[dict[str, Any]]:
    """Counts, lengths and seconds are sums, and `status` is the worst that was met."""
    positions = [row.position for row in rows]
    solutions = list(searcher.solve(positions, limits))
    lengths = [solution.length for solution in solutions if solution.length is not None]
    row = {
        **_method(searcher),
        "status": str(max((solution.status for solution in solutions), key=FROM_BEST_TO_WORST.index)),
        "positions": len(solutions),
        "solved": len(lengths),
        "length": sum(lengths) if len(lengths) == len(solutions) else None,
        "cost": sum(each.cost or 0 for each in solutions) if len(lengths) == len(solutions) else None,
        "expanded": sum(solution.expanded for solution in solutions),
        "generated": sum(solution.generated for solution in solutions),
        "seconds": round(sum(solution.seconds for solution in solutions), 6),
        "mean_heuristic": float(searcher.estimates(as_rows(positions)).mean())
        if searcher.setup.has_estimates
        else None,
        "message": next((solution.message for solution in solutions if solution.message), None),
    }
    yield {name: value for name, value in row.items() if name != "cost" or searcher.puzzle.shows_cost}


def by_position(searcher: Searcher, rows: Sequence[Row], limits: Limits) -> Iterator[dict[str, Any]]:
    for row, solution in zip(rows, searcher.solve([row.position for row in rows], limits), strict=True):
        fields, has_estimate = solution.to_dict(), searcher.setup.has_estimates
        yield {
            **_method(searcher),
            "id": row.id,
            **{name: fields[name] for name in ("status", "length", "expanded", "generated", "seconds")},
            **({"cost": solution.cost} if searcher.puzzle.shows_cost else {}),
            "estimate": float(searcher.estimates(as_rows([row.position]))[0]) if has_estimate else None,
        }


def by_distance(
    lengths: Sequence[int | None], searcher: Searcher, rows: Sequence[Row], limits: Limits
) -> Iterator[dict[str, Any]]:
    """Means for the positions of each optimal length, or cost. Those whose optimum is not known come last."""
    solutions = list(searcher.solve([row.position for row in rows], limits))
    has_costs = searcher.puzzle.shows_cost and searcher.puzzle.rules.has_costs
    for length in sorted(set(lengths), key=lambda each: (each is None, each)):
        own = [solution for solution, each in zip(solutions, lengths, strict=True) if each == length]
        means = {
            name: round(sum(getattr(each, name) for each in own) / len(own), 6)
            for name in ("expanded", "generated", "seconds")
        }
        solved = sum(each.length is not None for each in own)
        yield {
            **_method(searcher),
            "status": str(max((each.status for each in own), key=FROM_BEST_TO_WORST.index)),
            "cost" if has_costs else "length": length,
            "positions": len(own),
            "solved": solved,
            **means,
            "branching_factor": branching_factor(means["generated"], length)
            if length and solved == len(own) and not has_costs
            else None,
        }


def branching_factor(generated: float, depth: int) -> float:
    """The b for which a full tree of this depth has as many nodes below its root: b + b^2 + ... + b^depth."""
    low, high = 0.0, generated ** (1 / depth)
    while high - low > 1e-9 * max(high, 1):
        middle = (low + high) / 2
        is_small = sum(middle**level for level in range(1, depth + 1)) < generated
        low, high = (middle, high) if is_small else (low, middle)
    return round(high, 6)


def _optimal_lengths(puzzle: Puzzle, rows: Sequence[Row], limits: Limits) -> list[int | None]:
    solutions = Searcher(puzzle, SearchOptions(), limits).solve([row.position for row in rows], limits)
    return [each.lower_bound if each.status == Status.OPTIMAL else None for each in solutions]


def by_iteration(searcher: Searcher, rows: Sequence[Row], limits: Limits) -> Iterator[dict[str, Any]]:
    counter = IterationCounter(searcher)
    for row in rows:
        for count in counter.count(row.position, limits):
            yield {**_method(searcher), "id": row.id, **asdict(count)}


def histogram(searcher: Searcher, rows: Sequence[Row], limits: Limits) -> Iterator[dict[str, Any]]:
    """How many of the positions have each estimate."""
    values, counts = np.unique(
        searcher.estimates(as_rows([row.position for row in rows])), return_counts=True
    )
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        yield {**_method(searcher), "estimate": value, "positions": count, "share": count / len(rows)}


def _method(searcher: Searcher) -> dict[str, Any]:
    setup = searcher.setup
    return {
        "algorithm": setup.options.algorithm.name,
        "heuristic": setup.heuristic.name if setup.heuristic else None,
        "engine": searcher.engine,
    }
