"""Cubes as people write them: a scramble, 54 stickers in a line or as a net, or Reid's list of cubies."""

import contextlib
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fewest.model.arrays import Array, Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.puzzles.cube.cubies import (
    FIRST_OF_KIND,
    NO_PIECE,
    ORIENTATIONS,
    PIECE,
    SLOT_NAMES,
    SLOT_STICKERS,
    cubies_of,
)
from fewest.puzzles.cube.facelets import CENTRES, FACES, SOLVED, STICKERS, rotations, stickers_of
from fewest.puzzles.cube.move_text import ROTATIONS, SYNTAX, read_scramble, turn
from fewest.puzzles.sequences import LONGEST_TEXT, without_comments

OTHER_ORDER, UNKNOWN = "ULFRBD", "?"
REID_SLOTS = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR".split()  # noqa: SIM905
_REID_STICKERS = [sticker for name in REID_SLOTS for sticker in stickers_of(name)]
_TOO_MANY_STICKERS = re.compile(r"(?:[\W_]*+[^\W_]){100}")
_NET_ROWS = [3] * 3 + [12] * 3 + [3] * 3


def read_cube(cube: object, face_order: str = FACES) -> Position:
    written = written_state(cube)
    if written is not None:
        stickers, in_any_order = written
        return _read_stickers(stickers, face_order if in_any_order else None)
    if not isinstance(cube, str):
        raise PositionError(f"Expected a cube as a scramble or as {STICKERS} stickers, not {excerpt(cube)}.")
    if not without_comments(cube).strip():
        raise PositionError('There is no position. Give a scramble like "R U2 F\'", or 54 stickers.')
    return tuple(by_centres(SOLVED[read_scramble(cube)]).tolist())


def read_named_cube(cube: object, face_order: str) -> Position | None:
    """A cube that `read_cube` accepts, in its own names for the colours, or None if it has none.

    A scramble's rotations only change how it is held, while its slices carry the centres away. Stickers name their
    colours if those are the letters or the numbers of the faces.
    """
    if (written := written_state(cube)) is None:
        held = SYNTAX.product(
            str(cube), lambda name, times: turn(name, times * (name in ROTATIONS)), STICKERS
        )
        return tuple(np.argsort(SOLVED[held][CENTRES])[SOLVED[read_scramble(cube)]].tolist())
    stickers = in_standard_order(written[0], face_order if written[1] else FACES)
    names = "".join(stickers).translate(str.maketrans("012345", FACES))
    row = np.array([FACES.find(each) for each in names])
    return tuple(row.tolist()) if have_real_centres(row[None])[0] else None


def have_real_centres(rows: Array) -> Array:
    """Whether the centres of each row are those of the solved cube, held in some way."""
    return (rows[:, None, CENTRES] == SOLVED[rotations()[:, CENTRES]]).all(axis=2).any(axis=1)


def write_cube(position: Sequence[int]) -> str:
    return "".join(FACES[face] for face in position)


def read_face_order(text: str | None) -> str:
    order = FACES if text is None else re.sub(r"[\s,]", "", str(text)).upper()
    if sorted(order) != sorted(FACES):
        raise OptionError(
            f"Cannot use {excerpt(text)} as an order of faces. Name all six, as in {OTHER_ORDER}."
        )
    return order


def written_state(cube: object, may_be_unknown: bool = False) -> tuple[list[str], bool] | None:
    """The stickers, sound or not, if a state is meant and no scramble; and whether their order is open."""
    if not isinstance(cube, str):
        cells = (
            np.asarray(cube, object).ravel().tolist()
            if isinstance(cube, Sequence) or hasattr(cube, "__array__")
            else []
        )
        if len(cells) == STICKERS and all(len(str(cell).removesuffix(".0")) == 1 for cell in cells):
            return [str(cell)[0].upper() for cell in cells], True
        return None
    text = without_comments(cube[:LONGEST_TEXT]).upper()
    if _TOO_MANY_STICKERS.match(text):
        return None
    mark = r"(?:[^\W_]|\?)" if may_be_unknown else r"[^\W_]"
    rows = [row for line in text.splitlines() if (row := re.findall(mark, line))]
    stickers, words = [sticker for row in rows for sticker in row], re.findall(mark + "+", text)
    if (
        re.search(
            r"(?<!['A-Z])[A-Z]'|(?<![A-Z])[A-Z]-\s|\b[URFDLB]I\b|[A-Z]'[A-Z]|[\u2019\u02bc\u00b4\u2032`]",
            text,
        )
        or len({each.isdigit() for each in set(stickers) - {UNKNOWN}}) > 1
    ):
        return None
    if list(map(len, rows)) == _NET_ROWS:
        band = np.array(rows[3:6]).reshape(3, 4, 3).transpose(1, 0, 2).ravel().tolist()
        return in_standard_order([*stickers[:9], *band, *stickers[-9:]], OTHER_ORDER), False
    if list(map(len, words)) == list(map(len, REID_SLOTS)):
        state = np.array(list(write_cube(SOLVED.tolist())))
        state[_REID_STICKERS] = stickers
        return state.tolist(), False
    # A scramble this long has a prime or a half turn somewhere, unless it repeats a few moves.
    if abs(len(stickers) - STICKERS) <= 14 and (UNKNOWN in stickers or 5 <= len(set(stickers)) <= 8):
        return stickers, True
    return None


def by_centres(colours: Array) -> Array:
    """Rename each colour for the face whose centre has it. Rows may be stacked."""
    return (colours[..., None] == colours[..., None, CENTRES]).argmax(axis=-1).astype(np.uint8)


def in_standard_order(stickers: list[str], order: str) -> list[str]:
    return [sticker for face in FACES for sticker in stickers[9 * order.index(face) :][:9]]


def _read_stickers(stickers: list[str], order: str | None) -> Position:
    if len(stickers) != STICKERS:
        raise PositionError(
            f"A cube has {STICKERS} stickers, nine on each of {' '.join(order or FACES)}, but this has {len(stickers)}."
        )
    for colour, count in sorted(Counter(stickers).items(), key=lambda each: -abs(each[1] - 9)):
        if count != 9:
            raise PositionError(
                f"The colour {colour} is on {count} stickers. Each of six colours must be on nine."
            )
    try:
        return _check_pieces(np.array(in_standard_order(stickers, order or FACES)))
    except PositionError as error:
        message, other = str(error), OTHER_ORDER if order == FACES else FACES
        with contextlib.suppress(PositionError):
            if order and _check_pieces(np.array(in_standard_order(stickers, other))):
                message += (
                    f" It is a real cube with its faces in another order: give {option('face_order', other)}."
                )
        raise PositionError(message) from None


def _check_pieces(colours: Array) -> Position:
    if len(set(colours[CENTRES])) < len(CENTRES):
        raise PositionError("Two centres have the same colour. Check the fifth sticker of each face.")
    position = by_centres(colours)
    cube = cubies_of(position)
    seen: dict[int, str] = {}
    for slot, name in enumerate(SLOT_NAMES):
        kind = "corner" if ORIENTATIONS[slot] == 3 else "edge"
        shown = "".join(colours[SLOT_STICKERS[slot, : ORIENTATIONS[slot]]])
        if cube[slot] == NO_PIECE:
            raise PositionError(
                f"The {kind} at {name} has the colours {shown}, which no piece has. Check its stickers."
            )
        other = seen.setdefault(FIRST_OF_KIND[slot] + (cube[slot] & PIECE), name)
        if other != name:
            raise PositionError(
                f"The {kind} {shown} is at both {other} and {name}. Check the stickers of both."
            )
    return tuple(position.tolist())
