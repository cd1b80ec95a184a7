"""Give a refusal its reason, and what is known nearby."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from hillock.answer import answering, profile
from hillock.answer.candidates import Found
from hillock.answer.checks import UNSUPPORTED
from hillock.answer.gate import Probe
from hillock.answer.linking import Link
from hillock.answer.matching import Matcher
from hillock.answer.question import Token
from hillock.english.names import USER
from hillock.english.sentence import addressed
from hillock.evidence import Refusal
from hillock.results import Candidate, Citation, Reason
from hillock.store import entities, facts, word_index

_NEARBY = 3
_CLOSE_RELEVANCE, _CLOSE_NOTE = -4.0, 0.4  # by the ranker, and by the gate
_CLOSE_CONFIDENCE = 0.5
_NEAR_MISS_CHARS = 240
_DOUBTS = {
    "hedged": "only reports, plans or supposes it",
    "possible": "says what may happen, not that it did",
    "may have been replaced": "may have been replaced by a later note",
    "denied": "denies it",
    "former": "says only what used to be so",
    "roles reversed": "has it the other way round, or says something else of it",
}


def ambiguous(text: str, words: tuple[Token, ...], link: Link) -> Refusal:
    name = text[words[link.start].start : words[link.end - 1].end]
    return Refusal("ambiguous", f'"{name}" could be {entities.choices(link.entities)}.')


def explained(
    weighed: tuple[Candidate, ...],
    near: tuple[Citation, ...],
    matcher: Matcher,
    text: str,
    words: tuple[Token, ...],
    links: list[Link],
    now: datetime,
) -> Refusal:
    """Why nothing passed, from what the readers proposed and what the facts showed."""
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
    known = word_index.known_words(matcher.c, [word.low for word in strange])
    unknown = " ".join(text[word.start : word.end] for word in strange if word.low not in known)
    unsupported = " ".join(dict.fromkeys(matcher.trace.unsupported))
    # "Ines Kowal" is not Ines with a constraint: an unknown word beside a name is part of it.
    whole = not any(
        word in strange for link in links for word in words[max(0, link.start - 1) : link.end + 1]
    )
    verdict = weighed[0].verdict if weighed else ""
    is_close = verdict == "too uncertain" and weighed[0].scores["confidence"] > _CLOSE_CONFIDENCE
    reason: Reason = "no such relation"
    if verdict == "superseded":
        detail = "What was stored about that has since been replaced or ended."
    elif unsupported and (whole or not unknown) and not is_close:
        reason, detail = "unsupported constraint", f'Nothing stored supports "{unsupported}".'
    elif unknown:
        reason, detail = "unknown entity", f'Nothing is stored about "{unknown}".'
    elif verdict.startswith(UNSUPPORTED):
        lacking = verdict.partition(": ")[2]
        reason, detail = "unsupported constraint", f'The closest text does not mention "{lacking}".'
    elif verdict in _DOUBTS:
        detail = f"The closest text {_DOUBTS[verdict]}."
    elif verdict == "too uncertain":
        detail = "Some stored text comes close, but I am not sure enough that it answers this."
    elif named and not near:
        detail = f"Nothing stored about {addressed(named[0].name)} says that."
    elif near or links or _names_anything(matcher, words):
        detail = "Some of those words are stored, but no text that has them answers this."
    else:
        reason, detail = "unknown entity", "The question names nothing that is stored."
    rows = profile.known(matcher, named[0], _NEARBY) if named else []
    return Refusal(
        reason=reason,
        detail=detail,
        entity_ids=tuple(entity.id for entity in named[:1] if entity.name != USER),
        nearby=tuple(facts.public(row, facts.supports(matcher.c, row.id), now) for row in rows),
        near_misses=near,
        candidates=answering.candidates(matcher.trace) + weighed,
    )


def nearest(probe: Probe, found: Sequence[Found]) -> tuple[Citation, ...]:
    """The closest sentences of some notes and sections, unless they no longer hold."""
    close = (
        one.narrowed(probe, _NEAR_MISS_CHARS)
        for one in found
        if (
            one.score.total >= _CLOSE_NOTE
            if one.section.is_note
            else one.relevance > _CLOSE_RELEVANCE
        )
    )
    current = (one for one in close if not one.layout.replaced)
    return tuple(one.citation for one in current)[:_NEARBY]


def _names_anything(matcher: Matcher, words: tuple[Token, ...]) -> bool:
    content = [word.low for word in words if not word.among("function", "first_person")]
    return bool(word_index.known_words(matcher.c, content))
