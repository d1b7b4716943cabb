"""The `fewest` command: joins the subcommands, and turns errors into messages and exit codes."""

import atexit
import gc
import importlib
import io
import os
import sys
import warnings
from typing import Annotated, Any

import typer

from fewest.cli import parsing
from fewest.cli.terminal import CLOSED_PIPE, INTERRUPTED, tell
from fewest.model.errors import InputError, WriteError
from fewest.model.option_names import naming_flags
from fewest.system.writing import is_closed_pipe

BAD_INPUT, OUTPUT_FAILED = 2, 74

COMMANDS = ("solve", "check", "trace", "generate", "compare", "census", "route", "serve", "tables")
"""Each is a module, with a function of that name or an `app` of subcommands."""


class _Commands(parsing.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, name: str) -> Any:
        # For a misspelled name, Typer suggests the nearest of those that it has.
        for each in [name] if name in COMMANDS else COMMANDS:
            module, holder = importlib.import_module(f"fewest.cli.{each}"), typer.Typer(add_completion=False)
            if hasattr(module, "app"):
                holder.add_typer(module.app, name=each)
            else:
                takes_position = each in ("solve", "check", "trace", "compare")
                kind = parsing.TakesPosition if takes_position else parsing.Command
                holder.command(cls=kind)(parsing.with_shared_options(getattr(module, each)))
            self.commands.update(typer.main.get_group(holder).commands)
        return self.commands.get(name)


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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
    atexit.register(gc.freeze)
    try:
        app(prog_name="fewest")
    except InputError as error:
        tell(f"Error: {error}")
        sys.exit(OUTPUT_FAILED if isinstance(error, WriteError) else BAD_INPUT)
    except KeyboardInterrupt:  # Typer catches it only once a command runs.
        sys.exit(INTERRUPTED)
    except OSError as error:
        if is_closed_pipe(error):
            os._exit(CLOSED_PIPE)
        tell(f"Error: cannot write the results: {error.strerror or error}. Make room, and run it again.")
        os._exit(OUTPUT_FAILED)  # A normal exit would try to flush them again.
