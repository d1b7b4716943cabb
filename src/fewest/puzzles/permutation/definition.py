"""A puzzle as data: pieces in orbits, and named moves.

A slot has a *point* for each way in which a piece can lie in it, so a move is one permutation of all points.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import Array
from fewest.model.errors import DefinitionError, PositionError, excerpt
from fewest.puzzles.permutation.net import Net
from fewest.puzzles.sequences import MoveSyntax

MOST_POINTS = 4096
MOST_NAMES = 2000
IGNORED = "?"
ROTATION = re.compile(r"[xyz][2']?|[A-Z_]+v")
"""In files, moves with these names turn the whole puzzle. Scrambles may have them, and solutions do not."""

PIECE = re.compile(r"([+-]?)(\w+|\?)(?:\.0*)?(?::([0-9]{1,3}|\?))?")
_MOVE_NAME = re.compile(r"[\w+<>~^=-]{1,40}'?")
_LABEL = re.compile(r"\w{1,20}|\?")

Permutation = tuple[int, ...]


class Piece(NamedTuple):
    label: str
    twist: int = 0
    known: int = 0  # If not 0, the twist matters only modulo this.


class Orbit(NamedTuple):
    name: str
    orientations: int
    solved: tuple[Piece, ...]

    @property
    def points(self) -> int:
        return len(self.solved) * self.orientations


class Change(NamedTuple):
    """Slot i takes the piece from `sources[i]`, counted from 0, and twists it by `twists[i]`."""

    sources: Sequence[int]
    twists: Sequence[int] | None = None


@dataclass(frozen=True, repr=False)
class Definition:
    """A permutation puzzle, to be given as the `puzzle` of `solve` or `Solver`. Make one with `define`.

    Attributes:
        name: What the puzzle is called in messages. No other member is part of the public interface.

    >>> import fewest
    >>> isinstance(fewest.define([1, 2], {"swap": [1, 0]}), fewest.Definition)
    True
    """

    name: str
    orbits: tuple[Orbit, ...]
    named: Mapping[str, Permutation] = field(default_factory=dict, hash=False)
    generators: tuple[str, ...] = ()
    metric: str | None = None  # If set, it is the only one: a move or its inverse costs 1.
    rotations: tuple[Permutation, ...] = ()  # If set, the puzzle is solved however it is held.
    rotation_names: tuple[str, ...] = ()  # The moves that are no generators only because of their names.
    anchor: tuple[
        int, ...
    ] = ()  # If set, these points tell how the puzzle is held, though generators may move them.
    net: Net | None = field(default=None, compare=False)
    seconds: float = math.inf  # The default time limit.
    is_kaggle: bool = False  # Moves count one by one, `-a` undoes `a`, and a goal may bring its own colours.
    is_directed: bool = False  # By default, a move that lacks its inverse goes one way.
    illegal: tuple[
        tuple[str, int, str], ...
    ] = ()  # An orbit, a slot from 0, and a label that may never lie there.
    blocks: tuple[
        tuple[tuple[str, str], ...], ...
    ] = ()  # The orbits and labels of pieces that no move may part.

    def __post_init__(self) -> None:
        check_size(self.points)
        if not self.orbits:
            raise DefinitionError("The puzzle has no pieces. Give it at least one orbit.")
        for orbit in self.orbits:
            check_pieces(orbit)
        solved = {orbit.name: [piece.label for piece in orbit.solved] for orbit in self.orbits}
        for name, label in [
            *(each[::2] for each in self.illegal),
            *(each for block in self.blocks for each in block),
        ]:
            if label not in solved.get(name, ()) or label == IGNORED:
                raise DefinitionError(
                    f"A condition names the piece {excerpt(label)} of {excerpt(name)}, and there is none. Use "
                    "the goal's labels."
                )
        for name, slot, label in self.illegal:
            if not 0 <= slot < len(solved[name]) or solved[name][slot] == label:
                raise DefinitionError(
                    f"The piece {label} cannot be illegal there: the goal has it there, or has no such slot."
                )

    def __repr__(self) -> str:
        return f"<puzzle {self.name}>"

    @property
    def points(self) -> int:
        return sum(orbit.points for orbit in self.orbits)

    @cached_property
    def syntax(self) -> MoveSyntax:
        names = sorted(self.named, key=len, reverse=True)
        # Only single letters may run together, and a name that ends in a digit takes no amount.
        end = "" if all(len(name) == 1 for name in names) else r"(?!\w)"
        pattern = f"({'|'.join(map(re.escape, names)) or '(?!)'})((?:(?<![0-9])[0-9]{{1,9}})?)('?){end}"
        listed = " ".join(self.generators[:30]) + " ..." * (len(self.generators) > 30)
        return MoveSyntax(re.compile(pattern), f"The moves are {listed}. Put no space before an amount")

    def one_way_up(self) -> "Definition":
        """A goal other than the solved puzzle looks different when it is turned, so every face must be free."""
        if self.anchor:
            is_fixed = all(
                self.named[name][point] == point for name in self.generators for point in self.anchor
            )
            return self if is_fixed else replace(self, rotations=(), anchor=())
        turns = tuple(name for name in self.named if not ROTATION.fullmatch(name))
        return replace(self, generators=turns, rotations=()) if self.rotations else self

    def product(self, moves: str) -> Array:
        return self.syntax.product(
            moves, lambda name, times: power(np.array(self.named[name]), times), self.points
        )

    def permutation_of(self, name: str, changes: Mapping[str, Change]) -> Permutation:
        """The permutation of all points. Orbits that `changes` leaves out stay as they are."""
        for stray in changes.keys() - {orbit.name for orbit in self.orbits}:
            raise DefinitionError(
                f"The move {excerpt(name)} names {excerpt(stray)}, which is no orbit. Check the spelling."
            )
        permutation: list[int] = []
        for orbit in self.orbits:
            size, ways, start = len(orbit.solved), orbit.orientations, len(permutation)
            sources, twists = changes.get(orbit.name, Change(range(size)))
            twists = [0] * size if twists is None else twists
            where = f"In the move {excerpt(name)}" + f", orbit {excerpt(orbit.name)}" * (len(self.orbits) > 1)
            if sorted(sources) != list(range(size)):
                raise DefinitionError(f"{where}: this is no permutation. Name each of the {size} slots once.")
            if len(twists) != size:
                raise DefinitionError(
                    f"{where}: there are {len(twists)} orientations. Give one for each of {size} slots."
                )
            permutation += [
                start + source * ways + (way + twist) % ways
                for source, twist in zip(sources, twists, strict=True)
                for way in range(ways)
            ]
        return tuple(permutation)

    def with_moves(
        self,
        moves: Mapping[str, Permutation],
        derived: Mapping[str, str] | None = None,
        unused: Iterable[str] = (),
        rotations: Iterable[str] = (),
    ) -> "Definition":
        """Add moves, and `derived` ones that are sequences of others. No solution has `unused` or `rotations`."""
        waiting = dict(derived or {})
        names = [*moves, *waiting]
        if len(names) > MOST_NAMES:
            raise DefinitionError(f"There are {len(names):,} moves. Give at most {MOST_NAMES:,}.")
        for name in names:
            if not _MOVE_NAME.fullmatch(name):
                raise DefinitionError(
                    f"{excerpt(name)} cannot name a move. Use letters, digits and _, with no spaces."
                )
            if name in moves and name in waiting:
                raise DefinitionError(f"The move {excerpt(name)} is defined twice. Rename one.")
        left_out, named = set(unused), dict(moves)
        turning = tuple(name for name in rotations if name not in left_out)
        generators = tuple(name for name in names if name not in left_out and name not in turning)
        if not generators:
            raise DefinitionError("The puzzle has no moves. Define at least one that is no rotation.")
        syntax = replace(self, named=dict.fromkeys(names, ()), generators=generators).syntax

        def turn(name: str, times: int) -> Array:
            return power(np.array(named[name]), times)

        # A sequence may use one that is defined after it.
        while waiting:
            before = len(waiting)
            for name, text in list(waiting.items()):
                try:
                    named[name] = tuple(syntax.product(text, turn, self.points).tolist())
                    del waiting[name]
                except KeyError:
                    pass
                except PositionError as error:
                    raise DefinitionError(f"In the move {excerpt(name)}: {error}") from None
            if len(waiting) == before:
                raise DefinitionError(f"The move {excerpt(name)} is defined by way of itself. Write it out.")
        return replace(
            self, named={name: named[name] for name in names}, generators=generators, rotation_names=turning
        )


def read_piece(word: str, orientations: int) -> Piece:
    """Read `3`, or `3:1` with a twist, for which `-3` may stand if there are two orientations.

    In `3:?` the twist is ignored, in `?:1` the piece's label is, and in `?` both are.
    """
    match = PIECE.fullmatch(word)
    if not match or (match[1] == "-" and (orientations != 2 or match[3])):
        raise PositionError(
            f"{excerpt(word)} is not a piece. Write its label, and any twist after a colon, as in 3:1."
        )
    if match[3] == IGNORED or (match[2] == IGNORED and not match[1] and not match[3]):
        return Piece(match[2], 0, 1)
    twist = int(match[3] or match[1] == "-")
    if twist >= max(orientations, 1):
        raise PositionError(f"The twist in {excerpt(word)} is too large. Use 0 to {orientations - 1}.")
    # With one orientation, `?:0` says no more than `?`.
    return Piece(match[2], twist, int(match[2] == IGNORED and orientations == 1))


def check_size(points: int) -> None:
    if points > MOST_POINTS:
        raise DefinitionError(
            f"The puzzle is too large: its pieces times their orientations come to over {MOST_POINTS:,}. "
            "Leave out some pieces."
        )


def check_pieces(orbit: Orbit) -> None:
    where = f"In the orbit {excerpt(orbit.name)}"
    if not orbit.solved or orbit.orientations < 1:
        raise DefinitionError(f"{where}: there must be at least one piece and one orientation.")
    known: dict[str, int] = {}
    for label, _, modulus in orbit.solved:
        if not _LABEL.fullmatch(label):
            raise DefinitionError(
                f"{where}: {excerpt(label)} cannot name a piece. Use a number from 0, or a word."
            )
        if modulus < 0 or orbit.orientations % (modulus or 1):
            raise DefinitionError(
                f"{where}: an orientation cannot be known modulo {modulus}. Use a divisor of {orbit.orientations}."
            )
        if known.setdefault(label, modulus % orbit.orientations) != modulus % orbit.orientations:
            raise DefinitionError(
                f"{where}: the pieces {label} cannot be told apart, so give the twist of all or of none."
            )
