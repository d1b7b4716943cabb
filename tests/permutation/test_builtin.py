import itertools
import random

import plain_cube
import pytest
from command import run, run_json

import fewest
from fewest.groups import pieces
from fewest.groups.symmetries import find_symmetries
from fewest.groups.words import factoring
from fewest.puzzles.catalog import PuzzleChoice

pytestmark = pytest.mark.kernels


def flip(stack, count, burnt):
    return tuple(-each if burnt else each for each in reversed(stack[:count])) + stack[count:]


def flip_distances(size, burnt):
    goal = tuple(range(1, size + 1))
    found, level = {goal: 0}, [goal]
    for stack in level:
        for after in (flip(stack, count, burnt) for count in range(1, size + 1)):
            if after not in found:
                found[after] = found[stack] + 1
                level.append(after)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("heuristic", [None, "gap", "patterns:1-3"])
@pytest.mark.parametrize(("puzzle", "size"), [("pancake", 7), ("burnt-pancake", 5)])
def test_every_small_stack(puzzle, size, heuristic):
    known = flip_distances(size, burnt=puzzle != "pancake")
    found = fewest.Solver(f"{puzzle}:{size}", heuristic=heuristic).distances(list(known))
    assert found.tolist() == list(known.values())


def test_a_tall_stack_is_solved_by_its_gaps():
    stack = tuple(random.Random(0).sample(range(1, 31), 30))
    solution = fewest.solve(stack, puzzle="pancake:30")
    gaps = sum(abs(one - other) != 1 for one, other in itertools.pairwise([*stack, 31]))
    assert (solution.status, solution.heuristic) == ("optimal", "gap")
    assert gaps <= solution.length <= gaps + 2
    for move in solution.moves:
        stack = flip(stack, int(move), burnt=False)
    assert stack == tuple(range(1, 31))


def test_all_solutions_of_a_stack():
    known = flip_distances(6, burnt=False)

    def solutions(stack):
        nearer = [count for count in range(2, 7) if known[flip(stack, count, False)] < known[stack]]
        return [[str(count), *rest] for count in nearer for rest in solutions(flip(stack, count, False))] or [
            []
        ]

    for stack in list(known)[-5:]:
        assert sorted(fewest.solve(stack, puzzle="pancake:6", all_solutions=True).solutions) == sorted(
            solutions(stack)
        )


def test_all_solutions_have_commuting_moves_in_one_order():
    moves = {"a": [1, 0, 2, 3, 4], "b": [0, 2, 1, 3, 4], "c": [0, 1, 3, 2, 4], "d": [0, 1, 2, 4, 3]}
    # The reduced words of the longest element of S5 fall into 62 commutation classes.
    assert (
        len(fewest.solve("5 4 3 2 1", puzzle=fewest.define("12345", moves), all_solutions=True).solutions)
        == 62
    )


def test_the_2x2x2_turns_as_the_corners_of_the_3x3x3_do():
    scramble = [move for move in plain_cube.scramble(40, 1) if move[0] in "URF"]
    cube = plain_cube.play(
        plain_cube.SOLVED, scramble + fewest.solve(" ".join(scramble), puzzle="2x2x2").moves
    )
    assert all(cube[face + corner] == cube[face + 4] for face in range(0, 54, 9) for corner in (0, 2, 6, 8))


@pytest.mark.parametrize(("scramble", "length"), [("R L'", 0), ("x y", 0), ("L", 1), ("D B2 L", 3)])
def test_the_2x2x2_is_solved_however_it_is_held(scramble, length):
    solution = fewest.solve(scramble, puzzle="2x2x2")
    assert solution.length == length
    assert fewest.solve(" ".join([scramble, *solution.moves]), puzzle="2x2x2").length == 0


