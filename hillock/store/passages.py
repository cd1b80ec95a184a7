"""Write a source's sentences, keep them in order, and take them out again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Literal, NamedTuple

from hillock.store.sections import Stretches, stamp

_TEXT = "SELECT id, text, glosses, heading FROM passage"


class Place(NamedTuple):
    """Where a sentence stands in its source."""

    position: int
    block: int | None = None
    start: int | None = None
    page: int | None = None
    unit: str | None = None
    unit_block: int | None = None
    section: int | None = None
    line: int | None = None
    kind: str | None = None
    said: str | None = None
    scanned: bool | None = None


class Placed(NamedTuple):
    id: int
    reading: str | None
    place: Place


class Stake(NamedTuple):
    """A stretch of a passage that a fact rests on, or that a later note bears on."""

    passage_id: int
    fact_id: int | None
    replacement_id: int | None
    holds: bool  # it is a fact, and a current one
    clause: tuple[int, int]
    value: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Text:
    """All that can be read in a passage."""

    id: int
    text: str
    glosses: Stretches
    heading: str


def add(
    c: Connection,
    source_id: int,
    place: Place,
    now: datetime,
    *,
    text: str,
    glosses: Stretches,
    doubts: Stretches,
    heading: str = "",
    reading: str | None = None,
    note_id: int | None = None,
) -> int:
    at = stamp(now) if note_id is None else now.isoformat(timespec="seconds")
    row = c.execute(
        "INSERT INTO passage (position, block, start, page, unit, unit_block, section, line, kind,"
        " said, scanned, source_id, added_at, text, glosses, doubts, heading, reading, note_id)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*place, source_id, at, text, _json(glosses), _json(doubts), heading, reading, note_id),
    )
    return row.lastrowid or 0


def next_position(c: Connection, source_id: int) -> int:
    query = "SELECT coalesce(max(position) + 1, 0) FROM passage WHERE source_id = ?"
    return int(c.execute(query, (source_id,)).fetchone()[0])


def last_of(c: Connection, source_ids: Iterable[int]) -> int:
    """The id of the newest passage that any of these tellers gave, or 0."""
    query = "SELECT id FROM passage WHERE source_id = ? ORDER BY position DESC LIMIT 1"
    return max((row[0] for id_ in source_ids for row in c.execute(query, (id_,))), default=0)


def placed(c: Connection, id_: int, of: Literal["source", "note"] = "source") -> list[Placed]:
    """A source's passages, or a note's, in order."""
    rows = c.execute(
        "SELECT id, reading, position, block, start, page, unit, unit_block, section, line, kind,"
        f" said, scanned FROM passage WHERE {of}_id = ? ORDER BY position, start",
        (id_,),
    )
    return [Placed(id_, reading, Place(*place)) for id_, reading, *place in rows]


def units(c: Connection, source_id: int) -> set[str]:
    rows = c.execute("SELECT DISTINCT unit FROM passage WHERE source_id = ?", (source_id,))
    return {unit for (unit,) in rows}


def move(c: Connection, moves: Iterable[tuple[int, Place]]) -> None:
    c.executemany(
        "UPDATE passage SET (position, block, start, page, unit, unit_block, section, line, kind,"
        " said, scanned) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        ((*place, id_) for id_, place in moves),
    )


def ids(c: Connection, source_id: int) -> list[int]:
    return [id_ for (id_,) in c.execute("SELECT id FROM passage WHERE source_id = ?", (source_id,))]


def texts(c: Connection, passage_ids: Iterable[int]) -> Iterator[Text]:
    wanted = json.dumps(list(passage_ids))
    rows = c.execute(f"{_TEXT} WHERE id IN (SELECT value FROM json_each(?))", (wanted,))
    return map(text_of, rows)


def prose(c: Connection) -> Iterator[Text]:
    """Every passage but the rows of imported tables, which say nothing beyond their facts."""
    where = "WHERE source_id IN (SELECT id FROM source WHERE kind != 'import')"
    return map(text_of, c.execute(f"{_TEXT} {where}"))


def every(c: Connection) -> Iterator[Text]:
    return map(text_of, c.execute(_TEXT))


def homes(c: Connection, passage_ids: Iterable[int]) -> dict[int, tuple[int, str]]:
    """The id and the name of each passage's source."""
    rows = c.execute(
        "SELECT p.id, s.id, name FROM passage p CROSS JOIN source s ON s.id = source_id"
        " WHERE p.id IN (SELECT value FROM json_each(?))",
        (json.dumps(list(passage_ids)),),
    )
    return {id_: (source_id, name) for id_, source_id, name in rows}


