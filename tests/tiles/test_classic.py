import itertools
import math

import numpy as np
import plain
import pytest

import fewest
from fewest.engine.ida import textbook
from fewest.model.puzzle import Resources
from fewest.puzzles.tiles.classic.formulas import Formulas
from fewest.puzzles.tiles.classic.fringe_corner import kernel as pattern_kernel
from fewest.puzzles.tiles.classic.fringe_corner.table_set import FringeCornerTableSet
from fewest.puzzles.tiles.puzzle import tile_puzzle
from fewest.puzzles.tiles.shape import Shape
from fewest.tables.store import Store

pytestmark = pytest.mark.kernels

LAST, HARDEST = plain.goal_with_blank_at(9, 8), "8 6 7/2 5 4/3 0 1"
FORMULAS = ["misplaced", "manhattan", "linear-conflict", "one-tile"]
PATTERNS = [
    "fringe",
    "corner",
    "fringe-corner",
    "checkerboard",
    "fringe-corner:blank-anywhere:linear-conflict",
]


def load(name, shape=(3, 3), goal=LAST):
    heuristic = tile_puzzle(Shape(*shape), goal).solvers.heuristic(name, tuned=False)
    return heuristic, heuristic.table_sets(10**9)[-1].load(Store(), 2)


def textbook_ida(shape, goal, board, estimate):
    """Korf's algorithm as it is printed: the length, and the nodes generated."""
    generated = 0

    def search(board, last, left):
        nonlocal generated
        least = math.inf
        for tile, after in plain.slides(shape, board):
            if tile != last:
                generated += 1
                excess = 1 + estimate(after) - left
                if excess <= 0 and (after == goal or not (excess := search(after, tile, left - 1))):
                    return 0
                least = min(least, excess)
        return least

    bound = estimate(board)
    while excess := search(board, None, bound):
        bound += excess
    return bound, generated


@pytest.mark.slow
@pytest.mark.parametrize("name", [*FORMULAS, *PATTERNS, "additive:1,5,8/2-4/6/7"])
def test_no_admissible_heuristic_overestimates_any_3x3_board(name):
    heuristic, kernel = load(name)
    truth = plain.distances((3, 3), LAST)
    state = kernel._trail(0).state if isinstance(kernel, textbook.TextbookKernel) else None
    estimate = (
        kernel.estimate if state is None else lambda board: textbook._estimate(kernel.data, state, board)
    )
    values = [estimate(board) for board in np.uint8(list(truth))]
    assert heuristic.admissible
    assert (np.array(values) <= list(truth.values())).all()
    assert np.mean(values) > 3
    if heuristic.function:
        assert values == list(map(heuristic.function, truth))


@pytest.mark.parametrize("shape", [(4, 4), (2, 6), (5, 3), (1, 6)])
@pytest.mark.parametrize("name", [*FORMULAS, "reversed-pairs", "weighted:0.5,1,-0.25"])
def test_compiled_formulas_equal_plain_ones_on_other_boards(name, shape):
    goal = tuple(np.random.default_rng(shape).permutation(shape[0] * shape[1]).tolist())
    heuristic, kernel = load(name, shape, goal)
    boards = [plain.scramble(shape, goal, 5 + seed % 40, seed) for seed in range(120)]
    values = [heuristic.function(board) for board in boards]
    assert [kernel.estimate(np.uint8(board)) for board in boards] == [
        max(0, math.ceil(each)) for each in values
    ]
    if heuristic.admissible:
        assert (values <= fewest.Solver(str(Shape(*shape)), goal=goal).distances(boards)).all()


def test_values_worked_out_by_hand():
    formulas, board = Formulas(Shape(3, 3), LAST), (3, 2, 1, 4, 5, 6, 7, 0, 8)
    assert (formulas.misplaced(board), formulas.manhattan(board), formulas.linear_conflict(board)) == (
        3,
        5,
        9,
    )
    assert (formulas.reversed_pairs(board), formulas.weighted((1, 2, 0.5), board)) == (3, 14.5)
    assert formulas.one_tile((1, 2, 3, 4, 5, 6, 0, 7, 8)) == 1
    assert formulas.one_tile((2, 1, 0, 4, 5, 3, 7, 8, 6)) == 5


