"""The automaton that prunes a defined puzzle's duplicate move sequences."""

from functools import lru_cache

import numpy as np

from fewest.engine.ida.pruning import REFUSED, learn_automaton
from fewest.groups.pieces import Pieces
from fewest.model.arrays import Array

LONGEST_PRUNED = 40
FEW_SEQUENCES = 2000


@lru_cache(maxsize=8)
def growth_of(pieces: Pieces) -> float:
    """By how much the sequences that are not redundant multiply with each move."""
    automaton = automaton_of(pieces, FEW_SEQUENCES)
    sources, moves = np.nonzero(automaton != REFUSED)
    counts, totals = np.eye(1, len(automaton))[0], []
    for _ in range(12):
        counts = np.bincount(automaton[sources, moves], counts[sources], len(automaton))
        totals.append(counts.sum())
    return max(float(totals[-1] / max(totals[-5], 1)) ** 0.25, 1.2)


@lru_cache(maxsize=2)
def automaton_of(pieces: Pieces, sequences: int) -> Array:
    leads_to = np.zeros((1, len(pieces.permutations)), np.int64)
    return learn_automaton(leads_to, pieces.permutations[None], LONGEST_PRUNED, most_sequences=sequences)
