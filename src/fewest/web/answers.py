"""What the routes say of a position, a solution or a search."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from fewest.jobs.trace import TracedSearch
from fewest.model.arrays import Path, Position, as_rows
from fewest.model.errors import InputError
from fewest.model.puzzle import Puzzle
from fewest.model.rules import cost_of, is_solvable, position_after
from fewest.model.solution import Solution, step_lines
from fewest.puzzles.lookalikes import likely_puzzle
from fewest.puzzles.offers import example_of, offer_of, real_colours
from fewest.search.tracer import MOST_KEPT
from fewest.web.questions import Asked

MOST_OPEN = 100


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


def describe(puzzle: Puzzle, start: Position, made: Path = ()) -> dict[str, Any]:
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
        "spent": cost_of(rules, start, made),
        "solvable": solvable,
        "message": None if solvable else rules.why_unsolvable(position),
        "moves": [notation.spell(position, (move,))[0] for move in legal],
        "drawing": drawing._asdict()
        | {"patches": [patch._asdict() | {"middle": patch.middle} for patch in drawing.patches]},
    }


def solution_line(puzzle: Puzzle, start: Position, made: Path, found: Solution) -> dict[str, Any]:
    position = position_after(puzzle.rules, start, made)
    return {
        "solution": _going_on(puzzle, start, made, found).to_dict(),
        "lengths": [puzzle.count_moves(position, moves) for moves in found.solutions or []],
        "lines": step_lines(found.steps or []),
    }


def merged(puzzle: Puzzle, start: Position, made: Path) -> dict[str, Any]:
    """Like `describe`, but if one move does what the last two do, it takes their place, and is named."""
    rules, before = puzzle.rules, position_after(puzzle.rules, start, made[:-2])
    edges = rules.edges(as_rows([before]))
    same = (edges.children == position_after(rules, start, made)).all(axis=1) & (len(made) > 1)
    for move in edges.moves[np.flatnonzero(same)[:1]].tolist():
        return describe(puzzle, start, (*made[:-2], move)) | {
            "merged": puzzle.notation.spell(before, (move,))[0]
        }
    return describe(puzzle, start, made)


def pasted(asked: Asked) -> dict[str, Any]:
    """Text is for the puzzle that is shown, unless it is plainly for another."""
    text, unnamed = asked.position or "", Asked(position=asked.position)
    tells_itself = (
        asked.puzzle in (None, "3x3x3")
        or offer_of(asked.model_copy(update={"position": None}).read()[0]).kind == "board"
    )
    ways = [asked, asked.model_copy(update={"puzzle": None}), unnamed]
    if likely := likely_puzzle(text):
        ways.insert(0 if tells_itself else 1, unnamed.model_copy(update={"puzzle": likely}))
    refusals = []
    for way in ways:
        try:
            puzzle, position = way.read()
        except InputError as error:
            refusals.append(error)
        else:
            return describe(puzzle, position) | {"colours": real_colours(puzzle, text)}
    raise refusals[-1 if tells_itself and not likely else 0]


def search_so_far(search: TracedSearch, expansions: int) -> dict[str, Any]:
    tracer, nodes, last = search.tracer, search.nodes(), None
    while tracer.rows < expansions and tracer.made <= MOST_KEPT and (node := next(nodes, None)):
        last = node
    is_goal, is_large = bool(last and last.fate == "goal"), tracer.made > MOST_KEPT
    if is_goal and last:
        message = f"Node {last.number} is the goal, at a cost of {last.g:g}."
    elif is_large:
        message = "The tree is too large to follow any further. Try a position that is nearer to the goal."
    elif last and tracer.rows == expansions:
        message = f"Node {last.number} is expanded, with g={last.g:g}, h={last.h:g} and f={last.f:g}."
    else:
        message = search.solution.message or ""
    return {
        "tree": search.picture().to_svg(),
        "open": [search.row(each) for each in tracer.waiting[:MOST_OPEN]],
        "expansions": tracer.rows,
        "is_over": is_goal or is_large or tracer.rows < expansions,
        "message": message,
    }
