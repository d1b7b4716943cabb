"""Faults that lay where two features meet."""

import json

import numpy as np
import pytest
from command import run_json

import fewest
from fewest.jobs import scrambles
from fewest.model.query import Query
from fewest.model.search_state import SearchState
from fewest.puzzles.catalog import PuzzleChoice
from fewest.routes import load_map
from fewest.solving.result import make_solution

KLOTSKI = "BAAC/BAAC/DEEF/DGHF/I..J"


def one_way_ring(size, folder):
    moves = [[*range(1, size), 0], [1, 0, *range(2, size)]]
    (path := folder / "ring.json").write_text(
        json.dumps({"generators": moves, "generator_names": ["L", "X"]})
    )
    return path


def test_one_way_moves_with_wildcards(tmp_path):
    (tmp_path / "rows.csv").write_text("position,wildcards\n2;1;3;4;0,2\n4;3;2;1;0,1\n")
    path = one_way_ring(5, tmp_path)
    code, rows = run_json("solve", "--puzzle", path, "--file", tmp_path / "rows.csv")

    def distance(level, wildcards):
        if any(sum(place != each for place, each in enumerate(row)) <= wildcards for row in level):
            return 0
        return 1 + distance({each for a, b, *c in level for each in ((b, *c, a), (b, a, *c))}, wildcards)

    wanted = [distance({(2, 1, 3, 4, 0)}, 2), distance({(4, 3, 2, 1, 0)}, 1)]
    assert (code, [(row["status"], row["length"]) for row in rows]) == (
        0,
        [("optimal", each) for each in wanted],
    )


def test_one_way_moves_on_too_many_points_for_tables(tmp_path):
    solver = fewest.Solver(one_way_ring(260, tmp_path), time_limit=5)
    assert solver.solve(np.array([259, *range(259)])).moves == ["L"]


def test_a_star_in_psvn_with_an_open_goal(tmp_path):
    (tmp_path / "a.psvn").write_text("2\n2 2\n0 *1 => 1 - COST 2\n1 - => 0 -\nGOAL 1 -\n")
    assert fewest.solve("0 1", puzzle=tmp_path / "a.psvn").cost == 2


def test_a_row_of_a_klotski_grid_is_no_code(tmp_path):
    (tmp_path / "grids").write_text(2 * (KLOTSKI.replace("/", "\n") + "\n"))
    code, rows = run_json("solve", "--puzzle", "klotski", "--file", tmp_path / "grids")
    assert (code, [row["length"] for row in rows]) == (0, [81, 81])


@pytest.mark.parametrize(
    ("first", "third", "status"), [("AA....", ".....x", "optimal"), ("......", "AA...x", "unsolvable")]
)
def test_a_wall_at_the_usual_exit(first, third, status):
    assert fewest.solve(f"{first}/....../{third}/....../....../......", puzzle="rush-hour").status == status


@pytest.mark.parametrize(("position", "moves"), [("F R U B", "B (F)"), ("F", "F (B)")])
def test_steps_judge_the_inverse_as_a_goal_does(position, moves):
    by_steps, by_goal = (
        fewest.Solver("3x3x3", **{name: "eo"}).check(position, moves, niss=True) for name in ("steps", "goal")
    )
    assert (by_steps.solves, by_steps.length) == (by_goal.solves, by_goal.length) == (position != "F", 2)


@pytest.mark.parametrize(
    ("text", "same"), [("R Ui F Di L Bi " * 5, "(R U' F D' L B')5"), ("RU'FD'LB'" * 7, "(R U' F D' L B')7")]
)
def test_a_scramble_of_as_many_letters_as_stickers(text, same):
    solver = fewest.Solver("3x3x3")
    assert solver.format(text) == solver.format(same)


def test_scrambles_of_a_pyraminx_in_an_archive(tmp_path):
    path = tmp_path / "made.npz"
    assert (
        run_json("generate", "--puzzle", "pyraminx", "--format", "scramble", "--seed", 0, "--output", path)[0]
        == 0
    )
    solver, made = fewest.Solver("pyraminx"), np.load(path)
    assert (
        solver.distances(made["scrambles"].tolist()).tolist() == solver.distances(made["positions"]).tolist()
    )


def test_ctrl_c_keeps_the_scrambles_so_far(tmp_path, monkeypatch):
    answers = iter(["R", "D"])

    def scramble(*_given):
        if text := next(answers, None):
            return text
        raise KeyboardInterrupt

    monkeypatch.setattr(scrambles._Scrambler, "__call__", scramble)
    command = (
        "generate",
        "--puzzle",
        "3x3",
        "--format",
        "scramble",
        "--count",
        9,
        "--output",
        tmp_path / "made.txt",
    )
    assert run_json(*command)[0] == 130
    assert (tmp_path / "made.txt").read_text().splitlines()[1:] == ["R", "D"]


def test_ctrl_c_at_once_on_a_board_with_costs():
    def stop(_event):
        raise KeyboardInterrupt

    with pytest.raises(fewest.Interrupted) as caught:
        fewest.solve("8 6 7/2 5 4/3 0 1", costs="tile", progress=stop)
    assert caught.value.solution.cost == sum(map(int, caught.value.solution.moves))


def test_a_list_that_is_cut_short_keeps_its_proof():
    puzzle, position = PuzzleChoice().read("1 2/0 3")
    (move,) = puzzle.notation.read_moves(position, "3", None).path
    solution = make_solution(puzzle, position, SearchState(1, unproven=(move,)), Query(most_listed=5))
    assert (solution.status, solution.solutions) == ("optimal", [["3"]])
    assert "before every shortest solution" in solution.message


def test_limits_beyond_the_machine():
    solver = fewest.Solver("hanoi:4,4", memory="100000GB", algorithm="astar")
    assert solver.solve("AAAA").length == 9
    assert fewest.Solver("klotski", memory="100000GB").solve(KLOTSKI).length == 81
    assert len(fewest.Solver("hanoi:3,2").solve("AA", max_solutions=10**20).solutions) == 1


def test_a_plot_with_a_jammed_board(tmp_path):
    jammed = ".....B/.....B/AA...C/.....C/.....D/.....D"
    rows = run_json("compare", jammed, "--plot", tmp_path / "a.png")[1]
    assert (rows[0]["status"], (tmp_path / "a.png").exists()) == ("unsolvable", True)


@pytest.mark.parametrize("form", ["%.2f", "%f", "%.18e"])
def test_a_grid_saved_with_decimals(form, tmp_path):
    np.savetxt(tmp_path / "grid", [[0, 1, 0], [0, 0, 0]], form)
    assert load_map(tmp_path / "grid").route((0, 0), (2, 0)).cost == 4


def test_the_ids_of_edges_are_no_weights(tmp_path):
    (tmp_path / "edges").write_text("id,from,to\n1,a,b\n2,b,c\n9,a,c\n")
    assert load_map(tmp_path / "edges").route("a", "c").path == ["a", "c"]
    (tmp_path / "edges").write_text('from,to,weight\na,b,"1,200"\n')
    with pytest.raises(fewest.InputError, match="thousands"):
        load_map(tmp_path / "edges")
