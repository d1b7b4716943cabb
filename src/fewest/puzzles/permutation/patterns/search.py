"""Builds or loads a table set's tables, and lays out what the compiled kernel needs."""

from functools import partial

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.nodes import LARGEST_BLOCK
from fewest.engine.ida.pruning import REFUSED
from fewest.engine.suboptimal.beam import BeamSearch
from fewest.groups.commuting import Commuting
from fewest.groups.projection import POINTS, join_rankings
from fewest.model.arrays import Array, pad_paths, unpad_path
from fewest.model.kernel import UNIT_SECONDS
from fewest.model.table_sets import TableSource
from fewest.puzzles.permutation.patterns.builder import build_table
from fewest.puzzles.permutation.patterns.databases import PatternDatabases, flip_lengths
from fewest.puzzles.permutation.patterns.kernel import CANDIDATE, PLACEMENT, PatternData
from fewest.puzzles.permutation.patterns.lookups import Lookup, best_lookups, sampler_of
from fewest.puzzles.permutation.patterns.pruning import FEW_SEQUENCES, automaton_of, growth_of
from fewest.tables.memory import allocate

MOST_LOOKUPS = 24


class PatternKernel(BlockKernel):
    def __init__(
        self, databases: PatternDatabases, data: PatternData, commuting: Commuting | None = None
    ) -> None:
        super().__init__(data, databases.title, int(UNIT_SECONDS * 1e9 / databases.node_time))
        self._databases, self._data, self._commuting = databases, data, commuting
        self.growth = growth_of(databases.pieces)

    def beams(self) -> BeamSearch:
        return BeamSearch(self, usual_length=200)

    def encode(self, positions: Array) -> Array:
        return self._databases.pieces.placements(positions)

    def exhaustive(self) -> "PatternKernel":
        """Two moves that commute are tried in one order, and in none if they merge. Nothing else is pruned."""
        commuting, moves = Commuting(self._databases.pieces.permutations), np.arange(self._data.branching)
        refused = np.tril(commuting.pairs, -1) | commuting.merging
        automaton = np.vstack([moves + 1, np.where(refused, REFUSED, moves + 1)])
        return PatternKernel(
            self._databases, self._data._replace(automaton=automaton.astype(np.int32).ravel()), commuting
        )

    def solutions(self, nodes: Array) -> Array:
        paths, commuting = self.paths(nodes), self._commuting
        return (
            paths
            if commuting is None
            else pad_paths([commuting.in_first_order(unpad_path(row)) for row in paths])
        )


def load_kernel(databases: PatternDatabases, source: TableSource, threads: int) -> PatternKernel:
    pieces, moves = databases.pieces, len(databases.pieces.permutations)
    if databases.sequences > 10 * FEW_SEQUENCES:
        automaton = source.obtain(
            databases.automaton_name, lambda _: automaton_of(pieces, databases.sequences)
        ).view(np.int32)
    else:
        automaton = automaton_of(pieces, FEW_SEQUENCES)
    starts = np.cumsum([0, *(pattern.size for pattern in databases.patterns)])
    tables, lookups = allocate(starts[-1], np.uint8), list[Lookup]()
    for number, (name, pattern) in enumerate(zip(databases.names, databases.patterns, strict=True)):
        table = tables[starts[number] : starts[number + 1]]
        source.obtain(name, partial(build_table, pieces, pattern, table, threads), into=table)
        if databases.title == "exact":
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
    return PatternKernel(databases, data)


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
