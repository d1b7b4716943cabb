"""The sizes of the coset tables. indexing.py says what a table holds."""

from typing import NamedTuple

CORNER_CLASSES = 9930
SLICES = 495

SLICE_FLIPS, SLICE_ORDER, LAYERS, OTHER_FLIPS, NOTHING = range(5)
"""What a table may know of the edges, beside which slots hold the four of the E slice."""

PART_SIZES = (16, 24, 70, 256, 1)


class Layout(NamedTuple):
    """A *row* holds an entry for each value of the `inner` part, and there is one for each of `outer`."""

    name: str
    inner: int
    outer: int
    half_turn_base: int
    quarter_turn_base: int

    @property
    def shift(self) -> int:
        """One minimum serves 2 ** shift rows."""
        return 0 if self.outer == NOTHING else 3

    @property
    def class_rows(self) -> int:
        """Whole groups of rows, so that threads that own classes share no minimum."""
        return -(-SLICES * PART_SIZES[self.outer] >> self.shift) << self.shift

    @property
    def entries(self) -> int:
        return CORNER_CLASSES * self.class_rows * PART_SIZES[self.inner]

    @property
    def size(self) -> int:
        return self.entries // 4 + (CORNER_CLASSES * self.class_rows >> self.shift)


LAYOUTS = (
    Layout("small", SLICE_FLIPS, NOTHING, 7, 9),
    Layout("medium", SLICE_FLIPS, SLICE_ORDER, 8, 10),
    Layout("large", SLICE_FLIPS, LAYERS, 8, 10),
    Layout("huge", SLICE_ORDER, OTHER_FLIPS, 9, 11),
)
