"""The field `options` of a row: a hash of how it was solved, and the limit that cut it short if one did."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

import xxhash

from fewest.model.query import EVERY_SOLUTION, ONE_SOLUTION, Query

VERSION = 2
SECONDS, BYTES = "s", "B"
PATTERN = re.compile(r"v([0-9]{1,3})-(?:([0-9][0-9.]{0,30}(?:e[-+][0-9]{1,3})?)([sB])-)?([0-9a-f]{16})")


class Limit(NamedTuple):
    amount: float
    unit: str


class Mark(NamedTuple):
    digest: str
    limit: Limit | None = None
    version: int = VERSION

    def __str__(self) -> str:
        limit = f"{self.limit.amount:.15g}{self.limit.unit}-" if self.limit else ""
        return f"v{self.version}-{limit}{self.digest}"


@lru_cache(maxsize=64)
def read_mark(text: str) -> Mark | None:
    match = PATTERN.fullmatch(text)
    if not match or (match[2] or "").count(".") > 1 or int(match[1]) > VERSION:
        return None
    return Mark(match[4], Limit(float(match[2]), match[3]) if match[2] else None, int(match[1]))


def unit_that_stopped(message: object) -> str | None:
    """Which limit a row's message blames, if it blames one that the user can raise."""
    match = re.match(r"The (?:default )?(time|memory) limit .*?came before", str(message))
    return match and (SECONDS if match[1] == "time" else BYTES)


class Method(NamedTuple):
    """The options beside the puzzle's that a row depends on."""

    algorithm: str
    heuristic: object
    query: Query
    seconds: float | None = None  # Only version 1 had it in the hash.


@lru_cache(maxsize=256)
def digest_of(method: Method, identity: str) -> str:
    query = method.query
    wanted = query.wants_many if query in (ONE_SOLUTION, EVERY_SOLUTION) else [query.most_listed, query.slack]
    wanted = wanted if query.within == 1 else [query.within]
    text = json.dumps([method.algorithm, method.heuristic, method.seconds, wanted]) + identity
    return xxhash.xxh3_64_hexdigest(text.encode(errors="backslashreplace"))
