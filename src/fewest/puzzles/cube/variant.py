"""The cube with costs, or bandaged."""

import re
from collections.abc import Iterable
from functools import partial

import numpy as np

from fewest.model.arrays import Array, Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.patterns.conditions import Conditions, block_bits
from fewest.patterns.problem import Problem
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import CENTRES, FACES, LAYERS, SOLVED, STICKERS, rotations, stickers_of
from fewest.puzzles.cube.partial.mask import as_array
from fewest.puzzles.cube.partial.rules import MaskRules
from fewest.puzzles.cube.partial.solvers import problem_of
from fewest.puzzles.cube.state_text import written_state
from fewest.puzzles.variants.costs import costs_of_moves
from fewest.puzzles.variants.rules import VariantRules
from fewest.puzzles.variants.solvers import variant_puzzle


def cube_variant(
    base: Puzzle, rules: MaskRules, costs: object, bandage: str | Iterable[str] | None
) -> Puzzle:
    moveset = rules.moveset
    if rules.free or moveset.slice_turns or (bandage is not None and moveset.moves_centres):
        raise OptionError(
            f"Neither {option('costs')} nor {option('bandage')} goes with {option('free')} or the slice-turn "
            "metric, and "
            "a bandaged cube turns only its faces. Leave one out."
        )
    permutations = moveset.permutations[moveset.single_moves]
    prices = None if costs is None else costs_of_moves(costs, base.notation.action_names, permutations)
    patterns = partial(_patterns, rules, costs is None)
    if bandage is None:
        return variant_puzzle(base, VariantRules(rules, prices, "", permutations), patterns)
    goal = stickers_in(np.array(rules.goal))
    blocks = {name: goal[places] for name, places in _read_blocks(bandage).items()}
    bits = block_bits([set(each.tolist()) for each in blocks.values()], STICKERS)
    layers = permutations != np.arange(STICKERS)
    assert bits is not None
    layers[
        np.arange(len(layers)), [CENTRES[FACES.index(LAYERS[move // 3])] for move in moveset.single_moves]
    ] = True
    conditions = Conditions(layers, bits, np.zeros((STICKERS, STICKERS), bool))
    joined = sorted({tuple(np.flatnonzero(bits == each).tolist()) for each in bits if each})
    return variant_puzzle(
        base,
        VariantRules(rules, prices, f" bandaged {joined}", permutations, conditions, stickers_in),
        patterns,
        is_scramble=_is_scramble,
        scramble_start=tuple(SOLVED.tolist()),
        check_whole=partial(_check_whole, blocks, goal),
    )


def _patterns(rules: MaskRules, shares_tables: bool) -> tuple[Problem, Array, Array]:
    return problem_of(rules, shares_tables), np.arange(STICKERS), as_array(rules.masks[0].example)[:STICKERS]


def _read_blocks(bandage: str | Iterable[str]) -> dict[str, list[int]]:
    text = bandage if isinstance(bandage, str) else ",".join(map(str, bandage))
    blocks = {}
    for block in re.findall(r"[^\s,;]+", re.sub(r"\s*\+\s*", "+", text.upper())) or [""]:
        names = block.split("+")
        axes = [[FACES.find(letter) % 3 for letter in name] for name in names]
        if (
            len(names) < 2
            or set(block) - {*FACES, "+"}
            or not all(0 < len(set(each)) == len(each) for each in axes)
        ):
            raise OptionError(
                f"Cannot read {excerpt(block)} in {option('bandage')}. Join two or more pieces, each named by "
                "its faces, "
                "as in UF+UFR, R+FR."
            )
        blocks[block] = [sticker for name in names for sticker in stickers_of(name)]
    return blocks


def _is_scramble(position: object) -> bool:
    return (
        isinstance(position, str)
        and not position.lstrip().startswith("{")
        and written_state(position) is None
    )


def _check_whole(blocks: dict[str, Array], goal: Array, position: Position) -> None:
    """A block can only have turned as one."""
    places, homes = np.argsort(stickers_in(np.array(position))), np.argsort(goal)
    for name, stickers in blocks.items():
        if not (rotations()[:, homes[stickers]] == places[stickers]).all(axis=1).any():
            raise PositionError(
                f"The pieces of {name} are not joined in this cube. Check it, and {option('bandage')}."
            )
