"""`Memory`: the one door through which every front end reaches a memory.

Each job's module is imported when the job is first asked for, so that opening a memory and
listing its facts load no model and no NumPy.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Self

from hillock.errors import InputError, StoreError
from hillock.models import runtime
from hillock.operations import scope, surveys
from hillock.operations.inputs import checked, resolved
from hillock.results import (
    Answer,
    Entry,
    Erasure,
    Excerpt,
    Fact,
    FileReport,
    Guess,
    Hit,
    IngestReport,
    Learned,
    Link,
    Note,
    Source,
    Stats,
)
from hillock.settings import MAX_QUESTION_CHARS, MAX_STATEMENT_CHARS, Gate, Settings, default_db
from hillock.store import entities, entries, facts, overview, removal, sources, vector_index
from hillock.store.database import Clock, Database

if TYPE_CHECKING:
    from hillock.conversation import Conversation
    from hillock.operations.ask import Asker
    from hillock.operations.ingest.run import Progress

PathLike = str | os.PathLike[str]


class Memory:
    """One memory in one SQLite file. Threads and processes may share it.

    `path` defaults to a file in the user's data folder. `clock` returns the time to use as now.
    """

    def __init__(
        self,
        path: PathLike | None = None,
        *,
        settings: Settings | None = None,
        clock: Clock | None = None,
    ) -> None:
        self.settings = settings or Settings()
        if self.settings.device != "auto":
            runtime.prefer(self.settings.device)
        self._db = Database(default_db() if path is None else path, clock)
        self.path = self._db.path

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if "_asker" in vars(self):
            self._asker.save_turns()
        self._db.close()

    def warm(self) -> None:
        """Load the models now, so that the first statement or question does not wait for them."""
        from hillock.models import document_reader, embedder, note_reader, parser, ranker

        for model in (embedder, note_reader, parser, ranker, document_reader):
            model.load()

    def ingest(
        self, *paths: PathLike, progress: Progress | None = None, restore: bool = False
    ) -> IngestReport:
        """Read files, folders and globs. `restore` also brings back what was forgotten of them."""
        from hillock.operations.ingest.run import Ingest

        run = Ingest(self._db, self.settings, progress, restore)
        with self._scrubbing():
            report = run.paths([os.fspath(path) for path in paths])
        self._catch_up(wait=True)
        return report

    def sync(self, *, progress: Progress | None = None, prune: bool = False) -> IngestReport:
        """Follow the edits, renames, deletions and new files in all that was ingested.

        When many files have gone at once they are only reported as "missing", unless `prune`.
        """
        from hillock.operations.ingest.run import Ingest

        with self._scrubbing():
            report = Ingest(self._db, self.settings, progress, restore=False).sync(prune)
        self._catch_up(wait=True)
        return report

    def import_file(self, path: PathLike, *, restore: bool = False) -> FileReport:
        """Read a table of subject, predicate and object, or an export into an empty memory."""
        from hillock.operations.importing import import_file

        with self._scrubbing():
            return import_file(self._db, resolved(path), restore)

    def tell(
        self,
        text: str,
        *,
        conversation: Conversation | None = None,
        agent: str | None = None,
        day: date | None = None,
    ) -> Learned:
        """Keep a note and learn from it, as the user's or an agent's. `day` back-dates it."""
        text = checked(text, "statement", MAX_STATEMENT_CHARS)
        agent = None if agent is None else _name(agent)
        from hillock.operations.tell import tell

        self._catch_up(wait=True)
        conversation = conversation or self._conversation
        return tell(self._db, text, conversation, agent, self.settings.extractor, day)

    def edit(self, note: int, text: str) -> Learned:
        """Give a note new words. It keeps its id, day and teller; the old words are erased."""
        text = checked(text, "statement", MAX_STATEMENT_CHARS)
        from hillock.operations.editing import edit

        with self._scrubbing():
            return edit(self._db, note, text, self.settings.extractor)

    def ask(
        self,
        question: str,
        *,
        conversation: Conversation | None = None,
        llm: bool = True,
        gate: Gate | None = None,
        as_of: date | None = None,
        associate: bool = True,
        source: PathLike | None = None,
        early: Callable[[Answer], None] | None = None,
    ) -> Answer:
        """Answer from evidence, or refuse. With `associate=False`, nothing is written.

        `early` is given the plainly worded answer just before Ollama is asked, and only then.
        """
        question = checked(question, "question", MAX_QUESTION_CHARS)
        settings = self.settings if gate is None else replace(self.settings, gate=gate)
        self._catch_up()
        conversation = conversation or self._conversation
        return self._asker.ask(
            question,
            conversation,
            settings,
            llm=llm,
            as_of=as_of,
            associate=associate,
            source=source,
            early=early,
        )

    def search(
        self, words: str, *, source: PathLike | None = None, limit: int = 10, exact: bool = False
    ) -> list[Hit]:
        """The sections and notes that best match some words, or with `exact` hold that text."""
        from hillock.operations import upkeep
        from hillock.operations.search import search

        words = checked(words, "search", MAX_QUESTION_CHARS)
        if not exact:
            with suppress(StoreError):  # another writer is busy, and will see to it
                upkeep.fill_vectors(self._db, self._db.jot)
        with self._db.read() as c:
            return search(c, words, scope.source_ids(c, source), limit, exact)

    def around(self, passage: int) -> list[Hit]:
        """The section or note that a citation or a hit is from, between its neighbours."""
        from hillock.operations.search import around

        with self._db.read() as c:
            return around(c, passage)

    def note(self, text: str, conversation: Conversation) -> None:
        """Put the entities that a text names into a conversation, and store nothing."""
        from hillock.operations import salience

        with self._db.read() as c:
            salience.note_text(c, conversation, text[:MAX_QUESTION_CHARS])

    def notes(
        self,
        words: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        limit: int | None = None,
    ) -> list[Note]:
        """What was told, as typed, oldest first. Both days count, and `limit` takes the latest."""
        wanted = None if words is None else checked(words, "search", MAX_QUESTION_CHARS)
        with self._db.read() as c:
            return surveys.journal(c, wanted, since, until, limit)

    def agenda(
        self, since: date | None = None, until: date | None = None, *, wait: bool = True
    ) -> list[Entry]:
        """Plans and dated tasks in order, from today and for 14 days unless told otherwise.

        Without `wait` no model is run, so text that is yet to be read for its days is left out.
        """
        from hillock.answer.calculating import agenda

        first, last = agenda.fortnight(since or self._db.now().date())
        if until and until < first:
            raise InputError(f"The agenda would end on {until}, before it starts on {first}.")
        if wait:
            self._catch_up()
        with self._db.read() as c:
            return [entry for entry, _ in agenda.between(c, first, until or last)]

    def todo(self) -> list[Entry]:
        """The open tasks, oldest first."""
        from hillock.answer.calculating import agenda

        self._catch_up()
        with self._db.read() as c:
            return [entry for entry, _ in agenda.tasks(c)]

    def done(self, task: int, *, agent: str | None = None) -> Entry:
        """Close a task by its id. An `agent` may close only its own."""
        from hillock.operations import adjustments

        with self._db.write() as c:
            return adjustments.done(
                c, task, None if agent is None else _name(agent), self._db.now()
            )

    def facts(self, entity: str | None = None, *, limit: int | None = None) -> Iterator[Fact]:
        """Current facts: all of them, or those about one entity."""
        return surveys.listed(self._db, None if entity is None else _name(entity), limit)

    def history(self, entity: str) -> list[Fact]:
        """Every fact about an entity, retired or current, oldest first."""
        with self._db.read() as c:
            return surveys.history(c, _name(entity), self._db.now())

    def faded(self) -> list[Fact]:
        """Current facts that have long gone unconfirmed, weakest first. They still answer."""
        now = self._db.now()
        with self._db.read() as c:
            return facts.load(c, overview.faded(c, now), now)

    def context(self, budget: int, topic: str | None = None) -> str:
        """Standing instructions, open tasks, current notes and facts, in about `budget` tokens."""
        from hillock.operations.briefing import briefing

        topic = None if topic is None else checked(topic, "search", MAX_QUESTION_CHARS)
        self._catch_up()
        with self._db.read() as c:
            return briefing(c, budget, topic, self._db.now())

    def graph(self, entity: str | None = None, *, depth: int = 2, limit: int = 300) -> list[Link]:
        """The facts nearest an entity, or else the newest. Retired facts are included."""
        with self._db.read() as c:
            name = None if entity is None else _name(entity)
            return surveys.graph(c, name, depth, limit, self._db.now())

    def recall(self, entity: str) -> list[Guess]:
        """The holographic trace's guesses about an entity, each checked against the store."""
        with self._db.read() as c:
            return surveys.recall(c, _name(entity), self._db.now())

    def entities(self, prefix: str, *, limit: int = 20) -> list[str]:
        """Names that complete a prefix."""
        with self._db.read() as c:
            return entities.complete(c, prefix.encode(errors="ignore").decode(), limit)

    def name(self, entity: str) -> str:
        """The stored spelling of the entity that a name or an alias stands for."""
        with self._db.read() as c:
            return entities.find(c, _name(entity)).name

    def sources(self) -> list[Source]:
        with self._db.read() as c:
            return sources.listing(c)

    def stats(self) -> Stats:
        with self._db.read() as c:
            return overview.stats(c, str(self.path), self._db.size())

    def confirm(self, fact_id: int) -> Fact:
        """Say that a fact still holds, which strengthens it."""
        from hillock.operations import adjustments

        with self._db.write() as c:
            return adjustments.confirm(c, fact_id, self._db.now())

    def settle(self, replacement: int, replaces: bool) -> None:
        """Say whether a statement does replace what it was taken to, or might."""
        from hillock.operations import replacing

        with self._db.write() as c:
            replacing.settle(c, replacement, replaces, self._db.now())

    def merge(self, name: str, into: str) -> None:
        """Make two entities one, which goes by both names."""
        from hillock.operations import adjustments

        with self._db.write() as c:
            adjustments.merge(c, _name(name), _name(into), self._db.now())

    def alias(self, name: str, alias: str) -> None:
        """Give an entity a further name."""
        from hillock.operations import adjustments

        with self._db.write() as c:
            adjustments.alias(c, _name(name), _name(alias), self._db.now())

    def set_many(self, predicate: str, many: bool) -> None:
        """Say whether a predicate holds many values at once, or one that the next replaces."""
        from hillock.operations import adjustments

        with self._db.write() as c:
            adjustments.set_many(c, _name(predicate), many, self._db.now())

    def undo(self) -> str:
        """Take back the last change, and say what it was. Each call goes one further back."""
        from hillock.operations.undo import undo

        with self._scrubbing(), self._db.write() as c:
            return undo(c, self._db.now())

    def forget(
        self,
        *,
        fact: int | None = None,
        entity: str | None = None,
        source: PathLike | None = None,
        note: int | None = None,
        words: str | None = None,
        keep: Collection[Excerpt] = (),
        dry_run: bool = False,
        agent: str | None = None,
    ) -> Erasure:
        """Erase for good a fact, an entity, a source, a note, or all that holds some words.

        `dry_run` only says what would go, and `keep` leaves out some of the excerpts that it gave.
        An `agent` may forget only its own note, or a fact that rests on its word alone.
        """
        from hillock.operations.forget import erasing, planning

        if sum(target is not None for target in (fact, entity, source, note, words)) != 1:
            raise InputError(
                "Name exactly one thing to forget: a fact, an entity, a source, a note or words."
            )
        if agent is not None and fact is None and note is None:
            raise InputError("An agent may forget only a fact or a note. Give its id.")
        if keep and source is not None:
            raise InputError("A source is forgotten whole. To keep some of it, forget by words.")
        agent = None if agent is None else _name(agent)
        with self._db.read() if dry_run else self._db.write() as c:
            now = self._db.now()
            if source is not None:
                plan = planning.plan_source(c, os.fspath(source))
            elif entity is not None:
                plan = planning.plan_entity(c, _name(entity), now)
            elif words is not None:
                plan = planning.plan_words(c, checked(words, "search", MAX_QUESTION_CHARS), now)
            elif note is not None:
                plan = planning.plan_note(c, note, agent, now)
            else:
                plan = planning.plan_fact(c, fact or 0, agent, now)
            plan.leave(c, keep)
            erasure = plan.erasure(c, now)
            if dry_run or not plan:
                return erasure
            erasing.erase(c, plan, now, agent)
            erasing.erase_history(self._db)
        erasing.finish(self._db)
        return erasure

    def reset(self) -> None:
        """Erase everything, the markers of earlier forgets too."""
        from hillock.operations.forget import erasing

        with self._db.write() as c:
            removal.clear(c)
            removal.owe_scrub(c)
            erasing.erase_history(self._db)
        erasing.finish(self._db)

    def export(self) -> Iterator[str]:
        """The whole memory as JSON Lines, without line ends."""
        from hillock.operations.export import export

        return export(self._db)

    def backup(self, path: PathLike) -> None:
        """Copy the memory to a new file. Others may go on using it meanwhile."""
        self._finish_forgetting()
        self._db.backup(resolved(path))

    def check(self) -> list[str]:
        """What is wrong with the memory's file and what to do about it; empty if all is well."""
        try:
            with self._db.read() as c:
                return overview.problems(c) + self._db.exposure()
        except StoreError as error:
            return [str(error)]

    @cached_property
    def _conversation(self) -> Conversation:
        from hillock.conversation import Conversation

        return Conversation()

    @cached_property
    def _asker(self) -> Asker:
        from hillock.operations.ask import Asker

        return Asker(self._db)

    @contextmanager
    def _scrubbing(self) -> Iterator[None]:
        """Around a job that may take text out, which must then leave the file's bytes too."""
        yield
        self._finish_forgetting()

    def _catch_up(self, *, wait: bool = False) -> None:
        """Have the models go over what has changed, and the notes of an older format."""
        with self._db.read() as c:
            if entries.owed(c) is None and not vector_index.waiting(c, 1):
                return
        from hillock.operations import upkeep

        if wait:
            upkeep.catch_up(self._db, self._db.write)
            return
        with suppress(StoreError):  # a question does not wait for another writer
            upkeep.catch_up(self._db, self._db.jot)

    def _finish_forgetting(self) -> None:
        from hillock.operations.forget import erasing

        with suppress(StoreError):  # `check` goes on reporting it, and this job need not fail
            erasing.finish(self._db)


def _name(text: str) -> str:
    return checked(text, "name", MAX_QUESTION_CHARS)
