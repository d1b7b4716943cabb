"""From what a search has shown to what the user is told."""

from dataclasses import replace
from functools import partial

from fewest.model.arrays import Position
from fewest.model.search_state import Findings
from fewest.model.kernel import NO_SOLUTION
from fewest.model.puzzle import Puzzle
from fewest.model.solution import Solution, Status
from fewest.render.animation import animate


def conclude(puzzle: Puzzle, position: Position, findings: Findings, every: bool) -> Solution:
    known = Solution(position=puzzle.format(position), status=Status.UNSOLVABLE, metric=puzzle.metric)
    if findings.lower_bound >= NO_SOLUTION:
        return replace(known, message=puzzle.why_unsolvable(position))._drawn_by(
            partial(animate, puzzle, position, ())
        )
    paths = sorted(set(findings.solutions)) if every else findings.solutions[:1]
    if paths:
        status, best, awaited = Status.OPTIMAL, paths[0], "every shortest solution was listed."
    elif findings.unproven is not None:
        status, best, awaited = Status.BOUNDED, findings.unproven, "a proof."
    else:
        status, best, awaited = Status.UNKNOWN, (), f"a solution. {puzzle.doubt(position) or ''}".strip()
    return replace(
        known,
        status=status,
        lower_bound=findings.lower_bound
        if paths
        else max(findings.lower_bound, puzzle.lower_bound(position)),
        moves=None if status == Status.UNKNOWN else puzzle.spell(position, best),
        solutions=[puzzle.spell(position, path) for path in paths] if every else None,
        expanded=findings.expanded,
        generated=findings.generated,
        seconds=findings.seconds,
        heuristic=findings.heuristic,
        message=None if findings.finished else f"{findings.stopped_by} came before {awaited}",
    )._drawn_by(partial(animate, puzzle, position, best))
