"""Steps in turn, and scrambles to train with."""

import csv
import itertools
import pickle
import random
import re

import pytest
from command import run, run_json

import fewest
from fewest.model.search_state import MEMORY_LIMIT, SearchState
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.stages import CubeSteps

pytestmark = pytest.mark.usefixtures("shallow_cube_tables")
SCRAMBLE = "R' U' F L2 D2 B' D2 U2 F' R2 U2 F L2 D' B' L U2 R' B2 F D' L2 R' U' F"
DOMINO = "eo:any,dr,htr,solved"
KEPT_BY = {"eo": lambda place, move: move[0] not in place or "2" in move, "htr": lambda _, move: "2" in move}
KEPT_BY["dr"] = lambda place, move: move[0] in place or "2" in move


def goal_of(step):
    return ":".join(filter(None, [step["name"], step["place"]]))


def is_met(goal, position):
    return fewest.Solver("3x3x3", goal=goal, heuristic="misplaced").estimate(position) == 0


@pytest.mark.parametrize(
    ("steps", "niss"),
    [(DOMINO, False), (DOMINO, True), ("eorl,dr,htr,leave-slice", False), ("cross:any,pair,f2l", False)],
)
def test_each_step_is_met_and_keeps_the_last(steps, niss):
    solution = fewest.solve(SCRAMBLE, steps=steps, niss=niss, time_limit=0.4, max_solutions=3)
    assert (solution.status, solution.solutions[0]) == ("bounded", solution.moves)
    for moves, listed in zip(solution.solutions, solution.solutions_steps, strict=True):
        assert (len(listed), listed[-1]["total"]) == (steps.count(",") + 1, len(moves))
        assert all(one[0] != other[0] for one, other in itertools.pairwise(moves))
        assert len(set(map(goal_of, listed))) == len(listed)
        normal, inverse = [], []
        for number, step in enumerate(listed):
            normal, inverse = normal + step["moves"], inverse + step["on_inverse"]
            position = f"({' '.join(inverse)})' {SCRAMBLE} {' '.join(normal)}"
            assert all(
                is_met(goal_of(each), position) for each in listed[: number + 1] if each["name"] != "solved"
            )
            last = listed[number - 1]
            if number and last["name"] in KEPT_BY:
                assert all(
                    KEPT_BY[last["name"]](last["place"], move) for move in step["moves"] + step["on_inverse"]
                )


def test_places_follow():
    steps = CubeSteps(CubeRules())
    for first, second, places in [
        ("eo:rl", "dr", {"UD", "FB"}),
        ("cross:f", "f2l", {"F"}),
        ("dr:rl", "htr", {None}),
    ]:
        assert {each.place for each in steps.stages(tuple(steps.stages((), first)), second)} == places


def test_joining_cancels_all_that_can():
    steps, rng = CubeSteps(CubeRules()), random.Random(0)

    def reduced(path):
        while len(shorter := MoveSet().tidy(path)) < len(path):
            path = shorter
        return shorter

    for _ in range(2000):
        first, second = (reduced([rng.choice([0, 1, 2, 3, 5, 9, 11]) for _ in range(5)]) for _ in range(2))
        assert steps.join(first, second) == reduced(first + second)


def test_a_short_solution_is_proven_and_has_its_empty_steps():
    solution = fewest.solve("R2 U2", steps=DOMINO)
    assert (solution.status, [each["length"] for each in solution.steps]) == ("optimal", [0, 0, 0, 2])


def test_a_list_has_as_many_as_were_asked_for():
    listed = fewest.solve("R2 U2 F2", steps="htr,solved", max_solutions=1, time_limit=60).solutions
    assert listed == [["F2", "U2", "R2"]]
    listed = fewest.solve("R F", steps="eo", max_solutions=2, time_limit=60).solutions
    assert [len(moves) for moves in listed[:2]] == [1, 1]
    assert len(set(map(tuple, listed))) == 2


