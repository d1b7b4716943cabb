"""Starts the `fewest` command."""

import gc
import os
import signal


def main() -> None:
    # Importing takes a moment, and a KeyboardInterrupt in the middle of it would print a traceback.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(128 + signal.SIGINT))
    # Most objects are made while importing and last for good, so looking for cycles among them is wasted.
    gc.set_threshold(100_000)
    # Typer checks options with Pydantic, which would look through every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    import numpy  # noqa: F401 - interrupted, it raises ImportError

    from fewest.cli.main import run

    signal.signal(signal.SIGINT, handler)
    run()


if __name__ == "__main__":
    main()
