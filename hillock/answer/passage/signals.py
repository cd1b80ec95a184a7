"""The measurements of a section and of a span that the confidence is made from."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.answer.candidates import title
from hillock.answer.confidence import logit
from hillock.answer.gate import Probe
from hillock.answer.likeness import matches
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.parsed import Parsed
from hillock.answer.passage.reading import LEAST_MARGIN, LEAST_MARK, Read
from hillock.english.text import fold, stem, terms, words
from hillock.models import entailment, pointer
from hillock.models.pointer import Pointing

_LEAST_LIKELIHOOD = -10.0


def of_section(probe: Probe, parsed: Parsed, read: Read, second: Pointing) -> dict[str, float]:
    """How well a section fits the question, and how much of the question it lacks."""
    found, marked, weights = read.found, read.marked, _weights(probe, parsed)
    lacking = {
        w: weights[w] * (1 - near) for w, near in matches([*weights], read.window.text).items()
    }
    counts = probe.rarity.counts(map(stem, weights))
    return {
        "relevance": found.relevance,
        "meaning": found.score.meaning,
        "coverage": found.score.coverage,
        "heading": probe.coverage(title(found.section)),
        "lacking": sum(lacking.values()) / (sum(weights.values()) or 1.0),
        "most_lacking": max(lacking.values(), default=0.0),
        "unstored": max((lack for w, lack in lacking.items() if not counts[stem(w)]), default=0.0),
        "margin": read.margin,
        "unknown": logit(second.unknown),
        "likelihood": max(second.likelihood, _LEAST_LIKELIHOOD),
        "marked": max([*(one.score for one in marked.marks), marked.yes, marked.no, LEAST_MARK]),
    }


def of_span(
    probe: Probe,
    finding: Finding,
    read: Read,
    second: Finding | None,
    rivals: Sequence[Finding],
) -> dict[str, float]:
    """The caps let a linear model treat "enough" and "more" alike."""
    parsed = finding.parsed
    weights = _weights(probe, parsed)
    near = matches([*weights], finding.headed)
    differing = [one.margin for one in rivals if not overlap(one.span.text, finding.span.text)]
    return {
        "margin": finding.margin,
        "margin_capped": min(finding.margin, 4.0),
        "agreed": overlap(read.findings[0].span.text, second.span.text) if second else 0.0,
        "first": overlap(read.findings[0].span.text, finding.span.text),
        "second": overlap(second.span.text, finding.span.text) if second else 0.0,
        "third": read.mark(finding),
        "rival": max([*differing, LEAST_MARGIN / 2]),
        "sentence": sum(weights[w] * near[w] for w in weights) / (sum(weights.values()) or 1.0),
        "holds": pointer.holds_answer(finding.headed, parsed.doc.text),
        **entailment.judged(finding.headed, parsed.doc.text, finding.span.text),
        "span_words": min(len(words(finding.span.text)), 10),
    }


def overlap(a: str, b: str) -> float:
    """The share of their words that two values have in common."""
    ours, theirs = (set(terms(text)) or set(words(text)) for text in (a, b))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _weights(probe: Probe, parsed: Parsed) -> dict[str, float]:
    """The words that the evidence should have. "Which firm" is answered without "firm"."""
    focus = fold(parsed.focus.text) if parsed.focus is not None else ""
    rarity = probe.rarity.weights(map(stem, parsed.content))
    return {word: rarity[stem(word)] for word in parsed.content if word != focus}
