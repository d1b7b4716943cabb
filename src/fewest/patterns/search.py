"""Builds or loads a table set's tables, and lays out what the compiled kernel needs."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.pruning import REFUSED, contexts_of, learn_automaton
from fewest.engine.suboptimal.beam import BeamSearch
from fewest.groups.commuting import Commuting
from fewest.groups.painting import painting_of, subset_ranks
from fewest.groups.projection import POINTS, join_rankings
from fewest.model.arrays import END, Array, pad_paths, unpad_path
from fewest.model.kernel import UNIT_SECONDS, Reading
from fewest.model.table_sets import TableSource
from fewest.patterns.conditions import PointConditions
from fewest.patterns.databases import Database, PatternDatabases
from fewest.patterns.gaps import Gaps
from fewest.patterns.kernel import PLACEMENT, PatternData, scratch_words
from fewest.patterns.lookups import Lookup, best_lookups, look_up, sampler_of
from fewest.patterns.problem import FEW_SEQUENCES, Problem, Target, automaton_of
from fewest.tables.axes import AFTER_FIRST_AXIS, AFTER_SECOND_AXIS, PLAIN, meanings
from fewest.tables.breadth_first import UNREACHED, BreadthFirst
from fewest.tables.memory import allocate

MOST_LOOKUPS = 24
DEEPEST_BY_COST = 5000
"""A node has room for as many moves as its bound."""


class PatternKernel(BlockKernel):
    def __init__(
        self, databases: PatternDatabases, data: PatternData, commuting: Commuting | None = None
    ) -> None:
        super().__init__(data, databases.title, int(UNIT_SECONDS * 1e9 / databases.node_time))
        self._databases, self._data, self._commuting = databases, data, commuting
        self.growth = databases.problem.growth
        self.deepest = DEEPEST_BY_COST if data.is_varied else math.inf

    def beams(self) -> BeamSearch:
        return BeamSearch(self, usual_length=200)

    def encode(self, positions: Array) -> Array:
        return self._databases.problem.encode(positions)

    def readings(self, positions: Array) -> dict[str, Reading]:
        """Each table is read under the first view of its target that is within reach."""
        problem, readings, start = self._databases.problem, dict[str, Reading](), 0
        encoded = self.encode(positions)
        for name, database in zip(self._databases.names, self._databases.databases, strict=True):
            target, pattern = database
            table, start = self._data.tables[start : start + pattern.size], start + pattern.size
            for number, view in enumerate(problem.views):
                if problem.targets[view.target] is target and not encoded[0, problem.points + number]:
                    readings[name] = Reading(
                        database.distances(look_up(pattern.ranking(view.points), table, encoded))
                        * np.int64(self._data.unit)
                    )
                    break
        return readings

    def automaton(self) -> Array | None:
        """In rounds, one child's estimate may rule out its siblings."""
        is_plain = self._data.rounds == 1 and not self._data.is_varied and not self._data.inverted.any()
        in_order = list(self._databases.problem.move_numbers) == list(range(self._data.branching))
        return self._data.automaton.reshape(-1, self._data.branching) if is_plain and in_order else None

    def exhaustive(self) -> "PatternKernel":
        """Two moves that commute are tried in one order, and in none if they merge. Nothing else is pruned."""
        problem, commuting = self._databases.problem, None
        if problem.variant:
            automaton = problem.variant.exhaustive_automaton
        elif len(problem.leads_to) > 1:  # On a board, moves that commute always merge.
            automaton = learn_automaton(problem.leads_to, problem.permutations, longest=2)
        else:
            commuting, moves = Commuting(problem.permutations[0]), np.arange(problem.moves)
            refused = np.tril(commuting.pairs, -1) | commuting.merging
            automaton = np.vstack([moves + 1, np.where(refused, REFUSED, moves + 1)]).astype(np.int32)
        data = self._data._replace(automaton=automaton.ravel(), contexts=_contexts(problem, automaton))
        return PatternKernel(self._databases, data, commuting)

    def solutions(self, nodes: Array) -> Array:
        paths, commuting = self.paths(nodes), self._commuting
        if commuting is not None:
            paths = pad_paths([commuting.in_first_order(unpad_path(row)) for row in paths])
        numbers = np.full(END + 1, END, np.uint8)
        numbers[: self._data.branching] = self._databases.problem.move_numbers
        return numbers[paths]


