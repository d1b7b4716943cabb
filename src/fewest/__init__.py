"""Provably shortest solutions to puzzles. The names in `__all__` are the whole public interface."""

from fewest.jobs.check import Check, LostGround
from fewest.model.errors import (
    CacheWarning,
    DefinitionError,
    FileError,
    InputError,
    OptionError,
    PositionError,
)
from fewest.model.solution import Solution, Status
from fewest.puzzles.permutation.formats.python import define
from fewest.solver import Solver, solve

__all__ = [
    "CacheWarning",
    "Check",
    "DefinitionError",
    "FileError",
    "InputError",
    "LostGround",
    "OptionError",
    "PositionError",
    "Solution",
    "Solver",
    "Status",
    "define",
    "solve",
]
