"""Read-only views of a memory: its facts, its notes, its history, a neighbourhood."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from sqlite3 import Connection

from hillock.english.text import name_key
from hillock.errors import InputError
from hillock.results import Fact, Guess, Link, Note
from hillock.store import associations, entities, facts, notes, overview
from hillock.store.database import Database

_LOADED_AT_ONCE = 500
_TRACED = 400  # facts; well inside what the holographic trace can keep apart


def listed(db: Database, entity: str | None, limit: int | None) -> Iterator[Fact]:
    """Current facts. No snapshot is held between batches, so the caller may write."""
    _check("limit", limit or 0)
    with db.read() as c:
        entity_id = None if entity is None else entities.find(c, entity).id
        ids = list(facts.ids(c, entity_id, False, limit))

    def batches() -> Iterator[Fact]:
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            with db.read() as c:
                loaded = facts.load(c, ids[start : start + _LOADED_AT_ONCE], db.now())
            yield from loaded

    return batches()


def journal(
    c: Connection, words: str | None, since: date | None, until: date | None, limit: int | None
) -> list[Note]:
    """The notes of some days that hold some words, oldest first. `limit` takes the latest."""
    _check("limit", limit or 0)
    days = ((since or date.min).isoformat()[:10], (until or date.max).isoformat()[:10])
    found = notes.in_order(n for n in notes.between(c, *days) if words is None or n.holds(words))
    start = 0 if limit is None else max(0, len(found) - limit)
    return [notes.public(c, note) for note in found[start:]]


def history(c: Connection, entity: str, now: datetime) -> list[Fact]:
    """Every fact about an entity, past or present, oldest first."""
    return facts.load(c, sorted(facts.ids(c, entities.find(c, entity).id, True, None)), now)


def graph(c: Connection, entity: str | None, depth: int, limit: int, now: datetime) -> list[Link]:
    """The facts nearest an entity, or the newest facts, with their associations' weights."""
    _check("depth", depth)
    _check("limit", limit)
    if entity is None:
        ids = overview.newest(c, limit)
    else:
        ids = _around(c, entities.find(c, entity).id, depth, limit)
    links = []
    for fact in facts.load(c, ids, now):
        subject_id, object_id = overview.ends(c, fact.id) or (0, None)
        links.append(
            Link(fact, associations.weight(c, subject_id, object_id) if object_id else 0.0)
        )
    return links


def recall(c: Connection, entity: str, now: datetime) -> list[Guess]:
    """What a trace of the entity's neighbourhood brings to mind, each checked against the store."""
    from hillock.vsa.holographic import HolographicMemory

    found = entities.find(c, entity)
    known = facts.load(c, _around(c, found.id, 2, _TRACED), now)
    trace = HolographicMemory.from_facts(known, clock=lambda: now)
    true = {
        _key(fact.subject, fact.predicate, fact.object)
        for fact in known
        if fact.stance == "affirmed" and not fact.retired
    }
    return [
        Guess(*triple, guess.score, guess.z, _key(*triple) in true)
        for guess in trace.about(found.name)
        for triple in [(guess.subject, guess.predicate, guess.object)]
    ]


def _around(c: Connection, entity_id: int, depth: int, limit: int) -> list[int]:
    """Facts within `depth` steps, nearest first. A hub cannot crowd out the rest of its ring."""
    found: dict[int, None] = {}
    seen, ring = {entity_id}, [entity_id]
    for _ in range(depth):
        share = max(1, (limit - len(found)) // len(ring))
        outer = []
        for near in ring:
            fresh = (e for e in overview.edges(c, near) if e[0] not in found)
            for fact_id, *ends in islice(fresh, min(share, limit - len(found))):
                found[fact_id] = None
                outer += [end for end in ends if end is not None and end not in seen]
                seen.update(outer[-2:])
        if not (ring := outer) or len(found) >= limit:
            break
    return list(found)


def _key(*parts: str) -> tuple[str, ...]:
    return tuple(map(name_key, parts))


def _check(name: str, number: int) -> None:
    if not 0 <= number < 2**63:
        raise InputError(f"The {name} cannot be {number}. Give a whole number from 0 upwards.")
