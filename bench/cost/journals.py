"""Fill a memory with thousands of notes, as telling them would, but without the note reader."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from hillock import Memory
from hillock.extract.claims import Sentence
from hillock.learn.learner import Learner
from hillock.operations import tell
from hillock.operations.extractors import read_statement
from hillock.store import entries, notes, passages, sections, sources, vector_index
from hillock.store.sections import NotePart
from hillock.vsa.meaning import close_vector

_SPAN = timedelta(days=1_000)


class Jotting(NamedTuple):
    text: str  # one sentence
    kind: str  # of its one part; an event or a plan is on the day that it is told


def fill(memory: Memory, jottings: Sequence[Jotting]) -> None:
    """Store them in one transaction, as told at even steps over the days up to yesterday."""
    last = memory._db.now() - timedelta(days=1)
    with memory._db.write() as c:
        source_id = sources.ensure(c, "user", "user", last)
        for at, (text, kind) in enumerate(jottings, passages.next_position(c, source_id)):
            told = last - _SPAN * max(0, 1 - at / len(jottings))
            sentence, meaning = _read(text)
            day = None if kind == "state" else told.date().isoformat()
            parts = [NotePart(0, 0, len(text), kind, day, day)]
            place = passages.Place(at, at, 0, section=at)
            id_ = tell.add(c, source_id, notes.add(c), place, sentence, told)
            vector_index.put(c, sections.key(source_id, at), meaning)
            entries.put(c, id_, parts)
            Learner(c, source_id, told).learn(id_, sentence, parts)


@cache
def _read(text: str) -> tuple[Sentence, bytes]:
    (sentence,) = read_statement("parser", text, date.today(), lambda _: None, True)
    return sentence, close_vector(text).tobytes()
