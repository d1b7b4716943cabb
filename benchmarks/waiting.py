"""The user's clock: whole processes, from the command to the answer, and the rates of long batches."""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import Run, add_other, empty_cache, programs, timed

import fewest

PARTS = ("small", "cold", "stored", "files", "arrays", "peers")
HARDEST = "8 6 7/2 5 4/3 0 1"
RATES = """
import fewest, time
for puzzle, method, count in (("3x3", "distances", 2_000_000), ("4x4", "estimates", 200_000)):
    solver = fewest.Solver(puzzle, memory="1GB")
    solver.build_tables() if method == "estimates" else None
    rows, started = solver.generate(count, seed={seed}), time.perf_counter()
    getattr(solver, method)(rows)
    print(f"{{method}} of {{puzzle}}: {{count / (time.perf_counter() - started):,.0f}} a second")
"""


def dealt(puzzle: str, seed: int, distance: int | None = None) -> str:
    solver = fewest.Solver(puzzle)
    return solver.format(solver.generate(distance=distance, seed=seed)[0])


def from_nothing(*command: object) -> Run:
    with empty_cache() as cache:
        return timed(*command, FEWEST_CACHE_DIR=cache, FEWEST_CODE_DIR=str(Path(cache, "code")))


def medians(repeats: int, *runs: Callable[[], Run]) -> list[float]:
    """The runs take turns, so that they share the machine's moods."""
    return list(
        map(statistics.median, zip(*([run().seconds for run in runs] for _ in range(repeats)), strict=True))
    )


def race(jobs: dict[str, list[str]], options, repeats: int) -> None:
    commands = programs(options)
    print(f"| From an empty cache | {' | '.join(commands)} | import numpy |")
    for name, job in jobs.items():
        runs = [lambda each=each, job=job: from_nothing(*each, "solve", *job) for each in commands.values()]
        ours, numpy = medians(repeats, runs[0], lambda: timed(sys.executable, "-c", "import numpy"))
        others = medians(min(repeats, options.repeats), *runs[1:]) if runs[1:] else []
        print(f"| {name} | {' | '.join(f'{each:.2f} s' for each in [ours, *others, numpy])} |", flush=True)


def small(options) -> None:
    seed = options.seed
    jobs = {
        "The hardest 8-puzzle": [HARDEST],
        "The same in multi-tile moves": [HARDEST, "--metric", "multi-tile"],
        "A 15-puzzle of 20 moves": [dealt("4x4", seed, 20)],
        "A cube of 7 moves": [dealt("3x3x3", seed, 7)],
        "A 2x2x2 of 11 moves": [dealt("2x2x2", seed, 11), "--puzzle", "2x2x2"],
        "Nine pancakes, 10 flips": [dealt("pancake:9", seed, 10), "--puzzle", "pancake:9"],
        "A cross": [dealt("3x3x3", seed), "--goal", "cross"],
    }
    race(jobs, options, 9)


def cold(options) -> None:
    seed, limit = options.seed, ["--time-limit", "1"]
    jobs = {
        "A random 15-puzzle": [dealt("4x4", seed)],
        "A cube of 12 moves": [dealt("3x3x3", seed, 12)],
        "A random cube in 1 s": [dealt("3x3x3", seed), *limit],
        "A random 4x4x4 in 1 s": [dealt("4x4x4", seed), "--puzzle", "4x4x4", *limit],
    }
    race(jobs, options, options.repeats)


def stored(options) -> None:
    """Each program builds its own tables, which takes minutes."""
    cube, memory = dealt("3x3x3", options.seed), ["--memory", options.memory]
    for name, command in programs(options).items():
        with empty_cache() as cache:
            timed(*command, "tables", "build", "--puzzle", "3x3x3", *memory, FEWEST_CACHE_DIR=cache)
            runs = [
                timed(*command, "solve", cube, *memory, "--json", FEWEST_CACHE_DIR=cache) for _ in range(4)
            ]
        wait = statistics.median(run.seconds - run.rows[0]["seconds"] for run in runs[1:])
        print(f"{name}: {wait:.2f} s beside the search, with {runs[-1].rows[0]['heuristic']}", flush=True)


def files(options) -> None:
    solver = fewest.Solver("3x3")
    lines = "".join(solver.format(row) + "\n" for row in solver.generate(100_000, seed=options.seed).tolist())
    for name, command in programs(options).items():
        timed(*command, "solve", "--file", "-", text=lines[:18_000])
        for ending in ("csv", "jsonl", "npz"):
            for times in (1, 10) if name == "fewest" else (1,):
                with tempfile.TemporaryDirectory() as folder:
                    (given := Path(folder, "boards")).write_text(lines * times)
                    run = timed(*command, "solve", "--file", given, "--output", Path(folder, f"out.{ending}"))
                rate, peak = 100_000 * times / run.seconds, run.peak_bytes / 1e6
                print(
                    f"{name}, {100_000 * times:,} rows to .{ending}: {rate:,.0f} a second, {peak:.0f} MB",
                    flush=True,
                )


def arrays(options) -> None:
    pythons = {"fewest": sys.executable} | (
        {"other": options.other.with_name("python")} if options.other else {}
    )
    for name, python in pythons.items():
        print(name, timed(python, "-c", RATES.format(seed=options.seed)).output, sep="\n", flush=True)


def peers(options) -> None:
    """slidingpuzzle proves its answers with A* and linear conflict. kociemba proves nothing."""
    if not options.peers:
        return
    boards = {"The hardest 8-puzzle": HARDEST, "A 15-puzzle of 20 moves": dealt("4x4", options.seed, 20)}
    scripts = {
        name: (
            text,
            f"import slidingpuzzle as p; print(len(p.search(p.from_rows(*{as_lists(text)}), 'a*').solution))",
        )
        for name, text in boards.items()
    }
    cube = dealt("3x3x3", options.seed, 7)
    scripts["A cube of 7 moves"] = (cube, f"import kociemba; print(len(kociemba.solve({cube!r}).split()))")
    for name, (position, script) in scripts.items():
        length = timed(options.peers, "-c", script).output.split()[-1]
        ours, theirs = medians(
            5,
            lambda position=position: from_nothing(*programs(options)["fewest"], "solve", position),
            lambda script=script: timed(options.peers, "-c", script),
        )
        print(f"{name}: {ours:.2f} s; the peer {theirs:.2f} s, for {length} moves", flush=True)


def as_lists(board: str) -> list[list[int]]:
    return [list(map(int, row.split())) for row in board.split("/")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3, help="of each run that compiles")
    parser.add_argument("--memory", default="1400MB", help="for the stored table of the cube")
    parser.add_argument("--peers", type=shutil.which, help="a Python that has slidingpuzzle and kociemba")
    add_other(parser)
    given = parser.parse_args()
    for part in given.parts:
        globals()[part](given)
