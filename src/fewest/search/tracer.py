"""Notes down what a search does, while it does it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

MOST_KEPT = 120
"""The first nodes are kept for a picture. The others go once the search has no more use for them."""

Fate = Literal["open", "closed", "goal", "cut off", "replaced"]


@dataclass(slots=True, eq=False)
class Iteration:
    bound: float
    expanded: int = 0
    cut_off: int = 0


@dataclass(slots=True, eq=False)
class Node:
    """`f` is what the search orders or bounds its nodes by. A node is *replaced* if its state is reached more
    cheaply while it waits."""

    state: Any
    parent: "Node | None"
    g: float
    h: float
    f: float
    rank: Any = None  # Of the nodes in an open list, the least is next.
    fate: Fate = "open"
    number: int | None = None  # Its place in the order of expansion.
    iteration: Iteration | None = None
    position: Any = None  # For the user of the trace to fill in.


class Tracer:
    def __init__(self) -> None:
        self.kept: list[Node] = []
        self.iterations: list[Iteration] = []
        self.rows = self.made = self.rows_kept = self.depth = 0
        self._waiting: dict[Hashable, Node] = {}

    @property
    def waiting(self) -> list[Node]:
        return sorted(self._waiting.values(), key=lambda node: node.rank)

    def begin(self, bound: float) -> None:
        self.iterations.append(Iteration(bound))

    def make(self, state: Any, parent: Node | None, g: float, h: float, f: float) -> Node:
        node = Node(state, parent, g, h, f)
        self.made += 1
        if self.iterations:
            node.iteration = self.iterations[-1]
        if self.made <= MOST_KEPT:
            self.kept.append(node)
            self.rows_kept = self.rows
        return node

    def wait(self, key: Hashable, node: Node, rank: Any) -> None:
        if key in self._waiting:
            self._waiting[key].fate = "replaced"
        self._waiting[key], node.rank = node, rank

    def take(self, key: Hashable) -> Node:
        return self.close(self._waiting.pop(key))

    def close(self, node: Node) -> Node:
        node.fate, node.number = "closed", self.rows
        self.rows += 1
        if node.iteration:
            node.iteration.expanded += 1
        return node

    def cut_off(self, node: Node) -> None:
        node.fate = "cut off"
        if node.iteration:
            node.iteration.cut_off += 1

    def reach_goal(self, node: Node) -> Node:
        node.fate = "goal"
        if node.iteration:
            node.iteration.expanded -= 1
        return node

    def row(self, node: Node, position: Any, move: str | None) -> dict[str, Any]:
        row = {
            "position": position,
            "parent": node.parent and node.parent.number,
            "move": move,
            "g": node.g,
            "h": node.h,
            "f": node.f,
            "open": len(self._waiting) + self.depth,
        }
        if node.iteration:
            row["bound"] = node.iteration.bound
        return row
