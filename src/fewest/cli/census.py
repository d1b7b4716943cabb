"""`fewest census`."""

from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.terminal import EXIT_CODES, Terminal, tell
from fewest.jobs.census import Census
from fewest.model.solution import Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.render.plots import check_picture
from fewest.system.limits import read_limits


def census(
    puzzle: options.Puzzle = None,
    goal: options.Goal = None,
    metric: options.Metric = None,
    moves: options.Moves = None,
    max_depth: Annotated[int | None, typer.Option(metavar="D", help="Stop after this distance.")] = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the counts as PNG, SVG or PDF.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Count the positions at each distance from the goal, and show some of the hardest."""
    chosen = PuzzleChoice(puzzle, goal, metric, moves).named()
    if plot is not None:
        check_picture(plot)
    with Terminal() as terminal:
        counter = Census(chosen, max_depth, read_limits(None, memory, threads))
        for depth, count in enumerate(counter):
            if json:
                terminal.write_json({"depth": depth, "count": count})
            else:
                terminal.write(*[f"Depth {'Positions':>15}"] * (not depth), f"{depth:5} {count:15,}")
        total = f"{sum(counter.counts):,} positions"
        summary = [f"{total}. The greatest distance is {depth}, as for:", *counter.hardest]
        if not json:
            terminal.write(*summary if counter.complete else [f"{total} within {depth} moves."])
    if plot is not None:
        counter.plot(plot)
    if counter.ran_out_of_memory:
        tell(f"Depth {depth + 1} does not fit in the memory allowed. Give more with --memory.")
        raise typer.Exit(EXIT_CODES[Status.UNKNOWN])
