"""The automaton that prunes a board's duplicate move sequences."""

from collections.abc import Callable

import numpy as np

from fewest.engine.ida.pruning import REFUSED, contexts_of, learn_automaton
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.kernel import CELL_BITS
from fewest.puzzles.tiles.shape import Shape, neighbours, slides
from fewest.tables.memory import allocate


def learn_pruning(shape: Shape, longest: int, on_progress: Callable[[float], None]) -> Array:
    # Each length takes about twice as long as the one before.
    return learn_automaton(
        neighbours(shape),
        slides(shape, neighbours(shape)),
        longest,
        lambda length: on_progress(2.0 ** (length - longest)),
    )


def pack_steps(shape: Shape, automaton: Array) -> Array:
    """Join to each state of the automaton the cell of the blank, which that state implies."""
    blanks = contexts_of(automaton, neighbours(shape))
    steps = allocate(automaton.size, np.int32)
    steps[:] = np.where(automaton == REFUSED, -1, automaton << CELL_BITS | blanks[automaton]).ravel()
    return steps
