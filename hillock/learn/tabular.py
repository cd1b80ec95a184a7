"""Learn a table of subjects, predicates and objects, joining its predicates to the registry."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from sqlite3 import Connection

from hillock.english import dates, lexicon, names
from hillock.english.names import MEASURES, Kind
from hillock.english.registry import Registry
from hillock.english.text import name_key, words
from hillock.english.wording import is_past, parse
from hillock.learn import precedence
from hillock.store import bulk, entities, predicates
from hillock.store.predicates import Predicate
from hillock.store.sections import stamp
from hillock.vsa.meaning import SAME_MEANING, meaning

_BATCH = 20_000
_DIGIT = re.compile(r"\d")


def row_text(subject: str, predicate: str, value: str) -> str:
    """An imported row as it is quoted."""
    return f"{subject} | {predicate} | {value}"


def import_triples(
    c: Connection, source_id: int, rows: Iterable[tuple[int, str, str, str]], now: datetime
) -> int:
    """Learn (line, subject, predicate, object) rows, and return how many there were."""
    registry, known = predicates.registry(c), _Names(c)
    last_fact, count = bulk.last_id(c, "fact"), 0
    joined: dict[tuple[str, Kind], tuple[Predicate, Kind, Kind]] = {}
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        triples = []
        for line, subject, label, value in batch:
            measure = names.measure(value) if _DIGIT.search(value) else ""
            if (label, measure) not in joined:
                predicate = predicates.obtain(c, *join(label, measure, registry), label)
                kinds = registry[predicate.relation].kinds
                joined[label, measure] = (
                    predicate,
                    kinds[predicate.inverted],
                    kinds[not predicate.inverted],
                )
            predicate, subject_kind, value_kind = joined[label, measure]
            text = row_text(subject, label, value)
            sides = (
                known.id(
                    subject, subject_kind or ("date" if dates.YEAR.fullmatch(subject) else "")
                ),
                known.id(value, value_kind or measure),
            )
            triples.append((line, text, len(text) - len(value), sides[0], predicate.id, sides[1]))
        known.save()
        bulk.add_triples(c, source_id, triples, stamp(now))
        count += len(batch)
    precedence.resettle(c, bulk.joining_older(c, last_fact), now)
    return count


class _Names:
    """Gives each name an entity id. A table's names are whole, so "The" is part of them."""

    def __init__(self, c: Connection) -> None:
        self._c = c
        self._last = bulk.last_id(c, "entity")
        self._fresh = self._last == 0
        self._ids: dict[str, int] = {}
        self._lower: set[int] = set()
        self._entities: list[tuple[int, str, str]] = []
        self._keys: list[tuple[str, int, bool]] = []
        self._respelt: list[tuple[str, int]] = []

    def id(self, name: str, kind: Kind) -> int:
        key = name_key(name)
        entity_id = self._ids.get(key)
        if entity_id is None:
            stored = [] if self._fresh else entities.spelt(self._c, key)
            entity_id = self._ids[key] = stored[0].id if stored else self._add(name, key, kind)
        elif entity_id in self._lower and not name.islower():
            self._lower.remove(entity_id)
            self._respelt.append((name, entity_id))
        return entity_id

    def _add(self, name: str, key: str, kind: Kind) -> int:
        self._last += 1
        self._entities.append((self._last, name, kind))
        self._keys.append((key, self._last, False))
        if name.islower():
            self._lower.add(self._last)
        if key.startswith("the "):
            self._keys.append((key[4:], self._last, True))
        elif kind == "date" and (day := dates.day_key(name)):
            self._keys.append((day, self._last, True))
        elif kind == "person":
            self._keys += [(part, self._last, True) for part in names.short_keys(name, kind, True)]
        return self._last

    def save(self) -> None:
        bulk.add_entities(self._c, self._entities)
        entities.add_keys(self._c, sorted(self._keys))
        bulk.respell(self._c, self._respelt)
        self._entities, self._keys, self._respelt = [], [], []


def join(label: str, measure: Kind, registry: Registry) -> tuple[str, str, bool]:
    """A column value such as "ledBy" as (wording, relation, inverted)."""
    readings = _readings(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)) or [label])
    if measure == "date" and is_past(bare := label.lower()):  # "born", with a day
        readings.insert(0, f"was {bare} in")
    for wording in readings:
        relation, inverted = registry.join(wording, measure)
        if relation in registry.relations:
            if registry[relation].changes:  # a table tells how things are
                wording = re.sub(r"^was ", "is ", wording)
            return wording, relation, inverted
    own = parse(readings[0])
    alike = [
        (meaning(" ".join(own.head), " ".join(wording.head)), relation.name, backward)
        for relation in registry.relations.values()
        for wording, backward in relation.says
        if (wording.subject, wording.object, wording.noun) == (own.subject, own.object, own.noun)
        and relation.fits(measure if measure in MEASURES else "")
    ]
    score, relation, backward = max(alike, default=(0.0, "", False))
    if score >= SAME_MEANING:
        return readings[0], relation, backward
    return readings[0], *registry.join(readings[0], measure)


def _readings(found: list[str]) -> list[str]:
    """The wordings that a bare label may stand for, the likeliest first."""
    text, first, last = " ".join(found), found[0], found[-1]
    prepositions = lexicon.words("preposition")
    if first in lexicon.words("be"):
        return [text, f"{first} the {' '.join(found[1:])}"]
    if len(found) > 1 and last in prepositions:
        if last == "of":
            return [f"is the {text}", text]
        if last == "by" or first == "born":
            return [f"was {text}"]
        return [text, f"was {text}", f"is {text}"]
    if len(found) > 1 and (first in prepositions or first in lexicon.words("have")):
        return [f"'s {' '.join(found[1:])}"]
    if is_past(first) or (first.endswith("s") and not first.endswith(("ss", "us"))):
        return [text, f"'s {text}", f"'s {last}", first]
    return [f"'s {text}", text]
