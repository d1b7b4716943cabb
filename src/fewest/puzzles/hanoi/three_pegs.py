"""With three pegs a formula gives the distance (Hinz, 1989).

Only the largest disc that is not at home matters, and those below it in size. It moves once, while all the smaller ones
wait on the third peg; or twice, by way of the third peg.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fewest.model.arrays import Path, Position
from fewest.puzzles.hanoi.rules import HanoiRules

Pairs = list[tuple[int, int]]


def distance(goal: Position, position: Sequence[int]) -> int:
    return min(_lengths(goal, position))


@dataclass(frozen=True)
class ThreePegSolver:
    rules: HanoiRules

    def improve(self, position: Position) -> Iterator[Path | None]:
        goal, pairs = self.rules.goal, Pairs()
        if position != goal:
            disc, (once, twice) = _largest_away(goal, position), _lengths(goal, position)
            source, target = position[disc], goal[disc]
            third = 3 - source - target
            first, last = (third, third) if once <= twice else (target, source)
            middle = (
                [(source, target)]
                if once <= twice
                else [(source, third), *_tower(disc, target, source), (third, target)]
            )
            pairs = (
                _gather(position[:disc], first)
                + middle
                + [pair[::-1] for pair in reversed(_gather(goal[:disc], last))]
            )
        numbers = {pair: move for move, pair in enumerate(self.rules.pairs)}
        yield tuple(map(numbers.__getitem__, pairs))


def _largest_away(goal: Position, position: Sequence[int]) -> int:
    return max((disc for disc, peg in enumerate(goal) if position[disc] != peg), default=-1)


def _lengths(goal: Position, position: Sequence[int]) -> tuple[int, int]:
    if (disc := _largest_away(goal, position)) < 0:
        return 0, 0
    source, target = position[disc], goal[disc]

    def gathering(pegs: Sequence[int], onto: int) -> int:
        return sum(1 << each for each, _, _ in _gathered(pegs[:disc], onto))

    once = gathering(position, 3 - source - target) + 1 + gathering(goal, 3 - source - target)
    return once, gathering(position, target) + (1 << disc) + 1 + gathering(goal, source)


def _gathered(pegs: Sequence[int], onto: int) -> Iterator[tuple[int, int, int]]:
    """To stack all discs on one peg: each that must move before the smaller ones follow it, the largest first."""
    for disc in reversed(range(len(pegs))):
        if pegs[disc] != onto:
            yield disc, pegs[disc], onto
            onto = 3 - pegs[disc] - onto


def _gather(pegs: Sequence[int], onto: int) -> Pairs:
    steps = reversed(list(_gathered(pegs, onto)))
    return [
        pair
        for disc, source, target in steps
        for pair in [(source, target), *_tower(disc, 3 - source - target, target)]
    ]


def _tower(discs: int, source: int, target: int) -> Pairs:
    third = 3 - source - target
    return (
        [*_tower(discs - 1, source, third), (source, target), *_tower(discs - 1, third, target)]
        if discs
        else []
    )
