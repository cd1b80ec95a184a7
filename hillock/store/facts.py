"""Facts: reading them with their entities and supports, and writing them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from hillock.english.sentence import sentence
from hillock.results import Citation, Fact, Stance
from hillock.settings import HALF_LIFE_DAYS
from hillock.store.entities import Entity
from hillock.store.predicates import Predicate
from hillock.store.sections import columns_in, moment, speaker_in

MAX_RIVALS = 50  # a relation with more current values than this plainly holds many
_HUB_FACTS = 100
_SORTED_SUPPORTS = 100  # of a fact that is stated more often, only the newest are read
_TOLD = (
    "passage_id IN (SELECT id FROM passage"
    " WHERE source_id = (SELECT id FROM source WHERE name = 'user'))"
)

Qualifiers = tuple[tuple[str, Entity], ...]


class Row(NamedTuple):
    """A fact as stored, with its entities in place of their ids."""

    id: int
    subject: Entity
    predicate: Predicate
    object: Entity | None
    qualifiers: Qualifiers
    stance: Stance
    held_from: str | None
    held_until: str | None
    recorded_at: str
    retired_at: str | None = None
    retired_by: int | None = None
    strength: float = 1.0
    confirmed_at: str = ""

    @property
    def sides(self) -> tuple[Entity | None, Entity | None]:
        """The subject and value of its relation, whichever way round it was worded."""
        both = (self.subject, self.object)
        return (both[1], both[0]) if self.predicate.inverted else both

    @property
    def values(self) -> tuple[tuple[str, str], ...]:
        """The names of its object and qualifiers, each after its preposition."""
        first = [("", self.object.name)] if self.object else []
        return (*first, *((marker, entity.name) for marker, entity in self.qualifiers))

    @property
    def text(self) -> str:
        return sentence(self.subject.name, self.predicate.name, self.values, self.stance)


class Support(NamedTuple):
    """A passage that states a fact, with its source."""

    passage_id: int
    start: int
    end: int
    value_start: int
    value_end: int
    cue: str
    extractor: str
    confidence: float
    text: str
    heading: str
    page: int | None
    position: int
    added_at: str
    source_id: int
    kind: str
    source: str
    title: str
    dated: str | None
    line: int | None
    said: str | None = None
    scanned: int | None = None
    turn_glosses: str | None = None
    row_glosses: str | None = None

    @property
    def speaker(self) -> str | None:
        return speaker_in(json.loads(self.turn_glosses or "[]"))

    @property
    def stretch(self) -> tuple[int, int]:
        """Its value, or its clause if it has none."""
        return (
            (self.value_start, self.value_end)
            if self.value_start < self.value_end
            else (self.start, self.end)
        )

    @property
    def order(self) -> tuple[int, int, int]:
        """Sorts notes as they were told. One may be back-dated, and keeps its place if edited."""
        return moment(self.added_at), self.position, self.passage_id

    @property
    def citation(self) -> Citation:
        told = self.added_at[:10] if self.kind in ("user", "agent") else None
        place = self.page, told, self.line, self.heading, self.passage_id
        columns = columns_in(self.text, json.loads(self.row_glosses)) if self.row_glosses else ()
        remarks = self.speaker, self.said, bool(self.scanned)
        return Citation(self.text, self.source, *place, *remarks, columns)


_SELECT = """
SELECT f.id, s.id, s.name, s.kind, s.proper, s.role, p.id, p.name, p.relation, p.inverted, p.many,
    p.label, o.id, o.name, o.kind, o.proper, o.role,
    (SELECT json_group_array(json_array(position, marker, e.id, e.name, e.kind, e.proper, e.role))
        FROM qualifier JOIN entity e ON e.id = entity_id WHERE fact_id = f.id),
    stance, held_from, held_until, recorded_at, retired_at, retired_by, strength, confirmed_at
FROM fact f CROSS JOIN entity s ON s.id = subject_id CROSS JOIN predicate p ON p.id = predicate_id
    LEFT JOIN entity o ON o.id = object_id
