"""Reasons to drop a span however sure the reader is. Each returns its verdict, or None."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from hillock.answer.checks import UNSUPPORTED, repeats
from hillock.answer.likeness import has_digit, matches
from hillock.answer.passage import parties
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.parsed import Parsed
from hillock.answer.passage.window import Span, as_written
from hillock.english import lexicon
from hillock.english.dates import MONTHS, WEEKDAYS
from hillock.english.sentence import is_plural
from hillock.english.text import stem, terms, words

_REDACTED = "█"
_CALENDAR = frozenset({*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)})
_SAME_NAME = 0.6  # the match of "France" with "French" passes; that of two countries does not


def veto(finding: Finding) -> str | None:
    """Why a span cannot be the answer."""
    return (
        untrue(finding)
        or repeats(finding.parsed.doc.text, [finding.span.text])
        or wrong_kind(finding)
        or lacking(finding.parsed, finding.paragraph)
        or wrong_roles(finding)
    )


def untrue(finding: Finding) -> str | None:
    """The span, or the verb asked about, is in a clause that is not true today."""
    if _REDACTED in finding.span.text:
        return "forgotten"
    doubts = doubts_on(finding.span)
    before = pairwise(words(finding.sentence[: finding.start]))
    if any(word in lexicon.words("doubt") and after == "that" for word, after in before):
        doubts.add("hedged")  # by word order, as the parser often detaches "a rumour that ..."
    if finding.parsed.verb is not None:
        verbs = parties.same_word(finding.parsed.verb, finding.doc)
        places = [as_written(finding.passage, t.idx, t.idx + len(t)) for t in verbs]
        if places and all(map(doubts_on, places)):
            doubts |= doubts_on(places[0])
    if not lexicon.words("negation", "joined_negation").isdisjoint(words(finding.span.text)[1:]):
        doubts.discard("denied")  # the span carries its own "not"
    if set(words(finding.span.text)[:1]) & lexicon.words("conditional"):
        doubts.discard("hedged")  # the condition itself is the answer, and says that it is one
    return min(doubts - finding.parsed.query.allows, default=None)


def doubts_on(span: Span) -> set[str]:
    """Which of "denied", "hedged", "former" and "superseded" apply to a stretch."""
    doubts = {why for start, end, why in span.passage.doubts if span.overlaps(start, end)}
    stated = [fact for fact in span.passage.stated if span.overlaps(*fact.clause)]
    # Clauses share their subject and nest, so a value speaks for itself before its clause does.
    values = {fact.status for fact in stated if span.overlaps(*fact.value)}
    clauses = {fact.status for fact in stated}
    if not values and "affirmed" in clauses:
        clauses &= {"superseded"}
    doubts |= (values or clauses) - {"affirmed"}
    if any(span.overlaps(*stretch) for stretch in span.passage.replaced):
        doubts.add("superseded")
    if not lexicon.words("conditional").isdisjoint(words(span.text)[:2]):
        doubts -= {"hedged"}  # "if it rains" carries its own hedge
    return doubts


def wrong_kind(finding: Finding) -> str | None:
    answer = words(finding.span.text)
    numeric = [
        has_digit(word) or word in lexicon.words("number", "rough_number") for word in answer
    ]
    kind = finding.parsed.query.kind
    if kind == "date":
        lead = words(finding.sentence[: finding.start])[-1:]  # "after" in "after the vote"
        times = lexicon.words("time") | _CALENDAR
        numbered = re.fullmatch(r"\d{1,2} [A-Z][a-z]+", finding.span.text)  # "2 Kings"
        fits = (
            (any(numeric) and not numbered)
            or not times.isdisjoint([*lead, *answer])
            or "time" in answer
        )
    elif ("how", "old") in pairwise(finding.parsed.words):
        fits = lexicon.stems("unit").isdisjoint(map(stem, answer))
    elif kind == "amount":
        fits = any(numeric) or not lexicon.words("quantity").isdisjoint(answer)
    elif kind == "place" and answer[1:] and numeric[0] and is_plural(answer[-1]):
        fits = False  # a count of places is not a place
    else:
        dated = all(has_digit(word) or word in MONTHS for word in answer)
        fits = kind not in ("person", "place") or not (any(numeric) and dated)
    return None if fits else "wrong kind of answer"


def of_section(parsed: Parsed, text: str, best: Sequence[Finding]) -> str | None:
    """A section can give the rule, but cannot say whether something happened.

    Nor may it stand in for a short value that it denies, or that is someone else's.
    """
    doubts = {why for one in best if one.margin > 0 for why in doubts_on(one.span)}
    barring = doubts & ({"denied", "quoted", "no value"} - parsed.query.allows)
    if barring and parsed.query.wants == "either":
        return min(barring)
    if parsed.query.wants == "yes or no" and parsed.words[0] in lexicon.words("past"):
        return "does not say that it happened"
    return lacking(parsed, text)


def lacking(parsed: Parsed, text: str) -> str | None:
    """The question has a name, number or date that the section and its heading lack."""
    dates = _CALENDAR - {"may"}
    exact = [word for word in parsed.words if has_digit(word) or word in dates]
    present = set(terms(text))
    present |= {
        str(n) for n, word in enumerate(lexicon.ordered("number")[:21]) if stem(word) in present
    }
    missing = [word for word in exact if stem(word) not in present]
    for name in parsed.names:
        if max(matches(name, text).values()) < _SAME_NAME:
            missing += name
    return f"{UNSUPPORTED}: {' '.join(dict.fromkeys(missing))}" if missing else None


def wrong_roles(finding: Finding) -> str | None:
    terse = len(finding.parsed.words) < 3  # two words have no roles to reverse
    swapped = not terse and parties.reversed_in(finding.parsed.doc, finding.doc)
    return "roles reversed" if swapped else None
