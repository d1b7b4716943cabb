"""The stickers of a solid: where each lies in a net, and which point it shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array
from fewest.model.drawing import Drawing, Outline, Patch

UNKNOWN_FILL = "#7b8494"


class Face(NamedTuple):
    name: str
    letter: str  # For its usual colour.
    fill: str
    colour: str


class Sticker(NamedTuple):
    face: int
    outline: Outline
    point: int
    side: int = 0  # It tells apart the stickers of a piece that never twists, and so has only one point.
    is_read: bool = True  # A tip's sticker shows the same point as that of the piece below it.


@dataclass(frozen=True)
class Net:
    """A state here gives for each point the one in the solved puzzle whose stickers lie there."""

    faces: tuple[Face, ...]
    stickers: tuple[Sticker, ...]
    pieces: tuple[tuple[int, ...], ...]  # The points of each.
    tips: tuple[tuple[int, ...], ...] = ()  # What turning each does to the stickers.

    def faces_shown(self, state: Sequence[int]) -> list[int]:
        """For each sticker. A point of -1 shows -1."""
        at_home = {(each.point, each.side): each.face for each in self.stickers}
        return [at_home.get((state[each.point], each.side), -1) for each in self.stickers]

    def write(self, state: Sequence[int]) -> str:
        names = [self.faces[face].name for face in self.faces_shown(state)]
        return ("" if all(len(each.name) == 1 for each in self.faces) else " ").join(names)

    def drawing(self, state: Sequence[int]) -> Drawing:
        fills, patches = [*(each.fill for each in self.faces), UNKNOWN_FILL], []
        for number, (sticker, face) in enumerate(zip(self.stickers, self.faces_shown(state), strict=True)):
            column, row = (int(min(values)) for values in zip(*sticker.outline, strict=True))
            outline = tuple((round(x - column, 3), round(y - row, 3)) for x, y in sticker.outline)
            patches.append(Patch(str(number), column, row, fills[face], outline=outline))
        return Drawing.around(patches)

    def looks(self) -> list[list[int]]:
        """For each point, the stickers of its piece, starting with its own."""
        on_point: dict[int, list[int]] = {}
        for number, each in sorted(enumerate(self.stickers), key=lambda pair: pair[1].side):
            on_point.setdefault(each.point, []).extend([number] * each.is_read)
        return [
            [number for point in piece[way:] + piece[:way] for number in on_point[point]]
            for piece in self.pieces
            for way in range(len(piece))
        ]

    def namings(self, colours: Sequence[str]) -> Iterator[Mapping[str, int]]:
        """The faces that the colours could stand for: by their names, by their usual letters, and then as any one
        corner could lie."""
        yield {each.name: number for number, each in enumerate(self.faces)}
        yield {each.letter: number for number, each in enumerate(self.faces)}
        corners = [look for look in self.looks() if len(look) == 3]
        seen = np.array(colours)[corners].tolist()
        solved: Array = np.array([each.face for each in self.stickers])[corners]
        third = {(one, two): three for one, two, three in solved.tolist()}
        for faces in solved.tolist():
            naming = dict(zip(seen[0], faces, strict=True))
            for one, two, three in seen * len(self.faces):
                if (known := third.get((naming.get(one), naming.get(two)))) is not None:
                    naming.setdefault(three, known)
            yield naming
