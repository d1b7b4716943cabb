"""Solves by steps in turn, and looks for the shortest total once moves have cancelled.

A *skeleton* has solved the first steps. For each further step, a round first solves it optimally from as many
skeletons as time allows, the shortest first. From the best of those it then lists longer solutions too.
"""

import heapq
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fewest.engine.frontier.both_ends import BothEnds
from fewest.model.arrays import Array, Path, as_rows, pad_paths
from fewest.model.errors import OptionError
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.progress import Searching, report
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query
from fewest.model.rules import position_after
from fewest.model.search_state import CTRL_C, TIME_LIMIT, SearchState
from fewest.model.steps import Stage
from fewest.puzzles.steps import steps_of
from fewest.solving.options import STEPS_SECONDS
from fewest.solving.setup import Setup
from fewest.solving.strategies.strategy import Strategy

FIRST_ROUND, LONGEST_ROUND = 0.05, 30.0
GROWTH, LOADING_SECONDS = 8, 0.25
SKELETONS_PER_SECOND, MOST_SLACK, MOST_SWITCHED = 20_000, 4, 3
MOST_CANCELLED = 2
"""Skeletons that would have to cancel more than this to beat the best solution are dropped."""
ROWS_FOR_A_BOUND = 50_000

Search = Callable[[Puzzle, Array, Limits, Query], Iterator[SearchState]]
Sides = tuple[Path, Path]
"""Moves on the position, and moves on its inverse."""


class Skeleton(NamedTuple):
    total: int
    sides: Sides
    stages: tuple[Stage, ...]
    legs: tuple[Sides, ...]  # The moves of each step. A last one without a stage has only begun.


class Start(NamedTuple):
    """A skeleton with a place and a side for its next step."""

    skeleton: Skeleton
    stage: Stage
    side: int
    row: Array  # As the stage sees it.


class BySteps(Strategy):
    engine = "steps"

    def __init__(self, setup: Setup, search: Search) -> None:
        super().__init__(setup)
        self._search, self._steps, self._names = search, steps_of(setup.puzzle), list[str]()
        asked = setup.options.steps
        self._shown: set[int] = set()  # The numbers, from 1, of the steps that were asked for.
        for number, name in enumerate(asked):
            self._names += [*self._steps.preludes(asked[:number], name), name]
            self._shown.add(len(self._names))
        self._sides = (0, 1) if setup.options.niss else (0,)
        before: tuple[Stage, ...] = ()
        for name in self._names:
            before += (self._steps.stages(before, name)[0],)
        if setup.options.niss:
            self._steps.invert(as_rows([setup.puzzle.rules.goal]))
            if before[-1].name != "solved":
                raise OptionError(
                    f"Moves on the inverse join the others only once all is solved. End {option('steps')} with solved, "
                    f"or leave out {option('niss')}."
                )

    def check(self, query: Query) -> None:
        if query.slack or query.most_sought == np.inf:
            raise OptionError(f"Steps prove no optimum to list from. Use {option('max_solutions')} alone.")

    def load_tables(self) -> None:
        row = self._setup.puzzle.rules.random_rows(1, np.random.default_rng(0))[0]
        self.search(
            row,
            SearchState(),
            Query(),
            replace(self._setup.limits, seconds=STEPS_SECONDS),
            lambda: None,
        )

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        self._steps.check(row)
        _Chain(self, row, state, int(query.most_listed or 1), limits).run()


