"""Turns what a search has shown into what the user is told."""

from dataclasses import replace
from functools import partial

from fewest.model.arrays import Position
from fewest.model.kernel import NO_SOLUTION
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query
from fewest.model.rules import cost_of, position_after
from fewest.model.search_state import SearchState
from fewest.model.solution import Solution, Status
from fewest.render.animation import animate


def make_solution(puzzle: Puzzle, position: Position, state: SearchState, query: Query) -> Solution:
    rules, notation = puzzle.rules, puzzle.notation
    known = Solution(
        position=notation.format(position),
        status=Status.UNSOLVABLE,
        metric=rules.metric,
        settings=puzzle.settings,
    )
    if state.lower_bound >= NO_SOLUTION:
        seen = state.seen or state.expanded
        proof = f" The search saw {seen:,} position{'s' * (seen != 1)}, and then ran out of new ones." * (
            seen > 0
        )
        solution = replace(
            known,
            expanded=state.expanded,
            generated=state.generated,
            seconds=state.seconds,
            message=rules.why_unsolvable(position) + proof,
        )
        return solution._drawn_by(partial(animate, puzzle, position, ()))
    paths = state.solutions[: int(min(query.most_listed or 1, len(state.solutions)))]
    is_cut_off = query.wants_many and len(paths) < len(state.solutions)
    paths = sorted(set(paths), key=lambda path: (cost_of(rules, position, path), len(path), path))
    if not paths and state.unproven is not None and state.is_within(1):
        paths = [state.unproven]  # A limit came before the search for a list had met it again.
    if paths:
        status, best = Status.OPTIMAL, paths[0]
        awaited = f"every {'solution within the slack' if query.slack else 'shortest solution'} was listed."
    elif state.unproven is not None:
        status, best, awaited = Status.BOUNDED, state.unproven, "a proof."
    else:
        status, best, awaited = Status.UNKNOWN, (), f"a solution. {rules.doubt(position) or ''}".strip()
    message = None if state.finished else f"{state.stopped_by} came before {awaited}"
    if is_cut_off:
        message = f"The list is cut off at {len(paths):,}. Raise {option('max_solutions')} for more."
    played, goal = rules.with_free_turns(position, best), None
    if status != Status.UNKNOWN and rules.has_named_goals:
        goal = rules.goal_reached(position_after(rules, position, played))
    cost = cost_of(rules, position, best)
    wanted = (state.steps or paths) if query.wants_many else ()
    listed, places = [rules.with_free_turns(position, path) for path in wanted], None
    if listed and rules.has_named_goals:
        places = [rules.goal_reached(position_after(rules, position, path)) for path in listed]
    return replace(
        known,
        status=status,
        lower_bound=state.lower_bound
        if paths
        else max(state.lower_bound, puzzle.solvers.lower_bound(position)),
        moves=None if status == Status.UNKNOWN else notation.spell(position, played),
        cost=cost if puzzle.shows_cost and status != Status.UNKNOWN else None,
        solutions=[notation.spell(position, path) for path in listed] if query.wants_many else None,
        solutions_reached=places,
        steps=state.steps.get(best),
        solutions_steps=list(state.steps.values()) if state.steps and query.wants_many else None,
        expanded=state.expanded,
        generated=state.generated,
        seconds=state.seconds,
        heuristic=state.heuristic,
        message=message,
        reached=goal,
        free_turns=len(played) - (len(best) if puzzle.shows_cost else cost),
    )._drawn_by(partial(animate, puzzle, position, played))
