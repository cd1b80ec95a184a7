"""A question in the form that the readers of documents take."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from hillock.answer import question
from hillock.answer.linking import Link
from hillock.answer.question import Asked, Token
from hillock.english import lexicon

# "reason" is a section if one will do, and else a value. "either" is the other way round, and so
# is "keywords", for which any section will do.
Wants = Literal["value", "section", "keywords", "reason", "either", "yes or no"]

_KEYWORDS = 4  # more words than this, with no question word, are a question with its end left off


@dataclass(frozen=True, slots=True)
class Query:
    text: str  # without padding, with typos mended and pronouns resolved; case as asked
    wants: Wants = "value"
    kind: str = ""  # of the answer: "person", "place", "date", "amount", or "" for any
    names: tuple[str, ...] = ()  # the proper names in it that link to entities, as asked
    personal: bool = False  # it is about the asker's own case
    # The kinds of doubtful clause that may answer it, because it asks about just that.
    allows: frozenset[str] = frozenset()


def of(text: str, words: tuple[Token, ...], links: list[Link]) -> Query:
    asked = question.read(words)
    names = tuple(
        name
        for link in links
        if link.entities[0].is_named
        if not (name := text[words[link.start].start : words[link.end - 1].end]).islower()
    )
    sortal = any(words[at].among("sortal") for at in asked.typed)
    kind = "" if sortal or asked.kind == "group" else asked.kind
    personal = any(  # "can I", "is our": a pronoun elsewhere may only be part of a title
        verb.among("be", "do", "have", "modal")
        and (after.among("first_person") or after.low == "you")
        for verb, after in pairwise(words)
    )
    return Query(text, _wants(asked, personal), kind, names, personal, _allowed(asked))


def _allowed(asked: Asked) -> frozenset[str]:
    def says(*lists: str) -> bool:
        return any(word.low in lexicon.words(*lists) for word in asked.words)

    def means(*lists: str) -> bool:
        return any(word.stem in lexicon.stems(*lists) for word in asked.words)

    past = asked.past or says("past")
    allowed = {
        "denied": says("negation", "joined_negation") or means("refusing"),
        "hedged": means("hedge", "unsure"),
        "quoted": not says("first_person"),  # its "I" is not the asker's
        "possible": says("modal") or not past,  # a rule answers anything but "did it happen?"
        "former": past,
    }
    return frozenset(doubt for doubt in allowed if allowed[doubt])


def _wants(asked: Asked, personal: bool) -> Wants:
    """A question about the past asks for a fact. One about the asker's own case may want a rule."""
    if asked.form == "whether":
        return "either" if asked.has("or") else "yes or no"
    if asked.form == "terse":
        return "keywords" if len(asked.content) <= _KEYWORDS else "value"
    if asked.form == "why":
        return "reason"
    if asked.form == "how" and not (asked.typed or asked.past):
        return "section" if personal or asked.has("to") else "either"
    return "either" if personal or (asked.form == "what" and not asked.past) else "value"
