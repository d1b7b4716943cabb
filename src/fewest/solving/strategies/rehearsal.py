"""What the understudy compiles: whatever a search needs last, while the search itself compiles what it needs first."""

from collections.abc import Mapping, Sequence

from fewest.model.arrays import Array, as_rows
from fewest.model.kernel import Kernel
from fewest.model.puzzle import Puzzle, Resources
from fewest.model.table_sets import BuildParts
from fewest.solving.options import SearchOptions
from fewest.solving.strategies.suboptimal import warmed_up
from fewest.tables.store import Store


class _Hollow(Store):
    """Compiling needs only the types of the large tables, so they stay empty. It stores nothing."""

    def obtain_parts(
        self, title: str, parts: Mapping[str, Array | None], build: BuildParts
    ) -> Sequence[Array]:
        empty = [into for into in parts.values() if into is not None]
        return empty if len(empty) == len(parts) else super().obtain_parts(title, parts, build)

    def _write(self, name: str, table: Array) -> None:
        pass


def rehearse(puzzle: Puzzle, options: SearchOptions, budget: int, is_timed: bool) -> None:
    goal, solvers, resources = as_rows([puzzle.rules.goal])[0], puzzle.solvers, Resources(Store(), budget, 1)
    if is_timed:
        warmed_up(solvers.quick_suboptimal(resources) or solvers.suboptimal(resources), puzzle.rules)
    kernel = options.table_sets(puzzle, budget)[0].tables.load(_Hollow(), 1)
    assert isinstance(kernel, Kernel)
    if is_timed:
        kernel.warm_up(goal)
    else:
        kernel.warm_up_batch(goal)
