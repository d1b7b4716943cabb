"""Tells this release of fewest from any other."""

import functools
from pathlib import Path

import xxhash


@functools.cache
def source_digest() -> str:
    """It changes with any line of the source, where a version number may not."""
    digest, package = xxhash.xxh3_64(), Path(__file__).parent.parent
    for source in sorted(package.rglob("*.py"), key=Path.as_posix):
        digest.update(source.read_bytes())
    return digest.hexdigest()
