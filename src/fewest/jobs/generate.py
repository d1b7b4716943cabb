"""Seeded positions: uniformly random ones, or distinct ones at a proven distance.

The output depends on distances alone, and never on which shortest path a search met, so a seed gives the
same positions whatever the tables and the number of threads.
"""

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fewest.groups.projection import Projection
from fewest.jobs.census import check_countable, rows_at, spread
from fewest.jobs.climbers import Climbers, TimeRanOutError
from fewest.jobs.listing import Listing, list_cluster
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import OptionError
from fewest.model.limits import Limits, whole_number
from fewest.model.option_names import option
from fewest.model.puzzle import Dealer, Puzzle
from fewest.model.rules import Rules, are_solvable
from fewest.model.space import Space, UncountableError
from fewest.model.walks import random_walks
from fewest.solving.searcher import Searcher
from fewest.states.store import OutOfRoomError, bytes_per_row
from fewest.tables.memory import allocate

DEFAULT_SECONDS = 60.0
"""For each position."""

MOST, MOST_DISTANCES = 10**12, 10_000
MOST_CELLS_AT_ONCE = 1 << 20
MOST_DRAWS_EACH, WALKS = 30, 4096
MOST_LISTED, MOST_NUMBERED = 300_000, 50_000_000


def read_seed(seed: Any) -> "np.random.Generator":
    """A generator is used as it is, so that each call draws on from where the last one stopped."""
    is_ready = seed is None or isinstance(seed, np.random.Generator)
    return np.random.default_rng(seed if is_ready else whole_number("seed", seed))


