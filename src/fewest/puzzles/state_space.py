"""A puzzle that is given by a user's own successor function."""

import itertools
import numbers
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, NoReturn

import numpy as np

from fewest.model.arrays import END, FIRST_WIDE, Array, Path, Position
from fewest.model.drawing import AWAY, Drawing, Patch
from fewest.model.errors import DefinitionError, InputError, OptionError, PositionError, briefly, excerpt
from fewest.model.graph import Edges
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import BasicNotation, BasicSolvers, Puzzle
from fewest.model.reader import Reader
from fewest.model.rules import BasicRules
from fewest.model.space import UncountableError
from fewest.model.table_sets import Heuristic
from fewest.model.traits import Trait
from fewest.puzzles.variants.costs import whole_cost

MOST_SUCCESSORS, ROW_BYTES, LETTERS_PER_CELL, LONGEST_DRAWN = 10_000, 4, 5, 60


class StateSpace:
    """Any problem that a function can describe, to be given as the `puzzle` of `solve` or `Solver`.

    A state is anything hashable. The search is A* in plain Python, with your own `heuristic` if you give one.

    Args:
        successors: Given a state, it yields for each move its name, the next state and its cost, always in the same
            order. Costs are whole numbers from 0, and one that is left out is 1.
        goal: The state to reach, or a function that tells whether a state is a goal.
        name: What the puzzle is called in messages.

    Raises:
        DefinitionError: An argument cannot be used. A search raises it too, if a function fails or yields anything
            else.

    >>> import fewest
    >>> doubling = StateSpace(lambda n: [("add", n + 1, 1), ("double", 2 * n, 2)], 10)
    >>> solution = fewest.Solver(doubling).solve(1)
    >>> solution.moves, solution.cost
    (['add', 'double', 'add', 'double'], 6)
    """

    def __init__(
        self, successors: Callable[[Any], Iterable[Any]], goal: Any, *, name: str = "state space"
    ) -> None:
        if not callable(successors) or not (callable(goal) or _is_hashable(goal)):
            raise DefinitionError(
                "A StateSpace takes a function of a state, and as its goal a hashable state or a test."
            )
        self._successors, self._goal, self._name = successors, goal, str(name)

    def __repr__(self) -> str:
        return f"<puzzle {self._name}>"


def state_space_reader(space: StateSpace, goal: object, metric: str | None) -> Reader:
    if metric is not None:
        raise OptionError("A StateSpace gives its own moves and costs. Leave out metric.")
    return _Reader(None, space if goal is None else StateSpace(space._successors, goal, name=space._name))


@dataclass(frozen=True)
class _Reader(Reader):
    space: Any = None

    @property
    def is_fleeting(self) -> bool:
        return True

    def named(self) -> Puzzle:
        rules = _Rules(self.space)
        return Puzzle(rules, _Notation(rules), _Solvers(), shows_cost=True)

    def read(self, position: object) -> tuple[Puzzle, Position]:
        return (puzzle := self.named()), puzzle.notation.parse(position)


class _Step(NamedTuple):
    name: str
    child: bytes
    cost: int