def test_options():
    assert fewest.solve("R2 U", puzzle="2x2x2", metric="quarter-turn").length == 3
    assert fewest.solve("R U F", puzzle="2x2x2", moves="R,U").status == "unsolvable"
    assert fewest.solve("R U F", puzzle="2x2x2", goal="R U").moves == ["F'"]
    assert fewest.solve("R U", puzzle="2x2x2", goal="? ? ? ? 5 6 7 8").length <= 2
    assert fewest.solve("U", puzzle="2x2x2", goal="? ? ? ? 5 6 7 8").length == 0
    assert fewest.solve("D", puzzle="2x2x2", goal="1 2 3 4 ? ? ? ?").length == 0
    assert fewest.solve("R U L", puzzle="2x2x2", goal="R U").moves == ["L'"]
    assert fewest.solve("U L' u b'", puzzle="pyraminx").moves == ["L", "U'", "u'", "b"]
    assert fewest.solve("2 0 1", puzzle="pancake:3").position == "3 1 2"
    assert fewest.solve("X L L", puzzle="topspin:8,4", algorithm="astar").moves == ["R", "R", "X"]


@pytest.mark.parametrize("goal", ["? 2 3 4 5", "1 2 ? 4 5", "1 ? 3 ? 5"])
def test_arrays_read_back_under_a_goal_that_ignores_pieces(goal):
    solver = fewest.Solver("pancake:5", goal=goal)
    assert solver.distances(solver.generate(3, distance=2, seed=1)).tolist() == [2, 2, 2]
    with pytest.raises(fewest.PositionError, match="'55' is no piece"):
        solver.solve("55 2 3 4 5")


def test_a_huge_group_with_blocks():
    solver = fewest.Solver("topspin:40,3", heuristic="patterns:1")
    assert solver.solve("X").length == 1
    assert solver.solve([2, 1, *range(3, 41)]).status == "unsolvable"


def test_an_odd_position_of_an_even_puzzle_needs_no_search():
    solution = fewest.solve([2, 1, *range(3, 22)], puzzle="topspin:21,4")
    assert (solution.status, solution.generated) == ("unsolvable", 0)


def test_an_undecided_position_says_so_and_keeps_to_the_limit(monkeypatch):
    monkeypatch.setattr(pieces, "BACKTRACKING_STEPS", 1)
    monkeypatch.setattr(factoring, "BACKTRACKING_STEPS", 1)
    puzzle = fewest.define(
        "AAABBCD", {"add": [*range(1, 7), 0], "double": [2 * slot % 7 for slot in range(7)]}
    )
    with pytest.warns(UserWarning, match="not known whether"):
        solution = fewest.solve("AABABCD", puzzle=puzzle, heuristic="patterns:C", time_limit=0.05)
    assert (solution.status, "not known whether" in solution.message) == ("unknown", True)
    assert fewest.solve("AABABCD", puzzle=puzzle).status == "unsolvable"


@pytest.mark.parametrize(("puzzle", "count"), [("2x2x2", 6), ("pyraminx", 24), ("topspin:12,4", 2)])
def test_symmetries_are_found(puzzle, count):
    assert len(find_symmetries(PuzzleChoice(puzzle).named().rules.pieces.permutations)) == count


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        (["3x3x3", "--max-depth", 3], [1, 18, 243, 3240]),
        (["3x3x3", "--moves", "R2,U2"], [1, 2, 2, 2, 2, 2, 1]),
        (["5x5", "--max-depth", 4], [1, 2, 4, 10, 26]),
        (["1x4"], [1, 1, 1, 1]),
        (["pancake:4"], [1, 3, 6, 11, 3]),
    ],
)
def test_census(arguments, counts):
    assert run_json("census", "--puzzle", *arguments) == (
        0,
        [{"depth": d, "count": n} for d, n in enumerate(counts)],
    )


@pytest.mark.slow
def test_census_shows_the_hardest_and_plots(tmp_path):
    lines = run("census", "--puzzle", "3x3", "--plot", tmp_path / "counts.png").stdout.splitlines()
    assert "181,440 positions. The greatest distance is 31" in lines[-3]
    assert sorted(lines[-2:]) == ["6 4 7/8 5 0/3 2 1", "8 6 7/2 5 4/3 0 1"]
    assert (tmp_path / "counts.png").read_bytes().startswith(b"\x89PNG")


def test_census_refuses_what_it_cannot_finish():
    result = run("census", "--puzzle", "3x3x3")
    assert (result.returncode, result.stdout, "--max-depth" in result.stderr) == (2, "", True)
    code, rows = run_json("census", "--puzzle", "3x3x3", "--max-depth", 9, "--memory", "40MB")
    assert (code, rows[-1]) == (3, {"depth": 4, "count": 43239})
