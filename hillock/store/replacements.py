"""What later notes replace or end, as verdicts on stretches of passages."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from hillock.store.database import stamp


class Verdict(NamedTuple):
    old_id: int
    start: int
    end: int
    new_id: int | None
    verdict: str  # "replaced", "unsure" or "kept"
    confidence: float

    def overlaps(self, passage_id: int, start: int, end: int) -> bool:
        return self.old_id == passage_id and self.start < end and start < self.end


def add(c: Connection, verdict: Verdict, now: datetime) -> int:
    row = c.execute(
        "INSERT INTO replacement (old_id, start, end, new_id, verdict, confidence, at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (*verdict, stamp(now)),
    )
    return row.lastrowid or 0


def get(c: Connection, id_: int) -> Verdict | None:
    query = "SELECT old_id, start, end, new_id, verdict, confidence FROM replacement WHERE id = ?"
    row = c.execute(query, (id_,)).fetchone() if 0 < id_ < 2**63 else None
    return Verdict(*row) if row else None


def decide(c: Connection, id_: int, verdict: str) -> None:
    """Record the user's own word."""
    c.execute("UPDATE replacement SET verdict = ?, confidence = 1 WHERE id = ?", (verdict, id_))


def of(c: Connection, passage_ids: Iterable[int]) -> list[tuple[int, Verdict]]:
    """The verdicts on stretches of some passages, each after its id."""
    return _select(c, "old_id", passage_ids)


def by(c: Connection, passage_ids: Iterable[int]) -> list[tuple[int, Verdict]]:
    """The verdicts that some passages of notes gave rise to, each after its id."""
    return _select(c, "new_id", passage_ids)


def credit(c: Connection, ids: Iterable[int], new_id: int) -> None:
    c.executemany("UPDATE replacement SET new_id = ? WHERE id = ?", ((new_id, id_) for id_ in ids))


def delete(c: Connection, id_: int) -> None:
    c.execute("DELETE FROM replacement WHERE id = ?", (id_,))


def _select(c: Connection, column: str, ids: Iterable[int]) -> list[tuple[int, Verdict]]:
    rows = c.execute(
        "SELECT id, old_id, start, end, new_id, verdict, confidence FROM replacement"
        f" WHERE {column} IN (SELECT value FROM json_each(?))",
        (json.dumps(list(ids)),),
    )
    return [(id_, Verdict(*rest)) for id_, *rest in rows]


def pending(c: Connection, stretches: Iterable[tuple[int, int, int]]) -> list[int]:
    """The keys of the notes that may replace part of these (passage id, start, end)."""
    query = (
        "SELECT source_id << 32 | section FROM replacement r CROSS JOIN passage p ON p.id = new_id"
        " WHERE old_id = ?1 AND r.start < ?3 AND ?2 < r.end AND verdict != 'kept'"
    )
    return [key for stretch in stretches for (key,) in c.execute(query, stretch)]


def facts_in(c: Connection, verdict: Verdict) -> list[int]:
    """The facts whose clause the stretch is in. Where it is one's value, only that one."""
    rows = c.execute(
        "SELECT fact_id, value_start < ?3 AND ?2 < value_end FROM support"
        " WHERE passage_id = ?1 AND start < ?3 AND ?2 < end",
        verdict[:3],
    ).fetchall()
    return [id_ for id_, is_value in rows if is_value] or [id_ for id_, _ in rows]
