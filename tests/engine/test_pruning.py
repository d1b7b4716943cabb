import plain
import pytest

from fewest.engine.ida.pruning import REFUSED, contexts_of, count_sequences
from fewest.puzzles.tiles.additive.pruning import learn_pruning
from fewest.puzzles.tiles.shape import Shape, neighbours


@pytest.mark.parametrize(
    ("shape", "longest", "depth"), [((3, 3), 8, 14), ((4, 4), 10, 12), ((2, 4), 14, 20), ((1, 4), 6, 5)]
)
def test_accepted_sequences_reach_every_board_by_a_shortest_path(shape, longest, depth):
    shape = Shape(*shape)
    automaton, beside = learn_pruning(shape, longest, lambda _: None), neighbours(shape)
    blanks = contexts_of(automaton, beside)
    for home in range(shape.cells):
        goal = plain.goal_with_blank_at(shape.cells, home)
        found, level = {goal: 0}, [(goal, home)]
        for length in range(1, depth + 1):
            level = [
                (plain.play(shape, board, [board[beside[board.index(0), move]]]), target)
                for board, state in level
                for move, target in enumerate(automaton[state])
                if target != REFUSED
            ]
            assert all(board[blanks[state]] == 0 for board, state in level)
            if length <= longest:
                assert len({board for board, _ in level} - set(found)) == len(level)
            found = {board: length for board, _ in level} | found
        assert found == plain.distances.__wrapped__(shape, goal, depth)


def test_sequences_are_counted():
    assert count_sequences(neighbours(Shape(2, 2)), 3) == [8, 8, 8]
    assert count_sequences(neighbours(Shape(1, 3)), 3) == [4, 2, 0]
