"""Read sections and notes back, with what is known of how each sentence stands today."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from sqlite3 import Connection
from typing import NamedTuple

from hillock.results import Citation

Stretches = tuple[tuple[int, int, str], ...]

_SOURCE_SHIFT = 32
PLACES = (1 << 40) - 1  # the part of an age that orders the notes of one second


class Changed(NamedTuple):
    """A stretch of a passage that later words bear on."""

    start: int
    end: int
    verdict: str  # "replaced", "unsure" or "kept"; or "coming", if it is replaced from a later day
    successor: int | None  # the key of their section, unless that was erased
    confidence: float
    since: str | None = None


class NotePart(NamedTuple):
    """A state, an event, a plan or a task. A state's days are those on which it holds."""

    id: int
    start: int
    end: int
    kind: str
    first_day: str | None = None
    last_day: str | None = None
    time: str | None = None
    repeats: str | None = None
    day_start: int | None = None
    day_end: int | None = None

    def moved(self, by: int) -> NotePart:
        day = (
            (None, None)
            if self.day_start is None
            else (self.day_start + by, (self.day_end or 0) + by)
        )
        return self._replace(
            start=self.start + by, end=self.end + by, day_start=day[0], day_end=day[1]
        )


@dataclass(frozen=True, slots=True)
class Passage:
    id: int
    block: int | None
    kind: str
    text: str
    glosses: Stretches
    doubts: Stretches
    line: int | None
    page: int | None
    changed: tuple[Changed, ...] = ()
    parts: tuple[NotePart, ...] = ()
    said: str | None = None  # the day of a turn
    scanned: bool = False

    @property
    def speaker(self) -> str | None:
        return speaker_in(self.glosses) if self.kind in ("turn", "own turn") else None

    @property
    def is_users(self) -> bool:
        """Whether it is a turn of the user's own."""
        return self.kind == "own turn"

    @property
    def replaced(self) -> list[tuple[int, int]]:
        """The stretches that no longer hold."""
        return sorted({change[:2] for change in self.changed if change.verdict == "replaced"})


@dataclass(frozen=True, slots=True)
class Section:
    """A run of a document under one heading, or one note. Redacted sentences are left out."""

    key: int
    source: str
    source_kind: str
    heading: str
    added_at: str
    passages: tuple[Passage, ...]
    dated: str | None = None  # the day that its file gives for itself

    @property
    def is_note(self) -> bool:
        return self.source_kind in ("user", "agent")

    @property
    def age(self) -> int:
        """Higher for what was told later. A note may be back-dated, and an edit keeps its age."""
        first = self.passages[0]
        return note_age(self.added_at, (first.block or 0) if self.is_note else first.id)

    def citation(self, quote: str, first: Passage) -> Citation:
        told = self.added_at[:10] if self.is_note else None
        place = first.page, told, first.line, self.heading, first.id
        columns = columns_in(first.text, first.glosses) if first.kind == "row" else ()
        return Citation(
            quote, self.source, *place, first.speaker, first.said, first.scanned, columns
        )


def speaker_in(glosses: Stretches) -> str | None:
    """Who said the turn that has these glosses."""
    return next((text.removesuffix(": ") for _, end, text in glosses if not end), None)


def columns_in(row: str, glosses: Stretches) -> tuple[str, ...]:
    """The header over each cell of the row that has these glosses."""
    labels = {start: text.removesuffix(": ") for start, end, text in glosses if start == end}
    starts = accumulate((len(cell) + 3 for cell in row.split(" | ")[:-1]), initial=0)
    return tuple(labels.get(start, "") for start in starts)


def stamp(now: datetime) -> str:
    """A time as it is stored."""
    return now.astimezone(UTC).isoformat(timespec="seconds")


def moment(added_at: str) -> int:
    """A stored time in seconds. As text, times with different offsets do not sort."""
    return int(datetime.fromisoformat(added_at).timestamp())


def note_age(added_at: str, place: int | None) -> int:
    """`place` orders those of one second. With none, it is the last."""
    return (moment(added_at) << 40) + (PLACES if place is None else place)


def key(source_id: int, number: int) -> int:
    return source_id << _SOURCE_SHIFT | number


def split(key: int) -> tuple[int, int]:
    """A key's source and its number in that source."""
    return divmod(key, 1 << _SOURCE_SHIFT)


