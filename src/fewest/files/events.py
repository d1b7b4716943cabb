"""The puzzles that competitions and timers mean by their codes."""

import html
import re
import unicodedata
from collections.abc import Iterator

from fewest.files.records import Record
from fewest.model.errors import excerpt

_PUZZLES = {
    # After the size come letters for the way of solving, as in 333oh, or for csTimer's kind of scramble.
    **{
        f"{size}x{size}x{size}": rf"{size}{{3}}(?!noob|yj)[a-z]*|{size}x{size}(x{size})?|{size}edge"
        for size in range(2, 8)
    },
    "megaminx": "minx|mega(minx)?|mgm(p|so|pll|ll|s2l)|minx2g|mlsll",
    "pyraminx": "pyra(m|minx)?|pyr(so|o|m|l4e|4c|nb)",
    "skewb": "skewb|skb(so|o|nb)?",
    "square-1": "sq1|square-?1|sqrs|sqrcsp|sq1(h|t|pll)",
    "4x4": "15p(rm?p|m)?",
    "3x3": "8prm?p",
}
_PRACTICE = {
    "3x3x3": "edges corners pll oll lsll2 ll zbll coll cll ell 2gll zzll zbls eols wvls vls f2l eoline eocross easyc "
    "easyxc sbrx cmll lse lsemu mt3qb mteole mttdr mt6cp mtcdrll mtl5ep ttll 2gen 2genl 3gen_f 3gen_l half r3ni",
    "2x2x2": "2223 222eg0 222eg1 222eg2",
    "4x4x4": "444ud3c 444l8e rruu",
}
_LACKED = re.compile("clock|fto|magic|mmagic")
_MANY_CUBES = ("333mbf", "333mbo", "r3ni")


def puzzle_of(event: str) -> str | None:
    code = event.strip().lower()
    return next(
        (
            name
            for name, codes in _PUZZLES.items()
            if re.fullmatch(codes, code) or code in _PRACTICE.get(name, "").split()
        ),
        None,
    )


def is_event(word: str) -> bool:
    return bool(puzzle_of(word) or _LACKED.fullmatch(word.strip().lower()))


def event_records(place: str, event: str, scramble: object, name: str | None = None) -> Iterator[Record]:
    """An attempt at multi-blind has several cubes. The WCA's export has a bar for each line end."""
    settings = {"puzzle": puzzle} if (puzzle := puzzle_of(event)) else {"event": excerpt(event)}
    cubes = [scramble]
    if isinstance(scramble, str):
        usual = _in_usual_notation(event.strip().lower(), scramble)
        lines = [line.strip() for line in re.split(r"[|\n]|\\n", usual) if line.strip()]
        is_many = event.strip().lower() in _MANY_CUBES and lines
        cubes = [re.sub(r"^[0-9]+\) ", "", line) for line in lines] if is_many else [" ".join(lines)]
    for number, cube in enumerate(cubes, 1):
        yield Record(place, cube, f"{name}.{number}" if name and len(cubes) > 1 else name, settings=settings)


def _in_usual_notation(code: str, scramble: str) -> str:
    """csTimer may count the layers of a wide move before its face or after it, and may name the blank's moves."""
    if code in ("666p", "777p"):
        return re.sub(r"(?<![A-Z'])([23][URFDLB])(?!w)", r"\1w", scramble)
    if code in ("666s", "777s"):
        return re.sub(
            r"([URFDLB])([\u00b2\u00b3])",
            lambda move: f"{unicodedata.digit(move[2])}{move[1]}w",
            html.unescape(scramble),
        )
    return (
        scramble.translate(str.maketrans("ULRD", "DRLU")) if code in ("15pm", "15prmp", "8prmp") else scramble
    )
