"""The steps that have names, and the places where each can be solved."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.groups.permutations import orbits_of
from fewest.model.errors import OptionError, excerpt
from fewest.puzzles.cube.facelets import (
    CENTRES,
    FACES,
    MOVE_NAMES,
    MOVES,
    SOLVED,
    STICKERS,
    stickers_of,
    symmetries,
)
from fewest.puzzles.cube.partial.mask import Mask, as_bytes
from fewest.puzzles.cube.partial.points import SYSTEMS

SPOKEN_ORDER = "UDFBRL"
ANY_PLACE = "any"


class Step(NamedTuple):
    """A step at its usual place."""

    place: str
    solved: str = ""
    group: str = ""  # Each sticker must be where these moves could take it.
    face: str = ""  # It must be of one colour.
    centres: str = FACES  # Those that must be at home, where moves can turn them away.
    is_group: bool = False  # The cube must be in that group, so it may have no fault.
    needs_systems: bool = False


_CROSS, _ORIENTED = "DF DR DB DL", "U D R L F2 B2"
_TWO_LAYERS = f"{_CROSS} FR FL BL BR DFR DLF DBL DRB"
_TWO_BLOCKS, _TOP_CORNERS = "DL DR FR FL BL BR DFR DLF DBL DRB", "URF UFL ULB UBR"
STEPS = {
    "cross": Step("D", _CROSS),
    "xcross": Step("DFR", f"{_CROSS} DFR FR"),
    "pair": Step("DFR", f"{_CROSS} DFR FR"),
    "eo": Step("FB", group=_ORIENTED),
    "eoline": Step("DF", "DF DB", _ORIENTED),
    "eocross": Step("DF", _CROSS, _ORIENTED),
    "2x2x2-block": Step("DBL", "DBL DB DL BL"),
    "2x2x3-block": Step("DL", "DL DF DB FL BL DLF DBL"),
    "first-block": Step("LD", "DL FL BL DLF DBL", centres="L"),
    "second-block": Step("LD", _TWO_BLOCKS, centres="LR"),
    "cmll": Step("LD", f"{_TWO_BLOCKS} {_TOP_CORNERS}", centres="LR"),
    "f2l": Step("D", _TWO_LAYERS),
    "eoll": Step("D", _TWO_LAYERS, _ORIENTED),
    "oll": Step("D", _TWO_LAYERS, face="U"),
    "dr": Step("UD", group="U D R2 L2 F2 B2", is_group=True),
    "htr": Step("", group="U2 D2 R2 L2 F2 B2", is_group=True, needs_systems=True),
    "leave-slice": Step(
        "UD", f"{_CROSS} DFR DLF DBL DRB {_TOP_CORNERS} UF UR UB UL", _ORIENTED, is_group=True
    ),
}
NISSY_NAMES = {
    **{step + axis.lower(): (step, axis) for step in ("eo", "dr") for axis in ("UD", "RL", "FB")},
    **{f"dr{axis.lower()}slice": ("leave-slice", axis) for axis in ("UD", "RL", "FB")},
    "drslice": ("leave-slice", ANY_PLACE),
}
WHOLE = ("solved", "drfin", "htrfin")


def split_step(goal: object) -> tuple[str, str | None] | None:
    """The step and the place that a goal names, if it names one."""
    match = isinstance(goal, str) and re.fullmatch(r"\s*([\w-]+)\s*(?::\s*(.*?)\s*)?", goal[:100])
    name = match[1].lower().replace("_", "-") if match else ""
    if match and name in NISSY_NAMES and match[2] is None:
        return NISSY_NAMES[name]
    return (name, match[2]) if match and name in STEPS else None


def places_of(name: str, where: str | None) -> dict[str, Mask]:
    """The places of which any will do, by their full names."""
    spellings, usual = _spellings(name), STEPS[name].place
    given = (usual[:1] if name == "xcross" else usual) if where is None else where.upper()
    if given == ANY_PLACE.upper():
        chosen = list(spellings)
    elif name in ("xcross", "pair") and len(given) == 1:
        chosen = [each for each in spellings if each[0] == given]
    else:
        chosen = [given] * (given in spellings)
    if not chosen:
        faces = SPOKEN_ORDER * (name == "xcross")
        known = [*faces, *dict.fromkeys(place for place, _ in spellings.values() if place), ANY_PLACE]
        raise OptionError(f"{name} has no place {excerpt(where)}. Choose from {', '.join(known)}.")
    return {f"{name}:{place}".rstrip(":"): mask for place, mask in map(spellings.__getitem__, chosen)}


@cache
def _spellings(name: str) -> dict[str, tuple[str, Mask]]:
    """For each way to write a place: its usual spelling, and its mask. The step's usual place is first."""
    step, images = STEPS[name], {}
    usual = _mask_of(step)
    for symmetry, _ in symmetries():
        faces = np.argsort(symmetry[CENTRES])
        images["".join(FACES[faces[FACES.index(letter)]] for letter in step.place)] = symmetry
    alike: dict[bytes, tuple[str, Mask]] = {}
    spellings = {}
    for place in sorted(
        images, key=lambda place: (place != step.place, list(map(SPOKEN_ORDER.index, place)))
    ):
        mask = usual.image(images[place])
        spellings[place] = alike.setdefault(mask.places.tobytes(), (place, mask))
    return spellings


def _mask_of(step: Step) -> Mask:
    moves = MOVES[[MOVE_NAMES.index(move) for move in step.group.split()]] if step.group else MOVES
    colours = 1 + orbits_of(moves) + STICKERS * np.isin(SOLVED, [FACES.index(face) for face in step.face])
    colours[CENTRES] = 0
    for piece in [*step.solved.split(), *step.centres]:
        colours[stickers_of(piece)] = 2 * STICKERS + 1 + np.array(stickers_of(piece))
    if step.needs_systems:
        colours = np.r_[colours, np.arange(SYSTEMS) == 0]
    return Mask(as_bytes(colours), as_bytes(colours), bytes(range(len(colours))))
