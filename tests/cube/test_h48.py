"""The cube's tables, and the choice and order of its openings.

FEWEST_TEST_TIERS, such as 0,4,8, names the tiers whose tables are built and checked.
"""

import os

import numpy as np
import plain_cube as plain
import pytest

import fewest
from fewest.model.arrays import END, permute_along
from fewest.model.kernel import ROOT, Iteration, WorkUnit
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.cube import openings
from fewest.puzzles.cube.cubies import cubies_of
from fewest.puzzles.cube.facelets import MOVE_NAMES, MOVES, SOLVED, symmetries
from fewest.puzzles.cube.h48 import builder
from fewest.puzzles.cube.h48.packing import CLASS_SHIFT, CLASSES, SELF_SYMMETRIC, corner_index, pack_bytes
from fewest.puzzles.cube.state_text import by_centres
from fewest.tables.store import Store

pytestmark = pytest.mark.kernels

METRICS = {"half-turn": plain.HALF_TURNS, "quarter-turn": plain.QUARTER_TURNS}
TIERS = os.environ.get("FEWEST_TEST_TIERS", "0").split(",")


def load(tier=0, **options):
    puzzle = PuzzleChoice("3x3x3", **options).named()
    return puzzle, puzzle.solvers.heuristic(f"h48:{tier}", True).table_sets(10**12)[0].load(Store(), 2)


def estimates(kernel, rows):
    return kernel.roots(rows, 0)[:, 0] & 0xFFFF


def walks(kernel, count, length, moves, seed):
    """Random sequences that the automaton allows, which are nearly always as short as can be."""
    random, automaton = np.random.default_rng(seed), kernel.data.automaton.reshape(-1, 32)[:, :18]
    weights, states, paths = (
        np.bincount(moves, minlength=18),
        np.zeros(count, int),
        np.zeros((count, length), np.uint8),
    )
    for column in paths.T:
        column[:] = (
            random.random((count, 18)) ** (1 / np.maximum(weights, 1e-9)) + (automaton[states] >= 0)
        ).argmax(axis=1)
        states = automaton[states, column]
    return paths


@pytest.mark.slow
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("tier", TIERS)
def test_no_estimate_is_too_high(tier, metric, empty_cache):
    puzzle, kernel = load(tier, metric=metric)
    known, depth = plain.distances(METRICS[metric], 4), kernel.data.keys.depth
    rows = np.array([["URFDLB".index(letter) for letter in cube] for cube in known], np.uint8)
    assert (estimates(kernel, rows) <= list(known.values())).all()
    # Half turns keep the corners in few, symmetric classes.
    moves, symmetric = [*puzzle.rules.move_numbers], 0
    for length in range(5, depth + 1):
        for likely in (moves, moves + [move for move in moves if move % 3 == 1] * 4):
            rows = permute_along(
                np.tile(SOLVED, (15_000, 1)), MOVES, walks(kernel, 15_000, length, likely, length)
            )
            assert estimates(kernel, rows).max() == length
            entries = kernel.data.keys.classes[corner_index(pack_bytes(cubies_of(rows))[:, 16:])]
            symmetric += np.count_nonzero(entries & SELF_SYMMETRIC)
    assert symmetric > 1000
    assert np.mean(estimates(kernel, puzzle.rules.random_rows(1000, np.random.default_rng(0))) > depth) > 0.55


@pytest.mark.slow
@pytest.mark.parametrize("tier", TIERS)
def test_no_estimate_in_slice_turns_is_too_high(tier, empty_cache):
    kernel, random = load(tier, metric="slice-turn")[1], np.random.default_rng(0)
    gathers = np.array([plain.GATHERS[move] for move in plain.powers("URFDLBEMS")])
    for length in range(1, kernel.data.keys.depth + 1):
        # Half turns keep the corners in few, symmetric classes.
        for weights in (np.ones(27), np.tile([1, 5, 1], 9)):
            paths = random.choice(27, (15_000, length), p=weights / weights.sum())
            rows = by_centres(permute_along(np.tile(SOLVED, (15_000, 1)), gathers, paths))
            assert estimates(kernel, rows).max() == length


@pytest.mark.slow
def test_symmetric_cubes_keep_their_lengths_in_slice_turns(monkeypatch):
    # Turning the cube half way round on U leaves each of these as it is.
    blocks = ["R L", "R' L'", "F B", "F' B'", "U", "D'", "E", "M2", "S2"]
    cubes = [" ".join(plain.scramble(8, seed, blocks)) for seed in range(12)]
    lengths = fewest.Solver("3x3x3", metric="slice-turn", heuristic="h48:0").distances(cubes).tolist()
    assert max(lengths) > openings.RUNS * openings.LONGEST_RUN
    monkeypatch.setattr("fewest.puzzles.cube.h48.search.UNIT_NODES", 1)  # No cube ends in the batch pass.
    assert fewest.Solver("3x3x3", metric="slice-turn", heuristic="h48:0").distances(cubes).tolist() == lengths


