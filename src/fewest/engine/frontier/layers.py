"""Breadth-first search in compiled code, on all threads, which drops its oldest layers when memory runs short.

Under a bound it keeps only the states whose depth plus estimate fits. It then expands what A* would, and needs no queue
(Zhou and Hansen, 2006).
"""

import threading
from collections.abc import Iterator

import numpy as np

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier import sweep
from fewest.engine.frontier.sweep import (
    BATCH,
    DEPTH,
    EXPANDED,
    FOUND,
    GENERATED,
    HELD,
    NEXT,
    NO_LIMIT,
    PRUNED,
    TOP,
    Work,
)
from fewest.model.arrays import Array, Path
from fewest.model.graph import Packing
from fewest.model.search_state import MEMORY_LIMIT
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

STATES_PER_CALL = 150_000
SHARED_FROM = 20_000
"""A layer of more states is worth sharing among threads."""
MOST_THREADS, SHARED_PARENTS, SHARED_WORDS = 32, 1 << 15, 1 << 22
SMALL_WORDS, FEWEST_SLOTS = 1 << 19, 1 << 15
"""Fresh pages are slow, so each thread keeps arrays of this size for the start of its searches."""
TABLE_SHARE, USUAL_LOAD, HIGHEST_LOAD = 0.45, 0.35, 0.75

_spare = threading.local()
_compiled: set[tuple[type, int, bool]] = set()


