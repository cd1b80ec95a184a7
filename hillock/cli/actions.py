"""The jobs that a command and its REPL twin both do: call the memory, then show the result."""

from __future__ import annotations

import os.path
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path

from hillock.cli import history
from hillock.cli.display import changes, facts, files, hits
from hillock.cli.display.words import count, size
from hillock.cli.session import Session
from hillock.cli.typed import checked
from hillock.errors import ModelError
from hillock.results import Hit, IngestReport

FACTS_SHOWN = 200
TREE_FACTS = 60
MAX_HITS = 1_000


def expand(path: str | Path) -> str:
    # Path.expanduser raises on a name such as "~draft.txt", which is a fair name for a file.
    return os.path.expanduser(path)  # noqa: PTH111


def ingest(session: Session, paths: Iterable[str], *, restore: bool = False) -> IngestReport:
    memory = session.memory
    session.need_models()
    with session.screen.progress() as progress:
        report = memory.ingest(*map(expand, paths), progress=progress, restore=restore)
    files.report(session.screen, report)
    return report


def sync(session: Session) -> IngestReport:
    memory = session.memory
    session.need_models()
    with session.screen.progress() as progress:
        return memory.sync(progress=progress)


def import_file(session: Session, path: str, *, restore: bool = False) -> None:
    memory = session.memory
    session.need_models()
    with session.screen.busy("Importing"):
        report = memory.import_file(expand(path), restore=restore)
    if report.status == "unchanged":
        session.screen.line(f"{report.path} is unchanged.")
    else:
        session.screen.line(f"Imported {count(report.facts, 'fact')} from {report.path}.")
    if report.detail:
        session.screen.notice(report.detail)


def tell(
    session: Session,
    statement: str,
    decide: Callable[[], bool | None] = lambda: None,
    settle_command: str = "hillock settle",
) -> None:
    """`decide` gives the user's word on the unsure replacement just shown, if they have one."""
    memory, screen = session.memory, session.screen
    session.need_models()
    learned = memory.tell(checked(statement))
    changes.learned(screen, learned)
    for each in learned.replacements:
        if not each.sure:
            changes.unsure(screen, each)
            if (replaces := decide()) is None:
                changes.unsettled(screen, each, settle_command)
            else:
                settle(session, each.id, replaces)


def settle(session: Session, replacement: int, replaces: bool) -> None:
    session.memory.settle(replacement, replaces)
    changes.settled(session.screen, replaces)


def search(session: Session, words: str, source: str | None, limit: int) -> list[Hit]:
    run = partial(session.memory.search, checked(words), source=source, limit=limit)
    try:
        return run()
    except ModelError:  # a search needs one small model, so it does not wait for the rest up front
        session.need_models()
        return run()


def show_hits(session: Session, found: list[Hit]) -> None:
    hits.found(session.screen, found)
    if not found:
        session.screen.notice("Nothing stored has those words.")


def list_facts(session: Session, entity: str | None, limit: int | None = FACTS_SHOWN) -> None:
    found = session.memory.facts(entity, limit=limit and limit + 1)
    shown = 0
    for fact in islice(found, limit):
        facts.listed(session.screen, fact)
        shown += 1
    if not shown:
        session.screen.notice(f"No current facts{f' about {entity}' if entity else ''}.")
    elif next(found, None):
        session.screen.notice("There are more. `hillock facts --limit 0` lists them all.")


def show_history(session: Session, entity: str, *, as_json: bool = False) -> None:
    found = session.memory.history(entity)
    if as_json:
        for fact in found:
            session.screen.json(asdict(fact))
    elif found:
        facts.history(session.screen, found)
    else:
        session.screen.notice(f"No facts about {entity}, past or present.")


def show_tree(session: Session, entity: str, depth: int = 2, limit: int = TREE_FACTS) -> None:
    links = session.memory.graph(entity, depth=depth, limit=limit)
    facts.tree(session.screen, session.memory.name(entity), links)
    if len(links) >= limit:
        session.screen.notice(f"These are the nearest {count(limit, 'fact')}; there may be more.")


def show_stats(session: Session, device: str | None = None) -> None:
    import psutil

    used, total = psutil.Process().memory_info().rss, psutil.virtual_memory().total
    settings = session.settings
    rows = [
        ("settings", f"gate {settings.gate}, mode {settings.mode}, extractor {settings.extractor}"),
        ("process", f"{size(used)} of {size(total)} RAM"),
        *([("device", device)] if device else []),
    ]
    files.stats(session.screen, session.memory.stats(), *rows)


def forget(
    session: Session,
    *,
    fact: int | None = None,
    entity: str | None = None,
    source: str | None = None,
    ask: bool = True,
) -> bool:
    """Show what will go, ask, and erase it. Returns whether anything was erased."""
    memory, source = session.memory, source and expand(source)
    if ask:
        doomed = memory.forget(fact=fact, entity=entity, source=source, dry_run=True)
        facts.doomed(session.screen, doomed)
        if not session.agrees("Erase?"):
            session.screen.line("Nothing was erased.")
            return False
    erased = memory.forget(fact=fact, entity=entity, source=source)
    history.erase(session.path)
    session.screen.line(f"Erased {facts.amount(erased)}.")
    return True
