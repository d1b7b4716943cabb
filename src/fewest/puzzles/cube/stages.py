"""The cube's steps in turn: which places follow which, and which moves keep them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from fewest.model.arrays import Array, Path
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.model.steps import Stage
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import CENTRES, MOVES, SOLVED, STICKERS, inverse_move, rotations
from fewest.puzzles.cube.moveset import HALF, MoveSet
from fewest.puzzles.cube.notation import CubeNotation
from fewest.puzzles.cube.partial.mask import Mask, as_array, as_bytes
from fewest.puzzles.cube.partial.points import on_points
from fewest.puzzles.cube.partial.rules import MaskRules
from fewest.puzzles.cube.partial.solvers import MaskSolvers
from fewest.puzzles.cube.partial.steps import ANY_PLACE, STEPS, WHOLE, places_of, split_step
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.solvers import CubeSolvers

PAIRS = ("xcross", "pair")
_SOLVED = Mask(*[bytes(range(STICKERS))] * 3)


@dataclass(frozen=True)
class _StageRules(MaskRules):
    """Every row that it is given is in the group of its moves, which would take a millisecond each to find out."""

    def within_reach(self, rows: Array) -> Array:
        return np.ones((len(rows), 1), bool)


class CubeSteps:
    """Every step is a subgroup. So what is kept is their intersection, and it holds for the inverse too."""

    def __init__(self, rules: CubeRules) -> None:
        if rules.moveset != MoveSet() or rules.free or rules.goal != CubeRules().goal:
            names = ", ".join(map(option, ("goal", "metric", "moves", "free")))
            raise OptionError(
                f"Steps choose their own goals and moves, and count half turns. Leave out {names}."
            )
        self._stages: dict[tuple[tuple[Stage, ...], str], list[Stage]] = {}
        self._masks: dict[Stage, Mask] = {}

    def stages(self, before: tuple[Stage, ...], step: str) -> Sequence[Stage]:
        if (before, step) not in self._stages:
            kept = [self._masks[each] for each in before]
            places, moveset = _places_after(kept, step), MoveSet()
            last = STEPS.get(before[-1].name) if before else None
            if last and last.group and not last.solved and all(_implies(kept[-1], each) for each in kept):
                moveset = _keeping(kept[-1])
            made = {_stage(name, _both(mask, *kept), moveset): mask for name, mask in places.items()}
            self._masks |= made
            self._stages[before, step] = list(made)
        return self._stages[before, step]

    def preludes(self, before: Sequence[str], step: str) -> Sequence[str]:
        *earlier, name = (each.partition(":")[0] for each in (*before, step))
        has_cross = earlier and set(earlier) <= {"cross", *PAIRS}
        return ["pair"] * (4 - sum(each in PAIRS for each in earlier)) if name == "f2l" and has_cross else ()

    def check(self, row: Array) -> None:
        if not CubeRules().solvable(row[None])[0]:
            raise OptionError(f"Steps need a cube that can be solved whole. Use {option('goal')} instead.")

    def join(self, first: Path, second: Path) -> Path:
        while first and second and (axis := first[-1] // 3 % 3) == second[0] // 3 % 3:
            before = 2 if len(first) > 1 and first[-2] // 3 % 3 == axis else 1
            after = 2 if len(second) > 1 and second[1] // 3 % 3 == axis else 1
            first, run, second = first[:-before], _merged(first[-before:] + second[:after]), second[after:]
            if run:
                return first + run + second
        return first + second

    def undo(self, path: Path) -> Path:
        return tuple(map(inverse_move, reversed(path)))

    def invert(self, rows: Array) -> Array:
        return SOLVED[np.argsort(stickers_in(rows), axis=-1, kind="stable")]


_merged = cache(MoveSet().tidy)


def _places_after(kept: list[Mask], step: str) -> dict[str, Mask]:
    """Those that include the most of the earlier steps. A pair must be a new one."""
    if step in WHOLE:
        return {"solved": _SOLVED}
    if not (named := split_step(step)):
        raise OptionError(f"The cube has no step {excerpt(step)}. Choose from {', '.join(STEPS)}, solved.")
    places = places_of(named[0], named[1] or (ANY_PLACE if kept else None))
    merit = {
        name: (
            not (named[0] in PAIRS and kept and _implies(_both(*kept), mask)),
            sum(_implies(mask, each) for each in kept),
        )
        for name, mask in places.items()
    }
    return {name: mask for name, mask in places.items() if merit[name] == max(merit.values())}


def _implies(mask: Mask, other: Mask) -> bool:
    """As far as stickers tell."""
    return not (mask.places[:STICKERS, :STICKERS] & ~other.places[:STICKERS, :STICKERS]).any()


def _both(*masks: Mask) -> Mask:
    colours = np.zeros((max(each.points for each in masks), len(masks)), np.uint8)
    for number, mask in enumerate(masks):
        colours[: mask.points, number] = as_array(mask.colours)
    _, firsts, kinds = np.unique(colours, axis=0, return_index=True, return_inverse=True)
    named = as_bytes(firsts[kinds.ravel()])
    return _SOLVED if named[:STICKERS] == _SOLVED.colours else Mask(named, named, bytes(range(len(named))))


def _keeping(mask: Mask) -> MoveSet:
    keeps = mask.fit(on_points(MOVES, mask.points)).reshape(-1, 3)
    layers, halves = (frozenset(np.flatnonzero(keeps[:, turn]).tolist()) for turn in (0, HALF))
    return MoveSet(layers=layers, half_layers=halves - layers)


def _stage(full_name: str, goal: Mask, moveset: MoveSet) -> Stage:
    """It is held in the way that gives the least goal, so that all its images have one puzzle."""

    def held(rotation: Array) -> tuple[bytes, list[int], Mask, MoveSet, list[int]]:
        mask, faces = _both(goal.image(back := np.argsort(rotation))), (rotation[CENTRES] // 9).tolist()
        layers, halves = (
            frozenset(faces[face] for face in each) for each in (moveset.layers, moveset.half_layers)
        )
        turned = MoveSet(layers=layers, half_layers=halves)
        return mask.colours, turned.generators, mask, turned, back.tolist()

    _, _, mask, turned, back = min(map(held, rotations()), key=lambda each: each[:2])
    real_faces, (name, _, place) = np.array(back)[CENTRES] // 9, full_name.partition(":")
    moves = [3 * int(real_faces[move // 3]) + move % 3 for move in range(len(MOVES))]
    view = partial(_view, np.argsort(real_faces).astype(np.uint8), np.array(back))
    return Stage(name, place or None, _puzzle(mask, turned), view, moves)


def _view(colours: Array, places: Array, rows: Array) -> Array:
    return colours[rows.take(places, axis=1)]


@cache
def _puzzle(mask: Mask, moveset: MoveSet) -> Puzzle:
    if mask == _SOLVED and moveset.is_whole:
        return Puzzle(whole := CubeRules(), CubeNotation(whole), CubeSolvers(whole), {"puzzle": whole.name})
    rules = _StageRules(moveset, masks=(mask,), mask_names=("",))
    return Puzzle(rules, CubeNotation(rules), MaskSolvers(rules))