class Layers:
    """One pass outward from some packed states. Its counts and time go to the clock's state."""

    def __init__(
        self,
        packing: Packing,
        starts: Array,
        clock: Clock,
        budget: int,
        workers: Workers,
        bound: int = NO_LIMIT,
    ) -> None:
        self._data, self._clock, self._workers, self._bound = packing.data, clock, workers, bound
        self._words, self._shards, self._most_held = starts.shape[1], 1, 0
        self._most_slots = max(int(budget * TABLE_SHARE) // 8 // self._words, 1)
        self._most_states = int(budget * (1 - TABLE_SHARE)) // 8 // self._words
        self._buffers: list[tuple[Work, Array]] = []
        self.oldest = self.dropped = 0  # The first layer that is held, and how many states came before it.
        if not hasattr(_spare, "states"):
            _spare.states, _spare.table = np.empty(SMALL_WORDS, np.int64), np.empty(SMALL_WORDS, np.int64)
        self._table = _spare.table
        self._work = Work(
            states=_spare.states[: self._most_states * self._words],
            starts=np.zeros(256, np.int64),
            table=self._table,
            children=np.empty((BATCH + self._data.branching) * self._words, np.int64),
            scratch=np.zeros(self._data.scratch_words, np.int64),
            goal=packing.goal,
            tally=np.zeros(GENERATED + 1, np.int64),
        )
        self._compile(is_shared=False)
        self._make_room_for_states(len(starts))
        self._work.states[: starts.size], self._work.starts[1] = starts.ravel(), len(starts)
        self._work.tally[TOP] = len(starts)

    @property
    def depth(self) -> int:
        """Of the last layer that is whole."""
        return int(self._work.tally[DEPTH])

    @property
    def count(self) -> int:
        return self.dropped + int(self._work.tally[TOP])

    @property
    def has_pruned(self) -> bool:
        return any(work.scratch[PRUNED] for work in [self._work, *(each for each, _ in self._buffers)])

    @property
    def counts(self) -> list[int]:
        """By depth, if no layer was dropped."""
        return np.trim_zeros(np.diff(self._work.starts[: self.depth + 2]), "b").tolist()

    def states(self, first: int, end: int) -> Array:
        """Those of the layers from `first` to before `end`. The view lasts until this thread's next search."""
        begin, stop = self._work.starts[[first, end]] * self._words
        return self._work.states[begin:stop].reshape(-1, self._words)

    def goals_among(self, states: Array) -> Array:
        mask, wanted = self._work.goal.reshape(2, -1)
        return states[(states & mask == wanted).all(axis=1)]

    def run(self, last: int = NO_LIMIT, stops_at_goal: bool = True) -> Iterator[None]:
        """Yield now and then, until layer `last` is whole or there are no more."""
        tally, state = self._work.tally, self._clock.state
        goal = self._work.goal if stops_at_goal else np.repeat([0, 1], self._words)
        tally[FOUND] = 0 if stops_at_goal and len(self.goals_among(self.states(0, 1)[:1])) else -1
        while tally[FOUND] < 0 and self.depth < last and (left := self._parents_left()) is not None:
            if self.depth + 3 > len(self._work.starts):
                self._work = self._work._replace(
                    starts=np.pad(self._work.starts, (0, len(self._work.starts)))
                )
            if self._workers.count > 1 and self._shards == 1 and left > SHARED_FROM:
                self._start_sharing()
            if self._shards > 1 and left:
                self._share()
            else:
                self._make_room(BATCH + self._data.branching + 1)
            sweep.advance(
                self._data,
                self._work._replace(goal=goal),
                self._bound,
                min(last, len(self._work.starts) - 2),
                SHARED_FROM if self._workers.count > 1 else NO_LIMIT,
                STATES_PER_CALL * (self._shards == 1),
                self._most_held,
            )
            state.expanded += int(tally[EXPANDED])
            state.generated += int(tally[GENERATED])
            tally[EXPANDED] = tally[GENERATED] = 0
            yield

    def goal_state(self) -> Array | None:
        found = int(self._work.tally[FOUND])
        return None if found < 0 else self._work.states[found * self._words :][: self._words]

    def walk_back(self, way: Array, depth: int) -> None:
        """Fill in the rows of `way` before `depth`, as far as their layers are held."""
        sieve = np.empty(sweep.SIEVE_WORDS, np.int64)
        sweep.walk_back(self._data, self._work, way.ravel(), depth, self.oldest, sieve)

    def _parents_left(self) -> int | None:
        """Of the layer in hand. None if that is empty."""
        begin, end = self._work.starts[self.depth : self.depth + 2].tolist()
        return end - int(self._work.tally[NEXT]) if begin < end else None

    def _compile(self, is_shared: bool) -> None:
        """Before the clock runs."""
        data, work = self._data, self._work
        if (key := (type(data), len(data.narrow), is_shared)) not in _compiled:
            if is_shared:
                sweep.expand(data, work, 0, 0, 0)
            else:
                sweep.advance(data, work, 0, 0, 0, 0, 0)
                sweep.enter(data, work.table, 0, 0, work.states[:0], work.states[:0], 0)
                self.walk_back(work.states[:0], 0)
            _compiled.add(key)
            self._clock.skip()

    def _start_sharing(self) -> None:
        self._clock.count()
        self._compile(is_shared=True)
        self._shards, self._most_held = min(self._workers.count, MOST_THREADS), 0
        most = min(SHARED_WORDS // self._words, self._most_slots // (16 * self._shards))
        self._parents_at_once = max(min(most // self._data.branching, SHARED_PARENTS), 1)
        size = self._parents_at_once * self._data.branching * self._words
        for _ in range(self._shards):
            own = self._work._replace(
                children=np.empty(size, np.int64), scratch=np.zeros_like(self._work.scratch)
            )
            self._buffers.append((own, np.empty(size * self._shards + self._words, np.int64)))

    def _share(self) -> None:
        """Each thread expands some parents, and then enters those of all the children that hash to its own slots."""
        data, words, tally, left = self._data, self._words, self._work.tally, self._bound - self.depth - 1
        parents = min(self._parents_left() or 0, self._shards * self._parents_at_once)
        cuts = [int(tally[NEXT]) + parents * shard // self._shards for shard in range(self._shards + 1)]

        def expand(shard: int) -> Array:
            work = self._buffers[shard][0]._replace(states=self._work.states)
            return work.children[: sweep.expand(data, work, cuts[shard], cuts[shard + 1], left) * words]

        def enter(shard: int) -> Array:
            kept, top = self._buffers[shard][1], 0
            for given in children:
                top = sweep.enter(data, self._work.table, *self._slots_of(shard), given, kept, top)
            return kept[: top * words]

        children = list(self._workers.map(expand, range(self._shards)))
        self._make_room(generated := sum(map(len, children)) // words)
        for new in self._workers.map(enter, range(self._shards)):
            self._work.states[tally[TOP] * words :][: len(new)] = new
            tally[[TOP, HELD]] += len(new) // words
        tally[[NEXT, EXPANDED, GENERATED]] += parents, parents, generated

    def _slots_of(self, shard: int) -> tuple[int, int]:
        slots = len(self._work.table) // self._words
        return slots * shard // self._shards, slots * (shard + 1) // self._shards

    def _make_room(self, more: int) -> None:
        self._make_room_for_states(more)
        if self._work.tally[HELD] + more > self._most_held:
            self._refill_table(more)

    def _make_room_for_states(self, more: int) -> None:
        work, words = self._work, self._words
        top = int(work.tally[TOP])
        if (top + more) * words > len(work.states) and len(work.states) < self._most_states * words:
            self._work = work._replace(states=allocate(self._most_states * words, np.int64))
            self._work.states[: top * words] = work.states[: top * words]
        if top + more > self._most_states:
            self._drop_layers(more)

    def _drop_layers(self, more: int) -> None:
        """About a quarter of the states, but never those of the last layers."""
        work, words = self._work, self._words
        held = work.starts[self.oldest : max(self.depth, 1)]
        layer = min(int(np.searchsorted(held, self._most_states // 4)), len(held) - 1)
        dropped, top = int(held[layer]), int(work.tally[TOP])
        if top - dropped + more > self._most_states:
            raise LimitError(MEMORY_LIMIT)
        # A stretch at a time, since NumPy would copy all that overlaps aside first.
        for at in range(0, (top - dropped) * words, dropped * words):
            part = work.states[at + dropped * words : top * words][: dropped * words]
            work.states[at : at + len(part)] = part
        work.starts[: self.depth + 2] -= dropped
        work.tally[[NEXT, TOP]] -= dropped
        self.oldest, self.dropped = self.oldest + layer, self.dropped + dropped

    def _refill_table(self, more: int) -> None:
        """With just the layers that a child can repeat."""
        work, words = self._work, self._words
        recent = work.states[work.starts[max(self.depth - 1, 0)] * words : work.tally[TOP] * words]
        needed = len(recent) // words + more
        slots = min(max(5 * needed, FEWEST_SLOTS), self._most_slots)
        if needed > 0.95 * HIGHEST_LOAD * slots:
            raise LimitError(MEMORY_LIMIT)
        if slots * words > len(self._table):
            self._table = allocate(self._most_slots * words, np.int64)  # Only what is touched takes memory.
        self._work = work._replace(table=self._table[: slots * words])
        self._most_held = int(slots * (HIGHEST_LOAD if slots == self._most_slots else USUAL_LOAD))

        def refill(shard: int) -> int:
            low, high = self._slots_of(shard)
            self._table[low * words : high * words] = 0
            return sweep.enter(self._data, self._work.table, low, high, recent, recent[:0], 0)

        work.tally[HELD] = (
            sum(self._workers.map(refill, range(self._shards))) if self._shards > 1 else refill(0)
        )


def shortest_path(
    packing: Packing,
    clock: Clock,
    budget: int,
    workers: Workers,
    bound: int = NO_LIMIT,
    longest: int = NO_LIMIT,
) -> Path | None:
    """Raises the state's lower bound as it goes, and may prove that there is no path at all."""
    state, start = clock.state, packing.start[None]
    layers = Layers(packing, start, clock, budget, workers, bound)
    for _ in layers.run(longest):
        state.prove(min(layers.depth + (layers.goal_state() is None), bound + 1))
        if layers.goal_state() is None:
            clock.tick()
    if (goal := layers.goal_state()) is None:
        if layers.has_pruned:
            state.prove(bound + 1)
        elif layers.depth < longest:
            state.prove_unsolvable(layers.count)
        return None
    way = np.tile(goal, (layers.depth + 1, 1))
    layers.walk_back(way, layers.depth)
    while depth := layers.oldest:
        # The layers that were dropped are made again. Each such pass stops sooner than the last.
        layers = Layers(packing, start, clock, budget, workers, bound)
        for _ in layers.run(depth - 1):
            clock.tick()
        layers.walk_back(way, depth)
    return packing.path_along(way)


def by_distance(packing: Packing, clock: Clock, budget: int, workers: Workers) -> tuple[Layers | None, int]:
    """The start's cluster in layers from its goals, or None if it has no goal; and how many states it has."""

    def whole(starts: Array) -> Layers:
        layers = Layers(packing, starts, clock, budget, workers)
        for _ in layers.run(stops_at_goal=False):
            clock.tick()
            if layers.dropped:
                raise LimitError(MEMORY_LIMIT)
        return layers

    outward = whole(packing.start[None])
    goals, count = outward.goals_among(outward.states(0, outward.depth)), outward.count
    del outward
    return whole(goals) if len(goals) else None, count
