"""Random walks, and single steps, for many positions at once."""

from collections.abc import Iterator

import numpy as np

from fewest.model.arrays import END, Array
from fewest.model.rules import Rules

CELLS_AT_ONCE = 1 << 22
FAR = 500


def parts_of(rules: Rules, count: int) -> Iterator[slice]:
    """Slices of so many rows, each so short that its children take little memory."""
    most = max(CELLS_AT_ONCE // (len(rules.goal) * len(rules.move_numbers)), 1)
    return (slice(start, start + most) for start in range(0, count, most))


def step(rules: Rules, rows: Array, actions: Array) -> tuple[Array, Array]:
    """Each row after its action, and whether that was legal."""
    after, legal = np.empty_like(rows), np.empty(len(rows), bool)
    for part in parts_of(rules, len(rows)):
        chosen = np.arange(len(after[part])), actions[part]
        after[part], legal[part] = (each[chosen] for each in rules.children(rows[part]))
    return after, legal


def random_walks(rules: Rules, lengths: Array, random: "np.random.Generator") -> Array:
    """Where walks from the goal end."""
    rows = rules.random_goals(len(lengths), random)
    for part in parts_of(rules, len(rows)):
        rows[part] = walk_from(rules, rows[part], lengths[part], random)
    return rows


def walk_from(rules: Rules, starts: Array, lengths: Array, random: "np.random.Generator") -> Array:
    """Where it can, a step avoids the last position and everything one move from that."""
    if rules.move_numbers[0] > END:
        return _walk_by_edges(rules, starts, lengths, random)
    rows, weights = starts.copy(), np.random.default_rng(0).integers(1 << 62, size=starts.shape[1])
    barred = np.zeros((len(rows), len(rules.move_numbers) + 1), np.int64)
    for step in range(lengths.max(initial=0)):
        going = np.flatnonzero(lengths > step)
        children, legal = rules.children(rows[going])
        hashes = children @ weights
        fresh = (hashes[:, :, None] != barred[going, None]).all(axis=2)
        chosen = ((random.random(legal.shape) + fresh) * legal).argmax(axis=1)
        barred[going] = np.column_stack([hashes * legal, rows[going] @ weights])
        rows[going] = children[np.arange(len(going)), chosen]
    return rows


def _walk_by_edges(rules: Rules, starts: Array, lengths: Array, random: "np.random.Generator") -> Array:
    """For a puzzle with many actions, of which few are legal. A step avoids just the last position."""
    rows, before = starts.copy(), starts.copy()
    for step in range(lengths.max(initial=0)):
        going = np.flatnonzero(lengths > step)
        edges = rules.edges(rows[going])
        walkers = going[edges.parents]
        order = np.argsort(random.random(len(walkers)) + (edges.children != before[walkers]).any(axis=1))
        before[going] = rows[going]
        rows[walkers[order]] = edges.children[order]  # The last to be written wins.
    return rows


def far_walks(rules: Rules, count: int, random: "np.random.Generator") -> Array:
    """Random positions for a puzzle that has no better way to draw them. Some are likelier than others."""
    return random_walks(rules, FAR + random.integers(2, size=count), random)
