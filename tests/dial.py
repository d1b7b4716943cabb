"""A whole kind of puzzle, as small as one can be: rules, notation, solvers and a compiled kernel.

A dial shows a number. Its moves cannot be undone, its solutions have any parity, and its goal is a set. So its only
trait is that each move costs 1, and the engine must be right on it without the others.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fewest.compiled.policy import implements
from fewest.engine.ida import nodes
from fewest.engine.ida.block_kernel import BlockKernel
from fewest.model.arrays import END
from fewest.model.kernel import NO_SOLUTION
from fewest.model.puzzle import BasicSolvers, Puzzle
from fewest.model.rules import BasicRules
from fewest.model.table_sets import Heuristic
from fewest.model.traits import Trait, bound_step

SIZE, GOALS, NAMES = 250, (0, 101), ("add", "double", "square")
AFTER = np.array([[(n + 7) % SIZE, 2 * n % SIZE, n * n % SIZE] for n in range(SIZE)])


def true_distances():
    distances = np.where(np.isin(np.arange(SIZE), GOALS), 0, NO_SOLUTION)
    for _ in range(SIZE):
        distances = np.minimum(distances, distances[AFTER].min(axis=1) + 1)
    return distances


class DialRules(BasicRules):
    name, metric, identity, goal, move_numbers = "dial", "turn", "dial", (0,), range(3)
    traits = Trait.UNIT_COSTS
    greatest_distance = math.inf

    def at_goal(self, rows):
        return np.isin(rows[:, 0], GOALS)

    def is_goal(self, state):
        return state[0] in GOALS

    def play(self, rows, paths):
        for moves in paths.T:
            rows = np.where(moves == END, rows[:, 0], AFTER[rows[:, 0], moves % END])[:, None]
        return rows, np.ones(len(rows), bool)

    def successors(self, state):
        return ((move, bytes([after])) for move, after in enumerate(AFTER[state[0]]))

    def solvable(self, rows):
        return np.ones(len(rows), bool)


class DialNotation:
    def format(self, position):
        return str(position[0])

    def spell(self, position, path):
        return [NAMES[move] for move in path]


class DialData(NamedTuple):
    after: np.ndarray
    estimates: np.ndarray
    bound_step: int
    words: int = 2
    move_bits: int = 2
    branching: int = 3
    scratch_words: int = 0


@implements(nodes.plant_root, DialData)
def plant_root(data, position, node):
    node[0], node[1] = 0, position[0]
    return data.estimates[position[0]]


@implements(nodes.expand, DialData)
def expand(data, block, count, width, only, stack, top, scratch):
    generated = 0
    for parent in range(0, count * width, width):
        for move in range(3):
            if only in (nodes.ANY_MOVE, move):
                generated += 1
                after = data.after[block[parent + 1], move]
                if data.estimates[after] < nodes.moves_left(block[parent]):
                    nodes.push_child(data, block, parent, stack, top * width, width, move, 0)
                    stack[top * width + 1] = after
                    top += 1
    return top, generated


@dataclass
class DialTableSet:
    unit_nodes: int
    peak_bytes = loading_cost = 0

    @property
    def costs(self):
        return {}

    def load(self, source, threads):
        weak = (true_distances() + 2) // 3
        return BlockKernel(DialData(AFTER, weak, bound_step(DialRules.traits)), "thirds", self.unit_nodes)


@dataclass
class DialSolvers(BasicSolvers):
    unit_nodes: int
    assumes: Trait

    def heuristic(self, name, tuned):
        table_sets = [DialTableSet(self.unit_nodes)]
        return Heuristic(
            "thirds", True, lambda _: table_sets, is_tuned=name != "textbook", assumes=self.assumes
        )


def dial(unit_nodes=100_000, assumes=Trait.NONE):
    return Puzzle(DialRules(), DialNotation(), DialSolvers(unit_nodes, assumes))
