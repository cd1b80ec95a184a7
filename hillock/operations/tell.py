"""Learn a typed statement."""

from __future__ import annotations

from datetime import datetime
from itertools import groupby
from sqlite3 import Connection
from textwrap import shorten

from hillock.conversation import Conversation
from hillock.extract.claims import Mention, Sentence
from hillock.learn.learner import Learner
from hillock.operations import replacing, salience
from hillock.operations.extractors import read_statement
from hillock.operations.forget.guard import Guard
from hillock.results import Learned
from hillock.settings import ExtractorName
from hillock.store import associations, facts, journal, passages, search, sources
from hillock.store.database import Database
from hillock.vsa.indexing import prepare
from hillock.vsa.meaning import close_vector

_SUMMARY_CHARS = 80
_SECTION_CHARS = 900  # a longer statement is found and read in parts


def tell(
    db: Database, text: str, conversation: Conversation, agent: str | None, extractor: ExtractorName
) -> Learned:
    def recent(pronoun: str) -> Mention | None:
        with db.read() as c:
            entity = salience.recent(c, conversation, pronoun)
        if entity is None:
            return None
        return Mention(entity.name, entity.kind, bool(entity.proper), role=entity.role)

    sentences = read_statement(extractor, text, db.now().date(), recent, agent is None)
    parts = [_Part(run) for run in _runs(sentences)]
    summary = f'the statement "{shorten(text, _SUMMARY_CHARS, placeholder=" …").rstrip(".")}"'
    kind, name = ("user", "user") if agent is None else ("agent", sources.agent_name(agent))
    with db.read() as c:
        before = replacing.earlier(c, text, sentences, name)
    suspects = list(replacing.suspects(before, text))
    with db.write() as c:
        now = db.now()  # read once it is this writer's turn, so that later is never earlier
        with journal.recording(c, summary, now):
            source_id = sources.ensure(c, kind, name, now)
            if agent is None:  # only the owner can take back a forget
                Guard(c).lift(sentences)
            learner = Learner(c, source_id, now)
            first = passages.next_position(c, source_id)
            stored = [part.store(c, source_id, first, learner, now) for part in parts]
            new_id = stored[0] if stored else None
            retired = replacing.record_retired(c, learner.replaced, new_id, now)
            changes, ended = replacing.record(c, suspects, new_id, now)
            kept_ids = [id_ for id_ in learner.kept if id_ not in ended]
            associations.reinforce(c, learner.active)
        added, confirmed, replaced, kept = (
            tuple(facts.load(c, list(dict.fromkeys(ids)), now))
            for ids in (learner.added, learner.confirmed, learner.replaced + ended, kept_ids)
        )
        salience.note(c, conversation, learner.active, salience.coordinated(added + confirmed))
    return Learned(added, confirmed, replaced, kept, tuple(learner.notes), (*retired, *changes))


class _Part:
    """A note, or one section of a long one, with its vectors. They are made before the write."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences
        self._rows = prepare((sentence.text, sentence.glosses, "") for sentence in sentences)
        self._vector = close_vector(" ".join(text for text, _, _ in self._rows))

    def store(
        self, c: Connection, source_id: int, block: int, learner: Learner, now: datetime
    ) -> int:
        """Returns the id of its first passage."""
        section, ids = passages.next_position(c, source_id), []
        for position, sentence in enumerate(self._sentences, section):
            place = passages.Place(position, block, sentence.offset, section=section)
            ids.append(
                passages.add(
                    c,
                    source_id,
                    place,
                    now,
                    text=sentence.text,
                    glosses=sentence.glosses,
                    doubts=sentence.doubts,
                )
            )
            learner.learn(ids[-1], sentence)
        search.add(c, ((id_, *row) for id_, row in zip(ids, self._rows, strict=True)))
        search.set_note(c, ids[0], self._vector.tobytes())
        return ids[0]


def _runs(sentences: list[Sentence]) -> list[list[Sentence]]:
    return [list(run) for _, run in groupby(sentences, lambda one: one.offset // _SECTION_CHARS)]
