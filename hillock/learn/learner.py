"""Turn a source's claims into facts. Every extractor's claims come through this one door."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from sqlite3 import Connection

from hillock import conflicts
from hillock.english import dates
from hillock.english.names import MEASURES, USER
from hillock.english.wording import parse
from hillock.extract.claims import Claim, Sentence
from hillock.learn import destinations, precedence, verdicts
from hillock.learn.identity import Identifier
from hillock.store import facts, predicates
from hillock.store.entities import Entity
from hillock.store.facts import Row
from hillock.store.replacements import Verdict
from hillock.store.sections import NotePart, stamp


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

    def learn(self, passage_id: int, sentence: Sentence, parts: Sequence[NotePart] = ()) -> None:
        learned: list[Row] = []
        for claim in sentence.claims:
            if claim.is_whole:
                value = claim.object or claim
                part = next(
                    (one for one in parts if one.start < value.end and value.start < one.end), None
                )
                learned.append(self._learn(passage_id, claim, part, learned))
            elif (
                self._told and not claim.confidence and claim.subject.name.lower() in ("he", "she")
            ):
                self.notes.append(f'I could not tell who "{claim.subject.name}" is.')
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

    def _learn(
        self, passage_id: int, claim: Claim, part: NotePart | None, siblings: list[Row]
    ) -> Row:
        fact = self._draft(claim)
        if part and part.kind == "state":
            fact = fact._replace(
                held_from=fact.held_from or part.first_day,
                held_until=fact.held_until or part.last_day,
            )
        value = claim.object or claim
        cue = claim.cue
        if not cue and self._registry.is_event(fact.predicate.relation, claim.predicate):
            cue = "updates"
        elif (
            not cue
            and part
            and part.kind == "event"
            and (
                fact.subject.name == USER or fact.predicate.relation not in self._registry.relations
            )
        ):
            cue = "adds"  # what happened stands beside the like
        if any(
            row.predicate == fact.predicate and row.subject.id == fact.subject.id
            for row in siblings
        ):
            cue = cue if claim.stance != siblings[-1].stance or cue == "former" else "adds"
        span = (claim.start, claim.end, value.start, value.end)
        support = (passage_id, *span, cue, claim.extractor, claim.confidence)
        until = fact.held_until
        over = cue == "former" or (until or "~") < stamp(self._now)[:10]
        others = precedence.related(self._c, fact, self._registry, same_value=True)
        known = next(
            (old for old in others if conflicts.is_repeat(fact, old, self._registry)), None
        )
        if known and over and self._may_change(known, passage_id):
            fact = known  # "Orla used to live in Tarn" ends "Orla lives in Tarn"
            stated, today = facts.supports(self._c, known.id, 1)[0], stamp(self._now)[:10]
            ending = Verdict(
                stated.passage_id, *stated.stretch, passage_id, "replaced", 1.0, until or today
            )
            verdicts.record(self._c, ending, self._now)
            self.replaced.append(known.id)
            support = (*support[:5], "former", *support[6:])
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
            verdicts.follow(self._c, [passage_id], self._now)
            return fact
        outcome = precedence.settle(self._c, fact, cue, self._registry, self._now)
        self.replaced += outcome.replaced
        self.kept += outcome.kept
        self.notes += outcome.notes
        return fact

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
