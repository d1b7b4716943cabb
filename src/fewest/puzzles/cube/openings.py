"""The first moves of a search: which of them are needed at all, and which to try first."""

from functools import cache, lru_cache

import numpy as np

from fewest.model.arrays import Array, Path, pad_paths
from fewest.model.kernel import ROOT
from fewest.puzzles.cube.cubies import permutation_of
from fewest.puzzles.cube.facelets import SLICE_TURN_MOVES, symmetries
from fewest.puzzles.cube.moveset import START, MoveSet

RUNS = 2
LONGEST_RUN = 4
OPENING_MOVES = 4
FEWEST_SCORED = 0.5
"""Unless this share of the openings has a score, the next iteration is too small to pay for planting them all."""


def openings_by_score(moveset: MoveSet, scores: Array | None) -> Array:
    """All openings, the best last. One whose nodes came near the goal is the likeliest to reach it with more moves."""
    openings, numbers, branches = _all_openings(moveset)
    if scores is None or np.count_nonzero(scores) < FEWEST_SCORED * len(openings):
        return ROOT
    return openings[np.argsort(scores[numbers] / branches, kind="stable")]


@lru_cache(maxsize=8)
def _all_openings(moveset: MoveSet) -> tuple[Array, Array, Array]:
    """Each opening, its number among the scores, and how many moves may follow it (or 1 if none may)."""
    paths, states = np.zeros((1, 0), np.uint8), np.array([START])
    for _ in range(OPENING_MOVES):
        rows, moves = np.nonzero(moveset.automaton[states] >= 0)
        paths = np.column_stack([paths[rows], moves.astype(np.uint8)])
        states = moveset.automaton[states[rows], moves]
    numbers = paths @ (3 * len(moveset.widened.layers)) ** np.arange(OPENING_MOVES)[::-1]
    return paths, numbers, np.maximum((moveset.automaton[states] >= 0).sum(axis=1), 1)


def distinct_openings(cube: Array, moveset: MoveSet, length: int) -> Array | None:
    """Prefixes below which a solution of this length lies, if there is any. None if the cube has no symmetry.

    A symmetric cube's solutions come in symmetric sets, so one opening of each set is enough. A symmetry may swap
    opposite faces, and so change the order in which the automaton wants two moves. But it keeps each *run* of moves
    on one axis together, so openings are compared run by run.
    """
    if length <= RUNS * LONGEST_RUN:
        return None
    stickers, (every, _) = permutation_of(cube), _symmetries()
    kept = np.flatnonzero((stickers[every] == every[:, stickers]).all(axis=1))
    return _lowest_openings(moveset, tuple(kept.tolist())) if len(kept) > 1 else None


@cache
def _symmetries() -> tuple[Array, list[list[int]]]:
    """Each as a permutation of the stickers, and what it makes of each move."""
    every, moves = np.array([symmetry for symmetry, _ in symmetries()]), SLICE_TURN_MOVES.tolist()
    return every, [
        [moves.index(image) for image in np.argsort(each)[SLICE_TURN_MOVES[:, each]].tolist()]
        for each in every
    ]


@lru_cache(maxsize=8)
def _lowest_openings(moveset: MoveSet, kept: tuple[int, ...]) -> Array:
    """The openings whose whole runs come first among their images, each with the first move of the next run."""
    images = [_symmetries()[1][number] for number in kept]
    # A symmetry of the cube is of use only if it also keeps the moves that are allowed.
    images = [each for each in images if _faces(moveset, each) == _faces(moveset, _symmetries()[1][0])]

    @cache
    def is_lowest(runs: Path) -> bool:
        return all(runs <= moveset.tidy(each[move] for move in runs) for each in images)

    openings, waiting = [], [(Path(), START, 0)]
    for path, state, runs in waiting:
        for move in np.flatnonzero(moveset.automaton[state] >= 0).tolist():
            begun = runs + (not path or move // 3 % 3 != path[-1] // 3 % 3)
            if begun <= RUNS:
                waiting.append(((*path, move), moveset.automaton[state, move], begun))
            elif is_lowest(path):
                openings.append((*path, move))
    return pad_paths(openings[::-1])


def _faces(moveset: MoveSet, images: list[int]) -> list[set[int]]:
    return [{images[3 * face] // 3 for face in faces} for faces in (moveset.layers, moveset.half_layers)]