"""


def _select(c: Connection, where: str, *values: object) -> list[Row]:
    return [
        Row(
            row[0],
            Entity(*row[1:6]),
            Predicate(*row[6:12]),
            Entity(*row[12:17]) if row[12] else None,
            _qualifiers(row[17]),
            *row[18:],
        )
        for row in c.execute(f"{_SELECT} WHERE {where}", values)
    ]


def _qualifiers(stored: str) -> Qualifiers:
    if stored == "[]":
        return ()
    return tuple((q[1], Entity(*q[2:])) for q in sorted(json.loads(stored)))


def rows(c: Connection, fact_ids: Iterable[int]) -> list[Row]:
    """The facts that still exist, in the order asked for."""
    wanted = list(fact_ids)
    if len(wanted) == 1:
        return _select(c, "f.id = ?", *wanted)
    found = _select(c, "f.id IN (SELECT value FROM json_each(?))", json.dumps(wanted))
    by_id = {row.id: row for row in found}
    return [by_id[fact_id] for fact_id in wanted if fact_id in by_id]


def with_predicate(
    c: Connection, entity_id: int, side: str, predicate: int, limit: int, retired: int
) -> list[Row]:
    """An entity's facts of one predicate, where `side` is "subject" or "object".

    Of the retired, it gives the latest `retired`.
    """
    where = f"{side}_id = ?1 AND predicate_id = ?2"
    found = _select(c, f"{where} AND retired_at IS NULL LIMIT ?3", entity_id, predicate, limit)
    latest = (
        f"SELECT id FROM fact WHERE {where} AND retired_at NOTNULL"
        " ORDER BY retired_at DESC, id DESC LIMIT ?3"
    )
    room = min(retired, limit - len(found))
    return sorted(found + _select(c, f"f.id IN ({latest})", entity_id, predicate, room))


def is_hub(c: Connection, entity_id: int) -> bool:
    """Whether an entity has so many facts that another is a better place to start from."""
    beyond = f"SELECT 1 FROM fact WHERE {{}}_id = ?1 LIMIT 1 OFFSET {_HUB_FACTS}"
    query = f"SELECT ({beyond.format('subject')}) OR ({beyond.format('object')})"
    return bool(c.execute(query, (entity_id,)).fetchone()[0])


def qualified_by(c: Connection, entity_id: int, limit: int) -> list[Row]:
    where = "f.id IN (SELECT fact_id FROM qualifier WHERE entity_id = ? LIMIT ?)"
    return _select(c, where, entity_id, limit)


def current(
    c: Connection, entity_id: int, side: str, relations: Sequence[str], other: int | None = None
) -> list[Row]:
    """The current facts of some relations that have an entity on one side, and perhaps `other`."""
    where = (
        f"{side}_id = ? AND retired_at IS NULL AND predicate_id IN"
        f" (SELECT id FROM predicate WHERE relation IN ({', '.join('?' * len(relations))}))"
    )
    if other is None:
        return _select(c, f"{where} LIMIT {MAX_RIVALS}", entity_id, *relations)
    where += f" AND {'object' if side == 'subject' else 'subject'}_id = ?"
    return _select(c, f"{where} LIMIT {MAX_RIVALS}", entity_id, *relations, other)


def supports(c: Connection, fact_id: int, limit: int = 20) -> list[Support]:
    """The passages that state a fact: the user's first, and then the newest first."""
    found = _supports(c, fact_id, "1", max(limit, _SORTED_SUPPORTS))
    if len(found) >= _SORTED_SUPPORTS:  # the user's may be among the many that were not read
        found = [*dict.fromkeys(found + _supports(c, fact_id, _TOLD, limit))]
    return sorted(found, key=lambda support: support.kind != "user")[:limit]


