"""Learn a typed statement."""

from __future__ import annotations

from textwrap import shorten

from hillock.conversation import Conversation
from hillock.extract.claims import Mention
from hillock.learn.learner import Learner
from hillock.operations import replacing, salience
from hillock.operations.extractors import read_statement
from hillock.operations.forget.guard import Guard
from hillock.results import Learned
from hillock.settings import ExtractorName
from hillock.store import associations, facts, journal, passages, search, sources
from hillock.store.database import Database
from hillock.vsa.indexing import prepare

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
    rows = prepare((sentence.text, sentence.glosses, "") for sentence in sentences)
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
            section, chars, passage_ids = first, 0, []
            for position, (sentence, row) in enumerate(zip(sentences, rows, strict=True), first):
                if chars and chars + len(sentence.text) > _SECTION_CHARS:
                    section, chars = position, 0
                chars += len(sentence.text)
                passage_id = passages.add(
                    c,
                    source_id,
                    passages.Place(position, first, sentence.offset, section=section),
                    now,
                    text=sentence.text,
                    glosses=sentence.glosses,
                    doubts=sentence.doubts,
                )
                search.add(c, [(passage_id, *row)])
                learner.learn(passage_id, sentence)
                passage_ids.append(passage_id)
            changes, ended = (
                replacing.record(c, suspects, passage_ids[0], now)
                if suspects and passage_ids
                else ([], [])
            )
            kept_ids = [id_ for id_ in learner.kept if id_ not in ended]
            associations.reinforce(c, learner.active)
        added, confirmed, replaced, kept = (
            tuple(facts.load(c, list(dict.fromkeys(ids)), now))
            for ids in (learner.added, learner.confirmed, learner.replaced + ended, kept_ids)
        )
        salience.note(c, conversation, learner.active, salience.coordinated(added + confirmed))
    return Learned(added, confirmed, replaced, kept, tuple(learner.notes), tuple(changes))
