"""How cubes and their moves are read, written and drawn."""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from fewest.model.arrays import Array, Path, Position, as_rows, pad_paths
from fewest.model.drawing import CUBE_COLOURS, CUBE_NET, Drawing, Patch
from fewest.model.errors import PositionError
from fewest.model.moves import Niss, WrittenMoves
from fewest.model.option_names import option
from fewest.model.puzzle import Convention
from fewest.model.rules import position_after
from fewest.puzzles.cube.cubies import FIRST_OF_KIND, IDENTITY, PIECE, cubies_of, stickers_in
from fewest.puzzles.cube.facelets import CENTRES, FACES, SOLVED, STICKERS, inverse_move
from fewest.puzzles.cube.layouts import cayleypy, deepcubea
from fewest.puzzles.cube.move_text import not_allowed, read_moves, rotation_of, spell_moves
from fewest.puzzles.cube.partial.mask_text import cube_of_pattern
from fewest.puzzles.cube.rules import ROWS_AT_ONCE, CubeRules
from fewest.puzzles.cube.state_text import (
    by_centres,
    have_real_centres,
    read_cube,
    read_named_cube,
    write_cube,
)
from fewest.puzzles.sequences import split_niss


@dataclass(frozen=True)
class CubeNotation:
    """Stickers are read and given out in the user's `face_order`. Inside, the order is always URFDLB."""

    rules: CubeRules
    face_order: str = FACES

    @cached_property
    def _written_order(self) -> list[int]:
        return [9 * FACES.index(face) + sticker for face in self.face_order for sticker in range(9)]

    @property
    def action_names(self) -> Sequence[str]:
        return [self.spell(self.rules.goal, (move,))[0] for move in self.rules.move_numbers]

    def layouts(self) -> Mapping[str, Callable[[], Convention]]:
        return {
            name: partial(make, self.action_names, self._written_order)
            for name, make in (("deepcubea", deepcubea), ("cayleypy", cayleypy))
        }

    def parse(self, position: object) -> Position:
        if isinstance(position, Mapping) or (isinstance(position, str) and position.lstrip().startswith("{")):
            return self._as_read(cube_of_pattern(position))
        if isinstance(position, str) and re.match(r"\s*Scramble(State)?\s", position):
            raise PositionError(
                f"This block numbers the pieces as a definition does. Give {option('puzzle')} that .tws file."
            )
        cube = read_cube(position, self.face_order)
        named = read_named_cube(position, self.face_order) if self._keeps_names else None
        return named if named and self.rules.as_named(as_rows([named]))[0] else self._as_read(cube)

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        if numbers.dtype.kind == "f" or numbers.size != len(numbers) * STICKERS:
            return None
        rows, sound = np.zeros((len(numbers), STICKERS), np.uint8), np.zeros(len(numbers), bool)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            colours = numbers[part].reshape(-1, STICKERS)[:, np.argsort(self._written_order)]
            rows[part], sound[part] = _read_colours(colours)
        rows[sound] = self.rules.as_read(rows[sound])
        if self._keeps_names:
            given = numbers.reshape(-1, STICKERS)[:, np.argsort(self._written_order)]
            kept = np.flatnonzero(sound & have_real_centres(given))
            kept = kept[self.rules.as_named(given[kept].astype(np.uint8))]
            rows[kept] = given[kept]
        return rows, sound

    def format(self, position: Position) -> str:
        position = position if self._keeps_names else self._as_read(position)
        return write_cube([position[sticker] for sticker in self._written_order])

    def export(self, rows: Array) -> Array:
        return (rows if self._keeps_names else self.rules.as_read(rows)).take(self._written_order, axis=1)

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        """Free turns at either end have no path."""
        rules = self.rules
        if not rules.free:
            return read_moves(text, rules.moveset)
        faces = {move // 3 for move in rules.free}
        lenient = replace(
            rules.moveset, layers=rules.moveset.layers | faces, half_layers=rules.moveset.half_layers - faces
        )
        written = read_moves(text, lenient)
        counted = [at for at, path in enumerate(written.paths) if not rules.is_free(path)]
        for at, path in enumerate(written.paths):
            if not counted or not counted[0] <= at <= counted[-1]:
                written.paths[at] = ()
            elif not rules.moveset.allows(pad_paths([path]))[0]:
                return WrittenMoves(written.words[:at], written.paths[:at], written.words[at], not_allowed())
        return written

    def read_niss(self, position: Position, text: str) -> Niss:
        normal, undone = split_niss(text)
        if not self.rules.is_partial:
            return Niss(position, f"{normal} {undone}")
        premoves = read_moves(undone, self.rules.moveset)
        if premoves.illegal:
            raise PositionError(f"On the inverse, {premoves.illegal} is illegal. {premoves.reason}")
        before = position_after(self.rules, tuple(SOLVED.tolist()), premoves.path)
        return Niss(
            tuple(np.array(before)[stickers_in(np.array(position))].tolist()),
            normal,
            self.spell(position, tuple(map(inverse_move, reversed(premoves.path)))),
        )

    def spell(self, position: Position, path: Path) -> list[str]:
        return spell_moves(path, self.rules.moveset)[0]

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        rules, paths = self.rules, self.read_moves(position, " ".join(moves), None).paths
        words = [word if path else f"({word})" for word, path in zip(moves, paths, strict=True)]
        played = rules.with_free_turns(position, tuple(itertools.chain(*paths)))
        goal = rules.goal_reached(position_after(rules, position, played))
        return {"Moves": " ".join(words)} | ({"Reaches": goal} if goal else {})

    @property
    def _keeps_names(self) -> bool:
        return self.rules.is_partial and self.rules.moveset.moves_centres

    def _as_read(self, position: Position) -> Position:
        return (
            tuple(self.rules.as_read(as_rows([position]))[0].tolist())
            if self.rules.moveset.moves_centres
            else position
        )

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        position = tuple(np.array(position)[rotation_of(spell_moves(path, self.rules.moveset)[1])].tolist())
        corners = (CUBE_NET[sticker // 9] for sticker in range(STICKERS))
        return Drawing.around(
            Patch(str(sticker), 3 * column + sticker % 3, 3 * row + sticker % 9 // 3, CUBE_COLOURS[colour])
            for sticker, (colour, (column, row)) in enumerate(zip(position, corners, strict=True))
        )


def _read_colours(colours: Array) -> tuple[Array, Array]:
    """Rows of numbered colours as positions, and whether each is a real cube."""
    rows = by_centres(colours)
    named = (np.take_along_axis(colours[:, CENTRES], rows, axis=1) == colours).all(axis=1)
    pieces = np.sort((cubies_of(rows) & PIECE) + 2 * FIRST_OF_KIND)
    whole = (pieces == IDENTITY + 2 * FIRST_OF_KIND).all(axis=1)
    return rows, named & whole & (rows[:, CENTRES] == SOLVED[CENTRES]).all(axis=1)
