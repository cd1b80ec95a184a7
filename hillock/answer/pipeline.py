"""The way of a question, from its words to Evidence or a Refusal.

The same question on the same store gives the same verdict. Nothing here writes to the store or
calls the renderer, so a refused question never reaches a language model.
"""

from __future__ import annotations

import re

from hillock.answer import confidence, refusal
from hillock.answer.calculating import journal, working
from hillock.answer.facts import exact, lookup
from hillock.answer.facts.matching import Matcher
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading import documents, notes
from hillock.evidence import Evidence, Refusal

_LONG_CHAIN = re.compile(r"(?:['’]s?(?: \w+){1,3}){9}")  # nothing follows so many steps


def decide(inquiry: Inquiry) -> Evidence | Refusal:
    if _LONG_CHAIN.search(inquiry.text):
        return Refusal("unsupported constraint", "It has over 8 possessives in a row.")
    if recollected := journal.recollect(inquiry):
        return recollected

    matcher = Matcher(inquiry)
    found = lookup.look_up(inquiry, matcher)
    if found.ambiguous:
        return refusal.ambiguous(inquiry, found.ambiguous)
    stated = exact.Stated(inquiry, matcher, found)
    if stated.stands_alone:
        return stated.evidence()

    proposals = working.propose(inquiry)
    if not confidence.choose(proposals, inquiry.gate):
        read = documents.propose(inquiry, stated)
        proposals += read + notes.propose(inquiry, stated, read)

    weighed = confidence.candidates(proposals, inquiry.gate)
    winner = confidence.choose(proposals, inquiry.gate)
    return stated.beside(winner, proposals, weighed) or refusal.explained(inquiry, matcher, weighed)
