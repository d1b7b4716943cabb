"""Works out a solid's pieces, moves and stickers from its shape."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from fewest.groups.permutations import orbits_of
from fewest.model.arrays import Array
from fewest.puzzles.permutation.definition import Definition, Orbit, Permutation, Piece
from fewest.puzzles.permutation.net import Net, Sticker
from fewest.puzzles.permutation.solids.shapes import Cuts, Side


class Layer(NamedTuple):
    """It turns, by one `order`th of a circle and clockwise, all that lies between two heights along its axis."""

    axis: Array
    order: float
    lowest: float = -math.inf
    highest: float = math.inf


class Solid:
    def __init__(self, sides: Sequence[Side], cuts: Sequence[Cuts]) -> None:
        self.sides = sides
        stickers = [(number, each) for number, own in enumerate(cuts) for each in own]
        self.faces = [number for number, _ in stickers]
        self.centres = np.array([each.mean(axis=0) @ sides[number].in_space for number, each in stickers])
        self._outlines = [
            tuple(map(tuple, (each @ sides[number].in_net).round(4).tolist())) for number, each in stickers
        ]

    def inside(self, layer: Layer) -> Array:
        heights = self.centres @ layer.axis / np.linalg.norm(layer.axis)
        return (layer.lowest < heights) & (heights < layer.highest)

    def turn(self, layer: Layer) -> Array:
        """As a permutation of the stickers."""
        axis, angle = layer.axis / np.linalg.norm(layer.axis), 2 * math.pi / layer.order
        centres = self.centres
        along = np.outer(centres @ axis, axis)
        origins = along + (centres - along) * math.cos(angle) + np.cross(axis, centres) * math.sin(angle)
        origins = np.where(self.inside(layer)[:, None], origins, centres)
        return ((centres**2).sum(axis=1) - 2 * origins @ centres.T).argmin(axis=1)

    def pieces(self, layers: Sequence[Layer]) -> list[list[int]]:
        """The stickers of each, clockwise. They are those that the same layers turn."""
        _, firsts, kinds = np.unique(
            [self.inside(each) for each in layers], axis=1, return_index=True, return_inverse=True
        )
        pieces = [np.flatnonzero(kinds.ravel() == kind).tolist() for kind in np.argsort(firsts)]
        return [
            each[:1] + each[:0:-1] if len(each) == 3 and np.linalg.det(self.centres[each]) > 0 else each
            for each in pieces
        ]

    def define(
        self,
        name: str,
        orbits: Mapping[str, Sequence[Sequence[int]]],
        layers: Mapping[str, Layer],
        repeats: Mapping[int, int] = MappingProxyType({}),
    ) -> tuple[Definition, dict[str, Permutation]]:
        """`orbits` has the stickers of each piece. Any other sticker `repeats` one of those."""
        turns = np.array([self.turn(each) for each in layers.values()])
        families, places = orbits_of(turns), dict[int, tuple[int, int]]()
        pieces, defined = list[tuple[int, ...]](), []
        for orbit, own in orbits.items():
            # The two stickers of a big cube's wing never change places, so such a piece has no twist.
            twists = len(own[0]) == 3 or len(set(families[list(own[0])].tolist())) == 1
            for stickers in own:
                start = pieces[-1][-1] + 1 if pieces else 0
                pieces.append(tuple(range(start, start + (len(stickers) if twists else 1))))
                for way, sticker in enumerate(stickers if twists else sorted(stickers, key=families.item)):
                    places[sticker] = (start + way, 0) if twists else (start, way)
            looks = [self.faces[each[0]] if len(each) == 1 else number for number, each in enumerate(own)]
            labels = np.unique(looks, return_inverse=True)[1] + 1
            defined.append(Orbit(orbit, len(pieces[-1]), tuple(Piece(str(each)) for each in labels)))
        leading = [sticker for sticker, (_, side) in places.items() if not side]
        moves = {
            move: tuple(places[each][0] for each in turn[leading].tolist())
            for move, turn in zip(layers, turns, strict=True)
        }
        stickers_of_net = tuple(
            Sticker(face, outline, *places[repeats.get(number, number)], is_read=number not in repeats)
            for number, (face, outline) in enumerate(zip(self.faces, self._outlines, strict=True))
        )
        net = Net(tuple(each.face for each in self.sides), stickers_of_net, tuple(pieces))
        return replace(Definition(name, tuple(defined)), net=net), moves

    def named_pieces(self, pieces: Sequence[Sequence[int]], names: Sequence[str]) -> list[list[int]]:
        """A piece is named by its faces, in the order of its stickers."""
        letters = [self.sides[face].face.name for face in self.faces]
        by_faces = {frozenset(letters[each] for each in piece): piece for piece in pieces}
        return [
            [next(each for each in by_faces[frozenset(name)] if letters[each] == face) for face in name]
            for name in names
        ]


def all_products(generators: Sequence[Permutation]) -> tuple[Permutation, ...]:
    """The rotations of a solid are at most 60, so a list serves as the store of states."""
    found = [tuple(range(len(generators[0])))]
    for known in found:
        found += {tuple(known[point] for point in each) for each in generators} - set(found)
    return tuple(sorted(found))
