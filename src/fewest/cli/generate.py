"""`fewest generate`."""

import contextlib
import csv
import io
import json as json_module
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from fewest.cli import options
from fewest.cli.terminal import EXIT_CODES, INTERRUPTED, Terminal, tell
from fewest.files.cells import spreadsheet_safe
from fewest.files.preamble import write_preamble
from fewest.jobs.climbers import TimeRanOutError
from fewest.jobs.generate import DEFAULT_SECONDS, as_one_array, generate_rows
from fewest.jobs.results.replacing import only_over_positions
from fewest.jobs.scrambles import scrambler_of
from fewest.model.arrays import Array, Position
from fewest.model.errors import OptionError, excerpt
from fewest.model.solution import Status
from fewest.model.traits import Trait
from fewest.puzzles.catalog import PuzzleChoice
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.limits import read_limits
from fewest.system.writing import replacing, sole_writer

Scrambler = Callable[[Position], str]

SHIPPED: tuple[str, ...] = ("length", "cost", "moves")
"""The fields of a solution that come with a dealt position."""

FORMS = {
    "text": "text",
    "txt": "text",
    "jsonl": "jsonl",
    "json": "jsonl",
    "csv": "csv",
    "npz": "npz",
    "scramble": "scramble",
}


class Part(NamedTuple):
    distance: int | None
    rows: Array
    scramble: dict[str, str]  # Either of these is only for a single row, and is otherwise empty.
    solution: dict[str, object]


