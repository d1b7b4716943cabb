"""Samples the tree of an iteration without searching it (Knuth, 1975; Chen, 1992)."""

from collections.abc import Callable, Iterator

import numpy as np

from fewest.engine.ida.nodes import FIELD
from fewest.model.arrays import Array


def sample_tree(
    roots: Array,
    children: Callable[[Array], Array],
    promise: Callable[[Array], Array],
    breadth: int,
    seed: int,
) -> Iterator[tuple[Array, Array]]:
    """Level by level: nodes of the trees below `roots`, and how many expanded nodes each stands for.

    The walk is breadth-first, and keeps about `breadth` nodes of each level. `promise` guesses how large their
    subtrees are. A larger one is likelier to be kept, and then stands for fewer nodes. So the weights sum to an
    unbiased estimate of the size whatever the guesses, and good guesses make it steadier.

    The last word of a node must be spare. It holds the weight, which children inherit with the rest.
    """
    random, level = np.random.default_rng(seed), roots.copy()
    level.view(float)[:, -1] = 1
    while len(level := level[level[:, 0] & FIELD > 0]):
        if len(level) > breadth:
            sizes = promise(level) * level.view(float)[:, -1]
            chances = np.minimum(sizes * (breadth / sizes.sum()), 1)
            # Evenly spaced picks keep every part of the tree in the sample.
            kept = np.flatnonzero(np.diff(np.floor(np.cumsum(chances) + random.random()), prepend=0))
            level = level[kept]
            level.view(float)[:, -1] /= chances[kept]
        yield level, level.view(float)[:, -1]
        level = children(level)
