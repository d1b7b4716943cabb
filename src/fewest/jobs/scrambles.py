"""Writes a position as moves that make it from the goal."""

import contextlib
import math
import warnings
import zlib
from collections.abc import Callable

import numpy as np

from fewest.engine.suboptimal.upper_bounds import first_solution
from fewest.model.arrays import Array, Path, Position, as_rows, pad_paths
from fewest.model.errors import OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.rules import is_solvable
from fewest.model.search_state import CTRL_C
from fewest.model.traits import Trait
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher

SECONDS, DETOUR, TRIES = 1.0, 3, 30
LONG = 30
"""A solution of so many moves gives nothing away."""


def scrambler_of(searcher: Searcher) -> Callable[[Position], str]:
    return searcher.puzzle.solvers.scrambler(searcher.setup.resources) or _Scrambler(searcher)


class _Scrambler:
    """It undoes a solution that starts with a detour, so that a shortest one cannot be read from it."""

    def __init__(self, searcher: Searcher) -> None:
        self._puzzle, self._rules = searcher.puzzle, (rules := searcher.puzzle.rules)
        self._holding = rules.holding if isinstance(rules, PermutationRules) else None
        self._searcher = Searcher(self._puzzle, SearchOptions(), searcher.setup.limits)
        if Trait.INVERSES not in rules.traits or self._puzzle.solvers.paths_meet:
            raise self._refusal()
        if not self._holding and (rules.random_goals(TRIES, np.random.default_rng(0)) != rules.goal).any():
            raise self._refusal()  # A solution may end at another goal than the one from which a scramble starts.

    def __call__(self, position: Position) -> str:
        rules, notation, row = self._rules, self._puzzle.notation, as_rows([position])
        if not is_solvable(rules, position):
            raise PositionError("No scramble makes this position, since it cannot be solved. Check it.")
        random, path = np.random.default_rng(zlib.crc32(row.tobytes())), self._solution(row)
        direct = len(path)
        for length in range(DETOUR, DETOUR + TRIES * (direct < LONG)):
            detour, rows = Path(), [row]
            while len(detour) < length and len(moves := self._onward(rows)):
                detour += (int(random.choice(moves)),)
                rows.append(rules.play(rows[-1], pad_paths([detour[-1:]]))[0])
            path = detour + (rest := self._solution(rows[-1]))
            if len(path) > direct + 1 and (not rest or rest[0] in self._onward(rows)):
                break
        if self._holding:
            words = self._holding.spell_backward(path)
        else:
            words = notation.spell(rules.goal, self._undone(row, rules.with_free_turns(position, path)))
        text = list(notation.describe_moves(rules.goal, words).values())[-1]
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(PositionError):
            if notation.parse(text) == position:
                return text
        raise self._refusal()

    def _onward(self, rows: list[Array]) -> Array:
        """The moves that neither undo the last nor merge with it."""
        edges, near = self._rules.edges(rows[-1]), rows[-1]
        if len(rows) > 1:
            near = np.concatenate([rows[-2], self._rules.edges(rows[-2]).children])
        return edges.moves[~(edges.children[:, None] == near).all(axis=2).any(axis=1)]

    def _solution(self, rows: Array) -> Path:
        setup = self._searcher.setup
        for seconds in (setup.limits.seconds if setup.limits.is_timed else SECONDS, math.inf):
            state = next(self._searcher.search(rows, setup.limits.changed(seconds, None)))
            if state.stopped_by == CTRL_C:
                raise KeyboardInterrupt
            path = state.solutions[0] if state.solutions else state.unproven
            if path is None:
                solver = self._puzzle.solvers.suboptimal(setup.resources)
                path = first_solution(solver.improve(tuple(rows[0].tolist())), Limits())
            if path is not None:
                return path
        raise self._refusal()

    def _undone(self, rows: Array, path: Path) -> Path:
        moves, back = np.array(self._rules.move_numbers), []
        for move in path:
            before, rows = rows, self._rules.play(rows, pad_paths([(move,)]))[0]
            back.append(int(moves[(self._rules.children(rows)[0][0] == before).all(axis=1).argmax()]))
        return tuple(reversed(back))

    def _refusal(self) -> OptionError:
        return OptionError(
            f"With these options, {self._rules.name} reads no scramble back as its position. Ask for it as text."
        )
