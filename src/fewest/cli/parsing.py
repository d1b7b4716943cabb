"""Where the commands differ from Typer's own."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from typer.core import TyperCommand, TyperGroup

_TAKE_NUMBERS = ("--time-limit", "--threads", "--memory")


def _without_types(parameters: list[Any]) -> list[Any]:
    """Typer's help shows Python's type, such as <bool>, for every flag and argument. It tells a user nothing."""
    for each in parameters:
        if each.param_type_name == "argument" or each.is_flag:
            each.display_type_rich = lambda ctx: None
    return parameters


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter that is annotated with a callable stands for that one's options, and is given its result."""
    own = inspect.signature(command).parameters
    shared = {
        name: reader for name, each in own.items() if callable(reader := each.annotation.__metadata__[0])
    }
    groups = {name: inspect.signature(reader).parameters for name, reader in shared.items()}

    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = shared[name](**{option: given.pop(option) for option in group})
        command(**given)

    options = [each for name in own for each in groups.get(name, {name: own[name]}).values()]
    vars(run)["__signature__"] = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in options])
    run.__annotations__ = {each.name: each.annotation for each in options}
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run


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
