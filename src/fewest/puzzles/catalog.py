"""Finds the puzzle that a name or a position means. Nothing above this knows the kinds of puzzle.

Each kind is imported with its solvers only once it is chosen, since a small job is mostly imports.
"""

import contextlib
import itertools
import json
import os
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from fewest.files.text import open_bytes, read_lines
from fewest.model.arrays import Position
from fewest.model.errors import InputError, OptionError, PositionError, excerpt
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import SETTINGS, Puzzle
from fewest.model.reader import Reader
from fewest.puzzles import readers
from fewest.puzzles.cube.partial.steps import split_step
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.state_text import read_cube, written_state
from fewest.puzzles.links import read_link
from fewest.puzzles.lookalikes import refuse_a_lookalike
from fewest.puzzles.permutation.builtin import NAMES, builtin
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.notation import PermutationNotation
from fewest.puzzles.permutation.state_text import goal_left_open
from fewest.puzzles.permutation.sticker_text import CUBE_STICKERS, cube_of_stickers
from fewest.puzzles.readers import RUSH_HOUR, is_psvn, is_rush_hour, numbered_reader, reader_of
from fewest.puzzles.sequences import MOVE_COUNT, without_comments
from fewest.puzzles.state_space import StateSpace
from fewest.puzzles.tiles.board_text import ShapeUnknownError, read_board, read_partial_board
from fewest.puzzles.tiles.goals import DEFAULT_GOAL
from fewest.puzzles.tiles.notation import CUBERS_NAMES, TileNotation
from fewest.puzzles.tiles.shape import Shape
from fewest.puzzles.twisty import SLICE_TURN
from fewest.puzzles.variants.costs import costs_as_text
from fewest.puzzles.variants.notation import VariantNotation

MOST_GOAL_LINES = 1000
_PATTERN = re.compile(r'\s*\{\s*"')
_BOARD_WORDS = re.compile(r"(?i)0x|array|tensor|dtype|np\.|none|null|blank|empty")

PuzzleName = str | os.PathLike[str] | Definition | StateSpace
"""A board's shape, a puzzle's name, a definition's file, or what was made in Python."""


