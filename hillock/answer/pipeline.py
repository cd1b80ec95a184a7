"""The way of a question: facts and notes, then documents, then one confidence.

Returns Evidence, or a Refusal with its reason. The same question on the same store gives the
same verdict. Nothing here writes to the store or calls the renderer, so a refused question never
reaches a language model.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property, partial
from sqlite3 import Connection

from hillock.answer import (
    answering,
    candidates,
    confidence,
    exclusions,
    gathering,
    linking,
    lookup,
    pronouns,
    question,
    refusal,
    spelling,
    tasks,
    threads,
    timing,
    turns,
    witness,
)
from hillock.answer.candidates import Found
from hillock.answer.confidence import Proposal
from hillock.answer.gate import SOME_WORD, Probe, Rarity
from hillock.answer.judging import Match
from hillock.answer.linking import Link
from hillock.answer.matching import Matcher
from hillock.answer.pronouns import Recent
from hillock.answer.question import Token
from hillock.english import dates
from hillock.english.utterance import unpadded
from hillock.evidence import Evidence, Refusal
from hillock.results import Candidate
from hillock.settings import Gate
from hillock.store import predicates, sources, word_index


@dataclass
class Inquiry:
    """One question, read and looked up, against one snapshot of the store."""

    matcher: Matcher
    text: str
    words: tuple[Token, ...]
    links: list[Link]
    found: lookup.Found
    now: datetime
    as_of: date | None
    source_ids: Collection[int] | None

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.text, Rarity(self.matcher.c))

    @cached_property
    def tellers(self) -> list[int]:
        told = sources.tellers(self.matcher.c)
        return [id_ for id_ in told if self.source_ids is None or id_ in self.source_ids]

    @cached_property
    def notes(self) -> list[Found]:
        return self.in_time(gathering.notes_on(self.matcher.c, self.probe, self.tellers))

    def in_time(self, notes: Sequence[Found]) -> list[Found]:
        day = (self.as_of or date.max).isoformat()
        return [note for note in notes if note.section.added_at[:10] <= day]

    def from_facts(self, matches: list[Match]) -> Evidence:
        matcher = self.matcher
        return answering.evidence(self.text, matches, matcher.trace, matcher.registry, self.now)


def decide(
    c: Connection,
    asked: str,
    now: datetime,
    *,
    gate: Gate,
    as_of: date | None,
    recent: Recent,
    source_ids: Collection[int] | None = None,
) -> Evidence | Refusal:
    text, words, links = linking.read(c, unpadded(asked))
    if not as_of and (listed := tasks.still_open(c, text, source_ids)):
        return listed
    if loose := pronouns.loose(text, words, links):
        if named := pronouns.resolved(c, text, words, loose, recent):
            text, words, links = linking.read(c, named)
        elif sum(not word.among("function", "filler") for word in words) < 4:
            return Refusal("ambiguous", f'Nothing just said stands out as "{words[loose[0]].low}".')
        else:
            links = []  # a long question may name enough for a passage, but not for a fact
    matcher = Matcher(c, predicates.registry(c), now.date(), as_of, source_ids)
    text, words, links, found = _look_up(matcher, text, words, links, bool(loose), now.date())
    if found.ambiguous:
        return refusal.ambiguous(text, words, found.ambiguous)
    inquiry = Inquiry(matcher, text, words, links, found, now, as_of, source_ids)

    exact = bool(found.sure) and witness.is_exact(found.sure, as_of)
    touched = witness.touched(c, found.sure, inquiry.tellers, lambda: inquiry.probe)
    if exact and (as_of or not touched):
        return inquiry.from_facts(found.sure)

    proposals = _from_notes(inquiry, touched)
    if exact and proposals and witness.upheld(found.sure, proposals):
        stated = inquiry.from_facts(found.sure)
        return replace(stated, notes=stated.notes + witness.remarks(found.sure, proposals[0]))
    sections: list[Found] = []
    if not (exact or as_of or confidence.choose(proposals, "careful")):
        sections = _sections(inquiry)
        proposals += _from_documents(inquiry, sections)
    weighed = confidence.candidates(proposals, gate)
    if winner := confidence.choose(proposals, gate):
        return _completed(inquiry, winner, weighed)
    if found.sure and not touched and witness.is_profile(found.sure):
        return inquiry.from_facts(found.sure)
    near = refusal.nearest(inquiry.probe, [*inquiry.notes[:2], *sections[:2]])
    return refusal.explained(weighed, near, matcher, text, words, links, now)


def _look_up(
    matcher: Matcher,
    text: str,
    words: tuple[Token, ...],
    links: list[Link],
    loose: bool,
    today: date,
) -> tuple[str, tuple[Token, ...], list[Link], lookup.Found]:
    """Try the facts on the question as typed, then with typos mended, then in two hops."""
    c = matcher.c
    found = lookup.one_hop(matcher, words, links)
    if not (found.sure or found.ambiguous):
        linked = {at for link in links for at in link.span}
        mended = spelling.mended(c, text, linked, matcher.registry)
        for version in dict.fromkeys((mended, dates.resolve(mended, today))):
            if version != text and not found.sure and (links or not loose):
                _, words, links = linking.read(c, version)
                found = lookup.one_hop(matcher, words, links)
        if mended != text or dates.RELATIVE.search(text):
            text, words, links = (
                linking.read(c, mended) if links else (mended, question.tokens(mended), links)
            )
    if not (found.sure or found.ambiguous):
        lookup.two_hops(matcher, words, links, found)
    if not (found.matches or found.ambiguous):
        found.unsure = lookup.by_synonym(matcher, words, links)
    return text, words, links, found


def _from_notes(inquiry: Inquiry, touched: list[int]) -> list[Proposal]:
    c, probe, matches = inquiry.matcher.c, inquiry.probe, inquiry.found.matches
    thread = gathering.thread(c, probe, inquiry.notes, inquiry.tellers)
    if touched or witness.are_imported(matches):  # no search finds an imported row
        thread = witness.with_sources(c, probe, matches, thread, touched)
    asked = question.read(inquiry.words)
    talk = turns.Talk(c, probe, asked, inquiry.links)
    if not (thread := talk.joined(inquiry.in_time(thread), inquiry.source_ids, inquiry.as_of)):
        return []
    of_past = bool(inquiry.as_of or timing.named_time(asked))

    def further(answer: tuple[Found, str] | None) -> list[Found]:
        return inquiry.in_time(
            gathering.further(c, probe, inquiry.notes, inquiry.tellers, thread, answer)
        )

    excluded = partial(exclusions.in_thread, inquiry.matcher, asked, of_past=of_past)
    proposals = threads.propose(probe, thread, further, matches, excluded, of_past=of_past)
    return [*map(talk.checked, proposals)]


def _sections(inquiry: Inquiry) -> list[Found]:
    c = inquiry.matcher.c
    if not word_index.size(c):
        return []
    found = candidates.admitted(c, inquiry.probe, inquiry.source_ids)
    found = [one for one in found if not one.section.is_note]
    if all(one.score.coverage < SOME_WORD for one in found):
        return []
    return candidates.ranked(inquiry.text, found)


def _from_documents(inquiry: Inquiry, sections: list[Found]) -> list[Proposal]:
    if not sections:
        return []
    from hillock.answer.passage import query, route  # their imports would slow a fact's answer

    asked = query.of(inquiry.text, inquiry.words, inquiry.links)
    matches = inquiry.found.matches
    return [witness.joined(one, matches) for one in route.propose(inquiry.probe, asked, sections)]


def _completed(inquiry: Inquiry, winner: Proposal, weighed: tuple[Candidate, ...]) -> Evidence:
    """Facts that say what the reader found say it better, and know the rest of a list."""
    read, matches = confidence.passed(winner, weighed), inquiry.found.matches
    sure = matches if witness.are_imported(matches) else inquiry.found.sure
    weighed += answering.candidates(inquiry.matcher.trace)[:3]
    if witness.say_the_same(sure, winner):
        stated = inquiry.from_facts(sure)
        notes = tuple(dict.fromkeys(stated.notes or read.notes))
        return replace(stated, confidence=read.confidence, candidates=weighed, notes=notes)
    named = [link.entities[0] for link in inquiry.links if len(link.entities) == 1]
    ids = [entity.id for entity in named if entity.is_named]
    return replace(read, candidates=weighed, entity_ids=tuple(reversed(ids[:4])))
