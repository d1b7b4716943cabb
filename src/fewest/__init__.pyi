from . import routes as routes
from . import search as search
from .jobs.check import Check, CheckInterrupted, LostGround
from .jobs.iterations import IterationCount
from .jobs.layouts import Layout
from .jobs.score import Score
from .jobs.trace import Trace
from .model.batch_heuristic import BatchHeuristic
from .model.errors import (
    CacheWarning,
    DefinitionError,
    FileError,
    InputError,
    OptionError,
    PositionError,
)
from .model.progress import Finished, Preparing, Searching
from .model.solution import Interrupted, Solution, Status
from .puzzles.permutation.definition import Definition
from .puzzles.permutation.formats.python import define
from .puzzles.state_space import StateSpace
from .solver import Solver, solve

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
    "StateSpace",
    "Status",
    "Trace",
    "define",
    "solve",
]
