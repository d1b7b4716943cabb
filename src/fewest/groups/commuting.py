"""Moves that commute, such as the turns of one axis."""

from functools import lru_cache

import numpy as np

from fewest.model.arrays import Array, Path


class Commuting:
    def __init__(self, permutations: Array) -> None:
        self._permutations = permutations
        products = permutations[:, permutations]
        self.pairs = (products == products.transpose(1, 0, 2)).all(axis=2)
        """By two moves: whether they commute."""

        at_most_one = {each.tobytes() for each in (*permutations, np.arange(permutations.shape[1]))}
        self.merging = self.pairs & [[each.tobytes() in at_most_one for each in row] for row in products]
        """By two moves: whether they also make one move or none."""

        self._can_be_shortened = lru_cache(maxsize=10_000)(self._has_shorter)

    def in_first_order(self, path: Path) -> Path:
        """Of the orders that swapping neighbours which commute can give, the first."""
        rest, ordered = list(path), []
        while rest:
            free = (place for place, move in enumerate(rest) if self.pairs[move, rest[:place]].all())
            ordered.append(rest.pop(min(free, key=rest.__getitem__)))
        return tuple(ordered)

    def has_wasteful_run(self, path: Path) -> bool:
        """Whether some moves in a row that all commute do what fewer would that commute with them."""
        for start in range(len(path)):
            end = start + 1
            while end < len(path) and self.pairs[path[end], path[start:end]].all():
                end += 1
                if self._can_be_shortened(tuple(sorted(path[start:end]))):
                    return True
        return False

    def _has_shorter(self, run: Path) -> bool:
        """Breadth-first search from both ends, among the moves that commute with the run and share points with it.

        It meets a few dozen rows, and runs for each listed solution, so setting up a store would be most of its time.
        """
        moves, identity = self._permutations, np.arange(self._permutations.shape[1])
        stirred = (moves != identity)[list(run)].any(axis=0)
        usable = moves[self.pairs[list(run)].all(axis=0) & ((moves != identity) & stirred).any(axis=1)]
        product = identity
        for move in run:
            product = product[moves[move]]

        def near(start: Array, steps: int) -> set[bytes]:
            rows = start[None]
            for _ in range(steps):
                rows = np.unique(np.concatenate([rows, rows[:, usable].reshape(-1, len(start))]), axis=0)
            return {row.tobytes() for row in rows}

        return not near(identity, len(run) // 2).isdisjoint(near(product, (len(run) - 1) // 2))
