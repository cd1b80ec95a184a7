"""Notes: what was told, each with an id of its own. Their text is that of their passages."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from sqlite3 import Connection

from hillock.english.text import sought, stem, words
from hillock.results import Note
from hillock.store import sections
from hillock.store.passages import Text, text_of

_SELECT = """
SELECT n.id, source_id, s.name, p.added_at, spacing, p.start, p.id, text, glosses, heading
FROM note n CROSS JOIN passage p ON note_id = n.id CROSS JOIN source s ON s.id = source_id
WHERE {} ORDER BY n.id, position, p.start
"""


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    source_id: int
    source: str
    added_at: str
    sentences: tuple[Text, ...]
    gaps: tuple[str, ...]  # the white space that was typed before each

    def joined(self, changed: Mapping[int, str] | None = None) -> str:
        """The text as typed, or as it reads with some sentences changed or emptied."""
        texts = ((changed or {}).get(one.id, one.text) for one in self.sentences)
        return "".join(
            gap + text for gap, text in zip(self.gaps, texts, strict=True) if text
        ).lstrip()

    def holds(self, wanted: str) -> bool:
        """Whether it has each of some words in some inflection, if only by way of a pronoun."""
        text = " ".join([self.joined(), *(g[2] for one in self.sentences for g in one.glosses)])
        stems = sought(wanted)
        return stems.issubset(map(stem, words(text))) if stems else wanted in text


def add(c: Connection) -> int:
    return c.execute("INSERT INTO note DEFAULT VALUES").lastrowid or 0


def set_spacing(c: Connection, note_id: int, text: str, spans: Iterable[tuple[int, int]]) -> None:
    """Keep what stands between the sentences at `spans`, wherever it is not one space."""
    gaps, last = {}, 0
    for start, end in spans:
        if start and text[last:start] != " " and not text[last:start].strip():
            gaps[start] = text[last:start]
        last = end
    spacing = json.dumps(gaps) if gaps else None
    c.execute("UPDATE note SET spacing = ? WHERE id = ?", (spacing, note_id))


def get(c: Connection, note_id: int) -> Stored | None:
    return next(_select(c, "n.id = ?", note_id), None) if 0 < note_id < 2**63 else None


def holding(c: Connection, passage_ids: Iterable[int]) -> list[Stored]:
    """The notes that some passages belong to."""
    where = "n.id IN (SELECT note_id FROM passage WHERE id IN (SELECT value FROM json_each(?)))"
    return list(_select(c, where, json.dumps(list(passage_ids))))


def between(c: Connection, first: str = "", last: str = "~") -> Iterator[Stored]:
    """The notes of the days from `first` to `last`, by id."""
    return _select(c, "substr(p.added_at, 1, 10) BETWEEN ? AND ?", first, last)


def in_order(found: Iterable[Stored]) -> list[Stored]:
    return sorted(found, key=lambda note: (sections.moment(note.added_at), note.id))


def public(c: Connection, note: Stored) -> Note:
    replaced, at = [], -len(note.gaps[0])
    for gap, sentence in zip(note.gaps, note.sentences, strict=True):
        at += len(gap)
        replaced += [(at + a, at + b) for a, b in sections.passage(c, sentence.id).replaced]
        at += len(sentence.text)
    return Note(note.id, note.joined(), note.added_at[:10], note.source, tuple(replaced))


def drop_empty(c: Connection) -> None:
    c.execute("DELETE FROM note WHERE NOT EXISTS (SELECT 1 FROM passage WHERE note_id = note.id)")


def _select(c: Connection, where: str, *values: object) -> Iterator[Stored]:
    for _, group in groupby(c.execute(_SELECT.format(where), values), lambda row: row[0]):
        rows = list(group)
        id_, source_id, source, added_at, spacing = rows[0][:5]
        spaces = json.loads(spacing or "{}")
        gaps = tuple(spaces.get(str(row[5]), " ") for row in rows)
        yield Stored(id_, source_id, source, added_at, tuple(text_of(r[6:]) for r in rows), gaps)
