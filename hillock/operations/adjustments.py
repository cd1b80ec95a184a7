"""The small changes that a user makes by hand. Each can be undone."""

from __future__ import annotations

from datetime import datetime
from sqlite3 import Connection

from hillock import conflicts
from hillock.english import names
from hillock.english.names import USER
from hillock.errors import InputError
from hillock.learn import precedence, verdicts
from hillock.results import Entry, Fact
from hillock.store import (
    entities,
    entries,
    facts,
    journal,
    merging,
    notes,
    overview,
    passages,
    predicates,
    sections,
    sources,
)
from hillock.store.replacements import Verdict


def stored_fact(c: Connection, fact_id: int, now: datetime) -> Fact:
    if overview.ends(c, fact_id) is None:
        raise InputError(f"There is no fact {fact_id}. `hillock facts` shows each fact's id.")
    return facts.load(c, [fact_id], now)[0]


def stored_note(c: Connection, note_id: int) -> notes.Stored:
    if (note := notes.get(c, note_id)) is None:
        raise InputError(f"There is no note {note_id}. `hillock notes` shows each note's id.")
    return note


def done(c: Connection, task_id: int, agent: str | None, now: datetime) -> Entry:
    from hillock.answer.calculating import agenda

    passage_id = entries.passage_of(c, task_id) or 0
    source_ids = [source_id for source_id, _ in passages.homes(c, [passage_id]).values()]
    task = next((one for one, _ in agenda.tasks(c, source_ids) if one.id == task_id), None)
    if task is None:
        raise InputError(f"There is no open task {task_id}. `hillock todo` shows each task's id.")
    if agent is not None and task.source != sources.agent_name(agent):
        raise InputError(f"Task {task_id} is not this agent's own, so only the user can close it.")
    passage = sections.passage(c, passage_id)
    part = next(one for one in passage.parts if one.id == task_id)
    closed = Verdict(
        passage_id,
        part.start,
        min(part.end, len(passage.text)),
        None,
        "replaced",
        1.0,
        now.date().isoformat(),
        True,
    )
    with journal.recording(c, f"the closing of task {task_id}", now):
        verdicts.record(c, closed, now)
    return task


def confirm(c: Connection, fact_id: int, now: datetime) -> Fact:
    if stored_fact(c, fact_id, now).retired:
        raise InputError(f"Fact {fact_id} is history. If it holds once more, tell it again.")
    with journal.recording(c, f"the confirmation of fact {fact_id}", now):
        precedence.confirm(c, fact_id, now)
    return stored_fact(c, fact_id, now)


def merge(c: Connection, name: str, into: str, now: datetime) -> None:
    gone, heir = entities.find(c, name), entities.find(c, into)
    if gone.id == heir.id:
        raise InputError(f"{name!r} and {into!r} are already one entity, {heir.name}.")
    if USER in (gone.name, heir.name):  # the owner may take another name, but stays the owner
        gone, heir = sorted((gone, heir), key=lambda entity: entity.name == USER)
    with journal.recording(c, f"the merge of {gone.name} into {heir.name}", now):
        moved = list(facts.ids(c, gone.id, False, None))
        merging.merge(c, gone.id, heir.id)
        registry = predicates.registry(c)
        for fact in facts.rows(c, moved):
            others = precedence.related(c, fact, registry, same_value=True)
            if twin := next((o for o in others if conflicts.is_repeat(fact, o, registry)), None):
                merging.fold(c, fact.id, twin.id)
        precedence.reconcile(c, heir.id, now)


def alias(c: Connection, name: str, new_name: str, now: datetime) -> None:
    entity = entities.find(c, name)
    for other in entities.spelt(c, names.key(new_name)):
        if other.id != entity.id:
            raise InputError(
                f"{new_name!r} already names {other.name}. If the two are one, use /merge."
            )
    with journal.recording(c, f"the alias {new_name} for {entity.name}", now):
        entities.add_alias(c, entity.id, new_name)


def set_many(c: Connection, predicate: str, many: bool, now: datetime) -> None:
    summary = f'the setting of "{predicate}" to {"many values" if many else "one value"}'
    with journal.recording(c, summary, now):
        precedence.set_many(c, predicate, many)
