"""The moves that a solution may have: the chosen generators alone, with their inverses, or with all their powers."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from fewest.groups.permutations import order_of, power
from fewest.model.arrays import END, Path
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves, as_text
from fewest.model.option_names import option
from fewest.puzzles.permutation.definition import Definition, Permutation
from fewest.puzzles.sequences import Turn, check_length
from fewest.puzzles.twisty import AS_GIVEN, HALF_TURN, QUARTER_TURN


def list_moves(
    definition: Definition, chosen: str | Iterable[str] | None, metric: str
) -> dict[Permutation, str]:
    """Each move once, with its name. A move's powers stand together."""
    all_powers = metric == HALF_TURN
    turns = (
        [(name, 1) for name in definition.generators]
        if chosen is None
        else _read(definition, chosen, metric != QUARTER_TURN)
    )
    own_names = {definition.named[name]: name for name, amount in reversed(turns) if amount == 1}
    moves: dict[Permutation, str] = {}
    for name, amount in turns:
        generator = np.array(definition.named[name])
        order = order_of(generator)
        for times in range(1, min(order, END + 2)) if all_powers else (1,) if metric == AS_GIVEN else (1, -1):
            exponent = times * amount % order
            if exponent:
                permutation = tuple(power(generator, exponent).tolist())
                spelled = _spell(definition, name, exponent if 2 * exponent <= order else exponent - order)
                moves.setdefault(permutation, own_names.get(permutation, spelled))
        if len(moves) >= END:
            raise OptionError(
                f"With their {'powers' if all_powers else 'inverses'}, there are over {END - 1} moves. "
                f"Choose some with the option {option('moves')}"
                + f", or give {option('metric', 'quarter-turn')}" * all_powers
                + "."
            )
    if not moves:
        raise OptionError("None of the moves changes anything. Allow one that does.")
    return moves


def _read(definition: Definition, chosen: str | Iterable[str], all_powers: bool) -> list[Turn]:
    try:
        turns = definition.syntax.turns(re.sub(r"^\s*<(.*)>\s*$", r"\1", as_text(chosen)))
    except PositionError as error:
        raise OptionError(f"The option {option('moves')} cannot be read: {error}") from None
    for name, amount in turns:
        if definition.rotations and name not in definition.generators and not _is_layer(definition, name):
            raise OptionError(
                f"The option {option('moves')} cannot take {excerpt(name)}. "
                f"Choose from {', '.join(definition.generators)}."
            )
        if abs(amount) != 1 and not all_powers:
            raise OptionError(
                f"In this metric the option {option('moves')} cannot take {name}{abs(amount)}. Name single turns."
            )
    return turns


def _is_layer(definition: Definition, name: str) -> bool:
    return bool(definition.anchor) and definition.named[name] not in definition.rotations


def _spell(definition: Definition, name: str, amount: int) -> str:
    if definition.is_kaggle and amount == -1 and f"-{name}" in definition.named:
        return f"-{name}"
    suffix = f"{abs(amount)}" * (abs(amount) > 1) + "'" * (amount < 0)
    reads_back = not suffix[:1].isdigit() or not name[-1].isdigit()
    if suffix and (
        not reads_back
        or name.endswith("'")
        or {name + suffix, name + suffix.rstrip("'")} & (definition.named.keys() - {name})
    ):
        return f"({name}){suffix}"
    return name + suffix


def read_moves(definition: Definition, moves: Sequence[Permutation], text: str) -> WrittenMoves:
    """Where a puzzle is solved however it is held, a move may be one of `moves` together with a rotation."""
    held = tuple(range(definition.points))
    known: dict[Permutation, Path] = {move: (number,) for number, move in enumerate(moves)}
    known[held] = ()
    read = cache(partial(_read_move, definition, moves, known))  # A long text has few different moves.
    words, paths, made = list[str](), list[Path](), 0
    for name, amount in definition.syntax.turns(text):
        word, path, held = read(name, amount, held)
        if path is None:
            return WrittenMoves(words, paths, word, "It is not among the moves that are allowed.")
        made += len(path)
        check_length(made)
        words.append(word)
        paths.append(path)
    return WrittenMoves(words, paths)


def _read_move(
    definition: Definition,
    moves: Sequence[Permutation],
    known: Mapping[Permutation, Path],
    name: str,
    amount: int,
    held: Permutation,
) -> tuple[str, Path | None, Permutation]:
    """The move's spelling, the allowed moves that make it if there are any, and how the puzzle is `held` after it."""
    word, turn, before = _spell(definition, name, amount), np.array(definition.named[name]), np.array(held)
    order = order_of(turn)
    amount = (amount + order // 2) % order - order // 2
    as_one_or_by_steps = ((amount, 1), (1 if amount > 0 else -1, abs(amount)))
    rotations = definition.rotations or [tuple(range(definition.points))]
    for (step, times), rotation in itertools.product(as_one_or_by_steps, rotations):
        path = known.get(tuple(before[power(turn, step)][np.argsort(rotation)].tolist()))
        if path is not None:
            check_length(len(path) * times)
            after = before[power(turn, amount)]
            for move in path:
                after = power(np.array(moves[move]), -times)[after]
            return word, path * times, tuple(after.tolist())
    return word, None, held
