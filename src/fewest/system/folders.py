"""Where tables and compiled code are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("FEWEST_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("fewest", appauthor=False)
