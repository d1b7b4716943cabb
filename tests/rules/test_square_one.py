"""The Square-1 against a plain search on strings."""

import itertools
import json
import random

import pytest
from command import run_json

import fewest

SOLVED = "Aa1Bb2Cc3Dd4", "5Ee6Ff7Gg8Hh", "-"


def steps(state, metric):
    top, bottom, middle = state
    yield (top[:6] + bottom[:6], top[6:] + bottom[6:], "/" if middle == "-" else "-"), 1
    for a, b in itertools.product(range(12), repeat=2):
        turned = top[-a:] + top[:-a], bottom[-b:] + bottom[:-b], middle
        if (
            (a or b)
            and not (a and b and metric == "face-turn")
            and not any(layer[at].islower() for layer in turned[:2] for at in (0, 6))
        ):
            yield turned, int(metric != "twist")


def near(metric, deepest):
    found, layer = {SOLVED: 0}, [SOLVED]
    for depth in range(deepest + 1):
        following = []
        for state in layer:
            for child, cost in steps(state, metric):
                if depth + cost <= deepest and depth + cost < found.get(child, 99):
                    found[child] = depth + cost
                    (following if cost else layer).append(child)
        layer = following
    return found


def written(state):
    return "".join(each for each in "".join(state) if not each.islower())


@pytest.mark.kernels
@pytest.mark.parametrize(("metric", "deepest"), [("twist", 1), ("face-turn", 5), ("wca", 3)])
def test_against_a_plain_search(metric, deepest):
    found, solver = near(metric, deepest), fewest.Solver("square-1", metric=metric, memory="400MB")
    assert solver.census(deepest) == [list(found.values()).count(depth) for depth in range(deepest + 1)]
    for state in random.Random(0).sample(sorted(found), 25):
        solution = solver.solve(written(state))
        verdict = solver.check(written(state), solution.moves)
        assert (solution.length, verdict.solves, verdict.length, solution.cost) == (
            found[state],
            True,
            found[state],
            None,
        )


@pytest.mark.kernels
def test_pruning_loses_no_solution():
    def twisted(state):
        turned = [state, *(child for child, cost in steps(state, "twist") if not cost)]
        return [next(steps(each, "twist"))[0] for each in turned]

    solver, goals, rng = fewest.Solver("square-1", memory="400MB"), near("twist", 0), random.Random(1)
    for _ in range(12):
        state = rng.choice(twisted(rng.choice(twisted(SOLVED))))
        solution = solver.solve(written(state), all_solutions=True)
        if solution.length == 2:
            assert len(solution.solutions) == sum(
                end in goals for each in twisted(state) for end in twisted(each)
            )
    for row in fewest.Solver("square-1", metric="wca").random_walks(30, 15, seed=2):
        assert solver.solve(row).length == solver.solve(row, max_solutions=1).length


def test_the_metrics_agree_where_they_must():
    twists, wca = (fewest.Solver("square-1", metric=metric, memory="400MB") for metric in ("twist", "wca"))
    for row in wca.random_walks(5, 9, seed=1):
        solution = twists.solve(row)
        assert solution.length == solution.moves.count("/") <= wca.solve(row).moves.count("/")
        assert set(twists.best_moves(row)) == {
            moves[0] for moves in twists.solve(row, all_solutions=True).solutions
        }


def test_partial_goals():
    scramble = "(1,0)/(3,0)/(-1,-1)/(0,3)/"
    assert fewest.solve("/(3,3)/", puzzle="square-1", goal="cube-shape").length == 2
    assert fewest.solve("(1,0)/(-1,0)", puzzle="square-1", goal="cube-shape").moves == []
    assert 0 < fewest.solve(scramble, puzzle="square-1", goal="oriented").length <= 4
    assert [fewest.solve(f"A1B2C3D45E6F7G8H{end}", puzzle="square-1").length for end in ("", "-", "/")] == [
        0,
        0,
        3,
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(1,0)/(1,0)/", "Twist 2"),
        ("(2,0)", "last turn"),
        ("A1B2C3D45E6F7G8G", "too often"),
        ("1A2B3C4D5E6F7G8?", "Cannot read"),
        ("AB1C2D345E6F7G8H", "across the cut"),
    ],
)
def test_bad_positions(text, words):
    with pytest.raises(fewest.PositionError, match=words):
        fewest.solve(text, puzzle="square-1")


def test_a_session_of_cstimer_and_a_picture(tmp_path):
    times = [[[0, 9000], "(1,0)/ (3,-3)/ (-1,0)", "", 1]]
    sessions = {"1": {"name": 1, "opt": {"scrType": "sqrs"}}}
    (path := tmp_path / "export.txt").write_text(
        json.dumps({"session1": times, "properties": {"sessionData": json.dumps(sessions)}})
    )
    code, (row,) = run_json("solve", "--file", path, "--picture", tmp_path / "solved.svg")
    assert (code, row["length"], "<polygon" in (tmp_path / "solved.svg").read_text()) == (0, 2, True)


def test_published_lengths(reference_data):
    lines = (reference_data / "cube" / "square_one.tsv").read_text().splitlines()[2:]
    for metric, scramble, length in (line.split("\t") for line in lines if line.startswith("twist")):
        assert fewest.solve(scramble, puzzle="square-1", metric=metric).length == int(length)
