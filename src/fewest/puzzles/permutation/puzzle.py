"""Makes a puzzle from a definition and a user's options."""

from collections.abc import Iterable
from dataclasses import replace

from fewest.model.errors import InputError, OptionError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.model.puzzle import Puzzle
from fewest.puzzles.permutation.definition import IGNORED, Definition, Orbit, Piece, check_pieces
from fewest.puzzles.permutation.formats.kaggle import coloured_as
from fewest.puzzles.permutation.holding import Holding
from fewest.puzzles.permutation.moveset import list_moves
from fewest.puzzles.permutation.notation import PermutationNotation
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.solvers import PermutationSolvers
from fewest.puzzles.permutation.state_text import Counting, StateReader
from fewest.puzzles.twisty import HALF_TURN, QUARTER_TURN, means_solved, read_metric


def permutation_puzzle(
    definition: Definition, goal: object, metric: str | None, chosen: str | Iterable[str] | None
) -> Puzzle:
    rules, counting = read_rules(definition, goal, metric, chosen)
    return Puzzle(rules, PermutationNotation(rules, counting), PermutationSolvers(rules))


def read_rules(
    definition: Definition, goal: object, metric: str | None, chosen: str | Iterable[str] | None
) -> tuple[PermutationRules, Counting]:
    """The rules, and how the goal's numbers were counted."""
    if definition.metric and metric not in (None, definition.metric):
        raise OptionError(f"{option('metric')} is for twisty puzzles. Leave it out for {definition.name}.")
    usual = QUARTER_TURN if definition.is_kaggle else HALF_TURN
    metric = definition.metric or read_metric(usual if metric is None else metric, (HALF_TURN, QUARTER_TURN))
    if definition.is_kaggle and not means_solved(goal):
        definition, goal = coloured_as(definition, goal)
    definition = definition if means_solved(goal) else definition.one_way_up()
    moves, holding = list_moves(definition, chosen, all_powers=metric == HALF_TURN), None
    if any(move[point] != point for move in moves for point in definition.anchor):
        holding = Holding(definition, moves)
        if holding.is_even:
            moves = holding.moves
        else:
            definition, holding = replace(definition, rotations=(), anchor=()), None
    orbits, counting = (definition.orbits, ()) if means_solved(goal) else _read_goal(definition, goal)
    return PermutationRules(
        definition, orbits, tuple(moves), tuple(moves.values()), metric, holding
    ), counting


def _read_goal(definition: Definition, goal: object) -> tuple[tuple[Orbit, ...], Counting]:
    reader = StateReader(definition)
    try:
        row = reader.palette.read_row(goal)
        state, counting = reader.read(goal) if row is None else (reader.palette.state(row), ())
        return tuple(map(_goal_orbit, definition.orbits, state)), counting
    except InputError as error:
        raise OptionError(f"The goal {excerpt(goal)} is no position of {definition.name}: {error}") from None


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
