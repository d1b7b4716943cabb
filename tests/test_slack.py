"""Lists of longer solutions, against plain enumeration of every sequence of moves."""

import itertools

import plain
import pytest
from command import rows_of, run_json

import fewest

pytestmark = pytest.mark.kernels


def board_solutions(shape, goal, board, longest, last=None):
    if board == goal:
        return [[]]
    return [
        [str(tile), *rest]
        for tile, after in (plain.slides(shape, board) if longest else ())
        if tile != last
        for rest in board_solutions(shape, goal, after, longest - 1, tile)
    ]


@pytest.mark.parametrize("heuristic", [None, "manhattan"])
@pytest.mark.parametrize(("shape", "slack"), [((1, 4), 9), ((2, 2), 30), ((2, 3), 13), ((3, 3), 6)])
def test_boards(shape, slack, heuristic):
    goal = plain.goal_with_blank_at(shape[0] * shape[1], 1)
    solver = fewest.Solver("{}x{}".format(*shape), goal=goal, heuristic=heuristic)
    truth = plain.distances(shape, goal, deepest=9)
    for board in list(truth)[:: len(truth) // 12 + 1]:
        found = solver.solve(board, slack=slack)
        assert sorted(found.solutions) == sorted(board_solutions(shape, goal, board, truth[board] + slack))
        assert sorted(found.solutions, key=len) == found.solutions
        assert (found.length, found.lower_bound, found.message) == (truth[board], truth[board], None)


def test_boards_from_the_goal(backward):
    goal, board = plain.goal_with_blank_at(6, 5), (1, 2, 3, 0, 4, 5)
    found = fewest.solve(board, puzzle="2x3", slack=14).solutions
    assert sorted(found) == sorted(board_solutions((2, 3), goal, board, 16))


def enumerated(moves, start, goal, longest):
    """By plain means: `moves` has a permutation for each name, and a name's first letter is its axis."""

    def after(state, names):
        for name in names:
            state = tuple(state[place] for place in moves[name])
        return state

    def is_wasteful(run):
        same_axis = [name for name in moves if name[0] == run[0][0]]
        fewer = (each for n in range(len(run)) for each in itertools.product(same_axis, repeat=n))
        identity = tuple(range(len(start)))
        return any(after(identity, each) == after(identity, run) for each in fewer)

    found, level = set(), [((), start)]
    for _ in range(longest + 1):
        for path in (path for path, state in level if state == goal):
            runs = [tuple(sorted(run)) for _, run in itertools.groupby(path, key=lambda name: name[0])]
            found |= set() if any(map(is_wasteful, runs)) else {tuple(runs)}
        level = [
            ((*path, name), after(state, [name])) for path, state in level if state != goal for name in moves
        ]
    return found


@pytest.mark.parametrize("metric", ["half-turn", "quarter-turn"])
@pytest.mark.parametrize("goal", [(1, 2, 3, 4, 5, 6), (1, 1, 2, 2, 3, 4)], ids=["distinct", "identical"])
def test_a_defined_puzzle(goal, metric):
    generators = {"Aa": (1, 2, 3, 0, 4, 5), "Ab": (0, 1, 2, 3, 5, 4), "B": (0, 1, 4, 3, 2, 5)}
    moves = (
        generators
        | {"Aa'": (3, 0, 1, 2, 4, 5)}
        | ({"Aa2": (2, 3, 0, 1, 4, 5)} if metric == "half-turn" else {})
    )
    solver = fewest.Solver(fewest.define(goal, generators), metric=metric)
    for distance in (1, 2, 3):
        start = tuple(map(int, solver.format(solver.generate(1, distance=distance, seed=0)[0]).split()))
        listed = solver.solve(list(start), slack=7 - distance).solutions
        found = [
            tuple(tuple(sorted(run)) for _, run in itertools.groupby(each, key=lambda n: n[0]))
            for each in listed
        ]
        assert sorted(found) == sorted(enumerated(moves, start, goal, 7))


@pytest.mark.parametrize(("metric", "slack"), [("half-turn", 8), ("quarter-turn", 10)])
def test_the_cube_with_either_search(metric, slack):
    scramble = "R2 U2 R2 U"
    tuned, textbook = (
        fewest.solve(scramble, metric=metric, moves="R,U", heuristic=each, slack=slack).solutions
        for each in ("h48:0", "unsolved-cubies")
    )
    assert tuned == textbook
    assert len({len(each) for each in tuned}) > 1
    assert all(fewest.solve(f"{scramble} {' '.join(each)}", metric=metric).length == 0 for each in tuned[:5])


def test_a_list_that_is_cut_off_says_so():
    board, solver = "8 6 7/2 5 4/3 0 1", fewest.Solver("3x3")
    every = solver.solve(board, all_solutions=True).solutions
    whole, cut, one = (solver.solve(board, max_solutions=most) for most in (len(every), len(every) - 1, 1))
    assert (whole.solutions, whole.message) == (every, None)
    assert (len(cut.solutions), cut.status) == (len(every) - 1, "optimal")
    assert "cut off" in cut.message
    assert one.solutions == [one.moves]
    longer = solver.solve(board, slack=100, max_solutions=len(every) + 2)
    assert [len(each) for each in longer.solutions] == [31] * len(every) + [33] * 2


def test_slack_alone_has_a_limit(monkeypatch):
    monkeypatch.setattr("fewest.model.query.LISTED_WITH_SLACK", 7)
    assert len(fewest.solve("1 2 3/4 0 6/7 5 8", slack=100).solutions) == 7


@pytest.mark.parametrize(
    "options",
    [{"slack": -1}, {"slack": 1.5}, {"slack": 101}, {"max_solutions": 0}, {"slack": 1, "algorithm": "astar"}],
)
def test_bad_options_are_named(options):
    with pytest.raises(fewest.OptionError, match=next(iter(options))):
        fewest.solve("1 2/0 3", **options)


def test_results_resume_only_under_the_same_query(tmp_path):
    command = ["solve", "1 2/0 3", "--output", tmp_path / "results", "--slack"]
    assert run_json(*command, 10)[0] == run_json(*command, 10)[0] == 0
    assert [len(each) for each in rows_of((tmp_path / "results").read_text())[0]["solutions"]] == [1, 11]
    with pytest.raises(fewest.FileError, match="options"):
        run_json(*command, 2)
