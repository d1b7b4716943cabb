"""For a puzzle that is solved however it is held, where some allowed turns move its anchor.

Search sees the puzzle from the anchor, so its moves are turns followed by the rotation that brings the anchor back.
A solution is spelled as turns again, by keeping track of how the puzzle has come to be held.
"""

from collections.abc import Mapping

import numpy as np

from fewest.model.arrays import Array, Path
from fewest.puzzles.permutation.definition import Definition, Permutation


class Holding:
    def __init__(self, definition: Definition, turns: Mapping[Permutation, str]) -> None:
        self.turns, self._rotations = turns, np.array(definition.rotations)
        anchor, inverses = list(definition.anchor), np.argsort(self._rotations)
        by_anchor = {each[anchor].tobytes(): number for number, each in enumerate(inverses)}
        numbers: dict[Permutation, int] = {}
        # By rotation and turn: the move, and the next rotation.
        self._steps: list[list[tuple[int, int]]] = []
        for held in self._rotations:
            made = held[np.array(list(turns))]
            after = [by_anchor[each[anchor].tobytes()] for each in np.argsort(made)]
            moves = map(tuple, np.take_along_axis(made, inverses[after], axis=1).tolist())
            self._steps.append(
                [
                    (numbers.setdefault(move, len(numbers)), held)
                    for move, held in zip(moves, after, strict=True)
                ]
            )
        self.is_even = len({frozenset(move for move, _ in each) for each in self._steps}) == 1
        """Whether the same moves are allowed however the puzzle is held. If not, none of this can be used."""

        self.moves = (
            {move: self.spell((number,))[0][0] for move, number in numbers.items()} if self.is_even else {}
        )

    def spell(self, path: Path) -> tuple[list[str], Array]:
        """The names of the turns, and the rotation that they leave."""
        names, spelled, held = list(self.turns.values()), [], 0
        for move in path:
            turn, held = next(
                (turn, after) for turn, (made, after) in enumerate(self._steps[held]) if made == move
            )
            spelled.append(names[turn])
        return spelled, self._rotations[held]

    def spell_backward(self, path: Path) -> list[str]:
        """The turns that undo a path, and leave the puzzle held as it was before it."""
        undoing = {name: self.turns[tuple(np.argsort(turn).tolist())] for turn, name in self.turns.items()}
        return [undoing[name] for name in reversed(self.spell(path)[0])]

    def moves_for(self, turns: Path) -> Path:
        path, held = [], 0
        for turn in turns:
            move, held = self._steps[held][turn]
            path.append(move)
        return tuple(path)
