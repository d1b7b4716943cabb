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
