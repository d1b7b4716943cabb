"""What the tables see of a mask: only the pieces that it speaks of, and only as far as it tells them apart."""

from functools import cached_property

import numpy as np

from fewest.groups.pieces import Pieces
from fewest.model.arrays import Array
from fewest.patterns.piece_target import PieceTarget
from fewest.puzzles.cube.facelets import MOVES, symmetries
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.partial.mask import Mask, as_array
from fewest.puzzles.cube.partial.points import on_points


class Abstraction:
    """Of one mask's alternatives. A point is named for the place that it has in the first one's example."""

    def __init__(self, masks: list[Mask], moveset: MoveSet, free: tuple[int, ...]) -> None:
        points, example = masks[0].points, as_array(masks[0].example)
        self.fits = np.array([mask.places[example] for mask in masks])
        self.colours = np.unique(self.fits[0], axis=0, return_inverse=True)[1].ravel().astype(np.uint8)
        self.is_loose = (self.fits[0] != (self.colours[:, None] == self.colours)).any()
        """A place may hold any of several pieces that the mask otherwise tells apart."""

        self.moves = on_points(moveset.permutations[moveset.single_moves], points)
        # A cube that can reach the goal may have its pieces wherever these could put them.
        self._more = on_points(MOVES if self.is_loose else MOVES[list(free)], points)
        self._names = np.argsort(example)
        self._goals = self._names[[as_array(mask.example) for mask in masks]]

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(np.concatenate([self.moves, self._more]), self.colours)

    def rows_of(self, stickers: Array) -> Array:
        return self.colours[self._names[stickers]]

    @property
    def goal_rows(self) -> Array:
        return self.colours[self._goals]

    @property
    def placements(self) -> Array | None:
        return self._reduced(np.argsort(self._goals)) if len(self._goals) > 1 and not self.is_loose else None

    @cached_property
    def images(self) -> list[tuple[Array, object]]:
        """Each symmetry of the cube, and what it makes of the moves and the goal. The identity is first."""
        images: list[tuple[Array, object]] = []
        for symmetry in on_points(np.array([each for each, _ in symmetries()]), len(self.colours)):
            back = np.argsort(symmetry)
            parts = (
                symmetry[self.moves[:, back]],
                symmetry[self._more[:, back]],
                self.fits[:, back][:, :, back],
            )
            images.append((symmetry, [{each.tobytes() for each in part} for part in parts]))
        return images

    def target(self) -> PieceTarget:
        keeping = np.array([symmetry for symmetry, image in self.images if image == self.images[0][1]])
        fits = self.fits[:, self._kept][:, :, self._kept] if self.is_loose else None
        return PieceTarget(self.pieces, len(self.moves), self.placements, fits, list(self._reduced(keeping)))

    @cached_property
    def _kept(self) -> list[int]:
        return list(map(self.pieces.renaming.tolist().index, range(self.pieces.size)))

    def _reduced(self, permutations: Array) -> Array:
        return self.pieces.renaming[permutations[:, self._kept]]
