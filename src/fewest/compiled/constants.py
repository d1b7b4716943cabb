"""The constants that are frozen into a function's machine code. They may come from files that hold no compiled code."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import xxhash

BODIES: defaultdict[Callable[..., Any], dict[type, Callable[..., Any]]] = defaultdict(dict)
"""By hook and named tuple: the function that implements it."""


def constants_digest(function: Callable[..., Any], signature: object) -> str:
    """Of all that the function reads, and all that the functions read which it may call under this signature."""
    digest, waiting, types = xxhash.xxh3_64(), [function], str(signature)
    for caller in waiting:
        bodies = [body for kind, body in BODIES.get(caller, {}).items() if f"{kind.__name__}(" in types]
        for value in [
            *sorted(bodies, key=lambda body: (body.__module__, body.__name__)),
            *_globals_of(caller),
        ]:
            callee = getattr(value, "py_func", getattr(value, "_defn", value))
            if (
                isinstance(callee, FunctionType)
                and callee.__module__.startswith("fewest.")
                and callee not in waiting
            ):
                waiting.append(callee)
            elif isinstance(value, np.ndarray):
                digest.update(value.tobytes())
            elif isinstance(value, int | float | tuple | np.generic):
                digest.update(repr(value).encode())
            elif isinstance(value, type):
                digest.update(repr(getattr(value, "_fields", ())).encode())
    # A named tuple's fields are read by their places.
    for kind in _tuples_in(signature):
        digest.update(repr(kind.fields).encode())
    return digest.hexdigest()


def _globals_of(function: Any) -> Iterator[Any]:
    names = list(dict.fromkeys(_names_in(function.__code__)))
    for value in (function.__globals__[name] for name in names if name in function.__globals__):
        is_ours = isinstance(value, ModuleType) and value.__name__.startswith("fewest.")
        yield from [getattr(value, name) for name in names if hasattr(value, name)] if is_ours else [value]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names_in(inner) if isinstance(inner, CodeType) else ()


def _tuples_in(types: Any) -> Iterator[Any]:
    for each in (each for each in types if hasattr(each, "fields") and hasattr(each, "types")):
        yield each
        yield from _tuples_in(each.types)
