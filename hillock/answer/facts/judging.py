"""Hold one fact against a question whose wording it shares."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from hillock.answer.facts import coverage, timing, values
from hillock.answer.facts.coverage import Cover, Slot, stems_of
from hillock.answer.facts.frames import spoken
from hillock.answer.facts.roles import Spot
from hillock.answer.inquiry import Inquiry
from hillock.answer.linking import Naming
from hillock.answer.question import Asked
from hillock.answer.spelling import near
from hillock.conflicts import is_past_state
from hillock.english import lexicon, names
from hillock.english.sentence import addressed, owned
from hillock.english.text import words
from hillock.english.wording import parse
from hillock.store import facts
from hillock.store.entities import Entity
from hillock.store.facts import Row, Support
from hillock.store.predicates import Predicate

SURE = 0.8  # an extractor's confidence below this needs the reader to agree


@dataclass(frozen=True, slots=True)
class Fit:
    fact: Row
    supports: list[Support]
    value: str
    entity: Entity | None  # the value's; None for "yes" and "no"
    anchor: Entity
    sure: bool
    tier: tuple[int, ...]  # lower is a closer wording
    earlier: tuple[Fit, ...] = ()  # the links of a chain that led to `anchor`
    counted: bool = False


class Scores(NamedTuple):
    entity: float  # 1 if the named entity has the role that the question gives it
    relation: float  # the gate's score
    rest: float = 0.0  # 1 once a fact accounts for the other words, and has the value asked for

    @property
    def total(self) -> float:
        return sum(self) / len(self)


@dataclass
class Trail:
    """What the gate met on the way, for a refusal's reason, for /why and for the vetoes."""

    weighed: dict[str, tuple[Scores, str]] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)
    reversed: list[tuple[Entity, str, Predicate]] = field(default_factory=list)
    cut: bool = False


