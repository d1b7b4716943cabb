"""The one place where a strategy is picked."""

from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.solving.setup import Setup
from fewest.solving.strategies.batched import Batched
from fewest.solving.strategies.both_ends import WithoutTables
from fewest.solving.strategies.frontier import ByCosts, ByFormula, ByLayers
from fewest.solving.strategies.ida import TextbookIda, TunedIda
from fewest.solving.strategies.many_starts import ManyStarts
from fewest.solving.strategies.plain import PlainSearch
from fewest.solving.strategies.strategy import Strategy
from fewest.solving.strategies.suboptimal import OnlyBounds, Suboptimal


def choose_strategy(setup: Setup) -> Strategy:
    strategy = _from_one_start(setup)
    return ManyStarts(setup, strategy) if setup.puzzle.rules.has_free_turns else strategy


def _from_one_start(setup: Setup) -> Strategy:
    kind, heuristic = setup.options.algorithm.kind, setup.heuristic
    paths_meet = setup.puzzle.solvers.paths_meet
    if kind == "idastar" and heuristic and heuristic.table_sets and not paths_meet:
        return TunedIda(setup) if heuristic.is_tuned else TextbookIda(setup)
    if setup.limits.on_gpu or setup.limits.scheduler is not None:
        if paths_meet:
            raise OptionError(
                f"The search of {setup.puzzle.rules.name} remembers its states, which neither a GPU nor a cluster "
                f"can do. Leave out {option('device' if setup.limits.on_gpu else 'scheduler')}."
            )
        raise OptionError(
            "A GPU or a cluster runs only IDA* with a compiled heuristic. Leave out one or the other."
        )
    if kind == "idastar" and heuristic and paths_meet:
        return (
            ByLayers(setup)
            if heuristic.has_layers
            else ByFormula(setup)
            if heuristic.only_bounds
            else ByCosts(setup)
        )
    if kind == "idastar" and heuristic and heuristic.is_tuned:
        return OnlyBounds(setup) if heuristic.only_bounds else WithoutTables(setup)
    if kind == "beam" or (kind != "idastar" and heuristic and heuristic.batch_function):
        return Batched(setup)
    return Suboptimal(setup) if kind == "subgoals" else PlainSearch(setup)
