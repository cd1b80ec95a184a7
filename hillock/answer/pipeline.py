"""The way of a question, from its words to Evidence or a Refusal.

The same question on the same store gives the same verdict. Nothing here writes to the store or
calls the renderer, so a refused question never reaches a language model.
"""

from __future__ import annotations

from hillock.answer import confidence, refusal
from hillock.answer.calculating import journal, working
from hillock.answer.calculating.tables import sharing
from hillock.answer.facts import exact
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading import documents, notes
from hillock.evidence import Evidence, Refusal


def decide(inquiry: Inquiry) -> Evidence | Refusal:
    if recollected := journal.recollect(inquiry):
        return recollected
    stated = exact.Stated(inquiry)
    return sharing.beside_tables(inquiry, stated.alone, lambda: _read(inquiry, stated))


def _read(inquiry: Inquiry, stated: exact.Stated) -> Evidence | Refusal:
    if stated.ambiguous:
        return refusal.ambiguous(inquiry, stated.ambiguous)
    proposals = working.propose(inquiry)
    if not confidence.choose(proposals, inquiry.gate):
        proposals += documents.propose(inquiry, stated)
        proposals += notes.propose(inquiry, stated, proposals)

    weighed = confidence.candidates(proposals, inquiry.gate)
    winner = confidence.choose(proposals, inquiry.gate)
    passed = stated.beside(winner, proposals, weighed)
    return passed or refusal.explained(inquiry, stated.matcher, weighed)
