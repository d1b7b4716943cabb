"""How far to raise a bound where raising it by 1 would add hardly any nodes (after Sarkar and others, 1991)."""

import math

GROWTH = 3.0
"""Each pass should take about this many times the nodes of the last."""


class Stride:
    def __init__(self, least: int = 1) -> None:
        self._least, self._step, self._nodes = least, float(least), 0

    def after(self, nodes: int) -> int:
        """The step that follows a pass of so many nodes. It is a multiple of the least."""
        if self._nodes:
            gain = math.log(max(nodes / self._nodes, 1.01))
            self._step = max(self._step * min(max(math.log(GROWTH) / gain, 0.5), 2), self._least)
        self._nodes = nodes
        return self._least * round(self._step / self._least)

    def forget(self) -> None:
        """The tables have changed, so the next pass does not compare with the last."""
        self._nodes = 0
