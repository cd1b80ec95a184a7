"""Gather matched facts into Evidence: the values, their plain wording, and what to say beside."""

from __future__ import annotations

from datetime import datetime
from itertools import groupby

from hillock import conflicts
from hillock.answer import gate
from hillock.answer.facts.judging import Fit, Trail
from hillock.english.registry import Registry
from hillock.english.sentence import listed, sentence
from hillock.english.text import name_key
from hillock.evidence import Evidence
from hillock.results import Candidate
from hillock.settings import HALF_LIFE_DAYS
from hillock.store import facts
from hillock.store.facts import Row

_QUOTES = 3  # for each fact
_SHOWN = 8  # candidates


def evidence(
    question: str, matches: list[Fit], trail: Trail, registry: Registry, now: datetime
) -> Evidence:
    matches = sorted(
        matches, key=lambda m: -round(facts.strength(m.fact.strength, m.fact.confirmed_at, now), 2)
    )
    values = list({name_key(match.value): match.value for match in reversed(matches)}.values())[
        ::-1
    ]
    steps = {step.fact.id: step for match in matches for step in match.earlier}
    cited = [*steps.values(), *{match.fact.id: match for match in matches}.values()]
    statement = " ".join(
        [
            *_worded([step.fact for step in steps.values()], now),
            *_worded([m.fact for m in cited[len(steps) :]], now),
        ]
    )
    if matches[0].counted:
        values = [str(len(values))]
        statement = f"{values[0]} that I know of. {statement}"
    elif matches[0].entity is None and len(values) == 1:
        statement = f"{values[0].title()}. {statement}"
    weighed = candidates(trail)
    totals = [
        [c.scores["score"] for c in weighed if (c.verdict == "passed") == won]
        for won in (True, False)
    ]
    ids = [
        entity.id
        for match in matches[:3]
        for entity in (match.entity, match.anchor)
        if entity and entity.name != "I"
    ]
    if (
        len(values) == 1
        and (only := matches[0].entity)
        and only.kind == "person"
        and matches[0].anchor.kind != "person"
    ):
        ids.append(only.id)
    return Evidence(
        question,
        tuple(values),
        statement,
        tuple(dict.fromkeys(s.citation for match in cited for s in match.supports[:_QUOTES])),
        "fact",
        max(support.confidence for support in matches[0].supports),
        tuple(facts.public(match.fact, match.supports, now) for match in cited),
        tuple(dict.fromkeys(reversed(ids)))[::-1],
        tuple(_notes(matches, trail, registry, now)),
        weighed,
        gate.margin(max(totals[0], default=1.0), max(totals[1], default=0.0)),
        verbatim=bool(matches[0].counted),
    )


def candidates(trail: Trail) -> tuple[Candidate, ...]:
    found = [
        Candidate(label, "fact", {"score": scores.total, **scores._asdict()}, verdict)
        for label, (scores, verdict) in trail.weighed.items()
    ]
    return tuple(sorted(found, key=lambda c: (c.verdict != "passed", -c.scores["score"]))[:_SHOWN])


def _worded(rows: list[Row], now: datetime) -> list[str]:
    """One sentence for each run of facts that differ only in their object."""
    found = []
    for (subject, predicate, stance, qualifiers, is_over), run in groupby(
        rows,
        lambda r: (r.subject.name, r.predicate.name, r.stance, r.qualifiers, _is_over(r, now)),
    ):
        objects = list(dict.fromkeys(row.object.name for row in run if row.object))
        values = [("", listed(objects))] if objects else []
        values += [(marker, entity.name) for marker, entity in qualifiers]
        found.append(sentence(subject, predicate, values, stance, past=is_over))
    return list(dict.fromkeys(found))


def _is_over(fact: Row, now: datetime) -> bool:
    return bool(fact.retired_at) and (fact.held_until or "") <= now.date().isoformat()


def _notes(matches: list[Fit], trail: Trail, registry: Registry, now: datetime) -> list[str]:
    notes = ["There are more than are shown here."] if trail.cut else []
    first = matches[0]
    if any(
        other.supports[0].source_id != first.supports[0].source_id
        and other.fact.sides[0] == first.fact.sides[0]
        and conflicts.conflict(first.fact, other.fact, "", registry) in ("clash", "contradiction")
        for other in matches[1:10]
    ):
        notes.append("The sources disagree, and their dates do not settle it.")
    if first.fact.retired_at and (first.fact.held_until or "~") <= now.date().isoformat():
        notes.append(f"This held until {first.fact.held_until}.")
    relation = registry[first.fact.predicate.relation]
    changeable = relation.changes or (
        not relation.values and conflicts.values(first.fact, registry) == "one"
    )
    days = (now - datetime.fromisoformat(first.fact.confirmed_at)).days
    if changeable and days >= HALF_LIFE_DAYS and not first.fact.retired_at:
        notes.append(f"Last confirmed {days} days ago; it may have changed.")
    return notes
