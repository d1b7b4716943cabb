"""One table as a file. docs/architecture.md describes the format."""

import json
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import xxhash

from fewest.model.arrays import Array
from fewest.system.writing import whole_file

MAGIC = b"\x89fewest\n"
VERSION = 1
PREAMBLE = struct.Struct("<8sII")
CHECKSUM_BYTES = 16
LONGEST_HEADER = 4096
CHUNK = 1 << 20


class DamagedTableError(Exception):
    """The file is not the whole, unchanged table of that name. The message completes "the file ..."."""


def write_table(path: Path, name: str, table: Array) -> None:
    """The caller holds the table's lock, so what a killed run left half written can be cleared away."""
    header = json.dumps({"name": name, "bytes": table.nbytes}).encode()
    checksum, partial = xxhash.xxh3_128(), path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)
    # There is no fsync: after a power cut the checksum tells, and the table is built again.
    with whole_file(path, partial) as file:
        for part in (memoryview(PREAMBLE.pack(MAGIC, VERSION, len(header)) + header), *_chunks(table)):
            checksum.update(part)
            file.write(part)
        file.write(checksum.digest())


def read_table(path: Path, name: str, into: Array | None = None) -> Array:
    """Read a table into an array of exactly its size, or into new bytes.

    A view of the file would lack huge pages, and be half as quick to search.
    """
    with path.open("rb") as file:
        size, checksum = _read_header(file, name)
        table = np.empty(size, np.uint8) if into is None else into
        if table.nbytes != size:
            raise DamagedTableError("has the wrong size for this table")
        for chunk in _chunks(table):
            file.readinto(chunk)
            checksum.update(chunk)
        _check(file, checksum)
    return table


def verify_table(path: Path, name: str) -> None:
    """Check a file without holding its table in memory."""
    with path.open("rb") as file:
        size, checksum = _read_header(file, name)
        for start in range(0, size, CHUNK):
            checksum.update(file.read(min(CHUNK, size - start)))
        _check(file, checksum)


def _read_header(file: BinaryIO, name: str) -> tuple[int, xxhash.xxh3_128]:
    preamble = file.read(PREAMBLE.size)
    if len(preamble) < PREAMBLE.size or not preamble.startswith(MAGIC):
        raise DamagedTableError("is not a table")
    _, version, length = PREAMBLE.unpack(preamble)
    if version != VERSION:
        raise DamagedTableError(f"has format version {version}, and this release reads {VERSION}")
    header = file.read(min(length, LONGEST_HEADER))
    try:
        fields = json.loads(header)
        stored_name, size = fields["name"], int(fields["bytes"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise DamagedTableError("has a damaged header") from None
    if stored_name != name:
        raise DamagedTableError("holds another table")
    if size < 0 or os.fstat(file.fileno()).st_size != file.tell() + size + CHECKSUM_BYTES:
        raise DamagedTableError("is cut off or too long")
    return size, xxhash.xxh3_128(preamble + header)


def _check(file: BinaryIO, checksum: xxhash.xxh3_128) -> None:
    if file.read() != checksum.digest():
        raise DamagedTableError("fails its checksum")


def _chunks(table: Array) -> Iterator[memoryview]:
    whole = table.data.cast("B")
    return (whole[start : start + CHUNK] for start in range(0, len(whole), CHUNK))
