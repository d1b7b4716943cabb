"""What a puzzle says about its pattern databases, and where it gets them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol

from fewest.model.arrays import Array
from fewest.model.kernel import Estimator
from fewest.model.rules import Rules
from fewest.model.traits import Trait

Build = Callable[[Callable[[float], None]], Array]
"""Makes a table, telling its argument now and then what fraction is done."""

BuildParts = Callable[[Callable[[float], None]], Sequence[Array]]


class Card(Protocol):
    """A GPU, as a builder sees it."""

    def in_use(self) -> AbstractContextManager[None]:
        """Have the card to oneself."""

    def run(self, job: Any) -> None:
        """A job is a named tuple, with a kernel `fill` in a `.cu` file beside it. This waits until it is done.

        It works on the card's copies of its arrays. A copy is made once, and lasts as long as its array.
        """

    def start_with_zeros(self, array: Array) -> None:
        """Make the copy of this array zeros, without sending anything."""

    def bring_back(self, array: Array) -> None:
        """Fill the array from its copy."""


class TableSource(Protocol):
    card: Card | None
    """The GPU that will search, on which a table may be built too."""

    def names(self) -> list[str]:
        """Those of the stored tables."""

    def obtain(self, name: str, build: Build, into: Array | None = None) -> Array:
        """Read a table, or else build and store it. If `into` is given, `build` must fill that array."""

    def obtain_parts(
        self, title: str, parts: Mapping[str, Array | None], build: BuildParts
    ) -> Sequence[Array]:
        """Likewise for tables that one search builds together."""

    def reject(self, faults: Mapping[str, str]) -> None:
        """These tables are wrong, and must be built anew. Raises `OptionError` if that has been tried."""

    def note_recipe(self, names: Iterable[str], recipe: Mapping[str, object]) -> None: ...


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

    def load(self, source: TableSource, threads: int) -> Estimator: ...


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
    search: Literal["layers", "both-ends", "none"] | None = None
    """Where it belongs to another search than IDA* or A*. For `layers`, its tables load as a `LayerKernel`. With `none`
    it only tells how good the suboptimal solver's answer is."""
    batch_function: Callable[[Array], Array] | None = None
    """A user's function of many rows. It is given at most `batch_size` at once."""
    batch_size: int = 16_384
    action_function: Callable[[Array], Array] | None = None
    """A user's model of moves: by row and action, the child's estimate, which is infinite for an illegal move."""
    is_policy: bool = False
    """Then that is the negative logarithm of the move's probability, to be added up along a path."""
    audited_under: Rules | None = None
    """The rules whose distances its tables hold, if those are not the puzzle's own."""

    @property
    def needs_tables(self) -> bool:
        return self.function is None


class NoTables:
    """A start for a table set whose heuristic is a formula."""

    costs: ClassVar[Mapping[str, int]] = {}
    loading_cost = peak_bytes = 0
