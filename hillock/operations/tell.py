"""Keep a typed statement as a note, and learn from it."""

from __future__ import annotations

import logging
import shlex
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time
from itertools import groupby
from sqlite3 import Connection
from textwrap import shorten

from hillock.answer import gather
from hillock.answer.calculating import agenda
from hillock.answer.gate import Probe, Rarity
from hillock.conflicts import Said
from hillock.conversation import Conversation
from hillock.english.registry import Registry
from hillock.english.utterance import to_forget
from hillock.errors import HillockError, InputError
from hillock.extract.claims import Mention, Sentence
from hillock.learn import parts, verdicts
from hillock.learn.learner import Learner
from hillock.operations import replacing, salience
from hillock.operations.extractors import read_statement
from hillock.operations.forget.guard import Guard
from hillock.operations.replacing import NewWords, Suspect
from hillock.results import Learned
from hillock.settings import ExtractorName
from hillock.store import (
    associations,
    entries,
    facts,
    journal,
    notes,
    passages,
    predicates,
    replacements,
    sections,
    sources,
    vector_index,
)
from hillock.store.database import Database
from hillock.store.replacements import Verdict
from hillock.store.sections import NotePart
from hillock.vsa.meaning import close_vector

_SUMMARY_CHARS = 80
_SECTION_CHARS = 900  # a longer statement is found and read in parts
_LINKED = 3  # later notes that a back-dated one is to be read with
_RELATED = 0.3
_EARLIEST = date(1900, 1, 1)
_log = logging.getLogger("hillock")


@dataclass
class Examined:
    """What the note reader makes of a note. It must not run inside a write."""

    parts: list[list[NotePart]]
    suspects: list[Suspect] = field(default_factory=list)
    later: list[int] = field(default_factory=list)  # passages of related notes of later days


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
        return entity and Mention(entity.name, entity.kind, bool(entity.proper), role=entity.role)

    dated, faults = _back_dated(day, db.now()), list[str]()
    kind, name = ("user", "user") if agent is None else ("agent", sources.agent_name(agent))
    sentences, examined = [Sentence(text)], Examined([[]])
    with _surviving(faults):
        sentences = (
            read_statement(extractor, text, (dated or db.now()).date(), recent, agent is None)
            or sentences
        )
        examined = Examined([[] for _ in sentences])
        examined = read(db, sentences, name, dated or db.now(), is_past=bool(dated))
    runs = [
        list(run)
        for _, run in groupby(
            range(len(sentences)), lambda at: sentences[at].offset // _SECTION_CHARS
        )
    ]
    vectors = [close_vector(_searchable([sentences[at] for at in run])) for run in runs]
    summary = f'the statement "{shorten(text, _SUMMARY_CHARS, placeholder=" …").rstrip(".")}"'
    with db.write() as c:
        now = db.now()  # read once it is this writer's turn, so that later is never earlier
        with journal.recording(c, summary, now):
            source_id, note_id, told = (
                sources.ensure(c, kind, name, now),
                notes.add(c),
                dated or now,
            )
            notes.set_spacing(c, note_id, text, spans(sentences))
            first, ids = passages.next_position(c, source_id), []
            for run, vector in zip(runs, vectors, strict=True):
                for at in run:
                    place = passages.Place(
                        first + at, first, sentences[at].offset, section=first + run[0]
                    )
                    ids.append(add(c, source_id, note_id, place, sentences[at], told))
                    entries.put(c, ids[at], examined.parts[at])
                vector_index.put(c, sections.key(source_id, first + run[0]), vector.tobytes())
            learned, learner = None, Learner(c, source_id, told)
            with _surviving(faults, c):
                if agent is None:  # only the owner can take back a forget
                    Guard(c).lift(sentences)
                for id_, sentence, own in zip(ids, sentences, examined.parts, strict=True):
                    learner.learn(id_, sentence, own)
                learner.notes += faults
                if agent is None:  # an agent's turn could not be taken back when it is forgotten
                    associations.reinforce(c, learner.active)
                learned = outcome(c, learner, examined, ids, note_id, told)
        if learned is None:
            return Learned(notes=tuple(faults), note=note_id)
        salience.note(
            c, conversation, learner.active, salience.coordinated(learned.added + learned.confirmed)
        )
        if not any(claim.is_whole for claim in sentences[-1].claims):
            salience.note_strangers(conversation, sentences[-1].names)
    return learned


