"""Defined puzzles beside twsearch, as whole processes that start without tables; pancakes; and a census."""

import argparse
import random
import re
import shutil
import statistics
import time
from pathlib import Path

import numpy as np
from common import FEWEST, empty_cache, timed

import fewest
from fewest.puzzles.cube.cubies import CORNERS, EDGES, MOVE_CUBES, PIECE, TURNED
from fewest.puzzles.cube.facelets import FACES

PARTS = ("topspin", "cube", "edges", "redi", "dino", "pancakes", "census")


def tws(sets: dict[str, tuple[int, int]], moves: dict[str, dict[str, tuple[list[int], list[int]]]]) -> str:
    lines = [f"Set {name} {size} {ways}" for name, (size, ways) in sets.items()] + ["Solved", "End"]
    for move, changes in moves.items():
        rows = (row for name, parts in changes.items() for row in ([name], *parts))
        lines += [f"MoveTransformation {move}", *(" ".join(map(str, row)) for row in rows), "End"]
    return "\n".join(lines) + "\n"


def cube(*kinds: str, faces: str = FACES) -> str:
    parts = {"CORNER": (CORNERS, 8, 3), "EDGE": (EDGES, 12, 2)}
    turns = {face: MOVE_CUBES[3 * FACES.index(face)] for face in faces}
    moves = {
        face: {
            kind: (list(turn[parts[kind][0]] & PIECE), list(turn[parts[kind][0]] // TURNED)) for kind in kinds
        }
        for face, turn in turns.items()
    }
    return tws({kind: parts[kind][1:] for kind in kinds}, moves)


def top_spin(tokens: int) -> str:
    ring = list(range(tokens))
    moves = {"L": [*ring[1:], 0], "X": [3, 2, 1, 0, *ring[4:]]}
    return tws({"P": (tokens, 1)}, {name: {"P": (move, [0] * tokens)} for name, move in moves.items()})


def dino(with_corners: bool) -> str:
    """Each corner of a cube turns the three edges that meet there. The Redi Cube shows the corners too."""
    corners = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
    edges = sorted(
        {"".join(sorted(pair)) for each in corners for pair in zip(each, each[1:] + each[0], strict=True)}
    )
    moves = {}
    for corner in corners:
        cycle = [edges.index("".join(sorted((corner * 2)[at : at + 2]))) for at in range(3)]
        permutation = np.arange(12)
        permutation[cycle] = np.roll(cycle, 1)
        moves[corner] = {"EDGE": (list(permutation), [0] * 12)}
        if with_corners:
            moves[corner]["CORNER"] = (list(range(8)), [int(each == corner) for each in corners])
    return tws({"EDGE": (12, 1)} | ({"CORNER": (8, 3)} if with_corners else {}), moves)


def scramble(text: str, length: int, choose: random.Random) -> str:
    """No face twice in three moves, so that a short scramble is seldom far from optimal."""
    names, made = re.findall(r"MoveTransformation (\w+)", text), list[str]()
    while len(made) < length:
        name = choose.choice(names)
        if len(names) == 2 or name not in made[-2:]:
            made.append(name)
    amounts = {
        name: ["", "'", "2"][: 3 if name in list(FACES) and len(names) > 2 else 2] for name in names
    } | {"X": [""]}
    return " ".join(name + choose.choice(amounts[name]) for name in made)


def race(part: str, cache: str, options: argparse.Namespace) -> None:
    text, length, quarter = {
        "topspin": (top_spin(16), 2001, True),
        "cube": (cube("EDGE", "CORNER"), 13, False),
        "edges": (cube("EDGE"), 200, False),
        "redi": (dino(with_corners=True), 200, False),
        "dino": (dino(with_corners=False), 200, False),
    }[part]
    definition, choose = Path(cache, part + ".tws"), random.Random(options.seed)
    definition.write_text(text)
    positions = "".join(scramble(text, length, choose) + "\n" for _ in range(options.count))
    shutil.rmtree(Path(cache, "tables"), ignore_errors=True)
    command = [
        *FEWEST,
        "solve",
        "--puzzle",
        definition,
        "--threads",
        1,
        "--memory",
        f"{options.memory}MB",
        "--json",
    ]
    ours = timed(*command, *["--metric", "quarter-turn"] * quarter, text=positions, FEWEST_CACHE_DIR=cache)
    lengths, searching = [row["length"] for row in ours.rows], sum(row["seconds"] for row in ours.rows)
    print(
        f"{part}: lengths {lengths}, {ours.seconds:.1f} s, {searching:.1f} of it search, "
        f"with {ours.rows[-1]['heuristic']}"
    )
    if options.twsearch:
        flags = ["-t", 1, "-M", options.memory, "--nowrite", "--cachedir", cache, "-s", *["-q"] * quarter]
        theirs = timed(options.twsearch, *flags, definition, text=positions)
        assert [len(line.split()) for line in re.findall(r"^ \S.*", theirs.output, re.MULTILINE)] == lengths
        print(f"  twsearch: {theirs.seconds:.1f} s, {theirs.seconds / ours.seconds:.2f} times as long")


def pancakes(seed: int) -> None:
    solver, choose = fewest.Solver("pancake:40", threads=1), random.Random(seed)
    seconds = [solver.solve(choose.sample(range(40), 40)).seconds for _ in range(100)]
    print(f"100 stacks of 40 pancakes: mean {statistics.mean(seconds):.3f} s, longest {max(seconds):.1f} s")


def census(cache: str, twsearch: Path | None) -> None:
    definition = Path(cache, "2x2x2.tws")
    definition.write_text(cube("CORNER", faces="URF"))
    ours = [
        timed(*FEWEST, "census", "--puzzle", definition, "--threads", 1, FEWEST_CACHE_DIR=cache) for _ in "12"
    ][1]
    solver = fewest.Solver(definition, threads=1)
    solver.census()
    started = time.perf_counter()
    solver.census()
    print(
        f"A census of the 2x2x2: {ours.seconds:.2f} s, or {time.perf_counter() - started:.2f} s once loaded"
    )
    if twsearch:
        theirs = timed(twsearch, "-t", 1, "-g", definition)
        print(f"  twsearch: {theirs.seconds:.2f} s, {theirs.seconds / ours.seconds:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--count", type=int, default=3, help="positions of each puzzle")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--memory", type=int, default=2048, help="megabytes for each program")
    parser.add_argument("--twsearch", type=Path, help="a build of its C++ version")
    options = parser.parse_args()
    with empty_cache() as cache:
        # Compiling happens once for all puzzles, so it is not timed.
        timed(*FEWEST, "solve", "XL" * 9, "--puzzle", "topspin:20,4", "--all", FEWEST_CACHE_DIR=cache)
        timed(*FEWEST, "solve", "XL" * 9, "--puzzle", "topspin:20,4", FEWEST_CACHE_DIR=cache)
        for part in options.parts:
            if part == "pancakes":
                pancakes(options.seed)
            elif part == "census":
                census(cache, options.twsearch)
            else:
                race(part, cache, options)


if __name__ == "__main__":
    main()
