import itertools
import random

import numpy as np
import plain_cube as plain
import pytest
from command import run_json

import fewest
from fewest.puzzles.cube.facelets import symmetries
from fewest.puzzles.cube.state_text import by_centres, read_cube, write_cube
from fewest.tables.files import write_table

pytestmark = pytest.mark.kernels

METRICS = {"half-turn": plain.HALF_TURNS, "quarter-turn": plain.QUARTER_TURNS}
SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"


def small(**options):
    return fewest.Solver("3x3x3", heuristic="h48:0", **options)


def as_rows(cubes):
    table = bytes.maketrans(b"URFDLB", bytes(range(6)))
    return np.frombuffer("".join(cubes).encode().translate(table), np.uint8).reshape(-1, 54)


@pytest.mark.parametrize("deepest", [3, pytest.param(5, marks=pytest.mark.slow)])
@pytest.mark.parametrize("metric", METRICS)
def test_every_position_near_the_goal(metric, deepest):
    """A search starts at the tables' value, so a value that was too high would show as a wrong distance."""
    known = plain.distances(METRICS[metric], deepest)
    assert small(metric=metric).distances(as_rows(known)).tolist() == list(known.values())


def symmetric_scramble(seed):
    """Some moves and then their images under a symmetry, which leaves the tables' coordinates symmetric."""
    choose = random.Random(seed)
    symmetry = choose.choice(symmetries()[1:])[0]
    names = {tuple(gather): name for name, gather in plain.GATHERS.items()}
    moves = plain.scramble(4, seed)
    images = [names[tuple(np.argsort(symmetry)[np.array(plain.GATHERS[move])[symmetry]])] for move in moves]
    return [*itertools.chain(*zip(moves, images, strict=True))]


def test_symmetric_positions_agree_with_plain_search():
    solver = small()
    for seed in range(12):
        cube = plain.play(plain.SOLVED, symmetric_scramble(seed))
        distance = plain.distance(cube, plain.HALF_TURNS, 4)
        assert solver.estimate(cube) <= solver.solve(cube).length == distance


@pytest.mark.parametrize("metric", METRICS)
def test_all_48_images_of_a_cube_are_equally_far(metric):
    for seed in range(3):
        moves = plain.scramble(11, seed, METRICS[metric])
        cube = np.array(read_cube(" ".join(moves)))
        images = [write_cube(by_centres(cube[symmetry]).tolist()) for symmetry, _ in symmetries()]
        (distance,) = set(small(metric=metric).distances(images).tolist())
        assert 8 < distance <= 11


@pytest.mark.slow
@pytest.mark.parametrize("metric", METRICS)
def test_the_tuned_search_agrees_with_the_textbook_one(metric):
    textbook = fewest.Solver("3x3x3", metric=metric, heuristic="one-side")
    cubes = [" ".join(plain.scramble(11, seed, METRICS[metric])) for seed in range(20)]
    cubes += [" ".join(symmetric_scramble(seed)[:6]) for seed in range(20)]
    assert small(metric=metric).distances(cubes).tolist() == textbook.distances(cubes).tolist()


@pytest.mark.parametrize(
    "heuristic",
    [
        "misplaced-cubies",
        "unsolved-cubies",
        "misplaced-stickers",
        pytest.param("one-side", marks=pytest.mark.slow),
        pytest.param("korf", marks=pytest.mark.long),
    ],
)
def test_textbook_heuristics_are_admissible_and_solve(heuristic):
    solver, known = fewest.Solver("3x3x3", heuristic=heuristic), plain.distances(plain.HALF_TURNS, 4)
    cubes = random.Random(0).sample(sorted(known), 200)
    assert all(0 <= solver.estimate(cube) <= known[cube] for cube in cubes)
    assert max(map(solver.estimate, cubes)) > 1
    assert solver.distances(cubes[:30]).tolist() == [known[cube] for cube in cubes[:30]]


