"""Choose all that a model is told of an answer, which is also all that it may say.

A note is never passed on whole: beside the value it can hold a clause that has since been
corrected, or an instruction aimed at the model.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from hillock.english import dates, lexicon
from hillock.english.text import stem, words
from hillock.english.wording import is_past
from hillock.evidence import Evidence

MAX_QUESTION_WORDS, MAX_BYTES = 24, 300
_MAX_VALUE_WORDS = 12  # a longer one is a sentence already
_MAX_DETAILS, _MAX_DETAIL_WORDS = 3, 4
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_TWO_WORD_BOUNDS = "at least|at most|less than|more than|next to|up to|close to"
_NO_BOUNDS = {"to", "from", "for", "with", "of", "as", "into", "through", "up", "only", "most"}
# With any of these in a sentence, a phrase that is cut from it may not be true by itself.
_UNSAFE = (
    *("negation", "joined_negation", "doubt", "unsure", "hedge", "conditional", "temporal"),
    *("earlier", "changing", "retracting", "refusing", "ending", "ceasing", "first_person"),
)


@dataclass(frozen=True, slots=True)
class Brief:
    question: str
    value: str
    lead: str = ""  # the words that place or bound it where it is stored: "under", "at least"
    details: tuple[str, ...] = ()  # phrases of its note that may follow it
    link: str = ""  # a word before it there that sets no bound: "to", "with"
    statement: str = ""  # a fact's plain wording
    is_own: bool = False  # the user speaks of themselves, so "the" may become "your"

    @property
    def is_polar(self) -> bool:
        return self.value in ("yes", "no")


def brief(evidence: Evidence, note: str = "") -> Brief | None:
    """None if the answer must stay exact. `note` is the cited one, if it may be added from."""
    question, (value, *more) = " ".join(evidence.question.split()), evidence.values
    if (
        more
        or evidence.verbatim
        or evidence.route in ("section", "computed")
        or any(fact.stance == "hedged" for fact in evidence.facts)
        or not value.isprintable()
        or not 0 < len(value.split()) <= _MAX_VALUE_WORDS
        or len(words(question)) > MAX_QUESTION_WORDS
        or any(len(text.encode(errors="replace")) > MAX_BYTES for text in (question, value))
        or _is_personal(value)  # "my" can be neither kept nor changed, as it may be a password's
    ):
        return None
    quote = " ".join(evidence.citations[0].quote.split())
    found = re.search(rf"(?<!\w){re.escape(value)}(?!\w)", quote)
    before = quote[: found.start()] if found else ""
    bounds = "|".join(lexicon.words("preposition", "approximator"))
    lead = re.search(rf"\b({_TWO_WORD_BOUNDS}|{bounds}) (?:(?:the|an?|my|our) )?$", before, re.I)
    word = lead[1].lower() if lead else ""
    return Brief(
        question,
        value,
        word * (word not in _NO_BOUNDS),
        () if value in ("yes", "no") else _details(note, question, value),
        word * (word in _NO_BOUNDS),
        evidence.statement if evidence.facts else "",
        _is_personal(question) or (bool(evidence.citations[0].told) and _is_personal(quote)),
    )


def _is_personal(text: str) -> bool:
    return any(word in lexicon.words("first_person") for word in re.findall(r"\w+", text.lower()))


def _details(note: str, question: str, value: str) -> tuple[str, ...]:
    """The rest of the value's sentence, if all of that rest only says more of the same thing."""
    sentence = next((one for one in _SENTENCE_END.split(note) if one.count(value) == 1), "")
    known = {*map(stem, words(question)), "the", "be", "i", "my", "our", "'s"}
    prepositions = [word for word in words(sentence) if word in lexicon.words("preposition")]
    if len(prepositions) > len(set(prepositions)) or dates.RELATIVE.search(sentence):
        return ()  # two things are spoken of, or a day that has moved on
    phrases: list[list[str]] = []
    for piece in re.split(rf"{re.escape(value)}|, ", sentence.rstrip(".")):
        is_open = False
        for word in piece.split():
            opens = word.lower() in lexicon.words("preposition")
            if opens or (not is_open and not known.issuperset(map(stem, words(word)))):
                phrases.append([])
                is_open = True
            if is_open:
                phrases[-1].append(word)
    known |= set(prepositions) | {"a", "an"}
    found = [one for one in phrases if not known.issuperset(map(stem, words(" ".join(one))))]
    if len(found) > _MAX_DETAILS or not all(map(_is_detail, found)):
        return ()
    return tuple(" ".join([one[0].lower(), *one[1:]]) for one in found)


def _is_detail(phrase: list[str]) -> bool:
    """Such as "with Aviva", "a month" or "renewed": it has no subject, and gives no order."""
    first, rest = phrase[0].lower(), words(" ".join(phrase[1:]))
    opens = (
        first in lexicon.words("preposition") - {"to", "from", "as", "than"}
        or (first in ("a", "an") and len(rest) == 1 and rest[0] in lexicon.words("duration"))
        or (phrase[0].endswith("ed") and is_past(first) and not rest)
    )
    return (
        opens
        and len(phrase) <= _MAX_DETAIL_WORDS
        and all(re.fullmatch(r"[£$€]?\w[\w.:'’]{0,20}", word) for word in phrase)
        and lexicon.stems(*_UNSAFE).isdisjoint(map(stem, (first, *rest)))
        and (lexicon.words("function") - {"the", "a", "an", "may", "'s"}).isdisjoint(rest)
    )
