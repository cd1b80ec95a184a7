"""Decide whether the memory answers a question.

Returns Evidence, or a Refusal with its reason. The same question on the same store gives the
same verdict. Nothing here writes to the store or calls the renderer, so a refused question never
reaches a language model.
"""

from __future__ import annotations

from dataclasses import replace
from datetime import date, datetime
from sqlite3 import Connection

from hillock.answer import answering, linking, lookup, pronouns, refusing, spelling
from hillock.answer.matching import Matcher
from hillock.answer.passage_route import PassageRoute
from hillock.answer.pronouns import Recent
from hillock.english import dates
from hillock.english.utterance import unpadded
from hillock.evidence import Evidence, Refusal
from hillock.settings import Gate
from hillock.store import predicates


def decide(
    c: Connection, question: str, now: datetime, *, gate: Gate, as_of: date | None, recent: Recent
) -> Evidence | Refusal:
    registry = predicates.registry(c)
    matcher = Matcher(c, registry, now.date(), as_of)
    text, words, links = linking.read(c, unpadded(question))
    if loose := pronouns.loose(text, words, links):
        if named := pronouns.resolved(c, text, words, loose, recent):
            text, words, links = linking.read(c, named)
        elif sum(not word.among("function", "filler") for word in words) < 4:
            return Refusal("ambiguous", f'Nothing just said stands out as "{words[loose[0]].low}".')
        else:
            links = []  # a long question may name enough for a passage, but not for a fact

    found = lookup.one_hop(matcher, words, links)
    if not (found.sure or found.ambiguous):
        linked = {at for link in links for at in link.span}
        mended = spelling.mended(c, text, linked, registry)
        for version in dict.fromkeys((mended, dates.resolve(mended, now.date()))):
            if version != text and not found.sure and (links or not loose):
                _, words, links = linking.read(c, version)
                found = lookup.one_hop(matcher, words, links)
        if mended != text or dates.RELATIVE.search(text):
            text, words, links = linking.read(c, mended) if links else (mended, words, links)
    if not (found.sure or found.ambiguous):
        lookup.two_hops(matcher, words, links, found)
    if found.ambiguous:
        return refusing.ambiguous(text, words, found.ambiguous)
    if found.sure:
        return answering.evidence(text, found.sure, matcher.trace, registry, now)

    verdict: Evidence | Refusal = Refusal("no such relation")
    if as_of is None:  # a sentence does not say when it held
        verdict = PassageRoute(matcher, text, words, links, gate, now).answer(found)
    if isinstance(verdict, Refusal):
        return refusing.explained(verdict, matcher, text, words, links, now)
    return replace(
        verdict,
        candidates=verdict.candidates
        + answering.candidates(matcher.trace)[:3] * (verdict.route == "passage"),
    )
