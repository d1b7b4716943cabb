"""Scores a heuristic against exact distances, and against itself one move on."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fewest.jobs.optimal_moves import label
from fewest.model.arrays import Array
from fewest.model.errors import OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.search_state import ROUNDING
from fewest.model.walks import parts_of
from fewest.solving.searcher import CUT_SHORT, UNSOLVABLE, Searcher


@dataclass(frozen=True)
class Score:
    """How well a heuristic knows some positions. Printed, it is a table with a line for each distance.

    A figure that cannot be known is NaN: the errors of a policy, and `greedy_optimal` under labels without moves.

    Attributes:
        positions: How many were scored.
        mean_error: The mean of the estimate less the distance.
        mean_absolute_error: The mean of that error's size.
        overestimates: The share of positions whose estimate is too high.
        greedy_optimal: The share of positions in which the move to the child with the lowest estimate is optimal.
            Ties are broken at random, and the goal counts as right.
        by_distance: The same figures for the positions at each distance.
        unsolvable: How many more were left out, since they have no solution.
        cut_short: How many more were left out, since a limit came before their distance was proven.
    """

    positions: int
    mean_error: float
    mean_absolute_error: float
    overestimates: float
    greedy_optimal: float
    by_distance: dict[int, "Score"] = field(default_factory=dict, repr=False)
    unsolvable: int = 0
    cut_short: int = 0

    def __str__(self) -> str:
        lines = [
            f"{name:>8} {each.positions:9,} {each.mean_error:+10.2f} {each.mean_absolute_error:9.2f} "
            f"{each.overestimates:8.1%} {each.greedy_optimal:14.1%}"
            for name, each in [*self.by_distance.items(), ("all", self)]
        ]
        return "\n".join(
            ["Distance Positions Mean error Mean size Too high Greedy optimal", *lines, *self._left_out()]
        )

    def _left_out(self) -> list[str]:
        reasons = {
            "no solution": self.unsolvable,
            f"no proven distance within the limits (raise {option('time_limit')})": self.cut_short,
        }
        return [f"Left out: {count:,} with {reason}." for reason, count in reasons.items() if count]


def score(exact: Searcher, judged: Searcher, rows: Array, limits: Limits, labels: tuple[Any, Any]) -> Score:
    """`judged` has the heuristic, which is asked first, so that a fault in it shows before the long labelling."""
    rules, heuristic = exact.puzzle.rules, judged.setup.heuristic
    assert heuristic
    estimates = np.full(len(rows), np.nan) if heuristic.is_policy else judged.estimates(rows)
    has_labels = any(each is not None for each in labels)
    distances, optimal = (
        _read_labels(*labels, len(rows), len(rules.move_numbers))
        if has_labels
        else label(exact, rows, limits)
    )
    unsolvable, cut_short = (int((distances == each).sum()) for each in (UNSOLVABLE, CUT_SHORT))
    rows, errors, distances, optimal = (
        each[distances >= 0] for each in (rows, estimates - distances, distances, optimal)
    )
    if not len(rows):
        raise PositionError(
            "No position has a proven distance. Give solvable ones, and time enough to solve them."
        )
    greedy = np.empty(len(rows))
    for part in parts_of(rules, len(rows)):
        children, legal = rules.children(rows[part])
        after = np.full(legal.shape, np.inf)
        if heuristic.action_function:
            after = heuristic.action_function(rows[part])
        else:
            after[legal] = judged.estimates(children[legal])
        after += 0 if heuristic.is_policy else rules.action_costs(rows[part])
        lowest = legal & (after == after.min(axis=1, keepdims=True))
        greedy[part] = (lowest & optimal[part]).sum(axis=1) / lowest.sum(axis=1)
    measures = np.column_stack(
        [errors, np.abs(errors), errors > ROUNDING, np.where(distances > 0, greedy, 1)]
    )
    measures[:, :3] *= np.nan if heuristic.is_policy else 1
    measures[:, 3] *= np.nan if has_labels and labels[1] is None else 1

    def summed_up(chosen: Array) -> Score:
        return Score(len(chosen), *chosen.mean(axis=0).tolist())

    by_distance = {each: summed_up(measures[distances == each]) for each in np.unique(distances).tolist()}
    result = replace(summed_up(measures), by_distance=by_distance, unsolvable=unsolvable, cut_short=cut_short)
    if notes := result._left_out():
        warnings.warn(
            " ".join([f"{len(rows):,} of the {len(estimates):,} positions are scored.", *notes]), stacklevel=3
        )
    return result


def _read_labels(distances: Any, optimal: Any, count: int, actions: int) -> tuple[Array, Array]:
    try:
        given = np.asarray(distances)
        moves = np.zeros((count, actions), bool) if optimal is None else np.asarray(optimal, bool)
    except (TypeError, ValueError):
        given = moves = np.zeros(0, object)
    if (
        given.shape != (count,)
        or given.dtype.kind not in "iuf"
        or not ((given >= CUT_SHORT) & (given % 1 == 0)).all()
    ):
        raise OptionError(
            f"distances must be {count:,} whole numbers, one for each position, as distances() gives them."
        )
    if moves.shape != (count, actions):
        raise OptionError(
            f"optimal_moves must have the shape ({count}, {actions}), as optimal_moves() gives them."
        )
    return given.astype(np.int64), moves


def value_targets(judged: Searcher, rows: Array) -> Array:
    """One step of value iteration: the least, over the moves, of its cost and the estimate after it."""
    rules, targets = judged.puzzle.rules, np.full(len(rows), np.inf)
    for part in parts_of(rules, len(rows)):
        edges = rules.edges(rows[part])
        after, going = np.zeros(len(edges.children)), ~rules.at_goal(edges.children)
        after[going] = judged.estimates(edges.children[going])
        np.minimum.at(targets[part], edges.parents, edges.costs + after)
    return np.where(rules.at_goal(rows), 0, targets)
