"""Move sequences as cubers write them, with repeats, commutators and conjugates."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Generic, TypeVar

import numpy as np

from fewest.groups.membership import Element, as_element, inverse
from fewest.model.arrays import Array
from fewest.model.errors import PositionError, excerpt
from fewest.model.option_names import option

DEEPEST_NESTING = 100
LONGEST_TEXT = 1_000_000
MOST_LISTED = 1_000_000
PRIMES = str.maketrans(dict.fromkeys("\u2019\u2018\u02bc\u00b4\u2032`", "'"))

MOVE_COUNT = (
    r"(?i:[(\[]\s*([0-9]{1,4} ?(?:[fqhs]\*?|[hqsfe]tm|moves?)?)"
    r"(?:, ?[0-9]{1,4} ?[a-z*]{0,5}){0,3}\s*[)\]]\s*$)"
)
"""Solvers end a sequence with its length, as in (21f) or [21]."""

_REPEAT = re.compile(r"(?:\s*[*\u00d7](?=\s*[0-9])\s*)?([0-9]{0,18})('?)")
_REPEAT_OR_ROTATION = re.compile(r"x[0-9]+| +x(?:[3-9]|[0-9]{2})[0-9]*")
_MINUS_FOR_PRIME = re.compile(r"(?<=[A-Za-z0-9])-(?=[\s,)\]]|$)")
_BRACKETED_FACE = re.compile(r"\[([rufldbRUFLDB])([0-9]?'?)\]")
_ROTATIONS = {"r": "(x{})", "u": "(y{})", "f": "(z{})", "l": "((x{})')", "d": "((y{})')", "b": "((z{})')"}
_BARE_CONJUGATE = re.compile(r"([^\[\]:,]++):\s*+(\[.*\][0-9]*'?)\s*", re.DOTALL)
_GAP = re.compile(r"[\s.\ufeff]*+")
_LIST_GAP = re.compile(r"[\s.,;\ufeff]*+")

Meaning = TypeVar("Meaning")
Turn = tuple[str, int]
"""A move's name, and how many times it is made."""


def without_comments(text: str) -> str:
    return re.sub(r"(?://|#).*", "", text)


@dataclass(frozen=True)
class MoveSyntax:
    move: re.Pattern[str]  # Its groups are the name, the amount and the prime.
    advice: str

    @cached_property
    def after_a_gap(self) -> list[re.Pattern[str]]:
        """A move with what may part it from the last: outside square brackets, and inside."""
        return [re.compile(gap.pattern + self.move.pattern) for gap in (_LIST_GAP, _GAP)]

    def in_plain_spelling(self, text: str) -> str:
        """Without comments or a count of the moves, and with other ways to write a move or a conjugate replaced."""
        text = re.sub(r"'([0-9])", r"\1'", without_comments(text).translate(PRIMES))
        count = re.compile(MOVE_COUNT).search(text, max(len(text.rstrip()) - 60, 1))
        if count and not self.move.match(count[1]):
            text = text[: count.start()]
        if "-" in text and "-" not in self.move.pattern.replace("0-9", ""):
            text = _MINUS_FOR_PRIME.sub("'", text)
        if "[" in text and all(map(self.move.fullmatch, "RUFxyz")):
            text = _BRACKETED_FACE.sub(_as_rotation, text)
        # One word of several moves before a colon is more likely the name of a case, such as Ub.
        if (
            ":" in text
            and (parts := _BARE_CONJUGATE.fullmatch(text))
            and all(map(self.move.fullmatch, parts[1].split()))
        ):
            text = f"[{parts[1]}: {parts[2]}]"
        return text

    def product(self, text: str, turn: Callable[[str, int], Array], points: int) -> Array:
        """The permutation that the moves make. It is worked out as they are read, so a repeat costs nothing."""

        # As such elements, permutations of few points multiply several times more quickly than in NumPy.
        unmoved, as_table = as_element(range(points)), cache(lambda *made: as_element(turn(*made).tolist()))

        def repeat(table: Element, times: int) -> Element:
            result, square = unmoved, table if times > 0 else inverse(table)
            for bit in reversed(f"{abs(times):b}"):
                result, square = square.translate(result) if bit == "1" else result, square.translate(square)
            return result

        reader = _Reader[Element](self, text, as_table, lambda: unmoved, lambda a, b: b.translate(a), repeat)
        return np.array(list(reader.whole()[:points]))

    def turns(self, text: str) -> list[Turn]:
        return _Reader[list[Turn]](self, text, lambda *turn: [turn], list, _extend, _repeat).whole()


