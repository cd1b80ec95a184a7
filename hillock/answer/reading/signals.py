"""The measurements of a section and of a span that the confidence is made from."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.answer.gather import title
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.findings import LEAST_MARGIN, LEAST_MARK, Finding, Perusal, overlap
from hillock.answer.reading.likeness import matches
from hillock.english import lexicon
from hillock.english.text import stem, words
from hillock.models import note_reader

_HOPELESS = -4.0  # where both readers are under this, entailment is not asked


def of_section(inquiry: Inquiry, read: Perusal) -> dict[str, float]:
    """How well a section fits the question, and how much of the question it lacks."""
    found, marked, weights = read.found, read.marked, _weights(inquiry)
    lacking = {
        w: weights[w] * (1 - near) for w, near in matches([*weights], read.window.text).items()
    }
    counts = inquiry.probe.rarity.counts(map(stem, weights))
    runner_up = max(
        (one.promise for one in inquiry.sections if one.section.key != found.section.key),
        default=-10.0,
    )
    return {
        "relevance": found.relevance,
        "lead": min(found.promise - runner_up, 5.0),
        "meaning": found.score.meaning,
        "coverage": found.score.coverage,
        "heading": inquiry.probe.coverage(title(found.section, inquiry.text)),
        "lacking": sum(lacking.values()) / (sum(weights.values()) or 1.0),
        "most_lacking": max(lacking.values(), default=0.0),
        "unstored": max((lack for w, lack in lacking.items() if not counts[stem(w)]), default=0.0),
        "margin": read.margin,
        "marked": max([*(one.score for one in marked.marks), marked.yes, marked.no, LEAST_MARK]),
        "story": float(bool(inquiry.story)),
    }


def of_span(
    inquiry: Inquiry, finding: Finding, read: Perusal, rivals: Sequence[Finding]
) -> dict[str, float]:
    """The caps let a linear model treat "enough" and "more" alike."""
    weights, headed = (
        _weights(inquiry),
        title(finding.found.section, inquiry.text) + finding.sentence,
    )
    near = matches([*weights], headed)
    differing = [one.margin for one in rivals if not overlap(one.text, finding.text)]
    entailed, contradicted = -6.0, 0.0
    if max(finding.margin, read.mark(finding)) > _HOPELESS:
        question = inquiry.text if inquiry.story else read.question
        entailed, contradicted = note_reader.entails(
            headed, f"{question.rstrip('? ')}? {finding.text}."
        )
    return {
        "margin": finding.margin,
        "margin_capped": min(finding.margin, 4.0),
        "first": overlap(read.findings[0].text, finding.text) if read.findings else 0.0,
        "second": read.mark(finding),
        "rival": max([*differing, LEAST_MARGIN / 2]),
        "sentence": sum(weights[w] * near[w] for w in weights) / (sum(weights.values()) or 1.0),
        "entailed": entailed,
        "contradicted": contradicted,
        "span_words": min(len(words(finding.text)), 10),
    }


def _weights(inquiry: Inquiry) -> dict[str, float]:
    """The words that the evidence should have. "Which firm" is answered without "firm"."""
    idle = lexicon.words("function", "framing", "negation", "joined_negation", "first_person")
    focus = (
        inquiry.asked.typed[-1:]
        if inquiry.asked.form in ("what", "many") and len(inquiry.asked.typed) < 3
        else ()
    )
    content = [
        word for at, word in enumerate(inquiry.words) if word.low not in idle and at not in focus
    ]
    rarity = inquiry.probe.rarity.weights(word.stem for word in content)
    return {word.low: rarity[word.stem] for word in content}
