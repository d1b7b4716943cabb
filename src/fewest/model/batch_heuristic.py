"""A user's heuristic that judges many positions in one call, as a network does."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import OptionError, excerpt
from fewest.model.limits import whole_number

OUTPUTS = ("value", "q", "policy")


class BatchHeuristic:
    """A heuristic that judges many positions at once, to be given as the `heuristic` of `Solver`.

    It runs in the algorithms `beam:WIDTH`, `astar` (the default for it), `weighted-astar:W` and `greedy`, which then
    expand many positions at a time.

    Args:
        function: Given an array with a position in each of n rows, it returns n estimates of the moves that remain,
            as anything that NumPy can view.
        output: `"value"` for that. With `"q"` or `"policy"` it returns the shape (n, m), a number for each action, and
            is called once for a parent and not for each child. A Q-value estimates the moves that remain, the action
            included. A policy gives logits or log-probabilities, and a path's improbability takes the estimate's place.
        admissible: Whether you vouch that it never overestimates. Only then are its bounds taken as proofs.
        batch_size: The most rows that it is given at once. A* expands as many positions as have so many children.

    Raises:
        OptionError: An argument cannot be used. A search raises it too, if the function fails, or returns NaN or a
            wrong shape.

    >>> import fewest
    >>> goal = fewest.Solver("3x3").goal
    >>> misplaced = BatchHeuristic(lambda rows: ((rows != goal) & (rows > 0)).sum(axis=1), admissible=True)
    >>> solution = fewest.solve("8 6 7/2 5 4/3 0 1", heuristic=misplaced)
    >>> solution.status == "optimal", solution.length
    (True, 31)
    """

    def __init__(
        self,
        function: Callable[[Array], Any],
        admissible: bool = False,
        *,
        output: str = "value",
        batch_size: int = 4096,
    ) -> None:
        if not callable(function):
            raise OptionError(f"BatchHeuristic takes a function of an array, not {excerpt(function)}.")
        if not isinstance(admissible, bool | np.bool_):
            raise OptionError(f"admissible must be True or False, not {excerpt(admissible)}.")
        if output not in OUTPUTS:
            raise OptionError(f"Unknown output {excerpt(output)}. Choose from {', '.join(OUTPUTS)}.")
        if output == "policy" and admissible:
            raise OptionError("A policy estimates no distance, so it cannot be admissible. Leave that out.")
        self.output = output
        self.function, self.admissible = function, bool(admissible)
        self.batch_size = whole_number("batch_size", batch_size, least=1)
        self.__name__ = getattr(function, "__name__", type(function).__name__)

    def __repr__(self) -> str:
        return f"BatchHeuristic({self.__name__}, admissible={self.admissible})"

    def __call__(self, rows: Array, actions: int | None = None) -> Array:
        shape, starts = (() if actions is None else (actions,)), range(0, len(rows), self.batch_size)
        parts = (self._checked(rows[at : at + self.batch_size], shape) for at in starts)
        return np.concatenate([np.zeros((0, *shape)), *parts])

    def _checked(self, rows: Array, shape: tuple[int, ...]) -> Array:
        start = f"Given {len(rows):,} rows of {rows.dtype}, the heuristic {self.__name__}"
        try:
            returned = self.function(rows.copy())  # It may write to its argument.
        except Exception as error:
            raise OptionError(
                f"{start} raised {type(error).__name__}: {error}. Mend the function."
            ) from error
        try:
            values = np.asarray(returned)
        except Exception as error:
            raise OptionError(
                f"{start} returned what NumPy cannot view ({error}). Return an array on the processor."
            ) from error
        if values.dtype.kind not in "biuf":
            raise OptionError(f"{start} returned {excerpt(returned)}. Return an array of numbers.")
        values = values[:, 0] if not shape and values.shape == (len(rows), 1) else values
        if values.shape != (len(rows), *shape):
            wanted = f"row and action, in the shape (n, {shape[0]})." if shape else "row, in the shape (n,)."
            hint = " If these are for actions, give output='q' or output='policy'." * (
                not shape and values.ndim == 2
            )
            raise OptionError(
                f"{start} returned the shape {values.shape}. Return one number for each {wanted}{hint}"
            )
        for row in np.nonzero(np.isnan(values))[0][:1]:
            raise OptionError(
                f"{start} returned NaN for {excerpt(rows[row].tolist(), 200)}. Return a number for every row."
            )
        return values.astype(float)
