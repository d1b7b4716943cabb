"""Rubik's Cube: search beside vcube, table building, threads, quick answers, and the very first run."""

import argparse
import contextlib
import shutil
import statistics
from pathlib import Path

import numpy as np
from common import FEWEST, empty_cache, from_file, instance_options, timed

import fewest
from fewest.puzzles.cube.facelets import FACES, MOVE_NAMES, stickers_of
from fewest.puzzles.cube.state_text import REID_SLOTS, read_cube

PARTS = ("search", "threads", "build", "quick", "first")


def scrambles(count: int, length: int, seed: int) -> list[str]:
    """No axis twice running, so that a short scramble is seldom far from optimal."""
    random = np.random.default_rng(seed)
    axes = np.cumsum(random.integers(1, 3, (count, length)), axis=1) % 3
    moves = 3 * (axes + 3 * random.integers(2, size=axes.shape)) + random.integers(3, size=axes.shape)
    return [" ".join(MOVE_NAMES[move] for move in row) for row in moves]


def vcube(program: Path, folder: str | Path, *arguments: str, cubes: list[tuple[int, ...]]):
    """It keeps its tables beside the program, so a copy runs. Table 204 is the size of our medium one."""
    lines = (
        " ".join("".join(FACES[cube[at]] for at in stickers_of(slot)) for slot in REID_SLOTS)
        for cube in cubes
    )
    copy = program if Path(folder) == program.parent else Path(shutil.copy(program, folder))
    command = [copy.resolve(), "-c", "204", "-w", "1", "-f", "reid", "-O", *arguments]
    with contextlib.chdir(folder):
        Path("tables").mkdir(exist_ok=True)
        return timed(*command, text="".join(line + "\n" for line in lines))


def search(cubes: dict[str, tuple[int, ...]], options: argparse.Namespace) -> None:
    solver = fewest.Solver("3x3x3", heuristic=f"cosets:{options.table}", threads=options.threads)
    ours = [solver.solve(cube) for cube in cubes.values()]
    for name, each in zip(cubes, ours, strict=True):
        print(f"| {name} | {each.length} | {each.generated:,} | {each.seconds:.2f} |")
    theirs = []
    if options.vcube:
        output = vcube(options.vcube, options.vcube.parent, cubes=list(cubes.values())).output
        theirs = [line.split() for line in output.splitlines()]
        assert [int(row[2]) for row in theirs] == [each.length for each in ours]
    for length in sorted({each.length for each in ours}):
        seconds = [each.seconds for each in ours if each.length == length]
        peer = sum(float(row[1]) for row in theirs if int(row[2]) == length)
        beside = f"; vcube {peer:.1f} s, {peer / sum(seconds):.2f} times as long" if theirs else ""
        print(f"{len(seconds)} cubes of length {length}: {sum(seconds):.1f} s{beside}")


def threads(cubes: dict[str, tuple[int, ...]], options: argparse.Namespace) -> None:
    """Which thread meets the solution first is luck, so nodes a second are given too."""
    cube = list(cubes.values())[-1]
    one, two = (
        fewest.Solver("3x3x3", heuristic=f"cosets:{options.table}", threads=n).solve(cube) for n in (1, 2)
    )
    rates = two.generated / two.seconds / (one.generated / one.seconds)
    print(f"One thread {one.seconds:.1f} s, two {two.seconds:.1f} s; {rates:.2f} times the nodes a second")


def build(options: argparse.Namespace) -> None:
    with empty_cache() as cache:
        command = [*FEWEST, "tables", "build", "--puzzle", "3x3x3", "--heuristic", f"cosets:{options.table}"]
        ours = timed(*command, "--threads", "1", FEWEST_CACHE_DIR=cache)
        print(f"Building, compiling included: {ours.seconds:.0f} s, peak {ours.peak_bytes / 1e6:.0f} MB")
        if options.vcube:
            print(f"vcube: {vcube(options.vcube, cache, '-n', cubes=[]).seconds:.0f} s")


def quick(seed: int) -> None:
    solver = fewest.Solver("3x3x3", heuristic="cosets:small", time_limit=0.1, threads=1)
    solutions = [solver.solve(scramble) for scramble in scrambles(100, 200, seed)]
    length, seconds = (
        statistics.mean(getattr(each, name) for each in solutions) for name in ("length", "seconds")
    )
    print(f"100 random cubes with a limit of 0.1 s: mean length {length:.2f}, in {seconds:.3f} s each")


def first(seed: int) -> None:
    with empty_cache() as cache:
        command = [*FEWEST, "solve", scrambles(1, 12, seed)[0], "--threads", "1"]
        cold, warm = (timed(*command, FEWEST_CACHE_DIR=cache).seconds for _ in range(2))
        print(f"A 12-move scramble: {cold:.0f} s on the very first run, {warm:.1f} s afterwards")


def main() -> None:
    parser = instance_options(__doc__, count=10)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--scramble", type=int, default=17, help="moves in a seeded scramble")
    parser.add_argument("--table", default="medium")
    parser.add_argument("--threads", type=int, default=1, help="for the part named search")
    parser.add_argument("--vcube", type=Path, help="vc-optimal, built with its table 204")
    options = parser.parse_args()
    seeded = enumerate(scrambles(options.count, options.scramble, options.seed), 1)
    cubes = from_file(options, "3x3x3") if options.file else {str(n): read_cube(text) for n, text in seeded}
    for part in options.parts:
        {
            "search": lambda: search(cubes, options),
            "threads": lambda: threads(cubes, options),
            "build": lambda: build(options),
            "quick": lambda: quick(options.seed),
            "first": lambda: first(options.seed),
        }[part]()


if __name__ == "__main__":
    main()
