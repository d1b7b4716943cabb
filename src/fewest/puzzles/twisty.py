"""The options that the cube and defined puzzles share."""

from collections.abc import Sequence

from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import plain_name

HALF_TURN, QUARTER_TURN, SLICE_TURN, AS_GIVEN = "half-turn", "quarter-turn", "slice-turn", "as-given"
_SHORT_NAMES = {"htm": HALF_TURN, "qtm": QUARTER_TURN, "stm": SLICE_TURN}


def read_metric(metric: str | None, known: Sequence[str]) -> str:
    name = HALF_TURN if metric is None else plain_name(metric)
    name = _SHORT_NAMES.get(name, name)
    if name not in known:
        fault = {SLICE_TURN: "Only the 3x3x3 has the", AS_GIVEN: "Only a defined puzzle has the"}.get(
            name, "Unknown"
        )
        raise OptionError(f"{fault} metric {excerpt(metric)}. Choose {' or '.join(known)}.")
    return name


def means_solved(goal: object) -> bool:
    return goal is None or (isinstance(goal, str) and goal.strip().lower() == "solved")
