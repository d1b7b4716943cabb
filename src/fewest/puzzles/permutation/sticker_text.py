"""Reads a solid from the colours of its stickers, face by face."""

import re
from collections import Counter

import numpy as np

from fewest.groups.permutations import orbits_of
from fewest.model.arrays import Array
from fewest.model.errors import PaintingError
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.net import Net
from fewest.puzzles.sequences import without_comments

CUBE_STICKERS = {f"{size}x{size}x{size}": 6 * size * size for size in (2, 4, 5, 6, 7)}


def cube_of_stickers(text: str) -> str | None:
    """The cube that has a sticker for each letter, if six colours are on about as many each."""
    letters = re.sub(r"[\s,;/\ufeff]", "", without_comments(text[:5000])).upper()
    for name, count in CUBE_STICKERS.items():
        if len(letters) == count and letters.isalpha():
            most = Counter(letters).most_common(6)
            return name if sum(min(times, count // 6) for _, times in most) >= count - 2 else None
    return None


def colours_in(text: str, net: Net) -> list[str] | None:
    """None unless the text has a word, or a letter, for each sticker. Digits alone would be the labels of pieces."""
    words = re.findall(r"[^\s,;/\ufeff]+", text[: 20 * len(net.stickers)].upper())
    colours = words if len(words) == len(net.stickers) else list("".join(words))
    is_whole = len(colours) == len(net.stickers) and all(each.isalpha() for each in colours)
    return colours if is_whole and len(set(colours)) >= len(net.faces) else None


def read_stickers(colours: list[str], definition: Definition) -> Array:
    """For each point, the one in the solved puzzle whose stickers lie there. Raises `PaintingError`."""
    net = definition.net
    assert net
    names = definition.named if definition.rotations else definition.generators
    looks, orbits = net.looks(), orbits_of(np.array([definition.named[name] for name in names]))
    keys = [(orbits[point], *(net.stickers[each].face for each in look)) for point, look in enumerate(looks)]
    solved = {key: point for point, key in enumerate(keys)}
    readings = []
    for naming in net.namings(colours):
        faces = [naming.get(each) for each in colours]
        state = np.array(
            [
                solved.get((orbits[point], *(faces[each] for each in look)), -1)
                for point, look in enumerate(looks)
            ]
        )
        if state.min() >= 0:
            break
        readings.append(state)
    else:
        state = min(readings, key=lambda each: int((each < 0).sum()))
        raise _fault(net, colours, looks, np.flatnonzero(state < 0), "no piece has in that order")
    right = [solved[key] for key in keys]
    surplus = np.bincount(state, minlength=len(state)) > np.bincount(right, minlength=len(state))
    if surplus.any():
        raise _fault(net, colours, looks, np.flatnonzero(surplus[state]), "too many pieces have")
    return state


def _fault(net: Net, colours: list[str], looks: list[list[int]], points: Array, fault: str) -> PaintingError:
    pieces, each_face = [looks[point] for point in points], len(colours) // len(net.faces)
    if wrong := [
        f"{count} of {colour[:9]}" for colour, count in Counter(colours).items() if count != each_face
    ]:
        message = f"Each colour has {each_face} stickers, but this has {', '.join(wrong[:12])}. Check those stickers."
    else:
        place = "-".join(net.faces[net.stickers[each].face].name for each in pieces[0])
        message = (
            f"A piece at {place} shows {'-'.join(colours[each] for each in pieces[0])}, which {fault}. "
            f"Check its stickers, and the order of the faces: {' '.join(each.name for each in net.faces)}."
        )
    return PaintingError(message, pieces, fault)
