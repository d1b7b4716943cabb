"""Turns what a search has shown into what the user is told."""

from dataclasses import replace
from functools import partial

from fewest.model.arrays import Position
from fewest.model.kernel import NO_SOLUTION
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query
from fewest.model.search_state import SearchState
from fewest.model.solution import Solution, Status
from fewest.render.animation import animate


def make_solution(puzzle: Puzzle, position: Position, state: SearchState, query: Query) -> Solution:
    rules, notation = puzzle.rules, puzzle.notation
    known = Solution(position=notation.format(position), status=Status.UNSOLVABLE, metric=rules.metric)
    if state.lower_bound >= NO_SOLUTION:
        solution = replace(known, message=rules.why_unsolvable(position))
        return solution._drawn_by(partial(animate, puzzle, position, ()))
    paths = state.solutions[: int(min(query.most_solutions, len(state.solutions)))]
    paths = sorted(set(paths), key=lambda path: (len(path), path))
    if paths:
        status, best, awaited = Status.OPTIMAL, paths[0], "every shortest solution was listed."
    elif state.unproven is not None:
        status, best, awaited = Status.BOUNDED, state.unproven, "a proof."
    else:
        status, best, awaited = Status.UNKNOWN, (), f"a solution. {rules.doubt(position) or ''}".strip()
    return replace(
        known,
        status=status,
        lower_bound=state.lower_bound
        if paths
        else max(state.lower_bound, puzzle.solvers.lower_bound(position)),
        moves=None if status == Status.UNKNOWN else notation.spell(position, best),
        solutions=[notation.spell(position, path) for path in paths] if query.wants_many else None,
        expanded=state.expanded,
        generated=state.generated,
        seconds=state.seconds,
        heuristic=state.heuristic,
        message=None if state.finished else f"{state.stopped_by} came before {awaited}",
    )._drawn_by(partial(animate, puzzle, position, best))
