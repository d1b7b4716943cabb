"""A defined puzzle whose moves have costs or conditions, or go one way."""

from functools import partial

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.patterns.conditions import MOST_BLOCKS, Conditions, block_bits
from fewest.patterns.problem import Problem
from fewest.puzzles.permutation.heuristics import problem_of
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.state_text import StateReader
from fewest.puzzles.variants.costs import costs_of_moves
from fewest.puzzles.variants.rules import VariantRules
from fewest.puzzles.variants.solvers import variant_puzzle


def permutation_variant(base: Puzzle, rules: PermutationRules, costs: object) -> Puzzle:
    definition, patterns = rules.definition, partial(_patterns, rules) if rules.has_tables else None
    if rules.holding:
        raise OptionError(
            f"These moves turn the whole puzzle, so a name is not always the same move. Choose {option('moves')} that "
            "leave one piece in place."
        )
    prices = None if costs is None else costs_of_moves(costs, rules.move_names, rules.permutations)
    if not (definition.illegal or definition.blocks):
        return variant_puzzle(base, VariantRules(rules, prices, "", rules.permutations), patterns)
    reader = StateReader(definition)
    varied = VariantRules(
        rules, prices, f" {definition.illegal} {definition.blocks}", rules.permutations, _conditions(rules)
    )
    start = rules.palette.paint([list(orbit.solved) for orbit in definition.orbits])
    return variant_puzzle(base, varied, patterns, is_scramble=reader.is_sequence, scramble_start=start)


def _patterns(rules: PermutationRules) -> tuple[Problem, Array, Array]:
    return problem_of(rules), rules.pieces.renaming, np.array(rules.goal)


def _conditions(rules: PermutationRules) -> Conditions:
    """A label of the conditions is a colour."""
    definition, palette, count = rules.definition, rules.palette, len(rules.goal)
    names = [orbit.name for orbit in rules.orbits]
    starts = np.cumsum([0, *(orbit.points for orbit in rules.orbits)])

    def colours(orbit: str, label: str) -> list[int]:
        if not (found := palette.colours_of(names.index(orbit), label)):
            raise OptionError(
                f"The goal ignores the piece {label}, which decides what moves are possible. Place it in the goal."
            )
        return found

    illegal = np.zeros((count, count), bool)
    for orbit, slot, label in definition.illegal:
        number = names.index(orbit)
        illegal[starts[number] + slot * rules.orbits[number].orientations, colours(orbit, label)] = True
    bits = block_bits(
        [{each for piece in block for each in colours(*piece)} for block in definition.blocks], count
    )
    if bits is None:
        raise OptionError(f"The puzzle has over {MOST_BLOCKS} blocks. Give fewer.")
    conditions = Conditions(rules.permutations != np.arange(count), bits, illegal)
    if not conditions.is_legal(np.array([rules.goal]))[0]:
        raise OptionError("The goal has a piece where the puzzle calls it illegal. Choose another.")
    return conditions
