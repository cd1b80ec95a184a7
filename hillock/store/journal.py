"""The log of recent changes, and the rows needed to take each one back.

A small change is recorded row by row, by triggers that exist only while it is made, so the code
that makes it need know nothing of undo and a bulk write pays nothing for it.
"""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Literal

from hillock.store import content_tables
from hillock.store.sections import stamp

KEPT_BATCHES = 1_000

Kind = Literal["rows", "source", "barrier"]
_Row = tuple[object, ...]  # a table's name, and then a key


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    kind: Kind
    summary: str  # the change as a noun phrase: 'the merge of Bob into Robert'
    source_id: int | None


def new_batch() -> str:
    return secrets.token_hex(8)


@contextmanager
def recording(
    c: Connection, summary: str, now: datetime, batch: str | None = None
) -> Iterator[None]:
    """Record every row that the block changes. On an error the caller must roll back."""
    event_id = _add(c, "rows", summary, now, batch or new_batch())
    triggers = []
    for table in content_tables.content(c):
        old = f"json_array({', '.join(map(_old_value, table.quoted, table.columns.values()))})"
        new = f"json_array({', '.join(f'new.{name}' for name in table.key)})"
        for action, images in {
            "INSERT": f"NULL, {new}",
            "UPDATE": f"{old}, {new}",
            "DELETE": f"{old}, NULL",
        }.items():
            triggers.append(f"journal_{table.name}_{action}")
            c.execute(
                f"CREATE TEMP TRIGGER {triggers[-1]} AFTER {action} ON main.{table.name} BEGIN"
                " INSERT INTO journal (event_id, target, old_row, new_key)"
                f" VALUES ({event_id}, '{table.name}', {images}); END"
            )
    yield
    for trigger in triggers:
        c.execute(f"DROP TRIGGER temp.{trigger}")
    if not c.execute("SELECT 1 FROM journal WHERE event_id = ?", (event_id,)).fetchone():
        drop(c, event_id)
    if event_id % 100 == 0:
        _trim(c)


def added_source(c: Connection, source_id: int, summary: str, now: datetime, batch: str) -> None:
    """Record a change that is taken back by removing a source."""
    _add(c, "source", summary, now, batch, source_id)


def barrier(c: Connection, summary: str, now: datetime) -> None:
    """Record a change that cannot be taken back, and drop all that was recorded before it."""
    c.execute("DELETE FROM event")
    _add(c, "barrier", summary, now, new_batch())


def last(c: Connection) -> list[Event]:
    """The newest batch's events, newest first, as far back as nothing came between them."""
    found: list[Event] = []
    newest = None
    for batch, *fields in c.execute(
        "SELECT batch, id, kind, summary, source_id FROM event ORDER BY id DESC"
    ):
        newest = newest or batch
        if batch != newest:
            break
        found.append(Event(*fields))
    return found


def revert(c: Connection, event_id: int) -> None:
    """Put back each row as it was before an event, which must be the newest."""
    c.execute("PRAGMA defer_foreign_keys = ON")  # a cascade is recorded in no helpful order
    known = {table.name: table for table in content_tables.content(c)}
    for target, old_row, new_key in c.execute(
        "SELECT target, old_row, new_key FROM journal WHERE event_id = ? ORDER BY id DESC",
        (event_id,),
    ).fetchall():
        table = known[target]
        where = " AND ".join(f"{name} = ?" for name in table.key)
        if old_row is None:
            statement = f"DELETE FROM {table.name} WHERE {where}"
        elif new_key is None:
            statement = table.insert("OR IGNORE")  # questions may have renewed an association
        else:
            settings = ", ".join(f"{name} = ?" for name in table.quoted)
            statement = f"UPDATE {table.name} SET {settings} WHERE {where}"
        c.execute(statement, json.loads(old_row or "[]") + json.loads(new_key or "[]"))


