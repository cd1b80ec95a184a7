"""The small changes that a user makes by hand. Each can be undone."""

from __future__ import annotations

from datetime import datetime
from sqlite3 import Connection

from hillock import conflicts
from hillock.english import names
from hillock.english.names import USER
from hillock.errors import InputError
from hillock.learn import precedence
from hillock.results import Fact
from hillock.store import entities, facts, journal, merging, notes, overview, predicates


def stored_fact(c: Connection, fact_id: int, now: datetime) -> Fact:
    if overview.ends(c, fact_id) is None:
        raise InputError(f"There is no fact {fact_id}. `hillock facts` shows each fact's id.")
    return facts.load(c, [fact_id], now)[0]


def stored_note(c: Connection, note_id: int) -> notes.Stored:
    if (note := notes.get(c, note_id)) is None:
        raise InputError(f"There is no note {note_id}. `hillock notes` shows each note's id.")
    return note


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