def read(
    db: Database,
    sentences: Sequence[Sentence],
    teller: str,
    told: datetime,
    *,
    is_past: bool,
    edited: notes.Stored | None = None,
) -> Examined:
    found = parts.of_sentences([one.text for one in sentences], told.date())
    with db.read() as c:
        block = passages.placed(c, edited.id, "note")[0].place.block if edited else None
        age = sections.note_age(told.isoformat(), block) if is_past else None
        registry = predicates.registry(c)
        new = [_new_words(one, own, registry) for one, own in zip(sentences, found, strict=True)]
        examined = Examined(found, replacing.suspects(c, new, teller, age))
        if age is not None:
            probe = Probe(" ".join(one.text for one in sentences), Rarity(c))
            related = (
                one
                for one in gather.by_score(gather.admitted(c, probe, sources.tellers(c)))
                if one.score.total >= _RELATED
            )
            own = {one.id for one in edited.sentences} if edited else set()
            later = (one.section.passages[0].id for one in related if one.section.age > age)
            examined.later = [id_ for id_ in later if id_ not in own][:_LINKED]
    return examined


def add(
    c: Connection,
    source_id: int,
    note_id: int,
    place: passages.Place,
    sentence: Sentence,
    told: datetime,
) -> int:
    text, glosses, doubts = sentence.text, sentence.glosses, sentence.doubts
    id_ = passages.add(
        c, source_id, place, told, text=text, glosses=glosses, doubts=doubts, note_id=note_id
    )
    passages.show(c, [id_])
    return id_


def _searchable(sentences: Sequence[Sentence]) -> str:
    """Their text, and what its pronouns stand for."""
    meant = (gloss for one in sentences for start, end, gloss in one.glosses if start < end)
    return " ".join([*(one.text for one in sentences), *meant])


def spans(sentences: Sequence[Sentence]) -> list[tuple[int, int]]:
    return [(one.offset, one.offset + len(one.text)) for one in sentences]


def outcome(
    c: Connection,
    learner: Learner,
    examined: Examined,
    ids: Sequence[int],
    note_id: int,
    told: datetime,
) -> Learned:
    """Record what a note, whose passages are `ids`, does to the others, and say what it changed."""
    replacing.record(c, examined.suspects, ids, told)
    for later in passages.texts(c, examined.later):  # a faint link has a question read both
        for own in passages.texts(c, ids):
            verdicts.record(
                c, Verdict(own.id, 0, len(own.text), later.id, "unsure", 0.0), told, lambda _: False
            )
    sure = (one for one in replacements.by(c, ids).values() if one.verdict == "replaced")
    hit = facts.rows(c, (id_ for verdict in sure for id_ in replacements.facts_in(c, verdict)))
    retired = [fact.id for fact in hit if fact.retired_at]
    standing = [id_ for id_ in learner.kept if id_ not in retired]
    added, confirmed, replaced, kept = (
        tuple(facts.load(c, dict.fromkeys(found), told))
        for found in (learner.added, learner.confirmed, retired, standing)
    )
    changes = tuple(replacing.reported(c, ids, told.date().isoformat()))
    stored = sections.load(
        c, dict.fromkeys(filter(None, (sections.of_passage(c, id_) for id_ in ids)))
    )
    understood, doubts = agenda.understood(c, stored)
    return Learned(
        added, confirmed, replaced, kept, (*learner.notes, *doubts), changes, note_id, understood
    )


def _new_words(sentence: Sentence, own: Sequence[NotePart], registry: Registry) -> NewWords:
    said = [
        Said(
            claim.subject.name,
            claim.subject.proper,
            claim.predicate,
            relation := registry.join(claim.predicate, "")[0],
            tuple(name for _, name in claim.values),
            claim.cue in ("updates", "corrects", "ends")
            or registry.is_event(relation, claim.predicate),
        )
        for claim in sentence.claims
        if claim.is_whole
    ]
    is_hearsay = any(why == "hedged" for _, _, why in sentence.doubts)
    return NewWords(sentence.text, own, said, sentence.corrects, is_hearsay)


@contextmanager
def _surviving(faults: list[str], c: Connection | None = None) -> Iterator[None]:
    """A note is stored whatever happens while it is read. `c` takes back what the block wrote."""
    if c:
        c.execute("SAVEPOINT reading")
    try:
        yield
    except (HillockError, sqlite3.OperationalError):
        raise  # a missing model or a full disk, which the user must hear of and can mend
    except Exception as error:
        _log.debug("A note could not be read.", exc_info=True)
        faults.append(
            f"It was kept, but could not be read to the end ({error!r}), so it may replace nothing."
        )
        if c:
            c.execute("ROLLBACK TO reading")
    if c:
        c.execute("RELEASE reading")


def _back_dated(day: date | None, now: datetime) -> datetime | None:
    """Noon on a past day. None is now."""
    if day is None or (day := date(day.year, day.month, day.day)) == now.date():
        return None
    if not _EARLIEST <= day < now.date():
        raise InputError(f"A note cannot be dated {day}. Give a day from {_EARLIEST} to today.")
    return datetime.combine(day, time(12), now.tzinfo)
