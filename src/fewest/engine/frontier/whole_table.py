"""Every position of a small puzzle, with a move that takes it nearer to the goal."""

import numpy as np

from fewest.model.arrays import END, Array, as_rows
from fewest.model.kernel import NO_SOLUTION
from fewest.model.rules import Rules
from fewest.states.store import ABSENT, StateStore

ROWS_PER_STEP = 4096


class WholeTable:
    """For rules with one goal, and with moves of cost 1 that can be undone. At most `positions` may reach the goal."""

    def __init__(self, rules: Rules, positions: int) -> None:
        goal, actions = as_rows([rules.goal]), len(rules.move_numbers)
        self._store = store = StateStore(goal[0], positions + ROWS_PER_STEP * actions)
        # The last entry of each array is for a row that is absent.
        self._distances, self._nearer = np.full(positions + 1, NO_SOLUTION), np.full(positions + 1, ABSENT)
        self._moves, done = np.full(positions + 1, END, np.uint8), 0
        self._distances[store.add(goal)] = 0
        while done < store.count:
            known, stop = store.count, min(done + ROWS_PER_STEP, store.count)
            edges = rules.edges(store[done:stop])
            numbers, parents = store.add(edges.children), done + edges.parents
            # Of several parents the first is written last, and it is the nearest.
            new = np.flatnonzero(numbers >= known)[::-1]
            self._distances[numbers[new]] = self._distances[parents[new]] + 1
            back = np.flatnonzero(self._distances[numbers] < self._distances[parents])
            self._nearer[parents[back]] = numbers[back]
            self._moves[parents[back]] = edges.moves[back]
            done = stop
        self._replay(rules)

    def first_moves(self, rows: Array) -> tuple[Array, Array]:
        """Each row's distance, and the first move of its solution or `END`."""
        numbers = self._store.find(rows)
        return self._distances[numbers], self._moves[numbers]

    def paths(self, rows: Array) -> tuple[Array, Array]:
        """Each row's distance and solution."""
        numbers = self._store.find(rows)
        distances = self._distances[numbers]
        paths = np.empty((distances[distances < NO_SOLUTION].max(initial=0), len(rows)), np.uint8)
        for moves in paths:
            moves[:], numbers = self._moves[numbers], self._nearer[numbers]
        return distances, np.ascontiguousarray(paths.T)

    def _replay(self, rules: Rules) -> None:
        """If each row's move takes it one nearer, every solution in the table reaches the goal at its distance."""
        others = slice(1, self._store.count)
        reached, legal = rules.play(self._store[others], self._moves[others, None])
        is_nearer = self._distances[self._nearer[others]] == self._distances[others] - 1
        if not (
            legal.all() and is_nearer.all() and np.array_equal(reached, self._store[self._nearer[others]])
        ):
            raise RuntimeError(f"The whole table of {rules.name} failed its replay. This is a bug in fewest.")
