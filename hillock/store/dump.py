"""A memory's rows as plain records, and back."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from datetime import date, datetime
from sqlite3 import Connection, IntegrityError
from typing import Any

from hillock.store import content_tables, entries, sections
from hillock.store.format import number_notes, redraw

Record = dict[str, Any]

# Added to a table's own columns. The names make a fact readable without following its ids.
_EXTRAS = {
    "passage": {"searchable": "id IN (SELECT passage_id FROM searchable)"},
    "fact": {
        "subject": "(SELECT name FROM entity e WHERE e.id = subject_id)",
        "predicate": "(SELECT name FROM predicate p WHERE p.id = predicate_id)",
        "object": "(SELECT name FROM entity e WHERE e.id = object_id)",
    },
}
_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}


def records(c: Connection) -> Iterator[Record]:
    for table in content_tables.content(c):
        extras = _EXTRAS.get(table.name, {})
        names = [*table.columns, *extras]
        selected = ", ".join([*table.quoted, *extras.values()])
        for row in c.execute(f"SELECT {selected} FROM {table.name}"):
            yield {"record": table.name, **dict(zip(names, row, strict=True))}


def header(c: Connection) -> Record:
    """The format, and the values without which markers and associations mean nothing."""
    kept = c.execute("SELECT key, value FROM meta WHERE key IN ('salt', 'turn')")
    return {"format": c.execute("PRAGMA user_version").fetchone()[0], **dict(kept)}


def is_new(c: Connection) -> bool:
    """Whether the memory holds nothing, and has forgotten nothing that must stay out."""
    used = "SELECT 1 FROM passage UNION ALL SELECT 1 FROM fact UNION ALL SELECT 1 FROM erased"
    return c.execute(f"{used} LIMIT 1").fetchone() is None


class Loader:
    """Fills a new memory with records. A record that does not fit raises ValueError."""

    def __init__(self, c: Connection, head: Record) -> None:
        if not isinstance(head.get("salt"), str) or not isinstance(head.get("turn"), int):
            raise ValueError("its header is incomplete")
        self._c, self._format = c, head["format"]
        self._tables = {table.name: table for table in content_tables.content(c)}
        c.execute("PRAGMA defer_foreign_keys = ON")  # a fact comes before the one that retired it
        for name in reversed(self._tables):
            c.execute(f"DELETE FROM {name}")
        for key in ("salt", "turn"):
            c.execute("UPDATE meta SET value = ? WHERE key = ?", (head[key], key))

    def add(self, record: Record) -> None:
        table = self._tables.get(str(record.get("record")))
        if table is None:
            raise ValueError(f"there is no kind of record {record.get('record')!r}")
        row = [_checked(name, kind, record.get(name)) for name, kind in table.columns.items()]
        try:
            self._c.execute(table.insert(), row)
        except (IntegrityError, OverflowError) as error:
            raise ValueError(str(error)) from error

    def finish(self) -> None:
        sections.from_paragraphs(self._c)  # format 1 had no sections
        number_notes(self._c)
        if broken := self._c.execute("PRAGMA foreign_key_check").fetchone():
            raise ValueError(f"a {broken[0]} record refers to a missing {broken[2]}")
        if self._format < 3:
            redraw(self._c)
        entries.owe(self._c)


def _stretches(stored: str) -> None:
    for start, end, text in json.loads(stored):
        if not (isinstance(start, int) and isinstance(end, int) and isinstance(text, str)):
            raise ValueError(stored)


def _spacing(stored: str) -> None:
    gaps = json.loads(stored)
    if not isinstance(gaps, dict) or "".join(gaps.values()).strip():
        raise ValueError(stored)


def _moment(stored: str) -> None:
    if datetime.fromisoformat(stored).tzinfo is None:
        raise ValueError(stored)


# Text that later code parses, and must therefore be able to.
_PARSED: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("added_at", "recorded_at", "retired_at", "confirmed_at", "at"), _moment),
    **dict.fromkeys(("glosses", "doubts"), _stretches),
    "spacing": _spacing,
    **dict.fromkeys(
        ("dated", "said", "since", "ends", "first_day", "last_day"), date.fromisoformat
    ),
    "definition": json.loads,
}


def _checked(column: str, kind: str, value: Any) -> Any:
    try:
        if value is not None:
            if not isinstance(value, _TYPES[kind]):
                raise TypeError(kind)
            if column in _PARSED:
                _PARSED[column](str(value))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{column} cannot be {value!r:.60}") from error
    return value
