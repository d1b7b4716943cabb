"""The options that the cube and defined puzzles share."""

from fewest.model.errors import OptionError, excerpt

_QUARTER_TURNS = {"half-turn": False, "htm": False, "quarter-turn": True, "qtm": True}


def counts_quarter_turns(metric: str | None) -> bool:
    name = "half-turn" if metric is None else str(metric).strip().lower().replace("_", "-")
    if name not in _QUARTER_TURNS:
        raise OptionError(f"Unknown metric {excerpt(metric)}. Choose half-turn or quarter-turn.")
    return _QUARTER_TURNS[name]


def means_solved(goal: object) -> bool:
    return goal is None or (isinstance(goal, str) and goal.strip().lower() == "solved")
