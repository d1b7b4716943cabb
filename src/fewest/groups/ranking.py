"""From where some pieces lie to their number in a projection, and back."""

from typing import Any

from fewest.compiled.intrinsics import lowest_bit, popcount, raw
from fewest.compiled.policy import inline
from fewest.groups.projection import (
    COUNT,
    FAMILY,
    POINTS,
    POWER,
    SKIP,
    SLOT_BITS,
    SOURCE,
    STEP,
    TWISTS,
    WEIGHT,
    Ranking,
)
from fewest.model.arrays import Array

SLOT = (1 << SLOT_BITS) - 1


@inline
def _code(ranking: Ranking, step: int, first: Any, first_at: int, second: Any, second_at: int) -> int:
    point = second[second_at + first[first_at + raw(ranking.steps)[step * STEP + SOURCE]]]
    return raw(ranking.codes)[step * POINTS + point]


@inline
def rank(ranking: Ranking, projection: int, first: Any, first_at: int, second: Any, second_at: int) -> int:
    """The number of the placement that two maps of bytes make, one after the other."""
    spans, steps = raw(ranking.spans), raw(ranking.steps)
    step, alike, end = spans[3 * projection], spans[3 * projection + 1], spans[3 * projection + 2]
    number = taken = 0
    while step < alike:
        code = _code(ranking, step, first, first_at, second, second_at)
        bit = 1 << (code & SLOT)
        number += (code >> SLOT_BITS) - popcount(taken & bit - 1) * steps[step * STEP + SKIP]
        taken |= bit
        step += 1
    while step < end:
        count, twists = steps[step * STEP + COUNT], steps[step * STEP + TWISTS]
        free = steps[step * STEP + FAMILY] & ~taken
        slots = digit = 0
        for piece in range(step, step + count):
            slots |= 1 << (_code(ranking, piece, first, first_at, second, second_at) & SLOT)
        taken |= slots
        twisting, scale = 0, 1
        if twists > 1:
            for piece in range(step, step + count):
                code = _code(ranking, piece, first, first_at, second, second_at)
                lower = popcount(slots & (1 << (code & SLOT)) - 1)
                twisting += (code >> SLOT_BITS) * steps[(step + lower) * STEP + POWER]
            scale = steps[(step + count - 1) * STEP + POWER] * twists
        # Pieces that fill all free slots have no choice.
        for place in range(1, count + 1 if free != slots else 0):
            digit += raw(ranking.binomials)[popcount(free & (slots & -slots) - 1) * 64 + place]
            slots &= slots - 1
        number += (digit * scale + twisting) * steps[step * STEP + WEIGHT]
        step += count
    return number


@inline
def _free_bit(free: int, place: int) -> int:
    for _ in range(place):
        free &= free - 1
    return lowest_bit(free)


@inline
def _split(number: int, divisor: int) -> tuple[int, int]:
    """`divmod` by way of floats, which is exact below 2**53 and several times quicker."""
    quotient = int(number / divisor)
    return quotient, number - quotient * divisor


@inline
def unrank(ranking: Ranking, number: int, row: Array) -> None:
    """Write the followed points of the first projection."""
    steps, points, binomials = raw(ranking.steps), raw(ranking.points), raw(ranking.binomials)
    step = taken = 0
    while step < ranking.spans[2]:
        count, twists = steps[step * STEP + COUNT], steps[step * STEP + TWISTS]
        family = steps[step * STEP + FAMILY]
        digit, number = _split(number, steps[step * STEP + WEIGHT])
        free = family & ~taken
        for piece in range(count):
            digit, row[step + piece] = _split(digit, twists) if twists > 1 else (digit, 0)
        for piece in range(count - 1, -1, -1):
            place = digit
            if piece:
                place = piece
                while binomials[(place + 1) * 64 + piece + 1] <= digit:
                    place += 1
                digit -= binomials[place * 64 + piece + 1]
            if family:
                bit = _free_bit(free, place)
                taken |= 1 << bit
                place = bit - lowest_bit(family)
            row[step + piece] = points[step * POINTS + place * twists + row[step + piece]]
        step += count
