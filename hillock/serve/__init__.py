"""Offer a memory to other programs: over MCP, over HTTP, and as a picture.

Each is a thin front end over `Memory`, and loads the libraries of its extra only when it is used.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from hillock.serve.extras import require
from hillock.serve.picture import write_graph

if TYPE_CHECKING:
    from hillock.memory import Memory

__all__ = ["run_http", "run_mcp", "write_graph"]


def run_mcp(memory: Memory, *, read_only: bool = False) -> None:
    """Serve MCP on standard input and output until the client leaves."""
    require("mcp", "mcp")
    from hillock.serve.tools import create_server

    create_server(memory, read_only=read_only).run("stdio")


def run_http(
    memory: Memory,
    *,
    host: str = "127.0.0.1",
    port: int = 8765,
    llm: bool = True,
    token: str | None = None,
) -> None:
    """Serve HTTP until interrupted. With no token given, clients need the user's own."""
    require("serve", "fastapi", "uvicorn")
    from hillock.serve.access import own_token, token_file
    from hillock.serve.api import create_app, listen, serve

    app = create_app(memory, token or own_token(), llm=llm)
    with listen(host, port) as listener:
        memory.warm()
        serve(app, listener, "--token or HILLOCK_TOKEN" if token else str(token_file()))
