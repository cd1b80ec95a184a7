"""What is known about an entity: for "tell me about X", and to show beside a refusal."""

from __future__ import annotations

from dataclasses import replace

from hillock.answer.facts.judging import Fit
from hillock.answer.facts.matching import Matcher
from hillock.answer.linking import Naming
from hillock.answer.question import Token
from hillock.english.sentence import owned
from hillock.english.wording import parse
from hillock.store import facts
from hillock.store.entities import Entity
from hillock.store.facts import Row

_READ = 60
_ASKING = {
    "about",
    "describe",
    "know",
    "remember",
    "everything",
    "anything",
    "tell",
    "me",
    "i",
    "told",
}


def wanted(words: tuple[Token, ...], link: Naming) -> str:
    """ "all" for "tell me about X", "identity" for "who is X" or a bare name, or else nothing."""
    rest = [
        w
        for at, w in enumerate(words)
        if at not in link.span and not w.among("determiner", "filler")
    ]
    lows = [word.low for word in rest if word.low not in ("my", "our")]
    if (
        {"about", "describe"} & set(lows)
        and lows[-1] in ("about", "describe")
        and link.end == len(words)
    ):
        return (
            "all"
            if all(
                word.low in _ASKING or word.among("function") or word.low == "my" for word in rest
            )
            else ""
        )
    asks = (
        len(lows) == 2
        and lows[0] in ("who", "what")
        and lows[1] in ("is", "was", "are", "were", "am")
    )
    return "identity" if (asks or not lows) and link.entities[0].proper else ""


def known(matcher: Matcher, entity: Entity, limit: int) -> list[Row]:
    """An entity's current facts: what it is first, then the strongest."""
    c = matcher.c
    ids = [
        id_
        for place in ("subject", "object", "qualifier")
        for id_ in facts.ids_in(c, entity.id, place, _READ)
    ]
    current = [row for row in facts.rows(c, dict.fromkeys(ids)) if matcher.stands(row)]
    current.sort(key=lambda row: row.confirmed_at, reverse=True)
    return sorted(current, key=lambda row: (not identifies(row, entity), row.subject != entity))[
        :limit
    ]


def identifies(fact: Row, entity: Entity) -> bool:
    wording = parse(fact.predicate.name)
    if wording.noun:
        return (fact.object if fact.predicate.name.startswith("'s") else fact.subject) == entity
    return fact.predicate.name in ("is", "was", "are", "were", "am") and fact.object is not None


def matches(matcher: Matcher, entity: Entity) -> list[Fit]:
    found = []
    for fact in known(matcher, entity, 8):
        other = (fact.object if fact.subject == entity else fact.subject) or entity
        match = matcher.stated(fact, other, entity)
        if not identifies(fact, entity):  # its value alone would not say who anyone is
            match = replace(match, value=fact.text.removesuffix("."))
        elif fact.predicate.name.startswith("'s"):
            match = replace(match, value=owned(other.name, fact.predicate.name))
        found.append(match)
    return found
