"""Turn the gate's verdict into an answer. Only evidence ever reaches the renderer."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from os import PathLike
from sqlite3 import Connection
from threading import Lock
from time import perf_counter

from hillock.answer import inquiry
from hillock.conversation import Conversation
from hillock.english.names import USER
from hillock.errors import StoreError
from hillock.evidence import Evidence, Refusal
from hillock.operations import additions, scope, talking
from hillock.render import Renderer
from hillock.results import REFUSAL, Answer
from hillock.settings import Settings
from hillock.store import associations, entities, overview
from hillock.store.database import Database

_RELATED = 5
_WAITING_TURNS = 64  # kept while another writer is busy; older ones are only a ranking aid lost
_NAMED = 3  # of the related, in an answer


class Asker:
    """Answers one memory's questions."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._renderer = Renderer()
        self._turns: deque[Sequence[int]] = deque(maxlen=_WAITING_TURNS)
        self._saving = Lock()

    def ask(
        self,
        question: str,
        conversation: Conversation,
        settings: Settings,
        *,
        llm: bool,
        as_of: date | None,
        associate: bool,
        source: str | PathLike[str] | None,
        early: Callable[[Answer], None] | None,
    ) -> Answer:
        started, now = perf_counter(), self._db.now()
        with self._db.read() as c:
            where = inquiry.Scope(c, now, settings.gate, as_of, scope.source_ids(c, source))
            verdict, understood, leans = talking.decide(where, question, conversation)
            related, note, aside = {}, "", None
            if isinstance(verdict, Evidence):
                related = _related(c, verdict)
                note = additions.own_note(c, verdict) if llm else ""
                if llm and settings.mode == "conversational":
                    aside = additions.aside(where, verdict, related)
        if associate:
            # Two names in a refused question are no sign that they belong together.
            self._turns.append(verdict.entity_ids if isinstance(verdict, Evidence) else ())
            self.save_turns()

        def finished(answer: Answer) -> Answer:
            ms = (perf_counter() - started) * 1000
            return replace(answer, ms=ms, understood=f"{understood}?" if leans else None)

        if isinstance(verdict, Refusal):
            return finished(_refused(question, verdict))
        answer = _answered(question, verdict, tuple(related.values()))
        if not llm:
            return finished(answer)
        said = self._renderer.word(
            verdict, settings, note, lambda: early and early(finished(answer))
        )
        text, cited = said.text, answer.evidence
        if aside and said.is_models:
            text, cited = f"{text} By the way: {aside.text}", (*cited, aside.citation)
        return finished(
            replace(
                answer,
                text=text,
                evidence=cited,
                model_called=said.model_called,
                notice=said.notice,
            )
        )

    def save_turns(self) -> None:
        """Store the waiting turns if that can be done at once. A question never waits for it."""
        if not self._turns or not self._saving.acquire(blocking=False):
            return
        try:
            with suppress(StoreError), self._db.jot() as c:
                for _ in range(len(self._turns)):
                    associations.reinforce(c, self._turns.popleft())
        finally:
            self._saving.release()


def _related(c: Connection, evidence: Evidence) -> dict[int, str]:
    """The strongest associates by id, each with its name if it has one of its own.

    A replaced value must not reappear under its successor.
    """
    active = evidence.entity_ids[-associations.MAX_ACTIVE :]
    found = {
        other: entities.get(c, other)
        for other in associations.strongest(c, evidence.entity_ids, _RELATED)
        if not overview.is_outdated(c, active, other)
    }
    known = (USER, *evidence.values)
    return {id_: one.name * one.is_named for id_, one in found.items() if one.name not in known}


def _answered(question: str, evidence: Evidence, related: tuple[str, ...]) -> Answer:
    return Answer(
        question,
        "answered",
        evidence.statement,
        answers=evidence.values,
        evidence=evidence.citations,
        route=evidence.route,
        confidence=evidence.confidence,
        notes=evidence.notes,
        related=tuple(filter(None, related))[:_NAMED],
        candidates=evidence.candidates,
        margin=evidence.margin,
        working=evidence.working,
    )


def _refused(question: str, refusal: Refusal) -> Answer:
    return Answer(
        question,
        "refused",
        REFUSAL,
        reason=refusal.reason,
        notes=(refusal.detail,) if refusal.detail else (),
        nearby=refusal.nearby,
        near_misses=refusal.near_misses,
        candidates=refusal.candidates,
    )
