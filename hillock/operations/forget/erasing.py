"""Carry out a forget: delete, leave markers, and clear the text out of the file's bytes."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import chain, combinations
from sqlite3 import Connection

from hillock.errors import StoreError
from hillock.learn import precedence, verdicts
from hillock.operations import nicknames
from hillock.operations.forget import markers, respelling
from hillock.operations.forget.plan import Plan
from hillock.settings import history_file
from hillock.store import (
    associations,
    entries,
    journal,
    notes,
    passages,
    removal,
    replacements,
    sources,
    word_index,
)
from hillock.store.database import Database
from hillock.store.erased import Erased, Key
from hillock.store.replacements import Verdict


def erase(c: Connection, plan: Plan, now: datetime, agent: str | None = None) -> None:
    """Carry out a plan. `finish` must follow once the transaction has ended.

    The user's forget ends undo. An agent's takes only its own words out of the log.
    """
    if agent is None:
        _delete(c, plan, now)
        journal.barrier(c, "a forget", now)
    else:
        with journal.purging(c, f"a statement by {sources.agent_name(agent)}", now):
            _delete(c, plan, now)
    removal.owe_scrub(c)


def erase_history(db: Database) -> None:
    """Drop all of it: a question can repeat erased text in words that no search would find."""
    for path in {db.path, db.path.resolve()}:
        try:
            history_file(path).unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(
                f"Cannot delete {history_file(path)}: {error.strerror}. Nothing was erased."
            ) from error


def finish(db: Database) -> None:
    """Clear erased text out of the file's bytes, if an erasure is still waiting for that."""
    with db.read() as c:
        if removal.scrub_owed(c) is None:
            return
    try:
        with db.write() as c:
            token = removal.scrub_owed(c)
            word_index.scrub(c)
        db.scrub()
    except StoreError as error:
        raise StoreError(
            f"What was erased no longer answers, but may linger in the file's free space. {error} "
            "`hillock sync` finishes the job."
        ) from error
    with db.write() as c:
        removal.scrubbed(c, token)


def _delete(c: Connection, plan: Plan, now: datetime) -> None:
    if plan.marks:
        marks = (_sentence_markers(c, plan), _fact_markers(c, plan), _heading_markers(plan))
        Erased(c).add(chain(plan.keys, *marks))
    erased = [*plan.dropped, *plan.redacted]
    named, texts = respelling.named_in(c, erased), [t.text for t in passages.texts(c, erased)]
    overruled, aliases = _overruled(c, plan), nicknames.given(c, plan.dropped)
    entity_ids, predicate_ids = plan.entity_ids | {id_ for _, id_ in plan.details}, set[int]()
    for parts in removal.parts(c, plan.fact_ids):
        if plan.marks:  # an agent's words made no association
            associations.sever(c, combinations(parts.entity_ids, 2))
        removal.drop_role(c, parts)
        entity_ids.update(parts.entity_ids)
        predicate_ids.add(parts.predicate_id)
    removal.delete_facts(c, plan.fact_ids)
    removal.delete_details(c, plan.details)
    removal.delete_supports(c, plan.parted)
    passages.delete(c, plan.dropped)
    passages.hide(c, plan.unindexed)
    for _, after in plan.rewritten.values():
        if after.id not in plan.dropped:
            passages.rewrite(c, after)
    if plan.redacted:
        entries.owe(c)  # their days went with their old words
    for source_id, (_, title) in plan.titles.items():
        sources.retitle(c, source_id, title)
    for source_id in plan.source_ids:
        sources.delete(c, source_id)
    for path in plan.paths:
        sources.unfollow(c, path)
        sources.set_missing(c, path, False)
    notes.drop_empty(c)
    nicknames.drop_unused(c, aliases)
    removal.sweep(c, entity_ids, predicate_ids)
    respelling.respell(c, named, texts)
    precedence.resettle(c, verdicts.retract(c, overruled, now), now)


def _overruled(c: Connection, plan: Plan) -> dict[int, Verdict]:
    """What only an agent's erased word had replaced holds again."""
    homes = {} if plan.marks else passages.homes(c, plan.dropped)
    found = replacements.by(c, homes)
    others = passages.homes(c, (verdict.old_id for verdict in found.values()))
    return {id_: one for id_, one in found.items() if others[one.old_id] != homes[one.new_id or 0]}


def _heading_markers(plan: Plan) -> set[Key]:
    changed = {(before.heading, after.heading) for before, after in plan.rewritten.values()}
    return {
        key
        for before, after in (*changed, *plan.titles.values())
        for (start, end), key in markers.of_heading(before)
        if before[start:end] != after[start:end]
    }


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
