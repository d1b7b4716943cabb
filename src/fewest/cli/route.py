"""`fewest route`."""

import warnings
from typing import Annotated, Any

import typer

from fewest.cli import options
from fewest.cli.terminal import EXIT_CODES, Terminal
from fewest.model.errors import FileError, OptionError, PositionError, excerpt
from fewest.model.solution import Status
from fewest.render.plots import check_picture
from fewest.routes.formats import Trip, load_map, names_another_map, read_scenario
from fewest.routes.route import Route, read_algorithm


def route(
    file: Annotated[
        str,
        typer.Argument(
            metavar="MAP", help="A Moving AI .map, a DIMACS .gr, a grid of 0 and 1, or a CSV of edges."
        ),
    ],
    scenario: Annotated[
        str | None, typer.Option(metavar="FILE", help="Many routes: a .scen or .p2p file.")
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="A", help="X,Y on a grid; a node of a graph.")
    ] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="B", help="Likewise.")] = None,
    algorithm: Annotated[str, typer.Option(metavar="A", help="astar or dijkstra.")] = "astar",
    coordinates: Annotated[
        str | None, typer.Option(metavar="FILE", help="A graph's .co file, if not beside it.")
    ] = None,
    directed: Annotated[
        bool | None,
        typer.Option("--directed/--no-directed", help="Whether the edges of a CSV go one way only."),
    ] = None,
    picture: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the route and what was explored.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Find a cheapest route on a grid or a road graph."""
    if (start is None, goal is None) != (scenario is not None,) * 2:
        raise OptionError("Give either --from and --to, or --scenario.")
    if picture is not None:
        if scenario is not None:
            raise OptionError("A picture shows one route. Give --from and --to in place of --scenario.")
        check_picture(picture)
    read_algorithm(algorithm)
    chart = load_map(file, coordinates, directed=directed)
    codes, warned = [], set[str]()
    with Terminal() as terminal:

        def show(row: dict[str, Any]) -> None:
            codes.append(EXIT_CODES[row["status"]])
            terminal.count(len(codes))
            if json:
                terminal.write_json({"id": str(len(codes)), **row})
            elif scenario is not None:
                terminal.write(f"{len(codes)}: {_verdict(row)}")
            else:
                terminal.write(
                    _verdict(row), *["Path: " + " ".join(map(_spell, row["path"] or []))] * bool(row["path"])
                )

        if scenario is None:
            found = chart.route(start, goal, algorithm)
            show(_row(found))
            if picture is not None:
                found.save_picture(picture)
        for trip in read_scenario(scenario, chart) if scenario is not None else ():
            if trip.map_name not in warned and names_another_map(trip, file):
                warned.add(trip.map_name)
                warnings.warn(
                    f"Line {trip.line} of the scenario is for the map {excerpt(trip.map_name, 200)}, not "
                    f"{excerpt(file, 200)}. Check that the two files belong together.",
                    stacklevel=1,
                )
            try:
                if trip.fault:
                    raise PositionError(trip.fault)
                show(_row(chart.route(trip.start, trip.goal, algorithm), trip))
            except PositionError as error:
                show(
                    {
                        "status": Status.INVALID,
                        "cost": None,
                        "path": None,
                        "message": f"Line {trip.line}: {error}",
                    }
                )
    if not codes:
        raise FileError("The scenario has no rows. Give a Moving AI .scen or a DIMACS .p2p file.")
    raise typer.Exit(max(codes))


def _row(found: Route, trip: Trip | None = None) -> dict[str, Any]:
    row = {
        "from": found.start,
        "to": found.goal,
        "status": found.status,
        "cost": found.cost,
        "path": found.path,
    }
    row |= {"expanded": found.expanded, "seconds": round(found.seconds, 6)}
    if found.cost is None:
        row["message"] = f"No route leads from {_spell(found.start)} to {_spell(found.goal)}."
    elif trip and trip.listed_cost is not None and abs(found.cost - trip.listed_cost) > trip.tolerance:
        row["message"] = f"The scenario lists {trip.listed_cost:.10g}."
    return row


def _verdict(row: dict[str, Any]) -> str:
    if row["cost"] is None:
        return f"{row['status'].capitalize()}. {row['message']}"
    steps = len(row["path"]) - 1
    verdict = (
        f"Optimal: cost {row['cost']:.12g} in {steps} step{'s' * (steps != 1)}, {row['expanded']:,} expanded."
    )
    return f"{verdict} {row.get('message', '')}".rstrip()


def _spell(place: tuple[int, int] | int) -> str:
    return ",".join(map(str, place)) if isinstance(place, tuple) else str(place)
