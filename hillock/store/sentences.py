"""Read passages back with what the facts say about them, for the passage route."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from hillock.results import Citation


@dataclass(frozen=True, slots=True)
class Stated:
    """Where a passage states a fact, and how that fact stands today."""

    clause: tuple[int, int]
    value: tuple[int, int]
    standing: str  # "affirmed", "denied", "hedged", "former" or "superseded"


@dataclass(frozen=True, slots=True)
class Passage:
    id: int
    source_id: int
    position: int
    block: int | None
    text: str
    heading: str
    glosses: tuple[tuple[int, int, str], ...]
    doubts: tuple[tuple[int, int, str], ...]
    stated: tuple[Stated, ...]
    source_kind: str
    citation: Citation

    @property
    def is_superseded(self) -> bool:
        """Whether every fact that it states has been retired."""
        return bool(self.stated) and all(fact.standing == "superseded" for fact in self.stated)


_SELECT = """
SELECT p.id, p.source_id, p.position, p.block, p.text, p.heading, p.glosses, p.doubts, p.page,
       p.added_at, s.kind, s.name
FROM passage p JOIN source s ON s.id = p.source_id
"""
_STATED = """
SELECT u.start, u.end, u.value_start, u.value_end,
       CASE WHEN u.cue = 'former' THEN 'former'
            WHEN f.retired_at IS NOT NULL THEN 'superseded'
            ELSE f.stance END
FROM support u JOIN fact f ON f.id = u.fact_id WHERE u.passage_id = ?
"""


def load(c: Connection, ids: Sequence[int]) -> list[Passage]:
    return _passages(c, "WHERE p.id IN (SELECT value FROM json_each(?))", (json.dumps(ids),))


def around(c: Connection, passage: Passage, before: int, after: int) -> list[Passage]:
    """The passage with its neighbours in the same paragraph, in order."""
    return _passages(
        c,
        "WHERE p.source_id = ? AND p.position BETWEEN ? AND ? AND p.block IS ? ORDER BY p.position",
        (passage.source_id, passage.position - before, passage.position + after, passage.block),
    )


def _passages(c: Connection, where: str, arguments: tuple[object, ...]) -> list[Passage]:
    found = []
    for row in c.execute(_SELECT + where, arguments).fetchall():
        id_, source_id, position, block, text, heading, glosses, doubts = row[:8]
        page, added_at, kind, name = row[8:]
        told = added_at[:10] if kind in ("user", "agent") else None
        stated = tuple(Stated(r[:2], r[2:4], r[4]) for r in c.execute(_STATED, (id_,)))
        place = (id_, source_id, position, block)
        marks = (_stretches(glosses), _stretches(doubts), stated)
        found.append(Passage(*place, text, heading, *marks, kind, Citation(text, name, page, told)))
    return found


def _stretches(stored: str | None) -> tuple[tuple[int, int, str], ...]:
    return tuple(sorted((start, end, text) for start, end, text in json.loads(stored or "[]")))
