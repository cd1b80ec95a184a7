"""Settle between what a table gives and what facts, notes and prose give."""

from __future__ import annotations

from dataclasses import replace

from hillock.answer.inquiry import Inquiry
from hillock.english import lexicon
from hillock.english.text import name_key
from hillock.evidence import Evidence, Refusal
from hillock.store.grids import JOINT

_PARTIAL = "That needs all of a table's rows, and I could not match all its words to the table."
_OVER_ROWS = ("highest", "lowest", "earliest", "latest", "relative", "negation", "than", "aged")


def bears_out(tabled: Evidence | Refusal, fact: Evidence) -> bool:
    """Whether a row's fact says all that the whole table does. It words that better."""
    return (
        isinstance(tabled, Evidence)
        and _is_one_cell(tabled)
        and all(value in tabled.values[0] for value in fact.values)
    )


def _is_one_cell(tabled: Evidence) -> bool:
    return tabled.working is not None and tabled.working.operation == "value"


def settle(tabled: Evidence | Refusal, other: Evidence | Refusal) -> Evidence | Refusal:
    """Notes and rows may record the same payment, so neither is ever added to the other."""
    if isinstance(other, Refusal) or rests_on_rows(other):
        return tabled
    if isinstance(tabled, Refusal):
        return other
    is_told = all(one.told for one in other.citations)
    if set(map(name_key, other.values)) == set(map(name_key, tabled.values)):
        return tabled
    if _is_one_cell(tabled) and is_told:
        return replace(other, notes=(*other.notes, f"A table gives {tabled.statement}"))
    if not (other.working and tabled.working):
        return tabled
    second, first = sorted((other, tabled), key=lambda one: one.working.rows if one.working else 0)
    apart = f"Kept apart, since the two may record the same things: {second.statement}"
    return replace(first, notes=(*first.notes, apart))


def unless_stray(inquiry: Inquiry, verdict: Evidence | Refusal) -> Evidence | Refusal:
    """A row that a reader points at is not known to be the largest, the next or the only one."""
    if isinstance(verdict, Refusal) or verdict.route == "fact" or not rests_on_rows(verdict):
        return verdict
    quoted = set(name_key(" ".join(one.quote for one in verdict.citations)).split())
    asked = {word.low for word in inquiry.words} - quoted
    is_counted = inquiry.asked.form == "many" and inquiry.wanted.operation == "count"
    if verdict.route == "section":
        is_counted |= inquiry.asked.has("number", "many", *lexicon.words("adding"))
    if is_counted or not asked.isdisjoint(lexicon.words(*_OVER_ROWS) | {"only"}):
        return Refusal("unsupported constraint", _PARTIAL, candidates=verdict.candidates)
    return verdict


def rests_on_rows(evidence: Evidence) -> bool:
    is_section = evidence.route == "section"
    return all(one.columns or (is_section and JOINT in one.quote) for one in evidence.citations)
