"""Commands that ask the memory, or list what it holds."""

from __future__ import annotations

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

import click

from hillock.cli import actions
from hillock.cli.display import answers, inventory
from hillock.cli.display.labels import count
from hillock.cli.options import EntityName, json_option, source_option
from hillock.cli.session import Session, pass_session
from hillock.cli.typed import checked, each_line
from hillock.results import REFUSAL, Answer
from hillock.settings import Gate

PICTURE_FACTS = 300


@click.command()
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@json_option
@click.option("--no-llm", is_flag=True, help="Word the answer plainly, and never call Ollama.")
@click.option("--gate", type=click.Choice(get_args(Gate)), help="How sure an answer must be.")
@click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Answer with what held on that day.",
)
@source_option
@pass_session
def ask(
    session: Session,
    words: tuple[str, ...],
    as_json: bool,
    no_llm: bool,
    gate: Gate | None,
    as_of: datetime | None,
    source: str | None,
) -> int:
    """Answer a question from evidence, or refuse.

    With -, answer each line of standard input on its own, in one line of output.
    """
    from hillock.conversation import Conversation

    batch = words == ("-",)
    options: dict[str, Any] = {
        "llm": session.llm and not no_llm,
        "gate": gate,
        "as_of": as_of.date() if as_of else None,
        "source": source,
        "associate": not batch,  # associations would let one line reorder the next one's answer
    }
    if not (batch or as_json):
        actions.ask(session, " ".join(words), **options)
        return 0
    memory = session.memory
    session.need_models()

    def show(reply: Answer, fault: dict[str, str]) -> None:
        session.notice_once(reply.notice)
        if as_json:
            session.screen.json(answers.as_json(reply) | fault)
        else:
            answers.one_line(session.screen, reply)

    def answer(question: str) -> None:
        show(memory.ask(checked(question), conversation=Conversation(), **options), {})

    if batch:
        return each_line(
            session.screen,
            answer,
            lambda line, fault: show(Answer(line, "refused", REFUSAL), fault),
        )
    answer(" ".join(words))
    return 0


@click.command()
@click.argument("entity", type=EntityName(), required=False)
@json_option
@click.option(
    "--limit",
    type=click.IntRange(0, 10**12),
    metavar="N",
    help=f"List at most N facts; 0 lists all. Default: {actions.FACTS_SHOWN}, or all with --json.",
)
@pass_session
def facts(session: Session, entity: str | None, as_json: bool, limit: int | None) -> None:
    """List the current facts, or one entity's."""
    if as_json:
        for fact in session.memory.facts(entity, limit=limit or None):
            session.screen.json(asdict(fact))
    else:
        actions.list_facts(session, entity, actions.FACTS_SHOWN if limit is None else limit or None)


@click.command()
@click.argument("words", metavar="[WORDS]", nargs=-1)
@click.option("--since", metavar="DATE", help="From this day on.")
@click.option("--until", metavar="DATE", help="Up to and including this day.")
@json_option
@click.option(
    "--limit",
    type=click.IntRange(0, 10**12),
    metavar="N",
    help=f"List the latest N; 0 lists all. Default: {actions.NOTES_SHOWN}, or all with --json.",
)
@pass_session
def notes(
    session: Session,
    words: tuple[str, ...],
    since: str | None,
    until: str | None,
    as_json: bool,
    limit: int | None,
) -> None:
    """List what was told, as it was typed."""
    most = actions.NOTES_SHOWN if limit is None and not as_json else limit or None
    actions.list_notes(session, " ".join(words) or None, since, until, most, as_json=as_json)


@click.command()
@click.argument("entity", type=EntityName())
@json_option
@pass_session
def history(session: Session, entity: str, as_json: bool) -> None:
    """List an entity's facts, past and present."""
    actions.show_history(session, entity, as_json=as_json)


@click.command()
@json_option
@pass_session
def sources(session: Session, as_json: bool) -> None:
    """List where the memory's sentences came from."""
    found = session.memory.sources()
    if as_json:
        session.screen.json(*map(asdict, found))
    else:
        inventory.sources(session.screen, found)


@click.command()
@json_option
@pass_session
def stats(session: Session, as_json: bool) -> None:
    """Count what the memory holds."""
    if as_json:
        session.screen.json(asdict(session.memory.stats()))
    else:
        actions.show_stats(session)


@click.command()
@click.argument("words", metavar="[TOPIC]", nargs=-1)
@click.option(
    "--budget",
    type=click.IntRange(1, 10**9),
    metavar="N",
    default=500,
    show_default=True,
    help="The most tokens to print.",
)
@pass_session
def context(session: Session, words: tuple[str, ...], budget: int) -> None:
    """Print instructions, open tasks, notes and facts for a prompt."""
    topic = checked(" ".join(words)) or None
    for line in session.with_models(lambda: session.memory.context(budget, topic)).splitlines():
        session.screen.line(line)


@click.command()
@click.argument("entity", type=EntityName(), required=False)
@click.option(
    "--out", type=click.Path(dir_okay=False), help="Write an .html page or a .graphml file."
)
@click.option(
    "--depth",
    type=click.IntRange(1, 10),
    metavar="N",
    default=2,
    show_default=True,
    help="How many facts away from ENTITY to go.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"Draw at most N facts. Default: {actions.TREE_FACTS}, or {PICTURE_FACTS} with --out.",
)
@pass_session
def graph(
    session: Session, entity: str | None, out: str | None, depth: int, limit: int | None
) -> None:
    """Draw the facts as a tree, a page or GraphML."""
    if out is None:
        if entity is None:
            raise click.UsageError("Name an ENTITY to draw here, or a file with --out.")
        actions.show_tree(session, entity, depth, limit or actions.TREE_FACTS)
        return
    from hillock.serve import write_graph

    path = Path(actions.expand(out))
    drawn = write_graph(session.memory, path, entity, depth=depth, limit=limit or PICTURE_FACTS)
    session.screen.line(f"Wrote {count(drawn, 'fact')} to {out}.")
