"""Read a question that leans on the one before it, or that is two questions in one."""

from __future__ import annotations

import re
from datetime import date
from typing import TYPE_CHECKING

from hillock.answer.question import tokens
from hillock.english import lexicon, periods
from hillock.english.text import terms, words
from hillock.english.utterance import unpadded
from hillock.models import embedder, parser

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_WH = "|".join(lexicon.words("wh"))
_AUXILIARY = "|".join(lexicon.words("be", "have", "do", "modal"))
_ASKS = re.compile(rf"(?:\w+ )?(?:{_WH})\b|(?:{_AUXILIARY})\b", re.I)
# Lower case only, so that a title such as "Love and How to Cure It" is left whole.
_NEXT_PART = re.compile(
    rf"(?:[,;?]? and(?: also)?|[,;?]) (?=(?:{_WH})(?:['’]?s)?\b(?! to\b)"
    rf"|(?:{_AUXILIARY}) (?:it|they|he|she|[iI]|we|there)\b)|\? (?=(?i:{_WH}|{_AUXILIARY})\b)"
)
_GOES_ON = re.compile(
    r"(?:(?:and|so|ok|okay|but),? )*(?:and|(?:what|how) about),? (.+?)(?:,? then)?[?.! ]*", re.I
)
_MAX_PARTS, _MAX_PHRASE_WORDS = 4, 6
_TO_PAST = {"is": "was", "are": "were", "am": "was", "do": "did", "does": "did"}


def parts(question: str) -> list[str]:
    """The questions in one line. In "when and where is it" they share all but their first word."""
    text = unpadded(question)
    if shared := re.fullmatch(rf"((?i:{_WH})) and ({_WH}) ((?:{_AUXILIARY}) .+)", text):
        return [f"{shared[1]} {shared[3]}", f"{shared[2]} {shared[3]}"]
    found = _NEXT_PART.split(text)
    # A second question word opens a clause, which the next part may continue: "who ... and who".
    is_plain = all(_ASKS.match(one) and len(words(one)) > 1 for one in found) and all(
        lexicon.words("wh").isdisjoint(words(one)[2:]) for one in found[:-1]
    )
    is_clause = re.search(r"(?<!\band), (?:who|which|where|when)\b", text) and len(found) == 2
    return found if is_plain and not is_clause and 1 < len(found) <= _MAX_PARTS else [question]


def completed(question: str, last: str) -> str | None:
    """The last question again, with what "and the van?" puts in. None if this one stands alone."""
    if not last:
        return None
    goes_on = _GOES_ON.fullmatch(" ".join(question.split()))
    phrase = goes_on[1] if goes_on else unpadded(question)
    if re.fullmatch(r"who|when|where|how (?:much|long|often)", phrase, re.I):
        return f"{phrase} is {matter}" if (matter := topic(last, "it")) else None
    found = words(phrase)
    if not goes_on or not found or len(found) > _MAX_PHRASE_WORDS:
        return None
    if _is_time(phrase) or set(found) - {"that"} <= lexicon.words("earlier"):
        return _at_another_time(last, phrase)
    if not lexicon.words("wh", "be", "have", "do", "modal").isdisjoint(found):
        return None
    if found[0] in lexicon.words("preposition"):
        same = re.search(rf" {found[0]} .+", last, re.I)
        return f"{last[: same.start()] if same else last} {phrase}"
    return _of_another(last, phrase)


def topic(question: str, pronoun: str) -> str:
    """The noun phrase of a question that "it" or "they" most likely goes back to."""
    plural = pronoun.startswith("the")

    def rank(span: Span) -> tuple[bool, ...]:
        is_plural = span.root.tag_ in ("NNS", "NNPS")
        return (
            is_plural != plural,
            span.root.pos_ == "PROPN",
            not span.root.dep_.startswith("nsubj"),
        )

    best = min(_nouns(_parsed(question)), key=rank, default=None)
    if best is None:
        return ""
    after = [word for word in best.root.rights if word.lower_ in ("of", "for", "on")]
    end = max((word.right_edge.i + 1 for word in after if word.n_rights), default=best.end)
    return str(best.doc[best.start : end].text)


def names(question: str) -> list[str]:
    """Its runs of capitalised words, but for days and months."""
    runs = re.findall(r"(?<= )[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)*", question)
    return [run for run in runs if run.istitle() and not _is_time(run)]


