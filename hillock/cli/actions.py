"""The jobs that a command and its REPL twin both do: call the memory, then show the result."""

from __future__ import annotations

import os.path
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from hillock.cli import forgetting
from hillock.cli.display import agenda, answers, changes, entries, fact_lists, hits, inventory
from hillock.cli.display.labels import count, size
from hillock.cli.session import Session
from hillock.cli.typed import checked
from hillock.english import periods
from hillock.errors import InputError
from hillock.results import Answer, Entry, Hit, IngestReport, Learned

FACTS_SHOWN = 200
NOTES_SHOWN = 50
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
    inventory.report(session.screen, report)
    return report


def sync(session: Session, *, prune: bool = False, ask: bool = True) -> IngestReport:
    """With `ask`, a mass removal is put to the user. Otherwise it waits for `prune`."""
    memory = session.memory
    session.need_models()
    with session.screen.progress() as progress:
        report = memory.sync(progress=progress, prune=prune)
    inventory.report(session.screen, report)
    missing = sum(file.status == "missing" for file in report.files)
    if missing and ask and session.agrees(f"Remove {count(missing, 'file')} from the memory?"):
        return sync(session, prune=True)
    return report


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


def ask(session: Session, question: str, *, in_talk: bool = False, **options: Any) -> Answer:
    """Ask and show. At a terminal the value and its quote come first, and Ollama's words follow."""
    screen, shown = session.screen, list[Answer]()
    session.need_models()
    with ExitStack() as spinner:

        def early(plain: Answer) -> None:
            spinner.close()
            answers.answer(screen, plain)
            shown.append(plain)
            spinner.enter_context(screen.busy("Ollama is wording it; Ctrl-C skips that"))

        spinner.enter_context(screen.busy("Looking"))
        try:
            reply = session.memory.ask(
                checked(question), early=early if screen.out.is_terminal else None, **options
            )
        except KeyboardInterrupt:
            if not shown:
                raise
            reply = replace(shown[0], model_called=True)
    if shown:
        answers.worded(screen, reply, shown[0])
    elif in_talk and reply.reason == "not a question":
        answers.pointer(screen)
    else:
        answers.answer(screen, reply)
    session.notice_once(reply.notice)
    return reply


def tell(
    session: Session,
    statement: str,
    decide: Callable[[], bool | None] = lambda: None,
    settle_command: str = "hillock settle",
    day: date | None = None,
) -> None:
    session.need_models()
    show_learned(session, session.memory.tell(checked(statement), day=day), decide, settle_command)


def forget_as_told(session: Session, matter: str, *, ask: bool) -> bool:
    """Open the preview for "forget the wifi password". Returns whether that was erased."""
    session.need_models()
    try:
        doomed = session.memory.forget(words=matter, dry_run=True)
    except InputError:
        session.screen.line("Nothing in the memory holds those words. The line was not kept.")
        return False
    if not ask:
        forgetting.preview(session, doomed)
        changes.learned(session.screen, session.memory.tell(f"forget {matter}"))
    elif forgetting.forget(session, words=matter):
        return True
    else:
        session.screen.notice("The line was not kept as a note.")
    return False


def show_learned(
    session: Session, learned: Learned, decide: Callable[[], bool | None], settle_command: str
) -> None:
    """`decide` gives the user's word on the unsure replacement just shown, if they have one."""
    screen = session.screen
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


def search(
    session: Session, words: str, source: str | None, limit: int, *, exact: bool = False
) -> list[Hit]:
    return session.with_models(
        partial(session.memory.search, checked(words), source=source, limit=limit, exact=exact)
    )


def show_hits(session: Session, found: list[Hit]) -> None:
    hits.found(session.screen, found)
    if not found:
        session.screen.notice("Nothing stored has those words.")


