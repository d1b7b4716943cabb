"""The one place where a strategy is picked."""

from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.model.table_sets import Heuristic
from fewest.solving.setup import Setup
from fewest.solving.strategies.batched import Batched
from fewest.solving.strategies.both_ends import WithoutTables
from fewest.solving.strategies.frontier import ByBothEnds, ByCosts, ByFormula, ByLayers, ByPlainSearch
from fewest.solving.strategies.ida import CostIda, TextbookIda, TunedIda
from fewest.solving.strategies.many_starts import ManyStarts
from fewest.solving.strategies.plain import MOST_CELLS, PlainSearch
from fewest.solving.strategies.steps import BySteps, Search
from fewest.solving.strategies.strategy import Strategy
from fewest.solving.strategies.suboptimal import OnlyBounds, Suboptimal

_REMEMBERING = {"layers": ByLayers, "both-ends": ByBothEnds, "none": ByFormula}


def choose_strategy(setup: Setup, search_stage: Search) -> Strategy:
    strategy = BySteps(setup, search_stage) if setup.options.steps else _from_one_start(setup)
    if (setup.limits.on_gpu or setup.limits.scheduler is not None) and not isinstance(strategy, TextbookIda):
        raise OptionError(
            "A GPU or a cluster runs only IDA* with a compiled heuristic. Leave out one or the other."
        )
    return ManyStarts(setup, strategy) if setup.puzzle.rules.has_free_turns else strategy


def _from_one_start(setup: Setup) -> Strategy:
    kind, heuristic, limits = setup.options.algorithm.kind, setup.heuristic, setup.limits
    if (limits.on_gpu or limits.scheduler is not None) and not setup.puzzle.solvers.runs_anywhere:
        raise OptionError(
            "Neither a GPU nor a cluster can yet remember states, or make moves that have costs or conditions or go "
            f"one way. Leave out {option('device' if limits.on_gpu else 'scheduler')}."
        )
    if kind == "idastar" and heuristic:
        return _default(setup, heuristic)
    if kind == "beam" or (heuristic and heuristic.batch_function):
        if kind in ("weighted-idastar", "rbfs"):
            raise OptionError(
                f"{kind} judges one position at a time. With a BatchHeuristic, use astar or beam."
            )
        return Batched(setup)
    return Suboptimal(setup) if kind == "subgoals" else PlainSearch(setup)


def _default(setup: Setup, heuristic: Heuristic) -> Strategy:
    puzzle = setup.puzzle
    if puzzle.solvers.paths_meet:
        is_plain = (
            not (heuristic.table_sets or heuristic.batch_function) and len(puzzle.rules.goal) <= MOST_CELLS
        )
        return _REMEMBERING.get(heuristic.search or "", ByPlainSearch if is_plain else ByCosts)(setup)
    if heuristic.table_sets:
        return (
            CostIda
            if puzzle.shows_cost and puzzle.rules.has_costs
            else TunedIda
            if heuristic.is_tuned
            else TextbookIda
        )(setup)
    if heuristic.is_tuned:
        return OnlyBounds(setup) if heuristic.search == "none" else WithoutTables(setup)
    return PlainSearch(setup)
