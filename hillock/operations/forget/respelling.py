"""Shorten a name whose further words were known only from what has just been erased.

"Orla lives in Tarn" must not go on answering as "Orla Quarnby" once the one note that gave the
surname is gone.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from sqlite3 import Connection

from hillock.english import names
from hillock.english.text import WORD, fold, words
from hillock.store import entities, facts, passages, removal
from hillock.store.entities import Entity


def named_in(c: Connection, passage_ids: Iterable[int]) -> set[int]:
    """The entities of the facts that some passages state."""
    stated = removal.parts(c, removal.facts_in(c, passage_ids))
    return {id_ for parts in stated for id_ in parts.entity_ids}


def respell(c: Connection, entity_ids: Collection[int], erased: Iterable[str]) -> None:
    gone = {word for text in erased for word in words(text)}
    for entity in [entities.get(c, id_) for id_ in entity_ids if entities.exists(c, id_)]:
        if entity.proper and " " in entity.name and (lost := _lost(c, entity, gone)):
            left = [m[0] for m in WORD.finditer(entity.name) if fold(m[0]) not in lost]
            if names.key(" ".join(left)) in {alias.key for alias in removal.aliases(c, entity.id)}:
                _rename(c, entity, " ".join(left), lost)


def _lost(c: Connection, entity: Entity, gone: set[str]) -> set[str]:
    """The erased words of a name that no sentence about it still holds."""
    lost = gone.intersection(words(entity.name))
    for fact_id in facts.ids(c, entity.id, True, None) if lost else ():
        for passage in passages.texts(c, removal.passages_stating(c, [fact_id])):
            if not (lost := lost.difference(words(passage.text))):
                return lost
    return lost


def _rename(c: Connection, entity: Entity, name: str, lost: set[str]) -> None:
    keys = (alias.key for alias in removal.aliases(c, entity.id))
    entities.drop_keys(c, entity.id, [key for key in keys if not lost.isdisjoint(key.split())])
    entities.update(c, entity._replace(name=name))
    entities.add_alias(c, entity.id, name)
    for passage in passages.glossed_with(c, entity.name):
        glosses = tuple((a, b, text.replace(entity.name, name)) for a, b, text in passage.glosses)
        passages.rewrite(c, replace(passage, glosses=glosses))