def days(typed: str, lean: periods.Lean = -1) -> tuple[date, date]:
    """The first and last day of a date as people type it: the latest such, or with 1 the next."""
    if found := periods.days(typed, date.today(), lean):
        return found
    raise InputError(f"{typed!r} is not a date. Give one such as 2026-06-15, 15 June or yesterday.")


def one_day(typed: str) -> date:
    first, last = days(typed)
    if first != last:
        raise InputError(f"{typed!r} is more than one day. Give one such as 2026-06-15.")
    return first


def list_notes(
    session: Session,
    words: str | None,
    since: str | None,
    until: str | None,
    limit: int | None = NOTES_SHOWN,
    *,
    as_json: bool = False,
) -> None:
    found = session.memory.notes(
        words and checked(words),
        since=None if since is None else days(since)[0],
        until=None if until is None else days(until)[1],
        limit=limit and limit + 1,
    )
    shown = found[-limit:] if limit else found
    if as_json:
        session.screen.json(*map(asdict, shown))
    elif shown:
        entries.notes(session.screen, shown)
        if len(shown) < len(found):
            session.screen.notice(
                "There are earlier ones. `hillock notes --limit 0` lists them all."
            )
    else:
        session.screen.notice("No note matches." if words or since or until else "No notes yet.")


def planned(session: Session, since: str | None, until: str | None) -> list[Entry]:
    """With no year, `since` is the nearest such day, and `until` the first from then on."""
    today, first, last = date.today(), None, None
    if since is not None:
        leans: tuple[periods.Lean, ...] = (1,) if periods.is_bare_weekday(since) else (1, -1)
        first = min((days(since, lean)[0] for lean in leans), key=lambda day: abs(day - today))
    if until is not None:
        back, ahead = days(until)[1], days(until, 1)[1]
        last = back if back >= (first or today) else ahead
    return session.with_models(partial(session.memory.agenda, first, last))


def show_agenda(
    session: Session, since: str | None, until: str | None, *, as_json: bool = False
) -> None:
    found = planned(session, since, until)
    if as_json:
        session.screen.json(*map(asdict, found))
    elif found:
        agenda.plans(session.screen, found)
    else:
        when = "for those days" if since or until else "for the next 14 days"
        session.screen.notice(f"Nothing is planned {when}.")


def list_tasks(session: Session, *, as_json: bool = False) -> None:
    found = session.with_models(session.memory.todo)
    if as_json:
        session.screen.json(*(asdict(task) | {"due": task.day} for task in found))
    elif found:
        agenda.tasks(session.screen, found)
    else:
        session.screen.notice("No task is open.")


def done(session: Session, task: int) -> None:
    closed = session.memory.done(task)
    session.screen.line(("Done: ", "green"), closed.text)
    if closed.note is None:
        session.screen.line((f"{closed.source} itself is not changed.", "dim"), indent=2)


def list_facts(session: Session, entity: str | None, limit: int | None = FACTS_SHOWN) -> None:
    found = session.memory.facts(entity, limit=limit and limit + 1)
    shown = 0
    for fact in islice(found, limit):
        fact_lists.listed(session.screen, fact)
        shown += 1
    if not shown:
        session.screen.notice(f"No current facts{f' about {entity}' if entity else ''}.")
    elif next(found, None):
        session.screen.notice("There are more. `hillock facts --limit 0` lists them all.")


def show_history(session: Session, entity: str, *, as_json: bool = False) -> None:
    found = session.memory.history(entity)
    if as_json:
        session.screen.json(*map(asdict, found))
    elif found:
        fact_lists.history(session.screen, found)
    else:
        session.screen.notice(f"No facts about {entity}, past or present.")


def show_tree(session: Session, entity: str, depth: int = 2, limit: int = TREE_FACTS) -> None:
    links = session.memory.graph(entity, depth=depth, limit=limit)
    fact_lists.tree(session.screen, session.memory.name(entity), links)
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
    inventory.stats(session.screen, session.memory.stats(), *rows)
