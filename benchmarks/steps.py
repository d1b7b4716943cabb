"""The questions of cubers and sliders: steps of the cube, slice turns, and multi-tile moves."""

import contextlib
import statistics
import time
from pathlib import Path

from common import as_line, from_file, instance_options, timed

import fewest

PARTS = ("steps", "slice-turn", "multi-tile")
STEPS = {"cross": 400, "eo": 400, "2x2x2-block": 400, "xcross:any": 10, "dr:any": 1}
"""Each with how many times `--count` cubes it is given."""

NISSY_STEPS = {"eo": ["eofb"], "dr:any": ["drud", "drrl", "drfb"]}


def ready(puzzle: str, options, **more) -> fewest.Solver:
    solver, started = fewest.Solver(puzzle, memory=options.memory, threads=1, **more), time.perf_counter()
    fewest.Solver(puzzle, memory=options.memory, **more).build_tables()
    print(f"Tables for {' '.join(more.values()) or puzzle}: {time.perf_counter() - started:.0f} s")
    solver.build_tables()
    solver.distances(solver.generate(distance=1))
    return solver


def positions(puzzle: str, options, count: int):
    return (
        list(from_file(options, puzzle).values())
        if options.file
        else fewest.Solver(puzzle).generate(count, seed=options.seed)
    )


def steps(options) -> None:
    for step, times in STEPS.items():
        solver, cubes = ready("3x3x3", options, goal=step), positions("3x3x3", options, times * options.count)
        started = time.perf_counter()
        lengths = solver.distances(cubes)
        each = (time.perf_counter() - started) / len(cubes)
        started = time.perf_counter()
        alone = [solver.solve(cube).length for cube in cubes[: options.count]]
        assert alone == lengths[: options.count].tolist()
        print(
            f"{step}: {lengths.mean():.2f} moves; {1 / each:,.0f} a second through distances; "
            f"{(time.perf_counter() - started) / len(alone) * 1e3:.1f} ms through solve"
        )
        if options.nissy and step in NISSY_STEPS:
            nissy(options.nissy, solver, cubes[:10], NISSY_STEPS[step], alone)


def nissy(program: Path, solver: fewest.Solver, cubes, places: list[str], lengths: list[int]) -> None:
    """Its shell takes one cube and one place in each process, so its time includes loading a table."""
    command, runs = [program.resolve(), "solve_scramble", "-n", "1", "-t", "1", "-solver"], []
    with contextlib.chdir(program.parent):
        timed(*command, places[0], "-moves", "R")
        for cube, length in zip(cubes, lengths, strict=False):
            runs += [timed(*command, place, "-moves", solver.format(cube, scramble=True)) for place in places]
            assert min(len(run.output.split()) for run in runs[-len(places) :]) == length
    print(
        f"  nissy gives the same lengths, in {sum(run.seconds for run in runs) / len(cubes) * 1e3:.1f} ms a cube"
    )


def slice_turn(options) -> None:
    solvers = {metric: ready("3x3x3", options, metric=metric) for metric in ("half-turn", "slice-turn")}
    solved = [
        [solver.solve(cube) for solver in solvers.values()]
        for cube in positions("3x3x3", options, options.count)
    ]
    for metric, solutions in zip(solvers, zip(*solved, strict=True), strict=True):
        length, seconds = (
            statistics.mean(each.length for each in solutions),
            sum(each.seconds for each in solutions),
        )
        print(
            f"{len(solved)} cubes, {metric}: {length:.2f} moves, {seconds:.1f} s with {solutions[0].heuristic}"
        )


def multi_tile(options) -> None:
    solver, boards = ready("4x4", options, metric="multi-tile"), positions("4x4", options, options.count)
    solutions = list(solver.solve_many(boards))
    lengths, seconds = [each.length for each in solutions], sum(each.seconds for each in solutions)
    nodes = statistics.mean(each.generated for each in solutions)
    print(
        f"{len(boards)} boards: {statistics.mean(lengths):.2f} moves, {nodes:,.0f} nodes each, {seconds:.2f} s in all"
    )
    if options.baseline:
        lines = [
            line.split()
            for line in timed(options.baseline, text="".join(map(as_line, boards))).output.splitlines()
        ]
        assert [int(line[0]) for line in lines] == lengths
        theirs = sum(float(line[4]) for line in lines)
        print(f"The baseline: {theirs:.2f} s, {theirs / seconds:.1f} times as long")


if __name__ == "__main__":
    parser = instance_options(__doc__, count=50)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--memory", default="2GB")
    parser.add_argument(
        "--baseline", type=Path, help="reads 16 tiles a line, and prints 'L moves N nodes S s'"
    )
    parser.add_argument("--nissy", type=Path, help="the shell of nissy-core")
    given = parser.parse_args()
    for part in given.parts:
        globals()[part.replace("-", "_")](given)
