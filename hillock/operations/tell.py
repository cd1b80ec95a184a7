"""Learn a typed statement, and keep it as a note."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from datetime import date, datetime, time
from itertools import groupby
from sqlite3 import Connection
from textwrap import shorten

from hillock.answer import candidates, gathering
from hillock.answer.candidates import Found
from hillock.answer.gate import Probe, Rarity
from hillock.conversation import Conversation
from hillock.english.utterance import to_forget
from hillock.errors import InputError
from hillock.extract.claims import Mention, Sentence
from hillock.learn.learner import Learner
from hillock.operations import replacing, salience
from hillock.operations.extractors import read_statement
from hillock.operations.forget.guard import Guard
from hillock.results import Learned
from hillock.settings import ExtractorName
from hillock.store import (
    associations,
    facts,
    journal,
    notes,
    passages,
    replacements,
    sections,
    sources,
    vector_index,
)
from hillock.store.database import Database
from hillock.vsa.indexing import prepare, searchable
from hillock.vsa.meaning import close_vector

_SUMMARY_CHARS = 80
_SECTION_CHARS = 900  # a longer statement is found and read in parts
_READ_CHARS = 300
_EARLIEST = date(1900, 1, 1)


def tell(
    db: Database,
    text: str,
    conversation: Conversation,
    agent: str | None,
    extractor: ExtractorName,
    day: date | None = None,
) -> Learned:
    if matter := to_forget(text):  # kept as a note, it would be one more copy
        command = f"hillock forget --words {shlex.quote(matter)}"
        return Learned(notes=(f"Nothing was kept or erased. This erases it: {command}",))

    def recent(pronoun: str) -> Mention | None:
        with db.read() as c:
            entity = salience.recent(c, conversation, pronoun)
        if entity is None:
            return None
        return Mention(entity.name, entity.kind, bool(entity.proper), role=entity.role)

    dated = _back_dated(day, db.now())
    sentences = read_statement(extractor, text, (dated or db.now()).date(), recent, agent is None)
    parts = [_Part(run) for run in _runs(sentences)]
    summary = f'the statement "{shorten(text, _SUMMARY_CHARS, placeholder=" …").rstrip(".")}"'
    kind, name = ("user", "user") if agent is None else ("agent", sources.agent_name(agent))
    with db.read() as c:
        before, later = neighbours(c, text, sentences, name, dated)
    suspects = list(replacing.suspects(before, text))
    with db.write() as c:
        now = db.now()  # read once it is this writer's turn, so that later is never earlier
        with journal.recording(c, summary, now):
            source_id, note_id = sources.ensure(c, kind, name, now), notes.add(c)
            notes.set_spacing(c, note_id, text, spans(sentences))
            if agent is None:  # only the owner can take back a forget
                Guard(c).lift(sentences)
            learner = Learner(c, source_id, dated or now)
            first = passages.next_position(c, source_id)
            ids = [
                id_
                for part in parts
                for id_ in part.store(c, source_id, note_id, first, learner, dated or now)
            ]
            learned = outcome(c, learner, suspects, later, ids, note_id, dated or now)
            if agent is None:  # an agent's turn could not be taken back when it is forgotten
                associations.reinforce(c, learner.active)
        stated = learned.added + learned.confirmed
        salience.note(c, conversation, learner.active, salience.coordinated(stated))
    return learned


def neighbours(
    c: Connection,
    text: str,
    sentences: Sequence[Sentence],
    teller: str,
    told: datetime | None,
    edited: notes.Stored | None = None,
) -> tuple[list[Found], list[Found]]:
    """What a note may replace; and if it was `told` in the past, the notes that may replace it."""
    found = replacing.earlier(c, text, sentences, teller)
    if told is None:
        return found, []
    own = [one.id for one in edited.sentences] if edited else []
    if linked := {sections.of_passage(c, v.old_id) for _, v in replacements.by(c, own)}:
        keys = linked - {one.section.key for one in found}
        found += candidates.weighed(c, Probe(text[:_READ_CHARS], Rarity(c)), filter(None, keys))
    block = passages.placed(c, edited.id, "note")[0].place.block if edited else None
    age = sections.note_age(told.isoformat(), block)
    found = gathering.oldest_first(one for one in found if one.section.passages[0].id not in own)
    later = [one for one in found if one.section.is_note and one.section.age > age]
    return [one for one in found if one not in later], later


def add(
    c: Connection,
    source_id: int,
    note_id: int,
    place: passages.Place,
    sentence: Sentence,
    told: datetime,
) -> int:
    text, glosses, doubts = sentence.text, sentence.glosses, sentence.doubts
    return passages.add(
        c, source_id, place, told, text=text, glosses=glosses, doubts=doubts, note_id=note_id
    )


def spans(sentences: Sequence[Sentence]) -> list[tuple[int, int]]:
    return [(one.offset, one.offset + len(one.text)) for one in sentences]


def outcome(
    c: Connection,
    learner: Learner,
    suspects: Sequence[replacing.Suspect],
    later: Sequence[Found],
    ids: Sequence[int],
    note_id: int,
    now: datetime,
) -> Learned:
    """Record what a note, whose passages are `ids`, does to the others, and say what it changed."""
    new_id = ids[0] if ids else None
    retired = replacing.record_retired(c, learner.replaced, new_id, now)
    changes, ended = replacing.record(c, suspects, new_id, now)
    # A faint link has a question read the two together, in the order of their days.
    for section in sections.load(c, (one.section.key for one in later)):
        for old in passages.texts(c, ids):
            link = (old.id, 0, len(old.text), section.passages[0].id, "unsure", 0.0)
            replacements.add(c, replacements.Verdict(*link), now)
    kept_ids = [id_ for id_ in learner.kept if id_ not in ended]
    added, confirmed, replaced, kept = (
        tuple(facts.load(c, list(dict.fromkeys(found)), now))
        for found in (learner.added, learner.confirmed, learner.replaced + ended, kept_ids)
    )
    said = tuple(learner.notes)
    return Learned(added, confirmed, replaced, kept, said, (*retired, *changes), note_id)


def _back_dated(day: date | None, now: datetime) -> datetime | None:
    """Noon on a past day. None is now."""
    if day is None or (day := date(day.year, day.month, day.day)) == now.date():
        return None
    if not _EARLIEST <= day < now.date():
        raise InputError(f"A note cannot be dated {day}. Give a day from {_EARLIEST} to today.")
    return datetime.combine(day, time(12), now.tzinfo)


class _Part:
    """A note, or one section of a long one, with its vectors. They are made before the write."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences
        self._signs = prepare((sentence.text, sentence.glosses, "") for sentence in sentences)
        self._vector = close_vector(" ".join(searchable(s.text, s.glosses) for s in sentences))

    def store(
        self,
        c: Connection,
        source_id: int,
        note_id: int,
        block: int,
        learner: Learner,
        told: datetime,
    ) -> list[int]:
        """Returns the ids of its passages."""
        section, ids = passages.next_position(c, source_id), []
        for position, sentence in enumerate(self._sentences, section):
            place = passages.Place(position, block, sentence.offset, section=section)
            ids.append(add(c, source_id, note_id, place, sentence, told))
            learner.learn(ids[-1], sentence)
        vector_index.add(c, zip(ids, self._signs, strict=True))
        vector_index.set_note(c, ids[0], self._vector.tobytes())
        return ids


def _runs(sentences: list[Sentence]) -> list[list[Sentence]]:
    return [list(run) for _, run in groupby(sentences, lambda one: one.offset // _SECTION_CHARS)]
