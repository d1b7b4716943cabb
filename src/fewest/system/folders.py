"""Where tables and compiled code are kept."""

import contextlib
import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("FEWEST_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("fewest", appauthor=False)


def compiled_folder() -> Path:
    chosen = os.environ.get("FEWEST_CODE_DIR")
    return Path(chosen).expanduser() if chosen else cache_folder() / "compiled"


def working_folder() -> str:
    """It is empty if the folder has been removed."""
    with contextlib.suppress(OSError):
        return str(Path.cwd())
    return ""
