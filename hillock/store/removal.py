"""Find what rests on a fact, an entity or a passage, and delete what nothing needs any more."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from hillock.store import content_tables, predicates

_IN = "IN (SELECT value FROM json_each(?1))"


class Backing(NamedTuple):
    fact_id: int
    passage_id: int
    clause: tuple[int, int]
    value: tuple[int, int]


class Alias(NamedTuple):
    key: str
    entity_id: int
    short: bool
    proper: bool


@dataclass(frozen=True, slots=True)
class Parts:
    """The rows that a fact is made of."""

    subject_id: int
    object_id: int | None
    qualifier_ids: tuple[int, ...]
    predicate_id: int
    relation: str
    inverted: bool
    denied: bool

    @property
    def entity_ids(self) -> tuple[int, ...]:
        named = (self.subject_id, self.object_id, *self.qualifier_ids)
        return tuple(id_ for id_ in named if id_ is not None)


def parts(c: Connection, fact_ids: Iterable[int]) -> Iterator[Parts]:
    rows = c.execute(
        "SELECT subject_id, object_id,"
        " (SELECT group_concat(entity_id) FROM qualifier WHERE fact_id = f.id),"
        " p.id, p.relation, p.inverted, stance = 'denied'"
        f" FROM fact f JOIN predicate p ON p.id = predicate_id WHERE f.id {_IN}",
        _listed(fact_ids),
    )
    for subject, object_, qualifiers, *rest in rows:
        qualifier_ids = tuple(map(int, qualifiers.split(","))) if qualifiers else ()
        yield Parts(subject, object_, qualifier_ids, *rest)


def passages_stating(c: Connection, fact_ids: Iterable[int]) -> set[int]:
    return _ids(c, f"SELECT passage_id FROM support WHERE fact_id {_IN}", fact_ids)


def supports(c: Connection, passage_id: int) -> list[Backing]:
    rows = c.execute(
        "SELECT fact_id, start, end, value_start, value_end FROM support WHERE passage_id = ?",
        (passage_id,),
    )
    return [Backing(row[0], passage_id, row[1:3], row[3:5]) for row in rows]


def facts_in(c: Connection, passage_ids: Iterable[int]) -> set[int]:
    return _ids(c, f"SELECT fact_id FROM support WHERE passage_id {_IN}", passage_ids)


def unsupported(c: Connection, fact_ids: Iterable[int]) -> set[int]:
    bare = "NOT EXISTS (SELECT 1 FROM support WHERE fact_id = id)"
    return _ids(c, f"SELECT id FROM fact WHERE id {_IN} AND {bare}", fact_ids)


def facts_only_in(c: Connection, passage_ids: Iterable[int]) -> set[int]:
    """The facts that no other passage supports."""
    return _ids(
        c,
        f"SELECT fact_id FROM support WHERE fact_id IN (SELECT fact_id FROM support WHERE"
        f" passage_id {_IN}) GROUP BY fact_id HAVING min(passage_id {_IN})",
        passage_ids,
    )


def facts_naming(c: Connection, entity_ids: Iterable[int]) -> set[int]:
    return _ids(
        c,
        f"SELECT id FROM fact WHERE subject_id {_IN} UNION ALL SELECT id FROM fact WHERE object_id"
        f" {_IN} UNION ALL SELECT fact_id FROM qualifier WHERE entity_id {_IN}",
        entity_ids,
    )


def aliases(c: Connection, entity_id: int) -> list[Alias]:
    return _aliases(c, "entity_id = ?", entity_id)


def aliases_containing(c: Connection, key: str) -> list[Alias]:
    """The spellings in which a key stands as whole words."""
    return _aliases(c, "instr(' ' || key || ' ', ?)", f" {key} ")


def delete_facts(c: Connection, fact_ids: Iterable[int]) -> None:
    c.execute(f"DELETE FROM fact WHERE id {_IN}", _listed(fact_ids))


def delete_supports(c: Connection, pairs: Iterable[tuple[int, int]]) -> None:
    """NotePart (fact, passage) pairs."""
    c.executemany("DELETE FROM support WHERE fact_id = ? AND passage_id = ?", pairs)


def delete_details(c: Connection, pairs: Iterable[tuple[int, int]]) -> None:
    """Take the qualifiers of (fact, entity) pairs away."""
    c.executemany("DELETE FROM qualifier WHERE fact_id = ? AND entity_id = ?", pairs)


def drop_role(c: Connection, fact: Parts) -> None:
    """Stop knowing a fact's subject as "the vet", if that is what the fact says it is."""
    c.execute(
        "UPDATE entity SET role = '' WHERE id = ?"
        " AND role IN (SELECT key FROM alias WHERE entity_id = ?)",
        (fact.subject_id, fact.object_id),
    )


def sweep(
    c: Connection, entity_ids: Iterable[int], predicate_ids: Iterable[int], spare: bool = False
) -> None:
    """Of these entities and predicates, delete the ones that no fact uses.

    `spare` leaves those that the user has given a further name or a number of values.
    """
    c.execute(
        f"DELETE FROM entity WHERE id {_IN}"
        " AND NOT (?2 AND (SELECT sum(NOT short) FROM alias WHERE entity_id = entity.id) > 1)"
        " AND NOT EXISTS (SELECT 1 FROM fact WHERE subject_id = entity.id)"
        " AND NOT EXISTS (SELECT 1 FROM fact WHERE object_id = entity.id)"
        " AND NOT EXISTS (SELECT 1 FROM qualifier WHERE entity_id = entity.id)",
        (*_listed(entity_ids), spare),
    )
    if candidates := set(predicate_ids):  # no index leads from a predicate, so this is one scan
        used = _ids(
            c, f"SELECT DISTINCT predicate_id FROM fact WHERE predicate_id {_IN}", candidates
        )
        c.execute(
            f"DELETE FROM predicate WHERE id {_IN} AND NOT (?2 AND many NOTNULL)",
            (*_listed(candidates - used), spare),
        )


def clear(c: Connection) -> None:
    """Leave the memory as it was when new."""
    c.execute("DELETE FROM event")
    for table in reversed(content_tables.content(c)):
        c.execute(f"DELETE FROM {table.name}")
    c.execute("UPDATE meta SET value = 0 WHERE key = 'turn'")
    predicates.seed(c)


def owe_scrub(c: Connection) -> None:
    """Note that deleted text lingers in the search index and in the file's free space."""
    c.execute("INSERT OR REPLACE INTO meta VALUES ('unscrubbed', random())")


def scrub_owed(c: Connection) -> int | None:
    """A token for the latest erasure, if the file has not been scrubbed since."""
    row = c.execute("SELECT value FROM meta WHERE key = 'unscrubbed'").fetchone()
    return int(row[0]) if row else None


def scrubbed(c: Connection, token: int | None) -> None:
    c.execute("DELETE FROM meta WHERE key = 'unscrubbed' AND value = ?", (token,))


def _aliases(c: Connection, where: str, value: object) -> list[Alias]:
    rows = c.execute(
        f"SELECT key, id, short, proper FROM alias JOIN entity ON id = entity_id WHERE {where}",
        (value,),
    )
    return [Alias(*row) for row in rows]


def _ids(c: Connection, query: str, given: Iterable[int]) -> set[int]:
    return {id_ for (id_,) in c.execute(query, _listed(given))}


def _listed(ids: Iterable[int]) -> tuple[str]:
    return (json.dumps(list(ids)),)
