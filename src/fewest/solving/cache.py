"""Keeps searchers, and so their tables, from one position to the next."""

from collections import OrderedDict

from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.folders import cache_folder
from fewest.system.locks import Lock

MOST_SEARCHERS = 32


class SearcherCache:
    """The searchers used lately, as many as fit in the memory budget."""

    def __init__(self) -> None:
        self._searchers: OrderedDict[object, Searcher] = OrderedDict()
        self._lock = Lock()

    def get(self, puzzle: Puzzle, options: SearchOptions, limits: Limits) -> Searcher:
        if callable(options.heuristic):  # It has no tables to keep, and may not be hashable.
            return Searcher(puzzle, options, limits)
        key = (
            puzzle,
            options,
            limits.memory,
            limits.threads,
            limits.on_gpu,
            limits.scheduler,
            cache_folder(),
        )
        with self._lock:
            searcher = self._searchers.pop(key, None) or Searcher(puzzle, options, limits)
            # The searcher in use may come to need its largest tables, so the others share what that leaves.
            while self._searchers and (
                len(self._searchers) >= MOST_SEARCHERS
                or sum(other.setup.tiers.held_bytes for other in self._searchers.values())
                > searcher.setup.budget - searcher.setup.tiers.most_bytes
            ):
                self._searchers.popitem(last=False)
            self._searchers[key] = searcher
            return searcher


recent = SearcherCache()
"""For the calls from Python that have no searcher of their own."""
