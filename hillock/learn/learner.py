"""Turn a source's claims into facts. Every extractor's claims come through this one door."""

from __future__ import annotations

from datetime import datetime
from sqlite3 import Connection

from hillock import conflicts
from hillock.conversation import PRONOUNS
from hillock.english import dates
from hillock.english.names import MEASURES
from hillock.english.utterance import to_forget
from hillock.english.wording import parse
from hillock.extract.claims import Claim, Mention, Sentence
from hillock.learn import destinations, precedence
from hillock.learn.identity import Identifier
from hillock.learn.supersession import Reviser, Revision
from hillock.store import facts, predicates
from hillock.store.database import stamp
from hillock.store.entities import Entity
from hillock.store.facts import Row


class Learner:
    """Learns the sentences of one source in order, inside a write, and lists what changed."""

    def __init__(self, c: Connection, source_id: int, now: datetime) -> None:
        self._c, self._now = c, now
        self._registry = predicates.registry(c)
        self._kind = facts.source_kind(c, source_id)
        self._told = self._kind in ("user", "agent")
        self._agent_id = source_id if self._kind == "agent" else None
        self._who = Identifier(c, self._registry, self._told, self._agent_id)
        self.added: list[int] = []
        self.confirmed: list[int] = []
        self.replaced: list[int] = []
        self.kept: list[int] = []
        self.notes = self._who.notes
        self.active: list[int] = []  # entities in play, the most salient last

    def learn(self, passage_id: int, sentence: Sentence) -> None:
        learned: list[Row] = []
        replaced = len(self.replaced)
        for claim in sentence.claims:
            if not claim.confidence:
                if self._told and claim.subject.name.lower() in PRONOUNS:
                    self.notes.append(f'I could not tell what "{claim.subject.name}" stands for.')
                continue
            learned.append(self._learn(passage_id, claim, learned))
        if sentence.revises and len(self.replaced) == replaced:
            reviser = Reviser(self._c, self._registry, passage_id, sentence, learned)
            learned += [self._revise(passage_id, sentence, one) for one in reviser.revisions()]
        for fact in reversed(learned):
            # "My dentist is Ada" is about Ada, though the user is its subject.
            others: list[Entity | None] = [entity for _, entity in fact.qualifiers]
            sides = [fact.object, fact.subject]
            named = fact.object and fact.object.proper and not fact.subject.proper
            if parse(fact.predicate.name).noun or (named and fact.predicate.name == "is"):
                sides.reverse()
            if parse(fact.predicate.name).object in ("in", "at"):
                others.insert(0, sides.pop(0))  # a place is less in view than who was there
            self.active += [e.id for e in (*others, *sides) if e and e.name != "I"]
        self.active = list(dict.fromkeys(reversed(self.active)))[:20][::-1]

    def _learn(self, passage_id: int, claim: Claim, siblings: list[Row]) -> Row:
        fact = self._draft(claim)
        value = claim.object or claim
        cue = claim.cue
        if not cue and self._registry.is_event(fact.predicate.relation, claim.predicate):
            cue = "updates"
        if any(
            row.predicate == fact.predicate and row.subject.id == fact.subject.id
            for row in siblings
        ):
            cue = cue if claim.stance != siblings[-1].stance or cue == "former" else "adds"
        span = (claim.start, claim.end, value.start, value.end)
        support = (passage_id, *span, cue, claim.extractor, claim.confidence)
        over = cue == "former" or (fact.held_until or "~") <= stamp(self._now)[:10]
        others = precedence.related(self._c, fact, self._registry, same_value=True)
        known = next(
            (old for old in others if conflicts.is_repeat(fact, old, self._registry)), None
        )
        if known and over and self._may_change(known, passage_id):
            fact = known  # "Orla used to live in Tarn" ends "Orla lives in Tarn"
        elif known and not over:
            if facts.add_support(self._c, known.id, support) and known.id not in self.added:
                if self._agent_id is None or facts.rests_on(self._c, [known.id], self._agent_id):
                    precedence.confirm(self._c, known.id, self._now)
                self.confirmed.append(known.id)
            fact = facts.rows(self._c, [known.id])[0]
        else:
            fact = facts.add(self._c, fact)
            self.added.append(fact.id)
        facts.add_support(self._c, fact.id, support)
        if over:
            until = fact.held_until or stamp(self._now)[:10]
            facts.save(self._c, fact._replace(held_until=until, retired_at=stamp(self._now)))
            self.replaced += [fact.id] if fact is known else []
            return fact
        if claim.is_entry:
            return fact
        self._split_details(fact, passage_id)
        outcome = precedence.settle(self._c, fact, cue, self._registry, self._now)
        self.replaced += outcome.replaced
        self.kept += outcome.kept
        self.notes += outcome.notes
        return fact

    def _revise(self, passage_id: int, sentence: Sentence, revision: Revision) -> Row:
        """Restate an old fact with its new value, or as taken back, and retire it."""
        old, span = revision.old, revision.value or Mention("", end=len(sentence.text))
        if not self._may_change(old, passage_id):
            return old
        if revision.value is None and to_forget(sentence.text):  # a copy is the last thing wanted
            facts.save(self._c, old._replace(retired_at=stamp(self._now)))
            self.replaced.append(old.id)
            return old
        new = old._replace(
            held_from=None, held_until=None, recorded_at=stamp(self._now), strength=1.0
        )
        cue = "updates" if sentence.revises == "updates" else "corrects"
        if revision.value is None:
            new = new._replace(stance="hedged")  # taken back, which is not to say that it is false
        else:
            value = self._who.entity(revision.value)
            swapped = tuple((m, value if e == revision.stale else e) for m, e in old.qualifiers)
            new = new._replace(
                object=value if old.object == revision.stale else old.object, qualifiers=swapped
            )
        new = facts.add(self._c, new)
        support = (passage_id, 0, len(sentence.text), span.start, span.end, cue, "revision", 1.0)
        facts.add_support(self._c, new.id, support)
        precedence.retire(self._c, old, new, cue, self._registry, self._now)
        self.added.append(new.id)
        self.replaced.append(old.id)
        self.kept = [fact_id for fact_id in self.kept if fact_id != old.id]
        return new

    def _may_change(self, old: Row, passage_id: int) -> bool:
        """A note changes nothing that was told after it, and an agent's only its own words."""
        if self._agent_id and not facts.rests_on(self._c, [old.id], self._agent_id):
            return False
        return self._told and not facts.is_told_after(self._c, old.id, passage_id)

    def _draft(self, claim: Claim) -> Row:
        measure = claim.object.kind if claim.object and claim.object.kind in MEASURES else ""
        relation, inverted = self._registry.join(claim.predicate, measure)
        if not self._arrives(claim, relation):
            relation, inverted = parse(claim.predicate).key, parse(claim.predicate).inverted
        kinds = self._registry[relation].kinds
        subject = self._who.entity(claim.subject, kinds[inverted], subject=True)
        value = self._who.entity(claim.object, kinds[not inverted]) if claim.object else None
        qualifiers = tuple((marker, self._who.entity(item)) for marker, item in claim.qualifiers)
        predicate = predicates.obtain(self._c, claim.predicate, relation, inverted)
        draft = Row(
            0, subject, predicate, value, qualifiers, claim.stance, None, None, stamp(self._now)
        )
        return self._dated(draft)

    def _arrives(self, claim: Claim, relation: str) -> bool:
        """False where an event such as "moved to" leads to no place, and so changes no home."""
        known = self._registry[relation]
        if claim.object is None or known.kinds[1] != "place":
            return True
        event = self._registry.is_event(relation, claim.predicate)
        return not event or destinations.is_place(claim.object, known)

    def _dated(self, fact: Row) -> Row:
        """Read when a fact held from its "since", "until" or "in"."""
        event = self._registry.is_event(fact.predicate.relation, fact.predicate.name)
        past = conflicts.is_past_state(fact, self._registry)
        state = past or not parse(fact.predicate.name).past
        for marker, entity in fact.qualifiers:
            if entity.kind != "date" or not (days := dates.period(entity.name)):
                continue
            first, last = (day.isoformat() for day in days)
            if marker in ("since", "from") or (event and marker in ("in", "on", "")):
                fact = fact._replace(held_from=first)
            elif state and (marker in ("until", "till") or (marker == "to" and fact.held_from)):
                fact = fact._replace(held_until=last)
            elif past and marker in ("in", "on", "during"):
                fact = fact._replace(held_from=first, held_until=last)
        return fact

    def _split_details(self, fact: Row, passage_id: int) -> None:
        """Give a qualifier that the new fact corrects a fact of its own, to be retired alone.

        "Ada was born in 1957" corrects the year of "Ada was born in Tarn in 1956", not the town.
        """
        if not self._told or fact.object is None or fact.stance != "affirmed":
            return
        wording = parse(fact.predicate.name)
        slot = conflicts.slot(wording.object, fact.object)
        for old in facts.about(self._c, fact.subject.id, "subject", 200):
            stale = [
                q
                for q in old.qualifiers
                if conflicts.slot(*q) == slot and q[1].id != fact.object.id
            ]
            if (
                not stale
                or old.stance != "affirmed"
                or old.predicate.relation == fact.predicate.relation
            ):
                continue
            if (
                parse(old.predicate.name).head != wording.head
                or conflicts.values(fact, self._registry) != "one"
                or not self._may_change(old, passage_id)
            ):
                continue
            kept = tuple(qualifier for qualifier in old.qualifiers if qualifier != stale[0])
            facts.save_qualifiers(self._c, old._replace(qualifiers=kept))
            detail = facts.add(
                self._c, old._replace(predicate=fact.predicate, object=stale[0][1], qualifiers=())
            )
            for support in facts.supports(self._c, old.id):
                at = max(support.text.find(stale[0][1].name, support.start), support.start)
                span = (at, at + len(stale[0][1].name))
                facts.add_support(
                    self._c, detail.id, (support.passage_id, *span, *span, *support[5:8])
                )
