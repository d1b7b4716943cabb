"""The GPU, a Dask cluster beside local threads, and the cost of checkpoints."""

import statistics
import tempfile
import time
from pathlib import Path

from common import FEWEST, boards, from_file, instance_options, timed

import fewest
from fewest.jobs.results.checkpoint import Checkpoint
from fewest.puzzles.catalog import PuzzleChoice
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.limits import read_limits

PARTS = ("twenty-four", "fifteen", "cubes", "cluster", "checkpoint")
HARD = "24 23 22 21 20/19 18 17 16 15/14 13 12 11 10/9 8 7 6 5/4 3 2 1 0"


def ready(puzzle: str, options, **more) -> fewest.Solver:
    solver, started = (
        fewest.Solver(puzzle, memory=options.memory, device=options.device, **more),
        time.perf_counter(),
    )
    solver.build_tables()
    print(f"Tables for {puzzle}: {time.perf_counter() - started:.0f} s")
    return solver


def one_by_one(solver: fewest.Solver, instances: dict) -> None:
    solutions = []
    for name, position in instances.items():
        solutions.append(each := solver.solve(position))
        print(f"| {name} | {each.length} | {each.expanded:,} | {each.seconds:.2f} |")
    length, nodes, seconds = (
        sum(getattr(each, name) for each in solutions) for name in ("length", "expanded", "seconds")
    )
    print(
        f"Lengths sum to {length}, in {seconds:.1f} s of search; "
        f"{nodes / seconds / 1e9:.2f} G nodes expanded a second"
    )


def in_bulk(solver: fewest.Solver, count: int, seed: int) -> None:
    solver.distances(solver.generate(2, seed=seed + 1))
    rows, started = solver.generate(count, seed=seed), time.perf_counter()
    distances = solver.distances(rows)
    print(
        f"{count:,} random positions: {count / (time.perf_counter() - started):,.1f} a second, "
        f"mean {distances.mean():.2f}"
    )


def twenty_four(options) -> None:
    one_by_one(ready("5x5", options, goal="blank-first"), boards(options, 5))


def fifteen(options) -> None:
    in_bulk(ready("4x4", options), 50_000 * options.count, options.seed)


def cubes(options) -> None:
    solver = ready("3x3x3", options)
    if options.file:
        one_by_one(solver, from_file(options, "3x3x3"))
    else:
        in_bulk(solver, 20 * options.count, options.seed)


def cluster(options) -> None:
    from distributed import Client, LocalCluster

    timed(*FEWEST, "tables", "build", "--puzzle", "4x4")
    many, shared = fewest.Solver("4x4").generate(20_000, seed=options.seed), {"memory": "1500MB"}
    machines = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with machines, Client(machines) as client:
        for name, where in (("Two threads", {"threads": 2}), ("Two workers", {"scheduler": client})):
            solver = fewest.Solver("4x4", **shared, **where)
            solver.distances(many[:100])
            started = time.perf_counter()
            solver.distances(many)
            rate = len(many) / (time.perf_counter() - started)
            # With --all, the tree is the same whoever searches it.
            cube = fewest.Solver("3x3x3", heuristic="h48:4", **shared, **where)
            cube.solve("R U F D L B R2 U2 F' D' L2", all_solutions=True)
            hard = cube.solve("R U F D L B R2 U2 F' D' L2 B R' U F2 D L'", all_solutions=True)
            print(
                f"{name}: {rate:,.0f} 15-puzzles a second; one cube of {hard.length} moves in {hard.seconds:.1f} s"
            )


def checkpoint(options) -> None:
    limits = read_limits(10, options.memory, None, options.device)
    puzzle, position = PuzzleChoice().read(HARD)
    state, seconds = next(Searcher(puzzle, SearchOptions(), limits).search([position], limits)), []
    with tempfile.TemporaryDirectory() as folder:
        saved = Checkpoint(Path(folder, "checkpoint"))
        for _ in range(9):
            started = time.perf_counter()
            saved.keep(state, at_once=True)
            seconds.append(time.perf_counter() - started)
        print(
            f"A checkpoint of {Path(folder, 'checkpoint').stat().st_size:,} bytes "
            f"takes {1000 * statistics.median(seconds):.1f} ms"
        )


if __name__ == "__main__":
    parser = instance_options(__doc__, count=10)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--memory", default="12GB")
    given = parser.parse_args()
    for part in given.parts:
        globals()[part.replace("-", "_")](given)
