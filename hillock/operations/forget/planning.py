"""Work out all that must go with a fact, an entity or a source. Nothing here writes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from sqlite3 import Connection

from hillock.english.text import fold, name_key, stem, terms, words
from hillock.errors import InputError
from hillock.operations import scope
from hillock.operations.forget import markers
from hillock.operations.forget.redaction import (
    NameFinder,
    Statement,
    black_out,
    glossed,
    name_keys,
    redact,
)
from hillock.operations.inputs import resolved
from hillock.operations.mending import stored_fact
from hillock.results import Erasure, Fact
from hillock.store import (
    entities,
    facts,
    overview,
    passages,
    removal,
    sources,
)
from hillock.store.erased import Key
from hillock.store.passages import Text


@dataclass
class Plan:
    """All that one forget will change."""

    fact_ids: set[int] = field(default_factory=set)
    entity_ids: set[int] = field(default_factory=set)
    dropped: set[int] = field(default_factory=set)  # passages
    unindexed: set[int] = field(default_factory=set)  # they stay only as other facts' evidence
    rewritten: dict[int, tuple[Text, Text]] = field(default_factory=dict)  # before and after
    titles: dict[int, str] = field(default_factory=dict)
    source_ids: list[int] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    keys: set[Key] = field(default_factory=set)  # markers beyond those of facts and sentences
    marks: bool = True  # whether it leaves markers at all

    def erasure(self, c: Connection, now: datetime) -> Erasure:
        redacted = sum(before.text != after.text for before, after in self.rewritten.values())
        doomed = facts.load(c, sorted(self.fact_ids), now)
        return Erasure(tuple(doomed), len(self.dropped) + redacted)


def plan_fact(c: Connection, fact_id: int, agent: str | None, now: datetime) -> Plan:
    """An agent may take back only its own words, and cannot keep the user's out by doing so."""
    fact, plan = stored_fact(c, fact_id, now), Plan({fact_id}, marks=agent is None)
    finder, stating = NameFinder((), {}), removal.passages_stating(c, [fact_id])
    if agent is not None:
        own = sources.named(c, sources.agent_name(agent))
        if own is None or not stating.issubset(passages.ids(c, own.id)):
            raise InputError(
                f"Fact {fact_id} does not rest on this agent's word alone, so only the user can "
                f"forget it: hillock forget --fact {fact_id}"
            )
    for passage in passages.texts(c, stating):
        _plan_passage(c, plan, passage, finder, now)
    for passage in _echoes(c, fact) if agent is None else ():
        if passage.id not in stating:
            echo = Statement.of(passage.text, (0, 0), (0, 0), _parts(fact))
            _plan_passage(c, plan, passage, finder, now, echo)
    _plan_glosses(c, plan, fact_id)
    return plan


def plan_entity(c: Connection, name: str, now: datetime) -> Plan:
    entity = entities.find(c, name)
    plan, marked, others = Plan(entity_ids={entity.id}), set[Key](), dict[str, bool]()
    needles, containing = [], []
    for alias in removal.aliases(c, entity.id):
        found = [a for a in removal.aliases_containing(c, alias.key) if a.entity_id != entity.id]
        # A name that a namesake shares says nothing of whom a sentence is about.
        shared = any(a.key == alias.key and (alias.short or not a.short) for a in found)
        if shared or (alias.short and not (entity.proper and entity.kind != "place")):
            continue
        keys = name_keys(
            alias.key, "part" if alias.short else "proper" if entity.proper else "common"
        )
        marked.update(keys)
        plan.keys.update(() if alias.short else keys)  # later files may know another Ren
        needles.append(max(alias.key.split(" "), key=len))
        containing += [a for a in found if not a.short]
    others.update((alias.key, alias.proper) for alias in containing)
    finder = NameFinder(marked, others)
    # "Orla's car" cannot stay without the name; "Tarn Library" can outlive Tarn.
    for entity_id in {alias.entity_id for alias in containing}:
        if finder.spans(entities.get(c, entity_id).name):
            plan.entity_ids.add(entity_id)
    plan.fact_ids = removal.facts_naming(c, plan.entity_ids)
    touched = {p.id: p for p in passages.texts(c, removal.passages_stating(c, plan.fact_ids))}
    for passage in passages.prose(c):
        folded = fold(f"{passage.heading} {passage.text} {passage.glosses}")
        if any(needle in folded for needle in needles):
            touched[passage.id] = passage
    for passage in touched.values():
        _plan_passage(c, plan, passage, finder, now)
    for source_id, title in sources.titles(c):
        if spans := finder.spans(title):
            plan.titles[source_id] = black_out(title, spans)
    return plan


