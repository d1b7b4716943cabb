"""Spares LLVM the work that Numba would have it repeat.

Numba optimises every function three times, with all its callees, and makes machine code of it, even if only other
compiled code will call it. Here only a function that Python calls gets either, and once. The kernels run as quickly.
Like `code_cache.py`, this extends Numba's private classes.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _OptimisedOnce(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _OnlyLinked(_OptimisedOnce):
    @property
    def codegen(self) -> SimpleNamespace:
        """Numba would write the address of the function's Python objects into machine code that it does not have."""
        return SimpleNamespace(set_env=lambda _name, _environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class ForPython(Compiler):  # type: ignore[misc]
    library_class = _OptimisedOnce

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class ForCompiledCallers(ForPython):
    library_class = _OnlyLinked