@pytest.mark.parametrize(
    ("named", "moves"),
    [("R2,U2,F2", ("R2", "U2", "F2")), ("U,D,R2", ("U", "U2", "U'", "D", "D2", "D'", "R2"))],
)
def test_subsets_agree_with_breadth_first_search(named, moves):
    known = plain.distances(moves, 9)
    cubes = random.Random(0).sample(sorted(known), 300)
    assert small(moves=named).distances(cubes).tolist() == [known[cube] for cube in cubes]
    assert set(small(moves=named).solve(cubes[0]).moves) <= set(moves)


def test_a_face_that_turns_by_halves_costs_two_quarter_turns():
    known = plain.distances(("R2", "U2", "F2"), 6)
    solver = small(moves="R2,U2,F2", metric="quarter-turn")
    assert solver.distances(list(known)).tolist() == [2 * each for each in known.values()]


@pytest.mark.parametrize(
    ("scramble", "moves"), [("R U B", "R,U"), ("R", "R2,U"), ("F R U R' U' F'", "R,U,D,L")]
)
def test_a_subset_that_cannot_reach_the_goal_needs_no_search(scramble, moves):
    solution = fewest.solve(scramble, moves=moves)
    assert (solution.status, solution.generated) == ("unsolvable", 0)
    assert "option moves" in solution.message


def test_any_goal():
    goal = plain.play(plain.SOLVED, SUPERFLIP.split())
    cube = plain.play(goal, plain.scramble(7, 1))
    solution = small(goal=SUPERFLIP).solve(cube)
    assert (solution.length, plain.play(cube, solution.moves)) == (7, goal)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "scramble",
    ["U D R", "R2 L2 U2", "R2 U2 R2", "R L U D F B", "R L' U D' F B'", "R2 L2 U D'", "R U R' U' F2"],
)
def test_all_solutions_agree_with_plain_enumeration(scramble, metric):
    """Moves that commute stand in one order, and in quarter turns a half turn is two clockwise moves."""
    known = plain.distances(METRICS[metric], 4)

    def may_follow(last, move):
        is_half = metric == "quarter-turn" and move == last == move[0]
        return is_half or move[0] not in (last[:1], dict(zip("DLB", "URF", strict=True)).get(last[:1]))

    def solutions(cube, left, last):
        if left <= 4 and known.get(cube) != left:
            return []
        return [[]] * (not left) + [
            [move, *rest]
            for move in METRICS[metric] * bool(left)
            if may_follow(last, move)
            for rest in solutions(plain.play(cube, [move]), left - 1, move)
        ]

    cube, found = (
        plain.play(plain.SOLVED, scramble.split()),
        small(metric=metric).solve(scramble, all_solutions=True),
    )
    assert found.length == plain.distance(cube, METRICS[metric], 4)
    assert sorted(found.solutions) == sorted(solutions(cube, found.length, ""))


@pytest.mark.parametrize("metric", METRICS)
def test_a_time_limit_gives_a_short_solution_and_a_bound(metric):
    cube = plain.play(plain.SOLVED, plain.scramble(60, 3))
    solution = small(metric=metric, time_limit=0.1).solve(cube)
    assert solution.status == "bounded"
    assert 8 <= solution.lower_bound < solution.length <= (30 if metric == "half-turn" else 50)
    assert set(solution.moves) <= set(METRICS[metric])
    assert plain.play(cube, solution.moves) == plain.SOLVED


@pytest.mark.slow
def test_a_short_scramble_waits_for_no_large_table(empty_cache):
    assert fewest.solve(" ".join(plain.scramble(10, 0))).heuristic == "h48:0"
    assert sum(path.stat().st_size for path in empty_cache.glob("tables/*.table")) < 50_000_000


def test_an_older_table_is_still_looked_after(empty_cache):
    name = "cube-half-turn-cosets-small"
    write_table(empty_cache / "tables" / f"{name}.table", name, np.zeros(8, np.uint8))
    for command, status in (("list", "stored"), ("verify", "ok"), ("remove", "removed")):
        assert [row["status"] for row in run_json("tables", command, name)[1]] == [status]


def test_compare_takes_a_cube():
    code, rows = run_json(
        "compare", "R U F'", "--algorithm", "astar,idastar", "--heuristic", "unsolved-cubies"
    )
    assert (code, [row["length"] for row in rows]) == (0, [3, 3])
