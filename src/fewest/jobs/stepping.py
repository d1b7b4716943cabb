"""Moves and random walks that a user asks for, by the array."""

from typing import Any

import numpy as np

from fewest.jobs.generate import MOST, read_seed
from fewest.model.arrays import Array
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.limits import whole_number
from fewest.model.puzzle import Puzzle
from fewest.model.walks import random_walks, step

LONGEST_WALK = 1_000_000


def take_steps(puzzle: Puzzle, rows: Array, actions: Any) -> Array:
    names = list(puzzle.notation.action_names)
    numbers = _action_numbers(actions, names, len(rows))
    after, legal = step(puzzle.rules, rows, numbers)
    for row in np.flatnonzero(~legal)[:1]:
        name, has_blank = names[numbers[row]], len(puzzle.rules.leads_to) > 1
        fault = f"the blank cannot go {name}" if has_blank else f"{excerpt(name)} is not possible"
        raise PositionError(
            f"Position {row} (counting from 0): {fault}. Choose a move that children calls legal."
        )
    return after


def take_walks(puzzle: Puzzle, count: int, length: Any, seed: "int | np.random.Generator | None") -> Array:
    count, lengths = whole_number("count", count, most=MOST), np.asarray(length, object)
    if lengths.shape not in ((), (count,)):
        raise OptionError(f"Give one length, or one for each of the {count:,} walks.")
    checked = [whole_number("length", each, most=LONGEST_WALK) for each in lengths.ravel().tolist()]
    return random_walks(puzzle.rules, np.broadcast_to(np.array(checked, int), count), read_seed(seed))


def _action_numbers(actions: Any, names: list[str], count: int) -> Array:
    try:
        given = np.broadcast_to(actions, count)
    except (ValueError, TypeError, RuntimeError):
        raise PositionError(f"Give one action, or one for each of the {count:,} positions.") from None
    if given.dtype.kind in "iuf":
        numbers = np.where(np.isin(given, range(len(names))), given, len(names)).astype(np.int64)
    else:
        numbers = np.array(
            [names.index(each) if each in names else len(names) for each in given.tolist()], np.int64
        )
    for row in np.flatnonzero(numbers == len(names))[:1]:
        raise PositionError(
            f"Position {row} (counting from 0): {excerpt(given[row])} is no action. Use a number from 0 to "
            f"{len(names) - 1}, or a name from actions."
        )
    return numbers
