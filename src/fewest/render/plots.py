"""Drawing to a file with Matplotlib, which is an optional extra."""

import os
from pathlib import Path
from typing import Any

from fewest.model.errors import FileError, OptionError, excerpt
from fewest.system.extras import require
from fewest.system.writing import replacing, with_home

FORMATS = (".png", ".svg", ".pdf")


def check_picture(path: str | os.PathLike[str]) -> None:
    """Raise before the work, rather than after it, if its picture could not be saved."""
    require("plot", "matplotlib")
    if Path(path).suffix.lower() not in FORMATS:
        raise OptionError(
            f"Cannot tell the kind of picture from {excerpt(path, 200)}. End it in {', '.join(FORMATS)}."
        )
    check_folder(path)


def check_folder(path: str | os.PathLike[str]) -> None:
    if not with_home(path).parent.is_dir():
        raise FileError(f"The folder of {excerpt(path, 200)} does not exist. Make it, or choose another.")


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def save_figure(figure: Any, path: str | os.PathLike[str]) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower())
