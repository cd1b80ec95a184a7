"""Decide a line of a conversation, which may go on from the last one, or ask two things."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from hillock.answer import authority, following, inquiry
from hillock.answer.calculating import topics
from hillock.conversation import Conversation
from hillock.english.text import share_words
from hillock.evidence import Evidence, Refusal
from hillock.operations import salience
from hillock.operations.forget.redaction import BLOCK

_UNKNOWN = "Not known."


class Decided(NamedTuple):
    verdict: Evidence | Refusal
    question: str  # as it was understood
    leans: bool  # on what was said before


def decide(where: inquiry.Scope, line: str, conversation: Conversation) -> Decided:
    """Each part of a line is read after the one before it, as if it had been typed alone."""
    first, *more = (_one(where, part, conversation) for part in following.parts(line))
    if not more:
        return first
    question = "? ".join(one.question for one in (first, *more))
    return Decided(_joined(question, [first, *more]) or first.verdict, question, first.leans)


def _one(where: inquiry.Scope, typed: str, conversation: Conversation) -> Decided:
    resolved = []

    def recent(pronoun: str) -> str | None:
        if entity := salience.recent(where.c, conversation, pronoun, asking=True):
            resolved.append(entity)
        return entity and entity.name

    whole = following.completed(typed, conversation.last_question)
    read = inquiry.read(where, whole or typed, recent)
    if isinstance(read, Refusal):
        return Decided(read, typed, False)
    found = Decided(_verdict(read), read.text, bool(whole or resolved))
    if resolved and following.has_own_noun(typed) and not _names(found.verdict, resolved[0].name):
        alone = inquiry.read(where, typed, lambda _: None)
        if not isinstance(alone, Refusal):  # the pronoun may stand for nothing that was said
            verdict = _verdict(alone)
            if isinstance(verdict, Evidence) or isinstance(found.verdict, Evidence):
                found = Decided(verdict, alone.text, False)
    salience.note_asked(where.c, conversation, found.question, found.verdict)
    return found


def _names(verdict: Evidence | Refusal, name: str) -> bool:
    return isinstance(verdict, Evidence) and any(
        share_words(name, f"{verdict.statement} {cited.heading} {cited.quote}")
        for cited in verdict.citations
    )


def _verdict(read: inquiry.Inquiry) -> Evidence | Refusal:
    """A reader may point at the place where a value was blacked out."""
    verdict = topics.made_whole(read, authority.decide(read))
    if isinstance(verdict, Evidence) and all(set(v.strip()) == {BLOCK} for v in verdict.values):
        return Refusal("no such relation", "What stood there was erased.")
    return verdict


def _joined(question: str, parts: list[Decided]) -> Evidence | None:
    """One answer with a line for each part, known or not. None if no part is known."""
    known = [one.verdict for one in parts if isinstance(one.verdict, Evidence)]
    if not known:
        return None
    lines = (
        f"{asked[0].upper()}{asked[1:]}? "
        + (verdict.statement if isinstance(verdict, Evidence) else _UNKNOWN)
        for verdict, asked, _ in parts
    )
    return replace(
        known[0],
        question=question,
        values=tuple(value for one in known for value in one.values),
        statement="\n".join(lines),
        citations=tuple(dict.fromkeys(cited for one in known for cited in one.citations)),
        route="passage" if known[0].route == "section" else known[0].route,
        confidence=min(one.confidence for one in known),
        notes=tuple(dict.fromkeys(note for one in known for note in one.notes)),
        candidates=tuple(weighed for one in known for weighed in one.candidates),
        verbatim=True,
    )
