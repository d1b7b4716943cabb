"""Moves with costs and conditions: heavy tiles, the Square-1, PSVN and a bandaged cube."""

import statistics
import tempfile
import time
from pathlib import Path

from blocks import table
from common import as_line, boards, instance_options, timed

import fewest

PARTS = ("heavy", "square-1", "psvn", "psvn-board", "bicube")
BICUBE = "UF+UFL, UR+UBR, FR+DFR, U+UL, UB+UBL, F+DF, FL+DFL, R+BR, DR+DBR, DBL+BL, L+DL, D+DB+B"


def ready(puzzle, options, **more) -> fewest.Solver:
    started = time.perf_counter()
    fewest.Solver(puzzle, memory=options.memory, **more).build_tables()
    print(f"Tables: {time.perf_counter() - started:.0f} s")
    solver = fewest.Solver(puzzle, memory=options.memory, threads=1, **more)
    solver.build_tables()
    return solver


def solved(solver: fewest.Solver, positions: list) -> tuple[list[fewest.Solution], float]:
    started = time.perf_counter()
    return list(solver.solve_many(positions)), time.perf_counter() - started


def heavy(options) -> None:
    instances = list(boards(options, 4).values())
    solutions, seconds = solved(ready("4x4", options, goal="blank-first", costs="tile"), instances)
    nodes = sum(each.generated for each in solutions)
    print(
        f"{len(instances)} boards: costs sum to {sum(each.cost for each in solutions)}; {nodes:,} nodes in "
        f"{seconds:.1f} s"
    )
    if options.baseline:
        lines = [
            line.split()
            for line in timed(options.baseline, text="".join(map(as_line, instances))).output.splitlines()
        ]
        assert [int(line[0]) for line in lines] == [each.cost for each in solutions]
        print(
            f"The baseline: {(theirs := sum(float(line[2]) for line in lines)):.1f} s, {theirs / seconds:.1f} "
            "times as long"
        )


def square_1(options) -> None:
    for metric in ("twist", "face-turn"):
        solver = ready("square-1", options, metric=metric)
        states = list(map(solver.format, solver.generate(options.count, seed=options.seed)))
        solutions, seconds = solved(solver, states)
        print(
            f"{len(states)} in {metric}: {statistics.mean(each.length for each in solutions):.2f} moves, "
            f"{seconds:.3f} s"
        )
        if options.sq1opt and metric == "twist":
            with tempfile.NamedTemporaryFile("w") as file:
                print(*states, sep="\n", file=file, flush=True)
                # The first run builds its tables.
                theirs = [timed(options.sq1opt, "-w", f"-i{file.name}").seconds for _ in range(2)][1]
            print(f"sq1opt, whole process: {theirs:.2f} s, {theirs / seconds:.0f} times as long")


def psvn(options) -> None:
    """The file has a PSVN file's name, a state and its cost in each row. Without one: Hanoi with 8 discs."""
    with tempfile.TemporaryDirectory() as folder:
        rows = table(options.file) if options.file else _hanoi(Path(folder, "hanoi.psvn"), options)
        for name in dict.fromkeys(row[0] for row in rows):
            solver = fewest.Solver(
                (options.file.parent if options.file else Path(folder)) / name,
                memory=options.memory,
                threads=1,
            )
            own = [row for row in rows if row[0] == name]
            (_, first), (solutions, seconds) = (solved(solver, [row[1] for row in own]) for _ in range(2))
            assert [each.cost for each in solutions] == [int(row[2]) for row in own]
            print(
                f"{name}: {seconds / len(own):.2f} s a state with {solutions[-1].heuristic}; {first:.1f} s for "
                "all at first"
            )


def _hanoi(path: Path, options, discs: int = 8) -> list[list]:
    """Each disc has a bit for each peg."""
    rules = []
    for disc, source, target in (
        (d, s, t) for d in range(discs) for s in range(4) for t in range(4) if s != t
    ):
        left = ["0" if at // 4 <= disc and at % 4 in (source, target) else "-" for at in range(4 * discs)]
        right = left.copy()
        left[4 * disc + source] = right[4 * disc + target] = "1"
        rules.append(" ".join([*left, "=>", *right]))
    path.write_text("\n".join([str(4 * discs), "2 " * 4 * discs, *rules, "GOAL " + "0 0 0 1 " * discs]))
    rows = (hanoi := fewest.Solver(f"hanoi:4,{discs}")).generate(options.count, seed=options.seed)
    states = (" ".join(str(int(peg == each)) for peg in row for each in range(4)) for row in rows)
    return [[path.name, *pair] for pair in zip(states, hanoi.distances(rows), strict=True)]


def psvn_board(options) -> None:
    rules = []
    for blank, source in (
        (a, b) for a in range(16) for b in range(16) if abs(a // 4 - b // 4) + abs(a % 4 - b % 4) == 1
    ):
        left, right = ["-"] * 16, ["-"] * 16
        left[blank], left[source], right[blank], right[source] = "0", "X", "X", "0"
        rules.append(" ".join([*left, "=>", *right]))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "fifteen.psvn")).write_text(
            "\n".join(["16", "16 " * 16, *rules, f"GOAL {as_line(range(16))}"])
        )
        solutions, seconds = solved(ready(path, options), list(map(as_line, boards(options, 4).values())))
    print(
        f"{len(solutions)} 15-puzzles as PSVN: costs sum to {sum(each.cost for each in solutions)}, in {seconds:.2f} s"
    )


def bicube(options) -> None:
    started, counts = time.perf_counter(), fewest.Solver("3x3x3", bandage=BICUBE, threads=1).census()
    print(
        f"The Bicube: {sum(counts):,} positions within {len(counts) - 1} moves, in "
        f"{time.perf_counter() - started:.1f} s"
    )


if __name__ == "__main__":
    parser = instance_options(__doc__, count=20)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--memory", default="4GB")
    parser.add_argument(
        "--baseline", type=Path, help="reads 16 tiles a line, and prints the cost, nodes and seconds"
    )
    parser.add_argument("--sq1opt", type=Path, help="it keeps its tables in the working folder")
    given = parser.parse_args()
    for part in given.parts:
        globals()[part.replace("-", "_")](given)
