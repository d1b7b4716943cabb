"""Partial goals as people write them: stickers with `?`, or a target pattern of twsearch and twips."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fewest.groups.membership import ANY_COLOUR
from fewest.model.arrays import Position
from fewest.model.errors import PositionError, excerpt
from fewest.puzzles.cube.facelets import CENTRES, FACES, SOLVED, STICKERS, stickers_of
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.partial.mask import NO_FAULTS, Mask, as_bytes
from fewest.puzzles.cube.partial.reaching import find_cube
from fewest.puzzles.cube.state_text import REID_SLOTS, UNKNOWN, in_standard_order, read_cube, written_state

ORBITS = {"EDGES": REID_SLOTS[:12], "CORNERS": REID_SLOTS[12:], "CENTERS": list("ULFRBD")}
"""As cubing.js defines the 3x3x3."""


def read_mask(goal: object, face_order: str) -> Mask | None:
    """None unless the goal is written in one of these forms."""
    if isinstance(goal, Mapping) or (isinstance(goal, str) and goal.lstrip().startswith("{")):
        mask = _from_pattern(goal)
    elif (written := written_state(goal, may_be_unknown=True)) and UNKNOWN in written[0]:
        mask = _from_stickers(written[0], face_order if written[1] else FACES)
    else:
        return None
    if NO_FAULTS not in mask.possible_faults or not (
        example := find_cube(mask, MoveSet(), np.arange(STICKERS))
    ):
        raise PositionError(
            "It needs a twisted corner, a flipped edge or two swapped pieces. Check its orientations."
            if mask.possible_faults
            else "No way of putting the pieces together shows those colours. Check them."
        )
    return replace(mask, example=example)


def cube_of_pattern(pattern: Any) -> Position:
    """A pattern in which no pieces are alike. It may be unsolvable."""
    mask = _from_pattern(pattern)
    homes = {colour: sticker for sticker, colour in enumerate(mask.colours)}
    if len(homes) < STICKERS or set(mask.wanted) != homes.keys():
        raise PositionError("A position has each piece once. Only a goal may have pieces that are alike.")
    return read_cube([int(SOLVED[homes[colour]]) for colour in mask.wanted])


def _from_stickers(stickers: list[str], face_order: str) -> Mask:
    if len(stickers) != STICKERS:
        raise PositionError(f"A cube has {STICKERS} stickers, but this has {len(stickers)}.")
    stickers = in_standard_order(stickers, face_order)
    names = [
        face if stickers[centre] == UNKNOWN else stickers[centre]
        for face, centre in zip(FACES, CENTRES, strict=True)
    ]
    if len(set(names)) < len(names):
        raise PositionError("Two centres have the same colour. Check the fifth sticker of each face.")
    for stray in sorted(set(stickers) - {UNKNOWN, *names}):
        raise PositionError(f"The colour {stray} is on no centre. Give its centre, or name colours {FACES}.")
    return Mask(
        as_bytes(SOLVED),
        bytes(ANY_COLOUR if each == UNKNOWN else names.index(each) for each in stickers),
        b"",
    )


def _from_pattern(given: Any) -> Mask:
    try:
        pattern = given if isinstance(given, Mapping) else json.loads(given)
    except (ValueError, RecursionError) as error:
        raise PositionError(f"It is not valid JSON: {error}.") from None
    numbers: dict[tuple[str, int, int], int] = {}
    colours, wanted = np.zeros((2, STICKERS), int)
    for orbit, slots in ORBITS.items():
        labels, twists, known = _read_orbit(orbit, pattern.get(orbit), len(slots))
        # Labels name the pieces themselves, unless they only number the classes of pieces that are alike.
        lone = {slot: label for slot, label in enumerate(labels) if Counter(labels)[label] == 1}
        names_pieces = set(lone) == set(lone.values())
        ways = {label: each or len(slots[0]) for label, each in zip(labels, known, strict=True)}
        for slot, name in enumerate(slots):
            if len(name) % ways[labels[slot]] or ways[labels[slot]] != (known[slot] or len(name)):
                raise PositionError(
                    f"In {orbit}, orientationMod must be 0 or 1, and equal for pieces that are alike."
                )
            own = slot if names_pieces and slot in lone else labels[slot]
            for way, sticker in enumerate(stickers_of(name)):
                for row, label, twist in ((colours, own, 0), (wanted, labels[slot], twists[slot])):
                    row[sticker] = numbers.setdefault(
                        (orbit, label, (way + twist) % ways[label]), len(numbers)
                    )
    return Mask(as_bytes(colours), as_bytes(wanted), b"")


def _read_orbit(orbit: str, fields: Any, count: int) -> list[list[int]]:
    """The labels, the twists, and modulo what each twist matters. That of a centre never does."""
    if orbit == "CENTERS" and fields is None:
        fields = {"pieces": list(range(count))}
    if not isinstance(fields, Mapping):
        raise PositionError(
            f"A pattern needs the orbits EDGES and CORNERS, but {orbit} is {excerpt(fields)}."
        )
    lists = [fields.get("pieces", fields.get("permutation"))]
    lists += [fields.get(key) or [0] * count for key in ("orientation", "orientationMod")]
    if not all(isinstance(each, list) and list(map(type, each)) == [int] * count for each in lists):
        raise PositionError(f"Each list of {orbit} must have {count} whole numbers.")
    return [lists[0], *([[0] * count] * 2 if orbit == "CENTERS" else lists[1:])]