def inserted(c: Connection, event_id: int, table: str) -> list[int]:
    """The first key of each row that an event added to a table."""
    query = "SELECT new_key FROM journal WHERE event_id = ? AND target = ? AND old_row IS NULL"
    return [json.loads(key)[0] for (key,) in c.execute(query, (event_id, table))]


def deleted(c: Connection, event_id: int, table: str) -> list[int]:
    """The first column of each row that an event deleted from a table."""
    query = "SELECT old_row FROM journal WHERE event_id = ? AND target = ? AND new_key IS NULL"
    return [json.loads(row)[0] for (row,) in c.execute(query, (event_id, table))]


@contextmanager
def purging(c: Connection, summary: str, now: datetime) -> Iterator[None]:
    """Take what the block erases out of the log, and leave the rest fit to be undone.

    A statement that loses some of its words is known by `summary` from then on.
    """
    batch = new_batch()
    with recording(c, "", now, batch):
        yield
    known = {table.name: table for table in content_tables.content(c)}
    own = "event_id IN (SELECT id FROM event WHERE batch = ?)"
    gone: set[_Row] = set()
    changed: set[_Row] = set()
    for target, old_row, new_key in c.execute(
        f"SELECT target, old_row, new_key FROM journal WHERE {own} AND old_row NOTNULL", (batch,)
    ):
        (changed if new_key else gone).add(_row(known[target], old_row, new_key))
    c.execute("DELETE FROM event WHERE batch = ?", (batch,))
    parents = {name: content_tables.parents(c, table) for name, table in known.items()}
    statements = set()
    for id_, event_id, target, old_row, new_key in c.execute(
        "SELECT id, event_id, target, old_row, new_key FROM journal ORDER BY id DESC"
    ).fetchall():
        row, image = _row(known[target], old_row, new_key), json.loads(old_row or "null")
        if target == "passage" and (row in gone or row in changed):
            statements.add(event_id)
        is_void = row in gone or bool(image and row in changed and target == "entity")
        for at, parent, is_optional in parents[target] if image else ():
            if (parent, image[at]) in gone:
                image[at] = None
                is_void |= not is_optional
                c.execute("UPDATE journal SET old_row = ? WHERE id = ?", (json.dumps(image), id_))
        if is_void:
            c.execute("DELETE FROM journal WHERE id = ?", (id_,))
    for event_id in statements:
        c.execute("UPDATE event SET summary = ? WHERE id = ?", (summary, event_id))
        if not inserted(c, event_id, "passage"):
            drop(c, event_id)
    c.execute("DELETE FROM event WHERE kind = 'rows' AND id NOT IN (SELECT event_id FROM journal)")


def _row(table: content_tables.Table, old_row: str | None, new_key: str | None) -> _Row:
    if new_key:
        return (table.name, *json.loads(new_key))
    values = dict(zip(table.quoted, json.loads(old_row or "[]"), strict=True))
    return (table.name, *(values[name] for name in table.key))


def drop(c: Connection, event_id: int) -> None:
    c.execute("DELETE FROM event WHERE id = ?", (event_id,))


def _old_value(column: str, kind: str) -> str:
    """SQLite's JSON rounds a real to 15 digits, but its `quote` does not."""
    return f"json(lower(quote(old.{column})))" if kind == "REAL" else f"old.{column}"


def _add(
    c: Connection, kind: Kind, summary: str, now: datetime, batch: str, source_id: int | None = None
) -> int:
    row = c.execute(
        "INSERT INTO event (at, kind, summary, batch, source_id) VALUES (?, ?, ?, ?, ?)",
        (stamp(now), kind, summary, batch, source_id),
    )
    return row.lastrowid or 0


def _trim(c: Connection) -> None:
    c.execute(
        "DELETE FROM event WHERE id <= (SELECT max(id) AS newest FROM event GROUP BY batch"
        " ORDER BY newest DESC LIMIT 1 OFFSET ?)",
        (KEPT_BATCHES,),
    )
