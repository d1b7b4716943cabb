"""Starts the `fewest` command."""

import os
import signal


def main() -> None:
    # Importing takes a moment, and a KeyboardInterrupt in the middle of it would print a traceback.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(128 + signal.SIGINT))
    from fewest.cli.main import run

    signal.signal(signal.SIGINT, handler)
    run()


if __name__ == "__main__":
    main()
