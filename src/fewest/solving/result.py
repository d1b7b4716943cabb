"""From what a search has shown to what the user is told."""

from dataclasses import replace
from functools import partial

from fewest.model.arrays import Position
from fewest.model.kernel import NO_SOLUTION
from fewest.model.puzzle import Puzzle
from fewest.model.search_state import SearchState
from fewest.model.solution import Solution, Status
from fewest.render.animation import animate


def conclude(puzzle: Puzzle, position: Position, state: SearchState, every: bool) -> Solution:
    known = Solution(position=puzzle.format(position), status=Status.UNSOLVABLE, metric=puzzle.metric)
    if state.lower_bound >= NO_SOLUTION:
        return replace(known, message=puzzle.why_unsolvable(position))._drawn_by(
            partial(animate, puzzle, position, ())
        )
    paths = sorted(set(state.solutions)) if every else state.solutions[:1]
    if paths:
        status, best, awaited = Status.OPTIMAL, paths[0], "every shortest solution was listed."
    elif state.unproven is not None:
        status, best, awaited = Status.BOUNDED, state.unproven, "a proof."
    else:
        status, best, awaited = Status.UNKNOWN, (), f"a solution. {puzzle.doubt(position) or ''}".strip()
    return replace(
        known,
        status=status,
        lower_bound=state.lower_bound if paths else max(state.lower_bound, puzzle.lower_bound(position)),
        moves=None if status == Status.UNKNOWN else puzzle.spell(position, best),
        solutions=[puzzle.spell(position, path) for path in paths] if every else None,
        expanded=state.expanded,
        generated=state.generated,
        seconds=state.seconds,
        heuristic=state.heuristic,
        message=None if state.finished else f"{state.stopped_by} came before {awaited}",
    )._drawn_by(partial(animate, puzzle, position, best))
