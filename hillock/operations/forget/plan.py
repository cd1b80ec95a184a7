"""All that one forget will change, as the user is shown it, and without what they leave out."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from sqlite3 import Connection

from hillock.results import Erasure, Excerpt
from hillock.store import entities, facts, notes, passages, removal, sources
from hillock.store.erased import Key
from hillock.store.passages import Text


@dataclass
class Plan:
    fact_ids: set[int] = field(default_factory=set)
    entity_ids: set[int] = field(default_factory=set)
    dropped: set[int] = field(default_factory=set)  # passages
    unindexed: set[int] = field(default_factory=set)  # they stay only as other facts' evidence
    rewritten: dict[int, tuple[Text, Text]] = field(default_factory=dict)  # before and after
    details: set[tuple[int, int]] = field(default_factory=set)  # qualifiers, as (fact, entity)
    parted: set[tuple[int, int]] = field(default_factory=set)  # supports, as (fact, passage)
    titles: dict[int, tuple[str, str]] = field(default_factory=dict)  # before and after
    source_ids: list[int] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)  # of folders and missing files to let go
    keys: set[Key] = field(default_factory=set)  # markers beyond those of facts and sentences
    marks: bool = True  # whether it leaves markers at all

    def __bool__(self) -> bool:
        changes = (self.fact_ids, self.entity_ids, self.dropped, self.rewritten, self.titles)
        return any((*changes, self.source_ids, self.paths))

    @property
    def redacted(self) -> dict[int, str]:
        """The new text of each passage that loses words and stays."""
        return {old.id: new.text for old, new in self.rewritten.values() if old.text != new.text}

    def erasure(self, c: Connection, now: datetime) -> Erasure:
        doomed = tuple(facts.load(c, sorted(self.fact_ids), now))
        excerpts = () if self.source_ids else tuple(self._excerpts(c))
        return Erasure(doomed, len(self.dropped) + len(self.redacted), excerpts)

    def leave(self, c: Connection, kept: Collection[Excerpt]) -> None:
        """Leave some places alone. A fact stays if any of them states it."""
        if not kept:
            return
        ids = {
            kind: {e.id for e in kept if e.kind == kind} for kind in ("note", "sentence", "name")
        }
        spared = ids["sentence"] | removal.passages_stating(c, removal.facts_naming(c, ids["name"]))
        for note in filter(None, (notes.get(c, id_) for id_ in ids["note"])):
            spared.update(sentence.id for sentence in note.sentences)
        saved = removal.facts_in(c, spared)
        self.dropped -= spared
        self.unindexed -= spared
        changed = self.unindexed | (self.redacted.keys() - spared)
        self.parted = {
            (support.fact_id, id_)
            for id_ in changed
            for support in removal.supports(c, id_)
            if support.fact_id in saved and support.fact_id in self.fact_ids
        }
        self.fact_ids -= saved
        self.entity_ids -= ids["name"]
        self.details = {detail for detail in self.details if detail[0] not in saved}
        self.keys.clear()  # a name that stays somewhere is not one to keep out of every file
        headings = {(one.id, one.text) for one in kept if one.kind == "heading"}
        homes = passages.homes(c, self.rewritten)
        for id_, (old, new) in list(self.rewritten.items()):
            if id_ in spared:
                new = replace(old, heading=new.heading)
            if (homes[id_][0], old.heading) in headings:
                new = replace(new, heading=old.heading)
            self.rewritten[id_] = old, new
        self.rewritten = {id_: pair for id_, pair in self.rewritten.items() if pair[0] != pair[1]}
        for title in (one for one in kept if one.kind == "title"):
            self.titles.pop(title.id, None)

    def _excerpts(self, c: Connection) -> Iterator[Excerpt]:
        left = {text.id: text.text for text in passages.texts(c, self.unindexed)}
        left |= self.redacted | dict.fromkeys(self.dropped, "")
        homes = passages.homes(c, [*left, *self.rewritten])
        for note in notes.holding(c, left):
            text, told = note.joined(), note.added_at[:10]
            yield Excerpt("note", note.id, text, note.source, note.joined(left), told)
            for sentence in note.sentences:
                left.pop(sentence.id, None)
        for one in sorted(passages.texts(c, left), key=lambda text: text.id):
            yield Excerpt("sentence", one.id, one.text, homes[one.id][1], left[one.id])
        yield from dict.fromkeys(
            Excerpt("heading", homes[id_][0], old.heading, homes[id_][1], new.heading)
            for id_, (old, new) in sorted(self.rewritten.items())
            if old.heading != new.heading and id_ not in self.dropped
        )
        names = {source.id: source.name for source in sources.every(c)} if self.titles else {}
        for source_id, (before, after) in self.titles.items():
            yield Excerpt("title", source_id, before, names[source_id], after)
        for id_ in sorted(self.entity_ids):
            if self.fact_ids.issuperset(facts.ids(c, id_, True, None)):
                yield Excerpt("name", id_, entities.get(c, id_).name)
