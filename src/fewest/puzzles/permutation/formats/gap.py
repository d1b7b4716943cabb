"""Generators as cycles of stickers, in the syntax of GAP. The text is matched, and never run."""

import re

from fewest.groups.permutations import carry_over
from fewest.model.errors import DefinitionError, excerpt
from fewest.puzzles.permutation.definition import ROTATION, Definition, Orbit, Piece, check_size

_NUMBERS = r"[0-9]{1,9}(?:,[0-9]{1,9})*"
_CYCLES = re.compile(rf"(?:\((?:{_NUMBERS})?\))+")
_SETS = re.compile(rf"\[(?:\[{_NUMBERS}\],?)*\]")
_LIST = re.compile(r"(?:Group\(\[?|\[)(.*?)(?:\]?\)|\])")
_ITEM = re.compile(r"(?:\([^()]*\))+|[^,]+")


def read_gap(text: str, name: str) -> Definition:
    cycles: dict[str, list[list[int]]] = {}
    identical: list[list[int]] = []
    listed: list[str] = []
    text = re.sub(r"#.*|\\\n", "", text)  # GAP breaks a long line with a backslash, even inside a number.
    for statement in filter(None, re.sub(r"\s", "", re.sub(r"(?<=[0-9])\s+(?=[0-9])", ",", text)).split(";")):
        target, _, value = statement.partition(":=")
        if target == "ip" and _SETS.fullmatch(value):
            identical = _rows(value)
        elif _CYCLES.fullmatch(value) and target not in cycles:
            cycles[target] = _rows(value)
        elif not listed and (items := _LIST.fullmatch(value)):
            for number, item in enumerate(_ITEM.findall(items[1]), 1):
                listed.append(f"g{number}" if _CYCLES.fullmatch(item) else item)
                cycles |= {listed[-1]: _rows(item)} if _CYCLES.fullmatch(item) else {}
        else:
            raise DefinitionError(
                f"Cannot use {excerpt(statement, 60)}. Give each move once, as in R:=(1,2,3)(4,5); "
                "beside those, only one list of generators and ip are read."
            )
    for unknown in set(listed) - cycles.keys():
        raise DefinitionError(f"The generator {excerpt(unknown)} is not defined. Give its cycles.")
    degree = max((max(row) for rows in (identical, *cycles.values()) for row in rows), default=0)
    check_size(degree)
    # PuzzleGeometry puts M_ before every name, once or twice.
    short = {move: re.sub(r"^(M_)+(?=.)", "", move) for move in cycles}
    short = short if len(set(short.values())) == len(short) else {move: move for move in cycles}
    moves = {short[move]: _permutation(move, rows, degree) for move, rows in cycles.items()}
    unused = [new for old, new in short.items() if listed and old not in listed]
    rotations = [new for old, new in short.items() if new != old and ROTATION.fullmatch(new)]
    labels = _labels(identical, list(moves.values()), degree)
    bare = Definition(name, (Orbit("stickers", 1, tuple(Piece(str(label)) for label in labels)),))
    return bare.with_moves(
        {move: tuple(permutation) for move, permutation in moves.items()}, unused=unused, rotations=rotations
    )


def _rows(text: str) -> list[list[int]]:
    return [list(map(int, row.split(","))) for row in re.findall(_NUMBERS, text)]


def _check_once(owner: str, rows: list[list[int]]) -> None:
    stickers = [sticker for row in rows for sticker in row]
    if 0 in stickers or len(set(stickers)) < len(stickers):
        raise DefinitionError(
            f"{excerpt(owner)} has a sticker twice, or a 0. Number them from 1, and name each once."
        )


def _permutation(move: str, cycles: list[list[int]], degree: int) -> list[int]:
    """In GAP, (a,b,c) sends the sticker at a to b."""
    _check_once(move, cycles)
    permutation = list(range(degree))
    for cycle in cycles:
        for place, sticker in enumerate(cycle):
            permutation[sticker - 1] = cycle[place - 1] - 1
    return permutation


def _labels(identical: list[list[int]], moves: list[list[int]], degree: int) -> list[int]:
    """`ip` names a piece by its first sticker. Those after it belong to it as long as they move with it."""
    _check_once("ip", identical)
    like = {sticker: min(row) for row in identical for sticker in row}
    labels, first = [], 0
    for sticker in range(1, degree + 1):
        if sticker in like:
            first = sticker
        elif first and not carry_over(moves, moves, first - 1, sticker - 1):
            first = 0
        labels.append(like[first] + sticker - first if first else sticker)
    return labels
