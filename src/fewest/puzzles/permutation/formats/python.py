"""A puzzle defined in Python."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from fewest.model.errors import DefinitionError, PositionError, excerpt
from fewest.model.moves import as_text
from fewest.puzzles.permutation.definition import IGNORED, Change, Definition, Orbit, read_piece

ONLY_ORBIT = "pieces"


def define(
    goal: Iterable[Any] | Mapping[str, Iterable[Any]],
    moves: Mapping[str, Any],
    *,
    orientations: int | Mapping[str, int] = 1,
    twists: Mapping[str, Any] | None = None,
    illegal: Mapping[Any, Any] | None = None,
    blocks: Iterable[Any] = (),
    name: str = "puzzle",
) -> Definition:
    """Define a permutation puzzle by its solved state and its moves.

    A puzzle with several kinds of piece has an orbit for each. Each list below is then a dictionary of lists,
    by the orbit's name.

    Args:
        goal: The label of the piece in each slot. Pieces with one label are identical. None marks a piece that
            is ignored, `"3:?"` a piece whose twist is ignored, and `"?:0"` any piece with that twist.
        moves: By the name of each move, a list that gives for each slot the slot (counted from 0) whose piece it
            takes. A move may also be a sequence of other moves, as text or as a list of their names.
        orientations: In how many ways a piece can lie in a slot.
        twists: By the name of a move, a list of how far the piece that arrives in each slot is turned.
        illegal: By slot (counted from 0), a list of the labels that may never lie there. A move that would bring one
            there is not possible.
        blocks: For each block, a list of the labels of pieces that are joined. A move that would shift some of them
            and not all is not possible.
        name: What the puzzle is called in messages.

    Returns:
        The definition, to be given as the `puzzle` of `solve` or `Solver`.

    Raises:
        DefinitionError: A move is no permutation, a name cannot be used, or the puzzle is too large.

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
    ways = (
        _by_orbit(orientations) if isinstance(orientations, Mapping) else dict.fromkeys(labels, orientations)
    )
    for stray in ways.keys() - labels.keys():
        raise DefinitionError(
            f"There are orientations for {excerpt(stray)}, which is no orbit. Check the spelling."
        )
    bare = Definition(
        str(name), tuple(_orbit(orbit, ways.get(orbit, 1), pieces) for orbit, pieces in labels.items())
    )
    bare = _with_conditions(bare, illegal or {}, blocks)
    permutations = {}
    for move, given in moves.items():
        if not _is_sequence(given):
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
        permutations, {str(move): as_text(given) for move, given in moves.items() if _is_sequence(given)}
    )


def _with_conditions(bare: Definition, illegal: Any, blocks: Any) -> Definition:
    try:
        by_orbit = (
            illegal if all(isinstance(each, Mapping) for each in illegal.values()) else {ONLY_ORBIT: illegal}
        )
        barred = tuple(
            (str(orbit), operator.index(slot), str(label))
            for orbit, slots in by_orbit.items()
            for slot, labels in slots.items()
            for label in (labels if isinstance(labels, list | tuple | set) else [labels])
        )
        joined = tuple(
            tuple((orbit, str(label)) for orbit, labels in _by_orbit(block).items() for label in labels)
            for block in blocks
        )
    except (TypeError, AttributeError):
        raise DefinitionError(
            "Give illegal as lists of labels by slot, and blocks as a list of lists of labels."
        ) from None
    return replace(bare, illegal=tuple(sorted(barred)), blocks=joined)


def whole_numbers(given: Any, owner: str) -> list[int]:
    try:
        return list(map(operator.index, given))
    except TypeError:
        raise DefinitionError(
            f"In {excerpt(owner)}: expected a list of whole numbers, not {excerpt(given)}."
        ) from None


def _by_orbit(given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        return {ONLY_ORBIT: given}
    return {str(orbit): each for orbit, each in given.items()}


def _is_sequence(move: Any) -> bool:
    """Whether a move is given as other moves."""
    is_list = isinstance(move, list | tuple) and bool(move)
    return isinstance(move, str) or (is_list and all(isinstance(each, str) for each in move))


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
