"""Decide who may reach the HTTP server.

Any web page can make a browser call a loopback port, directly or by pointing its own domain at it.
The Origin header gives away the first, and the Host header the second.
"""

from __future__ import annotations

import ipaddress
import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_HOST = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def error(status: int, message: str) -> JSONResponse:
    """An error in the shape that OpenAI clients show to their users."""
    kind = "invalid_request_error" if status < 500 else "server_error"
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": {"message": message, "type": kind}}, status, headers)


class Guard:
    """Turns a request away before its body is read."""

    def __init__(self, app: ASGIApp, *, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "")
        named = _HOST.fullmatch(host)
        # A container or another machine has its own name for the server. No page knows the token.
        if not self._token and not (named and is_loopback(named["v6"] or named["name"])):
            return error(
                403,
                "The Host header is not this machine's. Use 127.0.0.1 or localhost. From a "
                "container, serve with HILLOCK_TOKEN set, and send that as the API key.",
            )
        if headers.get("origin") not in (None, f"http://{host}"):
            return error(403, "Pages from other origins may not call this server.")
        if self._token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            right = secrets.compare_digest(given.encode("latin-1"), self._token.encode())
            if scheme.lower() != "bearer" or not right:
                return error(401, "Send the server's token as `Authorization: Bearer TOKEN`.")
        return None
