"""Entities and the spellings that lead to them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from hillock.english import dates, lexicon, names
from hillock.english.names import Kind
from hillock.english.text import fold, name_key, stem
from hillock.errors import InputError

MAX_NAMESAKES = 50  # entities read for one spelling; a name with more is ambiguous anyway


class Entity(NamedTuple):
    id: int
    name: str
    kind: Kind
    proper: bool
    role: str

    @property
    def is_named(self) -> bool:
        """Whether it goes by a name of its own, which the user does not."""
        return self.proper and self.name != names.USER


def get(c: Connection, entity_id: int) -> Entity:
    row = c.execute("SELECT id, name, kind, proper, role FROM entity WHERE id = ?", (entity_id,))
    if found := row.fetchone():
        return Entity(*found)
    raise InputError("That entity is no longer in the memory.")


def exists(c: Connection, entity_id: int) -> bool:
    return c.execute("SELECT 1 FROM entity WHERE id = ?", (entity_id,)).fetchone() is not None


def spelt(c: Connection, key: str, short: bool = False) -> list[Entity]:
    """The entities whose whole name, or with `short` a part of it, has this key."""
    rows = c.execute(
        "SELECT id, name, kind, proper, role FROM alias JOIN entity ON id = entity_id"
        " WHERE key = ? AND short = ? LIMIT ?",
        (key, short, MAX_NAMESAKES),
    )
    return [Entity(*row) for row in rows]


def known_keys(c: Connection, keys: Iterable[str]) -> set[str]:
    rows = c.execute(
        "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM alias WHERE key = value)",
        (json.dumps(list(keys)),),
    )
    return {key for (key,) in rows}


def called(c: Connection, name: str) -> list[Entity]:
    """The entities that a user may mean by a name."""
    keys = [name_key(name), names.key(name)]
    if fold(name.strip()) in lexicon.words("first_person"):
        keys.insert(0, names.USER_KEY)
    tries = [(key, False) for key in keys] + [(key, True) for key in (*keys, stem(keys[-1]))]
    found = next(filter(None, (spelt(c, key, short) for key, short in tries)), [])
    if not found:
        role, _, rest = names.key(name).partition(" ")
        found = [entity for entity in spelt(c, rest) if entity.role == role]
    return found


def holding(c: Connection, wanted: Sequence[str]) -> list[Entity]:
    """The entities with a whole name that has some words in a row."""
    rows = c.execute(
        "SELECT DISTINCT id, name, kind, proper, role FROM alias JOIN entity ON id = entity_id"
        " WHERE NOT short AND instr(' ' || key || ' ', ?)",
        (f" {' '.join(wanted)} ",),
    )
    return [Entity(*row) for row in rows]


def find(c: Connection, name: str) -> Entity:
    """The one entity that a user means by a name."""
    if not (found := called(c, name)):
        raise InputError(f"Nothing called {name!r} is in the memory. `facts` lists what is.")
    if len(found) > 1:
        raise InputError(f"{name!r} could be {choices(found)}. Give the whole name.")
    return found[0]


def choices(found: Iterable[Entity]) -> str:
    """Namesakes, worded so that they can be told apart."""
    found = list(found)
    twins = len({entity.name for entity in found}) < len(found)
    labels = [f"the {e.role} {e.name}" if twins and e.role else e.name for e in found]
    return " or ".join(labels[:6]) + (" or others" if len(labels) > 6 else "")


def complete(c: Connection, prefix: str, limit: int) -> list[str]:
    rows = c.execute(
        "SELECT DISTINCT name FROM alias JOIN entity ON id = entity_id"
        " WHERE key >= ?1 AND key < ?1 || char(1114111)"
        " AND kind NOT IN ('date', 'amount') LIMIT ?2",
        (name_key(prefix), limit),
    )
    return [name for (name,) in rows]


def add(c: Connection, name: str, kind: Kind, proper: bool, role: str = "") -> Entity:
    insert = "INSERT INTO entity (name, kind, proper, role) VALUES (?, ?, ?, ?)"
    entity = Entity(
        c.execute(insert, (name, kind, proper, role)).lastrowid or 0, name, kind, proper, role
    )
    _spell(c, entity)
    return entity


def update(c: Connection, entity: Entity) -> None:
    """Save what has been learned of an entity. Its earlier spellings still lead to it."""
    update = "UPDATE entity SET name = ?2, kind = ?3, proper = ?4, role = ?5 WHERE id = ?1"
    c.execute(update, entity)
    _spell(c, entity)


def _spell(c: Connection, entity: Entity) -> None:
    short = names.short_keys(entity.name, entity.kind, entity.proper)
    short |= {stem(entity.role)} if entity.role else set()
    short |= (
        {day} if entity.kind in names.MEASURES and (day := dates.day_key(entity.name)) else set()
    )
    rows = [(names.key(entity.name), entity.id, False), *((key, entity.id, True) for key in short)]
    add_keys(c, rows)


def add_keys(c: Connection, rows: Iterable[tuple[str, int, bool]]) -> None:
    c.executemany("INSERT OR IGNORE INTO alias VALUES (?, ?, ?)", rows)


def add_alias(c: Connection, entity_id: int, name: str) -> None:
    c.execute(
        "INSERT INTO alias VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET short = 0",
        (names.key(name), entity_id),
    )


def drop_keys(c: Connection, entity_id: int, keys: Iterable[str]) -> None:
    delete = "DELETE FROM alias WHERE entity_id = ? AND key = ?"
    c.executemany(delete, ((entity_id, key) for key in keys))
