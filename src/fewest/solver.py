"""The Python interface: a position and options go in, and a `Solution` comes out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from typing import Any

from fewest.files.records import Record
from fewest.jobs.batch import parse_record, solve_rows
from fewest.jobs.census import count_positions
from fewest.jobs.check import Check, check_moves
from fewest.jobs.optimal_moves import best_moves
from fewest.jobs.scrambles import scrambler_of
from fewest.jobs.trace import Trace, TracedSearch
from fewest.model.arrays import Position
from fewest.model.errors import OptionError, briefly
from fewest.model.limits import Limits
from fewest.model.moves import as_text
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query, read_query
from fewest.model.solution import Solution
from fewest.puzzles.catalog import PuzzleChoice, PuzzleName
from fewest.puzzles.rows import one_by_one, or_as_text
from fewest.puzzles.steps import last_goal
from fewest.render.progress import Progress, checked_progress, counted, showing
from fewest.search.run import Ties
from fewest.solving.cache import recent
from fewest.solving.options import HeuristicChoice, SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.limits import read_limits
from fewest.workbench import Workbench

_REMADE = ("_searcher", "_scrambler", "_counter")


class Solver(Workbench):
    """Solves positions of one puzzle.

    It loads its tables once, and threads may share it. Sent to another process, it loads them there.

    A position may be text, nested lists or an array. For a twisty puzzle it may also be a scramble, as text or
    as a list of moves.

    Args:
        puzzle: A board's shape such as `"4x4"`, `"3x3x3"` for Rubik's Cube, another built-in name such as
            `"pancake:10"` or `"rush-hour"`, the path of a definition file, what `define` returned, or a `StateSpace`.
        goal: A position, in which `?` stands for anything. For a board it may also be `"blank-last"` (the default),
            `"blank-first"`, `"snail"`, `"first-row"` or `"fringe"`. For the cube it may be a step such as
            `"cross"` or `"dr:any"`, or a target pattern of twips.
        metric: What counts as one move. On a twisty puzzle it is `"half-turn"` (the default) or `"quarter-turn"`,
            and on the cube also `"slice-turn"`. On a board it is `"single-tile"` (the default) or `"multi-tile"`.
        moves: The only moves that a solution may use, each with its powers, as in `"R,U,M"` or `["R", "U"]`.
        free: Turns of the cube that cost nothing before and after a solution, as in `"U"`.
        face_order: The order of the cube's faces, if not `"URFDLB"`, in the stickers that are read and given out.
        costs: `"tile"`, for a board on which sliding a tile costs its number; or what some moves cost, as in
            `"R=2,U2=3"` or `{"R": 2}`. Solutions are then the cheapest, and distances are costs.
        bandage: Pieces of the 3x3x3 that are glued together, as in `"UF+UFR, R+FR"`.
        steps: Goals to solve in turn, each keeping the last, as in `"eo:any,dr,htr,solved"`. It gives the shortest
            total that is found in `time_limit`, by default 2 s. `check` then splits the moves into these steps.
        niss: Whether a step may be made on the inverse, wholly or in part.
        algorithm: The name of a search, if not the default `"idastar"`, as in `"beam:1000"`.
        heuristic: The name of a heuristic, a `BatchHeuristic`, or your own function of a flat tuple. The latter's
            results are `bounded`, unless you vouch for it by setting its attribute `admissible` to True.
        time_limit: Seconds of search for each position. By default only large boards have one, of 10.
        memory: Bytes for the whole process, or text such as `"2GB"`. The default is half of what is available.
        threads: How many threads search and build tables. The default is one for each core.
        device: `"cpu"` (the default) or `"gpu"`.
        scheduler: The address of a Dask scheduler, or a `distributed.Client`, to search on a cluster.
        progress: True shows a bar on standard error. A function is given each `Preparing`, `Searching` and
            `Finished` event, and may stop the work by raising `KeyboardInterrupt`.

    Raises:
        OptionError: An option cannot be used, or does not suit the puzzle.
        DefinitionError: The definition file holds no usable puzzle.
        FileError: The definition file cannot be opened.

    >>> Solver("3x3", goal="snail", time_limit=5)
    Solver('3x3', goal='snail', time_limit=5)
    """

    def __init__(
        self,
        puzzle: PuzzleName,
        *,
        goal: object = None,
        metric: str | None = None,
        moves: str | Sequence[str] | None = None,
        free: str | Sequence[str] | None = None,
        face_order: str | None = None,
        costs: str | Mapping[Any, int] | None = None,
        bandage: str | Sequence[str] | None = None,
        steps: str | Sequence[str] | None = None,
        niss: bool = False,
        algorithm: str | None = None,
        heuristic: HeuristicChoice = None,
        time_limit: float | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
        device: str | None = None,
        scheduler: Any = None,
        progress: Progress = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name not in ("self", "puzzle")}
        self._limits = read_limits(time_limit, memory, threads, device, scheduler)
        self._progress = checked_progress(progress)

        def choose(goal: object) -> tuple[PuzzleChoice, Puzzle]:
            choice = PuzzleChoice(puzzle, goal, metric, moves, face_order, free, costs=costs, bandage=bandage)
            return choice if choice.reader else PuzzleChoice(), choice.named()

        self._options = SearchOptions.read(algorithm, heuristic, steps, niss)
        self._choice, self._puzzle = or_as_text(choose, last_goal(self._options.steps, goal))
        self._searcher, self._algorithm = Searcher(self._puzzle, self._options, self._limits), algorithm
        shown = [
            f"{name}={briefly(value)}"
            for name, value in given.items()
            if value is not None and value is not False
        ]
        self._repr = f"Solver({', '.join([briefly(puzzle), *shown])})"

    def __repr__(self) -> str:
        return self._repr

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _REMADE}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A process pool sends the solver with every task, so the process keeps the tables that it loads."""
        vars(self).update(state)
        self._searcher = recent.get(self._puzzle, self._options, self._limits)

    def solve(
        self,
        position: object,
        *,
        all_solutions: bool = False,
        slack: int | None = None,
        max_solutions: int | None = None,
        within: float | None = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Solution:
        """Find a shortest solution of one position.

        Args:
            position: The position to solve.
            all_solutions: Whether to list every shortest solution in `Solution.solutions`.
            slack: List those of up to this many moves more as well, the shortest first.
            max_solutions: List no more than this. With `slack` the default is 10,000.
            within: Stop as soon as the solution is proven to be at most so many times the shortest, as in 1.1.
            time_limit: Seconds of search for this call, in place of the solver's own limit.
            threads: Likewise, the threads that search.

        Returns:
            What is known. Its `status` says whether the moves are proven shortest.

        Raises:
            PositionError: The position cannot be read. One that merely has no solution is `unsolvable`.
            OptionError: A limit cannot be used, or the algorithm cannot list all solutions.
            Interrupted: Ctrl-C came. The exception holds the best solution so far.

        >>> Solver("3x3").solve("1 2 3/4 0 6/7 5 8", time_limit=2).moves
        ['5', '8']
        """
        limits = self._limits.changed(time_limit, threads)
        return _solve_one(
            *self._read(position),
            limits,
            read_query(all_solutions, slack, max_solutions, within),
            self._progress,
        )

    def solve_many(
        self,
        positions: Iterable[object],
        *,
        all_solutions: bool = False,
        slack: int | None = None,
        max_solutions: int | None = None,
        within: float | None = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Iterator[Solution]:
        """Solve many positions, far more quickly than one call of `solve` for each.

        Args:
            positions: Any iterable of positions, even an endless one. It is read only somewhat ahead.
            all_solutions, slack, max_solutions, within: As for `solve`.
            time_limit: Seconds of search for each position, in place of the solver's own limit.
            threads: As for `solve`.

        Returns:
            An iterator of the solutions, in order. A position that cannot be read gives an `invalid` one.

        Raises:
            PositionError: `positions` is not an iterable of positions.
            OptionError: As for `solve`.
            Interrupted: Ctrl-C came. The exception holds what is known of the next position.

        >>> [each.length for each in Solver("2x2").solve_many(["1 2/0 3", "0 2/1 3", "1 1/1 1"])]
        [1, 2, None]
        """
        positions = one_by_one(positions)
        limits = self._limits.changed(time_limit, threads)
        query = read_query(all_solutions, slack, max_solutions, within)

        def read(position: object) -> tuple[Puzzle, Position]:
            searcher, parsed = self._read(position)
            return searcher.puzzle, parsed

        rows = (parse_record(Record("", given), "", read) for given in positions)
        solved = solve_rows(rows, self._searcher_for, limits, query, strict=True, at_first=1)
        total = len(positions) if isinstance(positions, Sized) else None
        return counted((solution for _, solution in solved), total, self._progress)

    def best_moves(
        self, position: object, *, time_limit: float | None = None, threads: int | None = None
    ) -> list[str] | None:
        """Find every move that starts a shortest solution, for a hint or to train a policy.

        Args:
            position: The position to move from.
            time_limit: Seconds for each search, of the position and of each of its successors.
            threads: As for `solve`.

        Returns:
            The moves, which are none at the goal; or None if the time limit came first.

        Raises:
            PositionError: The position cannot be read, or is unsolvable.
            OptionError: The algorithm or the heuristic proves nothing.

        >>> Solver("3x3").best_moves("1 2 3/4 0 6/7 5 8")
        ['5']
        """
        with showing(self._progress):
            return best_moves(*self._read(position), self._limits.changed(time_limit, threads))

    def check(
        self,
        position: object,
        moves: str | Iterable[object],
        *,
        directions: str | None = None,
        niss: bool = False,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Check:
        """Tell whether moves solve a position, and where they lost ground.

        Args:
            position: The position that the moves start from.
            moves: Text, or a list of moves. On a board they are the tiles that slide, or directions.
            directions: Whose motion U, L, R and D name on a board: `"tile"` or `"blank"`. By default, whichever
                solves the board.
            niss: Whether moves in parentheses are made on the inverse, as fewest-moves solvers write them.
            time_limit: Seconds to find the optimum, and as many again to judge the moves.
            threads: As for `solve`.

        Returns:
            The verdict.

        Raises:
            PositionError: The position or the moves cannot be read.
            CheckInterrupted: Ctrl-C came. The exception holds the verdict so far.

        >>> Solver("3x3").check("1 2 3/4 0 6/7 5 8", "2 2 5 8").lost_ground
        [LostGround(number=1, move='2', lost=2)]
        """
        limits = self._limits.changed(time_limit, threads)
        with showing(self._progress):
            return check_moves(*self._read(position), as_text(moves), directions, limits, niss)

    def trace(self, position: object, *, ties: Ties = None, time_limit: float | None = None) -> Trace:
        """Watch a textbook search. It is A* with a simple heuristic, unless the solver was given others.

        Args:
            position: The position to solve.
            ties: As for `fewest.search.astar`. Your own function is given a position as text.
            time_limit: As for `solve`.

        Returns:
            The search, which runs as its rows are read.

        Raises:
            PositionError: The position cannot be read, or is unsolvable.
            OptionError: The algorithm is none of `fewest.search`.

        >>> [(row["move"], row["g"], row["h"]) for row in Solver("3x3").trace("1 2 3/4 0 6/7 5 8")]
        [(None, 0, 2), ('5', 1, 1), ('8', 2, 0)]
        """
        searcher, parsed = self._read(position)
        limits = self._limits.changed(time_limit, None)
        if self._options.steps:
            raise OptionError("A trace is of one search, and steps make many. Give one of them as the goal.")
        return Trace(
            TracedSearch.of(searcher.puzzle, parsed, self._algorithm, self._options.heuristic, limits, ties)
        )

    def census(self, max_depth: int | None = None, *, start: object = None) -> list[int]:
        """Count the positions at each distance from the goal.

        Args:
            max_depth: The last distance to count. By default all are counted.
            start: If given, only the positions that can be reached from this one are counted.

        Returns:
            The counts, from distance 0.

        Raises:
            OptionError: The positions do not fit in the memory allowed.

        >>> Solver("pancake:4").census()
        [1, 3, 6, 11, 3]
        """
        with showing(self._progress):
            searcher, first = (self._searcher, None) if start is None else self._read(start)
            return count_positions(searcher.puzzle, max_depth, self._limits, first)

    def format(self, position: object, *, scramble: bool = False) -> str:
        """Write a position as text.

        Args:
            position: The position, in any form.
            scramble: Whether to write it as moves that make it from the solved puzzle.

        Returns:
            The text that the commands print, which reads back as the same position.

        Raises:
            PositionError: The position cannot be read, or no scramble makes it.
            OptionError: A scramble is asked for, and the puzzle reads none.

        >>> Solver("2x2").format([1, 2, 0, 3])
        '1 2/0 3'
        """
        with showing(self._progress):
            searcher, parsed = self._read(position)
            return (self._scrambler if scramble else searcher.puzzle.notation.format)(parsed)

    def build_tables(self) -> list[str]:
        """Build the strongest tables that fit in memory now, so that no later call has to wait for them.

        Returns:
            The names of the tables that this solver has built or loaded.

        Raises:
            OptionError: Tables that were asked for by name do not fit in the memory allowed.

        >>> all(name.startswith("tiles-3x3") for name in Solver("3x3").build_tables())
        True
        """
        with showing(self._progress):
            return self._searcher.build_tables()

    @cached_property
    def _scrambler(self) -> Callable[[Position], str]:
        return scrambler_of(self._searcher)


def solve(
    position: object,
    *,
    puzzle: PuzzleName | None = None,
    goal: object = None,
    metric: str | None = None,
    moves: str | Sequence[str] | None = None,
    free: str | Sequence[str] | None = None,
    face_order: str | None = None,
    costs: str | Mapping[Any, int] | None = None,
    bandage: str | Sequence[str] | None = None,
    steps: str | Sequence[str] | None = None,
    niss: bool = False,
    algorithm: str | None = None,
    heuristic: HeuristicChoice = None,
    all_solutions: bool = False,
    slack: int | None = None,
    max_solutions: int | None = None,
    within: float | None = None,
    time_limit: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    device: str | None = None,
    scheduler: Any = None,
    progress: Progress = None,
) -> Solution:
    """Find a shortest solution of one position. Its tables stay loaded for the next call.

    Args:
        position: Text, nested lists or an array; or a scramble, as text or as a list of moves.
        puzzle: As for `Solver`. If it is left out, a board or a 3x3x3 is told from the position.
        all_solutions, slack, max_solutions, within: As for `Solver.solve`.
        goal, metric, moves, free, face_order, costs, bandage, steps, niss, algorithm, heuristic: As for `Solver`.
        time_limit, memory, threads, device, scheduler, progress: As for `Solver`.

    Returns:
        What is known. Its `status` says whether the moves are proven shortest.

    Raises:
        InputError: The position or an option cannot be used.
        Interrupted: Ctrl-C came. The exception holds the best solution so far.

    >>> solve("8 6 7/2 5 4/3 0 1").length
    31
    >>> solve(["R", "U'"]).moves
    ['U', "R'"]
    """

    def read(goal: object) -> tuple[Puzzle, Position]:
        return or_as_text(
            PuzzleChoice(puzzle, goal, metric, moves, face_order, free, costs=costs, bandage=bandage).read,
            position,
        )

    limits = read_limits(time_limit, memory, threads, device, scheduler)
    options = SearchOptions.read(algorithm, heuristic, steps, niss)
    chosen, parsed = or_as_text(read, last_goal(options.steps, goal))
    searcher = recent.get(chosen, options, limits)
    return _solve_one(
        searcher,
        parsed,
        limits,
        read_query(all_solutions, slack, max_solutions, within),
        checked_progress(progress),
    )


def _solve_one(
    searcher: Searcher, position: Position, limits: Limits, query: Query, progress: Progress
) -> Solution:
    with showing(progress):
        (solution,) = searcher.solve([position], limits, query)
    return solution
