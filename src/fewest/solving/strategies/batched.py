"""Searches that ask their heuristic about many positions at once."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier.beam import beam
from fewest.engine.frontier.tree import Guide, Tree
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import Limits
from fewest.model.query import Query
from fewest.model.search_state import SearchState
from fewest.solving.strategies.strategy import Strategy

DEFAULT_WIDTH = 1000


class Batched(Strategy):
    engine = "batched"

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        from fewest.engine.frontier.best_first import best_first  # It imports Numba.

        setup, heuristic, algorithm = self._setup, self._setup.heuristic, self._setup.options.algorithm
        assert heuristic
        guide = Guide(setup.batch_estimator(), heuristic.admissible, heuristic.batch_size)
        rules, clock = setup.puzzle.rules, Clock(state, limits.seconds)
        if by_action := heuristic.action_function:
            if rules.graph(row) is not rules:
                raise OptionError(
                    "This search does not tell like pieces apart, so it needs a model of positions."
                )
            actions = partial(np.searchsorted, rules.move_numbers)
            guide = guide._replace(
                of_moves=lambda rows, edges: by_action(rows)[edges.parents, actions(edges.moves)],
                adds_up=heuristic.is_policy,
            )
        tree = Tree(rules.graph(row), guide, row, clock, setup.spare_bytes)
        state.heuristic = heuristic.name
        state.lower_bound = setup.puzzle.solvers.lower_bound(tuple(row.tolist()))
        try:
            if algorithm.kind == "beam":
                beam(tree, int(algorithm.parameter or DEFAULT_WIDTH), not rules.has_costs)
            else:
                for _ in best_first(tree, algorithm.weight, is_greedy=algorithm.kind == "greedy"):
                    if state.within > 1 and state.is_near_enough:
                        break
            state.finished |= state.unproven is not None
            state.stopped_by = "The end of the search"
        except LimitError as limit:
            state.stopped_by = limit.args[0]
        finally:
            clock.count()
        if state.best is not None and state.best < state.lower_bound:
            raise OptionError(
                f"The heuristic {state.heuristic} is declared admissible, but it claims {state.lower_bound} moves "
                f"where {state.best} are enough. Leave out admissible."
            )
        state.settle()
