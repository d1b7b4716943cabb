"""Permutations as arrays of indices: `row[permutation]` is the row after it."""

import math

import numpy as np

from fewest.model.arrays import Array


def power(permutation: Array, exponent: int) -> Array:
    result, square = np.arange(len(permutation)), permutation if exponent >= 0 else np.argsort(permutation)
    for bit in reversed(f"{abs(exponent):b}"):
        result, square = result[square] if bit == "1" else result, square[square]
    return result


def orbits_of(permutations: Array) -> Array:
    """For each point, the lowest that the rows can take it to."""
    lowest = np.arange(permutations.shape[1])
    while ((lower := np.vstack([lowest, lowest[permutations]]).min(axis=0)) != lowest).any():
        lowest = lower[lower]
    return lowest


def cycle_lengths(permutation: Array) -> tuple[int, ...]:
    return tuple(sorted(np.unique(orbits_of(permutation[None]), return_counts=True)[1].tolist()))


def is_odd(permutation: list[int]) -> bool:
    """Sorts a copy by swaps, and counts them."""
    places, odd = list(permutation), False
    for place in range(len(places)):
        while (home := places[place]) != place:
            places[place], places[home], odd = places[home], home, not odd
    return odd


def order_of(permutation: Array) -> int:
    return math.lcm(*cycle_lengths(permutation))


def carry_over(
    moves: list[list[int]], images: list[list[int]], point: int, image: int
) -> dict[int, int] | None:
    """The map of a point's orbit that takes it to `image` and turns each move into its image, if there is one."""
    found, waiting = {point: image}, [point]
    for known in waiting:
        for move, other in zip(moves, images, strict=True):
            if move[known] not in found:
                found[move[known]] = other[found[known]]
                waiting.append(move[known])
            elif found[move[known]] != other[found[known]]:
                return None
    return found if len(set(found.values())) == len(found) else None


def generators_among(moves: Array) -> list[int]:
    """The moves, less those that follow from doing an earlier one several times or backward."""
    chosen, implied = [], set()
    for number, move in enumerate(moves):
        if move.tobytes() not in implied:
            chosen.append(number)
            repeated = np.argsort(move)
            for _ in range(len(moves) + 2):
                implied.add(repeated.tobytes())
                repeated = repeated[move]
    return chosen
