"""Entries: the parts of notes and dated files, each a state, an event, a plan or a task."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from sqlite3 import Connection

from hillock.store.sections import NotePart, split

_KEYS = (
    "SELECT DISTINCT source_id << 32 | section FROM entry e INDEXED BY entry_by_day"
    " CROSS JOIN passage p ON p.id = passage_id WHERE e.kind != '' AND e.kind = ?1"
    " AND (?2 ISNULL OR source_id IN (SELECT value FROM json_each(?2)))"
)
# Notes, open tasks, calendars, the user's own turns, and plain text under a date.
_HAS_PARTS = (
    "(s.kind IN ('user', 'agent') OR p.kind IN ('task', 'plan', 'own turn')"
    " OR p.kind IN ('prose', 'item', 'list')"
    " AND (s.dated NOTNULL OR p.heading GLOB '*[12][0-9][0-9][0-9]*')"
    " AND (s.name LIKE '%.md' OR s.name LIKE '%.markdown'"
    " OR s.name LIKE '%.txt' OR s.name LIKE '%.org'))"
)


def put(c: Connection, passage_id: int, parts: Collection[NotePart]) -> None:
    """Give a passage these parts, in place of any that it had."""
    c.execute("DELETE FROM entry WHERE passage_id = ?", (passage_id,))
    rows = [part[1:] for part in parts or [NotePart(0, 0, 0, "")]]
    c.executemany(
        "INSERT INTO entry VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((passage_id, *row) for row in rows),
    )


def redate(c: Connection, part: NotePart) -> None:
    update = (
        "UPDATE entry SET (kind, first_day, last_day, time, repeats) = (?, ?, ?, ?, ?) WHERE id = ?"
    )
    c.execute(update, (*part[3:8], part.id))


def clear(c: Connection, source_id: int) -> None:
    c.execute(
        "DELETE FROM entry WHERE passage_id IN (SELECT id FROM passage WHERE source_id = ?)",
        (source_id,),
    )


def passage_of(c: Connection, entry_id: int) -> int | None:
    query = "SELECT passage_id FROM entry WHERE id = ?"
    row = c.execute(query, (entry_id,)).fetchone() if 0 < entry_id < 2**63 else None
    return row[0] if row else None


def keys(
    c: Connection, kind: str, source_ids: Iterable[int] | None, first: str = "", last: str = "~"
) -> set[int]:
    """The sections with an entry of a kind that may fall on some of those days."""
    within = None if source_ids is None else json.dumps(list(source_ids))
    rows = c.execute(
        f"{_KEYS} AND last_day >= ?3 AND first_day <= ?4 UNION {_KEYS} AND last_day ISNULL",
        (kind, within, first, last),
    )
    return {key for (key,) in rows}


def owe(c: Connection) -> None:
    """Note that some passages may not have been read for their parts."""
    c.execute("INSERT OR REPLACE INTO meta VALUES ('unread', random())")


def owed(c: Connection) -> int | None:
    row = c.execute("SELECT value FROM meta WHERE key = 'unread'").fetchone()
    return int(row[0]) if row else None


def paid(c: Connection, token: int) -> None:
    c.execute("DELETE FROM meta WHERE key = 'unread' AND value = ?", (token,))


def unread(c: Connection) -> dict[int, set[int]]:
    """By section, oldest first, the passages that are yet to be read."""
    rows = c.execute(
        "SELECT source_id << 32 | section, json_group_array(p.id) FROM source s"
        " CROSS JOIN passage p ON source_id = s.id CROSS JOIN searchable ON passage_id = p.id"
        f" WHERE s.kind != 'import' AND {_HAS_PARTS}"
        " AND NOT EXISTS (SELECT 1 FROM entry e WHERE e.passage_id = p.id)"
        " GROUP BY 1 ORDER BY min(p.id)"
    )
    return {key: set(json.loads(ids)) for key, ids in rows}


def having(
    c: Connection, keys: Iterable[int], kinds: Iterable[str], days: tuple[date, date] | None
) -> Iterator[int]:
    """Those of some sections, in order, with an entry of these kinds that may be on those days."""
    query = (
        "SELECT 1 FROM passage p INDEXED BY passage_by_section"
        " CROSS JOIN entry e ON passage_id = p.id"
        " WHERE source_id = ? AND section = ? AND e.kind IN (SELECT value FROM json_each(?))"
        " AND coalesce(last_day, '~') >= ? AND coalesce(first_day, '') <= ?"
        " AND (e.kind IN ('event', 'plan') OR e.kind = 'state' AND ?4 = ''"
        " OR note_id NOTNULL AND substr(added_at, 1, 10) BETWEEN ?4 AND ?5)"
    )
    wanted = json.dumps(list(kinds)), *(map(str, days) if days else ("", "~"))
    return (key for key in keys if c.execute(query, (*split(key), *wanted)).fetchone())


def moved_plan(c: Connection, entry_id: int) -> str | None:
    """The words, without its day, of the plan that an entry's sentence replaces."""
    row = c.execute(
        "SELECT substr(text, o.start + 1, o.day_start - o.start)"
        " || substr(text, o.day_end + 1, o.end - o.day_end)"
        " FROM entry e CROSS JOIN replacement r ON new_id = e.passage_id"
        " CROSS JOIN entry o ON o.passage_id = old_id CROSS JOIN passage p ON p.id = old_id"
        " WHERE e.id = ? AND verdict = 'replaced' AND o.kind = 'plan'"
        " AND o.start < r.end AND r.start < o.end",
        (entry_id,),
    ).fetchone()
    return " ".join(row[0].split()).strip(" ,.-") if row and row[0] else None
