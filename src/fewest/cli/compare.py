"""`fewest compare`."""

import re
from dataclasses import replace
from typing import Annotated, Any

import typer

from fewest.cli import options
from fewest.cli.inputs import Given
from fewest.cli.terminal import EXIT_CODES, Terminal, tell
from fewest.jobs.batch import parse_records
from fewest.jobs.compare import DEFAULT_SECONDS, compare_rows, pair_methods, read_grouping, usable_rows
from fewest.jobs.compare_plots import PLOTS
from fewest.model.errors import OptionError
from fewest.render.plots import check_picture
from fewest.system.limits import read_limits

COLUMNS = {
    "id": ("Position", 8, ""),
    "status": ("Status", 8, ""),
    "length": ("Length", 7, ","),
    "cost": ("Cost", 7, ","),
    "bound": ("Bound", 5, ""),
    "expanded": ("Expanded", 15, ",.0f"),
    "by_formula": ("By formula", 15, ","),
    "by_sampling": ("By sampling", 15, ","),
    "generated": ("Generated", 15, ",.0f"),
    "branching_factor": ("Branching", 9, ".2f"),
    "seconds": ("Seconds", 9, ".3f"),
    "mean_heuristic": ("Mean h", 7, ".2f"),
    "estimate": ("h", 5, "g"),
    "share": ("Share", 8, ".2%"),
    "engine": ("Engine", 8, ""),
}
"""The fields that are printed, each with its heading, its width and its format."""

BAR_WIDTH = 100


def compare(
    given: Given,
    choice: options.Choice,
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
    by: Annotated[
        str,
        typer.Option(
            metavar="WHAT",
            help="A row for each method, position, distance or iteration. An iteration's nodes are also predicted.",
        ),
    ] = "method",
    values: Annotated[
        bool, typer.Option("--histogram", help="Count each heuristic's values, and solve nothing.")
    ] = False,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the table as PNG, SVG or PDF.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Run each algorithm with each heuristic on the same positions, and set their counts side by side."""
    choice, limits = replace(choice, face_order=face_order), read_limits(time_limit, memory, threads)
    methods = pair_methods(_names(algorithm), _names(heuristic))
    choice.check()
    kind = _read_kind(by, values, plot)
    chosen, usable, left_out = usable_rows(parse_records(given.records(choice), choice))
    for row, status, message in left_out:
        tell(f"Position {row.id} is {status} and is left out. {message}")
    if chosen:
        width = max(len(f"{each.algorithm.name}, {each.heuristic or 'unsolved-cubies'}") for each in methods)
        rows: list[dict[str, Any]] = []
        with Terminal() as terminal:
            for fields in compare_rows(chosen, usable, methods, kind, limits):
                rows.append(fields)
                terminal.count(len(rows))
                if json:
                    terminal.write_json(fields)
                else:
                    terminal.write(*[_headings(fields, width)] * (len(rows) == 1), _describe(fields, width))
        if len({each["engine"] for each in rows}) > 1 and not values:
            tell("Each engine counts nodes in its own way, so compare counts only within one engine.")
        if plot is not None:
            PLOTS[kind](rows, plot)
    raise typer.Exit(max((EXIT_CODES[status] for _, status, _ in left_out), default=0))


def _names(given: list[str] | None) -> list[str | None]:
    """A comma starts a new name only before a letter, since `weighted:1,2,0` has commas of its own."""
    return (
        [name for text in given for name in re.split(r",\s*(?=[^\W\d])", text.strip(", "))]
        if given
        else [None]
    )


def _read_kind(by: str, values: bool, plot: str | None) -> str:
    kind = read_grouping(by)
    if kind != "method" and values:
        raise OptionError("--histogram sums up all the positions. Leave out --by.")
    if kind not in PLOTS and plot is not None:
        raise OptionError("--plot draws a row for each method or distance. Leave out --by.")
    if plot is not None:
        check_picture(plot)
    return "histogram" if values else kind


def _headings(fields: dict[str, Any], width: int) -> str:
    cells = (heading.rjust(size) for name, (heading, size, _) in COLUMNS.items() if name in fields)
    return " ".join(["Method".ljust(width), *cells])


def _describe(fields: dict[str, Any], width: int) -> str:
    label = ", ".join(filter(None, [fields["algorithm"], fields["heuristic"]]))
    cells = (
        ("-" if fields[name] is None else format(fields[name], form)).rjust(size)
        for name, (_, size, form) in COLUMNS.items()
        if name in fields
    )
    if fields.get("message"):
        note = f"{fields['solved']} of {fields['positions']} solved. {fields['message']}"
    else:
        note = "#" * round(BAR_WIDTH * fields.get("share", 0)) + "stopped early" * (
            not fields.get("is_whole", True)
        )
    return " ".join([label.ljust(width), *cells, "", note]).rstrip()
