"""Keeps provers, and so their tables, from one position to the next."""

from collections import OrderedDict

from fewest.solving.options import MethodChoice
from fewest.model.folders import cache_folder
from fewest.model.limits import Limits
from fewest.model.locks import Lock
from fewest.model.progress import Report, ignore
from fewest.model.puzzle import Puzzle
from fewest.solving.searcher import Prover

MOST_PROVERS = 32


class Provers:
    """The provers used lately, as many as fit in the memory budget."""

    def __init__(self, report: Report = ignore) -> None:
        self._report = report
        self._provers: OrderedDict[object, Prover] = OrderedDict()
        self._lock = Lock()

    def get(self, puzzle: Puzzle, method: MethodChoice, limits: Limits) -> Prover:
        if callable(method.heuristic):  # It has no tables to keep, and may not be hashable.
            return Prover(puzzle, method, limits, self._report)
        key = (puzzle, method, limits.memory, limits.threads, limits.on_gpu, limits.scheduler, cache_folder())
        with self._lock:
            prover = self._provers.pop(key, None) or Prover(puzzle, method, limits, self._report)
            # The prover in use may climb to its largest tables, so the others share what that leaves.
            while self._provers and (
                len(self._provers) >= MOST_PROVERS
                or sum(other.ladder.held_bytes for other in self._provers.values())
                > prover.budget - prover.ladder.most_bytes
            ):
                self._provers.popitem(last=False)
            self._provers[key] = prover
            return prover