def _supports(c: Connection, fact_id: int, where: str, limit: int) -> list[Support]:
    found = c.execute(
        "SELECT passage_id, u.start, u.end, value_start, value_end, cue, extractor, confidence,"
        " text, heading, page, position, p.added_at, s.id, s.kind, name, title,"
        " coalesce(said, dated), line, said, scanned, iif(p.kind LIKE '%turn', glosses, NULL),"
        " iif(p.kind = 'row', glosses, NULL)"
        " FROM support u CROSS JOIN passage p ON p.id = passage_id"
        " CROSS JOIN source s ON s.id = source_id"
        f" WHERE fact_id = ? AND {where} ORDER BY passage_id DESC LIMIT ?",
        (fact_id, limit),
    )
    return [Support(*row) for row in found]


def ids(c: Connection, entity_id: int | None, retired: bool, limit: int | None) -> Iterator[int]:
    """The ids of all facts, or of an entity's, oldest first. `retired` includes history."""
    touching = (
        "id IN (SELECT id FROM fact WHERE subject_id = ?1 UNION ALL"
        " SELECT id FROM fact WHERE object_id = ?1 UNION ALL"
        " SELECT fact_id FROM qualifier WHERE entity_id = ?1)"
    )
    found = c.execute(
        f"SELECT id FROM fact WHERE {'1' if entity_id is None else touching}"
        " AND (?2 OR retired_at IS NULL) ORDER BY id LIMIT ?3",
        (entity_id, retired, -1 if limit is None else limit),
    )
    return (fact_id for (fact_id,) in found)


def ids_in(c: Connection, entity_id: int, place: str, limit: int) -> Iterator[int]:
    """Some current facts that have an entity as "subject", "object" or "qualifier"."""
    where = (
        "qualifier CROSS JOIN fact ON id = fact_id WHERE entity_id"
        if place == "qualifier"
        else f"fact WHERE {place}_id"
    )
    query = f"SELECT id FROM {where} = ? AND retired_at IS NULL LIMIT ?"
    return (fact_id for (fact_id,) in c.execute(query, (entity_id, limit)))


def strength(stored: float, confirmed_at: str, now: datetime) -> float:
    """What a strength has faded to since it was last confirmed."""
    days = (now - datetime.fromisoformat(confirmed_at)).total_seconds() / 86_400
    return float(stored * 0.5 ** (max(days, 0.0) / HALF_LIFE_DAYS))


def load(c: Connection, fact_ids: Iterable[int], now: datetime) -> list[Fact]:
    return [public(row, supports(c, row.id), now) for row in rows(c, fact_ids)]


def public(row: Row, stated_in: Iterable[Support], now: datetime) -> Fact:
    return Fact(
        id=row.id,
        subject=row.subject.name,
        predicate=row.predicate.label or row.predicate.name.removeprefix("'s "),
        object=row.object.name if row.object else "",
        qualifiers=tuple(f"{marker} {entity.name}".strip() for marker, entity in row.qualifiers),
        stance=row.stance,
        text=row.text,
        held_from=row.held_from,
        held_until=row.held_until,
        recorded=row.recorded_at,
        retired=row.retired_at,
        confirmed=row.confirmed_at,
        strength=round(strength(row.strength, row.confirmed_at, now), 4),
        citations=tuple(dict.fromkeys(support.citation for support in stated_in)),
    )


def add(c: Connection, row: Row) -> Row:
    """Store a new fact, and return it with its id."""
    added = c.execute(
        "INSERT INTO fact (subject_id, predicate_id, object_id, stance, held_from, held_until,"
        " recorded_at, confirmed_at, ends) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?6)",
        (row.subject.id, row.predicate.id, row.object and row.object.id, *row[5:9]),
    )
    row = row._replace(id=added.lastrowid or 0, confirmed_at=row.recorded_at)
    values = ((row.id, at, marker, entity.id) for at, (marker, entity) in enumerate(row.qualifiers))
    c.executemany("INSERT INTO qualifier VALUES (?, ?, ?, ?)", values)
    return row


def stated_end(c: Connection, fact_id: int) -> str | None:
    """The last day that a fact's own words give it."""
    ends: str | None = c.execute("SELECT ends FROM fact WHERE id = ?", (fact_id,)).fetchone()[0]
    return ends