@pytest.mark.parametrize("name", [*FORMULAS[:3], "fringe", "checkerboard:linear-conflict"])
def test_counts_are_the_textbooks_however_the_work_is_cut(name, monkeypatch):
    monkeypatch.setattr("fewest.puzzles.tiles.classic.estimators.QUICK_UNIT", 7)
    monkeypatch.setattr(pattern_kernel, "UNIT_NODES", 7)
    solver = fewest.Solver("3x3", heuristic=name)
    for seed in range(12):
        board = plain.scramble((3, 3), LAST, 15 + seed % 4, seed)
        solution = solver.solve(board)
        assert (solution.length, solution.generated) == textbook_ida((3, 3), LAST, board, solver.estimate)


@pytest.mark.parametrize("home", [0, 2, 6, 8])
@pytest.mark.parametrize("name", ["checkerboard", "fringe-corner:upper-bounds"])
def test_patterns_serve_any_goal_with_the_blank_in_a_corner(name, home):
    goal = plain.goal_with_blank_at(9, home)
    truth = dict(list(plain.distances((3, 3), goal).items())[::1500])
    assert fewest.Solver("3x3", goal=goal, heuristic=name).distances(list(truth)).tolist() == list(
        truth.values()
    )


@pytest.mark.parametrize("anywhere", [False, True])
def test_the_fringe_table_equals_plain_search(anywhere):
    goal = plain.goal_with_blank_at(9, 0)
    _, kernel = load("fringe:symmetries=1" + ":blank-anywhere" * anywhere, goal=goal)

    def hidden(board):
        return tuple(-1 if tile in (1, 3, 4) else tile for tile in board)

    everything = plain.distances((3, 3), goal)
    level = {hidden(b) for b in everything if b[2] == 2 and b[5:] == goal[5:] and (anywhere or b[0] == 0)}
    found = {}
    for depth in range(40):
        found |= dict.fromkeys(level, depth)
        level = {after for board in level for _, after in plain.slides((3, 3), board)} - found.keys()
    manhattan = Formulas(Shape(3, 3), goal).manhattan
    for board in itertools.islice(everything, 0, None, 20):
        assert kernel.estimate(np.uint8(board)) == max(found[hidden(board)], manhattan(board))


def test_the_checkerboard_holds_half_the_memory():
    whole, half = (
        load(name)[1].data.estimator.lookups.values.nbytes for name in ("fringe-corner", "checkerboard")
    )
    assert whole == 2 * half == 2 * math.perm(9, 6)
    table_sets = [
        FringeCornerTableSet(Shape(4, 4), tuple(range(16)), kind)
        for kind in ("fringe-corner", "checkerboard")
    ]
    assert [len(table_set.costs) for table_set in table_sets] == [32, 16]


def test_one_damaged_part_is_mended(empty_cache):
    before = fewest.Solver("3x3", heuristic="fringe").solve(HARDEST)
    (path,) = empty_cache.glob("tables/*part-4.table")
    sound = path.read_bytes()
    path.write_bytes(sound[:200] + b"\x7f" * 5000 + sound[5200:])
    with pytest.warns(fewest.CacheWarning):
        assert fewest.Solver("3x3", heuristic="fringe").solve(HARDEST).generated == before.generated
    assert path.read_bytes() == sound


def test_upper_bounds_spare_nodes():
    boards = list(plain.distances((3, 3), LAST))[::4000]
    plain_nodes, spared_nodes = (
        sum(solver.solve(board).generated for board in boards)
        for solver in (fewest.Solver("3x3", heuristic=name) for name in ("fringe", "fringe:upper-bounds"))
    )
    assert spared_nodes < plain_nodes