def _as_rotation(match: re.Match[str]) -> str:
    face, amount = match.groups()
    if face.isupper():
        raise PositionError(
            f"{match[0]} could be a rotation of the whole puzzle or a turn of one face. "
            f"Write [{face.lower()}{amount}] for the rotation, or {face}{amount} for the turn."
        )
    return _ROTATIONS[face].format(amount)


def _extend(turns: list[Turn], more: list[Turn]) -> list[Turn]:
    check_length(len(turns) + len(more))
    turns += more
    return turns


def _repeat(turns: list[Turn], times: int) -> list[Turn]:
    check_length(len(turns) * abs(times))
    return (turns if times > 0 else [(name, -amount) for name, amount in reversed(turns)]) * abs(times)


def check_length(length: int) -> None:
    if length > MOST_LISTED:
        raise PositionError(f"That makes over {MOST_LISTED:,} moves. Give fewer.")


@dataclass
class _Reader(Generic[Meaning]):
    syntax: MoveSyntax
    text: str
    turn: Callable[[str, int], Meaning]
    nothing: Callable[[], Meaning]
    join: Callable[[Meaning, Meaning], Meaning]  # It may change its first argument.
    repeat: Callable[[Meaning, int], Meaning]
    at: int = 0

    def whole(self) -> Meaning:
        if len(self.text) > LONGEST_TEXT:
            raise PositionError(
                f"The moves have over {LONGEST_TEXT:,} characters. Write repeats like (R U)50."
            )
        self.text = self.syntax.in_plain_spelling(self.text)
        result = self._sequence(0, in_square_brackets=False)
        if self.at < len(self.text):
            raise self._error()
        return result

    def _sequence(self, depth: int, in_square_brackets: bool) -> Meaning:
        if depth > DEEPEST_NESTING:
            raise PositionError(f"Brackets are nested over {DEEPEST_NESTING} deep. Write some of them out.")
        result, next_move = self.nothing(), self.syntax.after_a_gap[in_square_brackets].match
        while True:
            while move := next_move(self.text, self.at):
                name, amount, prime = move.groups()
                result = self.join(result, self.turn(name, int(amount or 1) * (-1 if prime else 1)))
                self.at = move.end()
            self._take(_GAP if in_square_brackets else _LIST_GAP)
            if opening := self._mark("(["):
                group = self._bracketed(opening, depth + 1)
                if doubtful := self._take(_REPEAT_OR_ROTATION):
                    raise PositionError(
                        f"After a bracket, {excerpt(doubtful[0].strip())} could be a repeat or a move. "
                        "Write a repeat like (R U)3, and a move like (R U)1 x2."
                    )
                repeat = self._take(_REPEAT)
                assert repeat
                result = self.join(result, self.repeat(group, int(repeat[1] or 1) * (-1 if repeat[2] else 1)))
            else:
                return result

    def _error(self, closing: str = "") -> PositionError:
        word = re.match(r"\S+", self.text[self.at :])
        if not word:
            return PositionError(f"A bracket is not closed. Add {closing!r}.")
        return PositionError(
            f"{excerpt(word[0])} is not a move. {self.syntax.advice}, and pair all brackets."
        )

    def _bracketed(self, opening: str, depth: int) -> Meaning:
        result, closing = self._sequence(depth, opening == "["), ")" if opening == "(" else "]"
        if opening == "[" and (joint := self._mark(",:")):
            undone, second = self.repeat(result, -1), self._sequence(depth, in_square_brackets=True)
            result = self.join(self.join(result, second), undone)
            result = self.join(result, self.repeat(second, -1)) if joint == "," else result
        if not self._mark(closing):
            raise self._error(closing)
        return result

    def _mark(self, marks: str) -> str:
        mark = self.text[self.at : self.at + 1]
        self.at += bool(mark) and mark in marks
        return mark if mark in marks else ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match


def split_niss(text: str) -> tuple[str, str]:
    """The normal moves, and those on the inverse undone. NISS is the normal-inverse scramble switch.

    Where all is solved, the latter may follow the former. Otherwise they must precede the scramble.
    """
    parts = re.split(r"\(([^()]*)\)(?![0-9'*])", without_comments(text).translate(PRIMES))
    if re.search(r"[()]", "".join(parts[::2])):
        raise PositionError(
            f"With {option('niss')}, parentheses hold moves on the inverse. Close each pair before the next, and "
            "write out repeats."
        )
    return " ".join(parts[::2]), f"({' '.join(parts[1::2])})'"
