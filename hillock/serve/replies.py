"""The shapes in which MCP and HTTP hand over answers, hits, notes, plans and facts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

from hillock.results import (
    Citation,
    Entry,
    Excerpt,
    Fact,
    Hit,
    Note,
    Reason,
    Replacement,
    Route,
    Working,
)

DEFAULT_FACTS = 100
MAX_FACTS = 10_000
DEFAULT_HITS = 10
MAX_HITS = 1_000


# Candidates and near misses stay behind: a program could mistake them for an answer.
class AskReply(BaseModel, from_attributes=True):
    """An answer with its evidence, or a refusal with its reason."""

    question: str
    status: Literal["answered", "refused"]
    text: str
    answers: tuple[str, ...]
    evidence: tuple[Citation, ...]
    route: Route | None
    confidence: float | None
    reason: Reason | None
    notes: tuple[str, ...]
    model_called: bool
    notice: str | None
    ms: float
    working: Working | None
    understood: str | None


@dataclass(frozen=True, slots=True)
class SpelledHit(Hit):
    """A section or a note. `matches` and `replaced` are (start, end) in `text`."""

    no_longer_true: tuple[str, ...] = ()  # `replaced` as words, since a model cannot count to them


class HitList(BaseModel):
    """The best sections and notes for a query. None of them is claimed to be an answer."""

    query: str
    hits: list[SpelledHit]

    @classmethod
    def of(cls, query: str, hits: Iterable[Hit]) -> HitList:
        spelled = [
            SpelledHit(**asdict(hit), no_longer_true=tuple(hit.text[a:b] for a, b in hit.replaced))
            for hit in hits
        ]
        return cls(query=query, hits=spelled)


class TellReply(BaseModel, from_attributes=True):
    """What a statement changed. Facts that are `kept` may disagree with it, and still stand.

    So does the value of a replacement that is not `sure`, until the user settles it.
    """

    added: tuple[Fact, ...]
    confirmed: tuple[Fact, ...]
    replaced: tuple[Fact, ...]
    kept: tuple[Fact, ...]
    notes: tuple[str, ...]
    replacements: tuple[Replacement, ...]
    note: int | None
    entries: tuple[Entry, ...]


class ForgetReply(BaseModel, from_attributes=True):
    """The facts that were erased, and how many sentences went with them."""

    facts: tuple[Fact, ...]
    sentences: int
    excerpts: tuple[Excerpt, ...]


@dataclass(frozen=True, slots=True)
class SpelledNote(Note):
    """One thing that was told. `replaced` has (start, end) in `text`."""

    no_longer_true: tuple[str, ...] = ()


class NoteList(BaseModel):
    """The latest notes, oldest first, and whether the limit left earlier ones out."""

    notes: list[SpelledNote]
    more: bool

    @classmethod
    def last(cls, limit: int, notes: Sequence[Note]) -> NoteList:
        spelled = [
            SpelledNote(**asdict(n), no_longer_true=tuple(n.text[a:b] for a, b in n.replaced))
            for n in notes[-limit:]
        ]
        return cls(notes=spelled, more=len(notes) > limit)


class Agenda(BaseModel):
    """Plans and dated tasks in order. One that recurs is there for each of its days."""

    entries: list[Entry]


class Task(BaseModel, from_attributes=True):
    id: int
    text: str
    due: str | None = Field(validation_alias=AliasChoices("due", "day"))
    source: str
    note: int | None


class TaskList(BaseModel):
    """The open tasks, oldest first."""

    tasks: list[Task]


class FactList(BaseModel):
    """Facts, and whether the limit cut the list short."""

    facts: list[Fact]
    more: bool

    @classmethod
    def first(cls, limit: int, facts: Iterable[Fact]) -> FactList:
        found = list(islice(facts, limit + 1))
        return cls(facts=found[:limit], more=len(found) > limit)
