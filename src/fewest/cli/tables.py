"""`fewest tables`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated

import typer

from fewest.cli import options, parsing
from fewest.cli.terminal import Terminal, tell
from fewest.jobs.tables import TableRow, build_tables, list_tables, remove_tables, verify_tables
from fewest.model.errors import OptionError
from fewest.model.limits import format_size
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.folders import cache_folder
from fewest.system.limits import read_limits

app = typer.Typer(
    cls=parsing.Group, help="Look after the stored tables. FEWEST_CACHE_DIR moves them.", no_args_is_help=True
)

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME...", help="Tables by name; 'tiles-5x5-*' matches many.", show_default=False),
]


@app.command("list", cls=parsing.Command)
def list_(names: Names = None, json: options.Json = False) -> None:
    """Show the stored tables."""
    with Terminal() as terminal:
        _show(list_tables(names or []), json, terminal)


@app.command(cls=parsing.Command)
@parsing.with_shared_options
def build(
    choice: options.Choice,
    heuristic: options.Heuristic = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    device: options.Device = None,
    json: options.Json = False,
) -> None:
    """Build ahead the best tables that solve would use with the same options."""
    chosen, limits = choice.named(), read_limits(None, memory, threads, device)
    with Terminal() as terminal:
        _show(build_tables(Searcher(chosen, SearchOptions(heuristic=heuristic), limits)), json, terminal)


@app.command(cls=parsing.Command)
def verify(names: Names = None, json: options.Json = False) -> None:
    """Check the stored tables against their checksums and the rules. Exits with 1 if one is damaged."""
    with Terminal() as terminal:
        _show(verify_tables(names or []), json, terminal)


@app.command(cls=parsing.Command)
def remove(
    names: Names = None,
    every: Annotated[bool, typer.Option("--all", help="Remove every table.")] = False,
    json: options.Json = False,
) -> None:
    """Delete tables. They are built again when they are needed."""
    if bool(names) == every:
        raise OptionError(
            "Name the tables to remove, or else give --all. `fewest tables list` shows the names."
        )
    with Terminal() as terminal:
        _show(remove_tables(names or []), json, terminal)


def _show(rows: Iterable[TableRow], json: bool, terminal: Terminal) -> None:
    shown = []
    for row in rows:
        shown.append(row)
        if json:
            terminal.write_json({name: value for name, value in asdict(row).items() if value is not None})
        else:
            note = f": {row.message}" if row.message else ""
            terminal.write(f"{row.status:8}{format_size(row.bytes):>9}  {row.name}{note}")
    if not json:
        tables = f"{len(shown)} table" + "s" * (len(shown) != 1)
        tell(f"{tables}, {format_size(sum(row.bytes for row in shown))}, under {cache_folder()}")
    if any(row.status in ("damaged", "unsaved") for row in shown):
        raise typer.Exit(1)
