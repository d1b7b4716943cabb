"""Whether some moves can take a cube to a mask, by backtracking through their group."""

from functools import lru_cache

import numpy as np

from fewest.groups.membership import ANY_COLOUR, Group, UndecidedError
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.puzzles.cube.cubies import SLOT_STICKERS
from fewest.puzzles.cube.facelets import CENTRES, STICKERS
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.partial.mask import Mask, as_array, as_bytes, faults_in
from fewest.puzzles.cube.partial.points import EDGE, FAMILY, on_points

MOST_STEPS = 500_000


@lru_cache(maxsize=32)
def group_of(
    moveset: MoveSet, points: int = STICKERS, more: tuple[int, ...] = (), first: tuple[int, ...] = ()
) -> Group:
    """The corners come before the edges, since they alone can be stuck in ways that show only at the end."""
    generators = on_points(moveset.permutations[[*moveset.generators, *more]], points)
    return Group(generators.tolist(), [*first, *CENTRES.tolist(), *SLOT_STICKERS[:, 0].tolist()])


def find_cube(
    mask: Mask, moveset: MoveSet, stickers: Array, random: "np.random.Generator | None" = None
) -> bytes | None:
    """The stickers of a cube that fits the mask, and that the moves can make of this one."""
    if mask.fit(stickers) and random is None:
        return as_bytes(stickers)
    # Backtracking would meet a fault only at the last piece, after trying every order of the others.
    if tuple(faults_in(stickers).tolist()) not in mask.possible_faults:
        return None
    colours = as_bytes(as_array(mask.colours)[stickers])
    try:
        # An edge that cannot be placed would otherwise be tried again after every way to place the corners.
        is_open = ANY_COLOUR in mask.wanted
        edges = as_bytes(np.where(FAMILY[: mask.points] == EDGE, as_array(mask.wanted), ANY_COLOUR))
        if is_open and _group_for(moveset, edges).recolouring(colours, edges, MOST_STEPS) is None:
            return None
        element = _group_for(moveset, mask.wanted).recolouring(colours, mask.wanted, MOST_STEPS, random)
    except UndecidedError:
        raise OptionError(
            "It could not be told whether these moves can reach this goal. Allow more moves, or show more stickers."
        ) from None
    return element and as_bytes(stickers[as_array(element)])


def _group_for(moveset: MoveSet, wanted: bytes) -> Group:
    """Places that may show anything are settled last, since each would multiply the dead ends of those after it."""
    shown = (
        [place for place, colour in enumerate(wanted) if colour != ANY_COLOUR] if ANY_COLOUR in wanted else []
    )
    return group_of(moveset, len(wanted), first=tuple(sorted(shown, key=lambda place: FAMILY[place] == EDGE)))