def plan_source(c: Connection, name: str) -> Plan:
    path = str(resolved(name))
    inside = path.rstrip(os.sep) + os.sep
    found, plan = scope.sources_called(c, name), Plan()
    if name.strip():
        plan.folders = [f for f in sources.folders(c) if f == path or f.startswith(inside)]
    if not found and not plan.folders:
        raise scope.no_source(name)
    for source in found:
        plan.source_ids.append(source.id)
        plan.dropped.update(passages.ids(c, source.id))
        if source.digest:
            plan.keys |= {markers.of_path(source.name), markers.of_content(source.digest)}
    plan.fact_ids = removal.facts_only_in(c, plan.dropped)
    return plan


def _plan_passage(
    c: Connection, plan: Plan, passage: Text, finder: NameFinder, now: datetime, *echo: Statement
) -> None:
    """Drop a sentence that says what must go, or redact it if other facts rest on it."""
    supports = {support.fact_id: support for support in removal.supports(c, passage.id)}
    gone, kept = list(echo), list[Statement]()
    for fact in facts.load(c, list(supports), now):
        _, _, clause, value = supports[fact.id]
        value = value if fact.object else (0, 0)
        statement = Statement.of(passage.text, clause, value, _parts(fact))
        (gone if fact.id in plan.fact_ids else kept).append(statement)
    if not kept and (gone or finder.spans(glossed(passage.text, passage.glosses))):
        plan.dropped.add(passage.id)
        return
    text, glosses = redact(passage.text, passage.glosses, gone, kept, finder)
    after = Text(
        passage.id, text, glosses, black_out(passage.heading, finder.spans(passage.heading))
    )
    # Even when the other facts need every word of it, a reader must not find the fact there.
    if text != passage.text or not plan.fact_ids.isdisjoint(supports):
        plan.unindexed.add(passage.id)
    if after != passage:
        plan.rewritten[passage.id] = passage, after


def _plan_glosses(c: Connection, plan: Plan, fact_id: int) -> None:
    """Where a pronoun was resolved to something known only from this fact, unresolve it."""
    (parts,) = removal.parts(c, [fact_id])
    lonely = {
        alias.key
        for entity_id in parts.entity_ids
        if {edge[0] for edge in overview.edges(c, entity_id, 2)} == {fact_id}
        for alias in removal.aliases(c, entity_id)
    }
    for passage in passages.prose(c) if lonely else ():
        if passage.id not in plan.dropped and passage.glosses:
            _, after = plan.rewritten.get(passage.id, (passage, passage))
            left = tuple(g for g in after.glosses if not any(_names(g[2], key) for key in lonely))
            if left != after.glosses:
                plan.rewritten[passage.id] = passage, replace(after, glosses=left)


def _names(text: str, key: str) -> bool:
    return f" {key} " in f" {name_key(text)} "


def _echoes(c: Connection, fact: Fact) -> Iterator[Text]:
    """Sentences that hold all of a fact's words, though no extractor drew the fact from them."""
    if not (names := words(f"{fact.subject} {fact.object or ' '.join(fact.qualifiers)}")):
        return
    needle = max(names, key=len)
    wanted = {*terms(" ".join(names)), *(terms(fact.predicate) or map(stem, words(fact.predicate)))}
    wanted.update(map(stem, words(fact.subject)[-1:]))  # "I" is no term, but is the subject
    for passage in passages.prose(c):
        text = glossed(passage.text, passage.glosses)
        if needle in fold(text) and wanted.issubset(map(stem, words(text))):
            yield passage


def _parts(fact: Fact) -> tuple[str, ...]:
    return (fact.subject, fact.predicate, fact.object, *fact.qualifiers)