def save(c: Connection, row: Row) -> None:
    """Save a fact's times and strength."""
    c.execute(
        "UPDATE fact SET held_from = ?, held_until = ?, recorded_at = ?, retired_at = ?,"
        " retired_by = ?, strength = ?, confirmed_at = ? WHERE id = ?",
        (*row[6:], row.id),
    )


def add_support(c: Connection, fact_id: int, fields: Sequence[object]) -> bool:
    """Join a fact to a passage; `fields` are the first eight of `Support`. False if it was."""
    insert = "INSERT OR IGNORE INTO support VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    return c.execute(insert, (fact_id, *fields)).rowcount > 0


def withdraw(c: Connection, passage_ids: Iterable[int]) -> None:
    """Part some passages from their facts, and delete the facts that rested on them alone."""
    dropped = c.execute(
        "DELETE FROM support WHERE passage_id IN (SELECT value FROM json_each(?))"
        " RETURNING fact_id",
        (json.dumps(list(passage_ids)),),
    ).fetchall()
    c.execute(
        "DELETE FROM fact WHERE id IN (SELECT value FROM json_each(?)"
        " WHERE NOT EXISTS (SELECT 1 FROM support WHERE fact_id = value))",
        (json.dumps([fact_id for (fact_id,) in dropped]),),
    )


def rests_on(c: Connection, fact_ids: Iterable[int], source_id: int) -> bool:
    """Whether one source alone states some facts."""
    query = (
        "SELECT 1 FROM support CROSS JOIN passage ON id = passage_id"
        " WHERE fact_id = ? AND source_id != ?"
    )
    return not any(c.execute(query, (id_, source_id)).fetchone() for id_ in fact_ids)


def place_of(c: Connection, passage_id: int) -> tuple[int, tuple[int, int, int]]:
    """A passage's source, and its order there as `Support.order` gives it."""
    query = "SELECT source_id, added_at, position FROM passage WHERE id = ?"
    source_id, added_at, position = c.execute(query, (passage_id,)).fetchone()
    return source_id, (moment(added_at), position, passage_id)


def is_told_after(c: Connection, fact_id: int, passage_id: int) -> bool:
    """Whether the teller of a passage, which is then back-dated or edited, stated a fact later."""
    source_id, order = place_of(c, passage_id)
    return any(s.source_id == source_id and s.order > order for s in supports(c, fact_id))


def earlier_twins(c: Connection, row: Row) -> list[int]:
    """The retired and the doubted facts that give the same value for the same matter."""
    found = c.execute(
        "SELECT id FROM fact INDEXED BY fact_by_subject WHERE subject_id = ? AND object_id = ?"
        " AND predicate_id IN (SELECT id FROM predicate WHERE relation = ?)"
        " AND (stance = 'hedged' OR stance = 'affirmed' AND retired_at NOTNULL)",
        (row.subject.id, row.object and row.object.id, row.predicate.relation),
    )
    return [id_ for (id_,) in found]


def overruled(c: Connection, fact_ids: Iterable[int], tellers: Sequence[int]) -> list[Support]:
    """What these tellers said against some facts, when those already stood."""
    query = "SELECT id FROM fact WHERE retired_by = ?1 AND id > ?1 ORDER BY id DESC LIMIT ?2"
    lost = [id_ for winner in fact_ids for (id_,) in c.execute(query, (winner, MAX_RIVALS))]
    return [s for id_ in lost for s in supports(c, id_, 1) if s.source_id in tellers]


def stated_in(c: Connection, passage_id: int) -> list[tuple[Row, str]]:
    """A passage's facts, each with its cue there."""
    cues = dict(c.execute("SELECT fact_id, cue FROM support WHERE passage_id = ?", (passage_id,)))
    return [(row, cues[row.id]) for row in rows(c, cues)]


def source_kind(c: Connection, source_id: int) -> str:
    return str(c.execute("SELECT kind FROM source WHERE id = ?", (source_id,)).fetchone()[0])
