"""Put the user's word before an agent's, and show the agent's beside it where the two differ.

Facts settle this as they are learned. A note with no fact can be weighed only when it is asked for.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from sqlite3 import Connection

from hillock.answer import pipeline
from hillock.answer.gate import Probe
from hillock.answer.inquiry import Inquiry
from hillock.english.text import name_key
from hillock.evidence import Evidence, Refusal
from hillock.results import Citation
from hillock.store import facts, sections, sources, word_index
from hillock.store.layout import Layout

_SHOWN = 3
_SAME_MATTER = 0.7  # the share of the question that an agent's note must hold to be read


def decide(inquiry: Inquiry) -> Evidence | Refusal:
    def among(source_ids: Collection[int]) -> Evidence | Refusal:
        return pipeline.decide(replace(inquiry, source_ids=source_ids))

    c = inquiry.c
    verdict, user = pipeline.decide(inquiry), sources.named(c, "user")
    if (
        isinstance(verdict, Refusal)
        or user is None
        or inquiry.source_ids is not None
        or verdict.working
    ):
        return verdict
    agents = [id_ for id_ in sources.tellers(c) if id_ != user.id]
    tellers = {cited.source.partition(":")[0] for cited in verdict.citations}
    if not agents or tellers.isdisjoint(("user", "agent")):
        return verdict
    if "user" in tellers and verdict.route == "fact":
        if overruled := facts.overruled(c, (fact.id for fact in verdict.facts), agents):
            return _with_conflict(verdict, (support.citation for support in overruled))
        if "agent" in tellers:  # facts have found that both can hold
            return verdict
    if "agent" not in tellers and not _is_spoken_of(c, inquiry.probe, agents):
        return verdict
    own = among([user.id]) if "agent" in tellers else verdict
    if isinstance(own, Refusal):
        return verdict
    theirs = verdict if tellers == {"agent"} else among(agents)
    if isinstance(theirs, Refusal) or _keys(theirs) <= _keys(own):
        return verdict if verdict.values == own.values else own
    return _with_conflict(own, theirs.citations)


def _is_spoken_of(c: Connection, probe: Probe, agents: Collection[int]) -> bool:
    """By words alone, so that most answers of the user's own wait for no reader."""
    keys = word_index.best(c, probe.rarity.counts(probe.stems), _SHOWN, agents)
    texts = (Layout(note.passages).searchable for note in sections.load(c, keys))
    return any(probe.coverage(text) >= _SAME_MATTER for text in texts)


def _keys(evidence: Evidence) -> set[str]:
    return set(map(name_key, evidence.values))


def _with_conflict(evidence: Evidence, others: Iterable[Citation]) -> Evidence:
    said = [
        f'This conflicts with what {cited.source} said on {cited.told}: "{cited.quote}"'
        for cited in dict.fromkeys(others)
        if cited.source.startswith("agent:")
    ]
    return replace(evidence, notes=(*evidence.notes, *said[:_SHOWN]))
