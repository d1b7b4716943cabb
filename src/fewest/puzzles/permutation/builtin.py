"""The puzzles that have names."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.puzzles.permutation.definition import Change, Definition, Orbit, Piece
from fewest.puzzles.permutation.formats.python import define
from fewest.groups.pieces import MOST_SEARCHED

NAMES = ("2x2x2", "pyraminx", "skewb", "pancake:N", "burnt-pancake:N", "topspin:N,K")

# With x to the right, y up and z to the front.
_CUBE = dict(
    zip(
        "URFDLB", np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (-1, 0, 0), (0, 0, -1)]), strict=True
    )
)
_CORNERS = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")


@cache
def builtin(name: str) -> Definition | None:
    if match := re.fullmatch(r"(burnt-)?pancakes?:([0-9]{1,9})", name):
        return _pancakes(int(match[2]), 2 if match[1] else 1)
    if match := re.fullmatch(r"top-?spin:([0-9]{1,9}),([0-9]{1,9})", name):
        return _top_spin(int(match[1]), int(match[2]))
    make = {"2x2x2": _pocket_cube, "pyraminx": _pyraminx, "skewb": _skewb}.get(name)
    return make() if make else None


def _pancakes(count: int, sides: int) -> Definition:
    """A move is named for how many pancakes it flips."""
    name, least, most = "burnt-" * (sides - 1) + "pancake", 3 - sides, (MOST_SEARCHED - 1) // sides
    if not least <= count <= most:
        raise OptionError(f"There is no {name}:{count}. Use {least} to {most} pancakes.")
    flips = range(least, count + 1)
    moves = {str(flip): [*reversed(range(flip)), *range(flip, count)] for flip in flips}
    twists = {str(flip): [1] * flip + [0] * (count - flip) for flip in flips}
    stack = define(range(1, count + 1), moves, orientations=sides, twists=twists, name=f"{name}:{count}")
    return replace(stack, metric="flip")


def _top_spin(count: int, turned: int) -> Definition:
    if not 2 <= turned <= count <= MOST_SEARCHED:
        raise OptionError(
            f"There is no topspin:{count},{turned}. Use N tokens and reverse K, with 2 <= K <= N <= {MOST_SEARCHED}."
        )
    ring = list(range(count))
    moves = {
        "L": [*ring[1:], 0],
        "R": [count - 1, *ring[:-1]],
        "X": [*reversed(ring[:turned]), *ring[turned:]],
    }
    return replace(define(range(1, count + 1), moves, name=f"topspin:{count},{turned}"), metric="single-move")


def _pocket_cube() -> Definition:
    """The corner DBL stays still, so U, R and F are enough. Scrambles may turn the other faces too."""
    cube = _solid("2x2x2", _CUBE, {"corners": _CORNERS}, _CUBE, 4)
    spins = {name: f"{face} {other}'" for name, face, other in ("xRL", "yUD", "zFB")}
    cube = cube.with_moves(cube.named, spins, unused="DLBxyz")
    turns = [np.array(cube.named[name]) for name in spins]
    rotations = {
        tuple(power(turns[0], x)[power(turns[1], y)][power(turns[2], z)].tolist())
        for x, y, z in itertools.product(range(4), repeat=3)
    }
    return replace(cube, rotations=tuple(sorted(rotations)))


def _skewb() -> Definition:
    """The moves are those of the World Cube Association, which leave the corner URF still."""
    axes = {
        move: np.sum([_CUBE[face] for face in corner], axis=0)
        for move, corner in zip("RULB", ("DRB", "ULB", "DLF", "DBL"), strict=True)
    }
    return _solid("skewb", _CUBE, {"corners": _CORNERS, "centres": tuple(_CUBE)}, axes, 3)


def _pyraminx() -> Definition:
    """Scrambles may turn the tips, which changes nothing here."""
    low = -1 / math.sqrt(8)
    tips = {
        "U": (0, -3 * low, 0),
        "L": (-math.sqrt(0.75), low, 0.5),
        "R": (math.sqrt(0.75), low, 0.5),
        "B": (0, low, -1),
    }
    faces = {face: -np.array(tips[opposite]) for face, opposite in zip("DRLF", tips, strict=True)}
    pieces = {"edges": ("FL", "FR", "FD", "LR", "DL", "DR"), "corners": ("FLR", "DLF", "DFR", "DRL")}
    solid = _solid("pyraminx", faces, pieces, {name: np.array(tip) for name, tip in tips.items()}, 3)
    return solid.with_moves(solid.named, dict.fromkeys("ulrb", ""), unused="ulrb")


def _solid(
    name: str,
    faces: Mapping[str, Array],
    pieces: Mapping[str, tuple[str, ...]],
    axes: Mapping[str, Array],
    order: int,
) -> Definition:
    """A piece is named by its faces, clockwise. A move turns, clockwise, the half that its axis points to."""
    orbits = tuple(
        Orbit(orbit, len(slots[0]), tuple(Piece(str(number + 1)) for number in range(len(slots))))
        for orbit, slots in pieces.items()
    )
    bare, moves, angle = Definition(name, orbits), {}, 2 * math.pi / order
    for move, direction in axes.items():
        axis = direction / np.linalg.norm(direction)
        came_from = {}
        for face, normal in faces.items():
            before = (
                normal * math.cos(angle)
                + np.cross(axis, normal) * math.sin(angle)
                + axis * (axis @ normal) * (1 - math.cos(angle))
            )
            came_from[face] = max(faces, key=lambda other: float(faces[other] @ before))
        changes = {}
        for orbit, slots in pieces.items():
            turns = [sum(faces[face] @ axis for face in slot) > 0.1 for slot in slots]
            origins = [
                [came_from[face] if turning else face for face in slot]
                for slot, turning in zip(slots, turns, strict=True)
            ]
            sources = [list(map(set, slots)).index(set(origin)) for origin in origins]
            changes[orbit] = Change(
                sources,
                [slots[source].index(origin[0]) for source, origin in zip(sources, origins, strict=True)],
            )
        moves[move] = bare.permutation_of(move, changes)
    return bare.with_moves(moves)
