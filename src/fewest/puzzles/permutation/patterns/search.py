"""Builds or loads a rung's tables, and lays out what the compiled kernel needs."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from fewest.engine.suboptimal.beam import widest_beam
from fewest.engine.ida.block_kernel import BlockKernel
from fewest.tables.breadth_first import UNREACHED, BreadthFirst
from fewest.engine.ida.nodes import LARGEST_BLOCK, node_width
from fewest.engine.ida.pruning import REFUSED, learn_automaton
from fewest.groups.pieces import Pieces
from fewest.groups.projection import POINTS, Projection, join_rankings
from fewest.model.arrays import Array, Path, pad_paths, unpad_path
from fewest.model.kernel import UNIT_SECONDS, Kernel
from fewest.model.puzzle import TableSource
from fewest.puzzles.permutation.patterns.kernel import CANDIDATE, PLACEMENT, PermutationRules
from fewest.puzzles.permutation.patterns.lookups import Probe, best_probes, sampler_of
from fewest.puzzles.permutation.patterns.table_sets import PatternRung, flip_lengths
from fewest.tables.memory import allocate

MOST_PROBES = 24
LONGEST_PRUNED = 40
FEW_SEQUENCES = 2000


class PatternKernel(BlockKernel):
    def __init__(self, rung: PatternRung, rules: PermutationRules, commuting: Array | None = None) -> None:
        super().__init__(rules, rung.title, int(UNIT_SECONDS * 1e9 / rung.node_time))
        self._rung, self._rules, self._commuting = rung, rules, commuting
        self.growth = growth_of(rung.pieces)
        self.widest_beam = widest_beam(node_width(rules, 200))

    def encode(self, positions: Array) -> Array:
        return self._rung.pieces.placements(positions)

    def exhaustive(self) -> Kernel:
        """Of two moves that commute only one order is tried, and nothing else is pruned."""
        gathers = self._rung.pieces.gathers
        products = gathers[:, gathers]
        commuting = (products == products.transpose(1, 0, 2)).all(axis=2)
        moves = np.arange(len(gathers))
        automaton = np.vstack([moves + 1, np.where(np.tril(commuting, -1), REFUSED, moves + 1)])
        return PatternKernel(
            self._rung, self._rules._replace(automaton=automaton.astype(np.int32).ravel()), commuting
        )

    def solutions(self, nodes: Array) -> Array:
        paths, commuting = self.paths(nodes), self._commuting
        return (
            paths
            if commuting is None
            else pad_paths([_in_first_order(unpad_path(row), commuting) for row in paths])
        )


def load_kernel(rung: PatternRung, source: TableSource, threads: int) -> PatternKernel:
    pieces, moves = rung.pieces, len(rung.pieces.gathers)
    if rung.sequences > 10 * FEW_SEQUENCES:
        automaton = source.obtain(rung.automaton_name, lambda _: _automaton(pieces, rung.sequences)).view(
            np.int32
        )
    else:
        automaton = _automaton(pieces, FEW_SEQUENCES)
    starts = np.cumsum([0, *(pattern.size for pattern in rung.patterns)])
    tables, probes = allocate(starts[-1], np.uint8), list[Probe]()
    for number, (name, pattern) in enumerate(zip(rung.names, rung.patterns, strict=True)):
        table = tables[starts[number] : starts[number + 1]]
        source.obtain(name, partial(_build, pieces, pattern, table, threads), into=table)
        if rung.title == "exact":
            probes.append(Probe(number, pattern.ranking(np.arange(pieces.size)), False, table[:0]))
        else:
            probes += sampler_of(pieces).probes(number, pattern, table)
    if len(probes) > 1:
        probes = best_probes(probes, growth_of(pieces), MOST_PROBES)
    flips, words = flip_lengths(pieces), pieces.size // 8 + 1
    rounds = 3 if moves > 8 and probes else 1
    rules = PermutationRules(
        ranking=join_rankings([probe.ranking for probe in probes]),
        tables=tables,
        starts=starts[[probe.table for probe in probes]],
        inverted=np.array([probe.is_inverse for probe in probes], np.int64),
        carries=_padded(pieces.carries),
        gathers=_padded(pieces.gathers),
        colours=pieces.colours.astype(np.uint8),
        flips=flips,
        faces=_faces(pieces.gathers) if rounds > 1 else np.zeros(moves, np.int64),
        automaton=automaton.ravel(),
        rounds=rounds,
        points=pieces.size,
        inverse=8 * (PLACEMENT + words),
        inverse_points=pieces.size * bool(flips.any() or any(probe.is_inverse for probe in probes)),
        words=PLACEMENT + 2 * words,
        branching=moves,
        scratch_words=CANDIDATE + 2 * (LARGEST_BLOCK * moves + 1),
    )
    return PatternKernel(rung, rules)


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
    leads_to = np.zeros((1, len(pieces.gathers)), np.int64)
    return learn_automaton(leads_to, pieces.gathers[None], LONGEST_PRUNED, most_sequences=sequences)


def _build(
    pieces: Pieces, pattern: Projection, table: Array, threads: int, report: Callable[[float], None]
) -> Array:
    reached, most = 0, min(pattern.size, pieces.group.order)
    for distance, count in enumerate(BreadthFirst(pattern, pieces.carries[None], table).layers(threads)):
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


def _faces(gathers: Array) -> Array:
    """Runs of moves whose results are one move from each other, such as R, R2 and R'."""
    known, faces = {gather.tobytes() for gather in gathers}, list[int]()
    for move, gather in enumerate(gathers):
        run = gathers[faces.index(faces[-1]) : move] if faces else ()
        joins = len(run) and all(np.argsort(each)[gather].tobytes() in known for each in run)
        faces.append(faces[-1] if joins else max(faces, default=0) + 1)
    return np.array([1 << face if face < 63 else 0 for face in faces])


def _in_first_order(path: Path, commuting: Array) -> Path:
    """Of the orders that swapping neighbours which commute can give, the first."""
    rest, ordered = list(path), []
    while rest:
        free = (place for place, move in enumerate(rest) if commuting[move, rest[:place]].all())
        ordered.append(rest.pop(min(free, key=rest.__getitem__)))
    return tuple(ordered)
