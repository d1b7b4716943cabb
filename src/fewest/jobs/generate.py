"""Seeded positions: uniformly random ones, or distinct ones at a proven distance.

The output depends on distances alone, and never on which shortest path a search met, so a seed gives the
same positions whatever the tables and the number of threads.
"""

import itertools
import math
import time
from collections.abc import Iterator

import numpy as np

from fewest.groups.projection import Projection
from fewest.jobs.census import rows_at
from fewest.model.arrays import Array, as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle, children_of
from fewest.solving.searcher import Searcher
from fewest.tables.memory import allocate

DEFAULT_SECONDS = 60.0
"""For each position."""

MOST_CELLS_AT_ONCE = 1 << 20
MOST_WALKERS = 512
MOST, LONGEST_STRETCH = 10**12, 200
MOST_LISTED, MOST_NUMBERED = 300_000, 50_000_000


class TimeRanOutError(TimeoutError):
    """No further position was found within the time limit."""


def generate_rows(
    searcher: Searcher, count: int, distance: int | None, seed: int | None, limits: Limits
) -> Iterator[Array]:
    """Yield the positions, some rows at a time."""
    for name, value in (("count", count), ("distance", distance), ("seed", seed)):
        if not (isinstance(value, int | np.integer) and value >= 0) and (
            value is not None or name == "count"
        ):
            raise OptionError(f"The {name} must be a whole number from 0, not {excerpt(value)}.")
    if max(count, distance or 0) > MOST:
        raise OptionError(f"The count and the distance may be at most {MOST:,}.")
    puzzle, random = searcher.puzzle, np.random.default_rng(seed)
    if distance is None:
        most = max(MOST_CELLS_AT_ONCE // len(puzzle.goal), 1)
        return (puzzle.random_rows(min(most, count - done), random) for done in range(0, count, most))
    if distance > puzzle.greatest_distance:
        raise _too_far(puzzle, distance, int(puzzle.greatest_distance))
    listed = _list_layer(searcher, distance, count, random, limits) if len(puzzle.goal) <= 256 else None
    if listed is None:
        return _Climbers(searcher, distance, random, limits.or_else(DEFAULT_SECONDS)).find(count)
    return iter([listed])


def _too_far(puzzle: Puzzle, distance: int, greatest: int) -> OptionError:
    return OptionError(
        f"No position of {puzzle.name} is {distance} moves from the goal. The greatest distance is {greatest}."
    )


def _list_layer(
    searcher: Searcher, distance: int, count: int, random: "np.random.Generator", limits: Limits
) -> Array | None:
    """Draw uniformly from all positions at the distance, if they can be listed in a moment."""
    from fewest.tables.breadth_first import BreadthFirst
    from fewest.tables.layers import OutOfRoomError, bytes_per_row, spread

    def draw(counts: list[int]) -> Array:
        if len(counts) <= distance:
            raise _too_far(searcher.puzzle, distance, len(counts) - 1)
        if counts[distance] < count:
            raise OptionError(
                f"Only {counts[distance]:,} positions are {distance} moves from the goal. Lower --count."
            )
        return random.choice(counts[distance], count, replace=False)

    space = searcher.puzzle.space()
    try:
        layers = list(itertools.islice(spread(space, MOST_LISTED * bytes_per_row(space)), distance + 1))
        return layers[-1][draw(list(map(len, layers)))]
    except OutOfRoomError:
        projection = Projection(space.kinds)
    if projection.size > min(MOST_NUMBERED, searcher.budget):
        return None
    search = BreadthFirst(projection, space.inverses, allocate(projection.size, np.uint8))
    places = draw(list(itertools.islice(search.layers(limits.threads), distance + 1)))
    return rows_at(space, search.routes_home(distance, places))


class _Climbers:
    """Each walks out from the goal at random, and keeps a stretch only if it ends nearer the wanted distance.

    Falling short costs little and overshooting much, since a search grows exponentially with the distance.
    """

    def __init__(
        self, searcher: Searcher, distance: int, random: "np.random.Generator", limits: Limits
    ) -> None:
        self._searcher, self._distance, self._random, self._limits = searcher, distance, random, limits
        self._slack = 0.0  # Moves that a walk wastes for each that it gains.

    def find(self, count: int) -> Iterator[Array]:
        goal = as_rows([self._searcher.puzzle.goal])
        rows = np.repeat(goal, min(count, MOST_WALKERS), axis=0)
        distances, failures = np.zeros((2, len(rows)), np.int64)
        found: set[bytes] = set()
        deadline, nearest = time.monotonic() + self._limits.seconds, 0
        while len(found) < count:
            keep = np.sort(
                np.argsort(np.abs(self._distance - distances), kind="stable")[: count - len(found)]
            )
            rows, distances, failures = rows[keep], distances[keep], failures[keep]
            before = distances.copy()
            self._step(rows, distances, failures)
            # Many walkers take long to arrive, so the limit waits while most of them still gain ground.
            if np.mean(distances > before) > 0.5 and distances.max() > nearest:
                deadline = time.monotonic() + self._limits.seconds
            nearest, arrived = max(nearest, distances.max()), np.flatnonzero(distances == self._distance)
            new = list(dict.fromkeys(key for key in map(bytes, rows[arrived]) if key not in found))
            found.update(new)
            rows[arrived], distances[arrived], failures[arrived] = goal, 0, 0
            if new:
                yield np.frombuffer(b"".join(new), rows.dtype).reshape(len(new), -1)
                deadline = time.monotonic() + self._limits.seconds
            elif time.monotonic() > deadline:
                raise TimeRanOutError(
                    f"Found {len(found):,} of {count:,} positions at distance {self._distance} before the time limit; "
                    f"the farthest was at {nearest}. There may be no more. Raise --time-limit, or lower --distance."
                )

    def _step(self, rows: Array, distances: Array, failures: Array) -> None:
        gaps = np.abs(self._distance - distances)
        wasted = self._random.poisson(
            np.minimum(gaps, LONGEST_STRETCH) * self._slack / 2 + np.log1p(failures) / 2
        ) + self._random.poisson(failures / 50)
        ends = _walk(
            self._searcher.puzzle,
            rows,
            np.clip(gaps, 1, LONGEST_STRETCH) + wasted + wasted * (failures < 10),
            self._random,
        )
        reached = self._searcher.distances(ends, self._limits)
        kept = (reached >= 0) & (np.abs(self._distance - reached) <= gaps)
        failures[:] = np.where(kept & (np.abs(self._distance - reached) < gaps), 0, failures + 1)
        short = np.mean((reached >= 0) & (reached < self._distance) & (distances < self._distance))
        self._slack = min(max(self._slack + short - 0.6, 0), math.sqrt(self._distance) / 2)
        rows[kept], distances[kept] = ends[kept], reached[kept]


def _walk(puzzle: Puzzle, starts: Array, lengths: Array, random: "np.random.Generator") -> Array:
    """Where it can, a step avoids the last position and everything one move from that."""
    rows, weights = starts.copy(), np.random.default_rng(0).integers(1 << 62, size=starts.shape[1])
    barred = np.zeros((len(rows), len(puzzle.move_numbers) + 1), np.int64)
    for step in range(lengths.max()):
        going = np.flatnonzero(lengths > step)
        children, legal = children_of(puzzle, rows[going])
        hashes = children @ weights
        fresh = (hashes[:, :, None] != barred[going, None]).all(axis=2)
        chosen = ((random.random(legal.shape) + fresh) * legal).argmax(axis=1)
        barred[going] = np.column_stack([hashes * legal, rows[going] @ weights])
        rows[going] = children[np.arange(len(going)), chosen]
    return rows
