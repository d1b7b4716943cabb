"""Instances and timing that the benchmarks share."""

import argparse
import contextlib
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fewest.files.positions import read_positions
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.tiles.goals import can_reach
from fewest.puzzles.tiles.shape import Shape, neighbours

FEWEST = [sys.executable, "-m", "fewest"]


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


def timed(*command: object, text: str = "", **environment: str) -> Run:
    """Run a whole process. A fresh one starts it, since a child's peak memory begins at its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as starter:
        return starter.submit(_run, [str(each) for each in command], text, environment).result()


def _run(arguments: list[str], text: str, environment: dict[str, str]) -> Run:
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(text)
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(arguments, stdin=given, stdout=printed, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{' '.join(arguments)} exited with {process.returncode}")
        printed.seek(0)
        return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), printed.read())


@contextlib.contextmanager
def empty_cache() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="fewest-benchmark-") as folder:
        yield folder


def instance_options(description: str | None, count: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--file", type=Path, help="positions to use in place of seeded ones")
    parser.add_argument(
        "--ids", type=lambda ids: ids.split(","), help="only these rows of the file, as 1,5,13"
    )
    parser.add_argument("--count", type=int, default=count, help="how many seeded positions")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def add_other(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--other", type=Path, help="the fewest command of another installation, to race")


def programs(options: argparse.Namespace) -> dict[str, list[Any]]:
    return {"fewest": FEWEST} | ({"other": [options.other]} if options.other else {})


def solved_by(command: list[Any], text: str, *options: object, **environment: str) -> list[dict[str, Any]]:
    """The results of one process, for a position on each line."""
    return timed(*command, "solve", "--file", "-", "--json", *options, text=text, **environment).rows


def from_file(options: argparse.Namespace, puzzle: str) -> dict[str, Any]:
    choice = PuzzleChoice(puzzle)
    records = enumerate(read_positions(str(options.file), None, choice), 1)
    found = {record.id or str(number): choice.read(record.position)[1] for number, record in records}
    return {name: found[name] for name in options.ids or found}


def boards(options: argparse.Namespace, side: int, walk: int | None = None) -> dict[str, Any]:
    """Boards for the blank-first goal, by id: the file's, uniformly random, or ends of random walks."""
    if options.file:
        return from_file(options, f"{side}x{side}")
    shape, random = Shape(side, side), np.random.default_rng(options.seed)
    made = random.permuted(np.tile(np.arange(shape.cells), (3 * options.count + 50, 1)), axis=1)
    made = made[can_reach(shape, tuple(range(shape.cells)), made)][: options.count]
    for board in made if walk else ():
        board[:], blank, before = np.arange(shape.cells), 0, 0
        for _ in range(walk):
            cell = random.choice([cell for cell in neighbours(shape)[blank] if cell not in (-1, before)])
            board[blank], board[cell], blank, before = board[cell], 0, cell, blank
    return {str(number): tuple(board) for number, board in enumerate(made.tolist(), 1)}


def as_line(board: tuple[int, ...], separator: str = " ") -> str:
    return separator.join(map(str, board)) + "\n"
