"""Judges a user's own moves."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from fewest.jobs.reconstruction import judge_steps
from fewest.model.arrays import Path, Position
from fewest.model.kernel import NO_SOLUTION
from fewest.model.limits import Limits
from fewest.model.moves import Niss, WrittenMoves
from fewest.model.puzzle import Puzzle
from fewest.model.rules import cost_of, is_solvable, position_after, solves
from fewest.model.search_state import CTRL_C
from fewest.solving.searcher import Searcher

JUDGING_SECONDS = 10.0


@dataclass(frozen=True)
class LostGround:
    """A move that made a solution longer than it could still have been.

    Attributes:
        number: Its place among the moves, counted from 1.
        move: The move as it was written.
        lost: By how many moves, or how much cost, it worsened the best solution that was still possible.
    """

    number: int
    move: str
    lost: int


@dataclass(frozen=True, kw_only=True)
class Check:
    """The verdict of `Solver.check` on a sequence of moves. Lengths are in the puzzle's metric.

    Attributes:
        solves: Whether all the moves are legal and reach the goal.
        length: The length of the legal moves.
        optimal_length: The length of a shortest solution, or None unless that is proven.
        lower_bound: It is proven that no solution is shorter, or cheaper. None for an unsolvable position.
        cost: What the legal moves cost, for a puzzle that has costs.
        optimal_cost: Likewise the least cost, or None unless that is proven.
        illegal_move: The number of the first illegal move, counted from 1, or None.
        lost_ground: Each move that made the solution longer than it could still have been.
        judged_from: The moves before this number could not be judged in time.
        shorter: A shorter solution if one was found, or any solution if the moves are none.
        message: How the moves were read, or why a move or the position fails.
        steps: If the solver has steps, those that the moves complete: each one's `name`, `place`, `moves` and `length`,
            and the `optimal_length` and `optimal_moves` from where it began, or None if the limit came first.

    >>> import fewest
    >>> check = fewest.Solver("3x3").check("1 2 3/4 0 6/7 5 8", [2, 2, 5, 8])
    >>> check.solves, check.length, check.shorter
    (True, 4, ['5', '8'])
    """

    solves: bool
    length: int
    optimal_length: int | None
    lower_bound: int | None
    cost: int | None = None
    optimal_cost: int | None = None
    illegal_move: int | None = None
    lost_ground: list[LostGround] = field(default_factory=list)
    judged_from: int = 1
    shorter: list[str] | None = None
    message: str | None = None
    steps: list[dict[str, Any]] | None = None


class CheckInterrupted(KeyboardInterrupt):
    """Ctrl-C came during `Solver.check`.

    Attributes:
        check: The verdict, as far as it was known by then.
    """

    def __init__(self, check: Check) -> None:
        super().__init__()
        self.check = check

    def __reduce__(self) -> tuple[Any, ...]:
        return CheckInterrupted, (self.check,)


def check_moves(
    searcher: Searcher,
    position: Position,
    text: str,
    directions: str | None,
    limits: Limits,
    niss: bool = False,
) -> Check:
    puzzle = searcher.puzzle
    position, text, on_inverse = puzzle.notation.read_niss(position, text) if niss else Niss(position, text)
    written, premoves = puzzle.notation.read_moves(position, text, directions), len(on_inverse)
    if searcher.setup.options.steps:
        return _check_steps(searcher, position, written, premoves, limits.or_else(JUDGING_SECONDS), niss)
    judge = _Judge(searcher, position, written)
    is_solved = written.illegal is None and solves(puzzle.rules, position, judge.path)
    number, price = len(written.words) + 1, partial(cost_of, puzzle.rules, position)
    cost = price(judge.path)
    # Free turns that were written must be the right ones.
    owed = puzzle.rules.with_free_turns(position_after(puzzle.rules, position, written.played), ())
    left = puzzle.notation.spell(position, owed) if is_solved and not puzzle.rules.has_free_turns else []
    is_solved &= not left
    notes: list[Any] = [
        written.reading,
        niss and not written.illegal and _niss_note(puzzle, written, on_inverse),
        left and f"The tips are left turned. Add {' '.join(left)}.",
        is_solved and _as_played(puzzle, position, judge.path),
        _illegal_note(written),
    ]
    state = next(searcher.search([position], limits))
    is_interrupted = state.stopped_by == CTRL_C
    if state.lower_bound >= NO_SOLUTION:
        optimal = lower_bound = None
        notes.append(puzzle.rules.why_unsolvable(position))
    else:
        lower_bound = max(state.lower_bound, puzzle.solvers.lower_bound(position))
        optimal = lower_bound if state.solutions or (is_solved and cost == lower_bound) else None
        judge.distances |= {} if optimal is None else {0: optimal}
        try:
            if not is_interrupted and not puzzle.rules.has_free_turns:
                judge.work_backward(limits.or_else(JUDGING_SECONDS))
        except KeyboardInterrupt:
            is_interrupted = True
    best = min([*state.solutions, *filter(None, [state.unproven, judge.best])], key=price, default=None)
    cheapest = judge.path if best is None or (is_solved and cost == optimal) else best
    notes.append(
        judge.dead_end and optimal is not None and f"After move {judge.dead_end} there is no solution."
    )
    check = Check(
        solves=is_solved,
        length=(len(judge.path) if puzzle.shows_cost else cost) + premoves,
        optimal_length=None
        if optimal is None
        else (len(cheapest) if puzzle.shows_cost else optimal) + premoves,
        cost=cost if puzzle.shows_cost else None,
        optimal_cost=optimal if puzzle.shows_cost else None,
        lower_bound=None if lower_bound is None else lower_bound + premoves,
        illegal_move=number if written.illegal else None,
        lost_ground=judge.losses(),
        judged_from=1 if puzzle.rules.has_free_turns else judge.first + 1,
        shorter=[f"({move})" for move in on_inverse]
        + puzzle.notation.spell(position, puzzle.rules.with_free_turns(position, best))
        if best is not None and (not is_solved or price(best) < cost)
        else None,
        message=" ".join(filter(None, notes)) or None,
    )
    if is_interrupted:
        raise CheckInterrupted(check)
    return check


def _check_steps(
    searcher: Searcher, position: Position, written: WrittenMoves, premoves: int, limits: Limits, niss: bool
) -> Check:
    """The steps take the place of the optimum of the whole, which would take far longer to find."""
    puzzle, rules = searcher.puzzle, searcher.puzzle.rules
    notes = [written.reading, _illegal_note(written), "Moves on the inverse are not split into steps." * niss]
    is_split, steps = is_solvable(rules, position) and not niss, list[dict[str, Any]]()
    check = Check(
        solves=written.illegal is None and solves(rules, position, written.path),
        length=len(written.path) + premoves,
        optimal_length=None,
        lower_bound=puzzle.solvers.lower_bound(position) + premoves if is_solvable(rules, position) else None,
        illegal_move=len(written.words) + 1 if written.illegal else None,
        message=" ".join(filter(None, notes)) or None,
        steps=steps,
    )
    try:
        steps.extend(judge_steps(searcher, position, written, limits) if is_split else ())
    except KeyboardInterrupt:
        raise CheckInterrupted(check) from None
    return check


def _illegal_note(written: WrittenMoves) -> str | None:
    return (
        written.illegal
        and f"Move {len(written.words) + 1} ({written.illegal[:20]}) is illegal. {written.reason}"
    )


def _niss_note(puzzle: Puzzle, written: WrittenMoves, on_inverse: Sequence[str]) -> str | None:
    if on_inverse:
        return "The moves on the inverse are taken as given, so every length is that of a solution which has them."
    return (
        None if puzzle.rules.has_free_turns else f"In one direction, the moves are: {' '.join(written.words)}"
    )


def _as_played(puzzle: Puzzle, position: Position, path: Path) -> str | None:
    """What the verdict leaves open: the free turns that are needed, or the goal that is met."""
    rules = puzzle.rules
    played = rules.with_free_turns(position, path)
    if rules.has_free_turns:
        moves = " ".join(puzzle.notation.spell(position, played)) or "none"
        return f"Whatever free turns were written, the moves to play are: {moves}. They are not judged one by one."
    goal = rules.goal_reached(position_after(rules, position, played))
    return goal and f"They reach {goal}."


class _Judge:
    """Finds the distance after each word. The last are the quickest, so it starts there."""

    def __init__(self, searcher: Searcher, position: Position, written: WrittenMoves) -> None:
        self._searcher, self._position, self._written = searcher, position, written
        self.path = written.path
        self._made = [0, *itertools.accumulate(map(len, written.paths))]
        self._spent, self.dead_end = self._made, 0
        if (rules := searcher.puzzle.rules).has_costs:
            self._spent, reached = [0], position
            for path in written.paths:
                self._spent.append(self._spent[-1] + cost_of(rules, reached, path))
                reached = position_after(rules, reached, path)
        self.distances: dict[int, int] = {}
        self.first = len(written.paths)
        self.best: Path | None = None

    def work_backward(self, limits: Limits) -> None:
        deadline = time.monotonic() + limits.seconds
        for words in reversed(range(len(self._made))):
            # If nothing was lost from the start up to here, all the distances before are known.
            if (
                words + 1 in self.distances
                and self.distances.get(0) == self._spent[words + 1] + self.distances[words + 1]
            ):
                self.distances[words] = self.distances[0] - self._spent[words]
            elif words not in self.distances:
                if (left := deadline - time.monotonic()) <= 0:
                    return
                reached = position_after(
                    self._searcher.puzzle.rules, self._position, self.path[: self._made[words]]
                )
                state = next(self._searcher.search([reached], limits.changed(left, None)))
                if state.stopped_by == CTRL_C:
                    raise KeyboardInterrupt
                if state.lower_bound >= NO_SOLUTION:
                    self.dead_end = words
                elif not state.solutions:
                    return
                else:
                    self.distances[words] = state.lower_bound
                    self.best = self.path[: self._made[words]] + state.solutions[0]
            self.first = words

    def losses(self) -> list[LostGround]:
        losses = (
            LostGround(
                at + 1,
                self._written.words[at],
                self._spent[at + 1] - self._spent[at] + self.distances[at + 1] - self.distances[at],
            )
            for at in range(self.first, len(self._written.paths))
            if at in self.distances and at + 1 in self.distances
        )
        return [each for each in losses if each.lost]
