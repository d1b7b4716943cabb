"""A slow and obvious cube: 54 letters, and moves as cycles. It imports nothing from the package."""

import functools
import random

SOLVED = "".join(face * 9 for face in "URFDLB")

# Kociemba's numbering. Each sticker goes to the next place in its cycle.
_SIDES = {
    "U": ((18, 36, 45, 9), (19, 37, 46, 10), (20, 38, 47, 11)),
    "R": ((20, 2, 51, 29), (23, 5, 48, 32), (26, 8, 45, 35)),
    "F": ((6, 9, 29, 44), (7, 12, 28, 41), (8, 15, 27, 38)),
    "D": ((24, 15, 51, 42), (25, 16, 52, 43), (26, 17, 53, 44)),
    "L": ((0, 18, 27, 53), (3, 21, 30, 50), (6, 24, 33, 47)),
    "B": ((2, 36, 33, 17), (1, 39, 34, 14), (0, 42, 35, 11)),
}


def _permutations():
    permutations = {}
    for number, (face, sides) in enumerate(_SIDES.items()):
        own = [[9 * number + place for place in cycle] for cycle in ((0, 2, 8, 6), (1, 5, 7, 3))]
        for quarters, amount in enumerate(("", "2", "'"), 1):
            gather = permutations[face + amount] = list(range(54))
            for cycle in (*own, *sides):
                for place, sticker in enumerate(cycle):
                    gather[cycle[(place + quarters) % 4]] = sticker
    return permutations


GATHERS = _permutations()
HALF_TURNS = tuple(GATHERS)
QUARTER_TURNS = tuple(move for move in GATHERS if "2" not in move)

_SLICES = {
    "M": ((1, 19, 28, 52), (4, 22, 31, 49), (7, 25, 34, 46)),
    "E": ((21, 12, 48, 39), (22, 13, 49, 40), (23, 14, 50, 41)),
    "S": ((3, 10, 32, 43), (4, 13, 31, 40), (5, 16, 30, 37)),
}
_PRODUCTS = {
    "r": "R M'",
    "l": "L M",
    "u": "U E'",
    "d": "D E",
    "f": "F S",
    "b": "B S'",
    "x": "r L'",
    "y": "u D'",
    "z": "f B'",
}


def _add_layers():
    for name in (*_SLICES, *_PRODUCTS):
        turn = gather = list(range(54))
        if name in _SLICES:
            after = {cycle[(place + 1) % 4]: cycle[place] for cycle in _SLICES[name] for place in range(4)}
            turn = [after.get(sticker, sticker) for sticker in turn]
        for move in _PRODUCTS.get(name, "").split():
            turn = [turn[source] for source in GATHERS[move]]
        for amount in ("", "2", "'"):
            gather = GATHERS[name + amount] = [gather[source] for source in turn]


_add_layers()


def powers(layers):
    return tuple(layer + amount for layer in layers for amount in ("", "2", "'"))


def by_centres(cube):
    return cube.translate(str.maketrans(cube[4::9], "URFDLB"))


def solutions(cube, moves, is_goal, longest):
    """Every sequence up to that length that meets the goal only at its end, and turns no layer twice running."""
    found, level = [], [(cube, ())]
    for length in range(longest + 1):
        found += [path for each, path in level if is_goal(each)]
        level = [
            (play(each, [move]), (*path, move))
            for each, path in level
            if length < longest and not is_goal(each)
            for move in moves
            if not path or move[0] != path[-1][0]
        ]
    return found


def play(cube, moves):
    for move in moves:
        cube = "".join([cube[source] for source in GATHERS[move]])
    return cube


@functools.cache
def distances(moves, deepest=None):
    found, level, depth = {SOLVED: 0}, [SOLVED], 0
    while level and depth != deepest:
        depth += 1
        level = {after for cube in level for move in moves if (after := play(cube, [move])) not in found}
        found.update(dict.fromkeys(level, depth))
    return found


def distance(cube, moves, near):
    """Search out from the cube until it meets the positions within `near` moves of the goal."""
    known, level, steps = distances(moves, near), {cube}, 0
    while not (met := [known[each] for each in level if each in known]):
        level, steps = {play(each, [move]) for each in level for move in moves}, steps + 1
    return steps + min(met)


def scramble(length, seed, moves=HALF_TURNS):
    choose, made = random.Random(seed), []
    while len(made) < length:
        move = choose.choice(moves)
        if not made or move[0] != made[-1][0]:
            made.append(move)
    return made
