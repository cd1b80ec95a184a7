"""What replaces what, as verdicts on stretches of passages. Only learn/verdicts.py writes them."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from hillock.store.sections import stamp

_COLUMNS = "old_id, start, end, new_id, verdict, confidence, since, settled"


class Verdict(NamedTuple):
    old_id: int
    start: int
    end: int
    new_id: int | None  # None once that passage is erased, or if the user closed a task by hand
    verdict: str  # "replaced"; "unsure", which only links the two; or "kept", if both hold
    confidence: float
    since: str | None = None  # the day from which it no longer holds; None if it never did
    settled: bool | None = None

    @property
    def is_likely(self) -> bool:
        return self.verdict != "kept" and self.confidence > 0.5

    def overlaps(self, passage_id: int, start: int, end: int) -> bool:
        return self.old_id == passage_id and self.start < end and start < self.end


def add(c: Connection, verdict: Verdict, now: datetime) -> int:
    insert = f"INSERT INTO replacement ({_COLUMNS}, at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    return c.execute(insert, (*verdict, stamp(now))).lastrowid or 0


def save(c: Connection, id_: int, verdict: Verdict) -> None:
    update = f"UPDATE replacement SET ({_COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
    c.execute(update, (*verdict, id_))


def delete(c: Connection, ids: Iterable[int]) -> None:
    c.executemany("DELETE FROM replacement WHERE id = ?", zip(ids))


def get(c: Connection, id_: int) -> Verdict | None:
    return _select(c, "id", [id_] if 0 < id_ < 2**63 else []).get(id_)


def of(c: Connection, passage_ids: Iterable[int]) -> dict[int, Verdict]:
    """The verdicts on stretches of some passages, by their ids."""
    return _select(c, "old_id", passage_ids)


def by(c: Connection, passage_ids: Iterable[int]) -> dict[int, Verdict]:
    """The verdicts that some passages gave rise to, by their ids."""
    return _select(c, "new_id", passage_ids)


def made_between(c: Connection, first: str, last: str, limit: int) -> dict[int, Verdict]:
    """The latest sure verdicts whose new words are of those days, by their ids."""
    rows = c.execute(
        "SELECT r.id FROM replacement r CROSS JOIN passage p ON p.id = new_id WHERE"
        " verdict = 'replaced' AND substr(p.added_at, 1, 10) BETWEEN ? AND ?"
        " ORDER BY r.id DESC LIMIT ?",
        (first, last, limit),
    )
    return _select(c, "id", [id_ for (id_,) in rows])


def facts_in(c: Connection, verdict: Verdict) -> list[int]:
    """The facts whose clause the stretch is in. Where it is one's value, only that one."""
    rows = c.execute(
        "SELECT fact_id, value_start < ?3 AND ?2 < value_end FROM support"
        " WHERE passage_id = ?1"
        " AND (start < ?3 AND ?2 < end OR value_start < ?3 AND ?2 < value_end)",
        verdict[:3],
    ).fetchall()
    return [id_ for id_, is_value in rows if is_value] or [id_ for id_, _ in rows]


def _select(c: Connection, column: str, ids: Iterable[int]) -> dict[int, Verdict]:
    rows = c.execute(
        f"SELECT id, {_COLUMNS} FROM replacement"
        f" WHERE {column} IN (SELECT value FROM json_each(?))",
        (json.dumps(list(ids)),),
    )
    return {id_: Verdict(*rest) for id_, *rest in sorted(rows)}
