"""A puzzle defined in Python."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from fewest.model.errors import DefinitionError, PositionError, excerpt
from fewest.puzzles.permutation.definition import IGNORED, Change, Definition, Orbit
from fewest.puzzles.permutation.state_text import read_piece

ONLY_ORBIT = "pieces"


def define(
    goal: Iterable[Any] | Mapping[str, Iterable[Any]],
    moves: Mapping[str, Any],
    *,
    orientations: int | Mapping[str, int] = 1,
    twists: Mapping[str, Any] | None = None,
    name: str = "puzzle",
) -> Definition:
    """A permutation puzzle, to be given as the `puzzle` of `solve`, `Solver` and the rest.

    `goal` has a label for each slot. Pieces with one label are identical, None marks a piece that is
    ignored, and `"3:?"` one whose orientation is. A move lists, for each slot, the slot (from 0) whose piece
    it takes; `twists` gives by move what each piece is then turned by. A move may also be text, which is a
    sequence of other moves. With several orbits, each of these is a dictionary by the orbit's name.

    >>> ring = define([1, 2, 3, 4, 5], {"shift": [1, 2, 3, 4, 0], "swap": [1, 0, 2, 3, 4]})
    >>> import fewest
    >>> fewest.solve("2 1 3 4 5", puzzle=ring).moves
    ['swap']
    """
    twists = twists or {}
    if not isinstance(moves, Mapping) or not isinstance(twists, Mapping) or not twists.keys() <= moves.keys():
        raise DefinitionError(
            "Give the moves, and the twists of any of them, as dictionaries by the move's name."
        )
    labels = _by_orbit(goal)
    ways = dict(orientations) if isinstance(orientations, Mapping) else dict.fromkeys(labels, orientations)
    for stray in ways.keys() - labels.keys():
        raise DefinitionError(
            f"There are orientations for {excerpt(stray)}, which is no orbit. Check the spelling."
        )
    bare = Definition(
        str(name), tuple(_orbit(orbit, ways.get(orbit, 1), pieces) for orbit, pieces in labels.items())
    )
    permutations = {}
    for move, given in moves.items():
        if not isinstance(given, str):
            sources, turned = _by_orbit(given), _by_orbit(twists.get(move, {}))
            still = {orbit.name: range(len(orbit.solved)) for orbit in bare.orbits if orbit.name in turned}
            changes = {
                orbit: Change(
                    whole_numbers(slots, move),
                    whole_numbers(turned[orbit], move) if orbit in turned else None,
                )
                for orbit, slots in (dict.fromkeys(turned, ()) | still | sources).items()
            }
            permutations[str(move)] = bare.permutation_of(move, changes)
    return bare.with_moves(
        permutations, {str(move): text for move, text in moves.items() if isinstance(text, str)}
    )


def whole_numbers(given: Any, owner: str) -> list[int]:
    try:
        return list(map(operator.index, given))
    except TypeError:
        raise DefinitionError(
            f"In {excerpt(owner)}: expected a list of whole numbers, not {excerpt(given)}."
        ) from None


def _by_orbit(given: Any) -> dict[str, Any]:
    return dict(given) if isinstance(given, Mapping) else {ONLY_ORBIT: given}


def _orbit(name: str, orientations: int, labels: Any) -> Orbit:
    if not isinstance(labels, Iterable):
        raise DefinitionError(f"Give the goal as a list with a label for each slot, not {excerpt(labels)}.")
    (ways,) = whole_numbers([orientations], "orientations")
    words = labels.split() if isinstance(labels, str) and " " in labels else labels
    try:
        return Orbit(
            name, ways, tuple(read_piece(IGNORED if each is None else str(each), ways) for each in words)
        )
    except PositionError as error:
        raise DefinitionError(f"In the goal: {error}") from None
