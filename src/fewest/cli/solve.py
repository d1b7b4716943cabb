"""`fewest solve`."""

import contextlib
import itertools
import os
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.answers import briefly, in_full
from fewest.cli.inputs import Given
from fewest.cli.terminal import EXIT_CODES, Terminal, tell
from fewest.files.records import Record
from fewest.jobs.batch import Row, RowInterrupted, parse_records, solve_rows
from fewest.jobs.results.file import Results
from fewest.jobs.results.labels import Labels
from fewest.model.errors import InputError, OptionError
from fewest.model.limits import Limits
from fewest.model.query import ONE_SOLUTION, read_query
from fewest.model.solution import Solution, Status
from fewest.puzzles.steps import last_goal
from fewest.render.plots import check_folder
from fewest.solving.cache import SearcherCache
from fewest.solving.hardware import check_hardware
from fewest.solving.options import SearchOptions
from fewest.system.limits import read_limits
from fewest.system.writing import replacing


def solve(
    given: Given,
    choice: options.Choice,
    free: options.Free = None,
    face_order: options.FaceOrder = None,
    steps: options.Steps = None,
    niss: Annotated[
        bool, typer.Option("--niss", help="A step may be made on the inverse, wholly or in part.")
    ] = False,
    every: Annotated[bool, typer.Option("--all", help="List every shortest solution.")] = False,
    slack: Annotated[
        int | None, typer.Option(metavar="N", help="List the solutions of up to N moves over the optimum.")
    ] = None,
    max_solutions: Annotated[
        int | None,
        typer.Option(metavar="N", help="List at most N solutions. With --slack the default is 10,000."),
    ] = None,
    within: Annotated[
        float | None,
        typer.Option(
            metavar="W", help="Stop once the solution is proven to be at most W times the shortest."
        ),
    ] = None,
    algorithm: options.Algorithm = None,
    heuristic: options.Heuristic = None,
    time_limit: options.TimeLimit = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    device: options.Device = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    output: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Write JSON Lines; or by the file's ending CSV, or labels as .npz. The same command goes on where it "
            "stopped.",
        ),
    ] = None,
    picture: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the solution as an animated SVG.")
    ] = None,
) -> None:
    """Find a shortest solution of a position, or of each position in a file."""
    choice = replace(choice, face_order=face_order, free=free)
    try:
        limits = read_limits(time_limit, memory, threads, device, scheduler)
        search = SearchOptions.read(algorithm, heuristic, steps, niss)
        query = read_query(every, slack, max_solutions, within)
        choice = replace(choice, goal=last_goal(search.steps, choice.goal))
        choice.check()
        check_hardware(limits)
        records = given.records(choice)
    except InputError as error:
        if output is not None:
            raise
        limits, search, query = Limits(), SearchOptions(), ONE_SOLUTION
        records = iter([Record("", "", fault=str(error))])
    is_solving = False  # Until then, rows are checked one by one against those of an earlier run.
    rows = parse_records(records, choice, strict=output is not None, in_blocks=lambda: is_solving)
    first = list(itertools.islice(rows, 2))
    if picture is not None and (len(first) > 1 or not picture.lower().endswith(".svg")):
        raise OptionError(
            "--picture draws one position, as SVG. Give one position, and a name that ends in .svg."
        )
    if picture is not None and output is not None and os.path.realpath(picture) == os.path.realpath(output):
        raise OptionError(
            "The picture would replace the results. Give --picture and --output different names."
        )
    if picture is not None:
        check_folder(picture)
    rows, statuses = itertools.chain(first, rows), set[Status]()
    searcher_for = partial(SearcherCache().get, options=search, limits=limits)
    kind = Labels if output and output.lower().endswith(".npz") else Results
    results = None if output is None else kind(output, choice, searcher_for, search, limits, query)
    with Terminal() as terminal, results or contextlib.nullcontext():
        if results:
            rows, statuses = results.unfinished(rows), results.statuses
        is_solving, done = True, 0
        solved = solve_rows(rows, searcher_for, limits, query, strict=bool(results), recorder=results)
        try:
            for done, (row, solution) in enumerate(solved, 1):
                statuses.add(solution.status)
                terminal.count(results.done if results else done)
                if not results:
                    _show(terminal, row, solution, json, is_alone=len(first) == 1)
                _draw(row, solution, picture)
        except RowInterrupted as interrupt:
            _show(terminal, interrupt.row, interrupt.solution, json, is_alone=len(first) == 1)
            _draw(interrupt.row, interrupt.solution, picture)
            raise
    if results:
        tell(
            f"{output} has {results.count:,} row{'s' * (results.count != 1)}, {results.kept:,} of them from before."
        )
    if picture is not None and not done:
        tell(f"Nothing was solved anew, so {picture} is not drawn. Leave out --output to draw it.")
    raise typer.Exit(max(EXIT_CODES[status] for status in statuses))


def _draw(row: Row, solution: Solution, picture: str | None) -> None:
    if picture is not None and row.puzzle:
        with replacing(picture) as svg:
            svg.write(solution.to_svg().encode())


def _show(terminal: Terminal, row: Row, solution: Solution, json: bool, is_alone: bool) -> None:
    if json:
        terminal.write_json({"id": row.id, **solution.to_dict()})
    elif not is_alone:
        terminal.write(*briefly(row, solution))
    elif solution.status == Status.INVALID:
        tell(f"Error: {solution.message}")
    elif row.puzzle:
        terminal.draw(row.puzzle.notation.drawing(row.position))
        terminal.write(*in_full(row, solution))
