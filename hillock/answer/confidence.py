"""One confidence for whatever a reader proposes: logistic models, fitted by bench/calibrate.py."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Literal

from hillock.answer.gather import Gathered
from hillock.evidence import Evidence
from hillock.results import Candidate
from hillock.settings import Gate

Kind = Literal["thread", "value", "section", "computed"]

_SHOWN_CHARS = 200


@dataclass(frozen=True, slots=True)
class Curve:
    intercept: float
    weights: dict[str, float]
    thresholds: dict[str, float]  # the least confidence that each gate lets through

    def log_odds(self, signals: Mapping[str, float]) -> float:
        return self.intercept + sum(w * signals.get(name, 0.0) for name, w in self.weights.items())

    def confidence(self, signals: Mapping[str, float]) -> float:
        """The chance that an answer with these signals is right."""
        return (1 + math.tanh(self.log_odds(signals) / 2)) / 2


@dataclass(frozen=True, slots=True)
class Proposal:
    """An answer that has yet to pass."""

    kind: Kind
    evidence: Evidence
    signals: dict[str, float]
    veto: str | None = None  # a hard check that it failed
    precedence: int = 0  # of those that pass, the highest wins, and then the surest
    outdated: tuple[str, ...] = ()  # what its reader takes to have been the answer once
    basis: Gathered | None = None  # the sentence of a document that it rests on
    certainty: float | None = None  # for a list that is simply read from the store

    @property
    def confidence(self) -> float:
        return self.certainty or calibration()[self.kind].confidence(self.signals)

    def passes(self, gate: Gate) -> bool:
        least = 0 if self.certainty else calibration()[self.kind].thresholds[gate]
        return not self.veto and self.confidence >= least

    def candidate(self, verdict: str) -> Candidate:
        quote = " ".join(self.evidence.citations[0].quote.split())[:_SHOWN_CHARS]
        values = "" if self.kind == "section" else f"{', '.join(self.evidence.values)} — "
        scores = {"confidence": self.confidence, **self.signals}
        rounded = {name: round(score, 3) for name, score in scores.items()}
        return Candidate(values + quote, self.evidence.route, rounded, verdict)


@cache
def calibration() -> dict[str, Curve]:
    text = (files("hillock") / "data" / "calibration.json").read_text(encoding="utf-8")
    return {kind: Curve(**fields) for kind, fields in json.loads(text).items()}


def choose(proposals: Sequence[Proposal], gate: Gate) -> Proposal | None:
    passing = (one for one in proposals if one.passes(gate))
    return max(passing, key=lambda one: (one.precedence, one.confidence), default=None)


def candidates(proposals: Sequence[Proposal], gate: Gate) -> tuple[Candidate, ...]:
    """Each proposal with what became of it, the winner first."""
    winner = choose(proposals, gate)

    def verdict(one: Proposal) -> str:
        lost = "outscored" if one.passes(gate) else "too uncertain"
        return "passed" if one is winner else one.veto or lost

    ordered = sorted(proposals, key=lambda one: (one is not winner, -one.confidence))
    return tuple(one.candidate(verdict(one)) for one in ordered)


def passed(winner: Proposal, weighed: tuple[Candidate, ...]) -> Evidence:
    return replace(winner.evidence, confidence=winner.confidence, candidates=weighed)
