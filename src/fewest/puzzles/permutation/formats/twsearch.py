"""The `.tws` files of twsearch: definitions, and blocks of scrambles."""

from collections.abc import Iterable, Sequence

from fewest.model.errors import DefinitionError, excerpt
from fewest.puzzles.permutation.definition import (
    IGNORED,
    ROTATION,
    Change,
    Definition,
    Orbit,
    Permutation,
    Piece,
    check_size,
)

KEYWORDS = (
    "Name",
    "Set",
    "Solved",
    "StartState",
    "Move",
    "MoveTransformation",
    "MoveAlias",
    "MoveSequence",
    "Illegal",
    "Block",
)

Body = dict[str, tuple[list[int | None], list[int | None]]]
"""By set: its numbers counted from 0, and its orientations. None stands for `?`."""


class _Lines:
    def __init__(self, text: str) -> None:
        numbered = (
            (number, line.partition("#")[0].split()) for number, line in enumerate(text.splitlines(), 1)
        )
        self._rest = [(number, words) for number, words in numbered if words][::-1]
        self.number = 0

    def __bool__(self) -> bool:
        return bool(self._rest)

    def take(self) -> list[str]:
        if not self._rest:
            raise DefinitionError("The text stops inside a block. Close it with End.")
        self.number, words = self._rest.pop()
        return words

    def body(self, orbits: Sequence[Orbit], first: int) -> Body:
        by_name, body = {orbit.name: orbit for orbit in orbits}, Body()
        while (words := self.take()) != ["End"]:
            if len(words) > 1 or words[0] not in by_name or words[0] in body:
                raise DefinitionError(
                    f"Expected End, or a set that this block has not named, but found {excerpt(' '.join(words))}."
                )
            size, ways = len(by_name[words[0]].solved), by_name[words[0]].orientations
            numbers = [
                None if word == IGNORED else _number(word, first, 10**6) - first for word in self._row(size)
            ]
            has_twists = self._rest and self._rest[-1][1][0] not in (*by_name, "End")
            twists = [
                None if word == IGNORED else _number(word, 0, ways - 1)
                for word in (self._row(size) if has_twists else "0" * size)
            ]
            body[words[0]] = numbers, twists
        return body

    def block(self) -> tuple[tuple[str, str], ...]:
        """As ksolve has it: the name of a set on one line, and some of its pieces on the next."""
        pieces = []
        while (words := self.take()) != ["End"]:
            pieces += [(words[0], str(_number(word, 1, 10**6))) for word in words[1:] or self.take()]
        return tuple(pieces)

    def _row(self, size: int) -> list[str]:
        words = self.take()
        if len(words) != size:
            raise DefinitionError(f"Expected {size} numbers on the line, but found {len(words)}.")
        return words


def read_twsearch(text: str, name: str) -> Definition:
    lines, orbits = _Lines(text), list[Orbit]()
    moves: dict[str, Permutation] = {}
    derived: dict[str, str] = {}
    aliases, illegal, blocks = [], list[tuple[str, int, str]](), []
    try:
        while lines:
            match lines.take():
                case ["Name", *_]:
                    pass
                case ["Set", orbit, size, *more] if (
                    len(more) <= 1 and not moves and orbit not in (each.name for each in orbits)
                ):
                    ways = more[0] if more else "1"
                    check_size(_number(size, 1, 10**6) * _number(ways, 1, 10**6) + len(orbits))
                    orbits.append(Orbit(orbit, int(ways), tuple(Piece(str(n + 1)) for n in range(int(size)))))
                case [("Solved" | "StartState") as keyword]:
                    state = _state(lines.body(orbits, first=int(keyword == "Solved")), orbits)
                    orbits = [
                        each._replace(solved=tuple(pieces))
                        for each, pieces in zip(orbits, state, strict=True)
                    ]
                case [("Move" | "MoveTransformation") as keyword, move] if move not in moves:
                    changes = _changes(
                        lines.body(orbits, first=int(keyword == "Move")), by_source=keyword == "Move"
                    )
                    moves[move] = Definition(name, tuple(orbits)).permutation_of(move, changes)
                case [("MoveAlias" | "MoveSequence") as keyword, move, *parts] if (
                    parts and move not in derived
                ):
                    derived[move] = " ".join(parts)
                    aliases += [move] * (keyword == "MoveAlias")
                case ["Illegal", orbit, slot, *labels] if labels:
                    illegal += [
                        (orbit, _number(slot, 1, 10**6) - 1, str(_number(each, 1, 10**6))) for each in labels
                    ]
                    Definition(name, tuple(orbits), illegal=tuple(illegal[-len(labels) :]))
                case ["Block"]:
                    blocks.append(lines.block())
                    Definition(name, tuple(orbits), blocks=(blocks[-1],))
                case words:
                    raise DefinitionError(_explain(words))
    except DefinitionError as error:
        raise DefinitionError(f"Line {lines.number}: {error}") from None
    rotations = filter(ROTATION.fullmatch, [*moves, *derived])
    return Definition(name, tuple(orbits), illegal=tuple(illegal), blocks=tuple(blocks)).with_moves(
        moves, derived, aliases, rotations
    )


def read_scramble_block(text: str, orbits: Sequence[Orbit]) -> list[list[Piece]] | str:
    """A state, or the moves of a `ScrambleAlg`."""
    lines = _Lines(text)
    keyword, *rest = lines.take()
    if keyword != "ScrambleAlg":
        return _state(lines.body(orbits, first=int(keyword == "Scramble")), orbits)
    words = rest[1:]
    while words[-1:] != ["End"]:
        words += lines.take()
    return " ".join(words[:-1]) or "()"


def _explain(words: list[str]) -> str:
    if words[0] in KEYWORDS:
        return (
            f"{excerpt(' '.join(words))} repeats a name, is out of order, or has the wrong number of words."
        )
    return f"{excerpt(words[0])} is no keyword. Use {', '.join(KEYWORDS)}, with these capitals."


def _number(word: str, least: int, most: int) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 9 and least <= int(word) <= most):
        raise DefinitionError(
            f"Expected a number from {least}{f' to {most}' * (most < 10**6)}, but found {excerpt(word)}."
        )
    return int(word)


def _state(body: Body, orbits: Iterable[Orbit]) -> list[list[Piece]]:
    """Labels count from 1, however the block counts."""
    return [
        [
            Piece(IGNORED, 0, 1) if number is None else Piece(str(number + 1), twist or 0, int(twist is None))
            for number, twist in zip(*body[orbit.name], strict=True)
        ]
        if orbit.name in body
        else list(orbit.solved)
        for orbit in orbits
    ]


def _changes(body: Body, by_source: bool) -> dict[str, Change]:
    changes = {}
    for orbit, rows in body.items():
        if any(None in row for row in rows):
            raise DefinitionError("A move cannot have ? for a piece or an orientation. Put it in Solved.")
        sources, twists = ([each or 0 for each in row] for row in rows)
        changes[orbit] = Change(
            sources, [twists[source % len(twists)] for source in sources] if by_source else twists
        )
    return changes
