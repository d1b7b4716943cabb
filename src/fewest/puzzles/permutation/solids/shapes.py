"""The faces of the cube, the tetrahedron and the dodecahedron, in space and in a net, and how they are cut.

In space x is to the right, y up and z to the front. In a net, y is down.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array
from fewest.model.drawing import CUBE_COLOURS, CUBE_NET
from fewest.puzzles.permutation.net import Face


class Side(NamedTuple):
    """A face with its corners, clockwise."""

    face: Face
    in_space: Array
    in_net: Array

    @property
    def normal(self) -> Array:
        middle = self.in_space.mean(axis=0)
        return middle / np.linalg.norm(middle)


Cuts = Sequence[Array]
"""For each sticker of a face and each of its corners: the weight of each of the face's corners."""


def cube(side: float) -> list[Side]:
    normals = np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (-1, 0, 0), (0, 0, -1)])
    downward = np.array([(0, 0, 1), (0, -1, 0), (0, -1, 0), (0, 0, -1), (0, -1, 0), (0, -1, 0)])
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    faces = map(Face, "URFDLB", "WRGYOB", CUBE_COLOURS, ("white", "red", "green", "yellow", "orange", "blue"))
    return [
        Side(face, normal + (2 * square - 1) @ [np.cross(normal, down), down], side * (square + place))
        for face, normal, down, place in zip(faces, normals, downward, CUBE_NET, strict=True)
    ]


_LOW = -1 / math.sqrt(8)
TIPS = {
    "U": np.array((0, -3 * _LOW, 0)),
    "L": np.array((-math.sqrt(0.75), _LOW, 0.5)),
    "R": np.array((math.sqrt(0.75), _LOW, 0.5)),
    "B": np.array((0, _LOW, -1)),
}


def tetrahedron(side: float) -> list[Side]:
    """Each face is listed from the tip that is at its top or its bottom in the net."""
    green, red, blue, yellow = (CUBE_COLOURS[each] for each in (2, 1, 5, 3))
    faces = {
        Face("F", "G", green, "green"): ("URL", [(2, 0), (3, 1), (1, 1)]),
        Face("L", "R", red, "red"): ("LBU", [(1, 1), (0, 0), (2, 0)]),
        Face("R", "B", blue, "blue"): ("RUB", [(3, 1), (2, 0), (4, 0)]),
        Face("D", "Y", yellow, "yellow"): ("BLR", [(2, 2), (1, 1), (3, 1)]),
    }
    return [
        Side(face, np.array([TIPS[tip] for tip in tips]), side * np.array(corners) * (0.5, math.sqrt(0.75)))
        for face, (tips, corners) in faces.items()
    ]


def dodecahedron(side: float) -> list[Side]:
    """The net is two flowers: U with its neighbours, and D with its own."""
    names = ("U", "F", "L", "BL", "BR", "R", "FR", "FL", "DL", "B", "DR", "D")
    fills = {
        "white": "#ffffff",
        "green": "#0b8a3a",
        "purple": "#9d4edd",
        "yellow": "#ffd60a",
        "blue": "#2f5df6",
        "red": "#e5383b",
        "cream": "#fff3b0",
        "aqua": "#7fd8ff",
        "orange": "#ff8c1a",
        "lime": "#8fe388",
        "pink": "#ff9ecd",
        "silver": "#a9afb8",
    }
    faces = dict(zip(names, map(Face, names, "WGPYBRCAOLKS", fills.values(), fills), strict=True))
    turns = [*(-72 * step for step in range(5)), *(36 - 72 * step for step in range(5))]
    around = [
        (2 * math.sin(math.radians(each)), 1 - 2 * (step > 4), 2 * math.cos(math.radians(each)))
        for step, each in enumerate(turns)
    ]
    normals = dict(zip(names, np.array([(0, 5**0.5, 0), *around, (0, -(5**0.5), 0)]) / 5**0.5, strict=True))
    radius, sides = side / 2 / math.sin(math.pi / 5), {}
    for hub, centre in (("U", 3.2 * radius + 2.6j * radius), ("D", 8.4 * radius + 2.6j * radius)):
        corners = _corners(normals, hub)
        flat = centre - 1j * radius * np.exp(2j * np.pi * np.arange(5) / 5)
        sides[hub] = Side(faces[hub], corners, np.column_stack([flat.real, flat.imag]))
        for name in (each for each in names if 0 < normals[each] @ normals[hub] < 0.9):
            own = _corners(normals, name)
            shared = [np.flatnonzero(np.linalg.norm(corners - each, axis=1) < 1e-6) for each in own]
            first = next(at for at in range(5) if len(shared[at]) and len(shared[(at + 1) % 5]))
            one, other = flat[shared[first][0]], flat[shared[(first + 1) % 5][0]]
            middle = one + other - centre
            petal = middle + (one - middle) * np.exp(2j * np.pi * np.arange(5) / 5)
            sides[name] = Side(
                faces[name], np.roll(own, -first, axis=0), np.column_stack([petal.real, petal.imag])
            )
    lowest = np.concatenate([each.in_net for each in sides.values()]).min(axis=0) - 1e-6
    return [sides[name]._replace(in_net=sides[name].in_net - lowest) for name in names]


def _corners(normals: Mapping[str, Array], name: str) -> Array:
    """Clockwise, with the front or the bottom side the third."""
    own = normals[name]
    near = np.array([each for each in normals.values() if 0 < each @ own < 0.9])
    angles = np.arctan2(np.cross(near, near[0]) @ own, near @ near[0] - (near[0] @ own) ** 2)
    near = near[np.argsort((angles + 1e-9) % (2 * math.pi))]
    corners = [
        np.linalg.solve([own, one, other], np.ones(3))
        for one, other in zip(near, np.roll(near, -1, axis=0), strict=True)
    ]
    return np.roll(corners, -2, axis=0)


def square_cuts(size: int) -> Cuts:
    def weights(x: float, y: float) -> tuple[float, ...]:
        return (1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y

    return [
        np.array(
            [weights((column + x) / size, (row + y) / size) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
        )
        for row, column in itertools.product(range(size), repeat=2)
    ]


def skewb_cuts() -> Cuts:
    """The centre, and then the corners row by row."""
    corners = np.eye(4)
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    return [middles, *(np.array([corners[at], middles[at], middles[at - 1]]) for at in (0, 1, 3, 2))]


def triangle_cuts(points_up: bool) -> Cuts:
    """Row by row from the top of the net, and from left to right."""

    def at(row: int, step: int) -> tuple[float, ...]:
        return 1 - row / 3, step / 3, (row - step) / 3

    cuts = [
        np.array(
            [at(row, step), at(row, step + 1), at(row + 1, step + 1)]
            if odd
            else [at(row, step), at(row + 1, step + 1), at(row + 1, step)]
        )
        for row in range(3)
        for step, odd in (divmod(place, 2) for place in range(2 * row + 1))
    ]
    return cuts if points_up else cuts[::-1]


def pentagon_cuts() -> Cuts:
    """The centre, and then corners and edges in turn, clockwise."""
    corners, cut = np.eye(5), 0.4
    after, before = (corners + cut * (np.roll(corners, way, axis=0) - corners) for way in (-1, 1))
    inner = after + before - corners
    around = (
        (
            [corners[at], after[at], inner[at], before[at]],
            [after[at], before[at - 4], inner[at - 4], inner[at]],
        )
        for at in range(5)
    )
    return [inner, *map(np.array, itertools.chain(*around))]
