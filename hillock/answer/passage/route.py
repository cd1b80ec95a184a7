"""Decide whether a stored sentence answers a question.

Retrieval proposes sentences, the reader points at a span, the vetoes may drop it, and the
calibrated confidence must reach the gate's threshold. Nothing here generates text or writes.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from sqlite3 import Connection

from hillock.answer.passage import polar, reading, retrieval, signals, spans, vetoes
from hillock.answer.passage.asked import Asked, analyse
from hillock.answer.passage.confidence import calibration
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.query import Query
from hillock.answer.passage.retrieval import Hit, Rarity
from hillock.answer.passage.wording import tidied
from hillock.english.text import terms, words
from hillock.evidence import Evidence, Refusal
from hillock.models import embedder, parser, ranker, reader
from hillock.results import Candidate
from hillock.settings import Gate

_LEAST_RELEVANCE = -7.0  # the ranker's logit under which the reader is not run
_CLOSE_RELEVANCE = 0.0  # from here up, a refusal shows the sentence as a near miss
_CLEAR_MARGIN = 7.0  # the reader's margin at which no further window is read
_MAX_STATEMENT_WORDS = 30


@dataclass(frozen=True, slots=True)
class _Judged:
    finding: Finding
    values: tuple[str, ...]
    signals: dict[str, float]
    veto: str | None
    promise: float  # of its sentence, as retrieval saw it
    confidence: float = 0.0

    @property
    def rank(self) -> tuple[bool, float]:
        # Not the confidence: calibration is fitted to the winners, so it must not choose them.
        return self.veto is None, self.finding.margin + self.promise

    def candidate(self, verdict: str) -> Candidate:
        scores = {"confidence": self.confidence, **self.signals}
        text = f"{', '.join(self.values)} \N{EM DASH} {self.finding.passage.text}"
        return Candidate(text, "passage", {k: round(v, 3) for k, v in scores.items()}, verdict)


def warm() -> None:
    """Load the models, so that the first question need not wait for them."""
    for model in (embedder, parser, ranker, reader):
        model.load()


def answer(c: Connection, query: Query, gate: Gate) -> Evidence | Refusal:
    if "or" in words(query.text):  # "Is it red or blue?" wants one of the two
        query = replace(query, yes_no=False)
    rarity = Rarity.of(c, query.text)
    hits = retrieval.find(c, query.text, rarity)
    hits = [hit for hit in hits if hit.relevance > _LEAST_RELEVANCE]
    if not hits:
        return Refusal("no such relation", "No stored sentence is about that.")
    best = hits[0].passage
    asked = analyse(query, tidied(query.text, [best.heading, reading.paragraph(c, best)]))
    judge = _judge_yes_no if query.yes_no else _judge_open
    judged = sorted(judge(c, asked, hits, rarity), key=lambda one: one.rank, reverse=True)
    judged = [_against_rivals(one, judged) for one in judged]
    threshold = calibration().thresholds[gate]
    if judged and judged[0].veto is None and judged[0].confidence >= threshold:
        return _evidence(query, judged, threshold)
    return _refusal(hits, judged)


def _judge_open(c: Connection, asked: Asked, hits: list[Hit], rarity: Rarity) -> list[_Judged]:
    judged: list[_Judged] = []
    for findings in reading.rounds(c, asked, hits):
        judged += [_judge(f, hits, rarity) for f in findings if f.relevance > _LEAST_RELEVANCE]
        if any(one.veto is None and one.finding.margin > _CLEAR_MARGIN for one in judged):
            break
    return judged


def _judge_yes_no(c: Connection, asked: Asked, hits: list[Hit], rarity: Rarity) -> list[_Judged]:
    question = polar.split(asked)
    if question is None:
        return []
    judged = []
    for hit in hits[:2]:
        whole = Finding(asked, hit.passage, 0, 0, "", 0.0, hit.relevance)
        denied = polar.is_denied(question, whole)
        text = question.open_question(denied)
        opened = analyse(replace(asked.query, kind="", barred=()), text)
        for finding in next(reading.rounds(c, opened, [hit])):
            if finding.passage.id == hit.passage.id:
                one = _judge(finding, hits, rarity)
                veto = one.veto or polar.mismatch(question, finding)
                veto = veto or vetoes.namesake(replace(finding, asked=asked, end=finding.start))
                judged.append(replace(one, values=("no" if denied else "yes",), veto=veto))
    return judged


def _judge(finding: Finding, hits: list[Hit], rarity: Rarity) -> _Judged:
    finding = spans.in_one_cell(finding)
    parts = spans.parts(finding)
    standing = [part for part in parts if not vetoes.standing(part)] or [finding]
    measured = signals.measure(finding, hits, rarity)
    veto = vetoes.veto(finding) or vetoes.overtaken(finding, hits)
    values = tuple(part.span.text.strip(" ,;:") for part in standing)
    context = rarity.share(set(terms(finding.paragraph)))
    promise = Hit(finding.passage, finding.relevance, context).promise
    return _Judged(finding, values, measured, veto, promise)


def _against_rivals(one: _Judged, judged: list[_Judged]) -> _Judged:
    """Its confidence, which is lower when the reader also found a different answer elsewhere."""
    rivals = [other.finding.margin for other in judged if not other.veto and _differ(one, other)]
    measured = {**one.signals, "rival": max(rivals, default=reading.LEAST_MARGIN)}
    return replace(one, signals=measured, confidence=calibration().confidence(measured))


def _differ(a: _Judged, b: _Judged) -> bool:
    return a is not b and set(terms(" ".join(a.values))).isdisjoint(terms(" ".join(b.values)))


def _evidence(query: Query, judged: list[_Judged], threshold: float) -> Evidence:
    winner, *others = judged
    passage = winner.finding.passage
    rivals = [
        other.finding.passage.citation
        for other in others
        if other.veto is None
        and other.confidence >= max(threshold, winner.confidence - 0.1)
        and other.finding.passage.source_id != passage.source_id
        and _differ(other, winner)
    ]
    candidates = [other.candidate(other.veto or "outscored") for other in others]
    return Evidence(
        query.text,
        winner.values,
        _statement(query, winner),
        (passage.citation, *rivals),
        "passage",
        winner.confidence,
        notes=tuple(f"Another source may disagree: {rival.quote}" for rival in rivals),
        candidates=(winner.candidate("passed"), *candidates),
    )


def _statement(query: Query, winner: _Judged) -> str:
    """The sentence itself, unless it would bury the answer or repeat what was corrected."""
    sentence = " ".join(winner.finding.sentence.split())
    sound = all(fact.standing != "superseded" for fact in winner.finding.passage.stated)
    if query.yes_no:
        return f"{winner.values[0].capitalize()}. {sentence if sound else ''}".strip()
    brief = len(sentence.split()) <= _MAX_STATEMENT_WORDS and len(winner.values) == 1
    if sound and brief and winner.values[0] in sentence:
        return sentence
    return f"The answer is: {', '.join(winner.values).rstrip('.')}."


def _refusal(hits: list[Hit], judged: list[_Judged]) -> Refusal:
    candidates = tuple(one.candidate(one.veto or "too uncertain") for one in judged)
    near = tuple(
        hit.passage.citation
        for hit in hits[:2]
        if hit.relevance > _CLOSE_RELEVANCE
        and all(fact.standing != "superseded" for fact in hit.passage.stated)
    )
    veto = judged[0].veto or "" if judged else ""
    if veto.startswith(vetoes.UNSUPPORTED):
        detail = f"The nearest sentence does not mention {veto.partition(': ')[2]}."
        return Refusal("unsupported constraint", detail, near_misses=near, candidates=candidates)
    return Refusal("no such relation", near_misses=near, candidates=candidates)
