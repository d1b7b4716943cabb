"""Marks the entries of a table that are goals, where those are too many to list."""

import numpy as np

from fewest.compiled.policy import entry
from fewest.groups.projection import NO_BIT, POINTS, STEP, WEIGHT, Projection, Ranking
from fewest.groups.ranking import SLOT, unrank
from fewest.model.arrays import Array


def mark_goals(projection: Projection, fits: Array, table: Array) -> None:
    """`fits[point, place]` tells where each point may end.

    An entry is marked if each followed piece fits, and no slot is left that only such a piece could fill. That may
    mark an entry whose other pieces cannot all fit, which only makes the estimates lower.
    """
    ranking, points = projection.ranking(), len(fits)
    allowed = np.zeros((len(projection.homes), POINTS), bool)
    allowed[:, :points] = fits[projection.homes]
    needed, step = 0, 0
    followed = np.zeros(points, bool)
    for kind in projection.kinds:
        slots = np.where(kind.digits >= 0, kind.digits // kind.twists, -1)
        followed |= np.isin(slots, slots[list(kind.homes)])
    for kind in projection.kinds:
        places = np.flatnonzero((kind.digits >= 0) & ~fits[~followed].any(axis=0))
        for bit in set((ranking.codes[step * POINTS + places] & SLOT).tolist()) - {NO_BIT}:
            needed |= 1 << bit
        step += len(kind.homes)
    _mark(ranking, allowed, needed, table, np.zeros(len(allowed) + 1, np.uint8))


@entry
def _mark(ranking: Ranking, allowed: Array, needed: int, table: Array, places: Array) -> None:
    """A piece that does not fit rules out the whole run of entries that share its digit."""
    number = 0
    while number < len(table):
        unrank(ranking, number, places)
        step = taken = 0
        while step < len(allowed) and allowed[step, places[step]]:
            taken |= 1 << (ranking.codes[step * POINTS + places[step]] & SLOT)
            step += 1
        if step == len(allowed) and not needed & ~taken:
            table[number] = 0
        run = ranking.steps[step * STEP + WEIGHT] if step < len(allowed) else 1
        number += run - number % run
