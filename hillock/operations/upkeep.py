"""Draw what only a model can draw from text that is already stored: a file's, or an older format's.

Each step is a transaction of its own, so a run that is stopped goes on where it was.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import date, datetime
from itertools import groupby
from sqlite3 import Connection

from hillock.answer.gather import title
from hillock.conflicts import Said
from hillock.english import dates
from hillock.learn import parts
from hillock.operations import replacing
from hillock.store import entries, facts, predicates, replacements, sections, vector_index
from hillock.store.database import Database
from hillock.store.layout import Layout
from hillock.store.sections import NotePart, Passage, Section
from hillock.vsa.meaning import close_vector

Write = Callable[[], AbstractContextManager[Connection]]

_AT_ONCE = 200  # sections to a transaction
_ANNOUNCED = 30  # sections, which take some seconds
_log = logging.getLogger("hillock")
_BOX = re.compile(r"(?:\[.\]|[☐□]|TODO|NEXT|WAITING):? *")


def catch_up(db: Database, write: Write) -> None:
    """`write` is the database's `write`, or its `jot` for one who must not wait."""
    fill_vectors(db, write)
    with db.read() as c:
        token = entries.owed(c)
        unread = {} if token is None else entries.unread(c)
    if token is None:
        return
    if len(unread) >= _ANNOUNCED:
        _log.warning("Reading %d notes and sections for events, plans and tasks.", len(unread))
    for key, ids in unread.items():
        _read(db, write, key, ids)
    with write() as c:
        entries.paid(c, token)


def fill_vectors(db: Database, write: Write) -> None:
    """Until then, a section that is new or has changed is found by its words alone."""
    with db.read() as c:
        if not vector_index.waiting(c, 1):
            return
    with write() as c:
        vector_index.pass_over_rows(c)
        waiting = vector_index.waiting(c)
    if len(waiting) >= _AT_ONCE * 2:
        _log.warning("Indexing %d sections by their meaning.", len(waiting))
    for start in range(0, len(keys := list(waiting)), _AT_ONCE):
        with db.read() as c:
            found = sections.load(c, some := keys[start : start + _AT_ONCE])
        vectors = {
            one.key: close_vector(title(one) + Layout(one.passages).searchable) for one in found
        }
        with write() as c:
            for key in some:
                if vector_index.claim(c, waiting[key]) and key in vectors:
                    vector_index.put(c, key, vectors[key].tobytes())


def _read(db: Database, write: Write, key: int, ids: set[int]) -> None:
    """Find a section's parts. A note of an older format is also judged again."""
    with db.read() as c:
        if not (loaded := sections.load(c, [key])):
            return
        (section,) = loaded
        found = dict(_parts(section, ids))
        told = datetime.fromisoformat(section.added_at)
        suspects = _suspects(c, section, found, told) if section.is_note else []
    with write() as c:
        if [[p.text for p in one.passages] for one in sections.load(c, [key])] == [
            [p.text for p in section.passages]
        ]:
            for id_, own in found.items():
                entries.put(c, id_, own)
            own_ids = [one.id for one in section.passages]
            _drop_guesses(c, own_ids if section.is_note else [], suspects)
            replacing.record(c, suspects, own_ids, told)


def _drop_guesses(c: Connection, ids: list[int], suspects: list[replacing.Suspect]) -> None:
    """The reader's verdict takes the place of an earlier guess. Any other stays as a faint link."""
    for id_, old in replacements.by(c, ids).items():
        if old.verdict != "unsure":
            continue
        if any(old.overlaps(one.passage.id, one.start, one.end) for one in suspects):
            replacements.delete(c, [id_])
        else:
            replacements.save(c, id_, old._replace(confidence=0.0))


def _suspects(
    c: Connection, note: Section, found: dict[int, Sequence[NotePart]], told: datetime
) -> list[replacing.Suspect]:
    """As when it was told: facts judge whole statements, and later files are not there yet."""
    registry = predicates.registry(c)
    lines = [
        replacing.NewWords(
            one.text,
            found.get(one.id, ()),
            [Said.of(*pair, registry) for pair in facts.stated_in(c, one.id)],
            is_hearsay=any(why in ("hedged", "possible") for _, _, why in one.doubts),
        )
        for one in note.passages
    ]
    return [
        one
        for one in replacing.suspects(c, lines, note.source, note.age)
        if one.passage.changed or datetime.fromisoformat(one.section.added_at) <= told
    ]


def _parts(section: Section, ids: set[int]) -> Iterator[tuple[int, Sequence[NotePart]]]:
    for _, members in groupby(section.passages, lambda passage: passage.block):
        block = list(members)
        if ids.isdisjoint(passage.id for passage in block):
            continue
        day = _day(section, block[0])
        if block[0].kind == "plan":
            from hillock.documents.calendars import schedule

            found = [[NotePart(0, 0, len(one.text), *schedule(one.text))] for one in block]
        elif block[0].kind == "task":
            text, opening = Layout(block).text, _BOX.search(block[0].text)
            span = (opening.end() if opening else 0, len(text))
            found = [[parts.of_task(text, span, day or date.fromisoformat(section.added_at[:10]))]]
        else:
            found = parts.of_sentences([one.text for one in block], day) if day else []
            # What a diary once meant to do is no open task.
            found = [[p for p in own if section.is_note or p.kind != "task"] for own in found]
        yield from zip((one.id for one in block), [*found, *[[]] * len(block)], strict=False)


def _day(section: Section, first: Passage) -> date | None:
    """The day on which a paragraph was written, if anything says."""
    if section.is_note:
        return date.fromisoformat(section.added_at[:10])
    headed = [min(days) for days in dates.days_in(section.heading).values() if len(days) == 1]
    stated = first.said or (None if headed else section.dated)
    return date.fromisoformat(stated) if stated else next(reversed(headed), None)
