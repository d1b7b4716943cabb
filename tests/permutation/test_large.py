"""Puzzles too large for a proof, which still get an answer."""

import itertools
import json
import pickle
import random

import numpy as np
import pytest
from command import run_json

import fewest
from fewest.model.puzzle import Resources
from fewest.model.rules import solves
from fewest.puzzles.catalog import PuzzleChoice
from fewest.tables.store import Store

FOUR = (
    "F2 D' B2 U' L2 D2 F2 U' R2 B' L D R' F L2 U B' D2 Uw2 Rw2 B U2 Fw2 R' B' Uw2 F L' Fw2 R2 Uw R' B2 Uw' F Rw' Fw "
    "Uw2 Rw D' Fw' L2"
)
SOLIDS = ["2x2x2", "4x4x4", "5x5x5", "6x6x6", "7x7x7", "pyraminx", "skewb", "megaminx"]


def turned(cube, word):
    """Turn a cube of shape (x, y, z, axis) apart from the product's code. Each cell has a colour for each axis."""
    depth, face = int(word[0]) if word[0].isdigit() else 1 + ("w" in word), word.lstrip("23")[0]
    axis, is_low = divmod("RLUDFB".index(face), 2)
    others = [(axis + 1) % 3, (axis + 2) % 3]
    layers = (slice(None),) * axis + (slice(depth) if is_low else slice(-depth, None),)
    for _ in range({"2": 2, "'": 3}.get(word[-1], 1) * (1 if is_low else 3) % 4):
        cube[layers] = np.rot90(cube[layers], axes=others).copy()
        cube[layers][..., others] = cube[layers][..., others[::-1]]


def is_solved_after(size, words):
    cube = np.zeros((size, size, size, 3), int)
    for axis, end in itertools.product(range(3), (0, -1)):
        np.moveaxis(cube, axis, 0)[end, ..., axis] = 1 + 2 * axis - end
    for word in words:
        turned(cube, word)
    return all(
        len(np.unique(np.moveaxis(cube, axis, 0)[end, ..., axis])) == 1
        for axis, end in itertools.product(range(3), (0, -1))
    )


def test_a_competitions_scramble_can_be_pasted():
    _, (row,) = run_json("solve", FOUR, "--puzzle", "4x4x4", "--time-limit", 0.5)
    assert (row["status"], row["lower_bound"] > 8) == ("bounded", True)
    assert is_solved_after(4, FOUR.split() + row["moves"])
    assert not is_solved_after(4, FOUR.split() + row["moves"][1:])


@pytest.mark.parametrize("size", [5, 6])
def test_wide_turns_that_move_the_anchor(size):
    scramble = "3Rw U' Dw2 L 3Fw' Bw D 3Uw2 Lw' B2 Rw F 3Dw R2 Uw"
    solution = fewest.solve(scramble, puzzle=f"{size}x{size}x{size}", algorithm="subgoals")
    assert is_solved_after(size, scramble.split() + solution.moves)


def test_a_megaminx_scramble_is_solved_as_it_is_then_held():
    scramble = "R++ D-- R++ D++ R-- D-- U\nR-- D++ R++ D-- U'"
    solver = fewest.Solver("megaminx", algorithm="subgoals")
    moves = solver.solve(scramble).moves
    assert solver.format(" ".join([scramble, *moves])) == solver.format(solver.goal)
    assert (solver.format("R++"), solver.format("D--")) == (solver.format("L2"), solver.format("U2'"))


@pytest.mark.parametrize("name", SOLIDS)
def test_stickers_read_back(name):
    puzzle = pickle.loads(pickle.dumps(PuzzleChoice(name).named()))
    faces = {face.fill: face for face in puzzle.rules.definition.net.faces}
    for row in map(tuple, puzzle.rules.random_rows(2, np.random.default_rng(0)).tolist()):
        shown = [faces[patch.fill] for patch in puzzle.notation.drawing(row).patches]
        assert puzzle.notation.parse(" ".join(face.name for face in shown)) == row
        assert puzzle.notation.parse("".join(face.letter for face in shown)) == row


def test_a_twisted_corner_of_a_big_cube_is_unsolvable():
    stickers = [face for face in "URFDLB" for _ in range(16)]
    stickers[15], stickers[16], stickers[35] = "RFU"
    assert fewest.solve("".join(stickers)).status == "unsolvable"


