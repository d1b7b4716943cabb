"""Tells this release of fewest from any other."""

import functools
from pathlib import Path

import xxhash


@functools.cache
def source_digest(mentioning: bytes = b"") -> str:
    """Of the files that hold those words. It changes with any of their lines, where a version number may not."""
    digest, package = xxhash.xxh3_64(), Path(__file__).parent.parent
    for source in sorted(package.rglob("*.py"), key=Path.as_posix):
        if mentioning in (text := source.read_bytes()):
            digest.update(text.replace(b"\r\n", b"\n"))  # A checkout on Windows may have either.
    return digest.hexdigest()
