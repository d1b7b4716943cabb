"""The 24-puzzle: search time beside other solvers, two threads against one, and the very first run."""

import argparse
import itertools
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from common import (
    FEWEST,
    add_other,
    as_line,
    boards,
    empty_cache,
    instance_options,
    programs,
    solved_by,
    timed,
)

PARTS = ("search", "first")
BOARDS_PER_TURN = 4


def baseline(program: Path, instances: list[tuple[int, ...]]) -> list[tuple[int, int, float]]:
    """A program that reads boards and prints `len L generated N T.TTs` for each."""
    output = timed(program, text="".join(map(as_line, instances))).output
    found = re.findall(r"len (\d+) generated (\d+) ([\d.]+)s", output)
    return [(int(length), int(nodes), float(seconds)) for length, nodes, seconds in found]


def clausecker(command: str, board: tuple[int, ...]) -> float:
    """The search seconds that `pdbsearch` of clausecker/24puzzle reports."""
    run = subprocess.run(
        command.split(), input=as_line(board, ","), capture_output=True, text=True, check=True
    )
    return float(re.findall(r"Spent ([\d.]+) seconds in total", run.stdout + run.stderr)[-1])


def search(instances: dict[str, tuple[int, ...]], options: argparse.Namespace) -> None:
    """The programs take turns, a few boards at a time, so that a busy machine slows all alike."""
    build = timed(*FEWEST, "tables", "build", "--puzzle", "5x5", "--memory", options.memory, "--json")
    built, size = sum(row["status"] == "built" for row in build.rows), sum(row["bytes"] for row in build.rows)
    print(f"{len(build.rows)} tables of {size / 1e9:.1f} GB, {built} built now, in {build.seconds:.0f} s")
    runs: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    for start in range(0, len(instances), BOARDS_PER_TURN):
        some = list(instances.values())[start : start + BOARDS_PER_TURN]
        for (name, command), threads in itertools.product(programs(options).items(), options.threads):
            rows = solved_by(command, "".join(map(as_line, some)), *shared(options), "--threads", threads)
            runs[f"{name} on {threads}"] += [
                (row["length"], row["generated"], row["seconds"]) for row in rows
            ]
        if options.baseline:
            runs["baseline"] += baseline(options.baseline, some)
    first = next(iter(runs.values()))
    assert all([row[0] for row in each] == [row[0] for row in first] for each in runs.values())
    print("| Board | Length |", " | ".join(runs), "|")
    for place, name in enumerate(instances):
        print(
            f"| {name} | {first[place][0]} |",
            " | ".join(f"{each[place][2]:.2f}" for each in runs.values()),
            "|",
        )
    for name, rows in runs.items():
        _, nodes, seconds = map(sum, zip(*rows, strict=True))
        print(
            f"{name}: {nodes / 1e6:,.0f} M nodes, {seconds:.1f} s ({seconds / sum(row[2] for row in first):.2f})"
        )
    if options.clausecker:
        print(
            f"Clausecker: {sum(clausecker(options.clausecker, board) for board in instances.values()):.1f} s"
        )


def first_run(instances: dict[str, tuple[int, ...]], options: argparse.Namespace) -> None:
    for name, board in instances.items():
        for program, command in programs(options).items():
            with empty_cache() as cache:
                run = timed(
                    *command,
                    "solve",
                    as_line(board),
                    *shared(options),
                    "--threads",
                    1,
                    FEWEST_CACHE_DIR=cache,
                )
            print(f"Board {name} from an empty cache, {program}: {run.seconds:.0f} s")


def shared(options: argparse.Namespace) -> list[str]:
    return ["--goal", "blank-first", "--memory", options.memory]


def main() -> None:
    parser = instance_options(__doc__, count=10)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["search"])
    parser.add_argument("--walk", type=int, default=130, help="moves that scramble a seeded board")
    parser.add_argument("--memory", default="4GB")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--baseline", type=Path, help="a build of Korf and Felner's solver")
    parser.add_argument("--clausecker", metavar="COMMAND", help="pdbsearch with its options and catalogue")
    add_other(parser)
    options = parser.parse_args()
    for part in options.parts:
        {"search": search, "first": first_run}[part](boards(options, 5, options.walk), options)


if __name__ == "__main__":
    main()
