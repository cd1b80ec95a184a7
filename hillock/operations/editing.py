"""Mend a note in place: it keeps its id, its day and its teller, and its old wording is erased."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from sqlite3 import Connection

from hillock.errors import InputError
from hillock.extract.claims import Mention, Sentence
from hillock.learn import verdicts
from hillock.learn.learner import Learner
from hillock.operations import tell, upkeep
from hillock.operations.adjustments import stored_note
from hillock.operations.extractors import read_statement
from hillock.operations.forget import respelling
from hillock.operations.forget.guard import Guard
from hillock.operations.forget.redaction import BLOCK
from hillock.operations.withdrawal import withdrawing
from hillock.results import Learned
from hillock.settings import ExtractorName
from hillock.store import (
    entries,
    journal,
    notes,
    passages,
    removal,
    replacements,
    sections,
)
from hillock.store.database import Database
from hillock.store.passages import Place
from hillock.store.replacements import Verdict
from hillock.store.sections import NotePart


def edit(db: Database, note_id: int, text: str, extractor: ExtractorName) -> Learned:
    with db.read() as c:
        note = stored_note(c, note_id)
    if text == note.joined():
        return Learned(note=note_id)
    told = datetime.fromisoformat(note.added_at)
    meant = {one.text[a:b].lower(): name for one in note.sentences for a, b, name in one.glosses}

    def recent(pronoun: str) -> Mention | None:
        """A pronoun goes on meaning whom it meant then."""
        return Mention(meant[pronoun].removesuffix("'s")) if pronoun in meant else None

    sentences = read_statement(extractor, text, told.date(), recent, note.source == "user")
    reading = tell.read(db, sentences, note.source, told, is_past=True, edited=note)
    with db.write() as c:
        if notes.get(c, note_id) != note:
            raise InputError(f"Note {note_id} has just been changed elsewhere. Look at it again.")
        now = db.now()
        if note.source == "user":
            Guard(c).lift(sentences)
        learner = Learner(c, note.source_id, told)
        rewriting = _Rewriting(c, note, told)
        ids = rewriting.run(sentences, reading.parts, learner)
        notes.set_spacing(c, note_id, text, tell.spans(sentences))
        learned = tell.outcome(c, learner, reading, ids, note_id, told)
        journal.barrier(c, f"the edit of note {note_id}", now)
        removal.owe_scrub(c)
    upkeep.fill_vectors(db, db.write)
    return replace(
        learned,
        replacements=tuple(r for r in learned.replacements if r.id not in rewriting.settled),
    )


class _Rewriting:
    """One note's change of passages, inside a write. A sentence that is the same stays."""

    def __init__(self, c: Connection, note: notes.Stored, told: datetime) -> None:
        self._c, self._note, self._told = c, note, told
        self._places = [one.place for one in passages.placed(c, note.id, "note")]
        self._leaving = {one.id: one for one in note.sentences}
        self.settled: set[int | None] = set()  # the verdicts that were the user's word, and stay

    def run(
        self,
        sentences: Sequence[Sentence],
        parts: Sequence[Sequence[NotePart]],
        learner: Learner,
    ) -> list[int]:
        """Returns the ids of the note's passages as it now stands."""
        c, note, told = self._c, self._note, self._told
        given = replacements.by(c, (one.id for one in note.sentences))
        staying = self._staying(sentences)
        passages.move(c, ((id_, self._place(at, sentences[at])) for at, id_ in staying.items()))
        # The user's own word stands. So does a fact's, as long as its sentence does.
        settled = [verdict for verdict in given.values() if verdict.settled]
        verdicts.retract(
            c, {id_: one for id_, one in given.items() if one.settled or one.confidence < 1}, told
        )
        inherited = list(replacements.of(c, self._leaving).values())
        named, ids = respelling.named_in(c, self._leaving), []
        with withdrawing(c, list(self._leaving), told, spare=False):
            for at, sentence in enumerate(sentences):
                if at in staying:
                    ids.append(staying[at])
                    continue
                ids.append(
                    tell.add(c, note.source_id, note.id, self._place(at, sentence), sentence, told)
                )
                learner.learn(ids[-1], sentence, parts[at])
        for id_, own in zip(ids, parts, strict=True):
            entries.put(c, id_, own)
        for verdict in settled:
            if verdict.old_id not in self._leaving:
                rivals = replacements.by(c, ids).items()
                verdicts.retract(
                    c, {id_: one for id_, one in rivals if one.overlaps(*verdict[:3])}, told
                )
                self.settled.add(verdicts.record(c, verdict._replace(new_id=ids[0]), told))
        new = [(id_, sentences[at].text) for at, id_ in enumerate(ids) if at not in staying]
        for verdict in inherited:
            learner.notes += self._inherit(verdict, new)
        respelling.respell(c, named, [one.text for one in self._leaving.values()])
        return ids

    def _staying(self, sentences: Sequence[Sentence]) -> dict[int, int]:
        """For each sentence that is unchanged, by its index, the passage that holds it."""

        def key(text: str, glosses: sections.Stretches) -> object:
            return text if BLOCK in text else (text, glosses)

        waiting: dict[object, list[int]] = {}
        for old in reversed(self._note.sentences):
            waiting.setdefault(key(old.text, old.glosses), []).append(old.id)
        return {
            at: self._leaving.pop(same.pop()).id
            for at, sentence in enumerate(sentences)
            if (same := waiting.get(key(sentence.text, sentence.glosses)))
        }

    def _place(self, at: int, sentence: Sentence) -> Place:
        """Further sentences share the last position, since the next belongs to the next note."""
        return self._places[min(at, len(self._places) - 1)]._replace(start=sentence.offset)

    def _inherit(self, verdict: Verdict, new: Sequence[tuple[int, str]]) -> list[str]:
        """A value that a later note replaced must not come back because a typo was mended."""
        value = self._leaving[verdict.old_id].text[verdict.start : verdict.end]
        for passage_id, text in new if verdict.new_id not in self._leaving else ():
            if found := re.search(re.escape(value), text, re.IGNORECASE):
                moved = verdict._replace(old_id=passage_id, start=found.start(), end=found.end())
                id_ = verdicts.record(self._c, moved, self._told, reaches=lambda _: False)
                still = id_ and verdict.verdict == "replaced"
                return (
                    [f"A later note still replaces {found[0]} [replacement {id_}]."]
                    if still
                    else []
                )
        return []
