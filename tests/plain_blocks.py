"""Sliding blocks and Hanoi on strings and sets, by the plainest search. It imports nothing from the package."""

import itertools

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
SHAPES = ["#", "#", "##", "#/#", "##/##", "##/#.", ".#/##", "###/.#.", "###", "#.#/###"]


def cells_of(grid):
    return {(r, c): letter for r, row in enumerate(grid.split("/")) for c, letter in enumerate(row)}


def text_of(cells):
    rows = itertools.groupby(sorted(cells), lambda cell: cell[0])
    return "/".join("".join(cells[cell] for cell in row) for _, row in rows)


def pieces_of(cells, tiles=False):
    own = [cell for cell in cells if cells[cell] not in ".#"]
    letters = sorted({cells[cell] for cell in own})
    return (
        [[cell] for cell in own]
        if tiles
        else [[cell for cell in own if cells[cell] == each] for each in letters]
    )


def children(grid, metric, cars=False, tiles=False):
    cells = cells_of(grid)
    for piece in pieces_of(cells, tiles):
        rest = cells | dict.fromkeys(piece, ".")
        lane = "UDLR" if not cars else "LR" if piece[0][0] == piece[1][0] else "UD"
        reached = [((0, 0), lane)]
        for (r, c), ways in reached:
            for way in ways:
                after = (r + STEPS[way][0], c + STEPS[way][1])
                moved = [(y + after[0], x + after[1]) for y, x in piece]
                if after not in dict(reached) and all(rest.get(cell) == "." for cell in moved):
                    reached.append((after, {"any-path": lane, "straight-line": way}.get(metric, "")))
                    yield text_of(rest | dict.fromkeys(moved, cells[piece[0]]))


def meets(grid, goal):
    return all(wanted in (".", letter) for letter, wanted in zip(grid, goal, strict=True))


def alike(grid, goal):
    """The same for grids that differ only in the letters that the goal lacks."""
    others = [letter for letter in dict.fromkeys(grid) if letter not in goal + ".#"]
    return grid.translate({ord(letter): 256 + number for number, letter in enumerate(others)})


def layers(starts, children, key=lambda state: state, most=10**9):
    seen, layer = {key(start) for start in starts}, list(starts)
    while layer and len(seen) < most:
        yield layer
        fresh = {key(child): child for state in layer for child in children(state)}
        layer = [child for name, child in fresh.items() if name not in seen]
        seen |= fresh.keys()
    if layer:
        raise OverflowError


def random_grid(choose, rows, columns, walls, empties, shapes=SHAPES):
    cells = dict.fromkeys(itertools.product(range(rows), range(columns)), ".")
    cells |= dict.fromkeys(choose.sample(sorted(cells), walls), "#")
    letters = list("ABCDEFGHIJKLMNPQRSTUVWYZabcdefghijklmnpqrstuvwyz")
    for _ in range(2000):
        r, c = choose.choice(sorted(cells))
        piece = [(r + y, c + x) for (y, x), mark in cells_of(choose.choice(shapes)).items() if mark == "#"]
        if (
            letters
            and all(cells.get(cell) == "." for cell in piece)
            and list(cells.values()).count(".") - len(piece) >= empties
        ):
            cells |= dict.fromkeys(piece, letters.pop(0))
    return text_of(cells)


def hanoi_children(position, pegs):
    for source, target in itertools.permutations("ABCDEFGH"[:pegs], 2):
        if source in position and target not in position[: position.index(source)]:
            yield position.replace(source, target, 1)