def test_check_accepts_what_is_printed_and_a_file_resumes(tmp_path):
    options = ("--steps", DOMINO, "--niss", "--time-limit", "0.3")
    lines = [line for line in run("solve", SCRAMBLE, *options).stdout.splitlines() if "//" in line]
    checked = run_json("check", SCRAMBLE, "\n".join(lines), "--niss", "--steps", DOMINO)[1][0]
    assert (len(lines), checked["solves"]) == (4, True)
    for kept in (0, 1):
        assert (
            f"{kept} of them from before"
            in run("solve", SCRAMBLE, *options, "--output", tmp_path / "a.csv").stderr
        )
    assert "// htr" in next(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))["steps"]
    assert run("solve", SCRAMBLE, *options[:2], "--output", tmp_path / "a.csv").returncode == 2


def test_a_row_that_met_the_default_limit_is_taken_up_by_a_higher_one(tmp_path):
    # With the inverse there are too many ways for any machine to try them all.
    command = ("solve", SCRAMBLE, "--steps", DOMINO, "--niss", "--output", tmp_path / "rows")
    run(*command)
    assert '"options": "v2-2s-' in (tmp_path / "rows").read_text()
    assert "0 of them from before" in run(*command, "--time-limit", 2.1).stderr


def test_a_step_that_runs_out_of_memory_ends_the_chain(monkeypatch):
    stopped = SearchState(stopped_by=MEMORY_LIMIT)
    monkeypatch.setattr("fewest.solving.searcher.Searcher.search_stage", lambda *_: iter([stopped]))
    solution = fewest.Solver("3x3x3", steps="cross,solved").solve(SCRAMBLE)
    assert (solution.status, solution.message[:16]) == ("unknown", MEMORY_LIMIT)


def test_a_board_by_steps():
    solver = fewest.Solver("4x4", steps="first-row,fringe,solved", time_limit=0.3)
    board = solver.generate(seed=1)[0]
    solution = solver.solve(board)
    assert solution.length >= fewest.solve(board).length >= solution.lower_bound
    first = solution.steps[0]["moves"]
    assert fewest.Solver("4x4", goal="first-row").check(board, first).solves
    judged = solver.check(board, solution.moves)
    assert judged.solves
    assert judged.steps[0]["optimal_length"] == fewest.solve(board, goal="first-row").length


def test_a_reconstruction_is_split_where_its_steps_end():
    check = fewest.Solver("3x3x3", steps="cross,pair,solved").check("R U R' U' F2", "F F U y F U' F'")
    assert [check.steps[0][name] for name in ("place", "length", "optimal_length")] == ["D", 2, 1]
    assert (check.solves, sum(each["length"] for each in check.steps)) == (True, 6)


@pytest.mark.parametrize(
    ("position", "options", "reason"),
    [
        ("R", {"steps": "eo,dr", "niss": True}, "End steps with solved"),
        ("R", {"steps": "eo,nothing,solved"}, "no step"),
        ("R", {"steps": "eo,solved", "metric": "qtm"}, "half turns"),
        ("R", {"steps": "eo,solved", "goal": "cross"}, "Leave out goal"),
        ("R", {"steps": "eo,solved", "slack": 1}, "max_solutions"),
        ("R", {"steps": "eo,solved", "within": 2}, "needs a proof"),
        ("R", {"steps": "eo,solved", "algorithm": "astar"}, "its own search"),
        ("R", {"steps": "eo,solved", "costs": "R=2"}, "plain 3x3x3"),
        ("R", {"niss": True}, "Give steps"),
        ("R", {"steps": ""}, "1 to 12"),
        ("1 2/0 3", {"steps": "first-row,solved", "niss": True}, "for the cube"),
        ("R", {"steps": "solved", "puzzle": "2x2x2"}, "named steps"),
    ],
)
def test_refusals(position, options, reason):
    with pytest.raises(fewest.OptionError, match=reason):
        fewest.solve(position, **options)


