import random

import plain
import plain_cube
import pytest
from command import run, run_json
from typer.testing import CliRunner

import fewest
from fewest.cli.main import app

EASY = "1 2 3/4 0 6/7 5 8"
GOAL = plain.goal_with_blank_at(9, 8)


@pytest.mark.parametrize("seed", range(10))
def test_lost_ground_agrees_with_breadth_first_search(seed):
    known, choose = plain.distances((3, 3), GOAL), random.Random(seed)
    start = board = plain.scramble((3, 3), GOAL, 15, seed)
    moves, lost = [], []
    while board != GOAL:
        options = sorted(plain.slides((3, 3), board), key=lambda each: known[each[1]])
        tile, after = choose.choice(options) if choose.random() < 0.2 else options[0]
        moves.append(tile)
        lost += [fewest.LostGround(len(moves), str(tile), 2)] * (known[after] > known[board])
        board = after
    check = fewest.Solver("3x3").check(start, moves)
    assert (check.solves, check.length, check.optimal_length, check.lost_ground) == (
        True,
        len(moves),
        known[start],
        lost,
    )
    assert (
        (plain.play((3, 3), start, check.shorter), len(check.shorter)) == (GOAL, known[start])
        if lost
        else not check.shorter
    )


@pytest.mark.parametrize(
    ("moves", "whose"), [("U L", "tile"), ("dr", "blank"), ("down, right", "blank"), ("U1L1", "tile")]
)
def test_directions_say_how_they_were_read(moves, whose):
    code, (row,) = run_json("check", EASY, moves)
    assert (code, row["solves"], row["length"], row["optimal_length"]) == (0, True, 2, 2)
    assert f"the {whose}'s" in row["message"]


def test_the_first_illegal_move():
    code, (row,) = run_json("check", EASY, "5 1 8")
    assert (code, row["solves"], row["illegal_move"], row["shorter"]) == (1, False, 2, ["5", "8"])
    assert run_json("check", EASY, "U2", "--directions", "blank")[1][0]["illegal_move"] == 2
    assert run_json("check", "R", "U", "--moves", "R,F")[1][0]["illegal_move"] == 1
    assert run_json("check", EASY, "5 oops")[0] == run_json("check", EASY, "U' L'")[0] == 2


def test_the_text():
    assert run("check", EASY, "2", "2", "5", "8").stdout.splitlines() == [
        "Solves it in 4 moves. The optimum is 2.",
        "Move 1 (2) lost 2.",
        "Shorter, in 2: 5 8",
    ]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("puzzle", "names"), [("3x3x3", "R U F D L B r u b M E S x y z"), ("2x2x2", "R U F D L B x y z")]
)
@pytest.mark.parametrize("metric", ["half-turn", "quarter-turn"])
def test_any_layers_may_be_turned(puzzle, names, metric, seed):
    choose = random.Random(seed)
    moves = " ".join(choose.choice(names.split()) + choose.choice(["", "'", "2"]) for _ in range(3))
    solver = fewest.Solver(puzzle, metric=metric)
    assert solver.check(f"({moves})'", moves).solves
    assert not solver.check(f"({moves})'", moves + " U").solves


def test_a_cube_that_is_too_far_is_judged_from_the_end():
    scramble = plain_cube.scramble(30, 0)
    check = fewest.Solver("3x3x3", time_limit=0.3, memory="400MB").check(
        " ".join(scramble), f"({' '.join(scramble)})' U U'"
    )
    assert (check.solves, check.length, check.optimal_length) == (True, 32, None)
    assert check.judged_from > 1
    assert check.lost_ground[-1] == fewest.LostGround(31, "U", 2)
    assert len(check.shorter) < 30


def test_best_moves_are_all_that_come_nearer():
    known, solver = plain.distances((3, 3), GOAL), fewest.Solver("3x3")
    for board in [GOAL, *random.Random(0).sample(sorted(known), 50)]:
        nearer = [str(tile) for tile, after in plain.slides((3, 3), board) if known[after] < known[board]]
        assert solver.best_moves(board) == nearer
    assert fewest.Solver("3x3x3").best_moves("F R L2") == ["R'", "L2"]


@pytest.mark.parametrize(
    ("during", "optimum"),
    [("solving.searcher.Searcher._by_tiers", None), ("jobs.check._Judge.work_backward", 2)],
)
def test_ctrl_c_prints_what_is_known(during, optimum, monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"fewest.{during}", interrupt)
    code, (row,) = run_json("check", EASY, "2 2 5 8")
    assert (code, row["solves"], row["length"], row["optimal_length"]) == (130, True, 4, optimum)


def test_ctrl_c_is_no_reason_for_a_longer_limit(monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("fewest.jobs.check._Judge.work_backward", interrupt)
    printed = CliRunner().invoke(app, ["check", EASY, "2 2 5 8"]).stdout
    assert ("before Ctrl-C" in printed, "--time-limit" in printed) == (True, False)


@pytest.mark.parametrize("puzzle", ["3x3x3", "2x2x2"])
def test_moves_on_the_inverse(puzzle):
    solver, moves = fewest.Solver(puzzle), "(R) F2 // a comment (with parentheses)\n(U')"
    check = solver.check("R U' F2", moves, niss=True)
    assert (check.solves, check.length, check.lost_ground) == (True, 3, [])
    assert check.message.endswith("F2 U R'")
    assert not solver.check("R U' F2", moves).solves


@pytest.mark.parametrize(
    ("position", "puzzle", "moves"),
    [("R", "3x3x3", "(R (U))"), ("R", "3x3x3", "(R U)2"), ("R", "3x3x3", "(R"), ("1 2/0 3", "2x2", "(3)")],
)
def test_what_niss_cannot_mean_is_refused(position, puzzle, moves):
    with pytest.raises(fewest.InputError, match="niss"):
        fewest.Solver(puzzle).check(position, moves, niss=True)
