"""Splits a solve into its steps, and sets each beside the optimum from there."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fewest.model.arrays import Array, Position, as_rows, pad_paths
from fewest.model.limits import Limits
from fewest.model.moves import WrittenMoves
from fewest.model.query import Query
from fewest.model.search_state import CTRL_C
from fewest.model.steps import Stage, Steps
from fewest.puzzles.steps import steps_of
from fewest.solving.searcher import Searcher

Split = list[tuple[Stage, int]]
"""Each step that is completed, and after how many words."""


def judge_steps(
    searcher: Searcher, position: Position, written: WrittenMoves, limits: Limits
) -> Iterator[dict[str, Any]]:
    puzzle, names = searcher.puzzle, searcher.setup.options.steps
    steps, reached = steps_of(puzzle), [as_rows([position])]
    for path in written.paths:
        reached.append(puzzle.rules.play(reached[-1], pad_paths([path]))[0])
    rows, first = np.concatenate(reached), 0
    steps.check(rows[0])
    # A step may be met by chance at a place that the solver never meant. The steps after it then end late.
    split = min(
        _splits(steps, names, rows, []), key=lambda each: (-len(each), [end for _, end in reversed(each)])
    )
    for stage, end in split:
        found = next(
            searcher.search_stage(
                stage.puzzle, stage.view(rows[first : first + 1]), limits, Query(takes_unproven=False)
            )
        )
        if found.stopped_by == CTRL_C:
            raise KeyboardInterrupt
        best = tuple(stage.moves[move] for move in found.solutions[0]) if found.solutions else None
        yield {
            "name": stage.name,
            "place": stage.place,
            "moves": written.words[first:end],
            "length": sum(map(len, written.paths[first:end])),
            "optimal_length": None if best is None else len(best),
            "optimal_moves": None
            if best is None
            else puzzle.notation.spell(tuple(rows[first].tolist()), best),
        }
        first = end


def _splits(steps: Steps, names: tuple[str, ...], rows: Array, so_far: Split) -> Iterator[Split]:
    yield so_far
    first = so_far[-1][1] if so_far else 0
    for name in names[len(so_far) : len(so_far) + 1]:
        for stage in steps.stages(tuple(each for each, _ in so_far), name):
            for end in np.flatnonzero(stage.puzzle.rules.at_goal(stage.view(rows[first:])))[:1].tolist():
                yield from _splits(steps, names, rows, [*so_far, (stage, first + end)])
