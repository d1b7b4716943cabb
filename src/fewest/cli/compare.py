"""`fewest compare`."""

import re
from dataclasses import asdict
from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.inputs import given_records
from fewest.cli.terminal import EXIT_CODES, Terminal, tell
from fewest.jobs.batch import parse_records
from fewest.jobs.compare import Comparison, compare_methods, pair_methods, plot_comparisons, usable_rows
from fewest.model.limits import Limits
from fewest.puzzles.catalog import PuzzleChoice
from fewest.render.plots import check_picture

DEFAULT_SECONDS = 10.0
HEADINGS = ("Status", "Length", "Expanded", "Generated", "Seconds", "Mean h")
WIDTHS = (8, 7, 15, 15, 9, 7)


def compare(
    position: options.Position = None,
    file: options.File = None,
    column: options.Column = None,
    puzzle: options.Puzzle = None,
    goal: options.Goal = None,
    metric: options.Metric = None,
    moves: options.Moves = None,
    face_order: options.FaceOrder = None,
    algorithm: Annotated[
        list[str] | None, typer.Option(metavar="A,...", help="As for solve, with commas between.")
    ] = None,
    heuristic: Annotated[
        list[str] | None, typer.Option(metavar="H,...", help="As for solve, with commas between.")
    ] = None,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory: options.Memory = None,
    threads: options.Threads = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the table as PNG, SVG or PDF.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Run each algorithm with each heuristic on the same positions, and sum up each pair in a row."""
    choice, limits = (
        PuzzleChoice(puzzle, goal, metric, moves, face_order),
        Limits.read(time_limit, memory, threads),
    )
    methods = pair_methods(_names(algorithm), _names(heuristic))
    choice.check()
    if plot is not None:
        check_picture(plot)
    chosen, positions, left_out = usable_rows(
        parse_records(given_records(position, file, column, choice), choice)
    )
    for row, status, message in left_out:
        tell(f"Position {row.id} is {status} and is left out. {message}")
    if chosen:
        width = max(len(f"{each.algorithm.name}, {each.heuristic or 'unsolved-cubies'}") for each in methods)
        rows = []
        with Terminal() as terminal:
            for comparison in compare_methods(chosen, positions, methods, limits):
                rows.append(comparison)
                terminal.count(len(rows))
                if json:
                    terminal.write_json(asdict(comparison))
                else:
                    terminal.write(
                        *[_line("Method", HEADINGS, width)] * (len(rows) == 1), _describe(comparison, width)
                    )
        if plot is not None:
            plot_comparisons(rows, plot)
    raise typer.Exit(max((EXIT_CODES[status] for _, status, _ in left_out), default=0))


def _names(given: list[str] | None) -> list[str | None]:
    """A comma starts a new name only before a letter, since `weighted:1,2,0` has commas of its own."""
    return (
        [name for text in given for name in re.split(r",\s*(?=[^\W\d])", text.strip(", "))]
        if given
        else [None]
    )


def _describe(row: Comparison, width: int) -> str:
    cells = (
        row.status,
        "-" if row.length is None else f"{row.length:,}",
        f"{row.expanded:,}",
        f"{row.generated:,}",
        f"{row.seconds:.3f}",
        "-" if row.mean_heuristic is None else f"{row.mean_heuristic:.2f}",
    )
    note = f"  {row.solved} of {row.positions} solved. {row.message}" if row.message else ""
    return _line(row.label, cells, width) + note


def _line(label: str, cells: tuple[str, ...], width: int) -> str:
    return " ".join(
        [label.ljust(width), *(cell.rjust(each) for cell, each in zip(cells, WIDTHS, strict=True))]
    )
