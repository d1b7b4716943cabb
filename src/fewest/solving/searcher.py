"""The way of a parsed position: solvability, search, replay, and a `Solution`."""

import contextlib
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from fewest.model.arrays import END, Array, Position, as_rows, pad_paths
from fewest.model.errors import OptionError
from fewest.model.kernel import NO_SOLUTION, BatchResults
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.progress import Preparing, report
from fewest.model.puzzle import Puzzle
from fewest.model.query import ONE_SOLUTION, Query
from fewest.model.rules import are_solvable, cost_of, replay
from fewest.model.search_state import CTRL_C, TIME_LIMIT, Journal, SearchState
from fewest.model.solution import Interrupted, Solution
from fewest.search.run import Ties
from fewest.search.tracer import Node, Tracer
from fewest.solving.first_tier import ROWS_PER_LOOKUP, FirstTier
from fewest.solving.options import SearchOptions
from fewest.solving.result import make_solution
from fewest.solving.setup import Setup
from fewest.solving.strategies.strategy import Strategy
from fewest.tables.memory import PROCESS_BYTES

UNSOLVABLE, CUT_SHORT = -1, -2
_DISTANCE = Query(takes_unproven=False)


class Searcher:
    """Solves positions of one puzzle under one set of options, and holds the tables. Threads may share it."""

    def __init__(
        self, puzzle: Puzzle, options: SearchOptions, limits: Limits, first_tier: bool = True
    ) -> None:
        """Without the `first_tier`, all counts of nodes are the `engine`'s."""
        self.puzzle, self.setup = puzzle, Setup(puzzle, options, limits)
        self._stages: dict[Puzzle, Searcher] = {}
        self._is_default = options == SearchOptions() and not limits.on_gpu and limits.scheduler is None
        self._first_tier = FirstTier(self.setup, is_open=first_tier and self._is_default)
        if not self._is_default:
            _ = self._strategy  # It refuses options that do not go together.

    @property
    def engine(self) -> str:
        return self._strategy.engine

    def solve(
        self,
        positions: Sequence[Position],
        limits: Limits,
        query: Query = ONE_SOLUTION,
        journal: Journal | None = None,
    ) -> Iterator[Solution]:
        """Solutions in order. Ctrl-C raises `Interrupted`, with what is known of the next one."""
        for position, state in zip(positions, self.search(positions, limits, query, journal), strict=True):
            yield self.solution(position, state, query)

    def solution(self, position: Position, state: SearchState, query: Query) -> Solution:
        solution = make_solution(self.puzzle, position, state, query)
        if state.stopped_by == CTRL_C:
            raise Interrupted(solution)
        return solution

    def search(
        self,
        positions: Sequence[Position] | Array,
        limits: Limits,
        query: Query = ONE_SOLUTION,
        journal: Journal | None = None,
    ) -> Iterator[SearchState]:
        """What can be shown of each position, all of it replayed. Ctrl-C only marks the state in hand."""
        for found in self.search_rows(
            positions if isinstance(positions, np.ndarray) else as_rows(positions), limits, query, journal
        ):
            yield from [found] if isinstance(found, SearchState) else SearchState.each_after(found)

    def search_rows(
        self, given: Array, limits: Limits, query: Query, journal: Journal | None
    ) -> Iterator[SearchState | BatchResults]:
        """Likewise, but the rows that a batch pass has solved one after another stay together."""
        rows, limits = self._as_searched(given), self.setup.options.timed(limits, self.puzzle)
        solvable = np.append(are_solvable(self.puzzle.rules, rows), False)
        if solvable.any() and (query.wants_many or not self._is_default):
            self.check(query)
        waiting, ahead, done = rows[solvable[:-1]], BatchResults.untried(0), 0
        # The batch pass stops at a position's first solution.
        passes = (
            iter([BatchResults.untried(len(waiting))])
            if query.wants_many
            else self._batch_pass(waiting, _spans(waiting), limits)
        )
        while done < len(rows):
            state = SearchState(0 if solvable[done] else NO_SOLUTION, finished=not solvable[done])
            found: SearchState | BatchResults = state
            count = 1
            try:
                if solvable[done]:
                    ahead = ahead if len(ahead.bounds) else next(passes)
                    if ahead.solved[0]:
                        count = min(_leading(ahead.solved), _leading(solvable[done:]))
                        found = ahead[:count]
                    else:
                        journal = journal if self._strategy.can_resume else None
                        found = state = (journal.recall() if journal else None) or SearchState.after(ahead, 0)
                        self._finish(rows[done], state, query, limits, journal)
                    ahead = ahead[count:]
            except KeyboardInterrupt:
                found, state.stopped_by = state, CTRL_C
                self._price(rows[done], state)
                if state.unproven is None:
                    state.offer(self._strategy.instant_solution(tuple(given[done].tolist())))
                self._replay(rows[done], state, query)
                if journal and self._strategy.can_resume:
                    journal.keep(state, at_once=True)
                yield state
                return
            yield found
            done += count

    def trace(
        self, row: Array, state: SearchState, limits: Limits, tracer: Tracer, ties: Ties
    ) -> Iterator[Node]:
        """Search a solvable row in plain Python, and yield each node as it is expanded."""
        from fewest.solving.strategies.plain import PlainSearch

        limits = self.setup.options.timed(limits, self.puzzle)
        with self._searching(row, state, ONE_SOLUTION, limits):
            yield from PlainSearch(self.setup).steps(
                self._as_searched(row[None])[0], state, limits, tracer, ties
            )

    def distances(
        self,
        rows: Array,
        limits: Limits,
        longest: Array | int = _DISTANCE.longest,
        on_progress: Callable[[Array], None] = lambda _found: None,
    ) -> Array:
        return self.measure(rows, limits, 0, longest, on_progress)[0]

    def measure(
        self,
        rows: Array,
        limits: Limits,
        least: Array | int = 0,
        longest: Array | int = _DISTANCE.longest,
        on_progress: Callable[[Array], None] = lambda _found: None,
    ) -> tuple[Array, Array]:
        """Each row's proven distance, `UNSOLVABLE` or `CUT_SHORT`; and the first move of a solution, or `END`.

        No row may be nearer than `least`, which must have the parity of its solutions if they all have one. For a row
        beyond `longest` it may give any lower bound that is beyond it too, which spares much search. `on_progress`
        is given the distances so far.
        """
        if not self.setup.proves:
            raise OptionError(f"Distances are proven, and {self.setup.options.lacking_proof}. Use solve.")
        rows = self._as_searched(rows)
        distances, first_moves = np.full(len(rows), UNSOLVABLE), np.full(len(rows), END)
        if table := self._first_tier.table_for(len(rows)):
            for start in range(0, len(rows), ROWS_PER_LOOKUP):
                block = slice(start, start + ROWS_PER_LOOKUP)
                known, first_moves[block] = table.first_moves(rows[block])
                distances[block] = np.where(known < NO_SOLUTION, known, UNSOLVABLE)
                on_progress(distances[: block.stop])
            return distances, first_moves
        limits, spans = self.setup.options.timed(limits, self.puzzle), _spans(rows, least, longest)
        waiting = np.flatnonzero(are_solvable(self.puzzle.rules, rows))
        for results in self._batch_pass(rows[waiting], spans[waiting], limits):
            places, waiting = np.split(waiting, [len(results.bounds)])
            distances[places] = np.where(results.bounds < NO_SOLUTION, results.bounds, UNSOLVABLE)
            if results.paths.size:
                first_moves[places] = np.where(results.solved, results.paths[:, 0], END)
            for hard in np.flatnonzero(~results.solved & (results.bounds <= spans[places, 1])).tolist():
                state, place = SearchState.after(results, hard), places[hard]
                self._finish(rows[place], state, replace(_DISTANCE, longest=int(spans[place, 1])), limits)
                found = state.lower_bound if state.finished else CUT_SHORT
                distances[place] = UNSOLVABLE if state.lower_bound >= NO_SOLUTION else found
                first_moves[place] = (*state.solutions[0], END)[0] if state.solutions else END
                on_progress(distances[: place + 1])
            on_progress(distances[: waiting[0] if len(waiting) else len(rows)])
        return distances, first_moves

    def estimates(self, rows: Array) -> Array:
        """The heuristic's values. Tables have none for an unsolvable position, which gets infinity."""
        rules, heuristic, least = self.puzzle.rules, self.setup.heuristic, np.full(len(rows), math.inf)
        for starts in rules.starts(rows):
            usable = (
                rules.solvable(starts) if heuristic and heuristic.needs_tables else np.ones(len(rows), bool)
            )
            if usable.any():
                least[usable] = np.minimum(least[usable], self.setup.batch_estimator()(starts[usable]))
        return least

    def check(self, query: Query) -> None:
        """Raise now if the options cannot answer the query, or their tables cannot fit."""
        self.setup.tiers.plan()
        self._strategy.check(query)
        if query.within > 1 and not self.setup.proves:
            raise OptionError(
                f"{option('within')} needs a proof, and {self.setup.options.lacking_proof}. Leave out one or the other."
            )

    def build_tables(self) -> list[str]:
        """Load, and so build, every table that a hard position would call for. Return their names."""
        self._strategy.load_tables()
        return [name for each in (self, *self._stages.values()) for name in each.setup.store.obtained]

    @cached_property
    def _strategy(self) -> Strategy:
        from fewest.solving.strategies.choice import (
            choose_strategy,  # The first tier needs none of its imports.
        )

        return choose_strategy(self.setup, self.search_stage)

    def search_stage(
        self, puzzle: Puzzle, rows: Array, limits: Limits, query: Query
    ) -> Iterator[SearchState]:
        if puzzle not in self._stages:
            # All stages' tables are held at once, and a step may have preludes and places that differ.
            memory = PROCESS_BYTES + self.setup.budget // (2 * len(self.setup.options.steps) + 2)
            self._stages[puzzle] = Searcher(
                puzzle, SearchOptions(), replace(self.setup.limits, memory=memory), False
            )
        return self._stages[puzzle].search(rows, limits, query)

    def _as_searched(self, rows: Array) -> Array:
        """Several starts are the strategy's own affair."""
        starts = self.puzzle.rules.starts(rows)
        return starts[0] if len(starts) == 1 else rows

    def _batch_pass(self, rows: Array, spans: Array, limits: Limits) -> Iterator[BatchResults]:
        start = 0
        for results in self._by_tiers(rows, spans, limits):
            report(Preparing("Searching"))
            solved = np.flatnonzero(results.solved)
            self._verify(rows[start + solved], results.paths[solved], results.bounds[solved])
            start += len(results.bounds)
            yield results

    def _by_tiers(self, rows: Array, spans: Array, limits: Limits) -> Iterator[BatchResults]:
        done = 0
        for results in self._first_tier.batch_pass(rows, spans, limits):
            done += len(results.bounds)
            yield results
        if done < len(rows):
            yield from self._strategy.batch_pass(rows[done:], spans[done:], limits)

    def _finish(
        self, row: Array, state: SearchState, query: Query, limits: Limits, journal: Journal | None = None
    ) -> None:
        def save() -> None:
            if journal:
                journal.keep(state, at_once=False)

        if state.lower_bound >= NO_SOLUTION:
            state.finished = True
            return
        with self._searching(row, state, query, limits):
            self._strategy.search(row, state, query, limits, save)

    @contextlib.contextmanager
    def _searching(self, row: Array, state: SearchState, query: Query, limits: Limits) -> Iterator[None]:
        rules, position = self.puzzle.rules, tuple(row.tolist())
        state.within = query.within
        self._price(row, state)
        if doubt := rules.doubt(position):
            warnings.warn(f"{doubt} If it cannot, only a limit or Ctrl-C will end the search.", stacklevel=2)
        try:
            yield
        except MemoryError:
            raise OptionError(
                f"The system refused memory to the search. Give a smaller {option('memory')}."
            ) from None
        self._replay(row, state, query)
        if not limits.is_timed and state.stopped_by == TIME_LIMIT:
            state.stopped_by = f"The default time limit of {limits.seconds:g} s (see {option('time_limit')})"

    def _price(self, row: Array, state: SearchState) -> None:
        if self.puzzle.rules.has_costs:
            state.cost_of = lru_cache(maxsize=8)(partial(cost_of, self.puzzle.rules, tuple(row.tolist())))

    def _replay(self, row: Array, state: SearchState, query: Query) -> None:
        if state.solutions:
            # The first must meet the lower bound, and the others may be longer by the slack.
            lengths = np.clip(
                list(map(state.cost_of, state.solutions)), state.lower_bound, state.lower_bound + query.slack
            )
            lengths[0] = state.lower_bound
            self._verify(np.tile(row, (len(lengths), 1)), pad_paths(state.solutions), lengths)
        for path in state.steps or ([] if state.unproven is None else [state.unproven]):
            self._verify(row[None], pad_paths([path]), state.cost_of(path))

    def _verify(self, rows: Array, paths: Array, lengths: Array | int) -> None:
        """The last step of every proof: each path reaches the goal, at the cost that is claimed."""
        rules = self.puzzle.rules
        if len(rows) and not (
            replay(rules, rows, paths).all() and (rules.path_costs(rows, paths) == lengths).all()
        ):
            raise RuntimeError(f"A solution for {rules.name} failed its replay. This is a bug in fewest.")


def _spans(rows: Array, least: Array | int = 0, longest: Array | int = _DISTANCE.longest) -> Array:
    return np.column_stack([np.broadcast_to(each, len(rows)) for each in (least, longest)]).astype(np.int64)


def _leading(truths: Array) -> int:
    return len(truths) if truths[first := int(truths.argmin())] else first
