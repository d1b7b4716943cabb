"""`fewest census`."""

from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.terminal import EXIT_CODES, Terminal, tell
from fewest.jobs.census import Census
from fewest.model.solution import Status
from fewest.render.plots import check_picture
from fewest.system.limits import read_limits


def census(
    choice: options.Choice,
    start: options.Start = None,
    max_depth: Annotated[int | None, typer.Option(metavar="D", help="Stop after this distance.")] = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the counts as PNG, SVG or PDF.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Count the positions at each distance from the goal, and show some of the hardest."""
    chosen, first = (choice.named(), None) if start is None else choice.read(start)
    if plot is not None:
        check_picture(plot)
    with Terminal() as terminal:
        counter, depth = Census(chosen, max_depth, read_limits(None, memory, threads), first), 0
        for depth, count in enumerate(counter):
            if json and count:
                hardest = (
                    {"hardest": counter.hardest}
                    if counter.hardest and depth == len(counter.counts) - 1
                    else {}
                )
                terminal.write_json({"depth": depth, "count": count, **hardest})
            elif count:
                heading = f"{'Cost' if chosen.rules.has_costs else 'Depth':5} {'Positions':>15}"
                terminal.write(*[heading] * (not depth), f"{depth:5} {count:15,}")
        if not counter.counts:
            tell(f"None of the {counter.dead_ends:,} positions that can be reached meets the goal.")
            raise typer.Exit(EXIT_CODES[Status.UNSOLVABLE])
        total = f"{sum(counter.counts):,} positions"
        more = f", and {counter.dead_ends:,} more with no solution" * bool(counter.dead_ends)
        summary = [f"{total}{more}. The greatest distance is {depth}, as for:", *counter.hardest]
        within = f"a cost of {depth}" if chosen.rules.has_costs else f"{depth} moves"
        if not json:
            terminal.write(*summary if counter.complete else [f"{total} within {within}."])
    if plot is not None:
        counter.plot(plot)
    if counter.ran_out_of_memory:
        tell(f"Depth {depth + 1} does not fit in the memory allowed. Give more with --memory.")
        raise typer.Exit(EXIT_CODES[Status.UNKNOWN])
