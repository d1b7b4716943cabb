"""The array methods against breadth-first search over whole small puzzles."""

import numpy as np
import pytest

import fewest

pytestmark = pytest.mark.kernels

TWISTED = fewest.define(
    [1, 1, 2, None], {"a": [1, 2, 0, 3], "b": [0, 1, 3, 2]}, orientations=3, twists={"a": [1, 0, 2, 0]}
)
PUZZLES = {
    "board": ("2x3", {}),
    "partial board": ("3x2", {"goal": "1 2/? ?/? ?"}),
    "multi-tile": ("2x3", {"metric": "multi-tile"}),
    "line": ("4x1", {}),
    "pancakes": ("burnt-pancake:4", {}),
    "identical pieces": (TWISTED, {}),
    "cube": ("3x3x3", {"moves": "R2,U2,L2", "face_order": "ULFRBD"}),
}


@pytest.mark.parametrize("name", PUZZLES)
def test_a_whole_puzzle_agrees_with_breadth_first_search(name, shallow_cube_tables):
    solver = fewest.Solver(PUZZLES[name][0], **PUZZLES[name][1])
    rules, export = solver._puzzle.rules, solver._puzzle.notation.export
    states = [bytes(rules.goal)]
    after = {}
    for state in states:
        after[state] = dict(rules.successors(state))
        states += set(after[state].values()) - set(states)
    distance = {state: 0 if rules.is_goal(state) else 99 for state in states}
    for _ in range(30):
        distance = {
            state: min(distance[state], *(distance[each] + 1 for each in after[state].values()))
            for state in states
        }

    def as_array(many):
        return export(np.frombuffer(b"".join(many), np.uint8).reshape(len(many), -1))

    rows, moves = as_array(states), rules.move_numbers
    children, legal = solver.children(rows)
    assert len(solver.actions) == len(set(solver.actions)) == len(moves)
    assert legal.tolist() == [[move in after[state] for move in moves] for state in states]
    wanted = as_array([after[state].get(move, state) for state in states for move in moves])
    assert (children.reshape(wanted.shape) == wanted).all()
    assert solver.optimal_moves(rows).tolist() == [
        [distance[after[state].get(move, state)] < distance[state] for move in moves] for state in states
    ]
    actions = (np.random.default_rng(0).random(legal.shape) + legal).argmax(axis=1)
    assert (solver.step(rows, actions) == children[np.arange(len(rows)), actions]).all()
    assert (solver.estimates(rows) <= [distance[state] for state in states]).all()
    lengths = np.arange(50) % 7
    assert (solver.distances(solver.random_walks(50, lengths, seed=1)) <= lengths).all()


@pytest.mark.parametrize(
    "heuristic", ["manhattan", "linear-conflict", "one-tile", "misplaced", "weighted:0,1,0.5"]
)
def test_estimates_are_those_of_the_plain_formulas(heuristic):
    solver = fewest.Solver("3x3", heuristic=heuristic)
    rows = np.random.default_rng(0).permuted(np.tile(np.arange(9), (200, 1)), axis=1)
    assert solver.estimates(rows).tolist() == list(
        map(solver._searcher.setup.heuristic.function, rows.tolist())
    )


def test_optimal_moves_of_hard_boards_are_those_to_nearer_children():
    solver = fewest.Solver("4x4")
    rows = solver.random_walks(30, 60, seed=3)
    children, legal = solver.children(rows)
    nearer = solver.distances(children.reshape(-1, 16)).reshape(legal.shape) < solver.distances(rows)[:, None]
    assert (solver.optimal_moves(rows) == nearer).all()


def test_rows_without_optimal_moves():
    assert not fewest.Solver("2x2").optimal_moves([[1, 2, 3, 0], [2, 1, 3, 0]]).any()
    assert fewest.Solver("2x2").estimates([[2, 1, 3, 0]]).tolist() == [np.inf]
    solver = fewest.Solver("4x4", heuristic="misplaced", time_limit=0.01)
    with pytest.warns(UserWarning, match="time limit left 1 "):
        assert not solver.optimal_moves(solver.generate(1, seed=0)).any()


