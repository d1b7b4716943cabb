"""Builds or loads a table set's tables, and lays out what the compiled kernel needs."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.nodes import LARGEST_BLOCK, node_width
from fewest.engine.ida.pruning import REFUSED, learn_automaton
from fewest.engine.suboptimal.beam import widest_beam
from fewest.groups.pieces import Pieces
from fewest.groups.projection import POINTS, Projection, join_rankings
from fewest.model.arrays import Array, Path, pad_paths, unpad_path
from fewest.model.kernel import UNIT_SECONDS, Kernel
from fewest.model.puzzle import TableSource
from fewest.puzzles.permutation.patterns.kernel import CANDIDATE, PLACEMENT, PatternData
from fewest.puzzles.permutation.patterns.lookups import Lookup, best_lookups, sampler_of
from fewest.puzzles.permutation.patterns.table_sets import PatternTableSet, flip_lengths
from fewest.tables.breadth_first import UNREACHED, BreadthFirst
from fewest.tables.memory import allocate

MOST_LOOKUPS = 24
LONGEST_PRUNED = 40
FEW_SEQUENCES = 2000


class PatternKernel(BlockKernel):
    def __init__(self, table_set: PatternTableSet, data: PatternData, commuting: Array | None = None) -> None:
        super().__init__(data, table_set.title, int(UNIT_SECONDS * 1e9 / table_set.node_time))
        self._table_set, self._data, self._commuting = table_set, data, commuting
        self.growth = growth_of(table_set.pieces)
        self.widest_beam = widest_beam(node_width(data, 200))

    def encode(self, positions: Array) -> Array:
        return self._table_set.pieces.placements(positions)

    def exhaustive(self) -> Kernel:
        """Of two moves that commute only one order is tried, and nothing else is pruned."""
        permutations = self._table_set.pieces.permutations
        products = permutations[:, permutations]
        commuting = (products == products.transpose(1, 0, 2)).all(axis=2)
        moves = np.arange(len(permutations))
        automaton = np.vstack([moves + 1, np.where(np.tril(commuting, -1), REFUSED, moves + 1)])
        return PatternKernel(
            self._table_set, self._data._replace(automaton=automaton.astype(np.int32).ravel()), commuting
        )

    def solutions(self, nodes: Array) -> Array:
        paths, commuting = self.paths(nodes), self._commuting
        return (
            paths
            if commuting is None
            else pad_paths([_in_first_order(unpad_path(row), commuting) for row in paths])
        )


def load_kernel(table_set: PatternTableSet, source: TableSource, threads: int) -> PatternKernel:
    pieces, moves = table_set.pieces, len(table_set.pieces.permutations)
    if table_set.sequences > 10 * FEW_SEQUENCES:
        automaton = source.obtain(
            table_set.automaton_name, lambda _: _automaton(pieces, table_set.sequences)
        ).view(np.int32)
    else:
        automaton = _automaton(pieces, FEW_SEQUENCES)
    starts = np.cumsum([0, *(pattern.size for pattern in table_set.patterns)])
    tables, lookups = allocate(starts[-1], np.uint8), list[Lookup]()
    for number, (name, pattern) in enumerate(zip(table_set.names, table_set.patterns, strict=True)):
        table = tables[starts[number] : starts[number + 1]]
        source.obtain(name, partial(_build, pieces, pattern, table, threads), into=table)
        if table_set.title == "exact":
            lookups.append(Lookup(number, pattern.ranking(np.arange(pieces.size)), False, table[:0]))
        else:
            lookups += sampler_of(pieces).lookups(number, pattern, table)
    if len(lookups) > 1:
        lookups = best_lookups(lookups, growth_of(pieces), MOST_LOOKUPS)
    flips, words = flip_lengths(pieces), pieces.size // 8 + 1
    rounds = 3 if moves > 8 and lookups else 1
    data = PatternData(
        ranking=join_rankings([lookup.ranking for lookup in lookups]),
        tables=tables,
        starts=starts[[lookup.table for lookup in lookups]],
        inverted=np.array([lookup.is_inverse for lookup in lookups], np.int64),
        inverses=_padded(pieces.inverses),
        permutations=_padded(pieces.permutations),
        colours=pieces.colours.astype(np.uint8),
        flips=flips,
        faces=_faces(pieces.permutations) if rounds > 1 else np.zeros(moves, np.int64),
        automaton=automaton.ravel(),
        rounds=rounds,
        points=pieces.size,
        inverse=8 * (PLACEMENT + words),
        inverse_points=pieces.size * bool(flips.any() or any(lookup.is_inverse for lookup in lookups)),
        words=PLACEMENT + 2 * words,
        branching=moves,
        scratch_words=CANDIDATE + 2 * (LARGEST_BLOCK * moves + 1),
    )
    return PatternKernel(table_set, data)


@lru_cache(maxsize=8)
def growth_of(pieces: Pieces) -> float:
    """By how much the sequences that are not redundant multiply with each move."""
    automaton = _automaton(pieces, FEW_SEQUENCES)
    sources, moves = np.nonzero(automaton != REFUSED)
    counts, totals = np.eye(1, len(automaton))[0], []
    for _ in range(12):
        counts = np.bincount(automaton[sources, moves], counts[sources], len(automaton))
        totals.append(counts.sum())
    return max(float(totals[-1] / max(totals[-5], 1)) ** 0.25, 1.2)


@lru_cache(maxsize=2)
def _automaton(pieces: Pieces, sequences: int) -> Array:
    leads_to = np.zeros((1, len(pieces.permutations)), np.int64)
    return learn_automaton(leads_to, pieces.permutations[None], LONGEST_PRUNED, most_sequences=sequences)


def _build(
    pieces: Pieces, pattern: Projection, table: Array, threads: int, report: Callable[[float], None]
) -> Array:
    reached, most = 0, min(pattern.size, pieces.group.order)
    for distance, count in enumerate(BreadthFirst(pattern, pieces.inverses[None], table).layers(threads)):
        reached += count
        report(reached / most)
        if distance == UNREACHED - 1:
            table[table == UNREACHED] = distance
        if distance == UNREACHED - 1 or reached == most:
            break
    return table


def _padded(moves: Array) -> Array:
    rows = np.tile(np.arange(POINTS, dtype=np.uint8), (len(moves) + 1, 1))
    rows[:-1, : moves.shape[1]] = moves
    return rows.ravel()


def _faces(permutations: Array) -> Array:
    """Runs of moves whose results are one move from each other, such as R, R2 and R'."""
    known, faces = {permutation.tobytes() for permutation in permutations}, list[int]()
    for move, permutation in enumerate(permutations):
        run = permutations[faces.index(faces[-1]) : move] if faces else ()
        joins = len(run) and all(np.argsort(each)[permutation].tobytes() in known for each in run)
        faces.append(faces[-1] if joins else max(faces, default=0) + 1)
    return np.array([1 << face if face < 63 else 0 for face in faces])


def _in_first_order(path: Path, commuting: Array) -> Path:
    """Of the orders that swapping neighbours which commute can give, the first."""
    rest, ordered = list(path), []
    while rest:
        free = (place for place, move in enumerate(rest) if commuting[move, rest[:place]].all())
        ordered.append(rest.pop(min(free, key=rest.__getitem__)))
    return tuple(ordered)
