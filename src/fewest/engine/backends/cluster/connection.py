"""The client of a Dask scheduler."""

import atexit
from typing import Any

from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import option
from fewest.system.extras import require

CONNECTING_SECONDS = 10

_clients: dict[str, Any] = {}


def connect(scheduler: Any) -> Any:
    """The user's own client, or one for an address, which is kept for as long as it stays open."""
    if isinstance(scheduler, str):
        if scheduler not in _clients or _is_closed(_clients[scheduler]):
            _clients[scheduler] = _new_client(scheduler)
        return _clients[scheduler]
    if not hasattr(scheduler, "get_executor"):
        raise OptionError(f"A scheduler is an address or a Dask client, not {excerpt(scheduler)}.")
    if _is_closed(scheduler):
        raise OptionError(f"The Dask client is closed. Give an open one as {option('scheduler')}.")
    return scheduler


def _is_closed(client: Any) -> bool:
    return client.status != "running" or client.scheduler is None


def _new_client(address: str) -> Any:
    require("cluster", "distributed")
    from distributed import Client

    if not address.strip():
        raise OptionError(f"{option('scheduler')} needs an address, as in tcp://node1:8786.")
    try:
        client = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise OptionError(
            f"Cannot reach a scheduler at {excerpt(address, 100)} ({excerpt(error, 100)}). Check that it runs."
        ) from None
    atexit.register(client.close, timeout=1)
    return client
