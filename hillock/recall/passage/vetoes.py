"""Reasons to drop a span however sure the reader is. Each returns its verdict, or None."""

from __future__ import annotations

import re
from itertools import pairwise

from hillock.language.text import WORD, fold, stem, terms, words
from hillock.recall.passage import roles
from hillock.recall.passage.coverage import has_digit, matches
from hillock.recall.passage.finding import Finding
from hillock.recall.passage.retrieval import Hit
from hillock.recall.passage.vocabulary import listed
from hillock.recall.passage.window import Span, as_written, glossed

UNSUPPORTED = "unsupported constraint"

_REDACTED = "█"
_SAME_NAME = 0.6  # the match of "France" with "French" passes; that of two countries does not


def veto(finding: Finding) -> str | None:
    """Why a span cannot be the answer."""
    checks = (standing, empty_answer, wrong_kind, namesake, unsupported, wrong_roles)
    return next(filter(None, (check(finding) for check in checks)), None)


def standing(finding: Finding) -> str | None:
    """The span, or the verb asked about, is in a clause that is not true today."""
    if _REDACTED in finding.span.text:
        return "forgotten"
    doubts = doubts_on(finding.span)
    if finding.asked.verb is not None:
        verbs = roles.same_word(finding.asked.verb, finding.doc)
        places = [as_written(finding.passage, t.idx, t.idx + len(t)) for t in verbs]
        if places and all(map(doubts_on, places)):
            doubts |= doubts_on(places[0])
    return min((doubt for doubt in doubts if not finding.asked.shares(doubt)), default=None)


def overtaken(finding: Finding, hits: list[Hit]) -> str | None:
    """The user later said something about the same matter, and marked it as a change.

    This catches the corrections from which no fact could be extracted.
    """
    passage = finding.passage
    matter = set(map(stem, finding.asked.content)) & set(terms(finding.sentence))
    for later in (hit.passage for hit in hits if hit.passage.source_kind == "user"):
        if later.id == passage.id or (later.id < passage.id and passage.source_kind == "user"):
            continue
        text = glossed(later)
        if matter and matter <= set(terms(text)) and not listed("change").isdisjoint(words(text)):
            return "superseded"
    return None


def doubts_on(span: Span) -> set[str]:
    """Which of "denied", "hedged", "former" and "superseded" apply to a stretch."""
    doubts = {why for start, end, why in span.passage.doubts if span.overlaps(start, end)}
    stated = [fact for fact in span.passage.stated if span.overlaps(*fact.clause)]
    # Clauses share their subject and nest, so a value speaks for itself before its clause does.
    values = {fact.standing for fact in stated if span.overlaps(*fact.value)}
    clauses = {fact.standing for fact in stated}
    if not values and "affirmed" in clauses:
        clauses &= {"superseded"}
    return doubts | (values or clauses) - {"affirmed"}


def empty_answer(finding: Finding) -> str | None:
    asked, answer = finding.asked, finding.span.text
    if set(terms(answer)) - set(map(stem, asked.words)):
        return None
    if terms(answer) and "or" in asked.words:
        return None  # it picks one of the choices offered
    return None if answer.isupper() and answer not in asked.doc.text else "repeats the question"


def wrong_kind(finding: Finding) -> str | None:
    answer = words(finding.span.text)
    numeric = [has_digit(word) or word in listed("numbers") for word in answer]
    kind = finding.asked.query.kind
    if kind == "date":
        fits = any(numeric) or not listed("months", "weekdays", "times").isdisjoint(answer)
    elif kind == "amount":
        fits = any(numeric) or not listed("quantities").isdisjoint(answer)
    else:
        dated = all(has_digit(word) or word in listed("months") for word in answer)
        fits = kind not in ("person", "place") or not (any(numeric) and dated)
    return None if fits else "wrong kind of answer"


def namesake(finding: Finding) -> str | None:
    """The sentence is about the same surname with another first name, or the next model number."""
    written = WORD.findall(finding.sentence)
    present = set(words(finding.sentence))
    for *given, last in finding.asked.names:
        if given and present.isdisjoint(given):
            before = [a for a, b in pairwise(written) if fold(b) == last and f"{a} {b}".istitle()]
            if any(f"{a} " in finding.sentence and terms(a) for a in before):
                return "namesake"
    rest = words(finding.sentence[: finding.start] + " " + finding.sentence[finding.end :])
    others = {_shape(*pair) for pair in pairwise(["", *rest]) if has_digit(pair[1])}
    for label, word in pairwise(finding.asked.words):
        if has_digit(word) and word not in present and _shape(label, word) in others:
            return "neighbouring number"
    return None


def _shape(label: str, number: str) -> str:
    """What "locker 41" shares with "locker 42", and "E1" with "E4"."""
    shape = re.sub(r"\d+", "0", number)
    return shape if any(map(str.isalpha, shape)) else f"{label} {shape}"


def unsupported(finding: Finding) -> str | None:
    """The question has a name, number or date that the paragraph and its heading lack."""
    asked = finding.asked
    dates = listed("months", "weekdays") - {"may"}
    exact = [word for word in asked.words if has_digit(word) or word in dates]
    present = set(terms(finding.paragraph))
    missing = [word for word in exact if stem(word) not in present]
    for name in asked.names:
        if max(matches(name, finding.paragraph).values()) < _SAME_NAME:
            missing += name
    return f"{UNSUPPORTED}: {' '.join(dict.fromkeys(missing))}" if missing else None


def wrong_roles(finding: Finding) -> str | None:
    asked, span = finding.asked, finding.span
    barred = any(id_ == span.passage.id and span.overlaps(*at) for id_, *at in asked.query.barred)
    if barred or roles.reversed_in(asked.doc, finding.doc):
        return "roles reversed"
    return "someone else's" if roles.other_owner(asked.doc, finding.doc) else None
