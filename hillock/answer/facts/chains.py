"""Two hops: a phrase of the question is answered first, and its answer takes its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from hillock.answer import question
from hillock.answer.facts import roles
from hillock.answer.facts.frames import frames
from hillock.answer.facts.judging import Fit
from hillock.answer.facts.matching import Matcher
from hillock.answer.linking import Naming
from hillock.answer.question import ANCHOR, Token, plain
from hillock.english.names import MEASURES

_REACH = 9  # words that a phrase may have on each side of its name
_MAX_MIDDLES = 200
_RELATIVES = ("that", "which", "who", "whom", "where", "whose")


class Middle(NamedTuple):
    """A phrase such as "my cello teacher", with the facts that say what it stands for."""

    link: Naming
    matches: list[Fit]


def middles(
    matcher: Matcher, words: tuple[Token, ...], link: Naming, others: Sequence[Naming]
) -> Iterator[Middle]:
    """Each phrase around a name that facts resolve, the longest first."""
    starts = [
        at
        for at in range(max(0, link.start - _REACH), link.start + 1)
        if _may_start(words, at, link)
    ]
    ends = [
        at
        for at in range(link.end, min(len(words), link.end + _REACH) + 1)
        if _may_end(words, at, link)
    ]
    spans = [(start, end) for start in starts for end in ends if end - start > len(link.span)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if all(
            word.among("function", "filler") for word in (*words[:start], *words[end:])
        ) and question.read(words).form not in ("where", "when", "much"):
            continue
        if start == link.start and any(word.among("be", "do") for word in words[link.end : end]):
            continue  # a clause, not a phrase
        kept = [at for at in range(start, end) if at in link.span or not _is_glue(words, at, start)]
        inner = (plain("what"), *(words[at] for at in kept), *_gap(words[start:end]))

        def moved(old: Naming, kept: list[int] = kept) -> Naming:
            at = kept.index(old.start) + 1
            return old._replace(start=at, end=at + len(old.span))

        inside = [moved(other) for other in others if set(other.span) <= set(kept)]
        found = [
            m
            for m in matcher.matches(inner, moved(link), inside)
            if m.entity and not (m.entity.kind in MEASURES and not m.entity.proper)
        ]
        entities = tuple(dict.fromkeys(match.entity for match in found if match.entity))
        if 0 < len(entities) <= _MAX_MIDDLES:
            yield Middle(Naming(start, end, entities), found)


def onward(
    matcher: Matcher, words: tuple[Token, ...], middle: Middle, others: Sequence[Naming]
) -> list[Fit]:
    """What the question asks of the entities in the middle. No fact is walked twice."""
    walked = {match.fact.id for match in middle.matches}
    return [
        replace(match, earlier=earlier, sure=match.sure and all(link.sure for link in earlier))
        for match in matcher.matches(words, middle.link, others)
        if match.fact.id not in walked
        for earlier in [tuple(m for m in middle.matches if m.entity == match.anchor)]
    ]


def peers(matcher: Matcher, words: tuple[Token, ...], link: Naming) -> list[Fit]:
    """Those who share a value with an entity: co-authors, or books with the same author."""
    outside = [word for at, word in enumerate(words) if at not in link.span]
    if len(link.entities) != 1 or not any(word.among("peer") for word in outside):
        return []
    asked = question.read((*words[: link.start], ANCHOR, *words[link.end :]))
    entity, found = link.entities[0], []
    for side, predicate, given in matcher.used(entity):
        every = frames(predicate, matcher.registry)
        said = {at for frame in every for spot in roles.spots(asked, frame) for at in spot.words}
        relation = every[0].relation
        known = relation.words.union(*relation.nouns)
        rest = [asked.words[at] for at in asked.content - said]
        if given or not said or asked.form not in ("who", "what"):
            continue
        if not all(
            word.among("peer") or word.stem in known or word.low in ("person", "people")
            for word in rest
        ):
            continue
        far = "object" if side == "subject" else "subject"
        for first in filter(matcher.stands, matcher.rows(entity, side, predicate)):
            if (shared := getattr(first, far)) is None:
                continue
            step = matcher.stated(first, shared, entity)
            for second in filter(matcher.stands, matcher.rows(shared, far, predicate)):
                if second.id != first.id:
                    found.append(
                        replace(
                            matcher.stated(second, getattr(second, side), shared), earlier=(step,)
                        )
                    )
    return found


def _may_start(words: tuple[Token, ...], at: int, link: Naming) -> bool:
    if at == link.start or words[at].among("determiner") or words[at].low in ("my", "our"):
        return not (at and words[at - 1].among("determiner") and words[at - 1].low != "that")
    return not words[at].among("function") and (at == 0 or words[at - 1].among("preposition"))


def _may_end(words: tuple[Token, ...], at: int, link: Naming) -> bool:
    return (
        at == link.end or not words[at - 1].among("function") or words[at - 1].among("preposition")
    )


def _is_glue(words: tuple[Token, ...], at: int, start: int) -> bool:
    """ "The firm that Ada joined" is asked as "what firm Ada joined"."""
    word = words[at]
    fronted = word.among("preposition") and [w.low for w in words[at + 1 : at + 2]] in (
        ["which"],
        ["whom"],
    )
    return (
        fronted
        or (word.low in _RELATIVES and not word.capital)
        or (at == start and word.among("determiner"))
    )


def _gap(phrase: tuple[Token, ...]) -> list[Token]:
    """The preposition that "where" or "to which" stands for, to go at the end."""
    if phrase[-1].among("preposition"):
        return []
    for before, word in pairwise(phrase):
        if word.low in ("which", "whom") and before.among("preposition"):
            return [before]
        if word.low == "where":
            return [plain("in")]
    return []
