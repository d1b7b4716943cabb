"""`fewest check`."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.terminal import EXIT_CODES, INTERRUPTED, Terminal
from fewest.files.text import STANDARD_INPUT, open_bytes, read_lines
from fewest.jobs.check import Check, CheckInterrupted, check_moves
from fewest.model.errors import InputError
from fewest.model.solution import Status
from fewest.puzzles.steps import last_goal
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.limits import read_limits


def check(
    position: Annotated[str, typer.Argument(metavar="POSITION", help="As for solve, in quotes.")],
    played: Annotated[
        list[str], typer.Argument(metavar="MOVES", help="Your moves; - reads them from standard input.")
    ],
    choice: options.Choice,
    free: options.Free = None,
    face_order: options.FaceOrder = None,
    steps: options.Steps = None,
    directions: Annotated[
        str | None, typer.Option(metavar="tile|blank", help="Whose motion U, L, R and D name on a board.")
    ] = None,
    niss: Annotated[
        bool, typer.Option("--niss", help="Moves in parentheses are made on the inverse.")
    ] = False,
    time_limit: options.TimeLimit = None,
    memory: options.Memory = None,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Tell whether moves solve a position, how far from optimal they are, and where they lost ground.

    Exits with 1 if they do not solve it.
    """
    with Terminal() as terminal:
        try:
            limits = read_limits(time_limit, memory, threads)
            search = SearchOptions.read(None, None, steps)
            goal = last_goal(search.steps, choice.goal)
            chosen, parsed = replace(choice, goal=goal, face_order=face_order, free=free).read(position)
            searcher = Searcher(chosen, search, limits)
            result = check_moves(searcher, parsed, _text_of(played), directions, limits, niss)
            code = int(not result.solves)
        except CheckInterrupted as interrupt:
            result, code = interrupt.check, INTERRUPTED
        except InputError as error:
            if not json:
                raise
            terminal.write_json(
                {"solves": False, "length": None, "optimal_length": None, "message": str(error)}
            )
            raise typer.Exit(EXIT_CODES[Status.INVALID]) from None
        if json:
            terminal.write_json(
                {
                    name: value
                    for name, value in asdict(result).items()
                    if (chosen.shows_cost or "cost" not in name) and (search.steps or name != "steps")
                }
            )
        else:
            shorter = chosen.count_moves(parsed, result.shorter or [])
            terminal.write(*_describe(result, shorter, was_interrupted=code == INTERRUPTED))
    raise typer.Exit(code)


def _text_of(words: list[str]) -> str:
    if words != [STANDARD_INPUT]:
        return " ".join(words)
    with open_bytes(STANDARD_INPUT) as file:
        return "\n".join(line.text for line in read_lines(file))


def _describe(result: Check, shorter: int, was_interrupted: bool) -> list[str]:
    has_cost = result.cost is not None
    spent, optimum = (
        (result.cost, result.optimal_cost) if has_cost else (result.length, result.optimal_length)
    )
    moves = f"{result.length} move{'s' * (result.length != 1)}" + f", at a cost of {spent}" * has_cost
    verdict = f"Solves it in {moves}." if result.solves else "Does not solve it."
    if optimum is not None:
        verdict += (
            " That is optimal." if result.solves and spent == optimum else f" The optimum is {optimum}."
        )
    elif result.lower_bound is not None and result.steps is None:
        verdict += f" The optimum is not proven, but is at least {result.lower_bound}."
    lines = [verdict, *filter(None, [result.message])]
    lines += [f"Move {each.number} ({each.move}) lost {each.lost}." for each in result.lost_ground]
    for step in result.steps or []:
        name, best = ":".join(filter(None, [step["name"], step["place"]])), step["optimal_moves"]
        optimal = "not found in time" if best is None else f"{len(best)}: {' '.join(best)}".rstrip(": ")
        lines.append(
            f"{' '.join(step['moves'])} // {name} ({step['length']}); the optimum is {optimal}".strip()
        )
    if result.judged_from > 1 and result.lower_bound is not None:
        cause = "before Ctrl-C." if was_interrupted else "in time. Raise --time-limit."
        lines.append(f"Moves 1 to {result.judged_from - 1} could not be judged {cause}")
    if result.shorter:
        lines.append(
            f"{('Cheaper' if has_cost else 'Shorter') if result.solves else 'A solution'}, "
            f"{'at' if has_cost else 'in'} {shorter}: {' '.join(result.shorter)}"
        )
    return lines
