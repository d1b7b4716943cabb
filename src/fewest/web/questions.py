"""The bodies of requests."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from fewest.model.arrays import Path, Position
from fewest.model.errors import OptionError, PositionError
from fewest.model.puzzle import Puzzle
from fewest.model.steps import read_steps
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.steps import last_goal

MOST_PLACES = 256
MOST_PLAYED, MOST_LISTED = 20_000, 1000


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")

    puzzle: str | None = None
    goal: str | None = None
    metric: str | None = None
    position: str | None = None
    time_limit: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None

    @property
    def _goal(self) -> object:
        return self.goal

    def read(self) -> tuple[Puzzle, Position]:
        """Without a position, the goal."""
        choice = PuzzleChoice(self.puzzle, self._goal, self.metric, opens_files=False)
        puzzle, position = (
            (choice.named(), choice.named().rules.goal)
            if self.position is None
            else choice.read(self.position)
        )
        if len(position) > MOST_PLACES:
            raise OptionError(f"The page takes puzzles of up to {MOST_PLACES} cells. Choose a smaller one.")
        return puzzle, position


class Played(Asked):
    moves: str = ""

    def play(self) -> tuple[Puzzle, Position, Path]:
        """With the moves that are made first."""
        puzzle, start = self.read()
        written = puzzle.notation.read_moves(start, self.moves, None)
        if written.illegal or sum(map(len, written.paths)) > MOST_PLAYED:
            raise PositionError(written.reason or f"That makes over {MOST_PLAYED:,} moves. Give fewer.")
        return puzzle, start, written.played


class Shown(Played):
    merges: bool = False


class Traced(Asked):
    algorithm: str | None = None
    heuristic: str | None = None
    expansions: Annotated[int, Field(ge=1, le=MOST_LISTED)] = 1


class Solved(Played):
    steps: str | None = None
    niss: bool = False
    slack: Annotated[int, Field(ge=0, le=20)] | None = None
    max_solutions: Annotated[int, Field(ge=1, le=MOST_LISTED)] | None = None

    @property
    def _goal(self) -> object:
        return last_goal(read_steps(self.steps), None if self.steps and self.goal == "solved" else self.goal)


class Painted(Asked):
    colours: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1)]


class Dealt(Asked):
    distance: Annotated[int, Field(ge=0, le=1000)] | None = None
    seed: Annotated[int, Field(ge=0)] | None = None


class Cancelled(BaseModel):
    search: str