def load_kernel(chosen: PatternDatabases, source: TableSource, threads: int) -> PatternKernel:
    problem, databases = chosen.problem, chosen.databases
    if chosen.stores_automaton:
        stored = source.obtain(chosen.automaton_name, lambda _: automaton_of(problem, chosen.sequences))
        automaton = stored.view(np.int32).reshape(-1, problem.moves)
    else:
        automaton = automaton_of(problem, FEW_SEQUENCES)
    starts = np.cumsum([0, *(each.pattern.size for each in databases)])
    memory = allocate(starts[-1], np.uint8)
    tables = np.split(memory, starts[1:])[:-1]
    for name, database, table in zip(chosen.names, databases, tables, strict=True):
        source.obtain(name, partial(_build_table, database, table, threads), into=table)
    by_target = [_lookups(chosen, target, tables) for target in problem.targets]
    lookups = [lookup for view in problem.views for lookup in by_target[view.target]]
    renamed = [
        (databases[lookup.table].pattern, np.append(lookup.symmetry, -1)[view.points])
        for view in problem.views
        for lookup in by_target[view.target]
    ]
    paintings = np.array([painting_of(*each) for each in renamed], np.int64).ravel()
    has_inverse = problem.flips.any() or paintings.any() or any(lookup.is_inverse for lookup in lookups)
    words = problem.points // 8 + 1
    has_faces = (problem.moves > 8 or problem.blank >= 0) and not any(each.knows_axes for each in databases)
    rounds, variant = 3 if has_faces and lookups and not problem.variant else 1, problem.variant
    data = PatternData(
        ranking=join_rankings([pattern.ranking(renaming) for pattern, renaming in renamed]),
        paintings=paintings,
        subset_ranks=subset_ranks(),
        tables=memory,
        starts=starts[[lookup.table for lookup in lookups]],
        meanings=meanings(),
        meaning_starts=np.array(
            [_meaning_starts(databases[each.table], each) for each in lookups], np.int64
        ).ravel(),
        inverted=np.array([lookup.is_inverse for lookup in lookups], np.int64),
        first_lookups=np.cumsum([0, *(len(by_target[view.target]) for view in problem.views)]),
        inverses=_padded(np.argsort(problem.permutations)),
        permutations=_padded(problem.permutations),
        fits=_packed(problem.fits),
        hashes=_hashes(problem),
        gaps=Gaps(problem.flips),
        faces=_faces(problem) if rounds > 1 else np.zeros(problem.moves, np.int64),
        automaton=automaton.ravel(),
        contexts=_contexts(problem, automaton),
        costs=variant.costs if variant else np.ones(problem.moves, np.int64),
        conditions=variant.conditions if variant else PointConditions.none(),
        unit=variant.unit if variant else 1,
        least_cost=int(variant.costs.min()) if variant else 1,
        is_varied=int(bool(variant)),
        no_move=len(problem.leads_to) * problem.moves,
        blank=problem.blank,
        rounds=rounds,
        size=problem.points,
        views=len(problem.views),
        fit_words=-(-len(problem.fits) // 64),
        inverse=8 * (PLACEMENT + words),
        inverse_points=problem.points * bool(has_inverse),
        words=PLACEMENT + words * (1 + bool(has_inverse)),
        branching=problem.moves,
        scratch_words=scratch_words(problem.moves),
    )
    return PatternKernel(chosen, data)


def _build_table(database: Database, table: Array, threads: int, report: Callable[[float], None]) -> Array:
    (target, pattern), reached = database, 0
    if target.steps is None:
        layers = (search := BreadthFirst(pattern, target.inverses, table, target.goals, target.fits)).layers(
            threads
        )
    else:
        order = np.argsort(target.steps)
        search = BreadthFirst(
            pattern, np.argsort(target.inverses[:, order]), table, target.goals, target.fits
        )
        layers = search.layers_by_cost(target.steps[order], threads)
    for distance, count in enumerate(layers):
        reached += count
        report(reached / database.entries)
        if distance == UNREACHED - 1:
            table[table == UNREACHED] = distance
        if distance == UNREACHED - 1 or reached == database.entries:
            break
    if database.knows_axes:
        search.note_axes(target.first_axis_moves, threads)
    return table


def _lookups(chosen: PatternDatabases, target: Target, tables: list[Array]) -> list[Lookup]:
    lookups = []
    for number, (own, pattern) in enumerate(chosen.databases):
        if own is target and pattern is target.whole:
            return [Lookup(number, np.arange(target.inverses.shape[2]), False, tables[number][:0])]
        if own is target:
            found = sampler_of(target).lookups(number, pattern, tables[number])
            lookups += [
                each._replace(values=chosen.databases[number].distances(each.values)) for each in found
            ]
    best = best_lookups(lookups, chosen.problem.growth, MOST_LOOKUPS) if len(lookups) > 1 else lookups
    # A table that seldom gives the highest value is still needed by beams, which add the values up.
    is_used = {lookup.table for lookup in best}
    return best + list({each.table: each for each in lookups[::-1] if each.table not in is_used}.values())


def _meaning_starts(database: Database, lookup: Lookup) -> Array:
    target = database.target
    is_first = (np.arange(target.inverses.shape[1]) < target.first_axis_moves) != target.swaps_axes(
        lookup.symmetry
    )
    return 256 * np.where(database.knows_axes, np.where(is_first, AFTER_FIRST_AXIS, AFTER_SECOND_AXIS), PLAIN)


def _contexts(problem: Problem, automaton: Array) -> Array:
    return contexts_of(automaton, problem.leads_to) * problem.moves


def _padded(permutations: Array) -> Array:
    contexts, moves, points = permutations.shape
    rows = np.tile(np.arange(POINTS, dtype=np.uint8), (contexts * moves + 1, 1))
    rows[:-1, :points] = permutations.reshape(contexts * moves, points)
    return rows.ravel()


def _packed(fits: Array) -> Array:
    """A bit for each alternative, 64 to a word."""
    padded = np.pad(fits, ((0, -len(fits) % 64), (0, 0), (0, 0)))
    words = np.ascontiguousarray(np.packbits(padded, axis=0, bitorder="little").transpose(1, 2, 0))
    return np.ascontiguousarray(words.view(np.int64).transpose(2, 0, 1))


def _hashes(problem: Problem) -> Array:
    is_blank = np.arange(problem.points)[:, None] == problem.blank
    kinds, numbers = np.unique(np.hstack([is_blank, *problem.fits]), axis=0, return_inverse=True)
    words = np.random.default_rng(0).integers(1 << 63, size=(len(kinds), problem.points))
    return words[numbers.ravel()[: problem.points * (len(kinds) < problem.points)]]


def _faces(problem: Problem) -> Array:
    """Runs of moves whose results are always one move from each other, such as R, R2 and R'."""
    permutations, leads_to, faces = problem.permutations, problem.leads_to, list[int]()
    known = [{each.tobytes() for each in moves} for moves in permutations]

    inverses = np.argsort(permutations)

    def are_adjacent(run: slice, move: int) -> bool:
        betweens = np.take_along_axis(inverses[:, run], permutations[:, move, None], axis=2)
        return (
            REFUSED not in leads_to[:, run]
            and REFUSED not in leads_to[:, move]
            and all(
                each.tobytes() in known[context]
                for context, each in zip(
                    leads_to[:, run].ravel().tolist(), betweens.reshape(-1, problem.points), strict=True
                )
            )
        )

    for move in range(problem.moves):
        joins = faces and are_adjacent(slice(faces.index(faces[-1]), move), move)
        faces.append(faces[-1] if joins else max(faces, default=0) + 1)
    return np.array([1 << face if face < 63 else 0 for face in faces])
