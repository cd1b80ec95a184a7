"""Weigh facts that conflict, and bring the loser to the judge.

Authority decides first, then the dates that the facts or their documents give, then the order
of telling. How often a fact was repeated never counts.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from sqlite3 import Connection

from hillock import conflicts
from hillock.conflicts import Conflict
from hillock.english import dates, lexicon
from hillock.english.registry import Registry
from hillock.english.text import words
from hillock.english.wording import parse
from hillock.errors import InputError
from hillock.learn import verdicts
from hillock.settings import CONFIRMATION_GAIN, MAX_STRENGTH
from hillock.store import facts, predicates, removal, replacements
from hillock.store.facts import Row, Support
from hillock.store.replacements import Verdict
from hillock.store.sections import stamp


@dataclass
class Outcome:
    replaced: list[int] = field(default_factory=list)
    kept: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def related(c: Connection, fact: Row, registry: Registry, same_value: bool) -> list[Row]:
    """The current facts about the same subject that a fact might repeat or conflict with."""
    relation = registry[fact.predicate.relation]
    names = [relation.name, relation.opposite]
    found: list[Row] = []
    if same_value and fact.object:
        names += registry.ended_by(fact.predicate.name)
        if "owner" in names[2:]:
            used = predicates.of_entity(c, fact.object.id, "object")
            names += [
                p.relation
                for p in used
                if parse(p.name).noun
                or (parse(p.name).object == "with" and not parse(p.name).past)
                or parse(p.name).head[0] in lexicon.stems("possessing")
            ]
        for side in ("subject", "object"):
            found += facts.current(c, fact.subject.id, side, names, fact.object.id)
    else:
        # The sentence's own subject counts too: "Actually, Ada wrote ..." is about Ada.
        for at, entity in enumerate(fact.sides):
            if entity and (at == 0 or relation.symmetric or entity == fact.subject):
                for side in ("subject", "object"):
                    rows = facts.current(c, entity.id, side, names)
                    found += [row for row in rows if relation.symmetric or row.sides[at] == entity]
    return sorted({row.id: row for row in found if row.id != fact.id}.values())


def settle(c: Connection, fact: Row, cue: str, registry: Registry, now: datetime) -> Outcome:
    """Weigh a fact against every current one that it conflicts with."""
    outcome = Outcome()
    rivals = _rivals(c, fact, cue, registry)
    for old, conflict in rivals:
        winner = None if conflict == "doubt" else _winner(c, fact, old, conflict, registry, now)
        if winner is None:
            outcome.kept.append(old.id)
        elif winner is fact:
            (
                outcome.replaced if _outdate(c, old, fact, cue, registry, now) else outcome.kept
            ).append(old.id)
        elif _outdate(c, fact, old, "", registry, now):
            outcome.notes.append(f"Kept as history only, because this still stands: {old.text}")
            break
    return outcome


def _rivals(c: Connection, fact: Row, cue: str, registry: Registry) -> list[tuple[Row, Conflict]]:
    if fact.stance == "hedged":
        return []
    count = conflicts.values(fact, registry)
    others = related(c, fact, registry, same_value=True)
    if count == "one" or cue in ("corrects", "updates", "ends") or fact.object is None:
        others = sorted({*others, *related(c, fact, registry, same_value=False)})
    judged = [(old, conflicts.conflict(fact, old, cue, registry)) for old in others]
    found = [pair for pair in judged if pair[1]]
    choices = [old for old, conflict in found if conflict != "contradiction"]
    if count != "one" and len(choices) > 1:  # the cue does not say which of them it replaces
        return [(old, "doubt" if old in choices else conflict) for old, conflict in found]
    if cue == "corrects" and len(found) == len(choices) == 1:
        return [(choices[0], "clash")]
    return found


def _winner(
    c: Connection, new: Row, old: Row, conflict: Conflict, registry: Registry, now: datetime
) -> Row | None:
    """The fact that stands, or None when nothing settles it and both are shown."""
    past = [conflicts.is_past_state(fact, registry) for fact in (new, old)]
    ours, theirs = facts.supports(c, new.id), facts.supports(c, old.id)
    kinds = ours[0].kind, theirs[0].kind
    if conflict == "clash" and any(past) and ours[0].cue != "corrects":
        if all(past) or (past[1] and kinds == ("agent", "user")):
            return None
        return new if past[1] else old
    if kinds.count("user") == 1:
        return new if kinds[0] == "user" else old
    dated = new.held_from != old.held_from and ours[0].cue != "corrects"
    if dated and new.held_from and old.held_from:
        return new if new.held_from > old.held_from else old
    if kinds in (("user", "user"), ("agent", "agent")):
        return new if is_later(ours, theirs, tie=new.id > old.id) else old
    for mine in ours:
        for other in theirs:
            if mine.source_id == other.source_id:
                later = (mine.position, new.id) > (other.position, old.id)
                cued = (mine if later else other).cue in ("corrects", "updates", "ends")
                # In a conversation, to say something else later is to correct it.
                cued |= bool(mine.speaker and other.speaker) and _same_matter(new, mine, other)
                return (new if later else old) if cued else None
    days = _day(new, ours), _day(old, theirs)
    if "" in days or days[0] == days[1] or not _same_matter(new, ours[0], theirs[0]):
        return None
    return new if days[0] > days[1] else old


def is_later(ours: Sequence[Support], theirs: Sequence[Support], tie: bool) -> bool:
    """Whether one fact was last told after another. `tie` is for two of one sentence."""
    first, second = (
        max((s for s in supports if s.kind == supports[0].kind), key=lambda s: s.order)
        for supports in (ours, theirs)
    )
    if first.passage_id == second.passage_id:
        return tie
    if first.source_id != second.source_id:  # their positions do not compare
        return (first.order[0], first.passage_id) > (second.order[0], second.passage_id)
    return first.order > second.order


def _day(fact: Row, supports: list[Support]) -> str:
    """The latest day on which a document says that the fact held."""
    return max(fact.held_from or "", *(support.dated or "" for support in supports))


def _same_matter(fact: Row, ours: Support, theirs: Support) -> bool:
    """False where "the rent" stands in documents whose titles name different things."""
    if fact.subject.proper:
        return True

    def topic(title: str) -> set[str]:
        undated = dates.YEAR.sub(" ", dates.CALENDAR.sub(" ", title))
        return set(words(undated)) - lexicon.words("function") - set(dates.MONTHS)

    # A mailbox has no title, but each message stands under its subject.
    first, second = (
        topic(one.heading.partition(" > ")[0] if one.speaker else one.title)
        for one in (ours, theirs)
    )
    return first <= second or second <= first


def _outdate(c: Connection, old: Row, by: Row, cue: str, registry: Registry, now: datetime) -> bool:
    """False if the user has said that both hold. A mistake never held, so it gets no last day."""
    stated, new = (facts.supports(c, fact.id, 1)[0] for fact in (old, by))
    mistake = cue == "corrects" and not registry.is_event(old.predicate.relation, by.predicate.name)
    since = None if mistake else by.held_from or new.dated or new.added_at[:10]
    verdicts.record(
        c, Verdict(stated.passage_id, *stated.stretch, new.passage_id, "replaced", 1.0, since), now
    )
    return facts.rows(c, [old.id])[0].retired_at is not None


def confirm(c: Connection, fact_id: int, now: datetime) -> None:
    for fact in facts.rows(c, [fact_id]):
        faded = facts.strength(fact.strength, fact.confirmed_at, now)
        strength = min(MAX_STRENGTH, faded + CONFIRMATION_GAIN)
        at = max(stamp(now), fact.confirmed_at)  # a note may be back-dated
        facts.save(c, fact._replace(strength=strength, confirmed_at=at))


def release(c: Connection, passage_ids: Collection[int], now: datetime) -> None:
    """Take back what some passages stated, and revive what only they had replaced."""
    others = removal.passages_stating(c, removal.facts_in(c, passage_ids)).difference(passage_ids)
    facts.withdraw(c, passage_ids)
    freed = verdicts.retract(c, replacements.by(c, passage_ids), now)
    resettle(c, freed + verdicts.follow(c, others, now), now)


def resettle(c: Connection, fact_ids: Iterable[int], now: datetime) -> None:
    registry = predicates.registry(c)
    for fact_id in fact_ids:
        for fact in facts.rows(c, [fact_id]):
            if fact.retired_at is None:
                settle(c, fact, facts.supports(c, fact.id)[0].cue, registry, now)


def reconcile(c: Connection, entity_id: int, now: datetime) -> None:
    """Settle an entity's facts again, newest first, after a merge has brought others to it."""
    resettle(c, reversed(list(facts.ids(c, entity_id, False, None))), now)


def set_many(c: Connection, predicate: str, many: bool) -> None:
    """Say whether a predicate holds many values. It governs what is told from now on."""
    relations = {found.relation for found in predicates.named(c, predicate.strip())}
    if not relations:
        raise InputError(f"No fact has the predicate {predicate!r}. `facts` shows those in use.")
    for relation in relations:
        predicates.set_many(c, relation, many)