class _Rules(BasicRules):
    """States are numbered as they are met, and a position is the bytes of that number. A move is the place of a
    successor among its parent's."""

    metric, identity, traits, goal = "as-given", "state space", Trait.NONE, (0,) * ROW_BYTES
    move_numbers = range(FIRST_WIDE, FIRST_WIDE + MOST_SUCCESSORS)

    def __init__(self, space: StateSpace) -> None:
        self._space, self.name = space, space._name
        self._states: list[Any] = []
        self._numbers: dict[Hashable, bytes] = {}
        self.steps_from = lru_cache(maxsize=1024)(self._steps_from)
        self.number_of(None if callable(space._goal) else space._goal)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Rules, (self._space,)

    @property
    def branching(self) -> int:
        """Only a guess."""
        return 64

    def number_of(self, state: Hashable) -> bytes:
        if state not in self._numbers:
            self._numbers[state] = len(self._states).to_bytes(ROW_BYTES)
            self._states.append(state)
        return self._numbers[state]

    def as_given(self, state: Sequence[int]) -> Any:
        return self._states[int.from_bytes(bytes(state))]

    def is_goal(self, state: bytes) -> bool:
        if not callable(goal := self._space._goal):
            return not any(state)
        try:
            return bool(goal(self.as_given(state)))
        except Exception as error:
            raise _fault("goal test", self.as_given(state), error) from error

    def at_goal(self, rows: Array) -> Array:
        return np.array(list(map(self.is_goal, map(bytes, rows))), bool)

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        return enumerate((step.child for step in self.steps_from(state)), FIRST_WIDE)

    def move_cost(self, state: bytes, move: int) -> int:
        return self.steps_from(state)[move - FIRST_WIDE].cost

    def edges(self, rows: Array) -> Edges:
        steps = [
            (parent, *pair)
            for parent, row in enumerate(rows)
            for pair in enumerate(self.steps_from(bytes(row)), FIRST_WIDE)
        ]
        children = np.frombuffer(b"".join(step.child for _, _, step in steps), np.uint8).reshape(
            -1, ROW_BYTES
        )
        return Edges(
            children,
            *np.array([(parent, move, step.cost) for parent, move, step in steps], np.int64).reshape(-1, 3).T,
        )

    def along(self, position: Sequence[int], path: Iterable[int]) -> list[_Step]:
        steps = [_Step("", bytes(position), 0)]
        for move in (each for each in path if each != END):
            steps.append(self.steps_from(steps[-1].child)[move - FIRST_WIDE])
        return steps

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        ends = [list(self.along(*pair)[-1].child) for pair in zip(rows.tolist(), paths.tolist(), strict=True)]
        return np.array(ends, np.uint8).reshape(rows.shape), np.ones(len(rows), bool)

    def path_costs(self, rows: Array, paths: Array) -> Array:
        return np.array(
            [
                sum(step.cost for step in self.along(*pair))
                for pair in zip(rows.tolist(), paths.tolist(), strict=True)
            ]
        )

    def solvable(self, rows: Array) -> Array:
        return np.ones(len(rows), bool)

    def why_unsolvable(self, position: Position) -> str:
        return "No sequence of moves takes this state to a goal."

    def children(self, rows: Array) -> NoReturn:
        raise OptionError(
            "A StateSpace has no fixed actions, and so no arrays of them. Call your own function."
        )

    def random_goals(self, count: int, random: "np.random.Generator") -> NoReturn:
        self.space()

    def random_rows(self, count: int, random: "np.random.Generator") -> NoReturn:
        self.space()

    def space(self) -> NoReturn:
        raise UncountableError("A StateSpace tells only what follows a state. Give one as start.")

    def _steps_from(self, number: bytes) -> list[_Step]:
        state, steps = self.as_given(number), list[_Step]()
        try:
            given = list(itertools.islice(self._space._successors(state), MOST_SUCCESSORS + 1))
        except Exception as error:
            raise _fault("successor function", state, error) from error
        child: Any
        for each in given:
            name, child, cost = (
                (*each, 1)[:3] if isinstance(each, tuple | list) and len(each) in (2, 3) else ("", [], 1)
            )
            if not (_is_hashable(child) and isinstance(cost, numbers.Real)) or len(given) > MOST_SUCCESSORS:
                raise DefinitionError(
                    f"The successors of {excerpt(state)} include {excerpt(each)}. Yield a name, a hashable state and a "
                    f"cost, up to {MOST_SUCCESSORS:,} times."
                )
            steps.append(_Step(str(name), self.number_of(child), whole_cost(float(cost), "a move")))
        return steps


@dataclass(frozen=True)
class _Notation(BasicNotation):
    rules: _Rules

    @property
    def action_names(self) -> Sequence[str]:
        self.rules.children(np.zeros(0))

    def parse(self, position: object) -> Position:
        if not _is_hashable(position):
            raise PositionError(
                f"{excerpt(position)} cannot be a state. Give one that is hashable, such as a tuple."
            )
        return tuple(self.rules.number_of(position))

    def format(self, position: Position) -> str:
        return str(self.rules.as_given(position))

    def export(self, rows: Array) -> Array:
        return np.fromiter(map(self.rules.as_given, rows.tolist()), object, len(rows))

    def spell(self, position: Position, path: Path) -> list[str]:
        return [step.name for step in self.rules.along(position, path)[1:]]

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        """Names may have spaces, and need not differ. So it follows every reading, and prefers one that solves."""
        best = WrittenMoves([], [])
        waiting, seen = [(bytes(position), " ".join(text.split()), WrittenMoves([], []))], set()
        endings: list[tuple[bool, WrittenMoves]] = []
        while waiting:
            state, rest, done = waiting.pop()
            if not rest:
                endings.append((self.rules.is_goal(state), done))
            elif len(done.words) >= len(best.words):
                best = done._replace(
                    illegal=rest.split()[0], reason="No move of that name can be made there."
                )
            for move, step in enumerate(self.rules.steps_from(state) if rest else (), FIRST_WIDE):
                name = " ".join(step.name.split())
                if (
                    name
                    and f"{rest} ".startswith(f"{name} ")
                    and (key := (step.child, len(rest) - len(name))) not in seen
                ):
                    seen.add(key)
                    waiting.append(
                        (
                            step.child,
                            rest[len(name) + 1 :],
                            WrittenMoves([*done.words, name], [*done.paths, (move,)]),
                        )
                    )
        return max(endings, key=lambda ending: ending[0])[1] if endings else best

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        text = self.format(position)[:LONGEST_DRAWN]
        width = max(-(-len(text) // LETTERS_PER_CELL), 1) + 1
        return Drawing(width, 1, [Patch(text, 0, 0, AWAY, text, ((0, 0), (width, 0), (width, 1), (0, 1)))])


class _Solvers(BasicSolvers):
    quick_heuristics: ClassVar[Sequence[str]] = ()

    @property
    def paths_meet(self) -> bool:
        return True

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        if name is not None:
            raise OptionError(f"A StateSpace has no heuristic {excerpt(name)}. Give a function of a state.")
        return Heuristic("none", True, function=lambda _: 0)


def _is_hashable(state: object) -> bool:
    try:
        hash(state)
    except TypeError:
        return False
    return True


def _fault(function: str, state: object, error: Exception) -> InputError:
    return DefinitionError(
        f"Given {briefly(state)}, the {function} raised {type(error).__name__}: {error}. Mend it."
    )
