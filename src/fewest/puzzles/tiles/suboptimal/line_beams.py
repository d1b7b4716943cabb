"""Short solutions of large boards in multi-tile moves: a beam search for each outer line, and one for the rest.

One beam for a whole large board gets stuck, since its tables follow too few of the tiles.
"""

from collections.abc import Iterator

from fewest.model.arrays import Path, Position, as_rows
from fewest.model.puzzle import Resources
from fewest.patterns.table_sets import pattern_table_sets
from fewest.puzzles.tiles.multi_tile import MultiTileRules
from fewest.puzzles.tiles.patterns import LARGEST_SEARCHED, board_problem
from fewest.puzzles.tiles.peeler import Peeler

WHOLE_CELLS = 25
BREADTHS = (100, 1000, 10_000)
LONGEST = 1000


def by_line_beams(rules: MultiTileRules, position: Position, resources: Resources) -> Iterator[Path | None]:
    """Yield None now and then, and a solution in single-tile moves for each breadth."""
    for breadth in BREADTHS:
        peeler = Peeler(rules.shape, rules.goal, position)
        yield from peeler.peel(LARGEST_SEARCHED)
        while True:
            shape, goal, rest = peeler.remainder()
            is_last = shape.cells <= WHOLE_CELLS
            ignored = (
                frozenset() if is_last else frozenset(goal) - {goal[cell] for cell in peeler.next_line()}
            )
            part = MultiTileRules(shape, goal, ignored)
            for path in _beam(part, rest, breadth, resources):
                peeler.follow(part.to_single_tiles(rest.index(0), path or ()))
                yield None
            if is_last:
                break
            # This locks the line, and solves it if the beam has not.
            yield next(peeler.peel(WHOLE_CELLS))
        yield peeler.solve()


def _beam(
    rules: MultiTileRules, position: Position, breadth: int, resources: Resources
) -> Iterator[Path | None]:
    source, budget, threads = resources
    table_sets = pattern_table_sets(board_problem(rules), budget)
    # A tile by itself would be led straight into those that are home already.
    smallest = next(
        (each for each in table_sets if each.databases and len(each.databases[0].pattern.homes) > 2), None
    )
    if smallest and not rules.at_goal(as_rows([position]))[0]:
        yield from smallest.load(source, threads).beams().beam(as_rows([position])[0], breadth, LONGEST)
