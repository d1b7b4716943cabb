"""Rubik's Cube: search beside vcube and nissy, table building, threads, quick answers, and the very first run."""

import argparse
import contextlib
import shutil
import statistics
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import FEWEST, add_other, empty_cache, from_file, instance_options, programs, solved_by, timed

import fewest
from fewest.puzzles.cube.facelets import FACES, MOVE_NAMES, stickers_of
from fewest.puzzles.cube.state_text import REID_SLOTS, read_cube

PARTS = ("search", "threads", "build", "quick", "first")
CUBES_PER_TURN = 4


def scrambles(count: int, length: int, seed: int) -> list[str]:
    """No axis twice running, so that a short scramble is seldom far from optimal."""
    random = np.random.default_rng(seed)
    axes = np.cumsum(random.integers(1, 3, (count, length)), axis=1) % 3
    moves = 3 * (axes + 3 * random.integers(2, size=axes.shape)) + random.integers(3, size=axes.shape)
    return [" ".join(MOVE_NAMES[move] for move in row) for row in moves]


def vcube(program: Path, folder: str | Path, *arguments: str, cubes: list[tuple[int, ...]]):
    """It keeps its tables beside the program, so a copy runs. Table 204 is the size of our h48:4."""
    lines = (
        " ".join("".join(FACES[cube[at]] for at in stickers_of(slot)) for slot in REID_SLOTS)
        for cube in cubes
    )
    copy = program if Path(folder) == program.parent else Path(shutil.copy(program, folder))
    command = [copy.resolve(), "-c", "204", "-w", "1", "-f", "reid", "-O", *arguments]
    with contextlib.chdir(folder):
        Path("tables").mkdir(exist_ok=True)
        return timed(*command, text="".join(line + "\n" for line in lines))


def nissy(program: Path, solution: list[str]) -> tuple[int, float]:
    """Its table h48h3 is the size of our h48:3, which --memory 600MB gives. Loading it is not counted."""
    scramble = " ".join(MOVE_NAMES[move + 2 - move % 3 * 2] for move in map(MOVE_NAMES.index, solution[::-1]))
    command = [program.resolve(), "solve_scramble", "-solver", "h48h3", "-n", "1", "-t", "1", "-moves"]
    with contextlib.chdir(program.parent):
        run, idle = (
            timed(*command, moves, GLIBC_TUNABLES="glibc.malloc.hugetlb=1") for moves in (scramble, "R")
        )
    return len(run.output.split()), run.seconds - idle.seconds


def search(cubes: dict[str, tuple[int, ...]], options: argparse.Namespace) -> None:
    """The programs take turns, a few cubes at a time, so that a busy machine slows all alike."""
    shared = ["--puzzle", "3x3x3", "--memory", options.memory]
    commands = programs(options)
    for command in commands.values():
        timed(*command, "tables", "build", *shared)
    times: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for start in range(0, len(cubes), CUBES_PER_TURN):
        some = list(cubes.values())[start : start + CUBES_PER_TURN]
        text = "".join("".join(FACES[sticker] for sticker in cube) + "\n" for cube in some)
        for name, command in commands.items():
            rows = solved_by(command, text, *shared, "--threads", options.threads)
            times[name] += [(row["length"], row["seconds"]) for row in rows]
        if options.nissy:
            times["nissy"] += [nissy(options.nissy, row["moves"]) for row in rows]
        if options.vcube:
            lines = vcube(options.vcube, options.vcube.parent, cubes=some).output.splitlines()
            times["vcube"] += [(int(line.split()[2]), float(line.split()[1])) for line in lines]
    lengths = [length for length, _ in times["fewest"]]
    assert all([length for length, _ in each] == lengths for each in times.values())
    for name, (length, seconds) in zip(cubes, times["fewest"], strict=True):
        print(f"| {name} | {length} | {seconds:.2f} |")
    for wanted in [*({length} for length in sorted(set(lengths))), set(lengths)]:
        sums = {name: sum(s for length, s in each if length in wanted) for name, each in times.items()}
        each = (f"{name} {total:.1f} s ({total / sums['fewest']:.2f})" for name, total in sums.items())
        print(
            f"{sum(length in wanted for length in lengths)} cubes of {sorted(wanted)} moves:", ", ".join(each)
        )


def threads(cubes: dict[str, tuple[int, ...]], options: argparse.Namespace) -> None:
    one, two = (fewest.Solver("3x3x3", memory=options.memory, threads=n) for n in (1, 2))
    one.build_tables()
    pairs = [(one.solve(cube), two.solve(cube)) for cube in cubes.values()]
    alone, together = (sum(pair[side].seconds for pair in pairs) for side in range(2))
    print(f"One thread {alone:.1f} s, two {together:.1f} s: {alone / together:.2f} times as fast")


def build(options: argparse.Namespace) -> None:
    with empty_cache() as cache:
        command = [*FEWEST, "tables", "build", "--puzzle", "3x3x3", "--memory", options.memory]
        ours = timed(*command, "--threads", "2", FEWEST_CACHE_DIR=cache)
        print(f"Building, compiling included: {ours.seconds:.0f} s, peak {ours.peak_bytes / 1e6:.0f} MB")
        if options.vcube:
            print(f"vcube, on one thread: {vcube(options.vcube, cache, '-n', cubes=[]).seconds:.0f} s")


def quick(seed: int) -> None:
    solver = fewest.Solver("3x3x3", heuristic="h48:0", time_limit=0.1, threads=1)
    solutions = [solver.solve(scramble) for scramble in scrambles(100, 200, seed)]
    length, seconds = (
        statistics.mean(getattr(each, name) for each in solutions) for name in ("length", "seconds")
    )
    print(f"100 random cubes with a limit of 0.1 s: mean length {length:.2f}, in {seconds:.3f} s each")


def first(options: argparse.Namespace) -> None:
    for name, program in programs(options).items():
        with empty_cache() as cache:
            command = [*program, "solve", scrambles(1, 12, options.seed)[0], "--threads", "1"]
            cold, *warm = (timed(*command, FEWEST_CACHE_DIR=cache).seconds for _ in range(6))
            print(
                f"A 12-move scramble, {name}: {cold:.1f} s at first, {statistics.median(warm):.2f} s afterwards"
            )


def main() -> None:
    parser = instance_options(__doc__, count=10)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--scramble", type=int, default=17, help="moves in a seeded scramble")
    parser.add_argument("--memory", default="1GB")
    add_other(parser)
    parser.add_argument("--threads", type=int, default=1, help="for the part named search")
    parser.add_argument("--vcube", type=Path, help="vc-optimal, built with its table 204 and huge pages")
    parser.add_argument("--nissy", type=Path, help="the shell of nissy-core, with its table h48h3 beside it")
    options = parser.parse_args()
    seeded = enumerate(scrambles(options.count, options.scramble, options.seed), 1)
    cubes = from_file(options, "3x3x3") if options.file else {str(n): read_cube(text) for n, text in seeded}
    for part in options.parts:
        {
            "search": lambda: search(cubes, options),
            "threads": lambda: threads(cubes, options),
            "build": lambda: build(options),
            "quick": lambda: quick(options.seed),
            "first": lambda: first(options),
        }[part]()


if __name__ == "__main__":
    main()
