"""Make two entities one."""

from __future__ import annotations

from sqlite3 import Connection

from hillock.store import associations

_STEPS = (
    "UPDATE fact SET subject_id = :heir WHERE subject_id = :gone",
    "UPDATE fact SET object_id = :heir WHERE object_id = :gone",
    "UPDATE qualifier SET entity_id = :heir WHERE entity_id = :gone",
    "INSERT INTO alias SELECT key, :heir, short FROM alias WHERE entity_id = :gone"
    " ON CONFLICT DO UPDATE SET short = min(short, excluded.short)",
    "UPDATE entity SET kind = (SELECT kind FROM entity WHERE id = :gone)"
    " WHERE id = :heir AND kind = ''",
    "DELETE FROM entity WHERE id = :gone",
)
_FOLD_STEPS = (
    "UPDATE OR IGNORE support SET fact_id = :heir WHERE fact_id = :gone",
    "UPDATE fact SET retired_by = :heir WHERE retired_by = :gone",
    "UPDATE fact SET (strength, confirmed_at) = (SELECT strength, confirmed_at FROM fact"
    " WHERE id IN (:gone, :heir) ORDER BY confirmed_at DESC, strength DESC) WHERE id = :heir",
    "DELETE FROM fact WHERE id = :gone",
)


def merge(c: Connection, entity_id: int, heir: int) -> None:
    """Give an entity's facts, names and associations to another, and delete it."""
    associations.inherit(c, entity_id, heir)
    for step in _STEPS:
        c.execute(step, {"gone": entity_id, "heir": heir})


def fold(c: Connection, fact_id: int, heir: int) -> None:
    """Give a fact's sentences to another that says the same, and delete it."""
    for step in _FOLD_STEPS:
        c.execute(step, {"gone": fact_id, "heir": heir})
