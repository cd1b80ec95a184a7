"""Commands that set Hillock up on a machine, and check it."""

from __future__ import annotations

from typing import Literal

import click

from hillock.cli import downloads
from hillock.cli.display.labels import size
from hillock.cli.model_choice import local_model
from hillock.cli.options import extractor_option
from hillock.cli.screen import at_terminal
from hillock.cli.session import Session, pass_session
from hillock.errors import HillockError

Finding = tuple[Literal["ok", "warning", "problem"], str]
STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red"}


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Download without asking.")
@extractor_option
@pass_session
def setup(session: Session, yes: bool) -> None:
    """Download the models, and repair any that are damaged."""
    from hillock.models import installing

    agrees = session.agrees if at_terminal() and not yes else None
    downloads.fetch_missing(session.screen, session.settings, agrees, repair=True)
    if freed := installing.free_unused():
        session.screen.line(f"Freed {size(freed)} that an earlier release had kept.")
    session.screen.line("The models are in place.")


@click.command()
@pass_session
def doctor(session: Session) -> int:
    """Check the memory, the models and Ollama."""
    status = 0
    for part, check in (("memory", _memory), ("models", _models), ("Ollama", _ollama)):
        try:
            findings = check(session)
        except HillockError as error:
            findings = [("problem", str(error))]
        for level, text in findings:
            session.screen.line((f"{level:8}", STYLES[level]), f"{part}: {text}")
            status |= level == "problem"
    return status


def _memory(session: Session) -> list[Finding]:
    if not session.path.exists():
        return [("ok", f"{session.path} does not exist yet; its first use creates it.")]
    problems: list[Finding] = [("problem", problem) for problem in session.memory.check()]
    return problems or [("ok", f"{session.path} is sound.")]


def _models(session: Session) -> list[Finding]:
    if names := ", ".join(model.name for model in downloads.missing(session.settings, repair=True)):
        return [("problem", f"Missing or damaged: {names}. Run `hillock setup`.")]
    return [("ok", "All are downloaded and whole.")]


def _ollama(session: Session) -> list[Finding]:
    """Only ever a warning: without Ollama the answers are the same, plainly worded."""
    from hillock.render.ollama import PULL_ADVICE, is_too_small

    if not session.llm:
        return [("ok", "Not used, because of --no-llm.")]
    try:
        model = local_model(session, session.settings.model)
        if is_too_small(session.settings, model):
            return [("warning", f"{model} is too small to word most answers. {PULL_ADVICE}")]
    except HillockError as error:
        return [("warning", str(error))]
    return [("ok", f"{model} words the answers.")]


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    from click.shell_completion import shell_complete

    shell_complete(ctx.find_root().command, {}, "hillock", "_HILLOCK_COMPLETE", f"{shell}_source")
