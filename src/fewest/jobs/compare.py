"""Runs several algorithms and heuristics on the same positions."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from fewest.jobs.batch import Row
from fewest.jobs.iterations import IterationCounter
from fewest.model.arrays import as_rows
from fewest.model.errors import printable
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.query import ONE_SOLUTION
from fewest.model.rules import is_solvable
from fewest.model.solution import Status
from fewest.render.plots import new_figure, save_figure
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher

FROM_BEST_TO_WORST = (Status.OPTIMAL, Status.BOUNDED, Status.UNSOLVABLE, Status.UNKNOWN)


@dataclass(frozen=True)
class Comparison:
    """One method on all positions. Counts and seconds are sums, and `status` is the worst that was met.

    `length` is the sum over all positions, or None if a limit left one unsolved.
    """

    algorithm: str
    heuristic: str | None
    status: str
    positions: int
    solved: int
    length: int | None
    expanded: int
    generated: int
    seconds: float
    mean_heuristic: float | None
    message: str | None
    engine: str

    @property
    def label(self) -> str:
        return f"{self.algorithm}, {self.heuristic}" if self.heuristic else self.algorithm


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


def pair_methods(algorithms: Sequence[str | None], heuristics: Sequence[str | None]) -> list[SearchOptions]:
    """Each algorithm with each heuristic. A blind algorithm runs once."""
    pairs = itertools.starmap(SearchOptions.read, itertools.product(algorithms, heuristics))
    return list(
        dict.fromkeys(each if each.algorithm.informed else SearchOptions(each.algorithm) for each in pairs)
    )


def searchers_for(puzzle: Puzzle, methods: Sequence[SearchOptions], limits: Limits) -> Iterator[Searcher]:
    """All are checked before the first is used. Each one's tables are freed before the next one's are loaded."""
    searchers = [Searcher(puzzle, method, limits, first_tier=False) for method in methods]
    for searcher in searchers:
        searcher.check(ONE_SOLUTION)
    while searchers:
        yield searchers.pop(0)


def by_method(searcher: Searcher, rows: Sequence[Row], limits: Limits) -> Comparison:
    positions = [row.position for row in rows]
    solutions = list(searcher.solve(positions, limits))
    lengths = [solution.length for solution in solutions if solution.length is not None]
    return Comparison(
        **_method(searcher),
        status=max((solution.status for solution in solutions), key=FROM_BEST_TO_WORST.index),
        positions=len(solutions),
        solved=len(lengths),
        length=sum(lengths) if len(lengths) == len(solutions) else None,
        expanded=sum(solution.expanded for solution in solutions),
        generated=sum(solution.generated for solution in solutions),
        seconds=round(sum(solution.seconds for solution in solutions), 6),
        mean_heuristic=float(searcher.estimates(as_rows(positions)).mean())
        if searcher.setup.heuristic
        else None,
        message=next((solution.message for solution in solutions if solution.message), None),
    )


def by_position(searcher: Searcher, rows: Sequence[Row], limits: Limits) -> Iterator[dict[str, Any]]:
    for row, solution in zip(rows, searcher.solve([row.position for row in rows], limits), strict=True):
        fields, has_estimate = solution.to_dict(), searcher.setup.heuristic is not None
        yield {
            **_method(searcher),
            "id": row.id,
            **{name: fields[name] for name in ("status", "length", "expanded", "generated", "seconds")},
            "estimate": float(searcher.estimates(as_rows([row.position]))[0]) if has_estimate else None,
        }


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


def plot_histograms(rows: Sequence[dict[str, Any]], path: str) -> None:
    figure = new_figure(8, 4.5)
    axes = figure.subplots()
    for name, own in itertools.groupby(rows, lambda row: row["heuristic"]):
        axes.plot(*zip(*((row["estimate"], row["share"]) for row in own), strict=True), "o-", label=name)
    axes.set(xlabel="Estimate", ylabel="Share of the positions", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    save_figure(figure, path)


def plot_comparisons(rows: Sequence[Comparison], path: str) -> None:
    from matplotlib.patches import Patch

    looks = {
        Status.OPTIMAL: ("#2a6fb0", "proven shortest"),
        Status.BOUNDED: ("#e69f00", "not proven"),
        Status.UNKNOWN: ("#aaaaaa", "stopped at a limit"),
    }
    panels: dict[str, tuple[list[float | None], bool]] = {
        "Moves": ([row.length for row in rows], False),
        "Nodes generated": ([row.generated for row in rows], True),
        "Seconds": ([row.seconds for row in rows], True),
        "Mean heuristic value": ([row.mean_heuristic for row in rows], False),
    }
    figure = new_figure(13, 1.5 + 0.35 * len(rows))
    axes_row = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, (values, logarithmic)) in zip(axes_row, panels.items(), strict=True):
        colours = [looks[Status(row.status)][0] for row in rows]
        bars = axes.barh(
            range(len(rows)), [value or 0 for value in values], color=colours, log=logarithmic and any(values)
        )
        labels = [
            "" if each is None else f"{each:,}" if isinstance(each, int) else f"{each:.3g}" for each in values
        ]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
        axes.margins(x=0.3)
        axes.set_title(title)
        axes.spines[["top", "right"]].set_visible(False)
    axes_row[0].set_yticks(range(len(rows)), [printable(row.label) for row in rows], parse_math=False)
    axes_row[0].invert_yaxis()
    keys = [Patch(color=colour, label=label) for colour, label in looks.values()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    save_figure(figure, path)
