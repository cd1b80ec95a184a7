"""The one judge of what replaces what.

Facts that conflict, the note reader and the user all bring their findings to `record`. A verdict is
on a stretch of text, and a fact is retired while every stretch that states it is replaced.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import datetime
from sqlite3 import Connection

from hillock import conflicts
from hillock.settings import CONTRADICTION_FACTOR, MAX_STRENGTH
from hillock.store import facts, predicates, removal, replacements
from hillock.store.facts import Row, Support
from hillock.store.replacements import Verdict
from hillock.store.sections import stamp

_EVERY = 100_000  # of a fact's supports
_WEIGHT = {"unsure": 0, "replaced": 1, "kept": 2}


def record(
    c: Connection, verdict: Verdict, now: datetime, reaches: Callable[[Support], bool] = bool
) -> int | None:
    """Give a verdict on a stretch, and on the others that state its facts as far as it `reaches`.

    Returns its id, or None where an earlier verdict or the user's own word already decides it.
    """
    stating = [
        s for id_ in replacements.facts_in(c, verdict) for s in facts.supports(c, id_, _EVERY)
    ]
    twins = [
        verdict._replace(
            old_id=support.passage_id, start=support.stretch[0], end=support.stretch[1]
        )
        for support in stating
        if support.passage_id not in (verdict.old_id, verdict.new_id) and reaches(support)
    ]
    id_, *_ = [_write(c, one, now) for one in (verdict, *twins)]
    follow(c, {support.passage_id for support in stating}, now)
    return id_


def retract(c: Connection, verdicts: dict[int, Verdict], now: datetime) -> list[int]:
    """Take verdicts back. Returns the facts that hold again."""
    replacements.delete(c, verdicts)
    return follow(c, {verdict.old_id for verdict in verdicts.values()}, now)


def follow(c: Connection, passage_ids: Iterable[int], now: datetime) -> list[int]:
    """Retire or revive the facts of some passages as their verdicts say. Returns the revived."""
    revived = []
    for fact in facts.rows(c, sorted(removal.facts_in(c, passage_ids))):
        followed = _followed(c, fact, now)
        if followed != fact:
            facts.save(c, followed)
            revived += [fact.id] * (followed.retired_at is None)
    return revived


def _write(c: Connection, verdict: Verdict, now: datetime) -> int | None:
    for id_, old in replacements.of(c, [verdict.old_id]).items():
        if not old.overlaps(*verdict[:3]):
            continue
        if old.new_id == verdict.new_id:
            if verdict.settled or (
                not old.settled and _WEIGHT[verdict.verdict] > _WEIGHT[old.verdict]
            ):
                replacements.save(c, id_, verdict._replace(start=old.start, end=old.end))
                return id_
            return None
        if old.verdict == "replaced" and not verdict.settled and _comes_first(old, verdict):
            return None
    return replacements.add(c, verdict, now)


def _comes_first(old: Verdict, new: Verdict) -> bool:
    """A change that is still to come does not stand in the way of an earlier one."""
    return (old.since or "") <= (new.since or old.since or "") and old.start <= new.start + (
        new.end - new.start
    ) // 2 < old.end


def _followed(c: Connection, fact: Row, now: datetime) -> Row:
    supports, ends = facts.supports(c, fact.id, _EVERY), facts.stated_end(c, fact.id)
    found = replacements.of(c, (support.passage_id for support in supports)).values()
    against = [
        v for v in found if v.verdict == "replaced" and fact.id in replacements.facts_in(c, v)
    ]
    gone = {verdict.old_id for verdict in against}
    is_over = ends is not None and ends < fact.recorded_at[:10]
    if not is_over and any(s.passage_id not in gone and s.cue != "former" for s in supports):
        strength = (
            min(MAX_STRENGTH, fact.strength / CONTRADICTION_FACTOR)
            if fact.retired_at
            else fact.strength
        )
        return fact._replace(held_until=ends, retired_at=None, retired_by=None, strength=strength)
    first = min(against, key=lambda verdict: verdict.since or "", default=None)
    since = first.since if first else fact.recorded_at[:10]
    if first and conflicts.never_ends(fact, predicates.registry(c)):
        since = None
    return fact._replace(
        held_until=ends or since,
        retired_at=fact.retired_at or stamp(now),
        retired_by=first and _successor(c, fact, first),
        strength=fact.strength * (1 if fact.retired_at or not first else CONTRADICTION_FACTOR),
    )


def _successor(c: Connection, fact: Row, verdict: Verdict) -> int | None:
    """The fact of the new words that has most in common with the old one."""

    def shared(new: Row) -> tuple[bool, int, int]:
        ours, theirs = ({side.id for side in one.sides if side} for one in (fact, new))
        return new.predicate.relation == fact.predicate.relation, len(ours & theirs), new.id

    new = facts.rows(c, removal.facts_in(c, filter(None, [verdict.new_id])) - {fact.id})
    best = max(new, key=shared, default=None)
    return best.id if best and any(shared(best)[:2]) else None
