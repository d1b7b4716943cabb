"""Makes Rubik's Cube from a user's options."""

from collections.abc import Iterable

import numpy as np

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.puzzles.cube.cubies import SLOT_STICKERS, stickers_in
from fewest.puzzles.cube.facelets import FACES, MOVE_NAMES, SOLVED, STICKERS
from fewest.puzzles.cube.moveset import MoveSet, read_turns
from fewest.puzzles.cube.notation import CubeNotation
from fewest.puzzles.cube.partial.mask import Mask, as_array, as_bytes
from fewest.puzzles.cube.partial.mask_text import read_mask
from fewest.puzzles.cube.partial.rules import MaskRules
from fewest.puzzles.cube.partial.solvers import MaskSolvers
from fewest.puzzles.cube.partial.steps import STEPS, places_of, split_step
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.solvers import CubeSolvers
from fewest.puzzles.cube.state_text import read_cube, read_face_order
from fewest.puzzles.cube.variant import cube_variant
from fewest.puzzles.goal_names import looks_like_a_name, unknown_goal
from fewest.puzzles.twisty import means_solved

Turns = str | Iterable[str] | None


def cube_puzzle(
    goal: object,
    metric: str | None,
    moves: Turns,
    face_order: str | None,
    free: Turns = None,
    costs: object = None,
    bandage: Turns = None,
) -> Puzzle:
    moveset, order = MoveSet.read(metric, moves), read_face_order(face_order)
    try:
        rules = _read_rules(goal, moveset, order, _read_free(free))
    except PositionError as error:
        if isinstance(goal, str) and len(goal.split()) == 1 and goal.isalnum() and len(goal) < STICKERS // 2:
            raise _unknown(goal) from None
        raise OptionError(f"The goal {excerpt(goal)} is not a cube: {error}") from None
    is_varied = costs is not None or bandage is not None
    if not isinstance(rules, MaskRules) and (is_varied or moveset.moves_centres):
        stickers = as_bytes(stickers_in(np.array(rules.goal)))
        rules = MaskRules(
            moveset, rules.goal, rules.free, (Mask(bytes(range(STICKERS)), stickers, stickers),)
        )
    solvers = MaskSolvers(rules) if isinstance(rules, MaskRules) else CubeSolvers(rules)
    puzzle = Puzzle(rules, CubeNotation(rules, order), solvers)
    return (
        cube_variant(puzzle, rules, costs, bandage) if is_varied and isinstance(rules, MaskRules) else puzzle
    )


def _read_rules(goal: object, moveset: MoveSet, face_order: str, free: tuple[int, ...]) -> CubeRules:
    cube: Position = tuple(SOLVED.tolist())
    if step := split_step(goal):
        places = places_of(*step)
        return MaskRules(moveset, cube, free, tuple(places.values()), tuple(places), STEPS[step[0]].is_group)
    if looks_like_a_name(goal) and not means_solved(goal):
        raise _unknown(goal)
    if mask := read_mask(goal, face_order):
        cube = tuple(SOLVED[as_array(mask.example)].tolist())
        if (mask.places[SLOT_STICKERS].sum(axis=-1) > 1).any():
            return MaskRules(moveset, cube, free, (mask,), ("",))
    elif not means_solved(goal):
        cube = read_cube(goal, face_order)
    return CubeRules(moveset, cube, free)


def _unknown(goal: object) -> OptionError:
    return unknown_goal(goal, ["solved", *STEPS], "give a cube, or moves with spaces between them")


def _read_free(free: Turns) -> tuple[int, ...]:
    turns = () if free is None else tuple(sorted(set(map(MOVE_NAMES.index, read_turns("free", free)))))
    if max(turns, default=0) >= 3 * len(FACES) or len({turn // 3 % 3 for turn in turns}) > 1:
        raise OptionError(f"The option {option('free')} takes one face or two opposite ones, as in U or U,D.")
    return tuple(sorted({turn - turn % 3 + turn % 3 % 2 for turn in turns}))
