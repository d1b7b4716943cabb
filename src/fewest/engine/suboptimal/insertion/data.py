"""Lays out a library of macros as the kernel reads it."""

from collections.abc import Generator

import numpy as np

from fewest.engine.suboptimal.insertion.kernel import Insertions
from fewest.groups.words.algebra import elements
from fewest.groups.words.anatomy import Orbit
from fewest.groups.words.factoring import Factoring
from fewest.model.arrays import END, Array

HEAVIEST = 12
"""The weight of a piece of the dearest orbit. Gains are signed bytes, so ten such pieces fill their range."""

SHARE_OF_A_CYCLE = 0.2
"""What a piece costs, as a share of a 3-cycle's moves. That mends two pieces, and about half of it cancels."""

ALIKE_DISCOUNT = 0.6
CELLS_AT_ONCE = 4_000_000


def orbits_of_states(factoring: Factoring) -> list[Orbit]:
    """The marks of each balance count as one more orbit."""
    orbits, plain = list(factoring.anatomy.orbits), np.zeros((1, 1), np.int64)
    for each in factoring.marked:
        orbits.append(Orbit(orbits[-1].span.stop, len(each.goal_marks), plain))
    return orbits


def lay_out(factoring: Factoring, library: Array) -> Generator[None, None, Insertions]:
    """It yields after each short piece of work."""
    orbits, goal = orbits_of_states(factoring), factoring.goal
    sizes, ways = np.array([(each.size, each.ways) for each in orbits]).T
    orbit_of, starts = np.repeat(np.arange(len(orbits)), sizes), np.cumsum(sizes) - sizes
    firsts = np.concatenate([np.arange(len(goal))[each.span][:: each.ways] for each in orbits])
    arcs_of_pieces = sizes[orbit_of[firsts]]
    first_arcs, slots = np.cumsum(arcs_of_pieces) - arcs_of_pieces, np.repeat(firsts, arcs_of_pieces)
    to_arc = first_arcs - starts[orbit_of[firsts]]  # With a source added, this is an arc's number.
    word_starts = np.concatenate([[0], np.flatnonzero(library == END) + 1])
    lengths, counts, arcs = np.diff(word_starts) - 1, [], []
    at_once = max(CELLS_AT_ONCE // max(len(goal), lengths.max()), 1)
    for first in range(0, len(lengths), at_once):
        begins, own = word_starts[:-1][first : first + at_once, None], lengths[first : first + at_once, None]
        sources = elements(factoring.state_algebra, library[begins + np.minimum(np.arange(own.max()), own)])[
            0
        ][:, firsts]
        is_moved = sources != firsts
        counts.append(is_moved.sum(axis=1))
        arcs.append(sources[is_moved] + to_arc[np.nonzero(is_moved)[1]])
        yield None
    supports, all_arcs = np.concatenate(counts), np.concatenate(arcs)
    arc_starts = np.concatenate([[0], np.cumsum(supports)])

    is_distinct = np.array([len(set(goal[each.span].tolist())) == each.size for each in orbits])
    in_core, cycled = factoring.in_core[starts], orbit_of[slots[all_arcs[arc_starts[:-1]]]]
    costs = np.zeros(len(orbits))
    for number in np.flatnonzero(~in_core):
        cycles = lengths[(supports == 3) & (cycled == number)]
        costs[number] = SHARE_OF_A_CYCLE * (np.quantile(cycles, 0.1) if len(cycles) else lengths.max())
    costs *= np.where(is_distinct, 1, ALIKE_DISCOUNT)
    real = np.flatnonzero(in_core[: len(factoring.anatomy.orbits)])
    costs[real] = costs[costs > 0].min() / 2 if costs.any() else 2
    move_cost = min(HEAVIEST / costs.max(), 8.0)
    weights = np.ceil(costs * move_cost).astype(np.int64)

    mates, homes = np.zeros((len(goal), ways.max()), np.int64), np.zeros(goal.max() + 1, np.int64)
    for each in orbits:
        mates[each.span, : each.ways] = each.start + each.completed(np.arange(each.size)).reshape(
            each.size, -1
        )
    homes[goal] = np.arange(len(goal))
    columns = (
        starts,
        sizes // ways,
        ways,
        weights,
        is_distinct & (weights > 0),
        in_core,
        first_arcs[np.searchsorted(firsts, starts)],
    )
    ends = (library[word_starts[:-1]], library[word_starts[1:] - 2], np.round(lengths * move_cost))
    return Insertions(
        algebra=factoring.state_algebra,
        goal=goal.astype(np.uint16),
        homes=homes,
        orbits=np.column_stack(columns).astype(np.int64),
        orbit_of=orbit_of,
        mates=mates,
        arc_points=np.column_stack([slots, np.arange(len(slots)) - np.repeat(to_arc, arcs_of_pieces)]),
        arc_starts=arc_starts,
        arcs=all_arcs.astype(np.int32),
        word_starts=word_starts,
        words=library,
        ends=np.column_stack(ends).astype(np.int32),
        move_cost=float(move_cost),
    )
