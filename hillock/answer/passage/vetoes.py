"""Reasons to drop a span however sure the reader is. Each returns its verdict, or None."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from hillock.answer.checks import UNSUPPORTED
from hillock.answer.likeness import has_digit, matches
from hillock.answer.passage import parties
from hillock.answer.passage.asked import Asked, wh_word
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.window import Span, as_written, is_row
from hillock.english import lexicon
from hillock.english.dates import MONTHS, WEEKDAYS
from hillock.english.names import noun_kind
from hillock.english.sentence import is_plural
from hillock.english.text import WORD, fold, stem, terms, words

_REDACTED = "█"
_ARTICLES = frozenset({"a", "an", "the"})
_CALENDAR = frozenset({*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)})
_UNRELATED = 0.1
_SAME_NAME = 0.6  # the match of "France" with "French" passes; that of two countries does not


def veto(finding: Finding) -> str | None:
    """Why a span cannot be the answer."""
    checks = (
        untrue,
        empty_answer,
        wrong_kind,
        namesake,
        unsupported,
        other_thing,
        wrong_roles,
    )
    return next(filter(None, (check(finding) for check in checks)), None)


def untrue(finding: Finding) -> str | None:
    """The span, or the verb asked about, is in a clause that is not true today."""
    if _REDACTED in finding.span.text:
        return "forgotten"
    doubts = doubts_on(finding.span)
    before = pairwise(words(finding.sentence[: finding.start]))
    if any(word in lexicon.words("doubt") and after == "that" for word, after in before):
        doubts.add("hedged")  # by word order, as the parser often detaches "a rumour that ..."
    if finding.asked.verb is not None:
        verbs = parties.same_word(finding.asked.verb, finding.doc)
        places = [as_written(finding.passage, t.idx, t.idx + len(t)) for t in verbs]
        if places and all(map(doubts_on, places)):
            doubts |= doubts_on(places[0])
    if not lexicon.words("negation", "joined_negation").isdisjoint(words(finding.span.text)[1:]):
        doubts.discard("denied")  # the span carries its own "not"
    if set(words(finding.span.text)[:1]) & lexicon.words("conditional"):
        doubts.discard("hedged")  # the condition itself is the answer, and says that it is one
    return min((doubt for doubt in doubts if not finding.asked.shares(doubt)), default=None)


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


def empty_answer(finding: Finding) -> str | None:
    """The span adds no word to the question, which offered no choice to pick from."""
    asked = finding.asked.words
    added = set(words(finding.span.text)) - set(asked) - lexicon.words("preposition") - _ARTICLES
    if finding.asked.query.kind == "person" and not finding.span.text.islower():
        added &= {fold(word) for word in WORD.findall(finding.span.text) if not word.islower()}
    return None if added or "or" in asked else "repeats the question"


def wrong_kind(finding: Finding) -> str | None:
    answer = words(finding.span.text)
    numeric = [
        has_digit(word) or word in lexicon.words("number", "rough_number") for word in answer
    ]
    kind = finding.asked.query.kind
    if kind == "date":
        lead = words(finding.sentence[: finding.start])[-1:]  # "after" in "after the vote"
        times = lexicon.words("time") | _CALENDAR
        numbered = re.fullmatch(r"\d{1,2} [A-Z][a-z]+", finding.span.text)  # "2 Kings"
        fits = (
            (any(numeric) and not numbered)
            or not times.isdisjoint([*lead, *answer])
            or "time" in answer
        )
    elif ("how", "old") in pairwise(finding.asked.words):
        fits = lexicon.stems("unit").isdisjoint(map(stem, answer))
    elif kind == "amount":
        fits = any(numeric) or not lexicon.words("quantity").isdisjoint(answer)
    elif kind == "place" and answer[1:] and numeric[0] and is_plural(answer[-1]):
        fits = False  # a count of places is not a place
    else:
        dated = all(has_digit(word) or word in MONTHS for word in answer)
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
    return lacking(finding.asked, finding.paragraph)


def of_section(asked: Asked, text: str, best: Sequence[Finding]) -> str | None:
    """A section can give the rule, but cannot say whether something happened.

    Nor may it stand in for a short value that it denies, or that is someone else's.
    """
    doubts = {why for one in best if one.margin > 0 for why in doubts_on(one.span)}
    for why in (
        sorted(doubts & {"denied", "quoted", "no value"}) if asked.query.wants == "either" else ()
    ):
        if not asked.shares(why):
            return why
    if asked.query.wants == "yes or no" and asked.words[0] in lexicon.words("past"):
        return "does not say that it happened"
    return lacking(asked, text)


def lacking(asked: Asked, text: str) -> str | None:
    """The question has a name, number or date that the section and its heading lack."""
    dates = _CALENDAR - {"may"}
    exact = [word for word in asked.words if has_digit(word) or word in dates]
    present = set(terms(text))
    present |= {
        str(n) for n, word in enumerate(lexicon.ordered("number")[:21]) if stem(word) in present
    }
    missing = [word for word in exact if stem(word) not in present]
    for name in asked.names:
        if max(matches(name, text).values()) < _SAME_NAME:
            missing += name
    return f"{UNSUPPORTED}: {' '.join(dict.fromkeys(missing))}" if missing else None


def other_thing(finding: Finding) -> str | None:
    """The question is about the cellar door, or counts goats, and the text has no such word."""
    asked = finding.asked
    stated = set(terms(finding.sentence))
    wanted = [
        fold(token.text)
        for token in asked.doc
        if token.dep_ == "compound" and token.is_lower and wh_word(asked.doc) is not None
        if token.head.dep_ in ("nsubj", "attr", "compound") and parties.key(token.head) in stated
    ]
    missing = [w for w, near in matches(wanted, finding.paragraph).items() if near < _UNRELATED]
    counted = words(finding.span.text)[-1:]
    if asked.focus is not None and "many" in asked.words and is_plural("".join(counted)):
        nouns = (fold(asked.focus.text), *counted)
        if stem(nouns[0]) not in terms(finding.paragraph) and not any(map(noun_kind, nouns)):
            missing.append(nouns[0])
    return f"{UNSUPPORTED}: {' '.join(missing)}" if missing else None


def wrong_roles(finding: Finding) -> str | None:
    asked, span = finding.asked, finding.span
    excluded = not is_row(span.passage) and any(
        id_ == span.passage.id and span.overlaps(*at) for id_, *at in asked.query.excluded
    )
    terse = len(asked.words) < 3  # two words have no roles to reverse
    if excluded or (
        not terse and (_reads_backwards(finding) or parties.reversed_in(asked.doc, finding.doc))
    ):
        return "roles reversed"
    return "someone else's" if parties.other_owner(asked.doc, finding.doc) else None


def _reads_backwards(finding: Finding) -> bool:
    """ "Who mentors Ada?" against "Ada mentors Bo", by word order: short sentences parse badly."""
    asked, before = finding.asked.words, words(finding.sentence[: finding.start])
    if len(asked) < 3 or asked[0] != "who" or before[-1:] != [asked[1]]:
        return False
    symmetric = stem(asked[1]) in lexicon.stems("symmetric")
    return not symmetric and len(before) > 1 and before[-2] in asked[2:]
