"""Converts rows and actions to and from the arrays of other programs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fewest.model.arrays import Array, as_rows
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.puzzle import Puzzle


class Layout:
    """How another program holds a puzzle in arrays. `Solver.layout` makes one.

    Attributes:
        actions: That program's names for the moves, in its order. Moves that the solver lacks are left out.
        action_numbers: For each of those, its place in `Solver.actions`. So `action_numbers[theirs]` are our actions,
            and `optimal_moves(rows)[:, action_numbers]` has their columns.
    """

    def __init__(self, puzzle: Puzzle, name: str, parse: Callable[[Any], Array]) -> None:
        known = puzzle.notation.layouts()
        if plain_name(name) not in known:
            choice = f"Choose {' or '.join(known)}." if known else "No other program has this metric."
            raise OptionError(f"{puzzle.rules.name} has no layout {excerpt(name)}. {choice}")
        self._puzzle, self._convention, self._parse = puzzle, known[plain_name(name)](), parse
        self.actions = list(self._convention.actions)
        self.action_numbers = np.array(list(self._convention.actions.values()), np.int64)

    def export(self, positions: Any) -> Array:
        """Write positions as that program holds them.

        Args:
            positions: A list or an array with one position in each row.

        Returns:
            Its rows.

        Raises:
            PositionError: A position cannot be read. The message gives its number.

        >>> import fewest
        >>> fewest.Solver("3x3x3").layout("deepcubea").export(["U"])[0, :9].tolist()
        [6, 3, 0, 7, 4, 1, 8, 5, 2]
        """
        return self._convention.write(self._parse(positions))

    def read(self, rows: Any) -> Array:
        """Read that program's positions.

        Args:
            rows: A list or an array with one of them in each row.

        Returns:
            Our rows.

        Raises:
            PositionError: A row is no position. The message gives its number.

        >>> import fewest
        >>> solver = fewest.Solver("3x3x3")
        >>> solver.distances(solver.layout("deepcubea").read([range(54)])).tolist()
        [0]
        """
        places = self._puzzle.notation.export(as_rows([self._puzzle.rules.goal])).shape[1]
        try:
            numbers = np.asarray(rows)
        except (ValueError, TypeError, RuntimeError):
            numbers = np.array(None)
        if numbers.dtype.kind not in "iuf" or numbers.shape[1:] != (places,):
            raise PositionError(f"Give an array of numbers with {places} in each row.")
        return self._puzzle.notation.export(self._parse(self._convention.read(numbers)))