@pytest.mark.parametrize(
    ("goal", "keeps", "breaks"),
    [
        ("pair", "L U L' R' U R", "R U R'"),
        ("second-block", "U M2 U M2", "R U R'"),
        ("cmll", "M2 U2 M2 U2", "U"),
        ("eoll", "R U R' U R U2 R'", "F R U R' U' F'"),
        ("leave-slice", "R2 E2 R2 E2", "R2"),
        ("drud", "U R2", "R"),
        ("eorl", "F U", "R"),
    ],
)
def test_more_goals(goal, keeps, breaks):
    assert (is_met(goal, keeps), is_met(goal, breaks)) == (True, False)


def test_each_solution_says_its_place():
    solution = fewest.solve("R F U", goal="cross:any", slack=1)
    assert len(set(solution.solutions_reached)) > 1
    for moves, place in list(zip(solution.solutions, solution.solutions_reached, strict=True))[:20]:
        assert is_met(place, "R F U " + " ".join(moves))


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [
        ("2x2x2", {}),
        ("pyraminx", {}),
        ("skewb", {"metric": "qtm"}),
        ("4x4x4", {}),
        ("3x3", {}),
        ("3x3", {"metric": "multi-tile"}),
        ("square-1", {}),
        ("topspin:8,4", {}),
        ("3x3x3", {}),
        ("3x3x3", {"moves": "R,U"}),
    ],
)
@pytest.mark.filterwarnings("ignore:Letters are read")
def test_a_scramble_makes_its_position_and_hides_the_solution(puzzle, options):
    solver = fewest.Solver(puzzle, **options)
    near, far = solver.random_walks(1, 2, seed=1)[0], solver.generate(seed=1)[0]
    for position in (near, far):
        assert solver.format(solver.format(position, scramble=True)) == solver.format(position)
    assert len(re.findall(r"[A-Z/(]", solver.format(near, scramble=True))) > 3


def test_last_layers_and_crosses():
    printed = run(
        "generate", "--solved", "f2l", "--format", "scramble", "--count", 20, "--seed", 1
    ).stdout.splitlines()
    assert len(set(printed)) == 20
    assert all(is_met("f2l", line) and len(line.split()) > 12 for line in printed)
    solver = fewest.Solver("3x3x3", goal="cross")
    rows = solver.generate(5, solved="eo", distance=4, seed=1)
    assert solver.distances(rows).tolist() == [4] * 5
    assert all(is_met("eo", row) for row in rows)
    boards = fewest.Solver("4x4").generate(9, solved="first-row", seed=1)
    assert (boards[:, :4] == [1, 2, 3, 4]).all()
    assert (fewest.Solver("4x4").distances(boards) >= 0).all()


def test_scrambles_of_a_board_read_back(tmp_path):
    options = ("generate", "--puzzle", "3x3", "--count", 3, "--seed", 1)
    run(*options, "--format", "scramble", "--output", tmp_path / "a.txt")
    rows = run_json("solve", "--file", tmp_path / "a.txt")[1]
    assert [row["position"] for row in rows] == run(*options).stdout.splitlines()
    assert "reads no scramble" in run("generate", "--puzzle", "hanoi:3,3", "--format", "scramble").stderr


def test_solved_near_the_goal_and_where_it_cannot_be():
    rows = run_json("generate", "--solved", "f2l", "--distance", 1, "--count", 3, "--format", "scramble")[1]
    assert sorted(fewest.solve(row["scramble"]).moves[0] for row in rows) == ["U", "U'", "U2"]
    with pytest.raises(fewest.OptionError, match="at the goal already"):
        fewest.Solver("3x3x3", goal="cross").generate(solved="f2l", distance=3)
    bandaged = pickle.loads(pickle.dumps(fewest.Solver("3x3x3", bandage="UF+UFR")))
    with pytest.raises(fewest.OptionError, match="plain 3x3x3"):
        bandaged.generate(solved="f2l")
