"""Commands that offer the memory to other programs."""

from __future__ import annotations

import click

from hillock.cli.session import Session, pass_session


@click.command()
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@pass_session
def mcp(session: Session, read_only: bool) -> None:
    """Serve MCP tools over standard input and output."""
    from hillock.serve import run_mcp

    memory = session.memory
    session.need_models()
    run_mcp(memory, read_only=read_only)


@click.command()
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    default=8765,
    show_default=True,
    help="The port to listen on.",
)
@click.option(
    "--token",
    metavar="TOKEN",
    envvar="HILLOCK_TOKEN",
    show_envvar=True,
    help="The token that clients must send, in place of the one that is kept.",
)
@click.option("--no-llm", is_flag=True, help="Word answers plainly, and never call Ollama.")
@pass_session
def serve(session: Session, host: str, port: int, token: str | None, no_llm: bool) -> None:
    """Serve an OpenAI-compatible API over HTTP."""
    from hillock.serve import run_http

    memory = session.memory
    session.need_models()
    run_http(memory, host=host, port=port, token=token, llm=session.llm and not no_llm)
