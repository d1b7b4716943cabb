"""Culberson and Schaeffer's experiment on the 15-puzzle, and their upper bounds on its solutions."""

import csv

from common import boards, instance_options

import fewest
from fewest.puzzles.tiles.classic.fringe_corner.databases import FringeCornerDatabases
from fewest.puzzles.tiles.classic.fringe_corner.solution_databases import Finisher
from fewest.puzzles.tiles.classic.fringe_corner.table_set import FringeCornerTableSet
from fewest.puzzles.tiles.shape import Shape
from fewest.system.machine import usable_cores
from fewest.tables.store import Store

HEURISTICS = [
    "manhattan",
    "linear-conflict",
    "fringe",
    "corner",
    "fringe-corner",
    "fringe-corner:upper-bounds",
    "fringe-corner:linear-conflict",
    "fringe-corner:linear-conflict:upper-bounds",
    "fringe-corner:symmetries=6",
    "fringe-corner:symmetries=2",
    "checkerboard",
]


def print_worst_cases() -> None:
    shape, goal = Shape(4, 4), tuple(range(16))
    for kind, switches in (("fringe", ["blank-anywhere"]), ("corner", [])):
        tables = FringeCornerDatabases(
            FringeCornerTableSet(shape, goal, kind, 8, frozenset(switches)).parts, Store(), usable_cores()
        )
        to_pattern, remaining = Finisher(shape, goal, tables, Store(), usable_cores()).worst_cases()[kind]
        print(
            f"Through the {kind}: {to_pattern} + {remaining} = {to_pattern + remaining} moves always suffice"
        )


def main() -> None:
    parser = instance_options(__doc__, count=20)
    parser.add_argument("--heuristics", nargs="+", default=HEURISTICS, help="the first is the yardstick")
    parser.add_argument(
        "--counts", metavar="COLUMN", help="a column of the file with the first one's nodes + 1"
    )
    options = parser.parse_args()
    instances, first = boards(options, 4), None
    print("| Heuristic | Nodes generated | Times fewer | Seconds | Times faster | M nodes a second |")
    for heuristic in options.heuristics:
        solver = fewest.Solver("4x4", goal="blank-first", heuristic=heuristic)
        solutions = {name: solver.solve(board) for name, board in instances.items()}
        nodes, seconds = (
            sum(getattr(each, name) for each in solutions.values()) for name in ("generated", "seconds")
        )
        first = first or (nodes, seconds, solutions)
        assert all(each.length == first[2][name].length for name, each in solutions.items())
        ratios = f"{first[0] / nodes:,.0f} | {seconds:.1f} | {first[1] / seconds:.1f} | {nodes / seconds / 1e6:.0f}"
        print(f"| `{heuristic}` | {nodes:,} | {ratios} |", flush=True)
    if options.counts:
        lines = (line for line in options.file.read_text().splitlines() if not line.startswith("#"))
        listed = {row["id"]: int(row[options.counts]) for row in csv.DictReader(lines, delimiter="\t")}
        print(
            "Counts that differ:",
            [name for name, each in first[2].items() if each.generated + 1 != listed[name]],
        )
    print_worst_cases()


if __name__ == "__main__":
    main()
