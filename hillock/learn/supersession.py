"""Follow a correction that no claim carried out: "no wait, £120", "ignore that about the van".

People correct themselves in fragments. So when a told sentence is marked as a change and has
retired nothing, the fact that it revises is looked for by what the two have in common.
"""

from __future__ import annotations

from dataclasses import dataclass
from sqlite3 import Connection

from hillock import conflicts
from hillock.english import dates, lexicon, names
from hillock.english.names import MEASURES, USER
from hillock.english.registry import Registry
from hillock.english.text import stem, terms, words
from hillock.english.wording import parse
from hillock.extract.claims import Mention, Sentence
from hillock.store import entities, facts
from hillock.store.entities import Entity
from hillock.store.facts import Row

_LOOKED_AT = 200  # facts of one entity


@dataclass(frozen=True, slots=True)
class Revision:
    old: Row
    stale: Entity | None = None  # the value that goes; None when the whole fact is taken back
    value: Mention | None = None


class Reviser:
    """Looks for what one sentence revises. `fresh` are the facts that it has already given."""

    def __init__(
        self,
        c: Connection,
        registry: Registry,
        passage_id: int,
        sentence: Sentence,
        fresh: list[Row],
    ) -> None:
        self._c, self._registry, self._sentence, self._fresh = c, registry, sentence, fresh
        self._previous = facts.told_before(c, passage_id)
        named = " ".join(mention.name for mention in sentence.mentions)
        self._said = set(terms(f"{sentence.text} {named}"))

    def revisions(self) -> list[Revision]:
        fresh = {fact.id for fact in self._fresh}
        known = [
            fact for fact in self._known() if fact.id not in fresh and fact.stance == "affirmed"
        ]
        scored = [
            (score, Revision(fact, stale, value))
            for fact in known
            for stale in filter(None, (fact.object, *(entity for _, entity in fact.qualifiers)))
            for value in self._sentence.mentions
            if (score := self._score(fact, stale, value))
        ]
        best = max((score for score, _ in scored), default=0)
        winners = {
            revision.old.id: revision for score, revision in reversed(scored) if score == best
        }
        if len(winners) == 1:
            return list(winners.values())
        return [Revision(fact) for fact in self._withdrawn(known)]

    def _known(self) -> list[Row]:
        """The facts of the statement before, and of whatever this one mentions."""
        keys = {names.USER_KEY, *self._said, *words(self._sentence.text)}
        keys |= {names.key(mention.name) for mention in self._sentence.mentions}
        keys |= set(map(names.key, dates.CALENDAR.findall(self._sentence.text)))
        found = {fact.id: fact for fact in self._previous}
        for key in sorted(entities.known_keys(self._c, keys)):
            for entity in entities.spelt(self._c, key) + entities.spelt(self._c, key, short=True):
                for side in ("subject", "object"):
                    found |= {f.id: f for f in facts.about(self._c, entity.id, side, _LOOKED_AT)}
                found |= {f.id: f for f in facts.qualified_by(self._c, entity.id, _LOOKED_AT)}
        return [fact for fact in found.values() if fact.retired_at is None]

    def _score(self, fact: Row, stale: Entity, value: Mention) -> int:
        """How much says that `value` takes the place of `stale`; 0 when too little does."""
        likeness = _likeness(stale, value)
        others = (fact.subject, fact.object, *(entity for _, entity in fact.qualifiers))
        if not likeness or any(e and set(terms(value.name)) <= set(terms(e.name)) for e in others):
            return 0
        subject = self._mentions(fact.subject)
        wording = parse(fact.predicate.name)
        relation = bool(set(wording.head) & self._said - {"be", "have"})
        quoted = set(terms(stale.name)) <= self._said or (
            bool(stale.proper) and self._mentions(stale)
        )
        follows = (
            fact in self._previous
            and self._sentence.revises == "corrects"
            and not self._has_subject(fact)
        )
        if self._is_other_matter(fact, stale, value):
            return 0
        if likeness == 1:  # two names, or two places, are alike too often to go by alone
            single = conflicts.values(fact, self._registry) == "one" and stale is fact.object
            enough = (follows and (not self._fresh or value.kind == "place")) or (
                quoted and (subject or relation) and single
            )
        else:
            thing = subject and (not fact.subject.proper or likeness == 3)
            enough = (
                follows or quoted or thing or (relation and (subject or fact.subject.name == USER))
            )
        return enough * (likeness + 2 * (subject + relation + quoted + follows))

    def _mentions(self, entity: Entity) -> bool:
        if entity.name == USER:
            return False
        if entity.proper:
            return not self._said.isdisjoint(set(terms(entity.name)) - lexicon.stems("title"))
        noun = stem(names.head(entity.name))
        theirs = [m for m in self._sentence.mentions if stem(names.head(m.name)) == noun]
        ours = set(terms(names.key(entity.name)))
        return any(ours <= (said := set(terms(names.key(m.name)))) or said <= ours for m in theirs)

    def _has_subject(self, fact: Row) -> bool:
        """Whether the sentence is about something of its own, and so not about the one before."""
        return any(
            new.subject.id != fact.subject.id
            and new.subject.name != USER
            and new.subject.kind not in MEASURES
            for new in self._fresh
        )

    def _is_other_matter(self, fact: Row, stale: Entity, value: Mention) -> bool:
        """Whether the sentence was understood to say something else of either value."""
        light = lexicon.stems("changing") | {"be", "have", "do"}
        wording, ours = parse(fact.predicate.name), set(terms(fact.subject.name))
        for new in self._fresh:
            held = [e.name for e in (new.object, *(e for _, e in new.qualifiers)) if e]
            if stale.name in held and new.stance == "affirmed":
                return True
            if value.name == new.subject.name and value.proper and not wording.noun:
                return True
            if value.name not in held:
                continue
            head, theirs = parse(new.predicate.name).head, set(terms(new.subject.name))
            if not light.issuperset(head) and head != wording.head:
                return True  # "Ada now earns £9" has a verb of its own
            fuller = len(ours) > 1 and ours <= theirs  # "Bo's oboe lessons" for "Bo's lessons"
            if not (new.subject.name == USER or fuller or theirs <= set(terms(fact.text))):
                return True
        return False

    def _withdrawn(self, known: list[Row]) -> list[Row]:
        """The facts that "scrap what I said about the van" takes back."""
        if self._sentence.revises == "cancels":  # what was to be, or its time and place
            return [
                fact
                for fact in known
                if not fact.subject.proper and self._mentions(fact.subject)
                if fact.predicate.relation in ("schedule", "location", "start")
            ]
        if self._sentence.revises != "retracts":
            return []
        matter = self._said - lexicon.stems(
            "retracting", "first_person", "opener", "negation", "filler", "unsure"
        )
        shared = {fact: len(matter.intersection(terms(fact.text))) for fact in known}
        best = max(shared.values(), default=0)
        found = [fact for fact, count in shared.items() if count == best > 0]
        if best < 2 and (
            recent := [
                fact
                for fact in self._previous
                if fact in found
                or (not best and "that" in words(self._sentence.text))
                or not matter
            ]
        ):
            return recent
        return found if best > 1 or len(found) == 1 else []


def _likeness(old: Entity, new: Mention) -> int:
    """3 for values of one pattern (12 kg, 14 kg), 2 for one kind, 1 for two names or places."""
    ours, theirs = words(old.name), words(new.name)
    if old.kind == new.kind == "date":
        return 2 * (bool(dates.CLOCK.fullmatch(old.name)) == bool(dates.CLOCK.fullmatch(new.name)))
    if "date" in (old.kind, new.kind):
        return 0
    if (pattern := names.pattern(old.name)) and pattern == names.pattern(new.name):
        return 3
    if old.kind in MEASURES or new.kind in MEASURES or USER in (old.name, new.name):
        return 0
    if (
        old.proper
        and new.proper
        and len(ours) == len(theirs) > 1
        and len({*ours, *theirs}) == len(ours) + 1
    ):
        return 2  # Freya Lunt, Freya Lund
    return int(bool(old.proper) == new.proper and (new.proper or new.kind == "place"))
