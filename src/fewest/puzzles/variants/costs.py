"""The option `costs`."""

import re
from collections.abc import Mapping, Sequence

from fewest.groups.permutations import order_of, power
from fewest.model.arrays import Array
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import option
from fewest.puzzles.sequences import PRIMES

HIGHEST_COST = 100_000
HIGHEST_FOR_IDA = 100
"""With a dearer move, or one that is free, the search remembers its states instead."""


def costs_as_text(costs: object) -> str:
    if isinstance(costs, Mapping):
        return ",".join(f"{name}={cost}" for name, cost in costs.items())
    return "" if costs is None else str(costs)


def read_costs(costs: object, example: str) -> dict[str, int]:
    text, named = re.sub(r"\s*=\s*", "=", costs_as_text(costs).translate(PRIMES)), dict[str, int]()
    for part in re.findall(r"[^\s,;]+", text) or [""]:
        name, _, cost = part.rpartition("=")
        if not name or name in named:
            raise OptionError(
                f"Cannot use {excerpt(part)} in {option('costs')}. Name each move once, as in {example}."
            )
        try:
            named[name] = whole_cost(float(cost), excerpt(name))
        except ValueError as error:
            raise OptionError(
                str(error)
                if isinstance(error, OptionError)
                else f"{excerpt(part)} gives no number. Write it like {example}."
            ) from None
    return named


def whole_cost(cost: float, owner: str) -> int:
    if not 0 <= cost <= HIGHEST_COST:
        raise OptionError(f"The cost of {owner} is {cost:g}. Give one from 0 to {HIGHEST_COST:,}.")
    if cost != int(cost):
        raise OptionError(
            f"The cost of {owner} is {cost:g}. Scale all the costs, so that they are whole numbers."
        )
    return int(cost)


def costs_of_moves(costs: object, names: Sequence[str], permutations: Array) -> tuple[int, ...]:
    """A bare name covers its powers, unless one of those is named too."""
    named, covered = read_costs(costs, f"{names[0]}=2"), dict[str, int]()
    for name, cost in named.items():
        if name not in names:
            raise OptionError(
                f"{option('costs')} names {excerpt(name)}, which is none of the moves: {' '.join(names[:60])}."
            )
        move = permutations[names.index(name)]
        for other, permutation in zip(names, permutations, strict=True):
            amount = re.fullmatch(rf"(-?)\(?{re.escape(name)}\)?([0-9]{{0,4}})('?)", other)
            times = amount and int(amount[2] or 1) * (-1 if amount[1] or amount[3] else 1)
            if times and (power(move, times % order_of(move)) == permutation).all():
                covered[other] = cost
    return tuple((covered | named).get(name, 1) for name in names)
