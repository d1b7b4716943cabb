"""Makes a puzzle from a definition and a user's options."""

from collections.abc import Iterable
from dataclasses import replace

from fewest.model.errors import InputError, OptionError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.model.traits import Trait
from fewest.puzzles.goal_names import looks_like_a_name, unknown_goal
from fewest.puzzles.permutation.definition import IGNORED, Definition, Orbit, Permutation, Piece, check_pieces
from fewest.puzzles.permutation.formats.kaggle import coloured_as
from fewest.puzzles.permutation.holding import Holding
from fewest.puzzles.permutation.moveset import list_moves
from fewest.puzzles.permutation.notation import PermutationNotation
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.solvers import PermutationSolvers
from fewest.puzzles.permutation.state_text import Shifts, StateReader
from fewest.puzzles.permutation.tips import NO_TIPS, TippedNotation, TippedRules, split_tips
from fewest.puzzles.permutation.variant import permutation_variant
from fewest.puzzles.permutation.wildcards import WildcardRules
from fewest.puzzles.twisty import AS_GIVEN, HALF_TURN, QUARTER_TURN, means_solved, read_metric


def permutation_puzzle(
    definition: Definition,
    goal: object,
    metric: str | None,
    chosen: str | Iterable[str] | None,
    wildcards: int = 0,
    costs: object = None,
) -> Puzzle:
    notation: type[PermutationNotation] = PermutationNotation
    has_tips = bool(definition.net and definition.net.tips)
    if (
        looks_like_a_name(goal)
        and not means_solved(goal)
        and not _is_state_or_move(definition, str(goal).strip())
    ):
        raise unknown_goal(goal, ["solved"], "give a position, or moves with spaces between them")
    try:
        goal, goal_tips = (
            split_tips(definition, goal) if has_tips and not means_solved(goal) else (goal, NO_TIPS)
        )
    except PositionError as error:
        raise _no_position(definition, goal, error) from None
    rules, shifts = read_rules(definition, goal, metric, chosen)
    given = rules.__getstate__()
    if has_tips:
        rules, notation = TippedRules(**given, goal_tips=goal_tips), TippedNotation
    elif wildcards:
        rules = WildcardRules(**given, wildcards=wildcards)
    puzzle = Puzzle(rules, notation(rules, shifts), PermutationSolvers(rules))
    is_one_way = rules.metric == AS_GIVEN and (rules.holding or Trait.INVERSES not in rules.traits)
    if costs is not None or is_one_way or definition.illegal or definition.blocks:
        return permutation_variant(puzzle, rules, costs)
    return puzzle


def _is_state_or_move(definition: Definition, word: str) -> bool:
    return bool(definition.syntax.move.fullmatch(word)) or not StateReader(definition).is_scramble(word)


def read_rules(
    definition: Definition, goal: object, metric: str | None, chosen: str | Iterable[str] | None
) -> tuple[PermutationRules, Shifts]:
    """The rules, and how else the goal's numbers could be counted."""
    if definition.metric and metric not in (None, definition.metric):
        raise OptionError(f"{option('metric')} is for twisty puzzles. Leave it out for {definition.name}.")
    usual = QUARTER_TURN if definition.is_kaggle else HALF_TURN
    usual = AS_GIVEN if definition.is_directed else usual
    metric = definition.metric or read_metric(
        usual if metric is None else metric, (HALF_TURN, QUARTER_TURN, AS_GIVEN)
    )
    if definition.is_kaggle and not means_solved(goal):
        definition, goal = coloured_as(definition, goal)
    definition = definition if means_solved(goal) else definition.one_way_up()
    moves, holding = list_moves(definition, chosen, metric), None
    rotations: tuple[Permutation, ...] = ()
    if any(move[point] != point for move in moves for point in definition.anchor):
        holding = Holding(definition, moves)
        if holding.is_even:
            moves = holding.moves
        else:
            rotations, holding = definition.rotations, None
            definition = replace(definition, rotations=(), anchor=())
    orbits, shifts = (definition.orbits, ()) if means_solved(goal) else _read_goal(definition, goal)
    return PermutationRules(
        definition, orbits, tuple(moves), tuple(moves.values()), metric, holding, rotations
    ), shifts


def _read_goal(definition: Definition, goal: object) -> tuple[tuple[Orbit, ...], Shifts]:
    reader = StateReader(definition)
    try:
        row = reader.palette.read_row(goal)
        state, shifts = (
            (reader.read(goal), reader.other_shifts(goal)) if row is None else (reader.palette.state(row), ())
        )
        return tuple(map(_goal_orbit, definition.orbits, state)), shifts
    except InputError as error:
        raise _no_position(definition, goal, error) from None


def _no_position(definition: Definition, goal: object, error: InputError) -> OptionError:
    return OptionError(f"The goal {excerpt(goal)} is no position of {definition.name}: {error}")


def _goal_orbit(orbit: Orbit, given: list[Piece]) -> Orbit:
    """A goal may ignore more than the definition does, and never less."""
    spare, pieces = list(orbit.solved), []
    for piece in given:
        own = next((each for each in spare if each.label == piece.label), None)
        if own:
            spare.remove(own)
        elif piece.label != IGNORED:
            raise PositionError(f"In {orbit.name}, {excerpt(piece.label)} is no piece, or appears too often.")
        pieces.append(piece._replace(known=piece.known or own.known) if own else piece)
    named = {each.label for each in pieces} - {IGNORED}
    if named & {each.label for each in spare}:
        raise PositionError(f"In {orbit.name}, ignore all of some identical pieces, or none.")
    for piece in (each for each in given if each.label == IGNORED):
        hidden = (each for each in orbit.solved if each.label not in named)
        if any(each.known % (piece.known or orbit.orientations) for each in hidden):
            raise PositionError(
                f"In {orbit.name}, the puzzle itself ignores the twist of a piece that ?:{piece.twist} could stand "
                "for. Write ? alone."
            )
    goal = orbit._replace(solved=tuple(pieces))
    check_pieces(goal)
    return goal