def has_own_noun(question: str) -> bool:
    """Whether it may do without its "it" or "they", as "when do they collect the bins" does."""
    found = tokens(question)
    pronoun = next((at for at, word in enumerate(found) if word.low in ("it", "they")), len(found))
    return any(word.low in ("the", "my", "our") or word.capital for word in found[pronoun:])


def is_of_anyone(question: str) -> bool:
    """Whether its "they" is whoever does the thing, so that it needs no other to stand for."""
    return bool(re.match(rf"(?:{_WH})\b.* they ", question, re.I)) and has_own_noun(question)


def _is_time(phrase: str) -> bool:
    return periods.days(phrase, date.today()) is not None or bool(
        re.fullmatch(r"(?i)(?:on |at )?(?:\w+days|weekends)", phrase)
    )


def _at_another_time(last: str, phrase: str) -> str:
    found = last.split()
    spans = [(at, at + size) for size in range(5, 0, -1) for at in range(1, len(found) - size + 1)]
    start, end = next(
        (
            (a, b)
            for a, b in spans
            if found[a].lower() != "the"
            and found[b - 1].lower() not in lexicon.words("function") - {"may"}
            if _is_time(" ".join(found[a:b])) or found[a:b] == ["before"]
        ),
        (len(found), len(found)),
    )
    first = words(phrase)[0]
    if first not in lexicon.words("preposition", "earlier") | {"last", "this", "next", "now"}:
        is_day = re.search(r"days?\b|^\d{1,2}\D", phrase)
        is_adverb = first in ("today", "tomorrow", "yesterday", "tonight") or phrase.endswith("ago")
        phrase = phrase if is_adverb else f"{'on' if is_day else 'in'} {phrase}"
    found[start:end] = [phrase]
    if first in ("last", "yesterday", *lexicon.words("earlier")) or phrase.endswith("ago"):
        at = next((at for at, word in enumerate(found) if word.lower() in _TO_PAST), None)
        if at is not None:
            found[at] = _TO_PAST[found[at].lower()]
    return " ".join(found)


def _of_another(last: str, phrase: str) -> str | None:
    """Put a phrase in place of the name or the nouns most like it, or else of the asker."""
    is_owner, named = phrase.endswith(("'s", "’s")), names(last)
    if is_owner and not named and re.search(r"\b(?:my|our)\b", last):
        return re.sub(r"\b(?:my|our)\b", lambda _: phrase, last, count=1)
    found = [(last.index(name), last.index(name) + len(name)) for name in named]
    if not (named and phrase[0].isupper()):
        found += _stretches(last, len(terms(phrase)))
    if not found:
        other, count = re.subn(r"\b(?:I|i|we)\b", lambda _: phrase, last, count=1)
        return other if count else None
    ours, *theirs = embedder.embed([" ".join(terms(phrase)), *(last[a:b] for a, b in found)])
    start, end = max(zip(found, theirs, strict=True), key=lambda pair: float(pair[1] @ ours))[0]
    before, after = last[:start], last[end:]
    if is_owner or phrase[0].isupper() or re.match(r"(?:the|my|our|an?) ", phrase):
        before = re.sub(r"(?i)\b(?:the|my|our|an?) $", "", before)
    return before + (phrase[:-2] if is_owner and after[:1] in ("'", "’") else phrase) + after


def _stretches(question: str, size: int) -> list[tuple[int, int]]:
    """Each run of up to `size` words of a noun phrase that cuts no name."""
    doc = _parsed(question)
    spans = (
        doc[start:end]
        for noun in _nouns(doc)
        for start in range(noun.start, noun.end)
        for end in range(start + 1, min(start + size, noun.end) + 1)
    )
    return [
        (span.start_char, span.end_char)
        for span in spans
        if not any(word.is_title or word.pos_ in ("DET", "PRON", "PART") for word in span)
    ]


def _parsed(question: str) -> Doc:
    return parser.load()(question + "?")


def _nouns(doc: Doc) -> list[Span]:
    """A question's noun phrases, without "how many" and those that only frame it."""
    found = []
    for span in doc.noun_chunks:
        asking = [word.i for word in span if word.lower_ in (*lexicon.words("wh"), "many", "much")]
        noun = doc[max(asking, default=span.start - 1) + 1 : span.end]
        if set(terms(noun.text)) - lexicon.stems("framing") and not _is_time(noun.text):
            found.append(noun)
    return found
