"""Account for every word of a question with one fact, and find the value that it asks for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from hillock.answer.facts import roles
from hillock.answer.facts.frames import CORE, role_of, same_role
from hillock.answer.facts.roles import Spot
from hillock.answer.linking import Naming
from hillock.answer.question import ANCHOR, Asked
from hillock.english import lexicon, names
from hillock.english.names import MEASURES, USER
from hillock.english.text import stem, terms, words
from hillock.store.entities import Entity
from hillock.store.facts import Row


class Slot(NamedTuple):
    role: str
    entity: Entity
    side: str  # "subject", "object" or "qualifier"
    marker: str = ""


@dataclass
class Cover:
    """How far one fact accounts for a question."""

    open: list[Slot]  # the slots that the question does not name
    filled: list[Slot]
    left: set[int]  # the question's words that nothing accounts for
    held: set[str] = field(default_factory=set)  # the roles that the fact fills
    reversed: bool = False  # the question gives some name another role


@lru_cache(maxsize=8192)
def stems_of(name: str) -> frozenset[str]:
    return frozenset(map(stem, words(name)))


def slots(fact: Row, spot: Spot) -> list[Slot]:
    frame = spot.frame
    found = [Slot(frame.subject, fact.subject, "subject")]
    if fact.object:
        found.append(Slot(frame.object, fact.object, "object"))
    return found + [Slot(role_of(m), entity, "qualifier", m) for m, entity in fact.qualifiers]


def cover(asked: Asked, spot: Spot, fact: Row, anchor: Slot, others: Iterable[Naming]) -> Cover:
    """`others` are the question's other names, by their places in `asked.words`."""
    every = slots(fact, spot)
    found = Cover([], [anchor], set(asked.content) - set(spot.words), {slot.role for slot in every})
    found.left -= _said(asked, found.left, stems_of(f"{anchor.entity.name} {anchor.entity.role}"))
    named = {
        entity.id: link for link in others for entity in link.entities if len(link.entities) == 1
    }
    for slot in every:
        if slot == anchor:
            continue
        span = _naming(asked, found.left, slot.entity, named)
        if span is None:
            found.open.append(slot)
            continue
        found.filled.append(slot)
        found.left -= set(span) | _said(asked, found.left, stems_of(slot.entity.name))
        if slot.entity.proper and slot.entity.kind not in MEASURES and spot.words:
            possible = roles.roles(asked, spot, span, found.held)
            misplaced = not any(same_role(role, slot.role) for role in possible)
            found.reversed |= misplaced and (slot.role in (*CORE, "to", "from"))
    found.left -= {at for at in found.left if _is_idle(asked, at, spot, found)}
    return found


def _said(asked: Asked, among: set[int], stems: frozenset[str]) -> set[int]:
    return {at for at in among if asked.words[at].stem in stems}


def _naming(asked: Asked, left: set[int], entity: Entity, named: dict[int, Naming]) -> range | None:
    """The words with which the question names an entity, if it does."""
    free = left - set(asked.typed)
    link = named.get(entity.id)
    if link and free.intersection(link.span) and (link.whole or entity.kind not in MEASURES):
        return link.span
    if entity.name == USER:
        return None
    if entity.kind in MEASURES:
        wanted = {term for term in terms(entity.name) if names.is_number(term)} or set(
            terms(entity.name)
        )
        found = _said(asked, free, frozenset(wanted))
    else:
        wanted = set(terms(entity.name)) if entity.proper else {stem(names.head(entity.name))}
        found = _said(asked, free, frozenset(wanted))
        if {asked.words[at].stem for at in found} != wanted:
            return None
    return range(min(found), max(found) + 1) if found else None


def _is_idle(asked: Asked, at: int, spot: Spot, found: Cover) -> bool:
    """Whether a word only names the relation again, or says what one of its sides is."""
    word, frame, anchor = asked.words[at], spot.frame, found.filled[0]
    if word.capital:
        return word.low in lexicon.words("title") and words(anchor.entity.name)[
            0
        ] not in lexicon.words("title")
    around = [w.low for w in asked.words[max(0, at - 1) : at + 2]]
    if word.low in ("my", "our"):
        return _is_own(asked, at, spot, found)
    if word.stem in lexicon.stems("sortal"):
        return around[-1] == "of" or at not in asked.typed or word.low == "one"
    if word.low in found.held:
        return True
    if spot.words and word.stem in lexicon.stems("support"):
        if around[-1] == "to" and word.stem == "use":
            return False
        if word.stem in ("act", "serv"):
            return around[-1] == "as"
        return word.low not in ("first", "originally") or not spot.nominal
    if spot.nominal and word.stem in lexicon.stems("naming"):
        return True
    if around[-1] == ANCHOR.low and word.stem in lexicon.stems("work") and anchor.entity.proper:
        return True  # "the novel Emma"
    if any(
        word.stem in frame.nouns(slot.side) for slot in found.filled if slot.side != "qualifier"
    ):
        return at not in asked.typed or (spot.nominal and spot.words[0] in asked.typed)
    if word.stem in frame.relation.words:
        # In "my manager's boss" the second noun is another hop, not a repeat.
        nouns = {wording.head[-1] for wording, _ in frame.relation.says if wording.noun}
        return not (
            word.stem in nouns and ("'s" in around or around[-1] == "of" or around[0] == "my")
        )
    if word.among("preposition") or not anchor.entity.proper or "'s" in around:
        return False
    if word.stem in lexicon.stems("work"):
        described = at not in asked.typed or (spot.nominal and spot.words[0] in asked.typed)
        return described and anchor.side == "subject"
    return around[-1] == ANCHOR.low and names.noun_kind(word.low) in ("person", "place", "group")


def _is_own(asked: Asked, at: int, spot: Spot, found: Cover) -> bool:
    """Whether "my" can be passed over: "my rent" is the rent, but not Ada's rent."""
    end = at + 1
    while end < len(asked.words) and (end in asked.content or asked.words[end] is ANCHOR):
        end += 1
    if (
        spot.nominal
        and at < spot.words[0] < end
        and names.noun_kind(asked.words[end - 1].low) not in MEASURES
    ):
        return spot.frame.wording.noun and not found.filled[0].entity.proper
    things = (slot.entity.name for slot in found.filled if not slot.entity.proper)
    return all(names.key(name).count(" ") < end - at - 1 for name in things)
