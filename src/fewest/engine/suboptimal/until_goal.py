"""A solver that heads for one goal of several, and whose solutions end at the first that they pass."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fewest.model.arrays import Path, Position, as_rows
from fewest.model.puzzle import GrowingSolver, SuboptimalSolver
from fewest.model.rules import Rules


@dataclass(frozen=True)
class UntilGoal:
    rules: Rules
    solver: SuboptimalSolver

    def improve(self, position: Position) -> Iterator[Path | None]:
        return (path and until_goal(self.rules, position, path) for path in self.solver.improve(position))

    def load_tables(self) -> None:
        if isinstance(self.solver, GrowingSolver):
            self.solver.load_tables()


def until_goal(rules: Rules, position: Position, path: Path) -> Path:
    rows = [rules.starts(as_rows([position]))[:, 0]]
    actions = {move: at for at, move in enumerate(rules.move_numbers)}
    for move in path:
        rows.append(rules.children(rows[-1])[0][:, actions[move]])
    return path[: int(rules.at_goal(np.concatenate(rows)).argmax()) // len(rows[0])]
