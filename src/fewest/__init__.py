"""Provably shortest solutions to puzzles.

The public interface is the names in `__all__`, here and in `fewest.search` and `fewest.routes`. Each is imported
when it is first used, so that the command is ready for Ctrl-C before anything slow is loaded.
"""

import importlib

TYPE_CHECKING = False  # Type checkers take it to be true. Importing `typing` for it would be slow.

if TYPE_CHECKING:
    from fewest.jobs.check import Check, CheckInterrupted, LostGround
    from fewest.jobs.iterations import IterationCount
    from fewest.jobs.layouts import Layout
    from fewest.jobs.score import Score
    from fewest.model.batch_heuristic import BatchHeuristic
    from fewest.model.errors import (
        CacheWarning,
        DefinitionError,
        FileError,
        InputError,
        OptionError,
        PositionError,
    )
    from fewest.model.progress import Finished, Preparing, Searching
    from fewest.model.solution import Interrupted, Solution, Status
    from fewest.puzzles.permutation.definition import Definition
    from fewest.puzzles.permutation.formats.python import define
    from fewest.solver import Solver, solve

__all__ = [
    "BatchHeuristic",
    "CacheWarning",
    "Check",
    "CheckInterrupted",
    "Definition",
    "DefinitionError",
    "FileError",
    "Finished",
    "InputError",
    "Interrupted",
    "IterationCount",
    "Layout",
    "LostGround",
    "OptionError",
    "PositionError",
    "Preparing",
    "Score",
    "Searching",
    "Solution",
    "Solver",
    "Status",
    "define",
    "solve",
]

_MODULES = (
    "model.errors",
    "model.batch_heuristic",
    "model.progress",
    "model.solution",
    "puzzles.permutation.formats.python",
    "jobs.check",
    "workbench",
    "solver",
)

if not TYPE_CHECKING:  # A type checker would take any misspelled name to be one of these.

    def __getattr__(name: str) -> object:
        if name in ("routes", "search"):
            return importlib.import_module(f"fewest.{name}")
        for module in _MODULES if name in __all__ else ():
            if found := getattr(importlib.import_module(f"fewest.{module}"), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'fewest' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, *globals()})
