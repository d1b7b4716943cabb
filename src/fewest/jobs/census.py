"""Counts the positions at each distance from the goal."""

from collections.abc import Iterable, Iterator

import numpy as np

from fewest.engine.frontier.breadth_first import NEVER, layers_by_cost, layers_from
from fewest.groups.projection import Projection, working_bytes
from fewest.jobs.listing import Listing, list_cluster
from fewest.model.arrays import Array, Position
from fewest.model.errors import OptionError, printable
from fewest.model.limits import Limits, memory_option, whole_number
from fewest.model.option_names import option
from fewest.model.progress import Preparing, report
from fewest.model.puzzle import Puzzle
from fewest.model.rules import Rules, require_one_start
from fewest.model.space import UNKNOWN, Route, Space
from fewest.render.plots import new_figure, save_figure
from fewest.solving.options import SearchOptions
from fewest.solving.setup import Setup
from fewest.states.store import ROWS_PER_CALL, OutOfRoomError, bytes_per_row
from fewest.tables.memory import PROCESS_BYTES, allocate, table_budget

EXAMPLES = 5
FEW_POSITIONS = 500_000


class Census:
    """Iterate over it for the counts. If it ends `complete`, `hardest` holds some of the farthest positions."""

    def __init__(
        self, puzzle: Puzzle, max_depth: int | None, limits: Limits, start: Position | None = None
    ) -> None:
        """With a `start`, it counts only what can be reached from there."""
        check_countable(puzzle.rules)
        max_depth = None if max_depth is None else whole_number("max_depth", max_depth)
        self.counts: list[int] = []
        self.complete = self.ran_out_of_memory = False
        self.hardest: list[str] = []
        self._puzzle, self._max_depth, self._threads = puzzle, max_depth, limits.threads
        self.dead_ends, self._listing = 0, None
        if start := start or puzzle.usual_start:
            self._listing = list_cluster(Setup(puzzle, SearchOptions(), limits), start, limits)
        else:
            self._plan(puzzle.rules.space(), table_budget(limits.memory))

    def _plan(self, space: Space, budget: int) -> None:
        self._space, self._budget, puzzle, max_depth = space, budget, self._puzzle, self._max_depth
        self._projection, self._found = Projection(space.kinds), 0
        self._positions = space.positions if space.backward else min(space.positions, self._projection.size)
        as_numbers = (
            UNKNOWN if space.backward else self._projection.size + working_bytes(self._projection.size)
        )
        as_rows = 2 * self._positions * bytes_per_row(self._space.goals[0])
        self._is_numbered = as_numbers <= min(self._budget, as_rows) and self._positions > FEW_POSITIONS
        if (
            max_depth is None
            and not self._is_numbered
            and as_rows > self._budget
            and self._positions != UNKNOWN
        ):
            needed = min(as_numbers, as_rows) + PROCESS_BYTES
            or_more = f", or {memory_option(needed)}" if needed < 10**12 else ""
            count = f"{self._positions:,}" if self._positions < 10**30 else f"10^{len(str(self._positions))}"
            raise OptionError(
                f"{puzzle.rules.name} has up to {count} positions, too many to count them all. "
                f"Give {option('max_depth')} for the first layers{or_more}."
            )

    def __iter__(self) -> Iterator[int]:
        return self._of_cluster(self._listing) if self._listing else self._from_goal()

    def _of_cluster(self, listing: Listing) -> Iterator[int]:
        self.counts = listing.counts[: None if self._max_depth is None else self._max_depth + 1]
        self.complete, self.dead_ends = self.counts == listing.counts, listing.dead_ends
        if self.complete and self.counts:
            rows = listing.rows_of(len(self.counts) - 1, np.arange(min(EXAMPLES, self.counts[-1])))
            self.hardest = [self._puzzle.notation.format(tuple(row)) for row in rows.tolist()]
        return iter(self.counts)

    def _from_goal(self) -> Iterator[int]:
        for count in self._by_number() if self._is_numbered else self._by_row():
            self.counts.append(count // self._space.repeats)
            done = self._found = self._found + count
            yield self.counts[-1]
            if len(self.counts) - 1 == self._max_depth and done < self._positions:
                return
            fraction = (
                done / self._positions if self._max_depth is None and self._positions != UNKNOWN else None
            )
            report(Preparing("Counting positions", fraction))

    def _by_number(self) -> Iterator[int]:
        from fewest.tables.breadth_first import BreadthFirst

        space = self._space
        search = BreadthFirst(
            self._projection, space.inverses, allocate(self._projection.size, np.uint8), space.placements
        )
        for count in search.layers(self._threads):
            yield count
            if self._found == self._positions:
                break
        self._finish(
            rows_at(
                space, search.routes_home(len(self.counts) - 1, np.arange(min(EXAMPLES, self.counts[-1])))
            )
        )

    def _by_row(self) -> Iterator[int]:

        try:
            for layer in spread(self._space._replace(positions=self._positions), self._budget):
                yield len(layer)
        except OutOfRoomError:
            self.ran_out_of_memory = True
        else:
            self._finish(layer)

    def _finish(self, rows: Array) -> None:
        self.complete = True
        complete, rows = self._space.complete, self._space.rows_of(rows[:EXAMPLES])
        rows = complete(rows, np.random.default_rng(0)) if complete else rows
        self.hardest = list(dict.fromkeys(self._puzzle.notation.format(tuple(row)) for row in rows.tolist()))

    def plot(self, path: str) -> None:
        figure = new_figure(8, 4)
        axes = figure.subplots()
        axes.bar(range(len(self.counts)), self.counts, log=True, color="#2a6fb0")
        axes.set_title(printable(f"{self._puzzle.rules.name}, {self._puzzle.rules.metric}"), parse_math=False)
        axes.set(xlabel="Moves from the goal", ylabel="Positions", ylim=(0.5, None))
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.spines[["top", "right"]].set_visible(False)
        save_figure(figure, path)


def count_positions(
    puzzle: Puzzle, max_depth: int | None, limits: Limits, start: Position | None
) -> list[int]:
    """All the counts, or an error."""
    counts = list(census := Census(puzzle, max_depth, limits, start))
    if census.ran_out_of_memory:
        raise OptionError(
            f"Depth {len(counts)} does not fit in the memory allowed. Raise memory, or lower max_depth."
        )
    return counts


def check_countable(rules: Rules) -> None:
    require_one_start(rules, "Positions cannot be listed by distance with free turns.")


def rows_at(space: Space, routes: Iterable[Route]) -> Array:
    """The positions from which these routes lead to the goal."""
    undo, rows = np.argsort(space.permutations, axis=2), []
    for steps, goal in routes:
        rows.append(space.goals[goal])
        for context, move in reversed(steps):
            rows[-1] = rows[-1][undo[context, move]]
    return np.array(rows, np.uint8).reshape(-1, space.goals.shape[1])


def spread(space: Space, budget: int) -> Iterator[Array]:
    """Yield the positions at each distance from the goal. Raises `OutOfRoomError` if the next might not fit."""
    room = budget // bytes_per_row(space.goals[0])
    if space.backward:
        return layers_by_cost(
            space.goals, space.backward, min(room, space.positions + 16 * ROWS_PER_CALL, NEVER)
        )
    most = space.positions + space.permutations.shape[1] * ROWS_PER_CALL
    return layers_from(space.goals, space.children, min(room, most))
