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
from fewest.model.arrays import Path, Position, as_rows
from fewest.model.errors import InputError, PaintingError
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.query import read_query
from fewest.model.rules import is_solvable, position_after
from fewest.model.solution import Interrupted, Solution
from fewest.puzzles.offers import example_of, offer_of, painted_position
from fewest.solving.cache import SearcherCache
from fewest.solving.options import SearchOptions
from fewest.web.guard import guard, refusal
from fewest.web.questions import MOST_LISTED, Asked, Cancelled, Dealt, Painted, Played, Solved
from fewest.web.searches import BusyError, Line, Searches

HINT_SECONDS, RACE_SECONDS = 0.5, 3.0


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

    def solved(asked: Solved, seconds: float, heuristic: str | None = None) -> Iterator[Line]:
        puzzle, start, made = asked.play()
        most = asked.max_solutions or (None if asked.slack is None else MOST_LISTED)
        searcher = searchers.get(puzzle, SearchOptions(heuristic=heuristic), limits)
        solutions = searcher.solve(
            [position_after(puzzle.rules, start, made)],
            within(asked, seconds),
            read_query(False, asked.slack, most),
        )
        try:
            yield {"solution": _going_on(puzzle, start, made, next(solutions)).to_dict()}
        except Interrupted as interrupt:
            known = _going_on(puzzle, start, made, interrupt.solution)
            message = known.message and known.message.replace("Ctrl-C", "Cancelling")
            yield {"solution": replace(known, message=message).to_dict()}
            raise

    @app.post("/api/position")
    def position(asked: Played) -> dict[str, Any]:
        return _describe(*asked.play())

    @app.post("/api/paint")
    def paint(asked: Painted) -> dict[str, Any]:
        try:
            text = painted_position(asked.read()[0], asked.colours)
        except PaintingError as error:
            return {"fault": str(error), "stickers": sorted(set(itertools.chain(*error.pieces)))}
        return _describe(*asked.model_copy(update={"position": text}).read())

    @app.post("/api/solve")
    async def solve(asked: Solved) -> StreamingResponse:
        return streamed(lambda: solved(asked, min(limits.seconds, asked.read()[0].solvers.default_seconds)))

    @app.post("/api/hint")
    async def hint(asked: Solved) -> StreamingResponse:
        return streamed(lambda: solved(asked, HINT_SECONDS))

    @app.post("/api/race")
    async def race(asked: Solved) -> StreamingResponse:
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

    # On Windows the types come from the registry, where a script may be plain text. A browser would refuse it.
    for ending, kind in ((".js", "text/javascript"), (".css", "text/css")):
        mimetypes.add_type(kind, ending)
    app.mount("/", StaticFiles(directory=pathlib.Path(__file__).parent / "page", html=True))
    return app


def _going_on(puzzle: Puzzle, start: Position, made: Path, solution: Solution) -> Solution:
    """The moves that were made may have changed how the puzzle is held, and so the names of later ones."""
    notation, position = puzzle.notation, position_after(puzzle.rules, start, made)

    def spelled(moves: list[str]) -> list[str]:
        path = notation.read_moves(position, " ".join(moves), None).path
        return notation.spell(start, made + puzzle.rules.with_free_turns(position, path))[len(made) :]

    solution = replace(
        solution, settings=puzzle.settings
    )  # A kept searcher may have had them in other words.
    if not made:
        return solution
    listed = solution.solutions and list(map(spelled, solution.solutions))
    return replace(solution, moves=solution.moves and spelled(solution.moves), solutions=listed)


def _describe(puzzle: Puzzle, start: Position, made: Path = ()) -> dict[str, Any]:
    rules, notation, offer = puzzle.rules, puzzle.notation, offer_of(puzzle)
    position = position_after(rules, start, made)
    drawing, solvable = notation.drawing(position, made), is_solvable(rules, position)
    legal = itertools.compress(rules.move_numbers, rules.children(as_rows([position]))[1][0])
    return {
        **puzzle.settings,
        **offer._asdict(),
        "faces": [face._asdict() for face in offer.faces],
        "example": example_of(puzzle),
        "position": notation.format(position),
        "solved": bool(rules.at_goal(as_rows([position]))[0]),
        "solvable": solvable,
        "message": None if solvable else rules.why_unsolvable(position),
        "moves": [notation.spell(position, (move,))[0] for move in legal],
        "drawing": drawing._asdict() | {"patches": [patch._asdict() for patch in drawing.patches]},
    }


def _explain(_request: Request, error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    return refusal(400, f"In {ascii('.'.join(map(str, fault['loc'])))[:80]}: {fault['msg']}.")
