"""Counts, health checks and bounded selections across a whole memory."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache, partial
from sqlite3 import Connection

from hillock.results import Stats
from hillock.settings import FADED
from hillock.store import associations, facts, removal
from hillock.store.format import damage

_MAX_PROBLEMS = 5
_EDGES = [
    f"SELECT id, subject_id, object_id FROM fact {which} = ?"
    for which in (
        "WHERE subject_id",
        "WHERE object_id",
        "JOIN qualifier ON fact_id = id WHERE entity_id",
    )
]


def stats(c: Connection, path: str, size_bytes: int) -> Stats:
    sources, sentences, entities, stored, retired = (
        c.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
        for rows in ("source", "passage", "entity", "fact", "fact WHERE retired_at IS NOT NULL")
    )
    current = stored - retired
    return Stats(
        path, size_bytes, sources, sentences, entities, current, retired, associations.count(c)
    )


def problems(c: Connection) -> list[str]:
    """What is wrong with the file, each with what to do about it."""
    # Until it is read again, SQLite 3.45.1 checks the index as it was before others wrote to it.
    c.execute("SELECT 1 FROM section_text LIMIT 1").fetchall()
    found = damage(c, "integrity_check", _MAX_PROBLEMS)
    for table, _, parent, _ in c.execute("PRAGMA foreign_key_check").fetchmany(_MAX_PROBLEMS):
        found.append(f"a row of {table} refers to a missing {parent}")
    advice = [f"The memory is damaged: {line}. Restore a backup." for line in found]
    unsupported = "SELECT count(*) FROM fact WHERE id NOT IN (SELECT fact_id FROM support)"
    if count := c.execute(unsupported).fetchone()[0]:
        advice.append(f"{count:,} facts have lost their sentences. Restore a backup.")
    texts, vectors = c.execute(
        "SELECT (SELECT count(*) FROM section_text), count(DISTINCT source_id << 32 | section)"
        " FROM searchable CROSS JOIN passage ON id = passage_id"
    ).fetchone()
    if texts != vectors:
        advice.append("The search index is out of step. Export the memory and import it anew.")
    if removal.scrub_owed(c) is not None:
        advice.append(
            "An erasure was cut short, so its text may linger in the file's free space. "
            "Run `hillock sync` to finish it."
        )
    return advice


def sharpest(c: Connection, now: datetime, limit: int) -> list[int]:
    """Current facts that are neither hedged nor faded: the strongest first, then the newest."""
    best = heapq.nlargest(limit, _strengths(c, now, "AND stance != 'hedged'"))
    return [id_ for strength, id_ in best if strength >= FADED]


def faded(c: Connection, now: datetime) -> list[int]:
    """Current facts that have faded, the weakest first."""
    return [id_ for _, id_ in sorted(row for row in _strengths(c, now) if row[0] < FADED)]


def newest(c: Connection, limit: int) -> list[int]:
    """The last facts, retired or not."""
    return [id_ for (id_,) in c.execute("SELECT id FROM fact ORDER BY id DESC LIMIT ?", (limit,))]


def edges(c: Connection, entity_id: int) -> Iterator[tuple[int, int, int | None]]:
    """An entity's facts as (fact, subject, object), read only as far as wanted."""
    for query in _EDGES:
        yield from c.execute(query, (entity_id,))


def ends(c: Connection, fact_id: int) -> tuple[int, int | None] | None:
    """A fact's subject and object, if there is such a fact."""
    query = "SELECT subject_id, object_id FROM fact WHERE id = ?"
    row = c.execute(query, (fact_id,)).fetchone() if 0 < fact_id < 2**63 else None
    return (row[0], row[1]) if row else None


def linking(c: Connection, some: Sequence[int], others: Sequence[int]) -> list[int]:
    """Current, affirmed facts that join one of some entities to one of the others."""
    query = (
        "SELECT id FROM fact INDEXED BY fact_by_subject WHERE subject_id = ? AND object_id = ?"
        " AND retired_at IS NULL AND held_until IS NULL AND stance = 'affirmed'"
    )
    pairs = (pair for b in others for a in some for pair in ((a, b), (b, a)))
    return [id_ for pair in pairs for (id_,) in c.execute(query, pair)]


def is_outdated(c: Connection, some: Sequence[int], other: int) -> bool:
    """Whether facts joined an entity to one of some others, and none of them holds any more."""
    query = (
        "SELECT 1 FROM fact INDEXED BY fact_retired"
        " WHERE subject_id = ? AND object_id = ? AND retired_at IS NOT NULL"
    )
    pairs = (pair for one in some for pair in ((one, other), (other, one)))
    return any(c.execute(query, pair).fetchone() for pair in pairs) and not linking(
        c, some, [other]
    )


def _strengths(c: Connection, now: datetime, where: str = "") -> Iterator[tuple[float, int]]:
    aged = lru_cache(maxsize=1024)(partial(facts.strength, now=now))  # an import shares one time
    for id_, stored, confirmed_at in c.execute(
        f"SELECT id, strength, confirmed_at FROM fact WHERE retired_at IS NULL {where}"
    ):
        yield aged(stored, confirmed_at), id_
