"""Choose the slot of a fact that answers a question, and check that it is of the kind asked for."""

from __future__ import annotations

from typing import NamedTuple

from hillock.answer.facts import roles
from hillock.answer.facts.coverage import Cover, Slot, stems_of
from hillock.answer.facts.frames import role_of, same_role, spoken
from hillock.answer.facts.roles import Spot
from hillock.answer.question import Asked
from hillock.english import dates, lexicon, names
from hillock.english.names import MEASURES, USER, Kind
from hillock.english.sentence import addressed
from hillock.english.text import stem
from hillock.english.wording import AGENT, PATIENT, parse
from hillock.store.facts import Row
from hillock.vsa.meaning import meaning

_OF_THAT_KIND = 0.2  # "instrument" and "bassoon" are above this; "sport" and "bassoon" are not


class Filler(NamedTuple):
    text: str
    slot: Slot
    sure: bool  # known to be of the kind asked for
    used: frozenset[int]  # the question's words that it accounts for


def value(asked: Asked, spot: Spot, fact: Row, found: Cover) -> Filler | None:
    typed = [at for at in asked.typed if at in found.left and not _after_verb(asked, at, spot)]
    # A noun such as "date" says what is wanted wherever it stands: "what is the renewal date".
    loose = [
        at
        for at in sorted(found.left)
        if asked.form in ("what", "terse", "where", "when") and at not in typed
        if not asked.words[at].capital
        if not (at and asked.words[at - 1].low in ("this", "last", "next", "a", "per", "each"))
        if names.noun_kind(asked.words[at].low) in ("date", "amount", "place")
    ]
    kind = (
        asked.kind_named((*typed[::-1], *loose)) if asked.form in ("what", "terse") else asked.kind
    )
    if asked.form == "how":
        kind = "amount" if asked.typed else ""
    slot = _slot(asked, spot, found, kind, {asked.words[at].low for at in (*typed, *loose)})
    if slot is None or (asked.form in ("how", "why") and not kind):
        return None
    text = _with_place(slot, found) if kind == "place" else _with_end(slot, found)
    own = stems_of(f"{text} {slot.entity.role}")
    used = {at for at in found.left if asked.words[at].stem in own}
    if used and own <= {word.stem for word in asked.words} | lexicon.words("function"):
        return None  # it would only repeat the question
    checks = [_is_a(asked, at, spot, slot, fact) for at in (*typed, *loose) if at not in used]
    if (
        typed
        and loose
        and not names.noun_kind(asked.words[typed[-1]].low)
        and typed[-1] not in used
    ):
        return None  # two different things are asked for
    # Only the last noun names a kind. A word before it narrows the kind, and needs support.
    checks += [False for at in typed[:-1] if at not in used and asked.words[at + 1].low != "of"]
    if slot.side != "qualifier" and not spot.nominal and not typed:
        used |= {at for at in found.left if asked.words[at].stem in spot.frame.nouns(slot.side)}
    if any(check is None for check in checks):
        return None
    used |= {
        at
        for at in found.left
        if any(
            s.entity.kind == names.noun_kind(asked.words[at].low) in MEASURES for s in found.open
        )
    }
    human = (
        asked.form != "who"
        or slot.entity.proper
        or slot.role == AGENT
        or slot.entity.kind in ("person", "group", "")
    )
    return Filler(text, slot, all(checks) and human, frozenset((*used, *typed, *loose)))


def _after_verb(asked: Asked, at: int, spot: Spot) -> bool:
    """Whether a word follows the verb, as "figs" does in "what grows figs"."""
    return not spot.nominal and any(head in asked.typed and head < at for head in spot.words)


def _slot(asked: Asked, spot: Spot, found: Cover, kind: Kind, nouns: set[str]) -> Slot | None:
    free = found.open
    if kind == "date":
        timed = [s for s in free if s.entity.kind == "date" and _fits_time(s, asked, nouns)]
        return next(iter(timed), None)
    counting = asked.form == "many" and not any(s.entity.kind == "amount" for s in free)
    if kind == "amount" and not counting:
        return next((s for s in free if s.entity.kind == "amount"), None)
    if kind in ("person", "place", "group") or counting:
        free = [
            s
            for s in free
            if s.entity.kind != "date" and (s.entity.proper or s.entity.kind != "amount")
        ]
    if asked.form == "who":
        free = [s for s in free if s.entity.kind != "place" or s.role == AGENT]
        free = [s for s in free if not spot.frame.nouns(s.side) & lexicon.stems("work")]
    marker = role_of(asked.marker)
    if (
        len(found.filled) == 1
        and not spot.nominal
        and roles.is_settled_by_kind(asked, spot.frame, found.filled[0].side)
    ):
        return next((s for s in free if s.side != "qualifier"), None)
    if spot.nominal:
        wanted = [AGENT, PATIENT, "to"] if found.filled[0].role != AGENT else [PATIENT, "to"]
        if not spot.frame.wording.noun and kind == "place":
            wanted = ["in", "at"]
    elif marker and not (marker in lexicon.words("locative") and asked.form == "where"):
        if asked.form == "who":  # "who did it act on" is not asking for a place "at"
            return next((s for s in free if s.role == marker), None)
        wanted = [marker]
    elif asked.form == "where":
        wanted = [*lexicon.words("locative"), "to"]
    else:
        wanted = [PATIENT, "as"] if roles.is_passive(asked, spot) else [AGENT, PATIENT, "as"]
        wanted += ["to"] * (asked.form == "who") + ["in"] * (kind == "place")
        if not spot.words:
            wanted = wanted[:2] + ["in"] * (kind == "place")
    if asked.form == "where":
        placed = spot.frame.relation.kinds[1] == "place"
        free = [
            s
            for s in free
            if s.entity.kind != "person"
            and (not spot.nominal or placed or s.entity.kind == "place")
        ]
        return next((s for s in free if any(same_role(role, s.role) for role in wanted)), None)
    return next((s for role in wanted for s in free if same_role(role, s.role)), None)


