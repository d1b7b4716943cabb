"""The part of `Solver` that is for work on heuristics: arrays of positions, their labels, and scores."""

import contextlib
import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fewest.jobs.batch import Row
from fewest.jobs.generate import as_one_array, generate_rows
from fewest.jobs.iterations import IterationCount, IterationCounter
from fewest.jobs.layouts import Layout
from fewest.jobs.optimal_moves import label
from fewest.jobs.score import Score, score, value_targets
from fewest.jobs.stepping import take_steps, take_walks
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import PositionError, excerpt
from fewest.model.limits import Limits, whole_number
from fewest.model.progress import Finished, report
from fewest.model.puzzle import Puzzle
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.links import read_link
from fewest.puzzles.rows import one_by_one, or_as_text, parse_rows
from fewest.render.progress import Progress, showing
from fewest.solving.cache import recent
from fewest.solving.options import HeuristicChoice, SearchOptions
from fewest.solving.searcher import CUT_SHORT, Searcher

HIGHEST_BOUND = 500


class Workbench:
    _choice: PuzzleChoice
    _puzzle: Puzzle
    _searcher: Searcher
    _limits: Limits
    _progress: Progress
    _algorithm: str | None  # As it was given.

    @property
    def goal(self) -> Array:
        """The goal as a row. Where several positions meet the goal, it is one of them."""
        return self._puzzle.notation.export(as_rows([self._puzzle.rules.goal]))[0]

    @property
    def actions(self) -> list[str]:
        """The names of the m moves, in the order of the arrays' columns. On a board, they say where the blank goes."""
        return list(self._puzzle.notation.action_names)

    def children(self, positions: Any) -> tuple[Array, Array]:
        """Make every move in every position.

        Args:
            positions: A list or an array with one of n positions in each row.

        Returns:
            The children, of shape (n, m, cells), and whether each move is legal, of shape (n, m). An illegal move
            leaves its position as it was.

        Raises:
            PositionError: A position cannot be read. The message gives its number.

        >>> import fewest
        >>> children, legal = fewest.Solver("2x2").children([[1, 2, 3, 0]])
        >>> children[legal].tolist()
        [[1, 0, 3, 2], [1, 2, 0, 3]]
        """
        searcher, rows = self._read_many(positions)
        children, legal = searcher.puzzle.rules.children(rows)
        exported = searcher.puzzle.notation.export(children.reshape(-1, children.shape[2]))
        return exported.reshape(*legal.shape, *exported.shape[1:]), legal

    def step(self, positions: Any, actions: Any) -> Array:
        """Make one move in each position.

        Args:
            positions: A list or an array with one position in each row.
            actions: For each position, or once for all, a move's place in `actions` or its name there.

        Returns:
            The positions after those moves.

        Raises:
            PositionError: A position cannot be read, or its move is unknown or illegal. The message gives its number.

        >>> import fewest
        >>> fewest.Solver("2x2").step([[1, 2, 3, 0], [1, 2, 3, 0]], ["up", "left"]).tolist()
        [[1, 0, 3, 2], [1, 2, 0, 3]]
        """
        searcher, rows = self._read_many(positions)
        return searcher.puzzle.notation.export(take_steps(searcher.puzzle, rows, actions))

    def random_walks(
        self, count: int, length: Any, *, seed: "int | np.random.Generator | None" = None
    ) -> Array:
        """Walk from the goal at random. No move is followed by one that undoes it, or that merges with it into one.

        Args:
            count: How many walks.
            length: The moves of every walk, or a list or an array with those of each.
            seed: As for `generate`.

        Returns:
            An array with the end of one walk in each row. A walk's length is an upper bound on its end's distance.

        Raises:
            OptionError: The count or a length is no whole number from 0.

        >>> import fewest
        >>> solver = fewest.Solver("4x4")
        >>> solver.distances(solver.random_walks(3, [0, 2, 4], seed=1)).tolist()
        [0, 2, 4]
        """
        return self._puzzle.notation.export(take_walks(self._puzzle, count, length, seed))

    def generate(
        self,
        count: int = 1,
        *,
        distance: int | range | None = None,
        start: object = None,
        solved: object = None,
        seed: "int | np.random.Generator | None" = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Array:
        """Make random solvable positions.

        Args:
            count: How many.
            distance: If given, the positions are distinct and exactly this far from the goal. Otherwise every
                solvable position is equally likely. A `range` shares them evenly among its distances, the nearest
                first; where one has too few, the others make up for it.
            start: If given, they are drawn from those that can be reached from this position.
            solved: A step or partial goal that they all meet already, as `"f2l"` does for last layers.
            seed: A whole number, which always gives the same positions, or a NumPy `Generator` to draw from.
            time_limit: Seconds to find each further position at the distance. The default is the solver's own
                limit, or else 60.
            threads: As for `solve`.

        Returns:
            An array with one position in each row.

        Raises:
            OptionError: It is known that there are not so many positions at that distance.
            TimeoutError: The time limit came before the next position.

        >>> import fewest
        >>> solver = fewest.Solver("3x3")
        >>> solver.distances(solver.generate(3, distance=20, seed=1)).tolist()
        [20, 20, 20]
        """
        searcher, first = (self._searcher, None) if start is None else self._read(start)
        settings = {name: value for name, value in searcher.puzzle.settings.items() if name != "costs"}
        part = None if solved is None else PuzzleChoice(goal=solved).stating(settings).named()
        parts, done, limits = [], 0, self._limits.changed(time_limit, threads)
        with showing(self._progress):
            for _, rows in generate_rows(searcher, count, distance, seed, limits, first, part):
                parts.append(rows)
                report(Finished(done := done + len(rows), int(count)))
        return as_one_array(searcher.puzzle, parts)

    def distances(
        self, positions: Any, *, time_limit: float | None = None, threads: int | None = None
    ) -> Array:
        """Find the proven distance of each position from the goal. This is the quickest way to label many.

        Args:
            positions: A list or an array with one position in each row.
            time_limit: Seconds of search for each position, in place of the solver's own limit.
            threads: As for `solve`.

        Returns:
            An array of integers, with -1 for an unsolvable position and -2 where a limit came first.

        Raises:
            PositionError: A position cannot be read. The message gives its number.
            OptionError: The algorithm or the heuristic proves nothing.

        >>> import fewest
        >>> fewest.Solver("2x2").distances([[1, 2, 0, 3], [2, 1, 3, 0]]).tolist()
        [1, -1]
        """
        limits, (searcher, rows) = self._limits.changed(time_limit, threads), self._read_many(positions)
        with showing(self._progress):
            return searcher.distances(
                rows, limits, on_progress=lambda found: report(Finished(len(found), len(rows)))
            )

    def optimal_moves(
        self, positions: Any, *, time_limit: float | None = None, threads: int | None = None
    ) -> Array:
        """Find every move that starts a shortest solution, for many positions.

        Args:
            positions: A list or an array with one of n positions in each row.
            time_limit: Seconds for each search, of a position and of each of its children.
            threads: As for `solve`.

        Returns:
            Booleans of shape (n, m). The goal and an unsolvable position have no optimal move. Nor has one for which
            the time limit came first, and then there is a warning.

        Raises:
            PositionError: A position cannot be read. The message gives its number.
            OptionError: The algorithm or the heuristic proves nothing.

        >>> import fewest
        >>> fewest.Solver("3x3").optimal_moves(["1 2 3/4 0 6/7 5 8"]).tolist()
        [[False, False, False, True]]
        """
        with showing(self._progress):
            searcher, rows = self._read_many(positions)
            searcher.puzzle.rules.children(
                rows[:1]
            )  # It refuses where actions are not the same in every position.
            distances, optimal = label(searcher, rows, self._limits.changed(time_limit, threads))
        if len(open_rows := np.flatnonzero(distances == CUT_SHORT)):
            warnings.warn(
                f"The time limit left {len(open_rows):,} of the positions without optimal moves, the first of them "
                f"number {open_rows[0]} (counting from 0). Raise time_limit.",
                stacklevel=2,
            )
        return optimal

    def estimate(self, position: object) -> float:
        """Give the heuristic's value.

        Args:
            position: The position to judge.

        Returns:
            The estimate of the moves that remain. Tables give infinity for an unsolvable position.

        Raises:
            PositionError: The position cannot be read.

        >>> import fewest
        >>> fewest.Solver("3x3", heuristic="manhattan").estimate("8 6 7/2 5 4/3 0 1")
        21
        """
        with showing(self._progress):
            searcher, parsed = self._read(position)
            (value,) = searcher.estimates(as_rows([parsed])).tolist()
        return int(value) if value.is_integer() else value

    def estimates(self, positions: Any) -> Array:
        """Give the heuristic's value for many positions. The default one grows stronger with `build_tables`.

        Args:
            positions: A list or an array with one position in each row.

        Returns:
            An array of floats. Tables give infinity for an unsolvable position.

        Raises:
            PositionError: A position cannot be read. The message gives its number.

        >>> import fewest
        >>> fewest.Solver("3x3", heuristic="manhattan").estimates(["8 6 7/2 5 4/3 0 1"]).tolist()
        [21.0]
        """
        with showing(self._progress):
            return Searcher.estimates(*self._read_many(positions))

    def score(
        self,
        heuristic: HeuristicChoice,
        positions: Any,
        *,
        distances: Any = None,
        optimal_moves: Any = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Score:
        """Score any heuristic against the exact distances that this solver finds.

        Args:
            heuristic: A name, a `BatchHeuristic` or a function of one position, as for `Solver`.
            positions: A list or an array with one position in each row.
            distances, optimal_moves: Labels that you have already, as those methods give them. Then nothing is solved.
            time_limit, threads: As for `optimal_moves`.

        Returns:
            Its errors, and how often its greedy move is optimal, in all and by distance.

        Raises:
            PositionError: A position cannot be read, or none has a proven distance.
            OptionError: The heuristic cannot be used, or this solver's own options prove nothing.

        >>> import fewest
        >>> score = fewest.Solver("3x3").score("manhattan", ["8 6 7/2 5 4/3 0 1"])
        >>> score.mean_error, score.overestimates
        (-10.0, 0.0)
        """
        limits = self._limits.changed(time_limit, threads)
        with showing(self._progress):
            exact, rows = self._read_many(positions)
            return score(
                exact, _judging_by(heuristic, exact, limits), rows, limits, (distances, optimal_moves)
            )

    def value_targets(self, heuristic: HeuristicChoice, positions: Any) -> Array:
        """Give the targets of value iteration, with which a model is trained on no labels.

        Args:
            heuristic: The model as it is now, in any form that `score` takes.
            positions: A list or an array with one position in each row.

        Returns:
            An array of floats: 0 at the goal, and elsewhere the least, over the legal moves, of the move's cost plus
            the child's estimate. A child at the goal counts as 0.

        Raises:
            PositionError: A position cannot be read.
            OptionError: The heuristic cannot be used.

        >>> import fewest
        >>> fewest.Solver("3x3").value_targets(lambda position: 5, ["1 2 3/4 0 6/7 5 8", "1 2 3/4 5 6/7 0 8"]).tolist()
        [6.0, 1.0]
        """
        with showing(self._progress):
            exact, rows = self._read_many(positions)
            return value_targets(_judging_by(heuristic, exact, self._limits), rows)

    def compare(
        self,
        positions: Any,
        *,
        algorithms: Sequence[str] | str | None = None,
        heuristics: Sequence[HeuristicChoice] | HeuristicChoice = None,
        by: str = "method",
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> list[dict[str, Any]]:
        """Run each algorithm with each heuristic on the same positions.

        Args:
            positions: A list or an array with one position in each row.
            algorithms: Their names. The default is this solver's own.
            heuristics: Names, functions and models. Yours are listed by their `__name__`.
            by: A row for each `"method"`, or within that for each `"position"`, `"distance"` or `"iteration"`.
            time_limit: Seconds for each search. The default is the solver's own limit, or else 10.
            threads: As for `solve`.

        Returns:
            The JSON rows of `fewest compare`, which `pandas.DataFrame` takes as they are.

        Raises:
            PositionError: A position cannot be read. One that is unsolvable is left out, with a warning.
            OptionError: An algorithm or a heuristic cannot be used.

        >>> import fewest
        >>> rows = fewest.Solver("3x3").compare(["1 2 3/4 0 6/7 5 8"], algorithms=["bfs", "astar"], by="distance")
        >>> [(row["algorithm"], row["length"], row["expanded"]) for row in rows]
        [('breadth-first', 2, 5.0), ('astar', 2, 2.0)]
        """
        from fewest.jobs import compare

        limits = self._limits.changed(time_limit, threads)
        limits = limits.changed(None if limits.is_timed else compare.DEFAULT_SECONDS, None)
        methods = compare.pair_methods(
            _listed(algorithms, self._algorithm), _listed(heuristics, self._searcher.setup.options.heuristic)
        )
        kind, (searcher, rows) = compare.read_grouping(by), self._read_many(positions)
        numbered = (
            Row(str(number), searcher.puzzle, tuple(row)) for number, row in enumerate(rows.tolist(), 1)
        )
        _, usable, left_out = compare.usable_rows(numbered)
        if left_out:
            warnings.warn(
                f"{len(left_out):,} of the positions are unsolvable, and are left out.", stacklevel=2
            )
        with showing(self._progress):
            return (
                list(compare.compare_rows(searcher.puzzle, usable, methods, kind, limits)) if usable else []
            )

    def iterations(self, position: object, *, time_limit: float | None = None) -> list[IterationCount]:
        """Run IDA* on a position, and count the nodes of each iteration beside two predictions.

        Args:
            position: The position to solve.
            time_limit: Seconds for all iterations together, in place of the solver's own limit.

        Returns:
            The counts, from the first bound to the last.

        Raises:
            PositionError: The position cannot be read, or is unsolvable.
            OptionError: The solver does not run IDA* with a compiled, admissible heuristic.

        >>> import fewest
        >>> [each.bound for each in fewest.Solver("3x3", heuristic="manhattan").iterations("8 6 7/2 5 4/3 0 1")]
        [21, 23, 25, 27, 29, 31]
        """
        with showing(self._progress):
            return list(self._counter.count(self._parse(position), self._limits.changed(time_limit, None)))

    def predict(self, position: object, bound: int) -> IterationCount:
        """Predict the nodes of one iteration of IDA*, without running it.

        Args:
            position: The position that is searched.
            bound: The iteration's bound.

        Returns:
            The predictions.

        Raises:
            PositionError, OptionError: As for `iterations`.

        >>> import fewest
        >>> fewest.Solver("3x3", heuristic="manhattan").predict("8 6 7/2 5 4/3 0 1", 21).by_sampling
        3
        """
        with showing(self._progress):
            return self._counter.predict(
                self._parse(position), whole_number("bound", bound, most=HIGHEST_BOUND)
            )

    def layout(self, name: str) -> Layout:
        """Get the conversions to and from the arrays of another program.

        Args:
            name: `"deepcubea"` for boards and the 3x3x3, or `"cayleypy"` for the 3x3x3 and defined puzzles.

        Returns:
            The layout.

        Raises:
            OptionError: That program has no such puzzle.

        >>> import fewest
        >>> fewest.Solver("4x4").layout("deepcubea").actions
        ['U', 'D', 'L', 'R']
        """
        return Layout(self._puzzle, name, lambda positions: self._read_many(positions)[1])

    @cached_property
    def _counter(self) -> IterationCounter:
        return IterationCounter(self._searcher)

    def _parse(self, position: object) -> Position:
        link = read_link(position)
        if link and link.puzzle != self._puzzle.rules.name:
            raise PositionError(f"The link is for the puzzle {excerpt(link.puzzle)}. Make a Solver for that.")
        return or_as_text(self._puzzle.notation.parse, link.scramble if link else position)

    def _read(self, position: object) -> tuple[Searcher, Position]:
        """Some puzzles leave it to each position to say more, such as how large its grid is."""
        if not self._choice.reader:
            return self._searcher, self._parse(position)
        puzzle, parsed = or_as_text(self._choice.read, position)
        return self._searcher_for(puzzle), parsed

    def _searcher_for(self, puzzle: Puzzle) -> Searcher:
        own = self._searcher
        if self._choice.reader and self._choice.reader.is_fleeting:
            return Searcher(puzzle, own.setup.options, self._limits)
        return own if puzzle == self._puzzle else recent.get(puzzle, own.setup.options, self._limits)

    def _read_many(self, positions: Any) -> tuple[Searcher, Array]:
        """The first position speaks for all."""
        many, searcher = one_by_one(positions), self._searcher
        listed = many if isinstance(many, np.ndarray) else list(many)
        with contextlib.suppress(PositionError):
            searcher = self._read(listed[0])[0] if self._choice.reader and len(listed) else searcher
        parse = self._parse if searcher is self._searcher else searcher.puzzle.notation.parse
        return searcher, parse_rows(searcher.puzzle, listed, parse)


def _judging_by(heuristic: HeuristicChoice, exact: Searcher, limits: Limits) -> Searcher:
    options = SearchOptions.read(None, heuristic)
    if options == exact.setup.options:
        return exact
    return Searcher(exact.puzzle, options, Limits(memory=limits.memory, threads=limits.threads))


def _listed(given: Any, default: Any) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given) or [default]
    return [default if given is None else given]
