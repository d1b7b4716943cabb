"""A textbook search of a puzzle, node by node."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fewest.model.arrays import Position, as_rows
from fewest.model.errors import OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.option_names import plain_name
from fewest.model.puzzle import Puzzle
from fewest.model.query import ONE_SOLUTION
from fewest.model.rules import is_solvable, move_between, position_after, require_one_start
from fewest.model.search_state import SearchState
from fewest.model.solution import Solution
from fewest.render.tree import TreePicture
from fewest.search.run import Ties, read_ties
from fewest.search.tracer import MOST_KEPT, Node, Tracer
from fewest.solving.options import HeuristicChoice, SearchOptions
from fewest.solving.searcher import Searcher


class Trace:
    """A search to watch. Iterating runs it, and gives a dictionary for each node that is expanded, then for the goal.

    A row has `position`, `parent` (the number of its row, from 0), `move`, `g`, `h`, `f`, and `open`, the number of
    nodes that wait after it. In a search with iterations it also has their `bound`. A notebook draws the tree.

    >>> import fewest
    >>> list(fewest.Solver("2x2").trace("1 2/0 3"))[-1]
    {'position': '1 2/3 0', 'parent': 0, 'move': '3', 'g': 1, 'h': 0, 'f': 1, 'open': 1}
    """

    def __init__(self, search: "TracedSearch") -> None:
        self._start = search.anew

    def __iter__(self) -> Iterator[dict[str, Any]]:
        search = self._start()
        yield from (search.row(node) for node in search.nodes())
        if search.solution.moves is None:
            warnings.warn(f"The trace ends without the goal. {search.solution.message}", stacklevel=2)

    def to_svg(self) -> str:
        """Draw the tree of the search, or the first part of a large one.

        Returns:
            The text of an SVG file.

        Raises:
            OptionError: The picture would be too large.

        >>> import fewest
        >>> fewest.Solver("2x2").trace("1 2/0 3").to_svg()[:4]
        '<svg'
        """
        return self._picture().to_svg()

    def to_dot(self) -> str:
        """Describe the same tree for Graphviz.

        Returns:
            The text of a DOT file.

        >>> import fewest
        >>> fewest.Solver("2x2").trace("1 2/0 3").to_dot()[:7]
        'digraph'
        """
        return self._picture().to_dot()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _picture(self) -> TreePicture:
        search = self._start()
        for _ in search.nodes():
            if search.tracer.made > MOST_KEPT:
                break
        return search.picture()


class TracedSearch:
    """One run of a trace."""

    def __init__(self, searcher: Searcher, position: Position, limits: Limits, ties: Ties) -> None:
        self._searcher, self._position, self._limits, self._ties = searcher, position, limits, ties
        self.tracer, self._state, self._row = Tracer(), SearchState(), as_rows([position])[0]
        self._rules, self._notation = searcher.puzzle.rules, searcher.puzzle.notation
        # Where pieces are alike, a state forgets which is which, and the reader should not have to.
        self._states_are_positions = self._rules.graph(self._row) is self._rules

    @classmethod
    def of(
        cls,
        puzzle: Puzzle,
        position: Position,
        algorithm: str | None,
        heuristic: HeuristicChoice,
        limits: Limits,
        ties: Ties,
    ) -> "TracedSearch":
        options = replace(SearchOptions.read(algorithm or "astar", heuristic), is_traced=True)
        if options.algorithm.kind in ("beam", "subgoals"):
            raise OptionError(
                f"{options.algorithm.kind} does not expand one node at a time. Trace another algorithm."
            )
        require_one_start(puzzle.rules, "A trace has one start, and free turns give several.")
        read_ties(ties)
        if not is_solvable(puzzle.rules, position):
            raise PositionError(puzzle.rules.why_unsolvable(position))
        searcher = Searcher(puzzle, options, replace(limits, on_gpu=False, scheduler=None))
        return cls(searcher, position, limits, ties)

    def anew(self) -> "TracedSearch":
        return TracedSearch(self._searcher, self._position, self._limits, self._ties)

    @property
    def solution(self) -> Solution:
        return self._searcher.solution(self._position, self._state, ONE_SOLUTION)

    def nodes(self) -> Iterator[Node]:
        key = str if plain_name(self._ties) == "alphabetical" else self._ties
        ties = (lambda state: key(self._notation.format(tuple(state)))) if callable(key) else key
        return self._searcher.trace(self._row, self._state, self._limits, self.tracer, ties)

    def row(self, node: Node) -> dict[str, Any]:
        position, move = self.place(node)
        return self.tracer.row(node, self._notation.format(position), move)

    def place(self, node: Node) -> tuple[Position, str | None]:
        """A node's position, and the name of the move that led to it."""
        if node.position is None and (parent := node.parent):
            rules, before = self._rules, self.place(parent)[0]
            path = (move_between(rules, parent.state, node.state),)
            after = tuple(node.state) if self._states_are_positions else position_after(rules, before, path)
            node.position = after, self._notation.spell(before, path)[0]
        return node.position or (self._position, None)

    def picture(self) -> TreePicture:
        setup = self._searcher.setup
        method = [setup.options.algorithm.name, *([setup.heuristic.name] if setup.heuristic else [])]
        return TreePicture(self.tracer, self.place, self._notation, " with ".join(method))
