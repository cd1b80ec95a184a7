"""The way of a question, from its words to Evidence or a Refusal.

The same question on the same store gives the same verdict. Nothing here writes to the store or
calls the renderer, so a refused question never reaches a language model.
"""

from __future__ import annotations

from hillock.answer import confidence, refusal
from hillock.answer.calculating import journal, working
from hillock.answer.calculating.tables import choosing, sharing
from hillock.answer.facts import exact, lookup
from hillock.answer.facts.matching import Matcher
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading import documents, notes
from hillock.evidence import Evidence, Refusal


def decide(inquiry: Inquiry) -> Evidence | Refusal:
    if recollected := journal.recollect(inquiry):
        return recollected

    matcher = Matcher(inquiry)
    found = lookup.look_up(inquiry, matcher)
    stated = exact.Stated(inquiry, matcher, found)
    fact = stated.evidence() if not found.ambiguous and stated.stands_alone else None
    if fact and not sharing.rests_on_rows(fact):
        return fact

    tabled = choosing.answer(inquiry)
    if fact and (tabled is None or sharing.bears_out(tabled, fact)):
        return fact
    if tabled is None:
        if found.ambiguous:
            return refusal.ambiguous(inquiry, found.ambiguous)
        return sharing.unless_stray(inquiry, _read(inquiry, matcher, stated))
    if isinstance(tabled, Evidence) and not (inquiry.tellers and inquiry.notes):
        return tabled
    return sharing.settle(tabled, _read(inquiry, matcher, stated))


def _read(inquiry: Inquiry, matcher: Matcher, stated: exact.Stated) -> Evidence | Refusal:
    proposals = working.propose(inquiry)
    if not confidence.choose(proposals, inquiry.gate):
        read = documents.propose(inquiry, stated)
        proposals += read + notes.propose(inquiry, stated, read)

    weighed = confidence.candidates(proposals, inquiry.gate)
    winner = confidence.choose(proposals, inquiry.gate)
    return stated.beside(winner, proposals, weighed) or refusal.explained(inquiry, matcher, weighed)
