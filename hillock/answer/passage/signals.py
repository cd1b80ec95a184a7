"""The measurements of a span that the confidence is made from."""

from __future__ import annotations

from hillock.answer.passage.coverage import matches
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.retrieval import Hit, Rarity
from hillock.answer.passage.vocabulary import are_opposite
from hillock.english.text import fold, stem, words


def measure(finding: Finding, hits: list[Hit], rarity: Rarity) -> dict[str, float]:
    """Each signal by name. The caps let a linear model treat "enough" and "more" alike."""
    asked = finding.asked
    focus = fold(asked.focus.text) if asked.focus is not None else ""
    weights = {word: rarity.weight(stem(word)) for word in asked.content if word != focus}
    found = matches([*weights], finding.paragraph)
    absent = sum(weight * (1 - found[word]) for word, weight in weights.items())
    stated = words(finding.sentence)
    rival = max((h.relevance for h in hits if h.passage.id != finding.passage.id), default=-7.0)
    return {
        "margin": finding.margin,
        "margin_capped": min(finding.margin, 4.0),
        "relevance": finding.relevance,
        "relevance_capped": min(finding.relevance, 3.0),
        "lead": min(max(finding.relevance - rival, 0.0), 5.0),
        "coverage": 1 - absent / (sum(weights.values()) or 1.0),
        "subject_missing": _subject_missing(finding, found),
        "span_words": min(len(words(finding.span.text)), 10),
        "sentence_words": min(len(stated), 25),
        "opposite": float(_has_opposite(asked.words, stated)),
    }


def _subject_missing(finding: Finding, found: dict[str, float]) -> float:
    """How far the paragraph is from naming the thing that the question is about."""
    heads = [t for t in finding.asked.doc if t.dep_ in ("nsubj", "nsubjpass", "attr")]
    nouns = [t for head in heads for t in (head, *head.lefts) if t.pos_ in ("NOUN", "PROPN")]
    return 1 - max((found.get(fold(t.text), 1.0) for t in nouns if t.dep_ != "poss"), default=1.0)


def _has_opposite(asked: tuple[str, ...], stated: list[str]) -> bool:
    question, sentence = set(map(stem, asked)), set(map(stem, stated))
    return any(are_opposite(a, b) for a in question - sentence for b in sentence - question)
