"""Restate a claim in the terms that the memory already uses for the same matter.

"The car insurance is now Greyfen" must meet "the car is insured with Pellmoor", or the old value
would go on being served.
"""

from __future__ import annotations

from dataclasses import replace
from sqlite3 import Connection

from hillock import conflicts
from hillock.english import lexicon, names
from hillock.english.names import MEASURES, USER
from hillock.english.registry import Registry
from hillock.english.text import stem, terms
from hillock.english.wording import PATIENT, parse
from hillock.extract.claims import Claim, Mention
from hillock.learn.identity import Identifier
from hillock.store import entities, facts
from hillock.store.entities import Entity

_LOOKED_AT = 200  # facts of one entity searched for the matter in hand


class Restater:
    def __init__(self, c: Connection, registry: Registry, who: Identifier, told: bool) -> None:
        self._c, self._registry, self._who, self._told = c, registry, who, told

    def restate(self, claim: Claim) -> Claim:
        if claim.is_entry:
            return claim
        for step in (self._owned, self._attribute, self._shortened, self._vague):
            claim = step(claim)
        return claim

    def _owned(self, claim: Claim) -> Claim:
        """Make "Ada's birthday is on ..." an attribute of Ada, and "my dentist" a name."""
        owner, noun = claim.subject.owner, claim.subject.attribute
        if owner is None:
            return claim
        wording = parse(claim.predicate)
        attribute = self._registry[self._registry.join(f"'s {noun}", _measure(claim))[0]]
        stated = self._registry.join(claim.predicate, _measure(claim))[0]
        if claim.object and (stated, attribute.kinds[1]) in (
            ("location", "place"),
            ("schedule", "date"),
        ):
            return replace(claim, subject=owner, predicate=f"'s {noun}")
        known = self._who.known(owner)
        holder = known and self._who.holder(known, noun)
        # "My dentist is Ada" says who it is; anything else is said of that person.
        if holder and (wording.head != ("be",) or wording.object in lexicon.words("locative")):
            return replace(claim, subject=_mention(holder, claim.subject))
        return claim

    def _attribute(self, claim: Claim) -> Claim:
        """Join "the rent is" with "my rent is", and "car insurance is" with "car is insured"."""
        if claim.subject.name == USER and claim.predicate.startswith("'s "):
            bare = Mention(claim.predicate[3:], "thing", False, claim.start, claim.start)
            known = self._who.known(bare)
            if known and facts.current(self._c, known.id, "subject", [parse("is").key]):
                return replace(claim, subject=bare, predicate="is")
        if claim.predicate.startswith("'s "):
            owner, noun = self._who.known(claim.subject), claim.predicate[3:]
            return self._as_known(claim, [(owner, noun)] if owner else [])
        if claim.predicate not in ("is", "are") or claim.subject.proper or claim.object is None:
            return claim
        parts = names.key(claim.subject.name).split()
        splits = [(" ".join(parts[:at]), " ".join(parts[at:])) for at in range(1, len(parts))]
        if self._told:
            splits.append((names.USER_KEY, " ".join(parts)))
        return self._as_known(
            claim, [(owner, noun) for key, noun in splits for owner in entities.spelt(self._c, key)]
        )

    def _as_known(self, claim: Claim, readings: list[tuple[Entity, str]]) -> Claim:
        for owner, noun in readings:
            relation = self._registry.join(f"'s {noun}", _measure(claim))[0]
            if relation in self._registry.relations and claim.predicate.startswith("'s "):
                break
            for fact in facts.about(self._c, owner.id, "subject", _LOOKED_AT):
                wording = parse(fact.predicate.name)
                alike = wording.head == tuple(terms(noun)) and (wording.noun or self._told)
                fits = fact.object and (fact.object.kind in MEASURES) == bool(_measure(claim))
                if fits and not wording.past and (alike or fact.predicate.relation == relation):
                    name = fact.predicate.name if alike else f"'s {noun}"
                    return replace(claim, subject=_mention(owner, claim.subject), predicate=name)
        return claim

    def _shortened(self, claim: Claim) -> Claim:
        """In a correction, "the permit" is the parking permit."""
        named = claim.subject.proper and (claim.subject.start > 0 or " " in claim.subject.name)
        if claim.cue not in ("corrects", "updates", "ends") or named:
            return claim
        entity = None if self._who.known(claim.subject) else self._who.described(claim.subject)
        return replace(claim, subject=_mention(entity, claim.subject)) if entity else claim

    def _vague(self, claim: Claim) -> Claim:
        """ "It is now £9" and "it moved to Vesk" update the one fact that has such a value."""
        wording = parse(claim.predicate)
        moved = wording.head == (stem("move"),)
        if claim.object is None or not (moved or wording.head == ("be",)):
            return claim
        if not (moved or claim.cue in ("corrects", "updates")) or claim.stance != "affirmed":
            return claim
        value = Entity(0, claim.object.name, claim.object.kind, False, "")
        slot = conflicts.slot("in" if moved else wording.object, value)
        subject = self._who.known(claim.subject)
        # "The power is now Brimco" and "I switched Brimco to Norvik", but not "Ada is Danish".
        described = " " in claim.subject.name and not claim.subject.proper
        changed = described or claim.words[1:2] not in (("is",), ("are",))
        named = slot == PATIENT and claim.object.proper and changed
        if subject is None or not (named or slot in ("date", "time", "amount", "place")):
            return claim
        if (slot == "place" and subject.kind == "person") or (
            named and subject.proper and subject.kind
        ):
            return claim
        wordings = {
            fact.predicate.name
            for fact in facts.about(self._c, subject.id, "subject", _LOOKED_AT)
            if fact.object and fact.stance == "affirmed"
            if (named and fact.object.proper)
            or conflicts.slot(parse(fact.predicate.name).object, fact.object) == slot
            if not parse(fact.predicate.name).past or fact.predicate.relation == "schedule"
            if slot != "place"
            or not subject.proper
            or fact.predicate.relation in ("base", "location")
        }
        if len(wordings) != 1:
            return claim
        predicate = wordings.pop()
        if self._registry.join(predicate, _measure(claim)) == self._registry.join(
            claim.predicate, _measure(claim)
        ):
            return claim
        return replace(claim, predicate=predicate, cue=claim.cue or "updates")


def _measure(claim: Claim) -> names.Kind:
    return claim.object.kind if claim.object and claim.object.kind in MEASURES else ""


def _mention(entity: Entity, place: Mention) -> Mention:
    return Mention(entity.name, entity.kind, entity.proper, place.start, place.end, entity.role)