def random_definition(seed):
    """Linked rings, with identical and ignored pieces for some seeds."""
    choose = random.Random(seed)
    size, ways = choose.choice([(20, 3), (40, 1), (30, 2), (60, 1), (140, 2)])
    moves = {}
    for name in "abcd":
        ring, moves[name] = choose.sample(range(size), choose.randint(4, min(size, 40))), list(range(size))
        for one, other in zip(ring, ring[1:] + ring[:1], strict=True):
            moves[name][one] = other
    labels = [[slot + 1, slot % 5 + 1, slot + 1 if slot % 3 else None][seed % 3] for slot in range(size)]
    twists = {"a": [choose.randrange(ways) * (source != slot) for slot, source in enumerate(moves["a"])]}
    return fewest.define(labels, moves, orientations=ways, twists=twists), " ".join(
        choose.choices("abcd", k=300)
    )


@pytest.mark.kernels
@pytest.mark.parametrize("seed", range(9))
def test_random_definitions_are_answered_and_then_shortened(seed):
    definition, scramble = random_definition(seed)
    puzzle, position = PuzzleChoice(definition, metric=["half-turn", "quarter-turn"][seed % 2]).read(scramble)
    found = filter(None, puzzle.solvers.suboptimal(Resources(Store(), 10**8, 2)).improve(position))
    paths = list(itertools.islice(found, 3))
    assert all(solves(puzzle.rules, position, path) for path in paths)
    assert len(paths[-1]) < len(paths[0])


def test_over_2000_points():
    size = 2100
    moves = {
        name: [(slot + step) % size if slot % 7 < 3 else slot for slot in range(size)]
        for name, step in (("a", 7 * 100), ("b", 7 * 150))
    }
    moves["c"] = [slot - slot % 7 + (slot + 1) % 7 for slot in range(size)]
    solver = fewest.Solver(fewest.define(range(size), moves), time_limit=5)
    near = solver.solve("a c b")
    assert (near.status, near.length) == ("optimal", 3)
    assert solver.solve([1, 0, *range(2, size)]).status == "unsolvable"
    row = solver.generate(seed=0)
    found = solver.solve(row[0], time_limit=0.1).moves
    assert found
    for move in found:
        row = solver.step(row, move)
    assert row[0].tolist() == solver.goal.tolist()


@pytest.mark.parametrize("moves", ["R,U", "R,U,F2"])
def test_a_cube_with_few_moves_is_answered_at_once(moves, empty_cache):
    solver = fewest.Solver("3x3x3", moves=moves, algorithm="subgoals")
    scramble = "R U R' U2 R2 U' R U R2 U2 R' U R U' R2 U R' U2 R U R2 U' R"
    found = solver.solve(scramble).moves
    assert set(found) <= {"R", "R2", "R'", "U", "U2", "U'", *moves.split(",")}
    assert solver.format(" ".join([scramble, *found])) == solver.format(solver.goal)


def test_the_files_of_cayleypy(tmp_path):
    generators = {"l": [1, 2, 3, 0], "-l": [3, 0, 1, 2], "x": [1, 0, 2, 3]}
    (tmp_path / "info.json").write_text(json.dumps({"central_state": [0, 1, 2, 3], "generators": generators}))
    (tmp_path / "test.csv").write_text('initial_state_id,initial_state\n7,"2,1,3,0"\n')
    _, (row,) = run_json("solve", "--file", tmp_path / "test.csv", "--puzzle", tmp_path / "info.json")
    assert (row["id"], row["moves"]) == ("7", ["x", "-l"])


def test_each_row_of_santa_picks_its_puzzle_and_goal(tmp_path):
    (tmp_path / "info.csv").write_text(
        "puzzle_type,allowed_moves\nring_4,\"{'r': [1, 2, 3, 0]}\"\nswap_3,\"{'a': [1, 0, 2], 'b': [0, 2, 1]}\"\n"
    )
    (tmp_path / "puzzles.csv").write_text(
        "id,puzzle_type,solution_state,initial_state,num_wildcards\n0,ring_4,A;A;B;C,A;B;C;A,0\n1,swap_3,A;B;B,B;B;A,0\n"
    )
    _, rows = run_json("solve", "--file", tmp_path / "puzzles.csv", "--puzzle", tmp_path / "info.csv")
    assert [(row["position"], row["moves"]) for row in rows] == [("A;B;C;A", ["-r"]), ("B;B;A", ["b", "a"])]


def test_a_stored_library_does_not_stop_a_goal_that_needs_none(empty_cache):
    """Both goals have the same moves, and so the same name for their macros."""
    whole = fewest.Solver("pancake:20", memory="330MB")
    whole.build_tables()
    assert list(empty_cache.glob("tables/macros-*"))
    part = fewest.Solver("pancake:20", goal=" ".join([*map(str, range(1, 14)), *"?" * 7]))
    solver = part._puzzle.solvers.suboptimal(part._searcher.setup.resources)
    position = tuple(part.generate(seed=0)[0].tolist())
    paths = list(filter(None, itertools.islice(solver.improve(position), 300)))
    assert len(paths[-1]) < len(paths[0])
