"""The KPuzzle JSON of cubing.js, in its present form and its older ones."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from fewest.model.errors import DefinitionError, excerpt
from fewest.model.option_names import option
from fewest.puzzles.permutation.definition import ROTATION, Change, Definition, Orbit, Piece, check_size

_ROTATION = re.compile(f"{ROTATION.pattern}|[a-z]v")
"""cubing.js also names a rotation for a wide move."""

_SLASH, _WEDGES = "_SLASH_", 24
"""A Square-1 is defined with each corner cut in two, as if nothing could block a move."""
_AS_DEFINED = "_"
"""Among the derived moves, twips lists so one that is defined directly."""


def read_kpuzzle(whole: Any, name: str) -> Definition:
    listed = _field(whole, list | dict, "orbits")
    described = (
        listed.items()
        if isinstance(listed, dict)
        else [(_field(each, str, "orbitName"), each) for each in listed]
    )
    orbits: list[Orbit] = []
    for orbit, fields in described:
        size, ways = _field(fields, int, "numPieces"), _field(fields, int, "numOrientations", "orientations")
        check_size(size * max(ways, 1) + len(orbits))
        orbits.append(Orbit(orbit, ways, tuple(Piece(str(number)) for number in range(size))))
    state = read_pattern(_field(whole, dict, "defaultPattern", "startStateData", "startPieces"), orbits)
    bare = Definition(
        name, tuple(each._replace(solved=tuple(pieces)) for each, pieces in zip(orbits, state, strict=True))
    )
    moves, defined = {}, _field(whole, dict, "moves")
    if _SLASH in defined and any(len(each.solved) == _WEDGES for each in orbits):
        raise DefinitionError(
            "This is a Square-1, whose slash is blocked in most positions, though the file does not say so. "
            f"Give {option('puzzle', 'square-1')}."
        )
    for move in defined:
        changes = {
            orbit: Change(
                _numbers(fields, "permutation"), _numbers(fields, "orientationDelta", "orientation")
            )
            for orbit, fields in _field(defined, dict, move).items()
        }
        if changes.keys() >= (known := {each.name for each in orbits}):
            # Some files were cut down from a larger puzzle, and their moves still name its other orbits.
            changes = {orbit: changes[orbit] for orbit in known}
        moves[move] = bare.permutation_of(move, changes)
    names = [key for key in ("derivedMoves", "experimentalDerivedMoves") if whole.get(key)]
    derived = _field(whole, dict, *names) if names else {}
    sequences = {
        move: _field(derived, str, move)
        for move in derived
        if derived[move] != _AS_DEFINED or move not in moves
    }
    return bare.with_moves(moves, sequences, rotations=filter(_ROTATION.fullmatch, [*moves, *derived]))


def read_pattern(pattern: Mapping[str, Any], orbits: Sequence[Orbit]) -> list[list[Piece]]:
    pattern = {str(name): fields for name, fields in pattern.items()}
    for stray in pattern.keys() - {orbit.name for orbit in orbits}:
        raise DefinitionError(
            f"{excerpt(stray)} is no orbit. Use {', '.join(orbit.name for orbit in orbits)}."
        )
    state = []
    for orbit in orbits:
        fields, zeros = _field(pattern, dict, orbit.name), [0] * len(orbit.solved)
        labels = _numbers(fields, "pieces", "permutation")
        twists, known = (
            _numbers(fields, key) if fields.get(key) else zeros for key in ("orientation", "orientationMod")
        )
        if not len(labels) == len(twists) == len(known) == len(zeros):
            raise DefinitionError(
                f"Each list of the orbit {excerpt(orbit.name)} must have {len(zeros)} numbers."
            )
        state.append(list(map(Piece, map(str, labels), twists, known)))
    return state


def _field(fields: Any, kind: Any, *names: str) -> Any:
    """The field under the first of its names that is there."""
    value = next((fields[name] for name in names if isinstance(fields, Mapping) and name in fields), None)
    if not isinstance(value, kind):
        raise DefinitionError(
            f"The field {excerpt(names[0])} is missing or of the wrong type in {excerpt(fields, 60)}. Fix it there."
        )
    return value


def _numbers(fields: Any, *names: str) -> list[int]:
    numbers = _field(fields, list, *names)
    if not all(type(number) is int for number in numbers):
        raise DefinitionError(
            f"The field {excerpt(names[0])} must hold whole numbers, not {excerpt(numbers, 60)}."
        )
    return numbers
