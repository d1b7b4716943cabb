"""Rush Hour, Klotski and its relatives, dealing, and Hanoi."""

import re
import statistics
import time
from pathlib import Path

from common import FEWEST, empty_cache, instance_options, timed

import fewest

PARTS = ("rush-hour", "blocks", "dealing", "hanoi", "first")
KLOTSKI = ("Klotski", "BAAC/BAAC/DEEF/DGHF/I..J", "..../..../..../.AA./.AA.")


def table(path: Path) -> list[list[str]]:
    """The rows of a file with tabs, below its header."""
    return [line.split("\t") for line in path.read_text().splitlines() if not line.startswith("# ")][1:]


def compiled(puzzle: str, options, **more) -> fewest.Solver:
    """Naming the heuristic skips the search in NumPy."""
    solver = fewest.Solver(
        puzzle, heuristic="manhattan", memory=options.memory, threads=options.threads, **more
    )
    solver.build_tables()
    return solver


def rush_hour(options) -> None:
    solver = compiled("rush-hour", options)
    dealt = () if options.file else solver.generate(options.count, distance=range(10, 23), seed=options.seed)
    boards = [row[0] for row in table(options.file)] if options.file else list(map(solver.format, dealt))
    started = time.perf_counter()
    lengths = [solution.length for solution in solver.solve_many(boards)]
    ours = time.perf_counter() - started
    print(
        f"{len(boards)} boards of {statistics.mean(lengths):.1f} moves: {ours:.3f} s, with reading, replay and spelling"
    )
    if options.rush:
        text = "".join(board.replace("/", "").replace("#", "x") + "\n" for board in boards)
        *theirs, seconds = timed(options.rush, text=text).output.split()
        assert list(map(int, theirs)) == lengths
        print(f"fogleman/rush: {float(seconds):.3f} s, {float(seconds) / ours:.1f} times as long")


def blocks(options) -> None:
    puzzles = [row[:3] for row in table(options.layouts)] if options.layouts else [KLOTSKI]
    for name, start, goal in (each for each in puzzles if each[0] in (options.ids or [each[0]])):
        solver = compiled("blocks", options, goal=goal, time_limit=options.time_limit)
        solver.solve(start, time_limit=0.01)
        runs = [solver.solve(start)]
        runs += [solver.solve(start) for _ in range(8 if runs[0].seconds < 0.1 else 0)]
        best = min(runs, key=lambda each: each.seconds)
        print(
            f"{name}: {best.status}, at least {best.lower_bound} moves; {best.expanded:,} expanded in "
            f"{best.seconds:.4f} s"
        )
        if options.prototype:
            outputs = (timed(FEWEST[0], options.prototype, start, goal).output for _ in runs[:3])
            theirs = min(float(re.search(r"([0-9.]+) s$", each)[1]) for each in outputs)
            print(f"  The prototype: {theirs:.4f} s, {theirs / best.seconds:.2f} times as long")


def dealing(options) -> None:
    solver, started = compiled("rush-hour", options), time.perf_counter()
    boards = solver.generate(options.count, distance=30, seed=options.seed)
    print(f"Dealing boards of 30 moves: {len(boards) / (time.perf_counter() - started):.2f} a second")


def hanoi(options) -> None:
    for discs in options.discs:
        with empty_cache() as cache:
            command = [
                "solve",
                "A" * discs,
                "--puzzle",
                f"hanoi:4,{discs}",
                "--memory",
                options.memory,
                "--json",
            ]
            run = timed(*FEWEST, *command, "--threads", options.threads, FEWEST_CACHE_DIR=cache)
        row = run.rows[0]
        print(
            f"{discs} discs: {row['length']} moves by {row['heuristic']}, {row['expanded']:,} expanded; "
            f"{run.seconds:.1f} s with tables, peak {run.peak_bytes / 1e9:.1f} GB"
        )


def first(options) -> None:
    cars = fewest.Solver("rush-hour")
    for name, position in (
        ("rush-hour", cars.format(cars.generate(distance=30, seed=options.seed)[0])),
        ("klotski", KLOTSKI[1]),
    ):
        with empty_cache() as cache:
            runs = [
                timed(*FEWEST, "solve", position, "--puzzle", name, FEWEST_CACHE_DIR=cache) for _ in range(5)
            ]
        print(
            f"One {name}, whole process, empty cache: {statistics.median(each.seconds for each in runs):.2f} s"
        )


if __name__ == "__main__":
    parser = instance_options(__doc__, count=26)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--layouts", type=Path, help="a name, a start and a goal in each row, with tabs between"
    )
    parser.add_argument("--discs", nargs="+", type=int, default=[16])
    parser.add_argument("--memory", default="8GB")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--time-limit", type=float)
    parser.add_argument(
        "--rush", type=Path, help="reads a board a line, and prints each length and then its seconds"
    )
    parser.add_argument(
        "--prototype", type=Path, help="a script that takes a start and a goal, and ends with its seconds"
    )
    given = parser.parse_args()
    for part in given.parts:
        globals()[part.replace("-", "_")](given)
