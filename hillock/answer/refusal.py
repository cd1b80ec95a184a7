"""Give a refusal its reason, and what is known nearby."""

from __future__ import annotations

from hillock.answer.checks import NEAR_NAME, PART_OF_A_WHOLE, UNSUPPORTED
from hillock.answer.facts import profile, stating
from hillock.answer.facts.matching import Matcher
from hillock.answer.inquiry import Inquiry
from hillock.answer.linking import Naming
from hillock.english.names import USER
from hillock.english.text import terms
from hillock.evidence import Refusal
from hillock.results import Candidate, Citation, Reason
from hillock.store import entities, facts, word_index

CHAT = (
    "Tell me things to keep, or give me files with /ingest. "
    "Then ask, and I answer from those or say that I cannot."
)

_NEARBY = 3
_CLOSE_RELEVANCE, _CLOSE_NOTE = -4.0, 0.45  # by the ranker, and by the gate
_CLOSE_CONFIDENCE = 0.4
_NEAR_MISS_CHARS = 240
_DETAILS = {
    "superseded": "What was stored about that has since been replaced or ended.",
    "hedged": "The closest text only reports, plans or supposes it.",
    "in doubt": "The closest note is only hearsay, or a later one may have changed it.",
    "possible": "The closest text says what may happen, not that it did.",
    "denied": "The closest text denies it.",
    "former": "The closest text says only what used to be so.",
    "roles reversed": "The closest text has it the other way round.",
    PART_OF_A_WHOLE: "That must be worked out, and I found nothing sure to work it out from.",
    "too uncertain": "Some stored text comes close, but I am not sure enough that it answers this.",
}


def ambiguous(inquiry: Inquiry, link: Naming) -> Refusal:
    name = inquiry.text[inquiry.words[link.start].start : inquiry.words[link.end - 1].end]
    return Refusal("ambiguous", f'"{name}" could be {entities.choices(link.entities)}.')


def explained(inquiry: Inquiry, matcher: Matcher, weighed: tuple[Candidate, ...]) -> Refusal:
    """Why nothing passed, from what the readers proposed and what the facts showed."""
    for link in inquiry.links:
        if (
            sum(one.kind == "person" for one in link.entities) > 1
            and inquiry.words[link.start].capital
        ):
            return ambiguous(inquiry, link)
    if inquiry.wanted.operation == "chat" and not inquiry.links:
        return Refusal("not a question", CHAT)
    near = _nearest(inquiry)
    named = [link.entities[0] for link in inquiry.links if len(link.entities) == 1 and link.whole]
    named = [entity for entity in named if entity.name != USER]
    rows = profile.known(matcher, named[0], 4 * _NEARBY) if named else []
    asked = set(inquiry.probe.stems).difference(*(terms(one.name) for one in named[:1]))
    # A fact is on the subject if it is about whoever was named, or has another of the words.
    rows = [
        row
        for row in rows
        if (row.subject.is_named and row.subject.id == named[0].id)
        or asked.intersection(terms(row.text))
    ]
    rows.sort(key=lambda row: -len(asked.intersection(terms(row.text))))
    return Refusal(
        *_reason(inquiry, matcher, weighed, bool(near)),
        entity_ids=tuple(entity.id for entity in named[:1]),
        nearby=tuple(
            facts.public(row, facts.supports(inquiry.c, row.id), inquiry.now)
            for row in rows[:_NEARBY]
        ),
        near_misses=near,
        candidates=stating.candidates(matcher.trail) + weighed,
    )


def _reason(
    inquiry: Inquiry, matcher: Matcher, weighed: tuple[Candidate, ...], is_near: bool
) -> tuple[Reason, str]:
    verdicts = [one.verdict for one in weighed] or [""]
    if worked := next((one.verdict for one in weighed if one.verdict.endswith(".")), None):
        return "ambiguous" if " could be " in worked else "unsupported constraint", worked
    linked = {at for link in inquiry.links for at in link.span}
    strange = [word for at, word in enumerate(inquiry.words) if word.capital and at not in linked]
    known = word_index.known_words(inquiry.c, [word.low for word in strange])
    unknown = " ".join(
        inquiry.text[word.start : word.end] for word in strange if word.low not in known
    )
    if meant := next((v.partition(": ")[2] for v in verdicts if v.startswith(NEAR_NAME)), None):
        return (
            "unknown entity",
            f"The closest text is about someone or something else. Did you mean {meant}?",
        )
    if verdicts[0] == "superseded":
        return "no such relation", _DETAILS["superseded"]
    # "Ines Kowal" is not Ines with a constraint: an unknown word beside a name is part of it.
    is_whole = not any(
        word in strange
        for link in inquiry.links
        for word in inquiry.words[max(0, link.start - 1) : link.end + 1]
    )
    is_close = (
        verdicts[0] == "too uncertain" and weighed[0].scores["confidence"] > _CLOSE_CONFIDENCE
    )
    unsupported = " ".join(dict.fromkeys(matcher.trail.unsupported))
    if unsupported and (is_whole or not unknown) and not is_close:
        return "unsupported constraint", f'Nothing stored supports "{unsupported}".'
    if unknown:
        return "unknown entity", f'Nothing is stored about "{unknown}".'
    if verdicts[0].startswith(UNSUPPORTED) and is_near:
        return (
            "unsupported constraint",
            f'The closest text does not mention "{verdicts[0].partition(": ")[2]}".',
        )
    if verdicts[0] in _DETAILS and (is_near or verdicts[0] != "too uncertain"):
        return "no such relation", _DETAILS[verdicts[0]]
    content = [word.low for word in inquiry.words if not word.among("function", "first_person")]
    if is_near or inquiry.links or word_index.known_words(inquiry.c, content):
        return "no such relation", "Nothing stored answers that."
    return "unknown entity", "The question names nothing that is stored."


def _nearest(inquiry: Inquiry) -> tuple[Citation, ...]:
    """The closest sentences of notes and sections, unless they no longer hold."""
    notes = [one for one in inquiry.notes[:2] if one.score.total >= _CLOSE_NOTE]
    sections = [one for one in inquiry.sections[:2] if one.relevance > _CLOSE_RELEVANCE]
    close = (one.narrowed(inquiry.probe, _NEAR_MISS_CHARS) for one in (*notes, *sections))
    return tuple(one.citation for one in close if not one.layout.replaced)[:_NEARBY]
