"""Carry out a forget: delete, leave markers, and clear the text out of the file's bytes."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import chain, combinations
from sqlite3 import Connection

from hillock.errors import StoreError
from hillock.operations.forget import markers
from hillock.operations.forget.planning import Plan
from hillock.store import (
    associations,
    journal,
    passages,
    removal,
    search,
    sources,
)
from hillock.store.database import Database
from hillock.store.erased import Erased, Key
from hillock.store.passages import Text


def erase(c: Connection, plan: Plan, now: datetime) -> None:
    """Carry out a plan. `finish` must follow once the transaction has ended."""
    if plan.marks:
        Erased(c).add(chain(plan.keys, _sentence_markers(c, plan), _fact_markers(c, plan)))
    entity_ids, predicate_ids = set(plan.entity_ids), set[int]()
    for parts in removal.parts(c, plan.fact_ids):
        associations.sever(c, combinations(parts.entity_ids, 2))
        removal.drop_role(c, parts)
        entity_ids.update(parts.entity_ids)
        predicate_ids.add(parts.predicate_id)
    removal.delete_facts(c, plan.fact_ids)
    passages.delete(c, plan.dropped)
    search.remove(c, plan.unindexed)
    for _, after in plan.rewritten.values():
        _rewrite(c, after)
    search.drop_changed_notes(c)
    for source_id, title in plan.titles.items():
        sources.retitle(c, source_id, title)
    for source_id in plan.source_ids:
        sources.delete(c, source_id)
    for folder in plan.folders:
        sources.unfollow(c, folder)
    removal.sweep(c, entity_ids, predicate_ids)
    journal.barrier(c, "a forget", now)
    removal.owe_scrub(c)


def finish(db: Database) -> None:
    """Clear erased text out of the file's bytes, if an erasure is still waiting for that."""
    with db.read() as c:
        token = removal.scrub_owed(c)
    if token is None:
        return
    try:
        db.scrub()
    except StoreError as error:
        raise StoreError(
            f"What was erased no longer answers, but may linger in the file's free space. {error} "
            "`hillock sync` finishes the job."
        ) from error
    with db.write() as c:
        removal.scrubbed(c, token)


def _fact_markers(c: Connection, plan: Plan) -> Iterator[Key]:
    @cache
    def keys(entity_id: int | None) -> list[str]:
        return [alias.key for alias in removal.aliases(c, entity_id)] if entity_id else []

    for parts in removal.parts(c, plan.fact_ids):
        ends = keys(parts.subject_id), keys(parts.object_id)
        subjects, objects = reversed(ends) if parts.inverted else ends
        details = [key for entity_id in parts.qualifier_ids for key in keys(entity_id)]
        yield from markers.Gist(subjects, parts.relation, objects, details, parts.denied).to_set()


def _sentence_markers(c: Connection, plan: Plan) -> set[Key]:
    erased = list(passages.texts(c, plan.dropped))
    erased += (before for before, after in plan.rewritten.values() if before.text != after.text)
    keys = {markers.of_sentence(passage.text, passage.glosses) for passage in erased}
    if plan.source_ids:  # another source's copy of a sentence is not being forgotten
        for passage in passages.prose(c):
            if passage.id not in plan.dropped:
                keys.discard(markers.of_sentence(passage.text, passage.glosses))
    return keys


def _rewrite(c: Connection, passage: Text) -> None:
    passages.rewrite(c, passage)
    if passages.is_searchable(c, passage.id):  # the index holds its old heading and glosses
        from hillock.vsa.indexing import prepare

        (row,) = prepare([(passage.text, passage.glosses, passage.heading)])
        search.remove(c, [passage.id])
        search.add(c, [(passage.id, *row)])
