"""Give a refusal its reason, and what is known nearby."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from hillock.answer import answering, profile
from hillock.answer.linking import Link
from hillock.answer.matching import Matcher
from hillock.answer.question import Token
from hillock.english.names import USER
from hillock.english.sentence import addressed
from hillock.evidence import Refusal
from hillock.results import Reason
from hillock.store import entities, facts, search

_NEARBY = 3


def ambiguous(text: str, words: tuple[Token, ...], link: Link) -> Refusal:
    name = text[words[link.start].start : words[link.end - 1].end]
    return Refusal("ambiguous", f'"{name}" could be {entities.choices(link.entities)}.')


def explained(
    refusal: Refusal,
    matcher: Matcher,
    text: str,
    words: tuple[Token, ...],
    links: list[Link],
    now: datetime,
) -> Refusal:
    """The passage route's refusal, completed with what the facts showed."""
    for link in links:
        if (
            sum(entity.kind == "person" for entity in link.entities) > 1
            and words[link.start].capital
        ):
            return ambiguous(text, words, link)
    named = [link.entities[0] for link in links if len(link.entities) == 1]
    named = [entity for entity in named if entity.name != USER] or named
    linked = {at for link in links for at in link.span}
    strange = [word for at, word in enumerate(words) if word.capital and at not in linked]
    known = search.known_words(matcher.c, [word.low for word in strange])
    unknown = " ".join(text[word.start : word.end] for word in strange if word.low not in known)
    unsupported = " ".join(dict.fromkeys(matcher.trace.unsupported))
    # "Ines Kowal" is not Ines with a constraint: an unknown word beside a name is part of it.
    whole = not any(
        word in strange for link in links for word in words[max(0, link.start - 1) : link.end + 1]
    )
    reason: Reason
    if unsupported and (whole or not unknown):
        reason, detail = "unsupported constraint", f'Nothing stored supports "{unsupported}".'
    elif unknown:
        reason, detail = "unknown entity", f'Nothing is stored about "{unknown}".'
    elif refusal.reason == "unsupported constraint" or refusal.near_misses:
        reason, detail = refusal.reason, refusal.detail
    elif named:
        reason, detail = (
            "no such relation",
            f"Nothing stored about {addressed(named[0].name)} says that.",
        )
    else:
        reason, detail = "unknown entity", "The question names nothing that is stored."
    rows = profile.known(matcher, named[0], _NEARBY) if named else []
    return replace(
        refusal,
        reason=reason,
        detail=detail,
        entity_ids=tuple(entity.id for entity in named[:1] if entity.name != USER),
        nearby=tuple(facts.public(row, facts.supports(matcher.c, row.id), now) for row in rows),
        candidates=answering.candidates(matcher.trace) + refusal.candidates,
    )
