"""Runs the page's searches in threads, a few at a time, with progress and cancelling."""

import asyncio
import contextlib
import json
import secrets
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from fewest.model.errors import InputError
from fewest.model.progress import Event, reporting_to

MOST_SEARCHES = 2
PROGRESS_SECONDS = 0.1

Line = dict[str, Any]


class BusyError(Exception):
    """As many searches are running as may."""


@dataclass
class Search:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    progress: Event | None = None
    cancelled: bool = False
    lines: asyncio.Queue[Line | None] = field(default_factory=asyncio.Queue)

    def hear(self, event: Event) -> None:
        """Cancelling acts as Ctrl-C does, and so keeps what is known."""
        self.progress = event
        if self.cancelled:
            raise KeyboardInterrupt


class Searches:
    def __init__(self) -> None:
        self._running: dict[str, Search] = {}

    def cancel(self, name: str) -> bool:
        if search := self._running.get(name):
            search.cancelled = True
        return search is not None

    def start(self, work: Callable[[], Iterator[Line]]) -> Search:
        """Call it from the event loop. A search keeps its place until its thread has really ended."""
        if len(self._running) >= MOST_SEARCHES:
            raise BusyError
        search, loop = Search(), asyncio.get_running_loop()
        self._running[search.id] = search

        def send(line: Line | None) -> None:
            with contextlib.suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(search.lines.put_nowait, line)

        def run() -> None:
            try:
                with reporting_to(search.hear):
                    for line in work():
                        send(line)
            except (InputError, TimeoutError) as error:
                send({"error": str(error)})
            except KeyboardInterrupt:
                send({"cancelled": True})
            except Exception:
                send({"error": "The search failed. The server's terminal says why."})
                raise
            finally:
                del self._running[search.id]
                send(None)

        threading.Thread(target=run, daemon=True).start()
        return search

    async def stream(self, search: Search) -> AsyncIterator[str]:
        """JSON Lines: the search's id, progress now and then, and its results. Hanging up cancels it."""
        try:
            yield json.dumps({"search": search.id}) + "\n"
            while True:
                try:
                    line = await asyncio.wait_for(search.lines.get(), PROGRESS_SECONDS)
                except TimeoutError:
                    line = {"progress": asdict(search.progress) if search.progress else {}}
                if line is None:
                    return
                yield json.dumps(line) + "\n"
        finally:
            search.cancelled = True
