"""Propose whatever is to be worked out, by what the question asks to have done."""

from __future__ import annotations

from hillock.answer.calculating import events, listing, topics
from hillock.answer.calculating.calculator import OVER_MANY, Unworkable
from hillock.answer.confidence import Proposal
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.pointing import bounded
from hillock.english import amounts
from hillock.evidence import Evidence
from hillock.results import Citation
from hillock.store import word_index

_WHOLE_LISTS = {
    "agenda": listing.coming_up,
    "tasks": listing.to_do,
    "changes": listing.changes,
    "about": topics.on_a_topic,
}
_THINKABLE = 0.07  # the chance from which a sum may be what is asked for
_SURE_OF_IT = 0.6  # the reader's chance that a question asks for one of those


def propose(inquiry: Inquiry) -> list[Proposal]:
    if inquiry.as_of or not word_index.size(inquiry.c):
        return []
    operation, chance = inquiry.wanted.operation, inquiry.wanted.chance
    if operation == "value":
        return _of_payments(inquiry)
    if operation == "agenda" and listing.names_a_sort(inquiry):
        operation = "next"
    try:
        if operation in (*OVER_MANY, "list"):
            return list(filter(None, [events.propose(inquiry)]))
        if inquiry.time_words and not inquiry.period and operation in ("agenda", "changes"):
            raise Unworkable(f'I cannot tell which days "{inquiry.time_words}" means.')
        if operation == "next" and (found := listing.next_plans(inquiry)):
            odds = dict.fromkeys(("weakest", "strongest"), bounded(found[1]))
            signals = odds | events.steady([found[1]]) | {"operation": chance, "picks_one": 1.0}
            return [Proposal("computed", found[0], signals, None, 20)]
        if operation in _WHOLE_LISTS and chance >= _SURE_OF_IT:
            lists = filter(None, [_WHOLE_LISTS[operation](inquiry)])
            return [Proposal("computed", one, {}, None, 20, certainty=chance) for one in lists]
    except Unworkable as fault:
        nothing = Evidence(inquiry.text, ("nothing",), "", (Citation("", ""),), "computed", 0.0)
        return [Proposal("computed", nothing, {}, str(fault), 20)]
    return []


def _of_payments(inquiry: Inquiry) -> list[Proposal]:
    """Where several payments count, no one of them can be meant, so their sum is, if it may be."""
    operation, chance = inquiry.wanted.otherwise
    if operation != "sum" or chance < _THINKABLE:
        return []
    found = events.propose(inquiry.wanting("sum", chance / (1 - inquiry.wanted.chance)))
    if not found or found.signals["alone"] or found.signals["states"]:
        return []
    return [found] * any(one.is_money for one in amounts.found_in(found.evidence.values[0]))