def generate_rows(
    searcher: Searcher,
    count: int,
    distance: int | range | None,
    seed: object,
    limits: Limits,
    start: Position | None = None,
    solved: Puzzle | None = None,
) -> Iterator[tuple[int | None, Array]]:
    """Yield the positions, some rows at a time, each time with their distance if that is known."""
    rules, random, count = searcher.puzzle.rules, read_seed(seed), whole_number("count", count, most=MOST)
    start, limits = start or searcher.puzzle.usual_start, limits.or_else(DEFAULT_SECONDS)
    distances = [] if distance is None else _read_distances(distance)
    if solved:
        if (
            start
            or "bandage" in solved.settings
            or not np.array_equal(np.sort(solved.rules.goal), np.sort(rules.goal))
        ):
            raise OptionError(
                f"{option('solved')} is for the plain 3x3x3 and boards, and not with {option('start')}."
            )
        partly = _PartlySolved(searcher, solved.rules, limits)
        if not distances:
            return ((None, partly.draw(min(1024, count - done), random)) for done in range(0, count, 1024))
        shares = _shares(count, distances, Listing([]))
        return ((each, rows) for each in shares for rows in _deal(partly, each, shares[each], random, limits))
    if start:
        return _from_cluster(searcher, start, count, distances, random, limits)
    if dealer := searcher.puzzle.solvers.dealer(searcher.setup.resources):
        dealt = _shares(count, distances, Listing([])).items() if distances else [(None, count)]
        return ((each, rows) for each, share in dealt for rows in _deal(dealer, each, share, random, limits))
    if not distances:
        most = max(MOST_CELLS_AT_ONCE // len(rules.goal), 1)
        return ((None, rules.random_rows(min(most, count - done), random)) for done in range(0, count, most))
    if distances[-1] > rules.greatest_distance:
        raise _too_far(rules, distances[-1], int(rules.greatest_distance))
    check_countable(rules)
    space = None
    with contextlib.suppress(UncountableError):
        space = rules.space()
    listing = _list_layers(searcher, space, distances[-1], limits) if space else Listing([])
    shares = _shares(count, distances, listing)

    def rows_at_distance(distance: int, count: int) -> Iterator[Array]:
        if distance < len(listing.counts):
            return iter([_draw(listing, distance, count, random)])
        return Climbers(searcher, distance, random, limits, space.positions if space else 1).find(count)

    return ((each, rows) for each, share in shares.items() for rows in rows_at_distance(each, share))


def _read_distances(distance: object) -> list[int]:
    if not isinstance(distance, range):
        return [whole_number("distance", distance, most=MOST)]
    if not distance or distance[MOST_DISTANCES:] or min(distance) < 0:
        raise OptionError(
            f"A range for {option('distance')} must hold 1 to {MOST_DISTANCES:,} distances, none below 0. "
            "Give the nearest first."
        )
    return sorted(distance)


def as_one_array(puzzle: Puzzle, parts: Iterable[Array]) -> Array:
    """The rows as the user gets them."""
    return puzzle.notation.export(np.concatenate([as_rows([puzzle.rules.goal])[:0], *parts]))


def _too_far(rules: Rules, distance: int, greatest: int) -> OptionError:
    return OptionError(
        f"No position of {rules.name} is {distance} moves from the goal. The greatest distance is {greatest}."
    )


def _from_cluster(
    searcher: Searcher,
    start: Position,
    count: int,
    distances: list[int],
    random: "np.random.Generator",
    limits: Limits,
) -> Iterator[tuple[int | None, Array]]:
    check_countable(searcher.puzzle.rules)
    listing = list_cluster(searcher.setup, start, limits)
    if not listing.counts:
        raise OptionError(
            f"No position that can be reached has a solution. Choose another {option('start')}."
        )
    if distances and distances[-1] >= len(listing.counts):
        raise _too_far(searcher.puzzle.rules, distances[-1], len(listing.counts) - 1)
    if distances:
        return (
            (each, _draw(listing, each, share, random))
            for each, share in _shares(count, distances, listing).items()
        )

    def draw(count: int) -> tuple[None, Array]:
        drawn = random.choice(len(listing.counts), count, p=np.divide(listing.counts, sum(listing.counts)))
        rows = np.repeat(as_rows([start]), count, axis=0)
        for each in np.unique(drawn).tolist():
            rows[drawn == each] = listing.rows_of(
                each, random.integers(listing.counts[each], size=(drawn == each).sum())
            )
        return None, rows

    most = max(MOST_CELLS_AT_ONCE // len(start), 1)
    return (draw(min(most, count - done)) for done in range(0, count, most))


def _deal(
    dealer: Dealer, distance: int | None, count: int, random: "np.random.Generator", limits: Limits
) -> Iterator[Array]:
    found, deadline, dealt = set[bytes](), time.monotonic() + limits.seconds, dealer.deal(distance, random)
    while len(found) < count:
        if (rows := next(dealt)) is not None and rows.tobytes() not in found:
            found.add(rows.tobytes())
            yield rows
            deadline = time.monotonic() + limits.seconds
        elif time.monotonic() > deadline:
            raise TimeRanOutError(
                f"Found {len(found):,} of {count:,} positions before the time limit. Raise {option('time_limit')}, "
                f"lower {option('count')}, or choose a {option('distance')} that is less rare."
            )


@dataclass(frozen=True)
class _PartlySolved:
    """Deals solvable positions that meet another goal already."""

    searcher: Searcher
    solved: Rules
    limits: Limits

    def draw(self, count: int, random: "np.random.Generator") -> Array:
        rules, kept = self.searcher.puzzle.rules, as_rows([self.solved.goal])[:0]
        for _ in range(MOST_DRAWS_EACH):
            rows = rules.as_read(self.solved.random_goals(2 * (count - len(kept)), random))
            if len(kept := np.concatenate([kept, rows[are_solvable(rules, rows)]])) >= count:
                return kept[:count]
        raise OptionError(
            f"No position that meets {option('solved')} can reach the goal. Change one of them."
        )

    def deal(self, distance: int | None, random: "np.random.Generator") -> Iterator[Array | None]:
        """Near the goal, walks from there find what a draw would hardly ever meet."""
        rules, distance = self.searcher.puzzle.rules, distance or 0
        if distance and rules.at_goal(self.draw(256, random)).all():
            raise OptionError(f"What meets {option('solved')} is at the goal already. Choose another goal.")
        while True:
            walked = random_walks(rules, np.full(WALKS, distance), random)
            rows = np.concatenate([self.draw(64, random), walked[self.solved.at_goal(walked)][:64]])
            yield from rows[self.searcher.distances(rows, self.limits, distance) == distance, None]
            yield None


def _most_at(listing: Listing, distance: int) -> float:
    is_listed = distance < len(listing.counts) and not (listing.complete and listing.counts[distance])
    return listing.counts[distance] if is_listed else math.inf


def _draw(listing: Listing, distance: int, count: int, random: "np.random.Generator") -> Array:
    size, rows_of = listing.counts[distance], partial(listing.rows_of, distance)
    if complete := listing.complete:
        return _distinct(lambda n: complete(rows_of(random.choice(size, n)), random), count)
    return rows_of(random.choice(size, count, replace=False))


def _list_layers(searcher: Searcher, space: Space, farthest: int, limits: Limits) -> Listing:
    """As far toward a distance as positions can be listed in a moment."""

    def whole(listing: Listing) -> Listing:
        if len(listing.counts) <= farthest:
            raise _too_far(searcher.puzzle.rules, farthest, len(listing.counts) - 1)
        return listing

    def of_layers() -> Listing:
        return Listing(
            list(map(len, layers)),
            lambda distance, places: space.rows_of(layers[distance][places]),
            space.complete,
        )

    layers: list[Array] = []
    with contextlib.suppress(OutOfRoomError):
        layers.extend(
            itertools.islice(spread(space, MOST_LISTED * bytes_per_row(space.goals[0])), farthest + 1)
        )
        return whole(of_layers())
    projection = Projection(space.kinds)
    if space.backward or projection.size > min(MOST_NUMBERED, searcher.setup.budget):
        return of_layers()
    from fewest.tables.breadth_first import BreadthFirst  # It imports Numba.

    search = BreadthFirst(projection, space.inverses, allocate(projection.size, np.uint8), space.placements)
    counts = list(itertools.islice(search.layers(limits.threads), farthest + 1))
    return whole(
        Listing(
            counts,
            lambda distance, places: rows_at(space, search.routes_home(distance, places)),
            space.complete,
        )
    )


def _shares(count: int, distances: list[int], listing: Listing) -> dict[int, int]:
    """How many positions each distance gets. Those that have the fewest are served first."""
    shares, left = dict.fromkeys(distances, 0), count
    for served, distance in enumerate(sorted(distances, key=partial(_most_at, listing))):
        shares[distance] = int(min(left // (len(distances) - served), _most_at(listing, distance)))
        left -= shares[distance]
    if left:
        span = " to ".join(map(str, dict.fromkeys([distances[0], distances[-1]])))
        advice = f"Lower {option('count')}." if left < count else f"Choose another {option('distance')}."
        raise OptionError(f"Only {count - left:,} positions are {span} moves from the goal. {advice}")
    return {distance: share for distance, share in shares.items() if share}


def _distinct(draw: Callable[[int], Array], count: int) -> Array:
    """Draw until there are so many different rows, or until each has come so often that no other is likely."""
    rows, drawn = draw(count), count
    while len(firsts := np.sort(np.unique(rows, axis=0, return_index=True)[1])) < count:
        if drawn > MOST_DRAWS_EACH * len(firsts):
            raise OptionError(
                f"Only {len(firsts):,} positions were found at that distance. Lower {option('count')}."
            )
        more = max(count - len(firsts), drawn // 4)
        rows, drawn = np.concatenate([rows[firsts], draw(more)]), drawn + more
    return rows[firsts[:count]]