def test_the_classes_of_the_corners():
    puzzle, kernel = load()
    cubes, classes = puzzle.rules.random_rows(2000, np.random.default_rng(0)), kernel.data.keys.classes
    images = [by_centres(cubes[:, symmetry]) for symmetry, _ in symmetries()]
    numbers = classes[corner_index(pack_bytes(cubies_of(np.array(images)))[..., 16:])] >> CLASS_SHIFT
    assert (numbers == numbers[0]).all()
    assert len(np.unique(classes >> CLASS_SHIFT)) == CLASSES


@pytest.mark.parametrize("metric", [*METRICS, "slice-turn"])
def test_a_table_is_the_same_however_it_is_built(metric, shallow_cube_tables, monkeypatch):
    def built(threads):
        fewest.Solver("3x3x3", metric=metric, threads=threads).solve("R")
        path = shallow_cube_tables / f"tables/cube-{metric}-h48-0.table"
        table = path.read_bytes()
        path.unlink()
        return table

    wanted = built(1)
    monkeypatch.setattr(builder, "MARKS_PER_TASK", 1000)
    assert built(4) == wanted
    # From a tiny layer it marks nearly every sequence of moves, with hardly any breadth-first search to trust.
    monkeypatch.setattr(builder, "LARGE_LAYER", 2)
    assert built(2) == wanted


def stabilised(symmetry, path):
    """The moves and then their images, again and again. Where those commute, the cube keeps the symmetry."""
    names, images = [MOVE_NAMES[move] for move in path], MOVES.tolist()
    return names + [
        MOVE_NAMES[images.index(np.argsort(symmetry)[MOVES[move][symmetry]].tolist())] for move in path
    ]


SYMMETRIC = [
    "R2 L2 U2 D2 F2 B2 R L U2 D2 F' B'",
    "U D R2 L2 U D F2 B2 U2 D2 R2 L2 U D",
    "R L' U D' F B' R L' U2 D2 F B'",
    "R2 U R2 L2 U2 R2 L2 U L2 F2 B2",
    "F2 B2 U D' R L F2 B2 U2 R' L' U",
    "R L U2 R' L' F B U2 F' B' D",
]


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{}, {"metric": "quarter-turn"}, {"moves": "U,D,R2,L2,F2,B2"}, {"moves": "U,D,R,L,F,B2"}],
    ids=str,
)
def test_the_distinct_openings_leave_one_of_every_set_of_symmetric_solutions(options):
    puzzle, kernel = load(**options)
    moveset, solver, checked = puzzle.rules.moveset, fewest.Solver("3x3x3", heuristic="h48:0", **options), 0
    for scramble in SYMMETRIC:
        row = np.uint8(puzzle.notation.parse(scramble))
        if puzzle.notation.read_moves((), scramble, None).illegal:
            continue
        every = solver.solve(scramble, all_solutions=True)
        prefixes = kernel.plan(Iteration(row, every.length)).prefixes(None)
        starts = {tuple(prefix[prefix != END].tolist()) for prefix in prefixes}
        kept = [each for each, _ in symmetries() if (by_centres(row[each]) == row).all()]
        checked += prefixes is not ROOT
        for solution in every.solutions:
            path = [MOVE_NAMES.index(move) for move in solution]
            images = (
                moveset.tidy(map(MOVE_NAMES.index, stabilised(each, path)[len(path) :])) for each in kept
            )
            assert any(image[:length] in starts for image in images for length in range(len(image)))
    assert checked


def test_a_symmetric_cube_takes_fewer_nodes_for_the_same_length(monkeypatch):
    cube, solver = (
        "R L U2 F U' D F2 R2 B2 L U2 F' B' U R2 D F2 U R2 U",
        fewest.Solver("3x3x3", heuristic="h48:0"),
    )
    puzzle, kernel = load()
    row = np.uint8(puzzle.notation.parse(cube))  # The superflip, which has all 48 symmetries.

    def nodes(waiting):
        expanded = 0
        while len(waiting):
            outcome = kernel.search(WorkUnit(row, waiting, 14, 10**9))
            waiting, expanded = outcome.remaining, expanded + outcome.expanded
        return expanded

    assert 20 * nodes(kernel.plan(Iteration(row, 14)).prefixes(None)) < nodes(ROOT)
    lengths = solver.distances(SYMMETRIC).tolist()
    monkeypatch.setattr("fewest.puzzles.cube.h48.search.UNIT_NODES", 1)  # No cube ends in the batch pass.
    assert fewest.Solver("3x3x3", heuristic="h48:0").distances(SYMMETRIC).tolist() == lengths


@pytest.mark.slow
def test_scores_put_the_openings_of_solutions_early_and_drop_none():
    puzzle, kernel = load()
    places, moveset = [], puzzle.rules.moveset
    for path in walks(kernel, 30, 15, puzzle.rules.move_numbers, seed=0):
        row = permute_along(SOLVED[None], np.argsort(MOVES), path[None, ::-1])[0]
        waiting, scores = ROOT, 0
        while len(waiting):
            outcome = kernel.search(WorkUnit(row, waiting, 14, 10**9))
            waiting, scores = outcome.remaining, scores + outcome.scores
        ordered = openings.openings_by_score(moveset, scores)
        assert len(np.unique(ordered, axis=0)) == 43_254
        places.append(np.flatnonzero((ordered[::-1] == path[:4]).all(axis=1))[0] / len(ordered))
    assert np.mean(places) < 0.42
