from collections import deque

import numpy as np
import plain
import pytest

from fewest.model.arrays import pad_paths
from fewest.model.kernel import ROOT
from fewest.puzzles.tiles.additive.builder import build_table
from fewest.puzzles.tiles.additive.databases import AdditiveDatabases, LoadedTables
from fewest.puzzles.tiles.additive.indexing import make_index
from fewest.puzzles.tiles.additive.partitions import pattern_of, ranked_partitions
from fewest.puzzles.tiles.additive.pruning import learn_pruning, pack_steps
from fewest.puzzles.tiles.additive.search import AdditiveKernel
from fewest.puzzles.tiles.additive.sizes import table_words
from fewest.puzzles.tiles.additive.table_sets import additive_table_sets
from fewest.puzzles.tiles.puzzle import tile_puzzle
from fewest.puzzles.tiles.shape import Shape, cells_of, neighbours
from fewest.tables.store import Store

pytestmark = pytest.mark.kernels

OTHER = -1


def databases(shape, goal, partitions, threads):
    patterns = {pattern_of(shape, goal.index(0), group)[0] for partition in partitions for group in partition}
    return AdditiveDatabases(LoadedTables(shape, sorted(patterns), Store(), threads), goal, partitions)


def group_distances(shape, goal, tiles):
    """Moves of these tiles alone, with all others alike and free to move."""
    start = tuple(tile if tile in tiles or not tile else OTHER for tile in goal)
    found, waiting = {start: 0}, deque([start])
    while waiting:
        board = waiting.popleft()
        for tile, after in plain.slides(shape, board):
            distance = found[board] + (tile != OTHER)
            if distance < found.get(after, 999):
                found[after] = distance
                (waiting.appendleft if tile == OTHER else waiting.append)(after)
    return found


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "groups"), [((3, 3), 2), ((3, 4), 3), ((2, 5), 2), ((4, 4), 5)])
def test_estimates_equal_plain_zero_aware_distances(shape, groups):
    shape, random = Shape(*shape), np.random.default_rng(1)
    goal = tuple(random.permutation(shape.cells).tolist())
    partitions = ranked_partitions(shape, goal.index(0), groups)[:2]
    tables = databases(shape, goal, partitions, threads=2)
    start = plain.scramble(shape, goal, 300, seed=1)
    boards, path, blank = [start], [], start.index(0)
    for step in range(400):
        path.append(int(random.choice(np.flatnonzero(neighbours(shape)[blank] >= 0))))
        blank = neighbours(shape)[blank, path[-1]]
        boards.append(plain.play(shape, boards[step], [boards[step][blank]]))
    truth = np.zeros((len(partitions), len(boards)), int)
    for row, partition in zip(truth, partitions, strict=True):
        for group in partition:
            tiles = {goal[cell] for cell in cells_of(group)}
            found = group_distances(shape, goal, tiles)
            row += [found[tuple(t if t in tiles or not t else OTHER for t in board)] for board in boards]

    carried = tables.estimates_after(np.uint8(start), pad_paths([path[:n] for n in range(len(boards))]))
    afresh = [tables.estimates_after(np.uint8(board), pad_paths([()]))[:, 0] for board in boards]
    assert carried.tolist() == truth.tolist() == np.transpose(afresh).tolist()

    # Paths that branch off one another, in any order. Each ends with a step back, to a known board.
    lengths = random.integers(1, len(boards), 60).tolist()
    branching = pad_paths([[*path[:n], 3 - path[n - 1]] for n in lengths])
    assert (
        tables.estimates_after(np.uint8(start), branching).tolist() == truth[:, np.add(lengths, -1)].tolist()
    )


@pytest.mark.slow
def test_the_seven_tile_table_has_its_known_size_and_depth_on_any_number_of_threads():
    shape = Shape(4, 4)
    pattern, _ = pattern_of(shape, 0, 0b1111_1110)
    tables = np.ones((2, table_words(shape, 7)), np.int64)
    for table, threads in zip(tables, (1, 3), strict=True):
        counts = build_table(make_index(shape, {7}), pattern, table, threads, None, lambda _: None)
        assert (sum(counts), len(counts) - 1) == (139_849_920, 34)
    assert (tables[0] == tables[1]).all()


@pytest.mark.slow
@pytest.mark.parametrize("rows", range(1, 7))
def test_every_shape_gets_partitions_that_cover_each_tile_once_within_the_budget(rows):
    for columns in range(max(rows, 2), 36 // rows + 1):
        shape, home = Shape(rows, columns), (rows * columns * 7 + 3) // 11
        goal = plain.goal_with_blank_at(shape.cells, home)
        for budget in (30_000_000, 2_000_000_000):
            table_sets = additive_table_sets(shape, goal, budget)
            assert table_sets
            assert all(table_set.peak_bytes <= budget for table_set in table_sets)
            for partition in (partition for table_set in table_sets for partition in table_set.partitions):
                covered = sorted(cell for group in partition for cell in cells_of(group))
                assert covered == [cell for cell in range(shape.cells) if cell != home]


def test_mirrored_goals_share_their_tables():
    goals = ("blank-first", "blank-last")
    first, last = (
        additive_table_sets(Shape(4, 4), tile_puzzle(Shape(4, 4), goal).rules.goal, 10**9)[-1]
        for goal in goals
    )
    assert first.costs == last.costs
    assert sorted(pattern.size for pattern in first.patterns) == [7, 8]


def test_chosen_partitions_shrink_the_tree_and_do_not_depend_on_threads():
    shape, goal = Shape(4, 4), tuple(range(16))
    board, partitions = (
        np.uint8(plain.scramble(shape, goal, 500, seed=3)),
        ranked_partitions(shape, 0, 5)[:30],
    )
    steps = pack_steps(shape, learn_pruning(shape, 2, lambda _: None))
    kernels = [AdditiveKernel(databases(shape, goal, partitions, n), [0], steps) for n in (1, 3)]
    bound = kernels[0].estimate(board) + 10
    one, three = (kernel.choosing(board, ROOT, bound, 1000) for kernel in kernels)
    assert one.data.slots.start.tolist() == three.data.slots.start.tolist()
    assert one.data.lookups.tolist() == three.data.lookups.tolist()
    assert one.tree_size(board, ROOT, bound) < kernels[0].tree_size(board, ROOT, bound) / 2
