"""Mend a note in place: it keeps its id, its day and its teller, and its old wording is erased."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from sqlite3 import Connection

from hillock.errors import InputError
from hillock.extract.claims import Mention, Sentence
from hillock.learn import precedence
from hillock.learn.learner import Learner
from hillock.operations import note_vectors, replacing, tell
from hillock.operations.adjustments import stored_note
from hillock.operations.extractors import read_statement
from hillock.operations.forget import respelling
from hillock.operations.forget.guard import Guard
from hillock.operations.forget.redaction import BLOCK
from hillock.operations.withdrawal import withdrawing
from hillock.results import Learned
from hillock.settings import ExtractorName
from hillock.store import (
    facts,
    journal,
    notes,
    passages,
    removal,
    replacements,
    sections,
    vector_index,
)
from hillock.store.database import Database
from hillock.store.passages import Place
from hillock.store.replacements import Verdict
from hillock.vsa.indexing import prepare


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
    vectors = prepare((sentence.text, sentence.glosses, "") for sentence in sentences)
    with db.read() as c:
        before, later = tell.neighbours(c, text, sentences, note.source, told, note)
    suspects = list(replacing.suspects(before, text))
    with db.write() as c:
        if notes.get(c, note_id) != note:
            raise InputError(f"Note {note_id} has just been changed elsewhere. Look at it again.")
        now = db.now()
        if note.source == "user":
            Guard(c).lift(sentences)
        learner = Learner(c, note.source_id, told)
        ids = _Rewriting(c, note, told).run(sentences, vectors, learner)
        notes.set_spacing(c, note_id, text, tell.spans(sentences))
        settled = [verdict for _, verdict in replacements.by(c, ids[:1])]
        undecided = [
            one
            for one in suspects
            if not any(v.overlaps(one.passage.id, one.start, one.end) for v in settled)
        ]
        kept = {f for v in settled if v.verdict == "kept" for f in replacements.facts_in(c, v)}
        precedence.revive(
            c, kept.intersection(learner.replaced)
        )  # the user has said that both hold
        learner.replaced = [id_ for id_ in learner.replaced if id_ not in kept]
        learned = tell.outcome(c, learner, undecided, later, ids, note_id, now)
        vector_index.drop_changed_notes(c)
        journal.barrier(c, f"the edit of note {note_id}", now)
        removal.owe_scrub(c)
    note_vectors.fill(db)
    return learned


class _Rewriting:
    """One note's change of passages, inside a write. A sentence that is the same stays."""

    def __init__(self, c: Connection, note: notes.Stored, told: datetime) -> None:
        self._c, self._note, self._told = c, note, told
        self._places = [one.place for one in passages.placed(c, note.id, "note")]
        self._leaving = {one.id: one for one in note.sentences}

    def run(
        self, sentences: Sequence[Sentence], vectors: Sequence[bytes], learner: Learner
    ) -> list[int]:
        """Returns the ids of the note's passages as it now stands."""
        c, own = self._c, [one.id for one in self._note.sentences]
        staying = self._staying(sentences)
        passages.move(c, ((id_, self._place(at, sentences[at])) for at, id_ in staying.items()))
        going = removal.facts_only_in(c, self._leaving)
        remaining = self._unreplace(own, going)
        inherited = [
            verdict
            for _, verdict in replacements.of(c, self._leaving)
            if not self._successors(verdict)  # facts work that out again by themselves
        ]
        named = respelling.named_in(c, self._leaving)
        ids = []
        with withdrawing(c, list(self._leaving), self._told, spare=False):
            for at, (sentence, signs) in enumerate(zip(sentences, vectors, strict=True)):
                if at in staying:
                    ids.append(staying[at])
                    continue
                place, note = self._place(at, sentence), self._note
                ids.append(tell.add(c, note.source_id, note.id, place, sentence, self._told))
                vector_index.add(c, [(ids[-1], signs)])
                learner.learn(ids[-1], sentence)
        replacements.credit(c, remaining, ids[0])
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

    def _successors(self, verdict: Verdict) -> set[int]:
        rows = facts.rows(self._c, replacements.facts_in(self._c, verdict))
        return {row.retired_by for row in rows if row.retired_by}

    def _unreplace(self, own: Sequence[int], going: set[int]) -> list[int]:
        """Take back what the old wording replaced. Returns the replacements that stand."""
        c, remaining = self._c, []
        for id_, verdict in replacements.by(c, own):
            successors = self._successors(verdict)
            if verdict.confidence == 1 and going.isdisjoint(successors):
                remaining.append(id_)  # the user's own word, or that of a fact that stays
                continue
            replacements.delete(c, id_)
            if verdict.verdict == "replaced" and not successors:
                precedence.revive(c, replacements.facts_in(c, verdict))
        return remaining

    def _inherit(self, verdict: Verdict, new: Sequence[tuple[int, str]]) -> list[str]:
        """A value that a later note replaced must not come back because a typo was mended."""
        value = self._leaving[verdict.old_id].text[verdict.start : verdict.end]
        for passage_id, text in new:
            if (start := text.find(value)) >= 0:
                moved = verdict._replace(old_id=passage_id, start=start, end=start + len(value))
                id_ = replacements.add(self._c, moved, self._told)
                if verdict.verdict != "replaced":
                    return []
                ended = replacements.facts_in(self._c, moved)
                precedence.end(self._c, ended, verdict.new_id, self._told)
                return [f"A later note still replaces {value} [replacement {id_}]."]
        return []
