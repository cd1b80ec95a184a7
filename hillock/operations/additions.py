"""Find what a worded answer may add: its own note, and one associated fact or note."""

from __future__ import annotations

from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple

from hillock.answer.inquiry import Scope
from hillock.english.text import terms
from hillock.evidence import Evidence
from hillock.results import Citation
from hillock.store import associations, facts, overview, sections, word_index
from hillock.store.layout import Layout
from hillock.store.sections import Section

_ASIDE_CHARS = 200
_TRIED = 4  # facts, and notes for each associate


class Aside(NamedTuple):
    text: str
    citation: Citation


def own_note(c: Connection, evidence: Evidence) -> str:
    """The cited note, if the user wrote it and all of it holds."""
    key = sections.of_passage(c, evidence.citations[0].passage or 0)
    found = [] if key is None or evidence.notes else sections.load(c, [key])
    return next((Layout(one.passages).text for one in found if _holds(one)), "")


def aside(where: Scope, evidence: Evidence, associates: Mapping[int, str]) -> Aside | None:
    """A current fact that joins the answer to its strongest associate, or else a note on one."""
    if where.as_of or where.source_ids is not None:
        return None
    c, said = where.c, {cited.quote for cited in evidence.citations}
    active = evidence.entity_ids[-associations.MAX_ACTIVE :]
    for fact in facts.load(c, overview.linking(c, active, list(associates))[:_TRIED], where.now):
        if fact.citations[0].quote not in said and len(fact.text) <= _ASIDE_CHARS:
            return Aside(fact.text, fact.citations[0])
    for name in associates.values():
        keys = word_index.best(c, word_index.frequencies(c, terms(name)), _TRIED)
        for note in filter(_holds, sections.load(c, keys)):
            text = Layout(note.passages).text
            if name in text and len(text) <= _ASIDE_CHARS and not any(q in text for q in said):
                return Aside(f'"{text}"', note.citation(text, note.passages[0]))
    return None


def _holds(note: Section) -> bool:
    layout = Layout(note.passages)
    return (
        note.source_kind == "user"
        and not layout.replaced
        and all(change.verdict == "kept" for change in layout.changed)
        and not any(part.kind == "state" and part.last_day for part in layout.parts)
    )
