"""Finds a puzzle's steps."""

from functools import lru_cache

from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.model.steps import Steps
from fewest.puzzles.cube.partial.steps import ANY_PLACE, WHOLE, split_step
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.tiles.rules import TileRules


def last_goal(steps: tuple[str, ...], goal: object) -> object:
    """The goal of the whole, against which a solution by these steps is replayed and bounded."""
    if not steps or (steps[-1] in WHOLE and not any(map(split_step, steps))):
        return goal
    if goal is not None:
        raise OptionError(f"These steps say what the goal is. Leave out {option('goal')}.")
    step = split_step(steps[-1])
    follows = step and step[1] is None and len(steps) > 1
    return None if steps[-1] in WHOLE else f"{steps[-1]}:{ANY_PLACE}" if follows else steps[-1]


@lru_cache(maxsize=8)
def steps_of(puzzle: Puzzle) -> Steps:
    rules = puzzle.rules
    if isinstance(rules, CubeRules) and not puzzle.shows_cost:
        from fewest.puzzles.cube.stages import CubeSteps

        return CubeSteps(rules)
    if type(rules) is TileRules:
        from fewest.puzzles.tiles.stages import TileSteps

        return TileSteps(rules)
    raise OptionError(
        f"Only the plain 3x3x3 and boards in single-tile moves have named steps. Leave out {option('steps')}."
    )
