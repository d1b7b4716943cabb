"""Finds patterns for a puzzle that nobody has studied.

A *proposal* is an order in which to take pieces, each time the one that moves most with those already taken.
Each is built as a small table and tried on random positions. The best few are then taken further, as far as
each table set's memory goes. Every pattern is admissible, so a poor pick costs time and never the proof.

Where a few kinds hold many identical pieces, a small table would say nothing of a large one. Then the tables are
simply the largest that between them follow every kind.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from fewest.groups.pieces import Pieces
from fewest.groups.projection import Projection, working_bytes
from fewest.model.arrays import Array
from fewest.model.space import Kind
from fewest.patterns.databases import LARGEST_TABLE
from fewest.patterns.lookups import sampler_of, tree_share
from fewest.patterns.problem import Target
from fewest.tables.breadth_first import BreadthFirst

TRIAL_ENTRIES = 60_000
MOST_PROPOSALS = 12
MOST_TABLES, FEW_KINDS = 4, 8
FIRST_TIER, TIER_RATIO = 200_000, 3


def choose_patterns(
    pieces: Pieces, target: Target, growth: float, budget: int
) -> Iterator[tuple[Projection, ...]]:
    """Sets of patterns, each larger than the last."""
    kinds = pieces.telling_kinds
    if len(kinds) <= FEW_KINDS and any(len(kind.homes) > 1 for kind in kinds):
        within = partial(_covering, kinds, target)
    else:
        within = partial(_starts, _best_orders(pieces, target, growth))
    budget -= min(working_bytes(budget), budget // 2)
    limit, last = min(FIRST_TIER, budget), 0
    while 0 < limit <= min(TIER_RATIO * budget, LARGEST_TABLE):
        patterns = within(limit, budget)
        if (total := sum(each.size for each in patterns)) > 2 * last:
            last = total
            yield patterns
        limit *= TIER_RATIO


def _starts(orders: list[list[Kind]], limit: int, budget: int) -> tuple[Projection, ...]:
    patterns: dict[frozenset[int], Projection] = {}
    for order in orders:
        pattern = _longest_start(order, min(limit, budget - sum(each.size for each in patterns.values())))
        # A table far smaller than the first would hardly ever give the highest estimate.
        if pattern.homes and 30 * pattern.size > max((each.size for each in patterns.values()), default=0):
            patterns.setdefault(frozenset(pattern.homes), pattern)
    return tuple(patterns.values())


def _covering(kinds: list[Kind], target: Target, limit: int, budget: int) -> tuple[Projection, ...]:
    subsets = (each for count in range(1, len(kinds) + 1) for each in itertools.combinations(kinds, count))
    patterns, unseen = list[Projection](), {kind.homes for kind in kinds}
    for pattern in sorted(map(Projection, subsets), key=lambda each: -each.size):
        is_new = unseen & {kind.homes for kind in pattern.kinds} and len(patterns) < MOST_TABLES
        if is_new and pattern.size <= min(limit, budget - sum(each.size for each in patterns)):
            patterns.append(pattern)
            images = [
                np.argsort(each)[list(kind.homes)] for each in target.symmetries for kind in pattern.kinds
            ]
            seen = set(map(target.pieces_at, images))
            unseen = {homes for homes in unseen if target.pieces_at(np.array(homes)) not in seen}
    return tuple(patterns)


def _longest_start(order: list[Kind], limit: int) -> Projection:
    taken: list[Kind] = []
    for kind in order:
        if Projection([*taken, kind]).size <= limit:
            taken.append(kind)
        elif Projection([kind]).size <= limit:
            break
    return Projection(taken)


def _best_orders(pieces: Pieces, target: Target, growth: float) -> list[list[Kind]]:
    sampler = sampler_of(target)
    trials: list[tuple[list[Kind], Array]] = []
    seen: set[frozenset[int]] = set()
    for order in _proposals(pieces):
        pattern = _longest_start(order, TRIAL_ENTRIES)
        if (
            pattern.homes
            and len(trials) < MOST_PROPOSALS
            and pieces.slots_of(np.array(pattern.homes)) not in seen
        ):
            seen |= {pieces.slots_of(np.argsort(each)[pattern.homes]) for each in target.symmetries}
            table = np.empty(pattern.size, np.uint8)
            sum(BreadthFirst(pattern, target.inverses, table, target.goals, target.fits).layers(threads=1))
            trials.append(
                (order, np.max([lookup.values for lookup in sampler.lookups(0, pattern, table)], axis=0))
            )
    chosen: list[list[Kind]] = []
    highest = np.zeros(1, np.uint8)
    while trials and len(chosen) < MOST_TABLES:
        shares = [float(tree_share(np.maximum(values, highest), growth)) for _, values in trials]
        # Another table must save more search than it adds building.
        if chosen and min(shares) * (len(chosen) + 1) > len(chosen) * tree_share(highest, growth):
            break
        order, values = trials.pop(int(np.argmin(shares)))
        chosen.append(order)
        highest = np.maximum(highest, values)
    return chosen


def _proposals(pieces: Pieces) -> Iterator[list[Kind]]:
    # Where pieces are alike, the largest kind of a family lies wherever the others do not.
    kinds = pieces.kinds if pieces.are_distinct else pieces.telling_kinds
    closeness = _closeness(pieces, kinds)
    by_family = {
        kind.family: [number for number, each in enumerate(kinds) if each.family == kind.family]
        for kind in kinds
    }
    # Starts are spread over the families, and over each one's pieces.
    spread = {
        number: (place * 0.618 % 1) for numbers in by_family.values() for place, number in enumerate(numbers)
    }
    for start in sorted(spread, key=spread.__getitem__)[: 2 * MOST_PROPOSALS]:
        for own_family_first in (True, False)[: 1 + (len(by_family) > 1)]:
            room = Counter(kind.family for kind in pieces.telling_kinds)
            pull = np.array(
                [1000.0 * (own_family_first and kind.family == kinds[start].family) for kind in kinds]
            )
            pull[start], order = np.inf, list[Kind]()
            while pull.max() > -np.inf and len(order) < 32:
                number = int(pull.argmax())
                pull[number] = -np.inf
                if room[kinds[number].family]:
                    room[kinds[number].family] -= 1
                    order.append(kinds[number])
                    pull += closeness[number]
            yield order


def _closeness(pieces: Pieces, kinds: list[Kind]) -> Array:
    """For two kinds, how much they move together, with ties going to those that take each other's place."""
    homes = [kind.homes[0] for kind in kinds]
    moves = (pieces.inverses != np.arange(pieces.size)).astype(float)
    together = moves.T @ moves / len(moves)
    one_move = np.zeros((pieces.size, pieces.size))
    np.add.at(one_move, (np.arange(pieces.size), pieces.inverses), 1 / len(moves))
    return (together + 0.01 * one_move)[np.ix_(homes, homes)]