class _Chain:
    """The search of one position."""

    def __init__(self, owner: BySteps, row: Array, state: SearchState, wanted: int, limits: Limits) -> None:
        self._search, self._steps, self._names = owner._search, owner._steps, owner._names
        self._sides = owner._sides
        self._puzzle, self._row, self._state = owner._setup.puzzle, row, state
        self._wanted, self._limits = wanted, limits
        self._best: dict[Path, Skeleton] = {}
        self._worst, self._shown = 0, owner._shown
        self._zero, self._is_cut_short = time.perf_counter(), False

    def run(self) -> None:
        state, seconds, bounded = self._state, FIRST_ROUND, SearchState()
        for _ in BothEnds(self._puzzle.rules, self._row, bounded, ROWS_FOR_A_BOUND).steps():
            pass
        state.lower_bound = max(
            bounded.lower_bound, self._puzzle.solvers.lower_bound(tuple(self._row.tolist()))
        )
        try:
            self._greedy_round()
            while self._best and (left := self._limits.seconds - self._now()) > 0 and not self._is_proven:
                self._is_cut_short = False
                self._round(left if 3 * seconds > left else seconds)
                if not self._is_cut_short or seconds > LONGEST_ROUND:
                    state.finished = True
                    break
                seconds *= GROWTH
        finally:
            self._hand_over()

    @property
    def _is_proven(self) -> bool:
        return len(self._best) == self._wanted and max(map(len, self._best)) == self._state.lower_bound

    def _now(self) -> float:
        return time.perf_counter() - self._zero

    def _greedy_round(self) -> None:
        """It gives a solution whatever the limit. It also loads the tables, so only its searches count as time."""
        skeletons, seconds = [Skeleton(0, ((), ()), (), ())], 0.0
        for _ in self._names:
            start, share = self._starts(skeletons[:1], 0)[0], self._limits.seconds / (len(self._names) + 1)
            while True:
                found = next(self._solve(start.stage, start.row[None], Query(), share))
                seconds, share = seconds + found.seconds, 2 * share
                if found.solutions or found.unproven is not None:
                    break
                if found.finished or found.stopped_by != TIME_LIMIT:  # More time would not help.
                    self._state.stopped_by = (
                        "The end of a step's search" if found.finished else found.stopped_by
                    )
                    return
            skeletons = [self._after(start, found.solutions[0] if found.solutions else found.unproven or ())]
        self._keep(skeletons)
        self._zero = time.perf_counter() - seconds

    def _round(self, seconds: float) -> None:
        skeletons, end = [Skeleton(0, ((), ()), (), ())], self._now() + seconds
        for number in range(len(self._names)):
            share = (end - self._now()) / (len(self._names) - number)
            room, is_last = int(SKELETONS_PER_SECOND * share) + self._wanted, number == len(self._names) - 1
            deadline = self._now() + share
            solved = self._solve_optimally(
                self._starts(skeletons, 0 if is_last else room), deadline - share * (0.15 if is_last else 0.4)
            )
            solved.sort(key=lambda each: each[0].total)
            skeletons = [each for each, _ in solved[:room]] + self._list_more(solved, room, deadline)
            skeletons = sorted(dict.fromkeys(skeletons), key=lambda each: each.total)
            self._is_cut_short |= len(skeletons) > room
            del skeletons[room:]
            report(
                Searching(self._state.lower_bound, self._state.generated, self._now(), None, self._state.best)
            )
            if not skeletons:
                return
        self._keep(skeletons)

    def _starts(self, skeletons: list[Skeleton], switches: int) -> list[Start]:
        """In the order of their totals. Up to so many more begin on one side, and go on on the other."""
        rows = self._rows_after([each.sides for each in skeletons])
        by_side = [rows, *(self._steps.invert(rows) for _ in self._sides[1:])]
        distinct = {
            (row.tobytes(), each.stages): at
            for at, (row, each) in reversed(list(enumerate(zip(rows, skeletons, strict=True))))
        }
        groups: dict[tuple[Stage, ...], list[int]] = {}
        for at in sorted(distinct.values()):
            groups.setdefault(skeletons[at].stages, []).append(at)
        starts = [
            Start(skeletons[at], stage, side, row)
            for stages, places in groups.items()
            for stage in self._steps.stages(stages, self._names[len(stages)])
            for side in self._sides
            for at, row in zip(places, stage.view(by_side[side][places]), strict=True)
        ]
        starts.sort(key=lambda each: each.skeleton.total)
        if len(self._sides) > 1 and switches:
            starts += self._switches(starts, switches // 4)
            starts.sort(key=lambda each: each.skeleton.total)
        return starts

    def _switches(self, starts: list[Start], room: int) -> list[Start]:
        found: list[Start] = []
        for _ in range(MOST_SWITCHED):
            level: list[tuple[Start, bool]] = []
            for start in starts:
                if len(level) > room:
                    break
                rules, skeleton = start.stage.puzzle.rules, start.skeleton
                children, useful = rules.children(start.row[None])[0][0], _changing_moves(start.stage.puzzle)
                for move, child, is_useful in zip(rules.move_numbers, children, useful, strict=True):
                    longer = self._extended(skeleton, start.side, (start.stage.moves[move],))
                    if (
                        longer.total > skeleton.total
                        and longer.sides[start.side][-1] == start.stage.moves[move]
                    ):
                        level.append((start._replace(skeleton=longer, row=child), is_useful))
            starts = [each for each, _ in level]
            if chosen := [each for each, is_useful in level if is_useful]:
                inverses = self._steps.invert(np.array([each.row for each in chosen]))
                found += [
                    each._replace(side=1 - each.side, row=row)
                    for each, row in zip(chosen, inverses, strict=True)
                ]
        return found

    def _solve_optimally(self, starts: list[Start], deadline: float) -> list[tuple[Skeleton, Start]]:
        solved, done, count = [], 0, 1
        while done < len(starts) and self._may_win(starts[done].skeleton.total):
            if (left := deadline - (began := self._now())) <= 0 and done:
                self._is_cut_short = True
                break
            chunk, done = starts[done : done + count], done + count
            for puzzle in {id(each.stage.puzzle): each.stage.puzzle for each in chunk}.values():
                own = [each for each in chunk if each.stage.puzzle is puzzle]
                states = self._solve(
                    own[0].stage, np.array([each.row for each in own]), Query(takes_unproven=False), left
                )
                for start, found in zip(own, states, strict=True):
                    if found.solutions and self._may_win(start.skeleton.total + found.lower_bound):
                        solved.append((self._after(start, found.solutions[0]), start))
                    self._is_cut_short |= not found.solutions
                    if found.seconds > 0.01 and self._now() > deadline:
                        break
            count = max(1, min(4 * count, int(count * (deadline - self._now()) / (self._now() - began))))
        return solved

    def _list_more(self, solved: list[tuple[Skeleton, Start]], room: int, deadline: float) -> list[Skeleton]:
        """All solutions from the best starts, in the order of the totals that they lead to."""
        waiting = [(each.total, 0, at) for at, (each, _) in enumerate(solved)]
        found: dict[Skeleton, None] = {}
        while waiting and self._may_win(waiting[0][0]):
            if (left := deadline - self._now()) <= 0 or len(found) >= room:
                self._is_cut_short = True
                break
            total, slack, at = heapq.heappop(waiting)
            start, query = solved[at][1], Query(most_listed=room // 2 + 1, slack=slack, takes_unproven=False)
            try:
                paths = next(self._solve(start.stage, start.row[None], query, left)).solutions
            except OptionError:  # A board can be too large for lists.
                break
            found |= dict.fromkeys(self._after(start, path) for path in paths)
            if slack < MOST_SLACK and paths and paths[0]:
                heapq.heappush(waiting, (total + 1, slack + 1, at))
        return list(found)

    def _solve(self, stage: Stage, rows: Array, query: Query, seconds: float) -> Iterator[SearchState]:
        limits = replace(self._limits, seconds=max(seconds, 0.001), is_timed=True)
        searches = self._search(stage.puzzle, rows, limits, query)
        for number in range(len(rows)):
            began, found = self._now(), next(searches)
            # Only loading and compiling make the first answer so late, and those are not on any search's clock.
            if not number and (delay := self._now() - began - found.seconds) > LOADING_SECONDS:
                self._zero += delay
            if found.stopped_by == CTRL_C:
                raise KeyboardInterrupt
            self._state.expanded += found.expanded
            self._state.generated += found.generated
            yield found

    def _may_win(self, total: int) -> bool:
        return len(self._best) < self._wanted or total < self._worst + MOST_CANCELLED

    def _extended(self, skeleton: Skeleton, side: int, path: Path) -> Skeleton:
        """With more moves in the step that is in hand."""
        has_begun = len(skeleton.legs) > len(skeleton.stages)
        legs, leg = (skeleton.legs[:-1], skeleton.legs[-1]) if has_begun else (skeleton.legs, ((), ()))
        normal, inverse = skeleton.sides
        if side:
            inverse, leg = self._steps.join(inverse, path), (leg[0], leg[1] + path)
        else:
            normal, leg = self._steps.join(normal, path), (leg[0] + path, leg[1])
        return Skeleton(len(normal) + len(inverse), (normal, inverse), skeleton.stages, (*legs, leg))

    def _after(self, start: Start, path: Path) -> Skeleton:
        total, sides, stages, legs = self._extended(
            start.skeleton, start.side, tuple(map(start.stage.moves.__getitem__, path))
        )
        is_whole = len(legs) == len(self._names)
        return Skeleton(len(self._whole(sides)) if is_whole else total, sides, (*stages, start.stage), legs)

    def _whole(self, sides: Sides) -> Path:
        return self._steps.join(sides[0], self._steps.undo(sides[1]))

    def _rows_after(self, sides: list[Sides]) -> Array:
        play = self._puzzle.rules.play
        rows = play(np.tile(self._row, (len(sides), 1)), pad_paths([each[0] for each in sides]))[0]
        if len(self._sides) > 1:
            rows = self._steps.invert(
                play(self._steps.invert(rows), pad_paths([each[1] for each in sides]))[0]
            )
        return rows

    def _keep(self, skeletons: Sequence[Skeleton]) -> None:
        every = {self._whole(each.sides): each for each in reversed(skeletons)} | self._best
        self._best = {
            path: every[path] for path in sorted(every, key=lambda path: (len(path), path))[: self._wanted]
        }
        self._worst = max(map(len, self._best))
        self._state.offer(next(iter(self._best)))

    def _hand_over(self) -> None:
        state = self._state
        state.seconds = self._now()
        if self._best:
            state.unproven = next(iter(self._best))
            state.steps = {path: list(self._described(each)) for path, each in self._best.items()}
            state.settle()

    def _described(self, skeleton: Skeleton) -> Iterator[dict[str, Any]]:
        spell, position = self._puzzle.notation.spell, tuple(self._row.tolist())
        made = own = (Path(), Path())
        for number, (stage, leg) in enumerate(zip(skeleton.stages, skeleton.legs, strict=True), 1):
            made, own = (
                (self._steps.join(each[0], leg[0]), self._steps.join(each[1], leg[1])) for each in (made, own)
            )
            if number in self._shown:
                yield {
                    "name": stage.name,
                    "place": stage.place,
                    "moves": spell(position, own[0]),
                    "on_inverse": spell(position, own[1]) if own[1] else [],
                    "length": sum(map(len, own)),
                    "total": skeleton.total if number == len(skeleton.legs) else sum(map(len, made)),
                }
                position, own = position_after(self._puzzle.rules, position, own[0]), ((), ())


@cache
def _changing_moves(puzzle: Puzzle) -> list[bool]:
    """To switch after a move that keeps the goal would only make the same step one move longer."""
    rules = puzzle.rules
    return list(~rules.at_goal(rules.children(as_rows([rules.goal]))[0][0]))
