"""Let the aliases that a note's front matter gave go when its sentences do.

The store does not say who gave an alias. But such a note's title lists them, as in
"Marta Quill (Marty, MQ)", and opens the heading of each of its passages.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from hillock.english import names
from hillock.english.text import name_key
from hillock.store import entities, facts, passages, removal


def given(c: Connection, passage_ids: Iterable[int]) -> dict[int, set[str]]:
    """By entity, the keys of the aliases in some passages' titles. Call before those go."""
    found: dict[int, set[str]] = {}
    for title in {one.heading.partition(" > ")[0] for one in passages.texts(c, passage_ids)}:
        name, _, listed = title.rpartition(" (")
        for entity in entities.spelt(c, names.key(name)) if name else ():
            keys = set(map(names.key, listed.removesuffix(")").split(", ")))
            own = {names.key(name), names.key(entity.name)}
            found.setdefault(entity.id, set()).update(keys - own)
    return found


def drop_unused(c: Connection, aliases: Mapping[int, set[str]]) -> None:
    """Of what `given` found, drop each that nothing said of its entity still holds."""
    for entity_id, keys in aliases.items():
        stating = removal.passages_stating(c, facts.ids(c, entity_id, True, None))
        said = {f" {name_key(f'{one.heading} {one.text}')} " for one in passages.texts(c, stating)}
        unused = [key for key in keys if not any(f" {key} " in text for text in said)]
        entities.drop_keys(c, entity_id, unused)
