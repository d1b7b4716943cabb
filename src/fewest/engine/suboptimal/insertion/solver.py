"""Answers any solvable position of any permutation puzzle: at once with a long word, and then with shorter ones."""

import math
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import xxhash

from fewest.groups.pieces import MOST_SEARCHED, Pieces
from fewest.model.arrays import Array, Path, Position, as_rows
from fewest.model.progress import Preparing, report
from fewest.model.puzzle import Resources
from fewest.system.locks import Lock
from fewest.system.workers import outcome

if TYPE_CHECKING:
    from fewest.engine.suboptimal.insertion.kernel import Insertions
    from fewest.groups.words.factoring import Factoring

BREADTHS = (4, 10, 22, 45, 90, 180, 360, 720, 1500, 3000)
WINDOWS = 4
OPENINGS, LONGEST_OPENING = 100, 6
MOST_ARCS, LONGEST_WORD = 150_000, 50_000
"""Beyond these, inserting would take too long to be of use."""

PROVABLE = 10**15
"""A puzzle with fewer positions than this gets no stored library, since its searches soon end with a proof."""


class InsertionSolver:
    """`paths` has the moves of the rules for each of the pieces' permutations. Threads may share it."""

    def __init__(self, pieces: Pieces, paths: Sequence[Path], resources: Resources) -> None:
        self._pieces, self._paths, self._resources = pieces, paths, resources
        self._lock = Lock()
        self._data: Insertions | None = None
        self._building: Iterator[None] | None = None

    def improve(self, position: Position) -> Iterator[Path | None]:
        row, nothing = as_rows([position])[0], np.zeros(0, np.uint8)
        if not self._pieces.has_the_colours(row):
            return
        if not self._pieces.size:
            yield ()
            return
        factoring = self._factoring
        state, random = factoring.state(row), np.random.default_rng(0)
        if state is None or (core := factoring.core_word(state, nothing, None)) is None:
            return
        yield self._path(factoring.finished(state, core))
        cores = [core]
        for length in (*range(LONGEST_OPENING), *[LONGEST_OPENING] * OPENINGS) if len(core) > 1 else ():
            opening = random.integers(len(self._paths), size=random.integers(length + 1)).astype(np.uint8)
            cores += [each] if (each := factoring.core_word(state, opening, random)) is not None else []
            yield None
        cores.sort(key=len)
        yield self._path(factoring.finished(state, cores[0]))
        if len(cores[0]) > LONGEST_WORD or not self._can_insert:
            return
        for breadth in (1, *BREADTHS):
            if self._data is None or breadth > BREADTHS[0]:
                yield from self._grow(until_any=breadth == 1)
            yield from self._beam(state, [*cores[:breadth], nothing], breadth, random)

    def load_tables(self) -> None:
        if self._is_large and self._can_insert:
            report(Preparing(f"Building {self._name}"))
            list(self._grow(until_any=False))

    def _beam(
        self, state: Array, openings: list[Array], breadth: int, random: "np.random.Generator"
    ) -> Iterator[Path | None]:
        from fewest.engine.suboptimal.insertion.beam import InsertionBeam

        assert self._data
        beam = InsertionBeam(self._data, state, self._resources.threads, random)
        yield from beam.search(openings, breadth, 1 if breadth == 1 else WINDOWS)
        yield self._path(self._factoring.finished(state, beam.nearest))

    def _grow(self, until_any: bool) -> Iterator[None]:
        """Work on the libraries. What one search leaves undone, the next goes on with."""
        while not (until_any and self._data):
            with self._lock:
                building, self._building = self._building or self._libraries(), None
                is_done = next(building, True)  # If Ctrl-C ends it, the next search starts another.
                self._building = building
            if is_done:
                return
            yield None

    def _libraries(self) -> Generator[None, None, None]:
        from fewest.engine.suboptimal.insertion.data import lay_out
        from fewest.engine.suboptimal.insertion.library import QUICK, THOROUGH, build_library

        factoring, source = self._factoring, self._resources.source
        is_stored = self._is_large and self._name in source.names()
        if not is_stored:
            self._data = yield from lay_out(factoring, (yield from build_library(factoring, QUICK)))
            yield None
        if self._is_large:
            steps = build_library(factoring, THOROUGH)
            built = None if is_stored else (yield from steps)
            library = source.obtain(self._name, lambda _: outcome(steps) if built is None else built)
            self._data = yield from lay_out(factoring, library)

    @cached_property
    def _factoring(self) -> "Factoring":
        """With all that a first solution needs, and with the kernel compiled."""
        from fewest.engine.suboptimal.insertion.beam import compile_kernel
        from fewest.groups.words.factoring import factoring_of

        report(Preparing("Looking for 3-cycles"))
        factoring = factoring_of(self._pieces)
        _ = factoring.chain
        if _count_arcs(factoring) <= MOST_ARCS:
            compile_kernel(factoring)
        return factoring

    @property
    def _can_insert(self) -> bool:
        return _count_arcs(self._factoring) <= MOST_ARCS

    @property
    def _is_large(self) -> bool:
        pieces = self._pieces
        alike = (
            math.prod(math.factorial(len(kind.homes)) for kind in pieces.kinds)
            if pieces.size <= MOST_SEARCHED
            else 0
        )
        return not alike or pieces.group.order > PROVABLE * alike

    @cached_property
    def _name(self) -> str:
        moves = self._pieces.permutations.tolist()
        return f"macros-{self._pieces.size}-{xxhash.xxh3_128_hexdigest(repr(moves).encode())}"

    def _path(self, word: Array) -> Path:
        return tuple(move for each in word.tolist() for move in self._paths[each])


def _count_arcs(factoring: "Factoring") -> int:
    return sum(each.pieces * each.size for each in factoring.anatomy.orbits)
