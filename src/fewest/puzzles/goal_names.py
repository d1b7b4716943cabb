"""A goal that looks like a name is never played as moves."""

import difflib
import re
from collections.abc import Iterable

from fewest.model.errors import OptionError, excerpt

_NAME = re.compile(r"[a-z]|[a-z0-9_-]*[a-z][0-9_-]*[a-z][a-z0-9_-]*(:\w*)?")
LONGEST_NAME, NEAREST = 40, 3


def looks_like_a_name(goal: object) -> bool:
    """One word of small letters, perhaps with digits as in `f2l`. A single move with its amount is none."""
    return isinstance(goal, str) and len(goal) <= LONGEST_NAME and bool(_NAME.fullmatch(goal.strip()))


def unknown_goal(goal: object, names: Iterable[str], otherwise: str) -> OptionError:
    known = list(names)
    nearest = difflib.get_close_matches(str(goal).strip().partition(":")[0], known, NEAREST, cutoff=0.3)
    hint = f" Nearest to it: {', '.join(nearest)}." * (0 < len(nearest) < len(known))
    return OptionError(f"Unknown goal {excerpt(goal)}.{hint} Choose from {', '.join(known)}, or {otherwise}.")
