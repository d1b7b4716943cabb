"""`fewest serve`."""

import ipaddress
import secrets
import socket
from typing import Annotated

import typer

from fewest.cli import options
from fewest.cli.terminal import tell
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import naming_flags
from fewest.system.extras import require
from fewest.system.limits import read_limits


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Another address opens the page to those who have its token."),
    ] = "127.0.0.1",
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="The longest search that a request may ask for.")
    ] = 60,
    memory: options.Memory = None,
    threads: options.Threads = None,
) -> None:
    """Play, solve and compare in a browser."""
    with naming_flags():
        limits = read_limits(time_limit, memory, threads)
    require("web", "fastapi", "uvicorn")
    import uvicorn

    from fewest.web.app import make_app

    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", error)
        raise OptionError(
            f"Cannot listen on {excerpt(host)}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    token = None if ipaddress.ip_address(address).is_loopback else secrets.token_urlsafe(24)
    place = f"{f'[{host}]' if ':' in host else host}:{port}/{f'?token={token}' if token else ''}"
    tell(f"Open http://{place} and press Ctrl-C to stop.")
    config = uvicorn.Config(make_app(limits, host, token), log_level="warning", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
