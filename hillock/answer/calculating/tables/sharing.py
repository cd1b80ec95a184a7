"""Settle between what a table gives and what facts, notes and prose give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from hillock.answer.calculating.tables import choosing
from hillock.answer.inquiry import Inquiry
from hillock.english import lexicon
from hillock.english.text import name_key
from hillock.evidence import Evidence, Refusal
from hillock.store.grids import JOINT

_PARTIAL = "That needs all of a table's rows, and I could not match all its words to the table."
_OVER_ROWS = ("highest", "lowest", "earliest", "latest", "relative", "negation", "than", "aged")


def beside_tables(
    inquiry: Inquiry, fact: Evidence | None, read: Callable[[], Evidence | Refusal]
) -> Evidence | Refusal:
    """An exact fact, or else a table, or else what is `read`. One row never stands for all."""
    if fact and not _rests_on_rows(fact):
        return fact
    tabled = choosing.answer(inquiry)
    if tabled is None:
        return fact or _unless_stray(inquiry, read())
    if fact and _bears_out(tabled, fact):
        return fact
    is_alone = isinstance(tabled, Evidence) and not (inquiry.tellers and inquiry.notes)
    return tabled if is_alone else _settle(tabled, read())


def _bears_out(tabled: Evidence | Refusal, fact: Evidence) -> bool:
    """Whether a row's fact says all that the whole table does. It words that better."""
    return (
        isinstance(tabled, Evidence)
        and _is_one_cell(tabled)
        and all(value in tabled.values[0] for value in fact.values)
    )


def _is_one_cell(tabled: Evidence) -> bool:
    return tabled.working is not None and tabled.working.operation == "value"


def _settle(tabled: Evidence | Refusal, other: Evidence | Refusal) -> Evidence | Refusal:
    """Notes and rows may record the same payment, so neither is ever added to the other."""
    if isinstance(other, Refusal) or _rests_on_rows(other):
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


def _unless_stray(inquiry: Inquiry, verdict: Evidence | Refusal) -> Evidence | Refusal:
    """A row that a reader points at is not known to be the largest, the next or the only one."""
    if isinstance(verdict, Refusal) or verdict.route == "fact" or not _rests_on_rows(verdict):
        return verdict
    quoted = set(name_key(" ".join(one.quote for one in verdict.citations)).split())
    asked = {word.low for word in inquiry.words} - quoted
    is_counted = inquiry.asked.form == "many" and inquiry.wanted.operation == "count"
    if verdict.route == "section":
        is_counted |= inquiry.asked.has("number", "many", *lexicon.words("adding"))
    if is_counted or not asked.isdisjoint(lexicon.words(*_OVER_ROWS) | {"only"}):
        return Refusal("unsupported constraint", _PARTIAL, candidates=verdict.candidates)
    return verdict


def _rests_on_rows(evidence: Evidence) -> bool:
    is_section = evidence.route == "section"
    return all(one.columns or (is_section and JOINT in one.quote) for one in evidence.citations)
