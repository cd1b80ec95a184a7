"""Options and argument types that several commands share."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from hillock.cli.actions import expand
from hillock.cli.screen import inert
from hillock.cli.session import Session
from hillock.cli.typed import checked
from hillock.errors import HillockError
from hillock.settings import ExtractorName, default_db


def memory_path(root: click.Context) -> Path:
    """The memory that --db or --memory names; either flag outranks HILLOCK_DB and config.py."""
    db, name = root.params.get("db"), root.params.get("memory")
    if db == "":  # an unset shell variable must not lead a script to the user's own memory
        raise click.UsageError("--db is empty. Give it a path.", root)
    if name is None:
        return Path(expand(db)) if db else default_db()
    if root.get_parameter_source("db") is click.ParameterSource.COMMANDLINE:
        raise click.UsageError("Give --db or --memory, not both.", root)
    return default_db(name)


class EntityName(click.ParamType[str]):
    """A name, which the shell completes from the memory."""

    name = "entity"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return checked(value)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Any:
        from click.shell_completion import CompletionItem

        from hillock.memory import Memory

        try:
            path = memory_path(ctx.find_root())
            if not path.exists():
                return []
            with Memory(path) as memory:
                return [CompletionItem(inert(name)) for name in memory.entities(incomplete)]
        except (HillockError, click.UsageError):
            return []


def _set_extractor(ctx: click.Context, _: click.Parameter, value: ExtractorName | None) -> None:
    if value and (session := ctx.find_object(Session)):
        session.change(replace(session.settings, extractor=value))


extractor_option = click.option(
    "--extractor",
    type=click.Choice(get_args(ExtractorName)),
    callback=_set_extractor,
    expose_value=False,
    help="What draws facts from sentences.",
)
source_option = click.option(
    "--source",
    type=click.Path(readable=False),
    callback=lambda _ctx, _param, path: path and expand(path),
    help="Look only in this file or folder, or in what user or agent:NAME told.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