def generate(
    choice: options.Choice,
    start: options.Start = None,
    solved: Annotated[
        str | None, typer.Option(metavar="GOAL", help="Only positions in which this step is solved already.")
    ] = None,
    distance: Annotated[
        str | None,
        typer.Option(
            metavar="D",
            help="Make distinct positions exactly this far from the goal. 10-20 is a range.",
        ),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many.")] = 1,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same positions.")
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="F", help="text, scramble, jsonl, csv or npz. The default follows --output."
        ),
    ] = None,
    output: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write here, and not to standard output.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that holds something else.")] = False,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Give up if one more position takes longer. The default is 60."),
    ] = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    device: options.Device = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Make random solvable positions, or positions at a proven distance."""
    part = None if solved is None else replace(choice, goal=solved, costs=None).named()
    choice = choice.stating({"puzzle": part.settings["puzzle"]}) if part else choice
    chosen, first = (choice.named(), None) if start is None else choice.read(start)
    choice = choice.stating({"puzzle": chosen.settings["puzzle"]})
    limits = read_limits(time_limit, memory, threads, device, scheduler)
    guard = sole_writer if force else partial(only_over_positions, choice)
    wants_scrambles = _read_form(form, output, json) == "scramble"
    form = _read_form(None if wants_scrambles else form, output, json)
    code = done = 0

    def until_stopped(parts: Iterable[Part]) -> Iterator[Part]:
        """What was found before a limit or Ctrl-C is kept."""
        nonlocal code, done
        try:
            for part in parts:
                done += len(part.rows)
                terminal.count(done)
                yield part
        except TimeRanOutError as error:
            tell(str(error))
            code = EXIT_CODES[Status.UNKNOWN]
        except KeyboardInterrupt:
            code = INTERRUPTED

    with Terminal() as terminal:
        searcher = Searcher(chosen, SearchOptions(), limits)
        scrambler = _scrambler(searcher, wants_scrambles)
        with replacing(output, guard) if output is not None else contextlib.nullcontext() as file:
            dealt = generate_rows(searcher, count, _read_distance(distance), seed, limits, first, part)
            # Where a game has no solver of its own, it can ship each position with its solution.
            is_solved = form == "jsonl" and chosen.solvers.paths_meet
            parts = until_stopped(_completed(searcher, dealt, scrambler, is_solved))
            if file and form == "npz":
                listed = list(parts)
                rows = as_one_array(chosen, (each.rows for each in listed))
                lengths = [each.distance for each in listed for _ in each.rows]
                more = {} if distance is None else {"lengths": np.array(lengths, np.int64)}
                if scrambler:
                    more["scrambles"] = np.array([each.scramble["scramble"] for each in listed], str)
                np.savez_compressed(file, positions=rows, **chosen.settings, **more)  # type: ignore[arg-type]
            for lines in _lines(choice, searcher, parts, distance is not None, form, bool(scrambler)):
                if file:
                    file.write("".join(line + "\n" for line in lines).encode())
                elif lines:
                    terminal.write(*lines)
            if code and not done:
                raise typer.Exit(code)  # From in here, it leaves an older file as it was.
    raise typer.Exit(code)


def _read_distance(text: str | None) -> int | range | None:
    if text is None:
        return None
    if ends := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-|\.\.)\s*([0-9]{1,9})\s*", text):
        return range(int(ends[1]), int(ends[2]) + 1)
    try:
        return int(text)
    except ValueError:
        raise OptionError(f"Cannot read {excerpt(text)} as --distance. Write it like 20, or 10-20.") from None


def _read_form(form: str | None, output: str | None, json: bool) -> str:
    ending = Path(output or "").suffix.lstrip(".").lower()
    name = FORMS.get(form.lower()) if form is not None else FORMS.get(ending, "jsonl" if json else "text")
    if name is None:
        raise OptionError(f"Unknown format {excerpt(form)}. Choose text, scramble, jsonl, csv or npz.")
    if ending == "npy":
        raise OptionError("Arrays are written as an archive. End the name in .npz.")
    if name == "npz" and output is None:
        raise OptionError("An archive needs a file. Give --output, as in --output boards.npz.")
    return name


def _scrambler(searcher: Searcher, is_wanted: bool) -> Scrambler | None:
    """A step is practised on a real cube, so its positions come with their scrambles."""
    if is_wanted:
        return scrambler_of(searcher)
    is_partial = Trait.ONE_GOAL not in searcher.puzzle.rules.traits
    return searcher.puzzle.solvers.scrambler(searcher.setup.resources) if is_partial else None


def _completed(
    searcher: Searcher,
    dealt: Iterable[tuple[int | None, Array]],
    scrambler: Scrambler | None,
    is_solved: bool,
) -> Iterator[Part]:
    """Scrambles and solutions are slow to make, so their rows come one at a time, and Ctrl-C loses none."""
    for distance, rows in dealt:
        if not (scrambler or is_solved):
            yield Part(distance, rows, {}, {})
            continue
        for row in rows:
            position, limits = tuple(row.tolist()), searcher.setup.limits.or_else(DEFAULT_SECONDS)
            solved = next(searcher.solve([position], limits)).to_dict() if is_solved else {}
            solution = {name: solved[name] for name in SHIPPED if name in solved}
            yield Part(distance, row[None], {"scramble": scrambler(position)} if scrambler else {}, solution)


def _lines(
    choice: PuzzleChoice,
    searcher: Searcher,
    parts: Iterable[Part],
    has_lengths: bool,
    form: str,
    has_scrambles: bool,
) -> Iterator[list[str]]:
    puzzle, unusual = searcher.puzzle, choice.unusual_settings()
    if has_scrambles and not choice.is_cube(""):  # A board's scramble does not tell its shape.
        unusual = {"puzzle": puzzle.settings["puzzle"]} | unusual
    preamble = [write_preamble(unusual)] * bool(unusual)
    settings = list(map(spreadsheet_safe, puzzle.settings.values()))
    measure = "cost" if puzzle.shows_cost else "length"
    if form == "csv":
        yield [
            ",".join(["position", *["scramble"] * has_scrambles, *[measure] * has_lengths, *puzzle.settings])
        ]
    for distance, rows, scramble, solution in parts:
        length = {} if distance is None else {measure: distance}
        written = [{"position": puzzle.notation.format(tuple(row)), **scramble} for row in rows.tolist()]
        if form == "jsonl":
            yield [json_module.dumps({**each, **length, **solution, **puzzle.settings}) for each in written]
        elif form == "csv":
            text = io.StringIO()
            csv.writer(text).writerows(
                [*map(spreadsheet_safe, each.values()), *length.values(), *settings] for each in written
            )
            yield text.getvalue().splitlines()
        else:
            yield preamble + [each.get("scramble", each["position"]) for each in written]
            preamble = []
