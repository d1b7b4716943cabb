"""A view of a puzzle that sees only some kinds of piece, and numbers the ways in which those can lie.

The number has a digit for each kind, the first the highest. A lone piece's digit is its place among the
slots that are still free, with its twist. That of identical pieces is the rank of their set of slots, with
their twists in the order of the slots.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import xxhash

from fewest.model.arrays import Array
from fewest.model.space import Kind

POINTS = 256
SLOT_BITS = 6
NO_BIT = 63
"""One word tells which slots are taken. A family that finds no room in it counts every slot as free."""

SOURCE, SKIP, WEIGHT, TWISTS, COUNT, FAMILY, POWER, STEP = range(8)
"""The fields of a step, and their number."""


class Ranking(NamedTuple):
    """Projections as compiled code reads them. A *step* follows one piece."""

    spans: Array  # By projection: its first step, the first of its identical pieces, and its end.
    steps: Array
    codes: Array  # By step and point: the slot's bit | what the piece adds to the number.
    points: Array  # By step and slot * twists + twist.
    binomials: Array


class Projection:
    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.kinds = sorted(kinds, key=lambda kind: (len(kind.homes) > 1, kind.family))
        self.homes = [home for kind in self.kinds for home in kind.homes]
        self._first_bits: dict[int, int] = {}
        bits = 0
        for family, slots in sorted({(kind.family, kind.slots) for kind in self.kinds}):
            if bits + slots <= NO_BIT:
                self._first_bits[family], bits = bits, bits + slots

    @cached_property
    def radices(self) -> list[int]:
        radices, taken = [], dict.fromkeys(self._first_bits, 0)
        for kind in self.kinds:
            count, free = len(kind.homes), kind.slots - taken.get(kind.family, 0)
            if kind.family in taken:
                taken[kind.family] += count
            # Sets of slots cannot be ranked without their bits, so such a projection is too large to use.
            ways = math.comb(free, count) if kind.family in taken or count == 1 else 2**64
            radices.append(ways * kind.twists**count)
        return radices

    @property
    def size(self) -> int:
        return math.prod(self.radices)

    def digest(self, inverses: Array, *goals: Array | None) -> str:
        """Equal only for equal tables of distances. `goals` are whatever tells the goal, if the homes do not."""
        parts = [(kind.family, kind.homes, kind.digits.tolist(), kind.twists) for kind in self.kinds]
        moves = sorted(inverses[0].tolist()) if len(inverses) == 1 else inverses.tolist()
        given = [each.tolist() for each in goals if each is not None]
        return xxhash.xxh3_128_hexdigest(repr((moves, parts, *given)).encode())

    def ranking(self, renaming: Array | None = None) -> Ranking:
        """It reads a row of the followed points; or with `renaming` a whole placement, whose image it ranks.

        A renaming may give one name to several points that are always alike, and -1 to any that is never followed.
        """
        steps = np.zeros((len(self.homes), STEP), np.int64)
        codes, points = np.zeros((len(steps), POINTS), np.int64), np.zeros((len(steps), POINTS), np.uint8)
        names = self.homes if renaming is None else renaming.tolist()
        steps[:, SOURCE] = list(map(names.index, self.homes))
        step, weight = 0, self.size
        for kind, radix in zip(self.kinds, self.radices, strict=True):
            weight //= radix
            count, digits = len(kind.homes), np.maximum(kind.digits, 0)
            first = self._first_bits.get(kind.family)
            bits, family = (
                (NO_BIT, 0)
                if first is None
                else (first + digits // kind.twists, (1 << kind.slots) - 1 << first)
            )
            skip = 0 if first is None else kind.twists * weight
            # The kernel takes off for every taken bit below, those of earlier families too.
            earlier = sum(
                each.family < kind.family and each.family in self._first_bits for each in self.kinds[:step]
            )
            values = digits * weight + earlier * skip if count == 1 else digits % kind.twists
            code, own = values << SLOT_BITS | bits, slice(step, step + count)
            code = code if renaming is None else code[renaming]
            codes[own, : len(code)] = code
            points[own, kind.digits[kind.digits >= 0]] = np.flatnonzero(kind.digits >= 0)
            steps[own, SKIP : FAMILY + 1] = skip, weight, kind.twists, count, family
            steps[own, POWER] = kind.twists ** np.arange(count)
            step += count
        lone = sum(len(kind.homes) == 1 for kind in self.kinds)
        return Ranking(np.array([0, lone, step]), steps.ravel(), codes.ravel(), points.ravel(), _BINOMIALS)


def working_bytes(entries: int) -> int:
    """What building a table may take beside the table."""
    return max(entries // 8, min(8 * entries, 16_000_000))


def join_rankings(rankings: Sequence[Ranking]) -> Ranking:
    rankings = rankings or [Projection([]).ranking()]
    spans, steps, codes, points, _ = map(np.concatenate, zip(*rankings, strict=True))
    starts = np.cumsum([0, *(each.spans[2] for each in rankings[:-1])])
    return Ranking(spans + np.repeat(starts, 3), steps, codes, points, _BINOMIALS)


_BINOMIALS = np.array([math.comb(n, k) for n in range(64) for k in range(64)], np.int64)
