"""Definitions as CayleyPy and Kaggle's Santa 2023 write them: a list for each move, with new[i] = old[list[i]]."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fewest.model.errors import DefinitionError, OptionError, excerpt
from fewest.puzzles.permutation.definition import Change, Definition, Orbit, Piece, check_size
from fewest.puzzles.permutation.formats.python import whole_numbers

ORBIT = "stickers"
SANTA_HEADER = re.compile(r'\s*"?puzzle_type"?\s*,\s*"?allowed_moves')
_SANTA_ROW = re.compile(r'(?m)^"?([^,"\n]+)"?,\s*"?(\{.*\})"?\s*$')


def is_cayleypy(whole: Any) -> bool:
    return (
        isinstance(whole, dict) and "orbits" not in whole and bool(whole.keys() & {"generators", "actions"})
    )


def read_cayleypy(whole: Mapping[str, Any], name: str) -> Definition:
    moves = whole.get("generators", whole.get("actions"))
    if isinstance(moves, list):
        names = (
            whole.get("generator_names") or whole.get("names") or [f"g{each}" for each in range(len(moves))]
        )
        if not isinstance(names, list) or len(set(map(str, names))) != len(moves) or len(names) != len(moves):
            raise DefinitionError(
                f"There are {len(moves)} moves. Give a list with a different name for each."
            )
        moves = dict(zip(map(str, names), moves, strict=True))
    definition = _definition(name, moves, whole.get("central_state"))
    given = [definition.named[each] for each in definition.generators]
    return replace(definition, is_directed=not set(given) >= set(map(tuple, np.argsort(given).tolist())))


def read_santa(text: str, name: str, kind: str) -> Definition:
    """`puzzle_info.csv` has many puzzles, of which `kind` picks one."""
    rows = dict(_SANTA_ROW.findall(text))
    if kind not in rows and (kind or len(rows) != 1):
        listed = ", ".join(excerpt(each)[1:-1] for each in list(rows)[:30])
        raise DefinitionError(
            f"Name one of its puzzles after a colon, as in {name}:cube_4/4/4. It has {listed or 'none'}."
        )
    kind = kind or next(iter(rows))
    try:
        moves = ast.literal_eval(rows[kind].replace('""', '"'))
    except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        raise DefinitionError(
            f"The moves of {excerpt(kind)} cannot be read. Write them like {{'a': [1, 0]}}."
        ) from None
    return _definition(kind, moves, None)


def coloured_as(definition: Definition, goal: object) -> tuple[Definition, object]:
    """These files leave the colours to each position's goal. Return the puzzle, and what is left to say of the goal."""
    words = (
        re.findall(r"[^\s,;\[\]()'\"]+", goal)
        if isinstance(goal, str)
        else np.asarray(goal, object).ravel().tolist()
    )
    if len(words) != definition.points or "?" in words:
        return definition, goal
    try:
        return replace(definition, orbits=(_orbit(words),)), None
    except DefinitionError as error:
        raise OptionError(f"The goal cannot be used. {error}") from None


def _definition(name: str, moves: Any, goal: Any) -> Definition:
    if not isinstance(moves, Mapping) or not moves or not isinstance(goal, list | str | None):
        raise DefinitionError("Give a list of numbers for each move, and any central_state as a list.")
    lists = {str(move): whole_numbers(each, move) for move, each in moves.items()}
    check_size(points := len(next(iter(lists.values()))))
    bare = Definition(name, (_orbit(range(points) if goal is None else goal),), is_kaggle=True)
    named = {move: bare.permutation_of(move, {ORBIT: Change(each)}) for move, each in lists.items()}
    undoing = {
        f"-{move}": tuple(np.argsort(each).tolist()) for move, each in named.items() if move[:1] != "-"
    }
    return bare.with_moves(
        named | {move: each for move, each in undoing.items() if move not in named},
        unused=undoing.keys() - named.keys(),
    )


def _orbit(labels: Sequence[Any]) -> Orbit:
    return Orbit(ORBIT, 1, tuple(Piece(str(each)) for each in labels))
