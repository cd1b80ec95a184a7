"""The `hillock` command: its global options, and what every failure turns into."""

from __future__ import annotations

import io
import sys
from collections.abc import Mapping, Sequence
from typing import Any, get_args

import click

from hillock.cli.commands import COMMANDS
from hillock.cli.options import memory_path
from hillock.cli.screen import Screen
from hillock.cli.session import Session
from hillock.errors import InputError
from hillock.settings import Device, ExtractorName, Gate, Mode, Settings

INTERRUPTED = 130  # what a shell reports for Ctrl-C


@click.group(
    "hillock",
    commands=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--db", type=click.Path(), envvar="HILLOCK_DB", help="The memory's file.")
@click.option("--memory", metavar="NAME", help="A named memory in your data folder.")
@click.option(
    "--model", metavar="NAME", envvar="HILLOCK_MODEL", help="The Ollama model that words answers."
)
@click.option("--ollama-host", metavar="HOST", envvar="OLLAMA_HOST", help="Where Ollama listens.")
@click.option(
    "--ollama-timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    metavar="SECONDS",
    envvar="HILLOCK_OLLAMA_TIMEOUT",
    help="How long to wait for Ollama.",
)
@click.option("--no-llm", is_flag=True, help="Word answers plainly, and never call Ollama.")
@click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    envvar="HILLOCK_MODE",
    help="How freely answers are worded.",
)
@click.option(
    "--gate",
    type=click.Choice(get_args(Gate)),
    envvar="HILLOCK_GATE",
    help="How sure an answer must be.",
)
@click.option(
    "--extractor",
    type=click.Choice(get_args(ExtractorName)),
    envvar="HILLOCK_EXTRACTOR",
    help="What draws facts from sentences.",
)
@click.option(
    "--me",
    metavar="NAMES",
    envvar="HILLOCK_ME",
    help="Your names and addresses in chats and mail, between commas.",
)
@click.option(
    "--device",
    type=click.Choice(get_args(Device)),
    envvar="HILLOCK_DEVICE",
    help="Where the readers run.",
)
@click.version_option(package_name="hillock")
@click.pass_context
def cli(
    ctx: click.Context, /, db: str | None, memory: str | None, no_llm: bool, **chosen: Any
) -> None:
    """A private memory that answers from evidence or not at all.

    With no command, it opens the REPL.
    """
    settings = Settings(**{name: value for name, value in chosen.items() if value is not None})
    ctx.obj = session = Session(memory_path(ctx), settings, Screen(), llm=not no_llm)
    ctx.call_on_close(session.close)
    if ctx.invoked_subcommand is None:
        from hillock.cli.repl.loop import run

        ctx.exit(run(session))


def main(args: Sequence[str] | None = None, config: Mapping[str, object] | None = None) -> int:
    """Run the command line and return its exit status. `config` is config.py's names."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a narrow locale must not lose an answer
    try:
        status = cli.main(
            args,
            "hillock",
            standalone_mode=False,
            windows_expand_args=False,  # it would rewrite the $, % and * in a note
            default_map=_defaults(config or {}),
        )
        return int(status or 0)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "hillock"
        Screen().error(f"{error.format_message()} See `{command} --help`.")
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        Screen().notice("Interrupted.")
        return INTERRUPTED
    except Exception as error:
        Screen().failure(error)
        return 1


def _defaults(config: Mapping[str, object]) -> dict[str, object]:
    """config.py's settings as option defaults, which flags and the environment outrank."""
    known = [str(option.name).upper() for option in cli.params if option.envvar]
    for name in config:
        if name.isupper() and name not in known:
            raise InputError(f"config.py sets {name}. The settings are: {', '.join(known)}.")
    return {name.lower(): config[name] for name in known if config.get(name) is not None}
