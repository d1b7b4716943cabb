"""Entries that know the axis of the next move.

Multi-tile moves alternate between rows and columns, so a node knows the axis of its next move. Often no move on that
axis leads nearer, and then the node is one or two moves farther than its distance says. Such an entry is five times
the distance, plus 0 if both axes lead nearer, plus 1 or 2 if that axis costs one more move, or 3 or 4 if two.
"""

import numpy as np

from fewest.model.arrays import Array

CODES, FARTHEST = 5, 50
PLAIN, AFTER_FIRST_AXIS, AFTER_SECOND_AXIS = range(3)
"""The rows of `meanings`."""


def meanings() -> Array:
    """By row and entry: a lower bound given that the next move is on the other axis, plus 256 times the distance."""
    entries = np.arange(256)
    distances, codes = np.divmod(entries, CODES)
    first, second = (distances + np.array(extra)[codes] for extra in ([0, 1, 0, 2, 0], [0, 0, 1, 0, 2]))
    rows = np.array([entries * 257, second + 256 * distances, first + 256 * distances], np.uint16)
    rows[:, -1] = rows[PLAIN, -1]  # An entry that is never reached.
    return rows.ravel()
