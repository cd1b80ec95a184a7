"""Write one parsed document, touching only the sentences that differ from those stored."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from sqlite3 import Connection
from typing import NamedTuple

from hillock.english.text import ITEM_NUMBER
from hillock.extract.claims import Sentence
from hillock.learn import verdicts
from hillock.learn.learner import Learner
from hillock.operations.forget.guard import Guard
from hillock.operations.ingest import fingerprints
from hillock.operations.ingest.job import Job
from hillock.operations.ingest.parsing import Read
from hillock.operations.ingest.upgrading import Upgrade
from hillock.operations.withdrawal import withdrawing
from hillock.store import entries, parking, passages, removal, sources
from hillock.store.passages import Place, Placed


class _Slot(NamedTuple):
    """A sentence of the document: as it is stored, as it was just parsed, or both."""

    place: Place
    old: Placed | None
    read: Read | None


def store(c: Connection, job: Job, guard: Guard, now: datetime) -> tuple[int, bool]:
    """Returns the source's id, and whether undo can no longer reach past this."""
    source_id = sources.ensure(c, "file", str(job.path), now)
    stored = passages.placed(c, source_id)
    upgrade = Upgrade(c, job, guard, stored) if job.source and job.source.is_outdated else None
    writer = _Storer(c, source_id, job, guard, upgrade, now)
    writer.describe()

    def layout() -> Iterator[_Slot]:
        if upgrade:
            return _layout(job, stored, upgrade.key_of_old, upgrade.key_of_new)
        return _layout(job, stored, lambda old: old.reading, lambda read: _reading(job, read))

    # What stays is put in its new place first, so that a new sentence is learned among them.
    staying = writer.keep(layout()) if stored else {}
    leaving = [old.id for old in stored if old.id not in staying]
    new = ((place, read) for place, old, read in layout() if read and not old)
    if upgrade:
        upgrade.mark_forgotten_lists((place, read) for place, _, read in layout())
        upgrade.find_heirs(staying, reworded := list(new))
        # Facts pass from the old wording to the new, so here the old is the last to go.
        writer.learn(reworded)
        with withdrawing(c, leaving, now):
            return source_id, bool(writer.claims or leaving)
    with withdrawing(c, leaving, now):
        writer.learn(new)
    for verdict in parking.restore(
        c, source_id
    ):  # it holds in whichever file the sentence returns to
        verdicts.record(c, verdict, now, reaches=lambda _: False)
    return source_id, bool(writer.added or leaving)


def _layout(
    job: Job,
    stored: Sequence[Placed],
    key_of_old: Callable[[Placed], Hashable],
    key_of_new: Callable[[Read], Hashable],
) -> Iterator[_Slot]:
    """Each sentence's place in the document, with the stored passage that can stand for it."""
    whole: dict[str | None, list[Placed]] = defaultdict(list)
    loose: dict[Hashable, deque[Placed]] = defaultdict(deque)
    for old in stored:
        if old.place.unit in job.units and old.place.unit not in job.unparsed:
            whole[old.place.unit].append(old)
        else:
            loose[key_of_old(old)].append(old)
    parsed, positions, first_block = job.parsed(), count(), 0
    for key, unit in job.units.items():
        items: list[tuple[int, int, Placed | None, Read | None]] = [
            (old.place.unit_block or 0, old.place.start or 0, old, None)
            for old in whole.get(key, ())
        ]
        for read in next(parsed) if key in job.unparsed else ():
            same = loose.get(key_of_new(read)) if loose else None
            match = same.popleft() if same else None
            items.append((read.sentence.block, read.sentence.offset, match, read))
        kinds = [held.stored_kind for held in unit]
        for block, start, kept, fresh in items:
            held, at = unit[block], first_block + block
            said = held.said.isoformat() if held.said else None
            where = (
                held.section_at(start),
                held.line_at(start),
                kinds[block],
                said,
                held.scanned or None,
            )
            place = Place(next(positions), at, start, held.page_at(start), key, block, *where)
            yield _Slot(place, kept, fresh)
        first_block += len(unit)


class _Storer:
    def __init__(
        self,
        c: Connection,
        source_id: int,
        job: Job,
        guard: Guard,
        upgrade: Upgrade | None,
        now: datetime,
    ) -> None:
        self._c, self._source_id, self._job, self._now = c, source_id, job, now
        self._guard, self._upgrade = guard, upgrade
        self.added = self.claims = 0

    def describe(self) -> None:
        job, document = self._job, self._job.document
        sources.locate(self._c, self._source_id, str(job.path), job.digest, job.signature)
        dated = document.dated.isoformat() if document.dated else None
        title = self._shown(document.title)
        if sources.title(self._c, self._source_id) not in ("", title):
            removal.owe_scrub(self._c)
        if job.source and job.source.dated != dated:
            entries.clear(self._c, self._source_id)
        entries.owe(self._c)
        sources.describe(self._c, self._source_id, title, dated, job.voice)

    def keep(self, slots: Iterable[_Slot]) -> dict[int, Place]:
        """Move the passages that stay. Returns the place of each."""
        staying, moves, reread = {}, [], {}
        for place, old, read in slots:
            if old:
                staying[old.id] = place
                moves += [(old.id, place)] * (place != old.place)
                if read and (self._upgrade or ITEM_NUMBER.search(read.sentence.text)):
                    reread[old.id] = read
        passages.move(self._c, moves)
        # An item's number may have changed, or the way that its heading is written.
        for before in list(passages.texts(self._c, reread)):
            read = reread[before.id]
            after = replace(before, text=read.sentence.text, heading=self._shown(read.heading))
            intact = passages.is_searchable(self._c, before.id) and after.heading == read.heading
            passages.rewrite(self._c, after, _reading(self._job, read) if intact else None)
        return staying

    def learn(self, new: Iterable[tuple[Place, Read]]) -> None:
        learner = Learner(self._c, self._source_id, self._now)
        for place, read in new:
            heir = self._upgrade and self._upgrade.heirs.get(place.position)
            admitted = heir.admit(read.sentence) if heir else self._guard.admit(read.sentence)
            if admitted is None:
                continue
            heading = self._shown(read.heading)
            intact = admitted is read.sentence and heading == read.heading
            passage_id = self._add(place, admitted, heading, read if intact else None)
            if admitted is read.sentence:
                passages.show(self._c, [passage_id])
            sentence = heir.inherit(passage_id, admitted) if heir else admitted
            learner.learn(passage_id, sentence)
            self.added += 1
            self.claims += len(sentence.claims)

    def _add(self, place: Place, sentence: Sentence, heading: str, intact: Read | None) -> int:
        return passages.add(
            self._c,
            self._source_id,
            place,
            self._now,
            text=sentence.text,
            glosses=sentence.glosses,
            doubts=sentence.doubts,
            heading=heading,
            reading=_reading(self._job, intact) if intact else None,
        )

    def _shown(self, heading: str) -> str:
        heading = self._upgrade.as_redacted(heading) if self._upgrade else heading
        return self._guard.without_names(heading)


def _reading(job: Job, read: Read) -> str:
    """Blind to the digits of an item's number, so that a step put in above leaves it in place."""
    sentence, heading = read
    text = ITEM_NUMBER.sub(lambda number: re.sub(r"\d", "0", number[0]), sentence.text)
    understood = (text, sentence.claims, sentence.glosses, sentence.doubts)
    aliases = [claim.subject.aliases for claim in sentence.claims if claim.subject.aliases]
    return fingerprints.of_values(job.document.dated, heading, *understood, *aliases)
