"""Foretells how long the iteration in hand will take, and the next."""

from fewest.model.arrays import join_paths
from fewest.model.kernel import NO_BOUND, Plan
from fewest.model.search_state import SearchState

FIRST_REVISION_SECONDS = 1.0
"""Shorter iterations keep their first guess, and spend no time on a better one."""

REVISED_AFTER = 0.3
"""What is left is sampled again once this share of it is done."""


class Forecast:
    """Sizes come from samples of the tree, or else from the growth so far. The rate is this iteration's own."""

    def __init__(
        self, state: SearchState, plan: Plan | None = None, expected: int = 0, growth: float = 0
    ) -> None:
        self._state, self._plan = state, plan
        self._first_node, self._first_second = state.expanded, state.seconds
        self._nodes, self._next_nodes, self._due = expected, int(expected * growth), 0

    @property
    def spent(self) -> int:
        """The nodes that this iteration has expanded so far."""
        return self._state.expanded - self._first_node

    def revise(self) -> None:
        state = self._state
        if (
            not self._plan
            or not state.pending
            or self.spent < self._due
            or self._seconds < FIRST_REVISION_SECONDS
        ):
            return
        left = self._plan.tree_size(join_paths(state.pending.prefixes), state.lower_bound)
        if left is not None:
            if not self._due and state.pending.next_bound < NO_BOUND:
                self._next_nodes = (
                    self._plan.tree_size(self._plan.prefixes(None), state.pending.next_bound) or 0
                )
            self._nodes = self.spent + left
            self._due = self.spent + int(REVISED_AFTER * max(left, 0.1 * self.spent))

    @property
    def seconds_left(self) -> float | None:
        return self._seconds_for(self._nodes - self.spent)

    @property
    def next_seconds(self) -> float | None:
        return self._seconds_for(self._next_nodes)

    @property
    def _seconds(self) -> float:
        return self._state.seconds - self._first_second

    def _seconds_for(self, nodes: int) -> float | None:
        return self._seconds * nodes / self.spent if nodes > 0 and self.spent else None
