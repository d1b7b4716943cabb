"""Keeps other sites, people without the token, and oversized requests, away from the routes."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import JSONResponse

LARGEST_BODY = 65_536
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


def guard(
    own_host: str, token: str | None
) -> Callable[[Request, Callable[[Request], Awaitable[Response]]], Awaitable[Response]]:
    async def check(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = _refuse(request, own_host, token) or await answer(request)
        response.headers.update(HEADERS)
        return response

    return check


def _refuse(request: Request, own_host: str, token: str | None) -> Response | None:
    host, length = request.headers.get("host", ""), request.headers.get("content-length", "")
    if not _is_own(host, own_host):
        return refusal(
            400, "The Host header names another server. Use the address that fewest serve printed."
        )
    if request.method != "POST":
        return None
    if token and not secrets.compare_digest(
        request.headers.get("authorization", "").encode(), f"token {token}".encode()
    ):
        return refusal(
            401, "The token is missing or wrong. Open the whole address that fewest serve printed."
        )
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "Requests from other sites are refused.")
    if not request.headers.get("content-type", "").startswith("application/json"):
        return refusal(415, "Send the body as application/json.")
    if not (length.isascii() and length.isdigit()) or "transfer-encoding" in request.headers:
        return refusal(411, "Give a Content-Length.")
    if len(length) > 9 or int(length) > LARGEST_BODY:
        return refusal(413, f"The body is over {LARGEST_BODY:,} bytes. Send one position.")
    return None


def _is_own(host: str, own_host: str) -> bool:
    """Another site can point its own name at this machine, but it cannot pass for a bare address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name in ("localhost", own_host.lower()):
            return True
        return ipaddress.ip_address(name).is_loopback or own_host in ("0.0.0.0", "::")
    except ValueError:
        return False
