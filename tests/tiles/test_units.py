import numpy as np
import plain
import pytest

from fewest.engine.ida import block_kernel
from fewest.model.kernel import ROOT, WorkUnit
from fewest.puzzles.tiles.additive.table_sets import additive_table_sets
from fewest.puzzles.tiles.shape import Shape
from fewest.tables.store import Store

pytestmark = pytest.mark.kernels

GOAL = plain.goal_with_blank_at(16, 15)
BOARD = np.uint8(plain.scramble((4, 4), GOAL, 80, seed=3))


@pytest.fixture(scope="module")
def kernel():
    return additive_table_sets(Shape(4, 4), GOAL, 10**8)[0].load(Store(), 1).exhaustive()


def finish(kernel, bound, budget, shuffle=False):
    waiting, solutions, expanded, generated = ROOT, [], 0, 0
    while len(waiting):
        outcome = kernel.search(WorkUnit(BOARD, waiting, bound, budget))
        waiting = np.random.default_rng(0).permutation(outcome.remaining) if shuffle else outcome.remaining
        solutions += outcome.solutions
        expanded, generated = expanded + outcome.expanded, generated + outcome.generated
    return sorted(solutions), expanded, generated


def test_an_iteration_is_the_same_however_it_is_cut(kernel, monkeypatch):
    bound = int(kernel.batch_pass(BOARD[None], 10**9).bounds[0])
    whole = finish(kernel, bound, 10**9)
    assert whole[0]
    assert not finish(kernel, bound - 2, 10**9)[0]
    assert finish(kernel, bound, 100) == finish(kernel, bound, 1000, shuffle=True) == whole
    monkeypatch.setattr(block_kernel, "STACK_BLOCKS", 2)
    assert finish(kernel, bound, 10**9) == whole


def test_a_batch_pass_that_is_cut_short_still_proves_its_bound(kernel):
    length = kernel.batch_pass(BOARD[None], 10**9).bounds[0]
    results = kernel.batch_pass(np.tile(BOARD, (5, 1)), 300)
    assert 0 < len(results.solved) < 5
    assert not results.solved.any()
    assert all(kernel.estimate(BOARD) <= bound <= length for bound in results.bounds)


def test_a_sample_estimates_the_size_of_the_tree(kernel):
    bound = int(kernel.batch_pass(BOARD[None], 10**9).bounds[0])
    expanded = finish(kernel, bound, 10**9)[1]
    assert expanded > 2000
    assert np.mean(
        [kernel.tree_size(BOARD, ROOT, bound, breadth) for breadth in range(30, 70)]
    ) == pytest.approx(expanded, rel=0.1)
