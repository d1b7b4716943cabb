"""Hanoi against a plain search, from any position to any other."""

import random
from functools import partial

import plain_blocks as plain
import pytest
from command import run_json

import fewest


@pytest.mark.kernels
@pytest.mark.parametrize(("pegs", "discs"), [(3, 1), (3, 5), (4, 2), (4, 7), (5, 5), (8, 3)])
def test_random_positions_and_goals(pegs, discs, monkeypatch):
    monkeypatch.setattr("fewest.puzzles.hanoi.table_sets.FIRST_BITS", 6)
    monkeypatch.setattr("fewest.puzzles.hanoi.table_sets.LAST_BITS", 9)
    choose = random.Random(discs)
    for goal in ("ABCDEFGH"[pegs - 1] * discs, "".join(choose.choices("ABCDEFGH"[:pegs], k=discs))):
        cluster = list(plain.layers([goal], partial(plain.hanoi_children, pegs=pegs)))
        distances = {position: depth for depth, layer in enumerate(cluster) for position in layer}
        solver = fewest.Solver(f"hanoi:{pegs},{discs}", goal=goal)
        positions = (
            list(distances) if pegs == 3 else [*choose.choices(list(distances), k=20), *cluster[-1][:2]]
        )
        assert solver.distances(positions).tolist() == list(map(distances.get, positions))
        assert (solver.estimates(positions) <= list(map(distances.get, positions))).all()
        assert solver.census() == solver.census(start=positions[-1]) == list(map(len, cluster))
        assert solver.check(positions[-1], solver.solve(positions[-1]).moves).solves


def test_lists_hints_and_dealing():
    solver = fewest.Solver("hanoi:4,3")
    assert solver.solve("AAA", all_solutions=True).solutions == [
        ["A>B", "A>C", "A>D", "C>D", "B>D"],
        ["A>C", "A>B", "A>D", "B>D", "C>D"],
    ]
    assert solver.best_moves("AAA") == ["A>B", "A>C"]
    assert "smaller" in solver.check("AAA", "A>B A->B").message
    large = fewest.Solver("hanoi:4,11")
    assert large.distances(large.generate(2, distance=40, seed=0)).tolist() == [40, 40]


def test_three_pegs_need_no_search():
    assert fewest.solve("A" * 16, puzzle="hanoi:3,16").length == 2**16 - 1


def test_tables_are_listed_and_verified(empty_cache):
    assert run_json("tables", "build", "--puzzle", "hanoi:4,9")[0] == 0
    assert {(row["status"], row.get("message")) for row in run_json("tables", "verify")[1]} == {("ok", None)}


@pytest.mark.parametrize(
    ("position", "puzzle"),
    [("AAE", "hanoi:4,3"), ("AA", "hanoi:4,3"), ("A", "hanoi:2,1"), ("A", "hanoi"), ("A", "hanoi:3,99")],
)
def test_bad_input(position, puzzle):
    with pytest.raises(fewest.InputError, match="disc"):
        fewest.solve(position, puzzle=puzzle)