@pytest.mark.parametrize(
    ("algorithm", "heuristic", "status"),
    [
        *(
            (name, None, "optimal")
            for name in ("bfs", "iterative-deepening", "dijkstra", "A*", "weighted-astar:1", "idastar")
        ),
        *((name, None, "bounded") for name in ("depth-first:14", "greedy", "weighted-astar:3", "subgoals")),
        *(("astar", name, "optimal") for name in ("additive", "fringe", "one-tile")),
        *((name, "weighted:0,1,0", "bounded") for name in ("astar", "idastar")),
        ("idastar", "reversed-pairs", "bounded"),
        ("idastar", lambda board: 0, "bounded"),
    ],
)
def test_only_a_proof_is_called_optimal(algorithm, heuristic, status):
    board = plain.scramble((3, 3), LAST, 12, seed=4)
    distance = plain.distances((3, 3), LAST)[board]
    solver = fewest.Solver("3x3", algorithm=algorithm, heuristic=heuristic)
    solution = solver.solve(board)
    assert (solution.status, plain.play((3, 3), board, solution.moves)) == (status, LAST)
    assert solution.lower_bound <= distance <= solution.length
    assert solver.solve(LAST).length == 0
    if status == "optimal":
        assert solution.length == solution.lower_bound == distance
    else:
        with pytest.raises(fewest.OptionError, match="proves nothing"):
            solver.distances([board])


def test_a_function_that_is_vouched_for_proves():
    def manhattan(board):
        return Formulas(Shape(2, 3), (1, 2, 3, 4, 5, 0)).manhattan(board)

    manhattan.admissible = True
    solution = fewest.solve("4 5 0/1 2 3", algorithm="astar", heuristic=manhattan)
    assert (solution.status, solution.length, solution.heuristic) == ("optimal", 21, "manhattan")


def test_the_textbook_search_lists_all_solutions():
    board = (8, 6, 7, 2, 5, 4, 3, 0, 1)
    solutions = fewest.solve(board, heuristic="fringe:upper-bounds", all_solutions=True).solutions
    assert sorted(solutions) == sorted(plain.shortest_solutions((3, 3), LAST, board))


@pytest.mark.parametrize("algorithm", ["breadth-first", "depth-first", "dijkstra", "astar"])
def test_a_search_that_holds_its_states_stops_at_the_memory_limit(algorithm):
    solution = fewest.solve(HARDEST, algorithm=algorithm, memory="2MB")
    assert (solution.status, solution.message) == ("unknown", "The memory limit came before a solution.")
    assert 21 <= solution.lower_bound <= 31


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ({"algorithm": "quick"}, "astar"),
        ({"algorithm": "weighted-astar:0.5"}, "1 or more"),
        ({"heuristic": "euclid"}, "manhattan"),
        ({"heuristic": "weighted:1,2"}, "three numbers"),
        ({"heuristic": "additive:1-4/4-8"}, "repeats tile 4"),
        ({"heuristic": "additive:1-4/6-8"}, "leaves out tile 5"),
        ({"heuristic": "fringe:fast"}, "symmetries"),
        ({"heuristic": "fringe", "goal": "1 2 3/4 0 5/6 7 8"}, "corner"),
        ({"algorithm": "astar", "all_solutions": True}, "all_solutions"),
    ],
)
def test_bad_methods_are_explained(options, mention):
    with pytest.raises(fewest.OptionError, match=mention):
        fewest.solve(HARDEST, **options)


def test_tables_that_do_not_fit_are_refused_with_the_size_that_would_do():
    with pytest.raises(fewest.OptionError, match=r"memory='1\.6GB'"):
        fewest.solve(list(range(16)), goal="blank-first", heuristic="fringe-corner", memory="1GB")


@pytest.mark.slow
def test_the_15_puzzle_never_needs_more_than_92_moves():
    puzzle = tile_puzzle(Shape(4, 4))
    assert puzzle.solvers.suboptimal(Resources(Store(), 10**9, 2)).worst_cases() == {"fringe": (61, 31)}
    solver = fewest.Solver("4x4", algorithm="subgoals", memory="2GB")
    assert (
        max(solver.solve(plain.scramble((4, 4), puzzle.rules.goal, 500, seed)).length for seed in range(100))
        <= 92
    )
