"""The default for a permutation puzzle that is too large for pattern databases."""

import itertools
import math
import time
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from fewest.engine.suboptimal.upper_bounds import Improver
from fewest.model.arrays import Array, Path, as_rows
from fewest.model.limits import Limits
from fewest.model.progress import Searching, report
from fewest.model.puzzle import GrowingSolver, SuboptimalSolver
from fewest.model.query import Query
from fewest.model.search_state import MEMORY_LIMIT, SearchState
from fewest.solving.strategies.strategy import Strategy
from fewest.solving.strategies.suboptimal import warmed_up

CELLS_PER_STEP = 2_000_000
BYTES_PER_ENTRY, MOST_BYTES = 160, 2_000_000_000
FIRST_STEPS, PROOF_SHARE = 4, 0.15


class BothEnds(Strategy):
    """Breadth-first search from the position and from the goal proves short solutions, and gives the lower bound.

    It assumes that moves have inverses, and that one row is the goal.
    """

    engine = "both ends"

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        started, proof = time.perf_counter(), self._layers(row, state)
        for _ in zip(range(FIRST_STEPS), proof, strict=False):
            state.seconds = time.perf_counter() - started
        if state.finished:
            return
        steps = self._solver.improve(tuple(row.tolist())) if query.takes_unproven else iter(())
        started, improver = (
            time.perf_counter() - state.seconds,
            Improver(row, steps, state, limits, closes=True),
        )
        improver.open()
        share = PROOF_SHARE if query.takes_unproven else 1
        for work, seconds in (
            (proof, share * limits.seconds),
            (iter(improver.step, False), limits.seconds),
            (proof, limits.seconds),
        ):
            while not state.finished and time.perf_counter() - started < seconds and next(work, False):
                state.seconds = time.perf_counter() - started
                report(Searching(state.lower_bound, state.generated, state.seconds, None, state.best, None))
                if state.unproven is not None and len(state.unproven) == state.lower_bound:
                    state.solutions, state.finished = [state.unproven], True
                state.finished |= state.lower_bound > query.longest
        state.seconds = time.perf_counter() - started
        if not state.finished and state.seconds < limits.seconds:
            state.stopped_by = MEMORY_LIMIT

    def load_tables(self) -> None:
        if isinstance(self._solver, GrowingSolver):
            self._solver.load_tables()

    @cached_property
    def _solver(self) -> SuboptimalSolver:
        puzzle = self._setup.puzzle
        return warmed_up(puzzle.solvers.suboptimal(self._setup.resources), puzzle.rules)

    def _layers(self, row: Array, state: SearchState) -> Iterator[bool]:
        """Once memory is full, the layer in hand is still looked through, though it is not kept."""
        rules, goal = self._setup.puzzle.rules, as_rows([self._setup.puzzle.rules.goal])[0]
        kind = np.min_scalar_type(goal.max())
        layers = [[each.astype(kind).tobytes()] for each in (row, goal)]
        depths = [dict.fromkeys(layer, 0) for layer in layers]
        room = min(self._setup.budget, MOST_BYTES) // (len(layers[0][0]) + BYTES_PER_ENTRY)
        at_once, meeting = math.ceil(CELLS_PER_STEP / len(rules.move_numbers) / len(row)), None
        searched = 0
        if layers[0] == layers[1]:
            state.solutions, state.finished = [()], True
        while room > 0 and all(layers) and not state.finished:
            state.lower_bound, side = (
                max(state.lower_bound, searched + 1),
                int(len(layers[1]) < len(layers[0])),
            )
            layer, own, layers[side] = layers[side], depths[side], []
            for first in range(0, len(layer), at_once):
                children = self._children(layer[first : first + at_once], kind)
                state.expanded += len(children) // len(rules.move_numbers)
                state.generated += len(children)
                if meeting := next(filter(depths[1 - side].__contains__, children), None):
                    own[meeting] = own[layer[0]] + 1
                    state.solutions, state.finished = [self._path(meeting, depths, kind)], True
                    return
                new = dict.fromkeys(
                    (each for each in children if each not in own) if room > 0 else (), own[layer[0]] + 1
                )
                own |= new
                layers[side] += new
                room -= len(new)
                yield True
            searched += 1
            state.lower_bound = max(state.lower_bound, searched + 1)

    def _children(self, parents: list[bytes], kind: "np.dtype[np.generic]") -> list[bytes]:
        rows = np.frombuffer(b"".join(parents), kind).reshape(len(parents), -1)
        return self._setup.puzzle.rules.children(rows)[0].view(f"V{len(parents[0])}").ravel().tolist()

    def _path(self, meeting: bytes, depths: list[dict[bytes, int]], kind: "np.dtype[np.generic]") -> Path:
        ways = [[meeting], [meeting]]
        for way, known in zip(ways, depths, strict=True):
            for depth in reversed(range(known[meeting])):
                way.append(next(each for each in self._children(way[-1:], kind) if known.get(each) == depth))
        way = ways[0][:0:-1] + ways[1]
        return tuple(self._children([one], kind).index(other) for one, other in itertools.pairwise(way))
