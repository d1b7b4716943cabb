"""The routes."""

import itertools
import mimetypes
import pathlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from fewest.jobs.generate import generate_rows
from fewest.jobs.trace import TracedSearch
from fewest.model.errors import InputError, OptionError, PaintingError
from fewest.model.limits import Limits
from fewest.model.query import read_query
from fewest.model.rules import position_after
from fewest.model.solution import Interrupted
from fewest.puzzles.offers import offer_of, painted_position
from fewest.solving.cache import SearcherCache
from fewest.solving.options import STEPS_SECONDS, SearchOptions
from fewest.web.answers import describe, merged, pasted, search_so_far, solution_line
from fewest.web.guard import guard, refusal
from fewest.web.questions import MOST_LISTED, Asked, Cancelled, Dealt, Painted, Shown, Solved, Traced
from fewest.web.searches import BusyError, Line, Searches

HINT_SECONDS, RACE_SECONDS = 0.5, 3.0


def make_app(limits: Limits, host: str, token: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.middleware("http")(guard(host, token))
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

    def solved(asked: Solved, seconds: float, heuristic: str | None = None) -> Iterator[Line]:
        puzzle, start, made = asked.play()
        most = asked.max_solutions or (None if asked.slack is None else MOST_LISTED)
        searcher = searchers.get(puzzle, SearchOptions.read(None, heuristic, asked.steps, asked.niss), limits)
        solutions = searcher.solve(
            [position_after(puzzle.rules, start, made)],
            within(asked, min(seconds, STEPS_SECONDS) if asked.steps else seconds),
            read_query(False, asked.slack, most),
        )
        try:
            yield solution_line(puzzle, start, made, next(solutions))
        except Interrupted as interrupt:
            message = interrupt.solution.message and interrupt.solution.message.replace(
                "Ctrl-C", "Cancelling"
            )
            yield solution_line(puzzle, start, made, replace(interrupt.solution, message=message))
            raise

    @app.post("/api/position")
    def position(asked: Shown) -> dict[str, Any]:
        return (merged if asked.merges else describe)(*asked.play())

    @app.post("/api/paste")
    def paste(asked: Asked) -> dict[str, Any]:
        return pasted(asked)

    @app.post("/api/paint")
    def paint(asked: Painted) -> dict[str, Any]:
        try:
            text = painted_position(asked.read()[0], asked.colours)
        except PaintingError as error:
            return {"fault": str(error), "stickers": sorted(set(itertools.chain(*error.pieces)))}
        return describe(*asked.model_copy(update={"position": text}).read())

    @app.post("/api/solve")
    async def solve(asked: Solved) -> StreamingResponse:
        return streamed(lambda: solved(asked, min(limits.seconds, asked.read()[0].solvers.default_seconds)))

    @app.post("/api/hint")
    async def hint(asked: Solved) -> StreamingResponse:
        return streamed(lambda: solved(asked, HINT_SECONDS))

    @app.post("/api/race")
    async def race(asked: Solved) -> StreamingResponse:
        def work() -> Iterator[Line]:
            heuristics = asked.read()[0].solvers.quick_heuristics or ["none"]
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

    @app.post("/api/trace")
    async def trace(asked: Traced) -> StreamingResponse:
        def work() -> Iterator[Line]:
            puzzle, start = asked.read()
            if asked.heuristic not in (None, *offer_of(puzzle).heuristics):
                raise OptionError("Choose one of the heuristics that are offered.")
            search = TracedSearch.of(
                puzzle, start, asked.algorithm, asked.heuristic, within(asked, RACE_SECONDS), None
            )
            yield search_so_far(search, asked.expansions)

        return streamed(work)

    @app.post("/api/deal")
    async def deal(asked: Dealt) -> StreamingResponse:
        def work() -> Iterator[Line]:
            puzzle, start = asked.read()
            searcher = searchers.get(puzzle, SearchOptions(), limits)
            ((_, rows),) = generate_rows(
                searcher,
                1,
                asked.distance,
                asked.seed,
                within(asked, limits.seconds),
                start if asked.position else None,
            )
            yield describe(puzzle, tuple(rows[0].tolist()))

        return streamed(work)

    @app.post("/api/cancel")
    async def cancel(asked: Cancelled) -> dict[str, bool]:
        return {"cancelled": searches.cancel(asked.search)}

    # On Windows the types come from the registry, where a script may be plain text. A browser would refuse it.
    for ending, kind in ((".js", "text/javascript"), (".css", "text/css")):
        mimetypes.add_type(kind, ending)
    app.mount("/", StaticFiles(directory=pathlib.Path(__file__).parent / "page", html=True))
    return app


def _explain(_request: Request, error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    return refusal(400, f"In {ascii('.'.join(map(str, fault['loc'])))[:80]}: {fault['msg']}.")
