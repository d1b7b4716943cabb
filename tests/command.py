"""Runs the command as a user would."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from fewest.cli.main import app

needs_posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals, forks or special files")
FEWEST = [sys.executable, "-m", "fewest"]
HARD_5X5 = "24 23 22 21 20/19 18 17 16 15/14 13 12 11 10/9 8 7 6 5/4 3 2 1 0"


def run(*arguments, **options):
    options.setdefault("input", "")
    command = [*FEWEST, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def run_json(*arguments):
    """The exit code and the rows, from this process, which is quicker."""
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, rows_of(result.stdout)
