"""A solution in words."""

from fewest.jobs.batch import Row
from fewest.model.solution import Solution, Status, step_lines


def verdict_of(row: Row, solution: Solution) -> str:
    shows_cost = bool(row.puzzle and row.puzzle.shows_cost)
    moves = f"{solution.length} move" + "s" * (solution.length != 1)
    moves += f", at a cost of {solution.cost}" * (solution.cost is not None)
    needed = (
        f"The cost is at least {solution.lower_bound}."
        if shows_cost
        else f"At least {solution.lower_bound} moves are needed."
    )
    verdict = {
        Status.OPTIMAL: f"Optimal: {moves}.",
        Status.BOUNDED: f"Not proven shortest: {moves}. {needed}",
        Status.UNKNOWN: f"Unknown. {needed}" if solution.lower_bound else "Unknown.",
    }.get(solution.status, f"{solution.status.capitalize()}.")
    return " ".join(filter(None, [verdict, solution.message]))


def briefly(row: Row, solution: Solution) -> list[str]:
    if solution.solutions:
        places = solution.solutions_reached or [None] * len(solution.solutions)
        return [
            f"{row.id}: {verdict_of(row, solution)}",
            *(
                " ".join([" ", *moves, *[f"// {place}"] * bool(place)])
                for moves, place in zip(solution.solutions, places, strict=True)
            ),
        ]
    reached = [f"Reaches {solution.reached}."] * bool(solution.reached)
    steps = ["  " + line for line in step_lines(solution.steps or [])]
    return [" ".join([f"{row.id}:", verdict_of(row, solution), *reached, *(solution.moves or [])]), *steps]


def in_full(row: Row, solution: Solution) -> list[str]:
    lines = [verdict_of(row, solution)]
    listed = solution.solutions or [solution.moves or []]
    for number, moves in enumerate(listed, 1):
        if moves and row.puzzle:
            length = row.puzzle.count_moves(row.position, moves) if solution.solutions else 0
            over = f" (+{length - (solution.lower_bound or 0)})" * (
                length > (solution.lower_bound or 0) and not solution.steps
            )
            lines += [f"Solution {number} of {len(listed)}{over}"] * bool(solution.solutions)
            lines += step_lines(
                solution.solutions_steps[number - 1] if solution.solutions_steps else solution.steps or []
            )
            lines += [
                f"{label}: {text}"
                for label, text in row.puzzle.notation.describe_moves(row.position, moves).items()
            ]
    if solution.generated:
        used = f" with {solution.heuristic}" if solution.heuristic else ""
        lines.append(
            f"Generated {solution.generated:,} node{'s' * (solution.generated != 1)} in {solution.seconds:.3f} s{used}"
        )
    return lines
