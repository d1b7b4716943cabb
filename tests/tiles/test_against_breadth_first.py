import itertools

import numpy as np
import plain
import pytest

import fewest
from fewest.puzzles.tiles.additive.partitions import ranked_partitions
from fewest.puzzles.tiles.additive.table_sets import AdditiveTableSet
from fewest.puzzles.tiles.shape import Shape

pytestmark = pytest.mark.kernels

KINDS_OF_CELL = [((3, 3), 8), ((3, 3), 1), ((3, 3), 4), ((2, 4), 7), ((2, 4), 1)]
THIN = [((1, 2), 0), ((1, 5), 2), ((6, 1), 5), ((2, 2), 1), ((2, 3), 4), ((4, 2), 2)]


def force(monkeypatch, groups, pruned, partitions=1):
    def table_sets(shape, goal, _budget):
        ranked = ranked_partitions(shape, goal.index(0), groups)
        return [AdditiveTableSet(shape, goal, tuple(ranked[:partitions]), pruned)]

    monkeypatch.setattr("fewest.puzzles.tiles.heuristics.additive_table_sets", table_sets)


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "home"), KINDS_OF_CELL + THIN)
def test_every_arrangement(shape, home):
    goal = plain.goal_with_blank_at(shape[0] * shape[1], home)
    truth = plain.distances(shape, goal)
    boards = list(itertools.permutations(goal))
    found = fewest.Solver(str(Shape(*shape)), goal=goal).distances(np.array(boards))
    assert found.tolist() == [truth.get(board, -1) for board in boards]


@pytest.mark.parametrize(("shape", "home"), KINDS_OF_CELL)
def test_every_board_with_partition_tables_reflection_and_pruning(shape, home, monkeypatch):
    force(monkeypatch, groups=2, pruned=14)
    goal = plain.goal_with_blank_at(shape[0] * shape[1], home)
    truth = plain.distances(shape, goal)
    solver = fewest.Solver(str(Shape(*shape)), goal=goal)
    assert solver.distances(np.array(list(truth))).tolist() == list(truth.values())
    assert "/" in solver.solve(goal).heuristic


@pytest.mark.parametrize("shape", [(4, 4), (3, 5), (5, 3), (2, 7), (5, 5), (6, 6), (2, 18), (1, 36)])
def test_larger_boards_near_a_shuffled_goal(shape):
    random = np.random.default_rng(shape)
    goal = tuple(random.permutation(shape[0] * shape[1]).tolist())
    truth = plain.distances(shape, goal, deepest=9)
    found = fewest.Solver(str(Shape(*shape)), goal=goal).distances(list(truth))
    assert found.tolist() == list(truth.values())


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "moves"), [((4, 4), 70), ((3, 5), 60), ((5, 5), 50), ((2, 6), 200)])
def test_pruning_and_reflection_change_no_length(shape, moves, monkeypatch):
    goal = plain.goal_with_blank_at(shape[0] * shape[1], 0)
    boards = [plain.scramble(shape, goal, moves, seed) for seed in range(150)]
    lengths = []
    for pruned in (2, 12):
        force(monkeypatch, groups=len(goal) // 5 + 1, pruned=pruned)
        lengths.append(fewest.Solver(str(Shape(*shape)), goal=goal).distances(boards).tolist())
    assert lengths[0] == lengths[1]


@pytest.mark.parametrize("threads", [1, 3])
def test_all_solutions_are_listed_even_where_pruning_would_drop_some(threads, monkeypatch):
    force(monkeypatch, groups=2, pruned=14)
    goal = plain.goal_with_blank_at(9, 8)
    solver = fewest.Solver("3x3", threads=threads)
    for board in [goal, (8, 6, 7, 2, 5, 4, 3, 0, 1), *list(plain.distances((3, 3), goal))[::9000]]:
        solution = solver.solve(board, all_solutions=True)
        assert sorted(solution.solutions) == sorted(plain.shortest_solutions((3, 3), goal, board))
        assert solution.moves == solution.solutions[0]


def test_partitions_chosen_for_the_board_give_the_same_length_in_fewer_nodes(monkeypatch):
    goal = plain.goal_with_blank_at(25, 24)
    boards = [plain.scramble((5, 5), goal, 76, seed) for seed in range(4)]
    answers = []
    for partitions in (1, 30):
        force(monkeypatch, groups=6, pruned=10, partitions=partitions)
        solver = fewest.Solver("5x5", threads=1)
        answers.append([solver.solve(board) for board in boards])
    assert [each.length for each in answers[0]] == [each.length for each in answers[1]]
    assert sum(each.expanded for each in answers[1]) < sum(each.expanded for each in answers[0])
    assert all(plain.play((5, 5), b, each.moves) == goal for b, each in zip(boards, answers[1], strict=True))
