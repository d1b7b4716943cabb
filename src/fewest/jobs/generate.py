"""Seeded positions: uniformly random ones, or distinct ones at a proven distance.

The output depends on distances alone, and never on which shortest path a search met, so a seed gives the
same positions whatever the tables and the number of threads.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from fewest.groups.projection import Projection
from fewest.jobs.census import check_countable, rows_at
from fewest.jobs.climbers import Climbers
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import OptionError
from fewest.model.limits import Limits, whole_number
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.model.rules import Rules
from fewest.model.space import Space, UncountableError
from fewest.solving.searcher import Searcher
from fewest.tables.memory import allocate

DEFAULT_SECONDS = 60.0
"""For each position."""

MOST = 10**12
MOST_CELLS_AT_ONCE = 1 << 20
MOST_DRAWS_EACH = 30
MOST_LISTED, MOST_NUMBERED = 300_000, 50_000_000


def read_seed(seed: Any) -> "np.random.Generator":
    """A generator is used as it is, so that each call draws on from where the last one stopped."""
    is_ready = seed is None or isinstance(seed, np.random.Generator)
    return np.random.default_rng(seed if is_ready else whole_number("seed", seed))


def generate_rows(
    searcher: Searcher, count: int, distance: int | None, seed: object, limits: Limits
) -> Iterator[Array]:
    """Yield the positions, some rows at a time."""
    rules, random, count = searcher.puzzle.rules, read_seed(seed), whole_number("count", count, most=MOST)
    if distance is None:
        most = max(MOST_CELLS_AT_ONCE // len(rules.goal), 1)
        return (rules.random_rows(min(most, count - done), random) for done in range(0, count, most))
    distance = whole_number("distance", distance, most=MOST)
    if distance > rules.greatest_distance:
        raise _too_far(rules, distance, int(rules.greatest_distance))
    check_countable(rules)
    space = None
    with contextlib.suppress(UncountableError):
        space = rules.space()
    listed = _list_layer(searcher, space, distance, count, random, limits) if space else None
    if listed is not None:
        return iter([listed])
    limits = limits.or_else(DEFAULT_SECONDS)
    return Climbers(searcher, distance, random, limits, space.positions if space else 1).find(count)


def as_one_array(puzzle: Puzzle, parts: Iterable[Array]) -> Array:
    """The rows as the user gets them."""
    return puzzle.notation.export(np.concatenate([as_rows([puzzle.rules.goal])[:0], *parts]))


def _too_far(rules: Rules, distance: int, greatest: int) -> OptionError:
    return OptionError(
        f"No position of {rules.name} is {distance} moves from the goal. The greatest distance is {greatest}."
    )


def _list_layer(
    searcher: Searcher, space: Space, distance: int, count: int, random: "np.random.Generator", limits: Limits
) -> Array | None:
    """Draw uniformly from all positions at the distance, if they can be listed in a moment."""
    from fewest.tables.breadth_first import BreadthFirst
    from fewest.tables.layers import OutOfRoomError, bytes_per_row, spread

    def draw(counts: list[int], rows_of: Callable[[Array], Array]) -> Array:
        if len(counts) <= distance:
            raise _too_far(searcher.puzzle.rules, distance, len(counts) - 1)
        if complete := space.complete:
            return _distinct(lambda n: complete(rows_of(random.choice(counts[distance], n)), random), count)
        if counts[distance] < count:
            raise OptionError(
                f"Only {counts[distance]:,} positions are {distance} moves from the goal. Lower {option('count')}."
            )
        return rows_of(random.choice(counts[distance], count, replace=False))

    try:
        layers = list(itertools.islice(spread(space, MOST_LISTED * bytes_per_row(space)), distance + 1))
        return draw(list(map(len, layers)), layers[-1].__getitem__)
    except OutOfRoomError:
        projection = Projection(space.kinds)
    if projection.size > min(MOST_NUMBERED, searcher.setup.budget):
        return None
    search = BreadthFirst(projection, space.inverses, allocate(projection.size, np.uint8), space.placements)
    counts = list(itertools.islice(search.layers(limits.threads), distance + 1))
    return draw(counts, lambda places: rows_at(space, search.routes_home(distance, places)))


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


def scrambler_of(searcher: Searcher) -> Callable[[Position], str]:
    scrambler = searcher.puzzle.solvers.scrambler(searcher.setup.resources)
    if scrambler is None:
        raise OptionError(
            f"Only the 3x3x3 is written as a scramble. Ask for {searcher.puzzle.rules.name} as text."
        )
    return scrambler