_PASSAGES = """
SELECT p.id, p.block, coalesce(p.kind, 'prose'), p.text, p.glosses, p.doubts, p.line, p.page,
       p.said, p.scanned, s.name, s.kind, p.heading, p.added_at, s.dated
FROM passage p INDEXED BY passage_by_section CROSS JOIN searchable v ON v.passage_id = p.id
CROSS JOIN source s ON s.id = p.source_id
WHERE p.source_id = ? AND p.section = ? ORDER BY p.position, p.start
"""
# Search, notes, both readers and the calculator all know what replaces what from this.
_CHANGED = """
SELECT r.start, r.end, iif(verdict = 'replaced' AND since > today(), 'coming', verdict),
       p.source_id << 32 | p.section, r.confidence, since
FROM replacement r LEFT JOIN passage p ON p.id = r.new_id WHERE r.old_id = ?
"""
_PARTS = """
SELECT id, start, end, kind, first_day, last_day, time, repeats, day_start, day_end
FROM entry WHERE passage_id = ? AND kind != '' ORDER BY start
"""


def load(c: Connection, keys: Iterable[int]) -> list[Section]:
    """The sections that still exist, in the order asked for."""
    found = []
    for wanted in keys:
        if rows := c.execute(_PASSAGES, split(wanted)).fetchall():
            source, kind, heading, added_at, dated = rows[0][10:]
            passages = tuple(_passage(c, *row[:10]) for row in rows)
            found.append(Section(wanted, source, kind, heading, added_at, passages, dated))
    return found


def passage(c: Connection, passage_id: int) -> Passage:
    """One passage that exists, even if no search or reader may see it."""
    row = c.execute(
        "SELECT id, block, coalesce(kind, 'prose'), text, glosses, doubts, line, page, said,"
        " scanned FROM passage WHERE id = ?",
        (passage_id,),
    )
    return _passage(c, *row.fetchone())


def cited(c: Connection, passage_id: int) -> tuple[Passage, Citation]:
    """One passage that exists, with its citation."""
    row = c.execute(
        "SELECT s.name, s.kind, heading, p.added_at FROM passage p CROSS JOIN source s"
        " ON s.id = source_id WHERE p.id = ?",
        (passage_id,),
    )
    found = passage(c, passage_id)
    source, kind, heading, added_at = row.fetchone()
    return found, Section(0, source, kind, heading, added_at, (found,)).citation(found.text, found)


def of_passage(c: Connection, passage_id: int) -> int | None:
    """The key of the section that holds a passage."""
    query = "SELECT source_id << 32 | section FROM passage WHERE id = ?"
    row = c.execute(query, (passage_id,)).fetchone() if 0 < passage_id < 2**63 else None
    return row[0] if row else None


def of_sources(c: Connection, source_ids: Iterable[int]) -> list[int]:
    rows = c.execute(
        "SELECT DISTINCT source_id << 32 | section FROM passage"
        " WHERE source_id IN (SELECT value FROM json_each(?)) AND section NOTNULL",
        (json.dumps(list(source_ids)),),
    )
    return [found for (found,) in rows]


def holding(c: Connection, letters: str) -> list[int]:
    """The sections with some ASCII letters in any case: notes newest first, then files."""
    rows = c.execute(
        "SELECT source_id << 32 | section FROM passage WHERE section NOTNULL"
        " AND (instr(lower(text), ?1) OR instr(lower(heading), ?1))"
        " GROUP BY 1 ORDER BY max(note_id) DESC, 1",
        (letters.lower(),),
    )
    return [found for (found,) in rows]


def neighbour(c: Connection, of: int, step: int) -> int | None:
    """The key of the section after one in its source, or with a `step` of -1 the one before."""
    source_id, number = split(of)
    nearest = "min(section)" if step > 0 else "max(section)"
    (found,) = c.execute(
        f"SELECT {nearest} FROM passage WHERE source_id = ? AND section {'<>'[step > 0]} ?",
        (source_id, number),
    ).fetchone()
    return None if found is None else key(source_id, found)


def from_paragraphs(c: Connection) -> None:
    """Make each paragraph or statement that has no section into one."""
    c.execute(
        "UPDATE passage SET section = coalesce(block, position) WHERE section IS NULL"
        " AND source_id IN (SELECT id FROM source WHERE kind != 'import')"
    )


def _passage(
    c: Connection,
    id_: int,
    block: int | None,
    kind: str,
    text: str,
    glosses: str | None,
    doubts: str | None,
    line: int | None,
    page: int | None,
    said: str | None,
    scanned: int | None,
) -> Passage:
    parts = tuple(NotePart(*row) for row in c.execute(_PARTS, (id_,)))
    changed = tuple(Changed(*row) for row in c.execute(_CHANGED, (id_,)))
    marks = _stretches(glosses), _stretches(doubts)
    return Passage(id_, block, kind, text, *marks, line, page, changed, parts, said, bool(scanned))


def _stretches(stored: str | None) -> Stretches:
    return tuple(sorted((start, end, text) for start, end, text in json.loads(stored or "[]")))
