"""Keeps searchers, and so their tables, from one position to the next."""

from collections import OrderedDict

from fewest.model.folders import cache_folder
from fewest.model.limits import Limits
from fewest.model.locks import Lock
from fewest.model.progress import Report, ignore
from fewest.model.puzzle import Puzzle
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher

MOST_SEARCHERS = 32


class SearcherCache:
    """The searchers used lately, as many as fit in the memory budget."""

    def __init__(self, report: Report = ignore) -> None:
        self._report = report
        self._searchers: OrderedDict[object, Searcher] = OrderedDict()
        self._lock = Lock()

    def get(self, puzzle: Puzzle, method: SearchOptions, limits: Limits) -> Searcher:
        if callable(method.heuristic):  # It has no tables to keep, and may not be hashable.
            return Searcher(puzzle, method, limits, self._report)
        key = (puzzle, method, limits.memory, limits.threads, limits.on_gpu, limits.scheduler, cache_folder())
        with self._lock:
            searcher = self._searchers.pop(key, None) or Searcher(puzzle, method, limits, self._report)
            # The searcher in use may climb to its largest tables, so the others share what that leaves.
            while self._searchers and (
                len(self._searchers) >= MOST_SEARCHERS
                or sum(other.tiers.held_bytes for other in self._searchers.values())
                > searcher.budget - searcher.tiers.most_bytes
            ):
                self._searchers.popitem(last=False)
            self._searchers[key] = searcher
            return searcher