class View:
    def __init__(self, array):
        self.array, self.__array_interface__ = array, array.__array_interface__


@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, View, memoryview, np.asfortranarray, np.float32, np.int8]
)
def test_anything_that_numpy_can_view(form):
    solver = fewest.Solver("3x3")
    rows = solver.generate(5, seed=0)
    assert (solver.children(form(rows))[0] == solver.children(rows)[0]).all()


@pytest.mark.parametrize("puzzle", ["3x3", "pancake:9", "3x3x3"])
def test_no_rows(puzzle):
    solver = fewest.Solver(puzzle)
    assert solver.children([])[0].shape == (0, len(solver.actions), len(solver.goal))
    assert solver.optimal_moves([]).shape == (0, len(solver.actions))
    assert solver.step([], []).shape == solver.random_walks(0, 3).shape == (0, len(solver.goal))


@pytest.mark.parametrize("puzzle", ["3x3", "pancake:9"])
@pytest.mark.parametrize("spoilt", [1.5, 256 + 2, -1, np.nan, 0])
def test_the_first_bad_row_is_named(puzzle, spoilt):
    solver = fewest.Solver(puzzle)
    rows = np.tile(solver.goal, (4, 1)).astype(float)
    rows[2:, 1] = spoilt
    for method in (
        solver.children,
        solver.estimates,
        solver.optimal_moves,
        lambda rows: solver.step(rows, 0),
    ):
        with pytest.raises(fewest.PositionError, match="Position 2 "):
            method(rows)


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([0, 3], "1 .* cannot go down"),
        ([0, 4], "1 .* no action"),
        ([-1, 0], "0 .* no action"),
        ([0] * 3, "one for each"),
    ],
)
def test_a_bad_action_is_named(actions, words):
    with pytest.raises(fewest.PositionError, match=words):
        fewest.Solver("2x2").step([[1, 2, 3, 0]] * 2, actions)


@pytest.mark.parametrize(
    ("layout", "action", "cycle"),
    [
        ("deepcubea", "U1", [47, 29, 38, 20]),
        ("deepcubea", "F1", [0, 24, 17, 29]),
        ("cayleypy", "f0", [6, 44, 47, 18]),
    ],
)
def test_a_turn_in_another_layout(layout, action, cycle):
    """In that program's rows, this move gives each of these places the sticker of the next."""
    solver = fewest.Solver("3x3x3", face_order="ULFRBD")
    theirs, rows = solver.layout(layout), solver.generate(20, seed=0)
    before = theirs.export(rows)
    after = theirs.export(solver.step(rows, theirs.action_numbers[theirs.actions.index(action)]))
    assert (after[:, cycle] == before[:, np.roll(cycle, -1)]).all()
    assert (theirs.read(before) == rows).all()
    assert (np.diff(theirs.export([solver.goal])[0].astype(int)) >= 0).all()


def test_deepcubea_names_the_way_that_a_tile_goes():
    solver = fewest.Solver("2x2")
    layout = solver.layout("deepcubea")
    assert solver.step([solver.goal], layout.action_numbers[layout.actions.index("D")]).tolist() == [
        [1, 0, 3, 2]
    ]
    with pytest.raises(fewest.OptionError, match="Choose deepcubea"):
        solver.layout("cayleypy")


def test_a_range_of_distances_is_shared_evenly_where_it_can_be():
    solver = fewest.Solver("3x3")
    rows = solver.generate(47, distance=range(7), seed=0)
    assert np.bincount(solver.distances(rows)).tolist() == [1, 2, 4, 8, 10, 11, 11]
    assert len(np.unique(rows, axis=0)) == 47
    solver = fewest.Solver("4x4")
    assert solver.distances(solver.generate(6, distance=range(5, 30, 10), seed=0)).tolist() == [
        5,
        5,
        15,
        15,
        25,
        25,
    ]
    with pytest.raises(fewest.OptionError, match="Only 3 positions are 0 to 1 moves"):
        solver.generate(4, distance=range(2))
