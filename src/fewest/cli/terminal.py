"""Results on standard output, and progress and messages on standard error."""

import contextlib
import itertools
import json
import os
import sys
from collections.abc import Mapping
from typing import Self

from fewest.model.drawing import INK, Drawing
from fewest.model.errors import printable
from fewest.model.progress import Event, Finished, reporting_to
from fewest.model.solution import Status
from fewest.render.progress import ProgressBar
from fewest.system.writing import is_closed_pipe

INTERRUPTED, CLOSED_PIPE = 130, 141
EXIT_CODES = {
    Status.OPTIMAL: 0,
    Status.BOUNDED: 0,
    Status.UNSOLVABLE: 1,
    Status.INVALID: 2,
    Status.UNKNOWN: 3,
}


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Terminal:
    """Shows one line of progress while standard error is a terminal, and keeps it out of the results' way."""

    def __init__(self) -> None:
        self._bar, self._stack = ProgressBar(owns_stderr=True), contextlib.ExitStack()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._stack.enter_context(self._bar)
        self._stack.enter_context(reporting_to(self.report))
        return self

    def __exit__(self, *_exception: object) -> None:
        self._stack.close()

    def report(self, event: Event) -> None:
        self._bar(event)

    def count(self, done: int) -> None:
        self._bar(Finished(done))

    def write(self, *lines: str) -> None:
        text = "\n".join(map(printable, lines))
        if self._bar.live and sys.stdout.isatty():
            self._bar.live.console.print(text, soft_wrap=True)
        else:
            try:
                print(text, flush=True)
            except OSError as error:
                if not is_closed_pipe(error):
                    raise
                # Whoever was reading has seen enough.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                sys.exit(CLOSED_PIPE)

    def draw(self, drawing: Drawing) -> None:
        """Only on a terminal with colours that is wide enough."""
        if not sys.stdout.isatty():
            return
        from rich.console import Console
        from rich.text import Text

        console = self._bar.live.console if self._bar.live else Console()
        width = max(len(patch.text) for patch in drawing.patches) + 2
        if console.color_system and not console.no_color and drawing.columns * width <= console.width:
            grid = [[Text(" " * width)] * drawing.columns for _ in range(drawing.rows)]
            for patch in drawing.patches:
                reach = Drawing.around([patch])
                near = itertools.product(range(patch.column, reach.columns), range(patch.row, reach.rows))
                for number, (column, row) in enumerate(
                    each for each in near if patch.covers(each[0] + 0.5, each[1] + 0.5)
                ):
                    text = printable(patch.text) * (number == 0)
                    grid[row][column] = Text(text.rjust(width - 1) + " ", f"{INK} on {patch.fill}")
            console.print(Text("\n").join(Text().join(row) for row in grid))

    def write_json(self, fields: Mapping[str, object]) -> None:
        self.write(json.dumps(fields))
