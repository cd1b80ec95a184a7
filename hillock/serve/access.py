"""Decide who may reach the HTTP server.

Any account on the machine can call a loopback port, and any web page can make a browser do so.
Neither knows the token.
"""

from __future__ import annotations

import os
import secrets
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hillock.errors import InputError
from hillock.settings import data_folder


def token_file() -> Path:
    return data_folder() / "token"


def own_token() -> str:
    """The user's token, which is made on first use and kept where only they can read it."""
    path = token_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError), open(path, "x", opener=_owner_only) as file:
            file.write(secrets.token_urlsafe(32))
        token, is_exposed = (
            path.read_text().strip(),
            os.name == "posix" and path.stat().st_mode & 0o077,
        )
    except (OSError, ValueError) as cause:
        raise InputError(f"Cannot keep a token in {path}: {cause}. Set HILLOCK_TOKEN.") from cause
    if is_exposed or not token:
        fault = "can be read by others" if token else "is empty"
        raise InputError(f"{path} {fault}. Delete it, and a new token will be made.")
    return token


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def error(status: int, message: str) -> JSONResponse:
    """An error in the shape that OpenAI clients show to their users."""
    kind = "invalid_request_error" if status < 500 else "server_error"
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": {"message": message, "type": kind}}, status, headers)


class Doorkeeper:
    """Turns a request away before its body is read."""

    def __init__(self, app: ASGIApp, *, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        if headers.get("origin") not in (None, f"http://{headers.get('host', '')}"):
            return error(403, "Pages from other origins may not call this server.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        right = secrets.compare_digest(given.encode("latin-1"), self._token.encode())
        if scheme.lower() != "bearer" or not right:
            return error(401, "Send the server's token as `Authorization: Bearer TOKEN`.")
        return None