class Fitter:
    """Fits facts to questions as of one day, and keeps a trail of what it met."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.c, self.registry, self._source_ids = inquiry.c, inquiry.registry, inquiry.source_ids
        self._today, self._as_of = inquiry.today, inquiry.as_of
        self.trail = Trail()

    def supports(self, fact: Row) -> list[Support]:
        """The passages that state a fact, among the sources that are asked."""
        found = facts.supports(self.c, fact.id)
        return [s for s in found if self._source_ids is None or s.source_id in self._source_ids]

    def stands(self, fact: Row) -> bool:
        """Whether a fact is affirmed, and holds on the day that is asked about."""
        if fact.stance != "affirmed" or parse(fact.predicate.name).mood == "will":
            return False
        if self._source_ids is not None and not self.supports(fact):
            return False
        if self._as_of and not timing.is_timeless(fact, self.registry[fact.predicate.relation]):
            day = (self._as_of, self._as_of)
            return timing.held_in(fact, facts.supports(self.c, fact.id), day, self._today)
        return timing.is_current(fact, self._today)

    def stated(self, fact: Row, value: Entity, anchor: Entity) -> Fit:
        """A fact as a match, where no wording had to be checked."""
        supports = self.supports(fact)
        sure = max(support.confidence for support in supports) >= SURE
        return Fit(fact, supports, addressed(value.name), value, anchor, sure, ())

    def match(
        self,
        asked: Asked,
        spot: Spot,
        fact: Row,
        anchor: Slot,
        others: list[Naming],
        time: timing.Time | None,
        sure: bool,
    ) -> Fit | None:
        if fact.stance == "hedged" or not _same_mood(asked, fact):
            return None
        noun = names.head(fact.object.name) if spot.frame.needs and fact.object else ""
        if spot.frame.needs and not (
            noun in lexicon.words(spot.frame.needs) or noun.endswith("ist")
        ):
            return None
        found = coverage.cover(asked, spot, fact, anchor, others)
        if found.reversed:
            self.trail.reversed.append((anchor.entity, anchor.side, fact.predicate))
            return None
        value = None
        if asked.form != "whether":
            value = values.value(asked, spot, fact, found)
            if value is None or (fact.stance == "denied") != asked.negated:
                return None
            found.left -= value.used
        if not (supports := self.supports(fact)):
            return None
        dated = time is not None and bool(time.words & found.left)
        left = _unexplained(asked, found.left - (time.words if time else set()), fact, supports)
        if left or not self._holds(asked, fact, supports, time if dated else None):
            if spot.words or not left:
                self.trail.unsupported += [
                    asked.words[at].low for at in sorted(left or (found.left if dated else ()))
                ]
            return None
        sure = (
            sure and max(s.confidence for s in supports) >= SURE and (value is None or value.sure)
        )
        tier = (int(spot.frame.loose), spot.unasked, -len(spot.words))
        if value:
            counted = asked.form == "many" and value.slot.entity.kind != "amount"
            sure = sure and not (
                counted and supports[0].extractor == "parser" and supports[0].kind == "file"
            )
            match = Fit(
                fact,
                supports,
                value.text,
                value.slot.entity,
                anchor.entity,
                sure,
                tier,
                counted=counted,
            )
        elif polar := self._yes_or_no(fact, supports, found, sure, tier, dated):
            match = polar
        else:
            return None
        label = label_of(anchor.entity, anchor.side, fact.predicate)
        self.trail.weighed[label] = self.trail.weighed[label][0]._replace(rest=1.0), "passed"
        return match

    def _holds(
        self, asked: Asked, fact: Row, supports: list[Support], time: timing.Time | None
    ) -> bool:
        relation = self.registry[fact.predicate.relation]
        timeless = timing.is_timeless(fact, relation)
        if time and time.period:
            return not timeless and timing.held_in(fact, supports, time.period, self._today)
        if time:
            over = fact.held_until is not None and not timing.is_current(fact, self._today)
            return over or (fact.retired_at is None and is_past_state(fact, self.registry))
        if self._as_of and not timeless:
            return timing.held_in(fact, supports, (self._as_of, self._as_of), self._today)
        if is_past_state(fact, self.registry) or supports[0].cue == "former":
            return (
                asked.past
                and (fact.retired_at is None or fact.held_until is not None)
                and fact.retired_by is None
            )
        if timing.is_current(fact, self._today):
            return True
        return asked.form == "whether" and fact.retired_by is not None and not asked.past

    def _yes_or_no(
        self,
        fact: Row,
        supports: list[Support],
        found: Cover,
        sure: bool,
        tier: tuple[int, ...],
        dated: bool,
    ) -> Fit | None:
        anchor = found.filled[0].entity
        # A value left unasked is fine in "Is it insured?", but "Is it?" asks nothing.
        unasked = [slot for slot in found.open if slot.side != "qualifier"]
        if unasked and (
            fact.stance == "denied" or parse(fact.predicate.name).head in (("be",), ("have",))
        ):
            return None
        if fact.stance == "denied" and any(
            slot.marker not in ("since", "from") for slot in found.open
        ):
            return None
        if dated or self._as_of or fact.retired_by is None or timing.is_current(fact, self._today):
            return Fit(
                fact, supports, "no" if fact.stance == "denied" else "yes", None, anchor, sure, tier
            )
        # It was corrected, which is a stated retraction. The correction is the evidence.
        successor = facts.rows(self.c, [fact.retired_by])[0]
        if unasked or fact.stance == "denied" or successor.retired_at is not None:
            return None
        return Fit(
            successor, facts.supports(self.c, successor.id), "no", None, anchor, sure, (*tier, 1)
        )


def label_of(entity: Entity, side: str, predicate: Predicate) -> str:
    wording = predicate.label or predicate.name
    name = addressed(entity.name)
    if side != "subject":
        return f"… {wording} {name}"
    return (
        f"{owned(entity.name, wording)} …" if wording.startswith("'s ") else f"{name} {wording} …"
    )


def _same_mood(asked: Asked, fact: Row) -> bool:
    """What will or may be answers only a question about what will or may be."""
    mood = parse(fact.predicate.name).mood
    dated = any(e and e.kind == "date" for e in (fact.object, *(e for _, e in fact.qualifiers)))
    if mood == "will":
        progressive = (
            asked.has(*lexicon.words("be"))
            and not asked.past
            and any(w.low.endswith("ing") for w in asked.words)
        )
        return asked.mood == "will" or progressive or (asked.kind == "date" and not asked.past)
    return asked.mood == "can" if mood else asked.mood != "will" or dated


def _unexplained(asked: Asked, left: set[int], fact: Row, supports: list[Support]) -> set[int]:
    """The words that not even the fact's headings, or a slip in its own spelling, account for."""
    if not left:
        return left
    context = (spoken(fact.predicate.name) - set(parse(fact.predicate.name).head)).union(
        *(stems_of(s.heading) for s in supports)
    )
    own = words(fact.predicate.name)
    return {
        at
        for at in left
        if asked.words[at].stem not in context
        and not (
            len(low := asked.words[at].low) > 6
            and any(sorted(w) == sorted(low) and w in near(low) for w in own)
        )
    }
