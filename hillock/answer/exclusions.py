"""The stretches of text that the facts show to be no answer, however sure the reader is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hillock.answer import plainness
from hillock.answer.candidates import Found
from hillock.answer.frames import frames
from hillock.answer.judging import SURE
from hillock.answer.linking import Link
from hillock.answer.matching import Matcher
from hillock.answer.question import Asked
from hillock.english.names import USER
from hillock.english.text import terms
from hillock.english.wording import parse
from hillock.store import facts
from hillock.store.entities import Entity
from hillock.store.facts import Row, Support

Stretch = tuple[int, int, int]  # passage id, start, end
Excluded = dict[str, list[Stretch]]  # under each verdict, its stretches

_FACTS = 20  # for each entity and side
_LINKS = 3


def in_thread(matcher: Matcher, asked: Asked, thread: Sequence[Found], of_past: bool) -> Excluded:
    """A note only partly parsed is left to the reader."""
    plain = (note.section for note in thread if plainness.of_note(matcher.c, note.section))
    parsed = {passage.id for section in plain for passage in section.passages}
    found = {
        "superseded": () if asked.negated else fallen(matcher, of_past or asked.past),
        "roles reversed": reversed_roles(matcher, named=True),
    }
    return {verdict: [s for s in found[verdict] if s[0] in parsed] for verdict in found}


def in_documents(matcher: Matcher, asked: Asked, links: Sequence[Link]) -> tuple[Stretch, ...]:
    return (*reversed_roles(matcher, named=False), *other_relations(matcher, asked, links))


def reversed_roles(matcher: Matcher, named: bool) -> Iterator[Stretch]:
    """The clauses that state the asked relation with the roles the other way round.

    With `named`, only those between names: the parser misplaces the other parts of a terse note.
    """
    for entity, side, predicate in dict.fromkeys(matcher.trace.reversed):
        if side == "qualifier":
            rows = [
                row
                for row in facts.qualified_by(matcher.c, entity.id, _FACTS)
                if row.predicate == predicate
            ]
        else:
            rows = matcher.rows(entity, side, predicate)[:_FACTS]
        for fact in rows:
            parties = (fact.subject, fact.object, *(entity for _, entity in fact.qualifiers))
            if not named or sum(map(_is_name, parties)) > 1:
                for support in _sure(matcher, fact):
                    yield support.passage_id, _start(fact, support), support.end


def other_relations(matcher: Matcher, asked: Asked, links: Sequence[Link]) -> Iterator[Stretch]:
    """The subjects and objects of facts that plainly state another relation than the one asked.

    A reader takes "was born in Tarn" for a citizenship, and "grew up in Tarn" for a birthplace.
    """
    registry, stems = matcher.registry, {word.stem for word in asked.words} - {"be", "have"}
    meant = registry.worded_by(stems)
    wordings = {wording.head for relation in meant for wording, _ in relation.says + relation.asks}
    named = {term for head in wordings if stems.issuperset(head) for term in head}
    life_event = asked.kind in ("place", "date") and any(
        relation.values == "one" and relation.kinds[0] == "person" for relation in meant
    )
    for link in links[:_LINKS] if meant else ():
        for side in ("subject", "object"):
            for fact in facts.about(matcher.c, link.entities[0].id, side, _FACTS):
                head = parse(fact.predicate.name).head
                known = life_event or fact.predicate.relation in registry.relations
                if not known or head in (*wordings, ("be",)):
                    continue
                if any(stems.issuperset(f.wording.head) for f in frames(fact.predicate, registry)):
                    continue
                for support in _sure(matcher, fact):
                    if named.isdisjoint(terms(support.text)):
                        yield support.passage_id, _start(fact, support), support.value_end


def fallen(matcher: Matcher, of_past: bool) -> Iterator[Stretch]:
    """The facts that would have answered but do not hold, and whatever ended them."""
    for fact in matcher.trace.fallen[-_FACTS:]:
        if of_past and fact.held_until:  # it did hold once, which a mistake never did
            continue
        ending = [
            row
            for row in facts.rows(matcher.c, filter(None, [fact.retired_by]))
            if row.stance != "affirmed" or row.predicate.relation != fact.predicate.relation
        ]
        for row in (fact, *ending):
            for support in _sure(matcher, row):
                yield support.passage_id, _start(row, support), support.end


def _is_name(entity: Entity | None) -> bool:
    return entity is not None and entity.proper and entity.kind != "date" and entity.name != USER


def _sure(matcher: Matcher, fact: Row) -> list[Support]:
    return [support for support in facts.supports(matcher.c, fact.id) if support.confidence >= SURE]


def _start(fact: Row, support: Support) -> int:
    """Where a fact's words start, which may be before its clause does."""
    found = support.text.find(fact.subject.name)
    return min(support.start, support.value_start, found if found >= 0 else support.start)
