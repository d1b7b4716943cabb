"""The scramble files of twsearch and ksolve: blocks that have a name and close with End, among lines of options."""

import re
import warnings
from collections.abc import Iterator

from fewest.files.records import Record
from fewest.files.source import Source
from fewest.model.errors import FileError, excerpt

_BLOCKS = ("Scramble", "ScrambleState", "ScrambleAlg", "RandomScramble", "MoveLimits")
_METRICS = {"QTM": "quarter-turn", "HTM": "half-turn"}
_OPTIONS = {"Slack": "--slack", "MaxDepth": "--time-limit"}
_OPENING = re.compile(rf"\s*(?:(?:{'|'.join(_BLOCKS[:-1])}|Slack|MaxDepth)\s+\S|(?:MoveLimits|QTM|HTM)\b)")


def fits(source: Source) -> bool:
    return any(map(_OPENING.match, source.first[:1])) and any(
        "End" in line.text.split() for line in source.written
    )


def read(source: Source) -> Iterator[Record]:
    uncommented = ((number, text.partition("#")[0]) for number, text in source.lines())
    written, settings = (line for line in uncommented if line[1].strip()), dict[str, str]()
    for number, opening in written:
        (keyword, *rest), block, place = opening.split(), [opening], f"Line {number}"
        while keyword in _BLOCKS and block[-1].split()[-1] != "End" and (line := next(written, None)):
            block.append(line[1])
        text, name = "\n".join(block), rest[0] if rest else None
        if keyword in _METRICS:
            settings = {"metric": _METRICS[keyword]}
        elif keyword == "MoveLimits":
            raise FileError(
                f"{place}: MoveLimits is not supported, and solutions would break it. To forbid a move, name the "
                "others in --moves, and take this block out."
            )
        elif keyword in _OPTIONS:
            warnings.warn(
                f"{place}: {keyword} is passed over. Use {_OPTIONS[keyword]} instead.", stacklevel=2
            )
        elif keyword == "RandomScramble":
            yield Record(place, text, name, "This block holds no position. Make one with fewest generate.")
        elif keyword not in _BLOCKS:
            yield Record(
                place, text, fault=f"{excerpt(keyword)} starts no block. Use ScrambleAlg NAME, moves, End."
            )
        elif text.split()[-1] != "End":
            yield Record(place, text, name, "The block is not closed. Add End.")
        elif keyword == "ScrambleAlg":
            yield Record(place, " ".join(text.split()[2:-1]) or "()", name, settings=settings)
        else:
            yield Record(place, text, name, settings=settings)
