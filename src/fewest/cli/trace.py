"""`fewest trace`."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.answers import in_full
from fewest.cli.inputs import Given
from fewest.cli.terminal import EXIT_CODES, Terminal, tell
from fewest.jobs.batch import Row, parse_records
from fewest.jobs.trace import TracedSearch
from fewest.model.errors import OptionError, PositionError
from fewest.model.rules import is_solvable
from fewest.model.solution import Status
from fewest.render.plots import check_folder
from fewest.search.run import TIES
from fewest.search.tracer import Iteration, Node
from fewest.system.limits import read_limits
from fewest.system.writing import replacing

SMALL = 15
"""A search of up to this many rows is shown with its lists."""


def trace(
    given: Given,
    choice: options.Choice,
    face_order: options.FaceOrder = None,
    algorithm: Annotated[
        str | None, typer.Option(metavar="A", help="As for solve. The default is astar.")
    ] = None,
    heuristic: Annotated[
        str | None,
        typer.Option(metavar="H", help="As for solve. The default is a simple one, such as manhattan."),
    ] = None,
    ties: Annotated[
        str | None, typer.Option(metavar="RULE", help=f"Which of equal nodes is first: {', '.join(TIES)}.")
    ] = None,
    time_limit: options.TimeLimit = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    picture: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Draw the tree as .svg, or write it for Graphviz as .dot."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Show each node that a textbook search expands, with its g, h and f."""
    choice = replace(choice, face_order=face_order)
    choice.check()
    if picture is not None:
        if not picture.lower().endswith((".svg", ".dot")):
            raise OptionError(
                "--picture draws the tree as SVG, or for Graphviz. End the name in .svg or .dot."
            )
        check_folder(picture)
    records = given.records(choice)
    row, *more = itertools.islice(parse_records(records, choice, strict=True), 2)
    if more or not row.puzzle:
        raise PositionError(
            row.invalid.message if row.invalid else "A trace is of one position. Give only one."
        )
    if not is_solvable(row.puzzle.rules, row.position):
        tell(f"Unsolvable. {row.puzzle.rules.why_unsolvable(row.position)}")
        raise typer.Exit(EXIT_CODES[Status.UNSOLVABLE])
    limits = read_limits(time_limit, memory, threads)
    search = TracedSearch.of(row.puzzle, row.position, algorithm, heuristic, limits, ties)
    try:
        with Terminal() as terminal:
            if json:
                for node in search.nodes():
                    terminal.write_json(search.row(node))
            else:
                for line in _Table(search, row).lines():
                    terminal.write(line)
    finally:
        if picture is not None and search.tracer.kept:
            tree = search.picture()
            with replacing(picture) as drawn:
                drawn.write((tree.to_dot() if picture.lower().endswith(".dot") else tree.to_svg()).encode())
    if json and search.solution.message:
        tell(search.solution.message)
    raise typer.Exit(EXIT_CODES[search.solution.status])


class _Table:
    def __init__(self, search: TracedSearch, row: Row) -> None:
        self._search, self._row, self._width = search, row, max(len(row.text), len("Position"))
        self._closed: dict[str, None] = {}
        self._iterations = 0

    def lines(self) -> Iterator[str]:
        nodes = self._search.nodes()
        first = [
            (list(self._expansion(node)), self._lists(node)) for node in itertools.islice(nodes, SMALL + 1)
        ]
        yield self._line("Node", "Position", "Parent", "Move", "g", "h", "f", "Open")
        for expansion, lists in first:
            yield from expansion + lists * (len(first) <= SMALL)
        for node in nodes:
            yield from self._expansion(node)
        yield from self._iterations_until(None)
        yield from in_full(self._row, self._search.solution)

    def _expansion(self, node: Node) -> Iterator[str]:
        yield from self._iterations_until(node.iteration) if node.iteration else ()
        row = self._search.row(node)
        numbers = (f"{row[name]:.5g}" for name in "ghf")
        parent = "" if row["parent"] is None else row["parent"]
        yield self._line(node.number, row["position"], parent, row["move"] or "", *numbers, row["open"])

    def _iterations_until(self, current: Iteration | None) -> Iterator[str]:
        """An iteration is summed up once it is over, even if it had no row."""
        iterations = self._search.tracer.iterations
        while self._iterations < len(iterations) and (ended := iterations[self._iterations]) is not current:
            self._iterations += 1
            yield f"The bound {ended.bound:g} let {ended.expanded:,} be expanded, and cut off {ended.cut_off:,}."

    def _lists(self, node: Node) -> list[str]:
        """Only a search that keeps them has them. The next to be expanded stands first."""
        if node.rank is None or node.fate == "goal":
            return []
        self._closed[f"[{self._search.row(node)['position']}]"] = None
        waiting = [
            f"[{self._search.row(each)['position']}] f={each.f:.5g}" for each in self._search.tracer.waiting
        ]
        return [f"      Open:   {', '.join(waiting)}", f"      Closed: {', '.join(self._closed)}"]

    def _line(self, *cells: object) -> str:
        return "{:>4}  {:{width}}  {:>6}  {:>6} {:>5} {:>5} {:>5} {:>7}".format(*cells, width=self._width)
