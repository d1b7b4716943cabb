"""Provably shortest solutions to puzzles.

The public interface is the names in `__all__`: of `__init__.pyi`, `fewest.search` and `fewest.routes`. Each is
imported when it is first used, so that the command is ready for Ctrl-C before anything slow is loaded.
"""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("routes", "search")]
