"""Libraries that only some features need."""

import importlib.util

from fewest.model.errors import OptionError


def require(extra: str, *modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise OptionError(
                f"This needs {module}, which comes with an extra. Run: pip install 'fewest[{extra}]', "
                f"or in fewest's own folder: pip install '.[{extra}]'"
            )
