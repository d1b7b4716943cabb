"""Options that mean the same in every command that has them."""

from typing import Annotated

from typer import Argument, Option

from fewest.files.positions import NAMES
from fewest.puzzles.catalog import PuzzleChoice

Position = Annotated[
    list[str] | None,
    Argument(
        metavar="POSITION",
        help="A board such as '1 2 3/4 0 6/7 5 8', or a cube such as 'R U2 F'.",
        show_default=False,
    ),
]
File = Annotated[
    str | None,
    Option("--file", metavar="FILE", help="Positions as text, CSV, JSON, .npy or .npz; - is standard input."),
]
Column = Annotated[
    str | None,
    Option(
        "--column", metavar="NAME|N", help="The column that holds the positions, by name or by number from 1."
    ),
]
InputFormat = Annotated[
    str | None,
    Option("--input-format", metavar="NAME", help=f"Settles what the file is: {', '.join(NAMES)}."),
]
Puzzle = Annotated[
    str | None,
    Option(
        "--puzzle",
        metavar="P",
        help="ROWSxCOLUMNS, such as 4x4; 2x2x2 to 7x7x7, pyraminx, skewb, megaminx, pancake:N, burnt-pancake:N or "
        "topspin:N,K; rush-hour, klotski, blocks, square-1 or hanoi:PEGS,DISCS; or a definition file of twsearch, "
        "cubing.js, GAP, PSVN, CayleyPy or Santa 2023.",
    ),
]
Goal = Annotated[
    str | None,
    Option(
        "--goal",
        metavar="G",
        help="A position, with ? for anything. For tiles also blank-last (the default), blank-first, snail, "
        "first-row or fringe. For the cube also a target pattern in a .json file, or STEP[:WHERE] with cross, xcross, "
        "pair, eo, eoline, eocross, 2x2x2-block, 2x2x3-block, first-block, second-block, cmll, f2l, eoll, oll, dr, "
        "htr or leave-slice; WHERE may be any.",
    ),
]
Metric = Annotated[
    str | None,
    Option(
        "--metric",
        metavar="M",
        help="For twisty puzzles: half-turn (the default) or quarter-turn; for the cube also slice-turn. "
        "For tiles: single-tile (the default) or multi-tile. "
        "For blocks and cars: any-path (the default), straight-line or single-cell. "
        "For square-1: twist (the default), face-turn or wca. For a defined puzzle also as-given.",
    ),
]
Moves = Annotated[
    str | None,
    Option(
        "--moves", metavar="R,U,M", help="Use only these moves, with their powers. R2 allows only halves."
    ),
]
Free = Annotated[
    str | None, Option("--free", metavar="U", help="These turns of the cube cost nothing before and after.")
]
FaceOrder = Annotated[
    str | None, Option("--face-order", metavar="ORDER", help="For 54 stickers in another order than URFDLB.")
]
Algorithm = Annotated[
    str | None,
    Option(
        "--algorithm",
        metavar="A",
        help="idastar (the default), astar, weighted-astar:W, weighted-idastar:W, rbfs, beam:WIDTH, greedy, "
        "dijkstra, breadth-first, depth-first[:LIMIT], iterative-deepening or subgoals.",
    ),
]
Heuristic = Annotated[
    str | None,
    Option(
        "--heuristic",
        metavar="H",
        help="For tiles: additive (the default), additive:PARTITION[:PARTITION...], misplaced, manhattan, "
        "linear-conflict, one-tile, reversed-pairs, weighted:A,B,C, fringe, corner, fringe-corner or checkerboard. "
        "For the cube: h48 (the default), h48:TIER, misplaced-cubies, unsolved-cubies, "
        "misplaced-stickers, one-side or korf. "
        "For other puzzles: patterns (the default), patterns:PIECES, gap or misplaced. "
        "Partial goals and multi-tile moves use patterns too.",
    ),
]
TimeLimit = Annotated[
    float | None,
    Option(
        "--time-limit",
        metavar="SECONDS",
        help="Stop the search of each position after this, with the best solution found. "
        "Large boards, big cubes and the megaminx default to 10; inf lifts that.",
    ),
]
Memory = Annotated[
    str | None,
    Option("--memory", metavar="SIZE", help="Such as 2GB. The default is half of what is available."),
]
Threads = Annotated[int | None, Option("--threads", metavar="N", help="The default is all cores.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Device = Annotated[
    str | None, Option("--device", metavar="cpu|gpu", help="Where to search. The default is cpu.")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Search on this Dask cluster.")
]
Start = Annotated[
    str | None, Option("--from", metavar="POSITION", help="Only positions that can be reached from this one.")
]
Costs = Annotated[
    str | None,
    Option(
        "--costs",
        metavar="tile|R=2,U2=3",
        help="Sliding a tile costs its number; or these moves cost so much, and others 1.",
    ),
]
Bandage = Annotated[
    str | None,
    Option("--bandage", metavar="'UF+UFR, R+FR'", help="Pieces of the 3x3x3 that are glued together."),
]
Steps = Annotated[
    str | None,
    Option(
        "--steps", metavar="A,B,C", help="Goals in turn, as in eo:any,dr,htr,solved. Each keeps the last."
    ),
]


def _choice(
    puzzle: Puzzle = None,
    goal: Goal = None,
    metric: Metric = None,
    moves: Moves = None,
    costs: Costs = None,
    bandage: Bandage = None,
) -> PuzzleChoice:
    return PuzzleChoice(puzzle, goal, metric, moves, costs=costs, bandage=bandage)


Choice = Annotated[PuzzleChoice, _choice]