def headings(c: Connection) -> dict[tuple[int, str], list[int]]:
    """The passages under each heading of each source."""
    rows = c.execute(
        "SELECT source_id, heading, json_group_array(id) FROM passage WHERE heading != ''"
        " GROUP BY source_id, heading"
    )
    return {(source_id, heading): json.loads(ids) for source_id, heading, ids in rows}


def glossed_with(c: Connection, name: str) -> list[Text]:
    """The passages in which a pronoun stands for a name, or with "" for anything."""
    return list(map(text_of, c.execute(f"{_TEXT} WHERE instr(glosses, ?)", (name,))))


def show(c: Connection, ids: Iterable[int]) -> None:
    """Let searches and readers see some passages."""
    c.executemany("INSERT INTO searchable (passage_id) VALUES (?)", ((id_,) for id_ in ids))


def hide(c: Connection, ids: Iterable[int]) -> None:
    c.executemany("DELETE FROM searchable WHERE passage_id = ?", ((id_,) for id_ in ids))


def is_searchable(c: Connection, passage_id: int) -> bool:
    query = "SELECT 1 FROM searchable WHERE passage_id = ?"
    return c.execute(query, (passage_id,)).fetchone() is not None


def rewrite(c: Connection, passage: Text, reading: str | None = None) -> None:
    c.execute(
        "UPDATE passage SET text = ?, glosses = ?, heading = ?, reading = ? WHERE id = ?",
        (passage.text, _json(passage.glosses), passage.heading, reading, passage.id),
    )


def doubts(c: Connection, passage_id: int) -> Stretches:
    (stored,) = c.execute("SELECT doubts FROM passage WHERE id = ?", (passage_id,)).fetchone()
    return tuple(map(tuple, json.loads(stored or "[]")))


def stakes(c: Connection, passage_id: int) -> list[Stake]:
    rows = c.execute(
        "SELECT id, NULL, retired_at IS NULL, start, end, value_start, value_end"
        " FROM support JOIN fact ON id = fact_id WHERE passage_id = ?1"
        " UNION ALL SELECT NULL, id, 0, start, end, start, end FROM replacement WHERE old_id = ?1",
        (passage_id,),
    )
    return [Stake(passage_id, row[0], row[1], bool(row[2]), row[3:5], row[5:]) for row in rows]


def copy_stake(c: Connection, stake: Stake, heir_id: int) -> None:
    """Give another passage the same stake, at the offsets that `stake` now holds."""
    c.execute(
        "INSERT OR IGNORE INTO support SELECT fact_id, ?, ?, ?, ?, ?, cue, extractor, confidence"
        " FROM support WHERE fact_id = ? AND passage_id = ?",
        (heir_id, *stake.clause, *stake.value, stake.fact_id, stake.passage_id),
    )
    c.execute(
        "INSERT INTO replacement SELECT NULL, ?, ?, ?, new_id, verdict, confidence, at, since,"
        " settled FROM replacement WHERE id = ?",
        (heir_id, *stake.value, stake.replacement_id),
    )


def delete(c: Connection, passage_ids: Iterable[int]) -> None:
    c.executemany("DELETE FROM passage WHERE id = ?", ((id_,) for id_ in passage_ids))


def _json(stretches: Sequence[tuple[int, int, str]]) -> str | None:
    return json.dumps(stretches, ensure_ascii=False) if stretches else None


def text_of(row: tuple[int, str, str | None, str]) -> Text:
    id_, text, glosses, heading = row
    return Text(id_, text, tuple(map(tuple, json.loads(glosses))) if glosses else (), heading)
