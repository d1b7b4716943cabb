"""The three ways in which a function is compiled.

Compiled code never allocates: callers pass every array. That lets reference counting be switched off,
which would otherwise put atomic instructions in the hot loops.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import overload

from fewest.compiled.code_cache import CodeCache
from fewest.compiled.constants import BODIES
from fewest.compiled.pipelines import ForCompiledCallers, ForPython
from fewest.model.errors import OptionError

if numba.config.DISABLE_JIT:
    raise OptionError("fewest searches with compiled code, which NUMBA_DISABLE_JIT switches off. Unset it.")

Function = TypeVar("Function", bound=Callable[..., Any])

BOUNDS_CHECKED = bool(numba.config.BOUNDSCHECK)

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INTERNAL = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": ForCompiledCallers}


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    dispatcher = numba.njit(pipeline_class=ForPython, **_OPTIONS)(function)
    dispatcher._cache = CodeCache(function)
    return dispatcher


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return numba.njit(**_INTERNAL)(function)


def inline(function: Function) -> Function:
    """Compile a function into each of its compiled callers."""
    return numba.njit(forceinline=True, **_INTERNAL)(function)


def implements(hook: Callable[..., Any], kind: type) -> Callable[[Function], Function]:
    """Make a function the body of `hook` wherever its first argument is the named tuple `kind`.

    Choosing by type keeps the engine a plain function, which Numba can cache; a closure it cannot.
    """

    def register(function: Function) -> Function:
        @functools.wraps(function)
        def choose(first: Any, *_others: Any) -> Function | None:
            return function if getattr(first, "instance_class", None) is kind else None

        BODIES[hook][kind] = function
        overload(hook, jit_options={**_INTERNAL, "forceinline": True}, strict=False)(choose)
        return function

    return register
