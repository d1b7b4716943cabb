"""The rules of a cube whose goal is given by masks, or whose moves turn the centres."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import xxhash

from fewest.groups.membership import Group
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.extras import Ends
from fewest.model.option_names import option
from fewest.model.rules import are_solvable
from fewest.model.space import Space, UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import CENTRES, SOLVED, STICKERS, rotations
from fewest.puzzles.cube.partial.mask import Mask, as_array, as_bytes, faults_in
from fewest.puzzles.cube.partial.points import on_points
from fewest.puzzles.cube.partial.reaching import MOST_STEPS, find_cube, group_of
from fewest.puzzles.cube.partial.targets import Abstraction
from fewest.puzzles.cube.rules import ROWS_AT_ONCE, CubeRules
from fewest.puzzles.cube.state_text import by_centres


@dataclass(frozen=True)
class MaskRules(CubeRules):
    """Any one of the masks will do, and `goal` fits them all. A position may have its centres away from home."""

    masks: tuple[Mask, ...] = ()
    mask_names: tuple[str, ...] = ()  # Empty for a goal that is one cube.
    is_group: bool = False  # Only a cube without faults meets the goal.

    @cached_property
    def identity(self) -> str:
        masks = xxhash.xxh3_128_hexdigest(b"".join(mask.colours + mask.wanted for mask in self.masks))
        return f"cube {self.metric} {self.moveset.generators} {self.free} {masks}"

    @property
    def is_partial(self) -> bool:
        return bool(self.mask_names)

    @property
    def traits(self) -> Trait:
        is_one = not self.is_partial and len(self.alternatives[0]) == 1
        return PLAIN_MOVES | (Trait.ONE_GOAL if is_one else Trait.NONE)

    @property
    def greatest_distance(self) -> float:
        return math.inf

    @property
    def points(self) -> int:
        return self.masks[0].points

    @cached_property
    def alternatives(self) -> list[list[Mask]]:
        """For each mask, all that it stands for: with a free turn still to be made, or with the cube held otherwise."""
        return [self._alternatives(mask, self.free_turns) for mask in self.masks]

    def stickers(self, rows: Array) -> Array:
        return on_points(stickers_in(rows), self.points)

    def starts(self, rows: Array) -> Array:
        return rows[:, self.free_turns].transpose(1, 0, 2)

    def at_goal(self, rows: Array) -> Array:
        return np.logical_or.reduce(self._fitting(rows, self.alternatives))

    def is_goal(self, state: bytes) -> bool:
        return bool(self.at_goal(as_array(state)[None])[0])

    @property
    def has_named_goals(self) -> bool:
        return len(self.masks) > 1

    def goal_reached(self, position: Position) -> str | None:
        fitting = self._fitting(as_rows([position]), self._without_free_turns)[:, 0]
        return self.mask_names[fitting.argmax()] if len(fitting) > 1 and fitting.any() else None

    def solvable(self, rows: Array) -> Array:
        return np.logical_or.reduce(self.within_reach(rows), axis=1)

    def within_reach(self, rows: Array) -> Array:
        """By row and mask."""
        parts = np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1)
        return np.concatenate([self._within_reach(part) for part in parts]).reshape(
            len(rows), len(self.masks)
        )

    def why_unsolvable(self, position: Position) -> str:
        faults = tuple(faults_in(stickers_in(np.array(position))).tolist())
        if any(faults in mask.possible_faults for mask in self.masks) and not (self.is_group and any(faults)):
            return self._needs_more_moves()
        goal, upright = (tuple(by_centres(np.array(each)).tolist()) for each in (self.goal, position))
        return CubeRules(self.moveset, goal).why_unsolvable(upright)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        elements = group_of(self.moveset).random_elements(count, STICKERS, random)
        return self.as_read(np.array(self.goal, np.uint8)[elements])

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        masks = (self.masks[number] for number in random.integers(len(self.masks), size=count))
        found = b"".join(
            find_cube(mask, self.moveset, as_array(mask.example), random) or b"" for mask in masks
        )
        return SOLVED[as_array(found).reshape(count, self.points)[:, :STICKERS]]

    def as_read(self, rows: Array) -> Array:
        """Reading names each colour for the centre that has it. But if the centres have turned away from pieces
        that cannot move, those pieces tell the colours' names."""
        if not self.moveset.moves_centres:
            return rows
        rows = by_centres(rows)
        for row, stickers in zip(rows, stickers_in(rows), strict=True):
            row[:] = self._best_named(rotations()[:, stickers])
        return rows

    def as_named(self, rows: Array) -> Array:
        """Whether each row's colours can keep their names, though slices may have carried its centres away.

        A step lies where its colours were at the start. So naming them anew would move the goal.
        """
        if not (self.is_partial and self.moveset.moves_centres):
            return np.zeros(len(rows), bool)
        return self._come_from_goal(rows, group_of(self.moveset, more=self.free))

    def ends(self, row: Array) -> Ends:
        """Each mask shows the pieces that it is about in colours of its own, so that it meets only its own goals."""
        starts, views = self.starts(row[None])[:, 0], self.abstractions
        if self.points > STICKERS or any(view.is_loose for view in views):
            return Ends(starts, None)
        firsts = np.cumsum([0, *(int(view.colours.max()) + 1 for view in views)])
        pairs = list(zip(views, firsts.astype(np.min_scalar_type(firsts[-1])), strict=False))
        return Ends(
            np.concatenate([first + view.rows_of(stickers_in(starts)) for view, first in pairs]),
            np.concatenate([first + view.goal_rows for view, first in pairs]),
        )

    def space(self) -> Space:
        """Its positions are the arrangements of the pieces that the goal speaks of."""
        abstraction = self.abstractions[0]
        if len(self.masks) > 1:
            raise UncountableError(
                f"Only one place can be counted, as in {option('goal', self.mask_names[0])}."
            )
        if abstraction.is_loose:
            raise UncountableError(
                "This goal leaves open which pieces it is about, so it cannot be counted. Show more stickers."
            )
        if self.is_partial and len(self._rotations) > 1:
            raise UncountableError(
                f"These moves can turn the whole cube, so a step cannot be counted. Leave out {option('moves')}."
            )
        group, colours = group_of(self.moveset, self.points), as_bytes(abstraction.colours)

        def complete(rows: Array, random: "np.random.Generator") -> Array:
            found = b"".join(
                group.recolouring(colours, as_bytes(row), MOST_STEPS, random) or b"" for row in rows
            )
            elements = as_array(found).reshape(len(rows), self.points)[:, :STICKERS]
            return self.as_read(np.array(self.goal, np.uint8)[elements])

        return abstraction.pieces.space()._replace(
            goals=abstraction.goal_rows,
            placements=abstraction.placements,
            repeats=len(abstraction.goal_rows),
            complete=complete,
        )

    def _come_from_goal(self, rows: Array, group: Group) -> Array:
        homes = np.argsort(stickers_in(np.array(self.goal)))
        return np.array([each in group for each in homes[stickers_in(rows)].tolist()], bool)

    def _best_named(self, namings: Array) -> Array:
        """Of one cube's stickers under each naming of the colours: as the moves could have made it, or else with the
        most of its unmovable stickers at home and the goal within reach."""
        group, goal = group_of(self.moveset, more=self.free), stickers_in(np.array(self.goal))
        for homes in (np.argsort(goal), np.arange(STICKERS)):
            for stickers in namings:
                if homes[stickers].tolist() in group:
                    return SOLVED[stickers]
        moves = self.moveset.permutations[[*self.moveset.generators, *self.free]]
        at_home = ((namings == goal) & (moves == np.arange(STICKERS)).all(axis=0)).sum(axis=1)
        rows = SOLVED[namings[np.argsort(-at_home, kind="stable")]]
        return next((row for row in rows if are_solvable(self, row[None])[0]), SOLVED[namings[0]])

    def _needs_no_turn(self, rows: Array) -> Array:
        return np.logical_or.reduce(self._fitting(rows, self._without_free_turns))

    @cached_property
    def abstractions(self) -> list[Abstraction]:
        return [Abstraction(masks, self.moveset, self.free) for masks in self.alternatives]

    @cached_property
    def _without_free_turns(self) -> list[list[Mask]]:
        return [self._alternatives(mask, self.free_turns[:1]) for mask in self.masks]

    @cached_property
    def _rotations(self) -> Array:
        """The ways of holding the goal that the moves can lead to."""
        goal, group = stickers_in(np.array(self.goal)), group_of(self.moveset, more=self.free)
        return rotations()[[each.tolist() in group for each in np.argsort(goal)[rotations()[:, goal]]]]

    def _alternatives(self, mask: Mask, turns: Array) -> list[Mask]:
        ways = rotations()[:1] if self.is_partial else self._rotations
        every = (mask.renamed(way).before(turn) for turn in turns for way in ways)
        distinct: dict[bytes, Mask] = {}
        for each in every:
            distinct.setdefault(each.places.tobytes(), each)
        return list(distinct.values())

    def _fitting(self, rows: Array, alternatives: list[list[Mask]]) -> Array:
        """By mask and row."""
        stickers = self.stickers(rows)
        fitting = np.array([np.any([mask.fit(stickers) for mask in masks], axis=0) for masks in alternatives])
        return fitting & ~faults_in(stickers).any(axis=1) if self.is_group else fitting

    def _within_reach(self, rows: Array) -> Array:
        if not self.moveset.has_all_faces:
            # Moves do not change what is within reach, so all that they make of the goal share its answer.
            rows = np.where(
                self._come_from_goal(rows, group_of(self.moveset))[:, None], as_rows([self.goal]), rows
            )
            return np.array([self._reach(row.tobytes()) for row in rows], bool).reshape(-1)
        # The faces alone take a cube to any other that has the same faults and the same centres.
        codes = np.column_stack([faults_in(stickers_in(rows)), rows[:, CENTRES]]) @ 6 ** np.arange(9)
        kinds, firsts, numbers = np.unique(codes, return_index=True, return_inverse=True)
        examples = map(self._examples.setdefault, kinds.tolist(), map(bytes, rows[firsts]))
        return np.array(list(map(self._reach, examples)), bool)[numbers].reshape(-1)

    @cached_property
    def _examples(self) -> dict[int, bytes]:
        return {}

    @cached_property
    def _reach(self) -> Callable[[bytes], list[bool]]:
        @lru_cache(maxsize=4096)
        def reach(row: bytes) -> list[bool]:
            stickers = self.stickers(as_array(row))
            is_barred = self.is_group and faults_in(stickers).any()
            return [
                not is_barred and any(find_cube(mask, self.moveset, stickers) for mask in masks)
                for masks in self.alternatives
            ]

        return reach
