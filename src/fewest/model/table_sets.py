"""What a puzzle says about its pattern databases, and where it gets them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from fewest.model.arrays import Array
from fewest.model.kernel import Kernel
from fewest.model.traits import Trait

Build = Callable[[Callable[[float], None]], Array]
"""Makes a table, telling its argument now and then what fraction is done."""

BuildParts = Callable[[Callable[[float], None]], Sequence[Array]]


class Card(Protocol):
    """A GPU, as a builder sees it."""

    def fill(self, table: Array, jobs: Iterable[Any]) -> Iterator[None]:
        """Run each job, yielding after each. A job is a named tuple, with a kernel `fill` in a `.cu` file beside it.

        The jobs refer to `table`, which starts as zeros on the card and is brought back after the last.
        """


class TableSource(Protocol):
    card: Card | None
    """The GPU that will search, on which a table may be built too."""

    def obtain(self, name: str, build: Build, into: Array | None = None) -> Array:
        """Read a table, or else build and store it. If `into` is given, `build` must fill that array."""

    def obtain_parts(
        self, title: str, parts: Mapping[str, Array | None], build: BuildParts
    ) -> Sequence[Array]:
        """Likewise for tables that one search builds together."""


class TableSet(Protocol):
    """The tables that one kernel searches with: its pattern databases, and any for pruning moves."""

    @property
    def costs(self) -> Mapping[str, int]:
        """Each table's name, and how many nodes could be expanded in the time that building it takes."""

    @property
    def loading_cost(self) -> int:
        """Stored tables are left on disk until search has cost this many nodes. With 0 they are used at once."""

    @property
    def peak_bytes(self) -> int:
        """The most memory that building and holding them takes."""

    def load(self, source: TableSource, threads: int) -> Kernel: ...


@dataclass(frozen=True)
class Heuristic:
    """An estimate of the moves that remain. It has compiled kernels, a Python function, or both."""

    name: str
    admissible: bool
    table_sets: Callable[[int], Sequence[TableSet]] | None = None
    """Those that fit in so many bytes, from the cheapest to the strongest."""

    function: Callable[[Sequence[int]], float] | None = None
    is_tuned: bool = False
    """It is meant for speed, and not for node counts to compare with the textbook's."""

    assumes: Trait = Trait.NONE
