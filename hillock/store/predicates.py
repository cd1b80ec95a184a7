"""The registry as stored with the memory, and the predicates that facts use."""

from __future__ import annotations

import json
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from hillock.english.registry import Registry, first_rows

COLUMNS = "id, name, relation, inverted, many, label"


class Predicate(NamedTuple):
    id: int
    name: str
    relation: str
    inverted: bool  # its subject is the relation's value
    many: bool | None  # set by the user
    label: str  # as an imported table spelt it


def seed(c: Connection) -> None:
    rows = ((name, json.dumps(row)) for name, row in first_rows().items())
    c.executemany("INSERT INTO relation VALUES (?, ?)", rows)


def registry(c: Connection) -> Registry:
    # As one string, since every question reads it only to find that it is unchanged.
    members = "SELECT group_concat(json_quote(name) || ':' || definition) FROM relation"
    return _registry(c.execute(members).fetchone()[0] or "")


@lru_cache(maxsize=4)
def _registry(members: str) -> Registry:
    return Registry(json.loads("{" + members + "}"))


def obtain(c: Connection, name: str, relation: str, inverted: bool, label: str = "") -> Predicate:
    """The predicate with this wording and meaning, added if it is new."""
    select = f"SELECT {COLUMNS} FROM predicate WHERE name = ? AND relation = ? AND label = ?"
    if not (row := c.execute(select, (name, relation, label)).fetchone()):
        row = c.execute(
            "INSERT INTO predicate (name, relation, inverted, label, many)"
            " VALUES (?1, ?2, ?3, ?4, (SELECT max(many) FROM predicate WHERE relation = ?2))"
            f" RETURNING {COLUMNS}",
            (name, relation, inverted, label),
        ).fetchone()
    return Predicate(*row)


def of_entity(c: Connection, entity_id: int, side: str) -> list[Predicate]:
    """The distinct predicates that have an entity as "subject" or "object".

    Steps from one predicate to the next in the index, so a hub's many facts cost nothing.
    """
    step = f"SELECT min(predicate_id) FROM fact WHERE {side}_id = ?1 AND predicate_id > "
    rows = c.execute(
        f"WITH RECURSIVE used (n) AS ({step} 0 UNION ALL"
        f" SELECT ({step} n) FROM used WHERE n IS NOT NULL)"
        f" SELECT {COLUMNS} FROM used JOIN predicate ON id = n",
        (entity_id,),
    )
    return [Predicate(*row) for row in rows]


def named(c: Connection, name: str) -> list[Predicate]:
    """The predicates that are spelt so, or that stand for a relation of this name."""
    rows = c.execute(
        f"SELECT {COLUMNS} FROM predicate"
        " WHERE ?1 IN (relation, label) OR lower(name) IN (lower(?1), lower('''s ' || ?1))",
        (name,),
    )
    return [Predicate(*row) for row in rows]


def set_many(c: Connection, relation: str, many: bool) -> None:
    c.execute("UPDATE predicate SET many = ? WHERE relation = ?", (many, relation))
