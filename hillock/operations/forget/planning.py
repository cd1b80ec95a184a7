"""Work out all that must go with a fact, a note, a name, some words or a source."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import datetime
from sqlite3 import Connection

from hillock.english.text import fold, sought, stem, terms, words
from hillock.errors import InputError
from hillock.operations import scope
from hillock.operations.adjustments import stored_fact, stored_note
from hillock.operations.forget import copies, keywords, markers, naming
from hillock.operations.forget.aiming import Aim, parts
from hillock.operations.forget.plan import Plan
from hillock.operations.forget.redaction import Statement, glossed
from hillock.operations.inputs import resolved
from hillock.results import Fact
from hillock.store import entities, facts, passages, removal, sources
from hillock.store.passages import Text


def plan_fact(c: Connection, fact_id: int, agent: str | None, now: datetime) -> Plan:
    """An agent may take back only its own words, and cannot keep the user's out by doing so."""
    fact, aim = stored_fact(c, fact_id, now), Aim(c, now)
    aim.plan.fact_ids.add(fact_id)
    if agent is not None:
        own = sources.named(c, sources.agent_name(agent))
        if own is None or not facts.rests_on(c, [fact_id], own.id):
            raise InputError(
                f"Fact {fact_id} does not rest on this agent's word alone, so only the user can "
                f"forget it: hillock forget --fact {fact_id}"
            )
        aim.plan.marks = False
        return aim.resolve()
    copies.follow(aim, [fact_id], ())
    stating = removal.passages_stating(c, aim.plan.fact_ids)
    for passage in _echoes(c, fact):
        if passage.id not in stating and passage.id not in aim.blanks:
            aim.echoes[passage.id] = Statement.of(passage.text, (0, 0), (0, 0), parts(fact))
    return aim.resolve()


def plan_note(c: Connection, note_id: int, agent: str | None, now: datetime) -> Plan:
    note, aim = stored_note(c, note_id), Aim(c, now)
    if agent is not None and note.source != sources.agent_name(agent):
        raise InputError(
            f"Note {note_id} is not this agent's own, so only the user can forget it: "
            f"hillock forget --note {note_id}"
        )
    aim.whole = {sentence.id for sentence in note.sentences}
    aim.plan.fact_ids = removal.facts_only_in(c, aim.whole)
    aim.plan.marks = agent is None
    if note.source == "user":  # what an agent wrote is no reason to erase anyone else's words
        copies.follow(aim, removal.facts_in(c, aim.whole), note.sentences)
    return aim.resolve()


def plan_entity(c: Connection, name: str, now: datetime) -> Plan:
    """A capital means a name: Will is not the will, even if only the will is in any fact."""
    found = entities.called(c, name)
    is_thing = any(e.kind == "date" or not (e.proper or e.name == name) for e in found)
    if not found or (is_thing and name.istitle()):
        aim = Aim(c, now)
        if terms(name) or name.istitle():
            naming.aim_at(aim, (), name)
        if _has_text(plan := aim.resolve()):
            return plan
    naming.aim_at(aim := Aim(c, now), [entities.find(c, name)])
    return aim.resolve()


def plan_words(c: Connection, typed: str, now: datetime) -> Plan:
    """With capitals they are a name, if anything goes by it. Otherwise every use counts."""
    found = entities.called(c, typed)
    if typed.istitle():
        naming.aim_at(aim := Aim(c, now), [e for e in found if e.proper], typed, longer_too=True)
        if _has_text(plan := aim.resolve()):
            return plan
    aim = Aim(c, now)
    if named := [entity for entity in found if entity.is_named]:
        naming.aim_at(aim, named, longer_too=True)  # with their other names
    if terms(typed):
        aim.plan.entity_ids.update(entity.id for entity in entities.holding(c, words(typed)))
        aim.plan.fact_ids |= removal.facts_naming(c, aim.plan.entity_ids)
    keywords.aim_at(aim, typed)
    if not (plan := aim.resolve()):
        raise InputError(f"Nothing in the memory holds {typed!r}, so nothing was erased.")
    return plan


def plan_source(c: Connection, name: str) -> Plan:
    path = str(resolved(name))
    inside = path.rstrip(os.sep) + os.sep
    found, plan = scope.sources_called(c, name), Plan()
    if name.strip():
        followed = sources.folders(c) + sources.missing(c)
        plan.paths = [one for one in followed if one == path or one.startswith(inside)]
    if not found and not plan.paths:
        raise scope.no_source(name)
    for source in found:
        plan.source_ids.append(source.id)
        plan.dropped.update(passages.ids(c, source.id))
        if source.digest:
            plan.keys |= {markers.of_path(source.name), markers.of_content(source.digest)}
    plan.fact_ids = removal.facts_only_in(c, plan.dropped)
    # It is then as if the agent had never spoken, and so its words keep nothing out of a file.
    plan.marks = not any(source.kind == "agent" for source in found)
    return plan


def _has_text(plan: Plan) -> bool:
    return bool(plan.fact_ids or plan.dropped or plan.rewritten or plan.titles)


def _echoes(c: Connection, fact: Fact) -> Iterator[Text]:
    """Sentences that hold all of a fact's words, though no extractor drew the fact from them."""
    if not (names := words(f"{fact.subject} {fact.object or ' '.join(fact.qualifiers)}")):
        return
    needle = max(names, key=len)
    wanted = {*terms(" ".join(names)), *sought(fact.predicate)}
    wanted.update(map(stem, words(fact.subject)[-1:]))  # "I" is no term, but is the subject
    for passage in passages.prose(c):
        text = glossed(passage.text, passage.glosses)
        if needle in fold(text) and wanted.issubset(map(stem, words(text))):
            yield passage
