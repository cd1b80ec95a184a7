"""Write one parsed document, touching only the sentences that differ from those stored."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count
from sqlite3 import Connection

from hillock.learn.learner import Learner
from hillock.operations.forget.guard import Guard
from hillock.operations.ingest import fingerprints
from hillock.operations.ingest.job import Job
from hillock.operations.ingest.parsing import Read
from hillock.operations.withdrawal import withdrawing
from hillock.store import passages, search, sources
from hillock.store.passages import Place, Placed
from hillock.vsa.indexing import prepare

_INDEXED_AT_ONCE = 1_000


def store(c: Connection, job: Job, guard: Guard, now: datetime) -> tuple[int, bool]:
    """Returns the source's id, and whether any sentence came or went."""
    document = job.document
    source_id = sources.ensure(c, "file", str(job.path), now)
    sources.locate(c, source_id, str(job.path), job.digest, job.signature)
    dated = document.dated.isoformat() if document.dated else None
    sources.describe(c, source_id, guard.without_names(document.title), dated)
    stored = passages.placed(c, source_id)
    # What stays is put in its new place first, so that a new sentence is learned among them.
    layout = _layout(job, stored) if stored else ()
    staying = {item.id: place for place, item in layout if isinstance(item, Placed)}
    moved = (old.id for old in stored if staying.get(old.id, old.place) != old.place)
    passages.move(c, [(id_, staying[id_]) for id_ in moved])
    leaving = [old.id for old in stored if old.id not in staying]
    with withdrawing(c, leaving, now):
        new = ((place, item) for place, item in _layout(job, stored) if isinstance(item, Read))
        added = _learn(c, source_id, job, new, guard, now)
    return source_id, bool(added or leaving)


def _layout(job: Job, stored: Sequence[Placed]) -> Iterator[tuple[Place, Placed | Read]]:
    """Each sentence's place in the document, with the stored passage that can stand for it."""
    whole: dict[str | None, list[Placed]] = defaultdict(list)
    loose: dict[str | None, deque[Placed]] = defaultdict(deque)
    for old in stored:
        if old.place.unit in job.units and old.place.unit not in job.unparsed:
            whole[old.place.unit].append(old)
        else:
            loose[old.reading].append(old)
    parsed, positions, first_block = job.parsed(), count(), 0
    for key, unit in job.units.items():
        items: list[tuple[int, int, Placed | Read]] = [
            (old.place.unit_block or 0, old.place.start or 0, old) for old in whole.get(key, ())
        ]
        for read in next(parsed) if key in job.unparsed else ():
            same = loose.get(_reading(job, read)) if loose else None
            items.append(
                (read.sentence.block, read.sentence.offset, same.popleft() if same else read)
            )
        for block, start, item in items:
            held, at = unit[block], first_block + block
            where = held.section_at(start), held.line_at(start), held.kind
            yield Place(next(positions), at, start, held.page_at(start), key, block, *where), item
        first_block += len(unit)


def _learn(
    c: Connection,
    source_id: int,
    job: Job,
    new: Iterator[tuple[Place, Read]],
    guard: Guard,
    now: datetime,
) -> int:
    learner = Learner(c, source_id, now)
    rows: list[tuple[int, str, str, bytes]] = []
    added = 0
    for place, read in new:
        if (sentence := guard.admit(read.sentence)) is None:
            continue
        heading = guard.without_names(read.index_row[1])
        intact = sentence is read.sentence and heading == read.index_row[1]
        passage_id = passages.add(
            c,
            source_id,
            place,
            now,
            text=sentence.text,
            glosses=sentence.glosses,
            doubts=sentence.doubts,
            heading=heading,
            reading=_reading(job, read) if intact else None,
        )
        if intact:
            rows.append((passage_id, *read.index_row))
        elif sentence is read.sentence:  # only its heading was redacted
            rows.append((passage_id, *prepare([(sentence.text, sentence.glosses, heading)])[0]))
        learner.learn(passage_id, sentence)
        added += 1
        if len(rows) >= _INDEXED_AT_ONCE:
            search.add(c, rows)
            rows = []
    search.add(c, rows)
    return added


def _reading(job: Job, read: Read) -> str:
    sentence, (_, heading, _) = read
    understood = (sentence.text, sentence.claims, sentence.glosses, sentence.doubts)
    return fingerprints.of_values(job.document.dated, heading, *understood)