def _fits_time(slot: Slot, asked: Asked, nouns: set[str]) -> bool:
    text = slot.entity.name
    if slot.role in ("until", "since", "before", "after", "by") and not asked.has(slot.role):
        return False
    if "time" in nouns:
        return bool(dates.CLOCK.search(text))
    if nouns & {"year", "years"}:
        return bool(dates.YEAR.search(text))
    return not ("day" in nouns and dates.YEAR.fullmatch(text))


def _with_end(slot: Slot, found: Cover) -> str:
    """A value, with the other end where it starts a range: "9:00 to 17:00"."""
    text = addressed(slot.entity.name)
    for end in found.open[found.open.index(slot) + 1 :][:1]:
        if end.marker in ("to", "until") and end.entity.kind == slot.entity.kind in MEASURES:
            return f"{text} {end.marker} {end.entity.name}"
    return text


def _with_place(slot: Slot, found: Cover) -> str:
    """A place, with the phrases that go on to say where that is: "the shed behind the tins"."""
    parts = [addressed(slot.entity.name)]
    for later in found.open[found.open.index(slot) + 1 :]:
        if later.marker in lexicon.words("locative") and later.entity.kind not in MEASURES:
            parts.append(f"{later.marker} {addressed(later.entity.name)}")
    exact = slot.role in lexicon.words("locative") - {"in", "at", "on", "into"}
    return " ".join([slot.role] * exact + parts)


def _is_a(asked: Asked, at: int, spot: Spot, slot: Slot, fact: Row) -> bool | None:
    """Whether a value is known to be what a noun says (True), may be (False), or is not (None)."""
    word, entity, frame = asked.words[at], slot.entity, spot.frame
    if word.capital or names.is_number(word.low) or word.low.endswith("ed"):
        return None
    if asked.form == "how":  # "how long" wants a duration, and "how tall" its own relation
        return (
            word.low == "long" and bool(stems_of(entity.name) & lexicon.stems("duration"))
        ) or None
    if word.stem in spoken(fact.predicate.name):
        return True
    sides = [frame.nouns(side) for side in ("subject", "object")]
    if slot.side != "qualifier" and word.stem in frame.nouns(slot.side):
        return True
    if any(word.stem in nouns for nouns in sides):
        return None  # it names the other side
    kind, classifier = names.noun_kind(word.low), frame.wording.classifier or _classifier(fact)
    if kind in MEASURES:
        return entity.kind == kind or None
    if entity.kind in MEASURES:
        return None
    if kind == "place":
        return _is_place(word.stem, slot, classifier)
    if word.stem in lexicon.stems("classifier") and frame.relation.values:
        return None  # a religion or a genre would have come under its own relation
    if spot.nominal and frame.wording.noun and not kind:
        return False  # "what make is my car" asks about the value, not for it
    if classifier or entity.name == USER:
        return None if classifier else kind == "person"
    if entity.proper:
        return None if {kind, entity.kind} == {"person", "place"} else True
    return meaning(word.low, names.head(entity.name)) >= _OF_THAT_KIND


def _classifier(fact: Row) -> str:
    return parse(fact.predicate.name).classifier


def _is_place(noun: str, slot: Slot, classifier: str) -> bool | None:
    key = names.key(slot.entity.name)
    level = next(
        (name for name in ("continent", "country") if key in lexicon.phrases(name)), classifier
    )
    if noun in (stem("place"), stem("location"), stem("area")):
        return True
    if noun in (stem("country"), stem("nation"), stem("continent")):
        wanted = "continent" if noun == stem("continent") else "country"
        return level == wanted or key in lexicon.phrases(wanted) or None
    if level in ("country", "continent"):
        return None
    return (
        noun in (stem("city"), stem("town"), stem("village"), stem("address"))
        and slot.entity.proper
    )
