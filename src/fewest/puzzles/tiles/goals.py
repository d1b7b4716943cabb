"""The goals that have names, and which boards can reach a goal."""

from collections.abc import Sequence

import numpy as np

from fewest.groups.permutations import is_odd
from fewest.model.arrays import Array, Position, as_rows
from fewest.puzzles.tiles.shape import Shape

DEFAULT_GOAL = "blank-last"
MOST_COMPARED = 1000
"""Up to this many cells, comparing all pairs in NumPy is quicker than following cycles in Python."""


def named_goals(shape: Shape) -> dict[str, Position]:
    in_order = range(1, shape.cells)
    return {"blank-last": (*in_order, 0), "blank-first": (0, *in_order), "snail": _snail(shape)}


def named_parts(shape: Shape) -> dict[str, frozenset[int]]:
    """The goals that are parts of the usual one, by the tiles that they ignore. The blank is among those."""
    grid = np.reshape(named_goals(shape)[DEFAULT_GOAL], shape)
    parts = {"first-row": grid[1:], "fringe": grid[1:, 1:]}
    return {name: frozenset(rest.ravel().tolist()) for name, rest in parts.items()}


def _snail(shape: Shape) -> Position:
    """Tiles clockwise from the top left corner inward, and the blank at the end."""
    grid, spiral = np.arange(shape.cells).reshape(shape), []
    while grid.size:
        spiral += grid[0].tolist()
        grid = np.rot90(grid[1:])
    return tuple(((np.argsort(spiral) + 1) % shape.cells).tolist())


def can_reach(shape: Shape, goal: Position, boards: Array) -> Array:
    """Whether each board can reach the goal.

    A move is one swap and one step of the blank, so the swaps needed and the blank's distance agree in
    parity. That is also enough, except on a board one cell wide, where tiles cannot pass each other.
    """
    if min(shape) == 1:
        tiles = boards[boards != 0].reshape(len(boards), shape.cells - 1)
        return (tiles == [tile for tile in goal if tile]).all(axis=1)
    homes = np.argsort(goal).astype(boards.dtype)[np.ascontiguousarray(boards.T)]
    colours = np.add(*np.divmod(np.arange(shape.cells), shape.columns)) % 2
    odd = colours[boards.argmin(axis=1)] != colours[goal.index(0)]
    if shape.cells > MOST_COMPARED:
        return odd == np.array([is_odd(board) for board in homes.T.tolist()], bool)
    for cell in range(1, shape.cells):
        odd ^= np.logical_xor.reduce(homes[:cell] > homes[cell], axis=0)
    return ~odd


def reachable_goal(shape: Shape, goal: Position, ignored: frozenset[int], board: Array) -> Position | None:
    """A board that this one can reach, and that differs from the goal only in the ignored tiles."""
    wanted = np.array(goal)
    is_open = np.isin(wanted, list(ignored))
    if min(shape) == 1:
        # The blank parts the tiles into those before it and those after it.
        tiles = board[board != 0]
        before, after = (is_open[part] | (wanted[part] == tiles) for part in (slice(-1), slice(1, None)))
        fits = (
            np.r_[True, np.cumprod(before)]
            & np.r_[np.cumprod(after[::-1])[::-1], True]
            & (is_open | (wanted == 0))
        )
        return tuple(np.insert(tiles, fits.argmax(), 0).tolist()) if fits.any() else None
    for _ in range(2):
        if can_reach(shape, tuple(wanted.tolist()), board[None])[0]:
            return tuple(wanted.tolist())
        cells = [goal.index(tile) for tile in sorted(ignored)[-2:]]
        wanted[cells] = wanted[cells[::-1]]
    return None


def manhattan(shape: Shape, goal: Position, board: Sequence[int]) -> int:
    return int(manhattan_by_axis(shape, goal, board).sum())


def manhattan_by_axis(
    shape: Shape, goal: Position, board: Sequence[int], ignored: frozenset[int] = frozenset()
) -> Array:
    """How many steps the tiles must take along columns, and along rows."""
    tiles = np.array(list(board))
    steps = np.abs(
        np.subtract(
            np.divmod(np.argsort(goal)[tiles], shape.columns),
            np.divmod(np.arange(shape.cells), shape.columns),
        )
    )
    return steps[:, ~np.isin(tiles, [0, *ignored]) if ignored else tiles > 0].sum(axis=1)


def random_boards(shape: Shape, goal: Position, count: int, random: "np.random.Generator") -> Array:
    boards = np.tile(as_rows([goal]), (count, 1))
    if min(shape) == 1:
        tiles = [tile for tile in goal if tile]
        blanks = np.arange(shape.cells) == random.integers(shape.cells, size=(count, 1))
        boards[blanks], boards[~blanks] = 0, np.tile(tiles, count)
        return boards
    boards = random.permuted(boards, axis=1)
    # Exchanging two tiles pairs each unsolvable board with a solvable one.
    odd = ~can_reach(shape, goal, boards)[:, None] & ((boards == 1) | (boards == 2))
    boards[odd] = 3 - boards[odd]
    return boards
