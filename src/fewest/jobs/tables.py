"""Listing, building, checking and removing stored tables."""

import fnmatch
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fewest.jobs.verify import Auditor
from fewest.model.errors import FileError, OptionError, excerpt
from fewest.solving.searcher import Searcher
from fewest.tables.store import Store


@dataclass(frozen=True)
class TableRow:
    name: str
    bytes: int
    path: str
    status: str
    message: str | None = None


def list_tables(patterns: Sequence[str]) -> list[TableRow]:
    store = Store()
    return [_describe(store, name, "stored") for name in _matching(store, patterns)]


def build_tables(searcher: Searcher) -> list[TableRow]:
    """Build the strongest table set that the searcher would use."""
    names, store = searcher.build_tables(), searcher.setup.store
    statuses = dict.fromkeys(store.built, "built") | dict.fromkeys(store.unsaved, "unsaved")
    return [_describe(store, name, statuses.get(name, "stored")) for name in names]


def verify_tables(patterns: Sequence[str]) -> Iterator[TableRow]:
    auditor = Auditor(store := Store())
    for name in _matching(store, patterns):
        audited = auditor.fault(name)
        if fault := f"the table {audited}" if audited else store.fault(name):
            yield _describe(store, name, "damaged", f"{fault}; it is built again when next needed")
        else:
            yield _describe(store, name, "ok", None if auditor.has_audited(name) else "by its checksum alone")


def remove_tables(patterns: Sequence[str]) -> Iterator[TableRow]:
    store = Store()
    for name in _matching(store, patterns):
        row = _describe(store, name, "removed")
        try:
            store.remove(name)
        except OSError as error:
            raise FileError(
                f"Cannot remove {row.path}: {error.strerror}. Check the folder's permissions."
            ) from None
        yield row


def _matching(store: Store, patterns: Sequence[str]) -> list[str]:
    names = store.names()
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            raise OptionError(
                f"No table is named {excerpt(pattern, 100)}. `fewest tables list` shows the names."
            )
    return [name for name in names if not patterns or any(fnmatch.fnmatch(name, each) for each in patterns)]


def _describe(store: Store, name: str, status: str, message: str | None = None) -> TableRow:
    path = store.path(name)
    try:
        size = path.stat().st_size
    except OSError:
        size = 0
    return TableRow(name, size, str(path), status, message)
