"""Commands that erase a memory's contents or copy them out."""

from __future__ import annotations

from typing import Unpack

import click

from hillock.cli import actions, forgetting
from hillock.cli.options import EntityName
from hillock.cli.session import Session, pass_session


@click.command()
@click.option(
    "--fact",
    type=click.IntRange(1, 2**63 - 1),
    metavar="ID",
    help="One fact, by the id that `facts` shows.",
)
@click.option(
    "--note",
    type=click.IntRange(1, 2**63 - 1),
    metavar="ID",
    help="One note, by the id that `notes` shows.",
)
@click.option("--source", type=click.Path(readable=False), help="All that rests on one source.")
@click.option("--entity", type=EntityName(), metavar="NAME", help="All that names one entity.")
@click.option("--words", type=EntityName(), metavar="WORDS", help="All that holds these words.")
@click.option(
    "--keep",
    type=int,
    multiple=True,
    metavar="N",
    help="Leave out the place that the preview numbers N. May be repeated.",
)
@click.option("--yes", "-y", is_flag=True, help="Erase without asking.")
@pass_session
def forget(
    session: Session, keep: tuple[int, ...], yes: bool, **target: Unpack[forgetting.Target]
) -> None:
    """Erase a fact, a note, a source, an entity or some words for good."""
    if sum(value is not None for value in target.values()) != 1:
        raise click.UsageError(
            "Give exactly one of --fact, --note, --source, --entity and --words."
        )
    if source := target.get("source"):
        target["source"] = actions.expand(source)
    forgetting.forget(session, ask=not yes, keep=keep, **target)


@click.command()
@pass_session
def export(session: Session) -> None:
    """Print the whole memory as JSON Lines."""
    out = click.open_file("-", "wb")  # UTF-8 in every locale, since `import` reads it back
    out.writelines(f"{line}\n".encode() for line in session.memory.export())
    out.flush()


@click.command()
@click.argument("file", type=click.Path(dir_okay=False))
@pass_session
def backup(session: Session, file: str) -> None:
    """Copy the memory to a new file, even while in use."""
    session.memory.backup(actions.expand(file))
    session.screen.line(f"Copied {session.path} to {file}.")
