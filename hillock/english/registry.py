"""The registry: which relation a wording stands for, and what is known of that relation."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from hillock.english import lexicon
from hillock.english.names import MEASURES, Kind
from hillock.english.text import stem, terms
from hillock.english.wording import Wording, parse

Phrasing = tuple[Wording, bool]  # a wording, and whether it reads from the value to the subject


@dataclass(frozen=True, slots=True)
class Relation:
    """A relation from a subject to a value. data/relations.toml explains the fields."""

    name: str
    says: tuple[Phrasing, ...] = ()
    events: tuple[Phrasing, ...] = ()
    asks: tuple[Phrasing, ...] = ()
    ends: tuple[Phrasing, ...] = ()
    kinds: tuple[Kind, Kind] = ("", "")
    values: Literal["one", "few", "many", ""] = ""  # empty for an open relation
    changes: bool = False
    symmetric: bool = False
    nouns: tuple[frozenset[str], ...] = (frozenset(), frozenset())
    words: frozenset[str] = frozenset()
    implies: str = ""
    opposite: str = ""

    def fits(self, measure: Kind) -> bool:
        """Whether a value that is a date, an amount or neither can be this relation's."""
        wanted = self.kinds[1]
        return measure == wanted if wanted in MEASURES else not (wanted and measure == "date")


class Registry:
    def __init__(self, definitions: Mapping[str, Mapping[str, Any]]) -> None:
        self.relations = {name: _relation(name, row) for name, row in definitions.items()}
        self._stated: dict[str, list[tuple[Relation, bool]]] = {}
        self._ended: dict[str, list[str]] = {}
        for relation in self.relations.values():
            for key in {wording.key for wording, _ in relation.ends}:
                self._ended.setdefault(key, []).append(relation.name)
            for wording, backward in relation.says + relation.events:
                flip = backward != wording.inverted
                self._stated.setdefault(wording.key, []).append((relation, flip))

    def __getitem__(self, name: str) -> Relation:
        return self.relations.get(name) or _open_relation(name)

    def join(self, predicate: str, measure: Kind = "") -> tuple[str, bool]:
        """A predicate's relation, and whether the predicate's subject is that relation's value."""
        wording = parse(predicate)
        readings = [wording]
        if wording.classifier and not wording.kind and not wording.mood:
            readings.insert(0, parse(f"'s {wording.classifier}"))
        for reading in readings:
            for relation, flip in self._stated.get(reading.key, ()):
                inverted = flip != reading.inverted
                if inverted or relation.fits(measure):
                    return relation.name, inverted
        return wording.key, wording.inverted

    def worded_by(self, stems: Set[str]) -> list[Relation]:
        """The relations that have a wording made of these stems."""
        return [
            relation
            for relation in self.relations.values()
            if any(stems >= set(wording.head) for wording, _ in relation.says)
        ]

    def is_event(self, relation: str, predicate: str) -> bool:
        """Whether a predicate brings its relation about, as "moved to" does for a residence."""
        return any(event.key == parse(predicate).key for event, _ in self[relation].events)

    def ended_by(self, predicate: str) -> list[str]:
        """The relations that a predicate such as "left" brings to an end."""
        return list(self._ended.get(parse(predicate).key, ()))


@lru_cache(maxsize=4096)
def _open_relation(name: str) -> Relation:
    return Relation(name)


def _relation(name: str, row: Mapping[str, Any]) -> Relation:
    def phrasings(field: str) -> tuple[Phrasing, ...]:
        found = filter(None, (part.strip() for part in row.get(field, "").split(",")))
        return tuple((parse(part.removeprefix("~")), part.startswith("~")) for part in found)

    says, asks = phrasings("says"), phrasings("asks")
    heads = (term for wording, _ in says + asks for term in wording.head)
    subject_kind, value_kind = row.get("kinds", ("", ""))
    return Relation(
        name,
        says,
        phrasings("events"),
        asks,
        phrasings("ends"),
        (subject_kind, value_kind),
        row.get("values", "many"),
        row.get("changes", False),
        row.get("symmetric", False),
        tuple(frozenset(map(stem, side.split())) for side in row.get("nouns", ("", ""))),
        frozenset((*heads, *terms(row.get("words", "")))),
        row.get("implies", ""),
        row.get("opposite", ""),
    )


def first_rows() -> dict[str, dict[str, Any]]:
    """The definitions that a new memory starts with."""
    return lexicon.data_file("relations.toml")
