"""The cubes other than the 3x3x3, the Pyraminx, the Skewb and the megaminx."""

from dataclasses import replace

import numpy as np

from fewest.groups.permutations import orbits_of
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.solids import shapes
from fewest.puzzles.permutation.solids.building import Layer, Solid, all_products

DEFAULT_SECONDS = 10.0
_CORNERS = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
_SPINS = {"x": "R", "y": "U", "z": "F"}


def pocket_cube() -> Definition:
    """The corner DBL stays still, so U, R and F are enough. Scrambles may turn the other faces too."""
    solid = Solid(shapes.cube(2), [shapes.square_cuts(2)] * 6)
    layers = {each.face.name: Layer(each.normal, 4, 0) for each in solid.sides}
    corners = solid.named_pieces(solid.pieces(list(layers.values())), _CORNERS)
    bare, moves = solid.define("2x2x2", {"corners": corners}, layers)
    cube = bare.with_moves(
        moves, {name: f"{face} {other}'" for name, face, other in ("xRL", "yUD", "zFB")}, unused="DLBxyz"
    )
    return replace(cube, rotations=all_products([cube.named[name] for name in _SPINS]))


def skewb() -> Definition:
    """The moves are those of the World Cube Association, which leave the corner URF still."""
    solid = Solid(shapes.cube(5), [shapes.skewb_cuts()] * 6)
    normals = {each.face.name: each.normal for each in solid.sides}
    layers = {
        move: Layer(np.sum([normals[face] for face in corner], axis=0), 3, 0)
        for move, corner in zip("RULB", ("DRB", "ULB", "DLF", "DBL"), strict=True)
    }
    pieces = solid.pieces(list(layers.values()))
    orbits = {
        "corners": solid.named_pieces(pieces, _CORNERS),
        "centres": solid.named_pieces(pieces, tuple(normals)),
    }
    bare, moves = solid.define("skewb", orbits, layers)
    return bare.with_moves(moves)


def pyraminx() -> Definition:
    """Its tips are no pieces, and turning them changes none. `tips.py` keeps track of them."""
    solid = Solid(shapes.tetrahedron(9), [shapes.triangle_cuts(points_up=not each) for each in range(4)])
    layers = {name: Layer(tip, 3, 0.12) for name, tip in shapes.TIPS.items()}
    tips = [each._replace(lowest=0.59) for each in layers.values()]
    is_tip = np.any([solid.inside(each) for each in tips], axis=0)
    pieces = [each for each in solid.pieces([*layers.values(), *tips]) if not is_tip[each[0]]]
    names = {"edges": ("FL", "FR", "FD", "LR", "DL", "DR"), "corners": ("FLR", "DLF", "DFR", "DRL")}
    below = {
        tip: {0: 2, 4: 5, 8: 7}[tip] if tip < 9 else tip // 9 * 9 + {0: 1, 4: 3, 8: 6}[tip % 9]
        for tip in np.flatnonzero(is_tip).tolist()
    }
    orbits = {orbit: solid.named_pieces(pieces, own) for orbit, own in names.items()}
    bare, moves = solid.define("pyraminx", orbits, layers, repeats=below)
    assert bare.net
    net = replace(bare.net, tips=tuple(tuple(solid.turn(each).tolist()) for each in tips))
    return replace(bare, net=net).with_moves(moves, dict.fromkeys("ulrb", ""), unused="ulrb")


def big_cube(size: int) -> Definition:
    """A move turns some outer layers, as the World Cube Association counts them."""
    solid = Solid(shapes.cube(size), [shapes.square_cuts(size)] * 6)
    heights, layers = [2, *(1 - 2 * depth / size for depth in range(1, size)), -2], dict[str, Layer]()
    for depth in range(1, size):
        for side in solid.sides:
            face, block = side.face.name, Layer(side.normal, 4, heights[depth])
            names = [face] if depth == 1 else [f"{depth}{face}w", f"{depth}{face.lower()}"]
            layers |= dict.fromkeys([face + "w", face.lower()] * (depth == 2) + names, block)
            layers |= {f"{depth}{face}": block._replace(highest=heights[depth - 1])} if depth > 1 else {}
    layers |= {name: layers[f"{size // 2 + 1}{face}"] for name, face in ("ML", "ED", "SF") if size % 2}
    layers |= {name: Layer(layers[face].axis, 4) for name, face in _SPINS.items()}
    generators = [
        face if depth == 1 else f"{depth}{face}w".removeprefix("2")
        for depth in range(1, size // 2 + 1)
        for face in "URFDLB"[: 3 if 2 * depth == size else 6]
    ]
    still = ("D", "B", "L") if size % 2 == 0 else ()
    return _held_any_way(solid, f"{size}x{size}x{size}", layers, generators, list(_SPINS), still)


def megaminx() -> Definition:
    solid = Solid(shapes.dodecahedron(5), [shapes.pentagon_cuts()] * 12)
    faces = {each.face.name: Layer(each.normal, 5, 0.7) for each in solid.sides}
    spins = {f"{name}v": Layer(each.axis, 5) for name, each in faces.items()} | {
        "y": Layer(faces["U"].axis, 5)
    }
    # A scramble turns all but one face, two fifths of a circle at a time.
    rests = {
        f"{name}{sign}{sign}": Layer(-way * faces[face].axis, 2.5, *((-0.7, 2) if way > 0 else (-2, 0.7)))
        for name, face in ("RL", "DU")
        for sign, way in (("+", 1), ("-", -1))
    }
    return _held_any_way(solid, "megaminx", faces | spins | rests, list(faces), ["Uv", "Fv"], ())


def _held_any_way(
    solid: Solid,
    name: str,
    layers: dict[str, Layer],
    generators: list[str],
    spins: list[str],
    corner: tuple[str, ...],
) -> Definition:
    """Its anchor is the corner between these faces, or else all that the generators leave still."""
    families = orbits_of(np.array([solid.turn(each) for each in layers.values()]))
    by_family: dict[tuple[int, int], list[list[int]]] = {}
    for piece in solid.pieces(list(layers.values())):
        by_family.setdefault((-len(piece), int(families[piece].min())), []).append(piece)
    orbits, kinds = {}, sorted(by_family)
    for number, kind in enumerate(kinds):
        earlier = sum(each[0] == kind[0] for each in kinds[:number])
        orbits[("centres", "edges", "corners")[-kind[0] - 1] + str(earlier + 1) * bool(earlier)] = by_family[
            kind
        ]
    bare, moves = solid.define(name, orbits, layers)
    puzzle = bare.with_moves(moves, unused=moves.keys() - generators)
    turning = [each for each in generators if not set(each) & set(corner)]
    anchor = np.flatnonzero(
        (np.array([moves[each] for each in turning]) == np.arange(puzzle.points)).all(axis=0)
    )
    if corner:  # An inner layer can part it from its neighbours.
        anchor = anchor[:3]
    rotations = all_products([moves[each] for each in spins])
    return replace(puzzle, rotations=rotations, anchor=tuple(anchor.tolist()), seconds=DEFAULT_SECONDS)
