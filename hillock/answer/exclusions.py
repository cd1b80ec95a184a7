"""The stretches of text that the facts show to be no answer, however sure the reader is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hillock.answer import plainness
from hillock.answer.candidates import Found
from hillock.answer.judging import SURE
from hillock.answer.matching import Matcher
from hillock.answer.question import Asked
from hillock.store import facts
from hillock.store.entities import Entity
from hillock.store.facts import Row, Support

Stretch = tuple[int, int, int]  # passage id, start, end
Excluded = dict[str, list[Stretch]]  # under each verdict, its stretches

_FACTS = 20  # for each entity and side


def in_thread(matcher: Matcher, asked: Asked, thread: Sequence[Found], of_past: bool) -> Excluded:
    """A note only partly parsed is left to the reader."""
    plain = (note.section for note in thread if plainness.of_note(matcher.c, note.section))
    parsed = {passage.id for section in plain for passage in section.passages}
    found = {
        "superseded": () if asked.negated else fallen(matcher, of_past or asked.past),
        "roles reversed": reversed_roles(matcher),
    }
    return {verdict: [s for s in found[verdict] if s[0] in parsed] for verdict in found}


def reversed_roles(matcher: Matcher) -> Iterator[Stretch]:
    """The clauses that state the asked relation with the roles the other way round.

    Only those between names: the parser misplaces the other parts of a terse note.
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
            if sum(map(_is_name, parties)) > 1:
                for support in _sure(matcher, fact):
                    yield support.passage_id, _start(fact, support), support.end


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
    return entity is not None and entity.is_named and entity.kind != "date"


def _sure(matcher: Matcher, fact: Row) -> list[Support]:
    return [support for support in facts.supports(matcher.c, fact.id) if support.confidence >= SURE]


def _start(fact: Row, support: Support) -> int:
    """Where a fact's words start, which may be before its clause does."""
    found = support.text.find(fact.subject.name)
    return min(support.start, support.value_start, found if found >= 0 else support.start)
