"""The lengths of unproven solutions as the time limit grows, and whether each definition in a folder gets one."""

import statistics
import time
from pathlib import Path

from common import FEWEST, empty_cache, from_file, instance_options, timed

import fewest

PUZZLES = {
    "4x4x4": ("4x4x4", {}),
    "4x4x4-layers": ("4x4x4", {"moves": "U,2U,2D,D,R,2R,2L,L,F,2F,2B,B", "metric": "quarter-turn"}),
    "5x5x5": ("5x5x5", {}),
    "5x5x5-layers": ("5x5x5", {"moves": "U,2U,E,2D,D,R,2R,M,2L,L,F,2F,S,2B,B", "metric": "quarter-turn"}),
    "megaminx": ("megaminx", {}),
    "7x7x7": ("7x7x7", {}),
    "7x7": ("7x7", {}),
    "10x10": ("10x10", {}),
    "12x12": ("12x12", {}),
    "15x15": ("15x15", {}),
}


def lengths(options, name: str) -> None:
    puzzle, more = PUZZLES[name]
    solver = fewest.Solver(puzzle, memory="2GB", threads=2, **more)
    solver.build_tables()
    given = (
        from_file(options, puzzle).values()
        if options.file
        else solver.generate(options.count, seed=options.seed)
    )
    positions = list(given)[: options.count]
    for seconds in options.seconds:
        solutions = [solver.solve(each, time_limit=seconds) for each in positions]
        print(
            f"{name}, {len(positions)} positions, {seconds:g} s: "
            f"mean {statistics.mean(each.length for each in solutions):.1f} moves, "
            f"at least {statistics.mean(each.lower_bound for each in solutions):.1f}",
            flush=True,
        )


def definitions(options) -> None:
    outcomes = {"solved": [], "refused": [], "unanswered": []}
    for path in sorted(options.definitions.rglob("*.tws")):
        started = time.perf_counter()
        try:
            solver = fewest.Solver(
                path, memory="2GB", threads=2, time_limit=options.seconds[-1], algorithm="subgoals"
            )
            solution = solver.solve(solver.generate(seed=options.seed)[0])
            outcome, note = "unanswered" if solution.moves is None else "solved", solution.length
        except fewest.InputError as error:
            outcome, note = "refused", error
        outcomes[outcome].append(path)
        print(f"{path.name}: {outcome} in {time.perf_counter() - started:.1f} s: {note}", flush=True)
    print({outcome: len(paths) for outcome, paths in outcomes.items()})


def build() -> None:
    with empty_cache() as folder:
        timed(
            *FEWEST,
            "solve",
            "--puzzle",
            "topspin:30,4",
            "(L X)9 L3 X",
            "--time-limit",
            1,
            FEWEST_CACHE_DIR=folder,
        )
        run = timed(
            *FEWEST, "tables", "build", "--puzzle", "4x4x4", "--memory", "2GB", FEWEST_CACHE_DIR=folder
        )
    print(f"tables build for the 4x4x4, with most code compiled: {run.seconds:.1f} s")


if __name__ == "__main__":
    parser = instance_options(__doc__, count=10)
    parser.add_argument("--puzzles", nargs="*", choices=PUZZLES, default=list(PUZZLES))
    parser.add_argument("--seconds", nargs="+", type=float, default=[0.1, 1, 10])
    parser.add_argument("--definitions", type=Path, help="a folder of .tws files")
    parser.add_argument("--build", action="store_true", help="time the building of tables")
    given_options = parser.parse_args()
    for each_name in given_options.puzzles:
        lengths(given_options, each_name)
    if given_options.definitions:
        definitions(given_options)
    if given_options.build:
        build()
