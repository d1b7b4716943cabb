"""Predicts how many nodes an iteration of IDA* expands, without running it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fewest.engine.ida.nodes import FIELD, OWN_SHIFT
from fewest.engine.ida.pruning import REFUSED, contexts_of
from fewest.engine.ida.sampling import sample_tree
from fewest.model.arrays import Array
from fewest.model.kernel import ROOT, Iteration, Kernel
from fewest.model.rules import Rules
from fewest.model.walks import step

SAMPLED_CELLS, FEWEST_SAMPLED = 300_000, 500
KEPT_SHARE, MIXING_STEPS, NEGLIGIBLE = 0.2, 12, 0.02
SETTLED = 10
"""From this depth, a tree grows at a steady rate."""

BREADTH = 2000
GROWTH_PER_MOVE = 2.0
"""A guess at how a subtree grows with each move that it has to spare. A poor guess costs only steadiness."""


class Predictor:
    """For one kernel. The same calls give the same predictions."""

    def __init__(self, rules: Rules, kernel: Kernel) -> None:
        self._rules, self.kernel, automaton = rules, kernel, kernel.automaton()
        self._automaton = None if automaton is None else automaton[:, rules.move_numbers].astype(np.int64)

    def by_formula(self, row: Array, bound: int) -> int | None:
        """Korf, Reid and Edelkamp's: the nodes at each depth, times the chance that an estimate fits what is left.

        It knows nothing of the position but its context, so it is right only on average over many.
        """
        if self._automaton is None:
            return None
        chances = self._chances[self._contexts_of_states]
        levels = self._counts(self._contexts(row[None])[0], bound)
        total = sum(
            counts @ chances[:, min(bound - depth, chances.shape[1] - 1)]
            for depth, counts in enumerate(levels)
        )
        return round(float(total)) if np.isfinite(total) else None

    def _counts(self, start: int, depths: int) -> Iterator[Array]:
        """For each depth: by state of the automaton, the nodes that a search without a heuristic has there."""
        automaton = self._automaton
        assert automaton is not None
        counts, (sources, actions) = np.eye(1, len(automaton), start)[0], np.nonzero(automaton != REFUSED)
        for _ in range(depths):
            yield counts
            counts = np.bincount(automaton[sources, actions], counts[sources], len(automaton))

    def by_sampling(self, row: Array, bound: int) -> int | None:
        """Follows a weighted sample of each level of the position's own tree."""
        size = self.kernel.plan(Iteration(row, bound, backward=False)).tree_size(ROOT, bound)
        if size is not None or self._automaton is None:
            return size
        rules, automaton, words = self._rules, self._automaton, -(-row.nbytes // 8)

        # A node is its moves left with its automaton's state, its estimate, its row, and a word for its weight.
        def rows_of(nodes: Array) -> Array:
            return nodes[:, 2:].view(row.dtype)[:, : len(row)]

        def children(nodes: Array) -> Array:
            rows, legal = rules.children(np.ascontiguousarray(rows_of(nodes)))
            states = automaton[nodes[:, 0] >> OWN_SHIFT]
            tried = np.nonzero(legal & (states != REFUSED))
            made = nodes[tried[0]]
            made[:, 0] = (made[:, 0] & FIELD) - 1 | states[tried] << OWN_SHIFT
            made[:, 1], rows_of(made)[:] = self.kernel.estimates(rows[tried]), rows[tried]
            return made[made[:, 1] <= made[:, 0] & FIELD]

        def promise(nodes: Array) -> Array:
            return GROWTH_PER_MOVE ** ((nodes[:, 0] & FIELD) - nodes[:, 1])

        root = np.zeros((1, words + 3), np.int64)
        root[0, :2] = bound | self._contexts(row[None])[0] << OWN_SHIFT, self.kernel.estimate(row)
        rows_of(root)[:] = row
        levels = sample_tree(root[root[:, 1] <= bound], children, promise, BREADTH, seed=bound)
        return round(sum(weights.sum() for _, weights in levels))

    def _contexts(self, rows: Array) -> Array:
        return rows.argmin(axis=1) * (len(self._rules.leads_to) > 1)

    @cached_property
    def _contexts_of_states(self) -> Array:
        assert self._automaton is not None
        return contexts_of(self._automaton, self._rules.leads_to)

    @cached_property
    def _chances(self) -> Array:
        """By context and value: the share of all positions whose estimate is no higher."""
        contexts, values, shares = map(np.concatenate, zip(*self._strata(), strict=True))
        table = np.zeros((len(self._rules.leads_to), values.max() + 1))
        np.add.at(table, (contexts, values), shares)
        return table.cumsum(axis=1) * len(table)

    def _strata(self) -> Iterator[tuple[Array, Array, Array]]:
        """Ever lower estimates: each sampled position's context, its estimate, and the share that it stands for.

        Low estimates decide the sum, and are too rare to be met by chance. So the lowest of a sample are copied and
        walk on, never rising above the level that they have reached (subset simulation; Au and Beck, 2001).
        """
        rules, random, share, heaviest = self._rules, np.random.default_rng(0), 1.0, 0.0
        sizes = [counts.sum() for counts in self._counts(0, 2 * SETTLED + 1)]
        growth = (sizes[-1] / max(sizes[SETTLED], 1)) ** (1 / SETTLED)
        count = max(SAMPLED_CELLS // len(rules.goal), FEWEST_SAMPLED)
        rows = rules.random_rows(count, random)
        values = self.kernel.estimates(rows)
        while True:
            level = min(int(np.quantile(values, KEPT_SHARE)), values.max() - 1)
            # What a level adds to the sum: an estimate that is 1 lower lets a whole further depth be expanded.
            weight = share * max(growth, 1) ** -float(level)
            heaviest = max(heaviest, weight)
            kept = (values <= level) & (weight > NEGLIGIBLE * heaviest)
            yield self._contexts(rows[~kept]), values[~kept], np.full((~kept).sum(), share / count)
            if not kept.any():
                return
            share, copies = share * kept.mean(), np.resize(np.flatnonzero(kept), count)
            rows, values = rows[copies], values[copies]
            for _ in range(MIXING_STEPS):
                # A walker that sometimes rests does not keep its parity.
                moved = step(rules, rows, random.integers(len(rules.move_numbers), size=count))[0]
                after = self.kernel.estimates(moved)
                goes = (after <= level) & (random.random(count) < 0.9)
                rows[goes], values[goes] = moved[goes], after[goes]
