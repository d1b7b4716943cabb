"""Finds positions at an exact distance by random walks, where there are too many to list."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from fewest.model.arrays import Array, as_rows
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.walks import walk_from
from fewest.solving.searcher import CUT_SHORT, Searcher

MOST_WALKERS, LONGEST_STRETCH = 512, 200
MOST_HARD_STRETCHES, MOST_FAILURES, RARE = 10, 300, 10**7
"""When a walker that has overshot is given up. Seeds depend on these, so they must never change."""

MANY_FAILURES = 100


class TimeRanOutError(TimeoutError):
    """No further position was found within the time limit."""


class Climbers:
    """Each walker starts at the goal, and keeps a random stretch unless it ends farther from the wanted distance.

    A walker may overshoot. Its stretches grow with each failure, so in a large puzzle it may never come back. Once
    it is *lost*, it is no longer searched, though it still draws its random numbers, so that the other walkers
    find what they always have. When only lost walkers are left, they start again and never overshoot.
    """

    def __init__(
        self,
        searcher: Searcher,
        distance: int,
        random: "np.random.Generator",
        limits: Limits,
        positions: float,
    ) -> None:
        self._searcher, self._distance, self._random, self._limits = searcher, distance, random, limits
        self._rules = searcher.puzzle.rules
        self._waste = 0.0  # Moves that a walk wastes for each that it gains.
        self._may_overshoot = True
        costs = self._rules.edges(as_rows([self._rules.goal])).costs if searcher.puzzle.shows_cost else ()
        self._usual_cost = max(round(float(np.mean(costs))), 1) if len(costs) else 1
        self._is_rare = distance * math.log(len(self._rules.move_numbers)) + math.log(RARE) < math.log(
            positions
        )

    def find(self, count: int) -> Iterator[Array]:
        goals = partial(self._rules.random_goals, random=self._random)
        rows = goals(min(count, MOST_WALKERS))
        # For each walker: its distance, its failures in a row, and its hard stretches since it last gained.
        tallies = np.zeros((3, len(rows)), np.int64)
        found: set[bytes] = set()
        deadline, farthest = time.monotonic() + self._limits.seconds, 0

        def check_time(reached: Array) -> None:
            """A step may take long while its searches end. Once one runs into the limit, many more would."""
            if len(reached) and reached[-1] == CUT_SHORT and time.monotonic() > deadline:
                raise self._time_ran_out(len(found), count, farthest, tallies[1])

        while len(found) < count:
            keep = np.sort(
                np.argsort(np.abs(self._distance - tallies[0]), kind="stable")[: count - len(found)]
            )
            rows, tallies = rows[keep], tallies[:, keep]
            if self._lost(*tallies).all():
                rows[:], tallies[:], self._may_overshoot = goals(len(rows)), 0, False
            distances, before = tallies[0], tallies[0].copy()
            self._step(rows, tallies, check_time)
            # Many walkers take long to arrive, so the limit waits while most of them still gain ground.
            if np.mean(distances > before) > 0.5 and distances.max() > farthest:
                deadline = time.monotonic() + self._limits.seconds
            farthest, arrived = max(farthest, distances.max()), np.flatnonzero(distances == self._distance)
            new = list(dict.fromkeys(key for key in map(bytes, rows[arrived]) if key not in found))
            found.update(new)
            rows[arrived], tallies[:, arrived] = goals(len(arrived)), 0
            if new:
                yield np.frombuffer(b"".join(new), rows.dtype).reshape(len(new), -1)
                deadline = time.monotonic() + self._limits.seconds
            elif time.monotonic() > deadline:
                raise self._time_ran_out(len(found), count, farthest, tallies[1])

    def _lost(self, distances: Array, failures: Array, hard: Array) -> Array:
        is_hopeless = (hard >= MOST_HARD_STRETCHES) | (self._is_rare & (failures >= MOST_FAILURES))
        return (distances > self._distance) & is_hopeless

    def _step(self, rows: Array, tallies: Array, check_time: Callable[[Array], None]) -> None:
        (distances, failures, hard), wanted, random = tallies, self._distance, self._random
        gaps, going = np.abs(wanted - distances), ~self._lost(distances, failures, hard)
        wasted = random.poisson(np.minimum(gaps, LONGEST_STRETCH) * self._waste / 2 + np.log1p(failures) / 2)
        wasted += random.poisson(failures / 50)
        lengths = np.clip(gaps // self._usual_cost, 1, LONGEST_STRETCH) + wasted + wasted * (failures < 10)
        ends = self._rules.as_read(walk_from(self._rules, rows, lengths, random))
        reached = np.full(len(rows), CUT_SHORT)
        # An end beyond this is of no use, so its search need not find out how far beyond it lies.
        longest = wanted + gaps * self._may_overshoot
        reached[going] = self._searcher.distances(ends[going], self._limits, longest[going], check_time)
        kept = (reached >= 0) & (reached >= wanted - gaps) & (reached <= longest)
        gained = kept & (np.abs(wanted - reached) < gaps)
        is_hard = distances + lengths >= self._searcher.puzzle.solvers.hard_distance
        failures[:], hard[:] = np.where(gained, 0, [failures + 1, hard + is_hard])
        short = np.mean((reached >= 0) & (reached < wanted) & (distances < wanted))
        self._waste = min(max(self._waste + short - 0.6, 0), math.sqrt(wanted) / 2)
        rows[kept], distances[kept] = ends[kept], reached[kept]

    def _time_ran_out(self, found: int, count: int, farthest: int, failures: Array) -> TimeRanOutError:
        is_stuck = farthest < self._distance and failures.min() >= MANY_FAILURES
        doubt = f" No walk got farther than {farthest}, and there may be no such position." * bool(is_stuck)
        return TimeRanOutError(
            f"Found {found:,} of {count:,} positions at distance {self._distance} before the time limit.{doubt} "
            f"Raise {option('time_limit')}, or lower {option('distance')} or {option('count')}."
        )
