"""A set of cubes, given by painting the solved cube's points and saying which colour each place must show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.groups.membership import ANY_COLOUR
from fewest.model.arrays import Array
from fewest.puzzles.cube.cubies import (
    CORNERS,
    EDGES,
    PIECE,
    SLOT_STICKERS,
    TURNED,
    cube_of,
    faults_of,
    is_odd,
)
from fewest.puzzles.cube.facelets import CENTRES, STICKERS
from fewest.puzzles.cube.partial.points import FAMILY, NEXT, on_points

Faults = tuple[int, int, int]
"""What no turn changes: the sums of the twists and of the flips, and the parity of all the pieces."""

NO_FAULTS: Faults = (0, 0, 0)


def as_bytes(numbers: Array) -> bytes:
    return bytes(numbers.tolist())


def as_array(numbers: bytes) -> Array:
    return np.frombuffer(numbers, np.uint8)


def faults_in(stickers: Array) -> Array:
    """The `Faults` of each cube, whose centres need not be at home."""
    twist, flip, swap = faults_of(cube_of(stickers))
    return np.stack([twist, flip, swap ^ is_odd(stickers[..., CENTRES] // 9)], axis=-1).astype(int)


@dataclass(frozen=True)
class Mask:
    """A cube is given as its `stickers`: for each place, the point of the solved cube that is there."""

    colours: bytes
    wanted: bytes  # By place: a colour, or `ANY_COLOUR`.
    example: bytes  # The stickers of a cube that fits.

    @property
    def points(self) -> int:
        return len(self.colours)

    def fit(self, stickers: Array) -> Array:
        wanted = as_array(self.wanted)
        return ((as_array(self.colours)[stickers] == wanted) | (wanted == ANY_COLOUR)).all(axis=-1)

    def before(self, turn: Array) -> "Mask":
        """The cubes that fit this mask after a turn."""
        back = np.argsort(on_points(turn, self.points))
        return Mask(
            self.colours, as_bytes(as_array(self.wanted)[back]), as_bytes(as_array(self.example)[back])
        )

    def renamed(self, names: Array) -> "Mask":
        """The cubes that fit this mask once their stickers have other names."""
        names = on_points(names, self.points)
        example = np.argsort(names)[as_array(self.example)]
        return Mask(as_bytes(as_array(self.colours)[names]), self.wanted, as_bytes(example))

    def image(self, symmetry: Array) -> "Mask":
        return self.renamed(symmetry).before(np.argsort(symmetry))

    @cached_property
    def places(self) -> Array:
        """By sticker and place: whether it is there in some cube that fits."""
        allowed, example = self._allowed, as_array(self.example)
        # A piece can leave its place in the example only as part of a cycle of pieces that make way for each other.
        makes_way = allowed[example] | np.eye(self.points, dtype=bool)[NEXT[: self.points]]
        for _ in range(self.points.bit_length()):
            makes_way = makes_way.astype(np.float32) @ makes_way > 0
        return allowed & makes_way.T[np.argsort(example)]

    @cached_property
    def possible_faults(self) -> set[Faults]:
        """Those of all the ways to put pieces together so that they fit. It does not need the example."""
        byte_of = cube_of(np.arange(STICKERS).repeat(STICKERS).reshape(STICKERS, -1))[:, 0].astype(int)
        byte_of[CENTRES] = range(len(CENTRES))
        corners, edges, centres = (
            _sums([byte_of[self._allowed[:STICKERS, place]] for place in places], ways)
            for places, ways in ((SLOT_STICKERS[CORNERS, 0], 3), (SLOT_STICKERS[EDGES, 0], 2), (CENTRES, 1))
        )
        return {
            (twist, flip, one ^ two ^ three)
            for twist, one in corners
            for flip, two in edges
            for _, three in centres
        }

    @cached_property
    def _allowed(self) -> Array:
        """By sticker and place: whether its whole piece would show the right colours there."""
        wanted, family, following = as_array(self.wanted), FAMILY[: self.points], NEXT[: self.points]
        allowed = ((as_array(self.colours)[:, None] == wanted) | (wanted == ANY_COLOUR)) & (
            family[:, None] == family
        )
        for _ in range(2):
            allowed &= allowed[np.ix_(following, following)]
        return allowed


def _sums(options: list[Array], ways: int) -> list[tuple[int, int]]:
    """The twists and parities that come of filling each slot with one of its options, and using each piece once."""
    used = twists = parities = np.zeros(1, int)
    for bytes_ in options:
        rows, columns = np.nonzero(~used[:, None] >> (bytes_ & PIECE) & 1)
        pieces, turned = bytes_[columns] & PIECE, bytes_[columns] // TURNED
        higher = (used[rows, None] >> pieces[:, None] >> np.arange(len(options)) & 1).sum(axis=1)
        states = (
            (used[rows] | 1 << pieces) * 8
            + (twists[rows] + turned) % ways * 2
            + (parities[rows] + higher) % 2
        )
        states = np.unique(states)
        used, twists, parities = states // 8, states // 2 % 4, states % 2
    return list(zip(twists.tolist(), parities.tolist(), strict=True))
