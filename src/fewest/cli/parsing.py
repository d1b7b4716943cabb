"""Where the commands differ from Typer's own."""

import re
from typing import Any

from typer.core import TyperCommand, TyperGroup

_TAKE_NUMBERS = ("--time-limit", "--threads", "--memory")


def _without_types(parameters: list[Any]) -> list[Any]:
    """Typer's help shows Python's type, such as <bool>, for every flag and argument. It tells a user nothing."""
    for each in parameters:
        if each.param_type_name == "argument" or each.is_flag:
            each.display_type_rich = lambda ctx: None
    return parameters


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class TakesPosition(Command):
    """A position may start with a dash, for a flipped piece or a blank, and is then no option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        def is_position(word: str, before: str) -> bool:
            return bool(re.match(r"-[0-9 ,]|-\w+\s", word)) and before not in _TAKE_NUMBERS

        pairs = zip(args, ["", *args], strict=False)
        return super().parse_args(ctx, [" " * is_position(word, before) + word for word, before in pairs])
