"""The `fewest` command: joins the subcommands, and turns errors into messages and exit codes."""

import atexit
import gc
import io
import os
import sys
import warnings
from typing import Annotated

import typer

from fewest.cli import census, check, compare, generate, parsing, route, serve, solve, tables
from fewest.cli.terminal import CLOSED_PIPE, INTERRUPTED, tell
from fewest.model.errors import InputError, WriteError
from fewest.model.option_names import naming_flags

BAD_INPUT, OUTPUT_FAILED = 2, 74

app = typer.Typer(
    cls=parsing.Group,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    solve.solve,
    check.check,
    generate.generate,
    compare.compare,
    census.census,
    route.route,
    serve.serve,
):
    takes_position = command in (solve.solve, check.check, compare.compare)
    app.command(cls=parsing.TakesPosition if takes_position else parsing.Command)(command)
app.add_typer(tables.app, name="tables")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"fewest {metadata.version('fewest')}")
        raise typer.Exit


@app.callback()
def _fewest(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find provably shortest solutions to puzzles."""
    if context.invoked_subcommand != "serve":  # The page's routes take the keywords.
        context.with_resource(naming_flags())


def run() -> None:
    warnings.showwarning = lambda message, *_where, **_more: tell(f"Warning: {message}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Most objects are made while importing and last for good, so looking for cycles among them is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="fewest")
    except InputError as error:
        tell(f"Error: {error}")
        sys.exit(OUTPUT_FAILED if isinstance(error, WriteError) else BAD_INPUT)
    except KeyboardInterrupt:  # Typer catches it only once a command runs.
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os._exit(CLOSED_PIPE)
    except OSError as error:
        tell(f"Error: cannot write the results: {error.strerror or error}. Make room, and run it again.")
        os._exit(OUTPUT_FAILED)  # A normal exit would try to flush them again.
