"""Hand a question to the passage route, with what the facts have shown about it."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from hillock.answer import answering, bars, lookup, question
from hillock.answer.chains import Middle
from hillock.answer.judging import Match
from hillock.answer.linking import Link
from hillock.answer.lookup import Found
from hillock.answer.matching import Matcher
from hillock.answer.question import Token
from hillock.english.names import USER
from hillock.english.text import terms
from hillock.evidence import Evidence, Refusal
from hillock.settings import Gate
from hillock.store import search

_MORE_EAGER: dict[Gate, Gate] = {"careful": "normal", "normal": "eager", "eager": "eager"}


class PassageRoute:
    def __init__(
        self,
        matcher: Matcher,
        text: str,
        words: tuple[Token, ...],
        links: list[Link],
        gate: Gate,
        now: datetime,
    ) -> None:
        self._matcher, self._text, self._words, self._links = matcher, text, words, links
        self._gate, self._now = gate, now
        self._asked = question.read(words)

    def answer(self, found: Found) -> Evidence | Refusal:
        if not search.size(self._matcher.c):
            return Refusal("no such relation")
        middle = found.middle if found.middle and self._is_description(found.middle) else None
        # A document's sentence may well hold both hops; notes seldom do.
        if middle and not found.unsure and middle.matches[0].supports[0].kind != "file":
            return self._chained(middle)
        verdict = self._direct(found)
        if middle and isinstance(verdict, Evidence) and _agrees(middle.matches[0], verdict):
            verdict = Refusal("no such relation")  # the reader stopped after the first hop
        if (
            middle
            and isinstance(verdict, Refusal)
            and isinstance(chained := self._chained(middle), Evidence)
        ):
            return chained
        return verdict

    def _is_description(self, middle: Middle) -> bool:
        """Whether a phrase picks out one named thing, and is not itself what is asked for."""
        first = self._words[middle.link.start]
        opens = first.low in ("the", "my", "our") or (
            middle.link.start not in self._asked.typed
            and "'s" in (w.low for w in self._words[middle.link.start : middle.link.end])
        )
        rest = self._asked.content - set(middle.link.span) - set(self._asked.typed)
        return (
            opens
            and bool(middle.link.entities[0].proper)
            and bool(rest or self._asked.form not in ("who", "what", "terse"))
        )

    def _direct(self, found: Found) -> Evidence | Refusal:
        proposed = found.unsure or self._proposed()
        # A fact that says the same is a second witness, so the reader may be less sure.
        verdict = self._read(self._text, _MORE_EAGER[self._gate] if proposed else self._gate)
        if isinstance(verdict, Refusal) or not proposed:
            return self._with_entities(verdict)
        if agreeing := [match for match in proposed if _agrees(match, verdict)]:
            if all(match.supports[0].confidence == 1 for match in agreeing):
                trace, registry = self._matcher.trace, self._matcher.registry
                return answering.evidence(self._text, proposed, trace, registry, self._now)
            return self._with_entities(verdict)
        return self._with_entities(self._read(self._text, self._gate))

    def _proposed(self) -> list[Match]:
        """The facts whose relation is only similar to the one asked for."""
        self._matcher.propose = True
        found = lookup.one_hop(self._matcher, self._words, self._links[:3])
        self._matcher.propose = False
        return found.unsure

    def _chained(self, middle: Middle) -> Evidence | Refusal:
        """A fact says who "my teacher" is, and a passage answers the rest."""
        link, words = middle.link, self._words
        name = link.entities[0].name
        text = self._text[: words[link.start].start] + name + self._text[words[link.end - 1].end :]
        verdict = self._read(text, self._gate)
        if isinstance(verdict, Refusal):
            return verdict
        matcher = self._matcher
        first = answering.evidence(text, middle.matches, matcher.trace, matcher.registry, self._now)
        return replace(
            verdict,
            statement=f"{first.statement} {verdict.statement}",
            citations=tuple(dict.fromkeys(first.citations + verdict.citations)),
            facts=first.facts,
            entity_ids=first.entity_ids,
        )

    def _read(self, text: str, gate: Gate) -> Evidence | Refusal:
        from hillock.answer.passage import route  # its imports would slow a fact's answer
        from hillock.answer.passage.query import Query

        names = tuple(
            name
            for link in self._links
            if link.entities[0].proper and link.entities[0].name != USER
            if (name := self._text[self._words[link.start].start : self._words[link.end - 1].end])
            in text
            if not name.islower()
        )
        sortal = any(self._words[at].among("sortal") for at in self._asked.typed)
        kind = "" if sortal or self._asked.kind == "group" else self._asked.kind
        barred = (
            *bars.reversed_roles(self._matcher),
            *bars.other_relations(self._matcher, self._asked, self._links),
        )
        query = Query(text, self._asked.form == "whether", kind, names, barred)
        return route.answer(self._matcher.c, query, gate)

    def _with_entities(self, verdict: Evidence | Refusal) -> Evidence | Refusal:
        named = [link.entities[0] for link in self._links if len(link.entities) == 1]
        ids = [entity.id for entity in named if entity.proper and entity.name != USER]
        return replace(verdict, entity_ids=tuple(reversed(ids[:4])))


def _agrees(match: Match, read: Evidence) -> bool:
    ours, theirs = set(terms(match.value)), set(terms(" ".join(read.values)))
    same_place = any(support.text == read.citations[0].quote for support in match.supports)
    return same_place and bool(ours & theirs or match.value in read.values)
