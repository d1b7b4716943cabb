"""The one door: a position and options go in, and a `Solution` comes out."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fewest.jobs.census import Census
from fewest.jobs.check import Check, best_moves, check_moves
from fewest.jobs.generate import generate_rows
from fewest.model.arrays import Array, as_rows
from fewest.model.errors import OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.solution import Solution
from fewest.puzzles.catalog import PuzzleChoice, PuzzleName
from fewest.solving.cache import SearcherCache
from fewest.solving.options import HeuristicChoice, SearchOptions
from fewest.solving.searcher import Searcher

_recent = SearcherCache()


class Solver:
    """Solves positions of one puzzle. It loads its tables once, and threads may share it.

    `time_limit` is in seconds of search for each position. `memory` is bytes, or text such as `"2GB"`.
    `heuristic` is a name, or your own function of a flat tuple. Results of the latter are `bounded`, unless
    you vouch for it by setting its attribute `admissible` to True. `device` is `"cpu"` or `"gpu"`. `scheduler` is the
    address of a Dask scheduler, or a `distributed.Client`.

    >>> Solver("3x3").solve("1 2 3/4 0 6/7 5 8").moves
    ['5', '8']
    """

    def __init__(
        self,
        puzzle: PuzzleName,
        *,
        goal: object = None,
        metric: str | None = None,
        moves: str | Sequence[str] | None = None,
        face_order: str | None = None,
        algorithm: str | None = None,
        heuristic: HeuristicChoice = None,
        time_limit: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
        device: str | None = None,
        scheduler: Any = None,
    ) -> None:
        self._limits = Limits.read(time_limit, memory, threads, device, scheduler)
        chosen = PuzzleChoice(puzzle, goal, metric, moves, face_order).named()
        self._recipe = (chosen, SearchOptions.read(algorithm, heuristic), self._limits)
        self._searcher = Searcher(*self._recipe)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the options alone, and keeps the tables that it loads for them."""
        return _unpickle, self._recipe

    def solve(self, position: object, *, all_solutions: bool = False) -> Solution:
        """A shortest solution, and with `all_solutions` every one. Give text, nested lists or an array."""
        (solution,) = self._searcher.solve(
            [self._searcher.puzzle.parse(position)], self._limits, all_solutions
        )
        return solution

    def best_moves(self, position: object) -> list[str] | None:
        """Every move that starts a shortest solution, or None if the time limit leaves that open.

        >>> Solver("3x3").best_moves("1 2 3/4 0 6/7 5 8")
        ['5']
        """
        return best_moves(self._searcher, self._searcher.puzzle.parse(position), self._limits)

    def check(
        self, position: object, moves: str | Iterable[object], *, directions: str | None = None
    ) -> Check:
        """Whether the moves solve the position, and where they lost ground.

        `directions` says whose motion U, L, R and D name on a board: `"tile"` or `"blank"`.

        >>> Solver("3x3").check("1 2 3/4 0 6/7 5 8", "2 2 5 8").lost_ground
        [LostGround(number=1, move='2', lost=2)]
        """
        text = (
            " ".join(map(str, moves))
            if isinstance(moves, Iterable) and not isinstance(moves, str)
            else str(moves)
        )
        return check_moves(
            self._searcher, self._searcher.puzzle.parse(position), text, directions, self._limits
        )

    def generate(self, count: int = 1, *, distance: int | None = None, seed: int | None = None) -> Array:
        """Rows of uniformly random solvable positions, or of distinct ones at exactly `distance`.

        Raises `TimeoutError` if finding one more takes longer than the time limit, or else a minute.

        >>> solver = Solver("3x3")
        >>> solver.distances(solver.generate(3, distance=20, seed=1)).tolist()
        [20, 20, 20]
        """
        parts = generate_rows(self._searcher, count, distance, seed, self._limits)
        return np.concatenate([as_rows([self._searcher.puzzle.goal])[:0], *parts])

    def format(self, position: object) -> str:
        """A position as the commands print it."""
        return self._searcher.puzzle.format(self._searcher.puzzle.parse(position))

    def census(self, max_depth: int | None = None) -> list[int]:
        """How many positions lie at each distance from the goal.

        >>> Solver("pancake:4").census()
        [1, 3, 6, 11, 3]
        """
        census = Census(self._searcher.puzzle, max_depth, self._limits)
        counts = list(census)
        if census.ran_out_of_memory:
            raise OptionError(
                f"Depth {len(counts)} does not fit in the memory allowed. Give more, or a lower max_depth."
            )
        return counts

    def estimate(self, position: object) -> float:
        """The heuristic's value. Tables hold none for an unsolvable position, and give infinity.

        >>> Solver("3x3", heuristic="manhattan").estimate("8 6 7/2 5 4/3 0 1")
        21
        """
        return self._searcher.estimate(self._searcher.puzzle.parse(position))

    def distances(self, positions: Any) -> Array:
        """The proven distance of each row: -1 where it is unsolvable, -2 where the time limit came first."""
        if isinstance(positions, str | bytes) or not isinstance(positions, Iterable):
            raise PositionError("Give a list or an array of positions, one in each row.")
        rows = np.array(positions, ndmin=1, copy=None) if hasattr(positions, "__array__") else list(positions)
        return self._searcher.distances(self._searcher.puzzle.parse_rows(rows), self._limits)


def _unpickle(puzzle: Puzzle, method: SearchOptions, limits: Limits) -> Solver:
    solver = Solver.__new__(Solver)
    solver._recipe, solver._limits, solver._searcher = (
        (puzzle, method, limits),
        limits,
        _recent.get(puzzle, method, limits),
    )
    return solver


def solve(
    position: object,
    *,
    puzzle: PuzzleName | None = None,
    goal: object = None,
    metric: str | None = None,
    moves: str | Sequence[str] | None = None,
    face_order: str | None = None,
    algorithm: str | None = None,
    heuristic: HeuristicChoice = None,
    all_solutions: bool = False,
    time_limit: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    device: str | None = None,
    scheduler: Any = None,
) -> Solution:
    """A shortest solution of one position. The options are those of `Solver`.

    Without `puzzle`, it is read off the position. Tables stay loaded for the next call.

    >>> solve("8 6 7/2 5 4/3 0 1").length
    31
    """
    limits = Limits.read(time_limit, memory, threads, device, scheduler)
    chosen, parsed = PuzzleChoice(puzzle, goal, metric, moves, face_order).read(position)
    method = SearchOptions.read(algorithm, heuristic)
    (solution,) = _recent.get(chosen, method, limits).solve([parsed], limits, all_solutions)
    return solution
