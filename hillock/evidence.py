"""The gate's two verdicts. `Evidence` is the renderer's only input."""

from __future__ import annotations

from dataclasses import dataclass

from hillock.results import Candidate, Citation, Fact, Reason, Route, Working


@dataclass(frozen=True, slots=True)
class Evidence:
    """What passed the gate. It cannot be built without an answer and a sentence that proves it."""

    question: str  # without padding, and with pronouns resolved
    values: tuple[str, ...]  # short answers; "yes" or "no" alone for such a question
    statement: str  # the plain wording, shown when no model's wording passes the check
    citations: tuple[Citation, ...]
    route: Route
    confidence: float
    facts: tuple[Fact, ...] = ()
    entity_ids: tuple[int, ...] = ()  # the entities in play, the most salient last
    notes: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    margin: float | None = None
    verbatim: bool = False  # a command or code, which no model may reword
    working: Working | None = None

    def __post_init__(self) -> None:
        if not self.values or not self.citations:
            raise ValueError("Evidence needs an answer and a sentence that proves it.")


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why nothing passed the gate."""

    reason: Reason
    detail: str = ""
    entity_ids: tuple[int, ...] = ()
    nearby: tuple[Fact, ...] = ()
    near_misses: tuple[Citation, ...] = ()
    candidates: tuple[Candidate, ...] = ()
