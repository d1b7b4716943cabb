"""Judges a user's own moves, and finds the moves that a hint may give."""

import itertools
import time
from dataclasses import dataclass, field, replace

from fewest.model.arrays import Path, Position, as_rows, pad_paths
from fewest.model.errors import PositionError
from fewest.model.kernel import NO_SOLUTION
from fewest.model.limits import Limits
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import children_of
from fewest.model.search_state import CTRL_C
from fewest.solving.searcher import CUT_SHORT, Searcher

JUDGING_SECONDS = 10.0


@dataclass(frozen=True)
class LostGround:
    """Move `number`, counted from 1, made the solution `lost` moves longer than it could still have been."""

    number: int
    move: str
    lost: int


@dataclass(frozen=True, kw_only=True)
class Check:
    """Lengths are in the puzzle's metric. Moves before number `judged_from` were too far from the goal to judge."""

    solves: bool
    length: int
    optimal_length: int | None
    lower_bound: int | None
    illegal_move: int | None = None
    lost_ground: list[LostGround] = field(default_factory=list)
    judged_from: int = 1
    shorter: list[str] | None = None
    message: str | None = None


class CheckInterrupted(KeyboardInterrupt):
    """Ctrl-C, with what was known by then."""

    def __init__(self, check: Check) -> None:
        super().__init__()
        self.check = check


def check_moves(
    searcher: Searcher, position: Position, text: str, directions: str | None, limits: Limits
) -> Check:
    puzzle = searcher.puzzle
    written = puzzle.read_moves(position, text, directions)
    judge = _Judge(searcher, position, written)
    solves = written.illegal is None and judge.after(len(written.paths)) == puzzle.goal
    number = len(written.words) + 1
    notes = [
        written.reading,
        written.illegal and f"Move {number} ({written.illegal[:20]}) is illegal. {written.reason}",
    ]
    state = next(searcher.investigate([position], limits, every=False))
    is_interrupted = state.stopped_by == CTRL_C
    if state.lower_bound >= NO_SOLUTION:
        optimal = lower_bound = None
        notes.append(puzzle.why_unsolvable(position))
    else:
        lower_bound = max(state.lower_bound, puzzle.lower_bound(position))
        optimal = lower_bound if state.solutions or (solves and len(judge.path) == lower_bound) else None
        judge.distances |= {} if optimal is None else {0: optimal}
        try:
            if not is_interrupted:
                judge.work_backward(limits.or_else(JUDGING_SECONDS))
        except KeyboardInterrupt:
            is_interrupted = True
    best = min([*state.solutions, *filter(None, [state.unproven, judge.best])], key=len, default=None)
    check = Check(
        solves=solves,
        length=len(judge.path),
        optimal_length=optimal,
        lower_bound=lower_bound,
        illegal_move=number if written.illegal else None,
        lost_ground=judge.losses(),
        judged_from=judge.first + 1,
        shorter=puzzle.spell(position, best)
        if best is not None and (not solves or len(best) < len(judge.path))
        else None,
        message=" ".join(filter(None, notes)) or None,
    )
    if is_interrupted:
        raise CheckInterrupted(check)
    return check


class _Judge:
    """Finds the distance after each word. The last are the quickest, so it starts there."""

    def __init__(self, searcher: Searcher, position: Position, written: WrittenMoves) -> None:
        self._searcher, self._position, self._written = searcher, position, written
        self.path = tuple(itertools.chain.from_iterable(written.paths))
        self._made = [0, *itertools.accumulate(map(len, written.paths))]
        self.distances: dict[int, int] = {}
        self.first = len(written.paths)
        self.best: Path | None = None

    def after(self, words: int) -> Position:
        row = self._searcher.puzzle.play(
            as_rows([self._position]), pad_paths([self.path[: self._made[words]]])
        )[0]
        return tuple(row[0].tolist())

    def work_backward(self, limits: Limits) -> None:
        deadline = time.monotonic() + limits.seconds
        for words in reversed(range(len(self._made))):
            # If nothing was lost from the start up to here, all the distances before are known.
            if (
                words + 1 in self.distances
                and self.distances.get(0) == self._made[words + 1] + self.distances[words + 1]
            ):
                self.distances[words] = self.distances[0] - self._made[words]
            elif words not in self.distances:
                if (left := deadline - time.monotonic()) <= 0:
                    return
                state = self._searcher.find(self.after(words), replace(limits, seconds=left, is_timed=True))
                if not state.solutions:
                    return
                self.distances[words], self.best = (
                    state.lower_bound,
                    self.path[: self._made[words]] + state.solutions[0],
                )
            self.first = words

    def losses(self) -> list[LostGround]:
        losses = (
            LostGround(
                at + 1,
                self._written.words[at],
                len(self._written.paths[at]) + self.distances[at + 1] - self.distances[at],
            )
            for at in range(self.first, len(self._written.paths))
        )
        return [each for each in losses if each.lost]


def best_moves(searcher: Searcher, position: Position, limits: Limits) -> list[str] | None:
    """Every move that starts a shortest solution, or None if the limit leaves that open."""
    puzzle, row = searcher.puzzle, as_rows([position])
    if not puzzle.solvable(row)[0]:
        raise PositionError(puzzle.why_unsolvable(position))
    distance = searcher.distances(row, limits)[0]
    if distance <= 0:
        return None if distance == CUT_SHORT else []
    children, legal = (each[0] for each in children_of(puzzle, row))
    moves = list(itertools.compress(puzzle.move_numbers, legal))
    nearer = searcher.are_within(children[legal], distance - 1, limits)
    return (
        None
        if None in nearer
        else [puzzle.spell(position, (move,))[0] for move in itertools.compress(moves, nearer)]
    )