@dataclass(frozen=True)
class PuzzleChoice:
    """The options that say which puzzle is meant. Without a name, each position tells."""

    name: PuzzleName | None = None
    goal: object = None
    metric: str | None = None
    moves: str | Iterable[str] | None = None
    face_order: str | None = None
    free: str | Iterable[str] | None = None
    opens_files: bool = True
    wildcards: str | None = None
    is_stated: bool = False  # A file has named the puzzle, so the name is no slip.
    costs: str | Mapping[Any, int] | None = None
    bandage: str | Iterable[str] | None = None

    def named(self) -> Puzzle:
        if self.reader:
            return self._read_puzzle(self.reader.named())
        if self.name is None and not self._asks_for_a_cube:
            raise OptionError(f"Say which puzzle is meant, as in {option('puzzle', '4x4')}.")
        return self._defined or (self._tiles(self._shape) if self._shape else self._cube)

    def read(self, position: object) -> tuple[Puzzle, Position]:
        if choice := self._by_reader(position):
            assert choice.reader
            puzzle, parsed = choice.reader.read(position)
            return choice._read_puzzle(puzzle), parsed
        if link := read_link(position):
            return self._of_link(link.puzzle).read(link.scramble)
        if self._defined:
            puzzle = self._with_goal_left_open_by(position) or self._defined
            return puzzle, puzzle.notation.parse(position)
        if self.is_cube(position):
            if other := self._other_cube(position):
                return other.read(position)
            if self.name is None and not self._asks_for_a_cube and isinstance(position, str):
                refuse_a_lookalike(position)
            return self._cube, self._cube.notation.parse(position)
        try:
            shape, tiles = self._read_board(position)
        except PositionError:
            if scrambled := self._after_board_scramble(position):
                return self.named(), scrambled if self.is_stated else self.named().notation.parse(position)
            self._refuse_a_cube(position)
            raise
        return self._tiles(shape), tiles

    def unusual_settings(self) -> dict[str, str]:
        """Those that a position does not tell by itself."""
        settings = self.named().settings
        if self.reader:
            unusual = {
                name: value for name, value in settings.items() if getattr(self, SETTINGS[name]) is not None
            }
            return {} if unusual == {"puzzle": RUSH_HOUR} and self._plain_name == RUSH_HOUR else unusual
        usual = PuzzleChoice(self.name or CubeRules.name).named().settings
        unusual = {name: value for name, value in settings.items() if usual.get(name) != value}
        return ({"puzzle": settings["puzzle"]} if self.definition else {}) | unusual

    def check(self) -> None:
        """Raise now for an option that is wrong whatever the positions are."""
        if self.reader:
            self.reader.check()
        elif (self.name is not None or self._asks_for_a_cube) and not self.names_several:
            self.named()

    @property
    def names_several(self) -> bool:
        """Whether the name is that of a file of several definitions, among which each position picks its own."""
        return isinstance(self.name, str) and self.name.lower().endswith(".csv")

    def stating(self, settings: Mapping[str, str]) -> "PuzzleChoice":
        stated = {
            SETTINGS[name]: value for name, value in settings.items() if getattr(self, SETTINGS[name]) is None
        }
        return replace(self, **stated, is_stated="name" in stated) if stated else self  # type: ignore[arg-type]

    def meaning(self, position: object) -> Hashable:
        with contextlib.suppress(InputError):
            return self._trial.parse(position) if self._trial else self.read(position)[1]
        return None

    def is_position(self, position: object) -> bool:
        """Whether this is one whole position, though perhaps with a fault that only its puzzle can explain."""
        if (choice := self._by_reader(position)) and choice.reader:
            return choice.reader.is_position(position)
        if self.is_state(position) or self._after_board_scramble(position):
            return True
        with contextlib.suppress(PositionError):
            if read_link(position):
                return True
            return bool(
                self._trial.parse(position) if self._trial else self.is_cube(position) and read_cube(position)
            )
        return False

    def is_state(self, position: object) -> bool:
        """Likewise, but not for a scramble: several of those run together make one, and so does part of one."""
        if (choice := self._by_reader(position)) and choice.reader:
            return choice.reader.is_state(position)
        if self.name is None and isinstance(position, str) and is_rush_hour("".join(position.split()[:6])):
            return False  # Two such grids have about as many letters as a cube.
        if self._trial:
            with contextlib.suppress(PositionError):
                return not self._trial.reader.is_scramble(position) and bool(self._trial.parse(position))
            return False
        if self.is_cube(position):
            return written_state(position) is not None or self._cube_by_stickers(position) is not None
        try:
            self._read_board(position)
        except PositionError as error:
            return isinstance(error, ShapeUnknownError)
        return True

    def stands_alone(self, line: str) -> bool:
        """Whether a line is a position and no row of a grid. `1 2 3 4` is more likely such a row."""
        may_be_row = len(re.findall(r"\w+", line)) == 4 and not self._defined and not self.is_cube(line)
        return not (may_be_row and not self.reader) and self.is_position(line)

    def with_walls_hidden(self, line: str) -> str:
        choice = self._by_reader(line)
        return choice.reader.with_walls_hidden(line) if choice and choice.reader else line

    def may_be_row(self, line: str) -> bool:
        return bool(self.reader and self.reader.may_be_row(line))

    @cached_property
    def reader(self) -> Reader | None:
        """None for a plain board, for the cube, and for a defined puzzle."""
        reader = reader_of(self.name, self._plain_name, self.goal, self.metric, self.opens_files)
        if (
            self.goal is not None
            and (self._shape or self.name is None)
            and not isinstance(self.goal, Mapping)
        ):
            reader = numbered_reader(self.goal, _as_text(self.goal), self._shape, self.metric)
        if reader:
            self._refuse(
                "moves", "face_order", "free", "bandage", reason="is for cubes and the like. Leave it out."
            )
            self._refuse("costs", reason="is for plain boards, cubes and defined puzzles. Leave it out.")
        return reader

    def _by_reader(self, position: object) -> "PuzzleChoice | None":
        if self.name is None and not self.reader and is_rush_hour(position):
            return self._others.setdefault(RUSH_HOUR, replace(self, name=RUSH_HOUR))
        return self if self.reader else None

    def _read_puzzle(self, puzzle: Puzzle) -> Puzzle:
        if self.reader and self.reader.is_fleeting:
            return self._described(puzzle)
        if puzzle not in self._puzzles:
            self._puzzles[puzzle] = self._described(puzzle)
        return self._puzzles[puzzle]

    def _refuse(self, *names: str, reason: str) -> None:
        for name in (each for each in names if getattr(self, each) is not None):
            raise OptionError(f"{option(name)} {reason}")

    @cached_property
    def _shape(self) -> Shape | None:
        """The board that is named, if one is."""
        match = re.fullmatch(r"([0-9]{1,6})x([0-9]{1,6})", self._plain_name)
        return Shape(int(match[1]), int(match[2])) if match else None

    @cached_property
    def _plain_name(self) -> str:
        return re.sub(r"\s", "", str(self.name)).lower().replace("\u00d7", "x").replace("_", "-")

    @cached_property
    def definition(self) -> Definition | None:
        """None for a board, for the cube, and where no puzzle is named."""
        if self.name is None or self._shape or self._plain_name == CubeRules.name or self.reader:
            return None
        definition = self.name if isinstance(self.name, Definition) else builtin(self._plain_name)
        path = str(self.name).replace("\0", "")
        is_file = self.opens_files and (re.search(r"[./]", path) or os.access(path, os.F_OK))
        if definition is None and not is_file:
            raise OptionError(
                f"Unknown puzzle {excerpt(self.name)}. Give ROWSxCOLUMNS, such as 4x4 for the 15-puzzle; "
                f"3x3x3 for Rubik's Cube; one of {', '.join((*NAMES, *readers.NAMES))}"
                f"{'; or a definition file' * self.opens_files}."
            )
        self._refuse("face_order", "free", "bandage", reason="is for the 3x3x3. Leave it out.")
        if definition:
            return definition
        from fewest.puzzles.permutation.formats.loading import load_definition

        return load_definition(str(self.name))

    @cached_property
    def _defined(self) -> Puzzle | None:
        if not (definition := self.definition):
            return None
        from fewest.puzzles.permutation.puzzle import permutation_puzzle

        try:
            return self._described(
                permutation_puzzle(
                    definition, self.goal, self.metric, self.moves, self._wildcards, self.costs
                )
            )
        except OptionError as error:
            if split_step(self.goal):
                raise OptionError(
                    f"{error} Named steps are for the 3x3x3. Here, write ? for pieces to ignore."
                ) from None
            raise

    @property
    def _wildcards(self) -> int:
        if not (count := re.fullmatch(r"([0-9]{1,6})(?:\.0*)?", self.wildcards or "0")):
            raise OptionError(
                f"The number of wildcards must be a whole number from 0, not {excerpt(self.wildcards)}."
            )
        return int(count[1])

    def _with_goal_left_open_by(self, position: object) -> Puzzle | None:
        """A `?` in a scramble block marks what need not be solved."""
        goal = self.goal is None and self.definition and goal_left_open(self.definition, position)
        return replace(self, goal=goal).named() if goal else None

    def _of_link(self, name: str) -> "PuzzleChoice":
        if self.name is None:
            return self._others.setdefault(name, replace(self, name=name, opens_files=False))
        if self.named().rules.name != name and (not self.definition or builtin(self._plain_name)):
            raise PositionError(f"The link is for the puzzle {excerpt(name)}. Leave out {option('puzzle')}.")
        return self

    @cached_property
    def _trial(self) -> PermutationNotation | None:
        """A reader of files tries many readings that it does not take, and those must give no warning."""
        notation = self._defined.notation if not self.names_several and self._defined else None
        notation = notation.base if isinstance(notation, VariantNotation) else notation
        return replace(notation, warns=False) if isinstance(notation, PermutationNotation) else None

    @cached_property
    def _cube(self) -> Puzzle:
        from fewest.puzzles.cube.puzzle import cube_puzzle

        goal = self.goal
        if self.opens_files and isinstance(goal, str | os.PathLike) and str(goal).lower().endswith(".json"):
            with open_bytes(str(goal)) as file:
                lines = itertools.islice(read_lines(file), MOST_GOAL_LINES)
                goal = "\n".join(line.text for line in lines if not line.text.startswith("#"))
        return self._described(
            cube_puzzle(goal, self.metric, self.moves, self.face_order, self.free, self.costs, self.bandage)
        )

    @property
    def _asks_for_a_cube(self) -> bool:
        names_turns = self.moves is not None or self.free is not None or self.bandage is not None
        return names_turns or bool(split_step(self.goal)) or plain_name(self.metric) == SLICE_TURN

    def _tiles(self, shape: Shape) -> Puzzle:
        self._refuse(
            "moves",
            "face_order",
            "free",
            "bandage",
            reason="is for twisty puzzles. Leave it out for a board.",
        )
        if shape not in self._puzzles:
            from fewest.puzzles.tiles.puzzle import tile_puzzle

            self._puzzles[shape] = self._described(
                tile_puzzle(shape, self.goal, self.metric, self.costs), DEFAULT_GOAL
            )
        return self._puzzles[shape]

    @cached_property
    def _puzzles(self) -> dict[Shape | Puzzle, Puzzle]:
        """With their settings."""
        return {}

    def _described(self, puzzle: Puzzle, usual_goal: str = "solved") -> Puzzle:
        given = {name: _as_text(getattr(self, own)) for name, own in SETTINGS.items() if name != "puzzle"}
        if self._wildcards and not (self.definition and self.definition.is_kaggle):
            raise OptionError("Wildcards are for the puzzles of Santa 2023 and CayleyPy. Leave them out.")
        given["wildcards"] = str(self._wildcards or "")
        given["costs"] = costs_as_text(self.costs)
        given["bandage"] = (
            given["bandage"] if isinstance(self.bandage, str) else ", ".join(self.bandage or ())
        )
        is_file = isinstance(self.name, str | os.PathLike) and (
            is_psvn(self.name) or (self.definition and not builtin(self._plain_name))
        )
        always = {
            "puzzle": str(self.name) if is_file else puzzle.rules.name,
            "goal": given["goal"] or usual_goal,
            "metric": puzzle.rules.metric,
        }
        return replace(
            puzzle,
            settings=always | {name: given[name] for name in given if given[name] and name not in always},
        )

    def _cube_by_stickers(self, position: object) -> str | None:
        """The name of a cube other than the 3x3x3, if the text is meant as its stickers."""
        name = cube_of_stickers(position) if isinstance(position, str) else None
        # Letters with gaps may be a scramble, and so may any where the 3x3x3 is named. A real state ranks first.
        may_be_moves = self.name is not None or len(str(position).split()) == CUBE_STICKERS.get(name or "")
        return name if name and (not may_be_moves or _plain_choice(name).is_state(position)) else None

    def _other_cube(self, position: object) -> "PuzzleChoice | None":
        name = self._cube_by_stickers(position)
        if name and self.name is not None:
            raise PositionError(f"These are the stickers of a {name}. Give {option('puzzle', name)}.")
        if name and name not in self._others:
            self._others[name] = replace(self, name=name)
        return self._others[name] if name else None

    @cached_property
    def _others(self) -> dict[str, "PuzzleChoice"]:
        """By name: this choice with the puzzle that a position has turned out to be."""
        return {}

    def is_cube(self, position: object) -> bool:
        if self.name is not None:
            return self._shape is None
        if isinstance(position, Mapping) or (isinstance(position, str) and _PATTERN.match(position)):
            return True
        if isinstance(position, str):
            # A move has a letter and at most one digit. A board, even in hexadecimal, has more digits.
            text = re.sub(rf"(?<=[)\]])\d+|{MOVE_COUNT}", "", without_comments(position[:2000]))
            letters, digits = len(re.findall(r"[^\W\d_]", text)), len(re.findall(r"\d", text))
            if letters >= max(digits, 1) and not _BOARD_WORDS.search(text):
                return True
            if digits != 54:
                return False
        return written_state(position) is not None

    def _read_board(self, position: object) -> tuple[Shape, Position]:
        try:
            return read_board(position, None if self.name is None else self._shape)
        except ShapeUnknownError:
            with contextlib.suppress(PositionError):  # A goal written in rows settles the shape.
                return read_board(position, read_partial_board(self.goal)[0])
            raise

    def _after_board_scramble(self, position: object) -> Position | None:
        notation = self.named().notation if self._shape and isinstance(position, str) else None
        return notation.after_scramble(position) if isinstance(notation, TileNotation) else None

    def _refuse_a_cube(self, position: object) -> None:
        shape, unnamed = self._shape, PuzzleChoice()
        if shape and shape in CUBERS_NAMES and unnamed.is_cube(position) and unnamed.is_position(position):
            raise PositionError(
                f"This is a cube, but {shape} names a board of sliding tiles. "
                f"Give {option('puzzle', f'{shape}x{shape.rows}')}."
            ) from None


_plain_choice = cache(PuzzleChoice)


def _as_text(value: object) -> str:
    if value is None or isinstance(value, str | os.PathLike):
        return os.fspath(value or "")
    if isinstance(value, Mapping):
        return json.dumps(value, default=str)
    cells = np.asarray(value if hasattr(value, "__len__") else [value], object)
    return "/".join(" ".join(map(str, row)) for row in np.atleast_2d(cells).tolist())
