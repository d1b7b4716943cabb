"""Finds every move that starts a shortest solution."""

import itertools

import numpy as np

from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import PositionError
from fewest.model.limits import Limits
from fewest.model.progress import Finished, report
from fewest.model.rules import Rules, require_one_start
from fewest.model.walks import parts_of
from fewest.solving.searcher import CUT_SHORT, UNSOLVABLE, Searcher


def check_first_moves(rules: Rules) -> None:
    require_one_start(rules, "The best first move depends on the free turn before it.")


def label(searcher: Searcher, rows: Array, limits: Limits) -> tuple[Array, Array]:
    """Each row's distance, and which of its actions are optimal. Where a limit leaves either open, it has none."""
    rules = searcher.puzzle.rules
    check_first_moves(rules)
    distances, optimal = np.empty(len(rows), np.int64), np.empty((len(rows), len(rules.move_numbers)), bool)
    for part in parts_of(rules, len(rows)):
        measured = searcher.measure(rows[part], limits)
        distances[part], optimal[part] = judge_actions(searcher, rows[part], *measured, limits)
        report(Finished(min(part.stop, len(rows)), len(rows)))
    return distances, optimal


def judge_actions(
    searcher: Searcher, rows: Array, distances: Array, first_moves: Array, limits: Limits
) -> tuple[Array, Array]:
    """As `label`, given each row's distance and one optimal move.

    No child is nearer than its parent by more than its move costs, so one iteration settles each.
    """
    rules = searcher.puzzle.rules
    going = np.flatnonzero((distances >= 0) & ~rules.at_goal(rows))
    edges = rules.as_hinted(rules.edges(rows[going]))
    optimal = np.zeros((len(rows), len(rules.move_numbers)), bool)
    parents, actions = going[edges.parents], np.searchsorted(rules.move_numbers, edges.moves)
    wanted, is_known = distances[parents] - edges.costs, edges.moves == first_moves[parents]
    asked = np.flatnonzero(~is_known & (wanted >= 0))
    found = searcher.measure(edges.children[asked], limits, least=wanted[asked], longest=wanted[asked])[0]
    optimal[parents, actions] = is_known
    optimal[parents[asked], actions[asked]] = found == wanted[asked]
    distances = distances.copy()
    distances[parents[asked[found == CUT_SHORT]]] = CUT_SHORT
    return distances, optimal & (distances >= 0)[:, None]


def best_moves(searcher: Searcher, position: Position, limits: Limits) -> list[str] | None:
    """The optimal moves by name, or None if the limit leaves them open."""
    puzzle, rows = searcher.puzzle, as_rows([position])
    check_first_moves(puzzle.rules)
    (distance,), (optimal,) = judge_actions(searcher, rows, *searcher.measure(rows, limits), limits)
    if distance == UNSOLVABLE:
        raise PositionError(puzzle.rules.why_unsolvable(position))
    moves = itertools.compress(puzzle.rules.move_numbers, optimal)
    return None if distance == CUT_SHORT else [puzzle.notation.spell(position, (move,))[0] for move in moves]
