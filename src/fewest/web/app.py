"""The routes."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

from fewest.jobs.generate import generate_rows
from fewest.model.arrays import Position, as_rows
from fewest.model.errors import InputError, OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.rules import is_solvable, position_after, solves
from fewest.model.solution import Interrupted
from fewest.puzzles.catalog import PuzzleChoice
from fewest.solving.cache import SearcherCache
from fewest.solving.options import SearchOptions
from fewest.web.guard import guard, refusal
from fewest.web.searches import BusyError, Line, Searches

MOST_PLACES = 144
MOST_PLAYED = 20_000
HINT_SECONDS, RACE_SECONDS = 0.5, 3.0


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")

    puzzle: str | None = None
    goal: str | None = None
    metric: str | None = None
    position: str | None = None
    time_limit: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None

    def read(self) -> tuple[Puzzle, Position]:
        """Without a position, the goal."""
        choice = PuzzleChoice(self.puzzle, self.goal, self.metric, opens_files=False)
        puzzle, position = (
            (choice.named(), choice.named().rules.goal)
            if self.position is None
            else choice.read(self.position)
        )
        if len(position) > MOST_PLACES:
            raise OptionError(
                f"The page takes puzzles of up to {MOST_PLACES} cells. Use fewest solve for this one."
            )
        return puzzle, position


class Played(Asked):
    moves: str = ""


class Dealt(Asked):
    distance: Annotated[int, Field(ge=0, le=1000)] | None = None
    seed: Annotated[int, Field(ge=0)] | None = None


class Cancelled(BaseModel):
    search: str


def make_app(limits: Limits, host: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.middleware("http")(guard(host))
    app.add_exception_handler(InputError, lambda _, error: refusal(400, str(error)))
    app.add_exception_handler(
        BusyError, lambda *_: refusal(429, "Other searches are running. Wait, or cancel one.")
    )
    app.exception_handler(RequestValidationError)(_explain)
    searches = Searches()
    searchers = SearcherCache()

    def within(asked: Asked, usual: float) -> Limits:
        return limits.changed(min(asked.time_limit or usual, limits.seconds), None)

    def streamed(work: Callable[[], Iterator[Line]]) -> StreamingResponse:
        return StreamingResponse(searches.stream(searches.start(work)), media_type="application/x-ndjson")

    def solved(asked: Asked, seconds: float, heuristic: str | None = None) -> Iterator[Line]:
        puzzle, position = asked.read()
        searcher = searchers.get(puzzle, SearchOptions(heuristic=heuristic), limits)
        try:
            yield {"solution": next(searcher.solve([position], within(asked, seconds))).to_dict()}
        except Interrupted as interrupt:
            message = interrupt.solution.message and interrupt.solution.message.replace(
                "Ctrl-C", "Cancelling"
            )
            yield {"solution": replace(interrupt.solution, message=message).to_dict()}
            raise

    @app.post("/api/position")
    def position(asked: Played) -> dict[str, Any]:
        puzzle, start = asked.read()
        written = puzzle.notation.read_moves(start, asked.moves, None)
        if written.illegal or sum(map(len, written.paths)) > MOST_PLAYED:
            raise PositionError(written.reason or f"That makes over {MOST_PLAYED:,} moves. Give fewer.")
        return _describe(puzzle, position_after(puzzle.rules, start, written.path))

    @app.post("/api/solve")
    async def solve(asked: Asked) -> StreamingResponse:
        return streamed(lambda: solved(asked, limits.seconds))

    @app.post("/api/hint")
    async def hint(asked: Asked) -> StreamingResponse:
        return streamed(lambda: solved(asked, HINT_SECONDS))

    @app.post("/api/race")
    async def race(asked: Asked) -> StreamingResponse:
        def work() -> Iterator[Line]:
            heuristics = asked.read()[0].solvers.quick_heuristics
            share = asked.model_copy(
                update={"time_limit": min(asked.time_limit or RACE_SECONDS, limits.seconds / len(heuristics))}
            )
            for name in heuristics:
                # The strongest is the default, whose tables are loaded already.
                yield from (
                    {"heuristic": name, **line}
                    for line in solved(share, RACE_SECONDS, name if name != heuristics[-1] else None)
                )

        return streamed(work)

    @app.post("/api/deal")
    async def deal(asked: Dealt) -> StreamingResponse:
        def work() -> Iterator[Line]:
            puzzle = asked.read()[0]
            searcher = searchers.get(puzzle, SearchOptions(), limits)
            ((_, rows),) = generate_rows(
                searcher, 1, asked.distance, asked.seed, within(asked, limits.seconds)
            )
            yield _describe(puzzle, tuple(rows[0].tolist()))

        return streamed(work)

    @app.post("/api/cancel")
    async def cancel(asked: Cancelled) -> dict[str, bool]:
        return {"cancelled": searches.cancel(asked.search)}

    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    return app


def _describe(puzzle: Puzzle, position: Position) -> dict[str, Any]:
    rules, notation = puzzle.rules, puzzle.notation
    drawing, solvable = notation.drawing(position), is_solvable(rules, position)
    legal = itertools.compress(rules.move_numbers, rules.children(as_rows([position]))[1][0])
    return {
        "puzzle": rules.name,
        "position": notation.format(position),
        "solved": solves(rules, position, ()),
        "solvable": solvable,
        "message": None if solvable else rules.why_unsolvable(position),
        "moves": [notation.spell(position, (move,))[0] for move in legal],
        "drawing": drawing._asdict() | {"patches": [patch._asdict() for patch in drawing.patches]},
    }


def _explain(_request: Request, error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    return refusal(400, f"In {ascii('.'.join(map(str, fault['loc'])))[:80]}: {fault['msg']}.")
