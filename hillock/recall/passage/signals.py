"""The measurements of a span that the confidence is made from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hillock.language.text import fold, stem, words
from hillock.recall.passage import roles
from hillock.recall.passage.coverage import matches, similarity
from hillock.recall.passage.finding import Finding
from hillock.recall.passage.retrieval import Hit, Rarity
from hillock.recall.passage.vocabulary import are_opposite

if TYPE_CHECKING:
    from spacy.tokens import Token

_MODIFIERS = ("amod", "compound", "nummod")


def measure(finding: Finding, hits: list[Hit], rarity: Rarity) -> dict[str, float]:
    """Each signal by name. The caps let a linear model treat "enough" and "more" alike."""
    asked = finding.asked
    focus = fold(asked.focus.text) if asked.focus is not None else ""
    weights = {word: rarity.weight(stem(word)) for word in asked.content if word != focus}
    near, wide = matches([*weights], finding.headed), matches([*weights], finding.paragraph)
    absent = sum(weight * (1 - wide[word]) for word, weight in weights.items())
    stated = words(finding.sentence)
    verb = fold(asked.verb.text) if asked.verb is not None else ""
    rival = max((h.relevance for h in hits if h.passage.id != finding.passage.id), default=-7.0)
    return {
        "margin": finding.margin,
        "margin_capped": min(finding.margin, 4.0),
        "relevance": finding.relevance,
        "relevance_capped": min(finding.relevance, 3.0),
        "lead": min(max(finding.relevance - rival, 0.0), 5.0),
        "coverage": 1 - absent / (sum(weights.values()) or 1.0),
        "verb_missing": 1 - near.get(verb, 1.0),
        "subject_missing": _subject_missing(finding, wide),
        "own_verb_asked": _own_verb_asked(finding),
        "contrast": float(_has_contrast(finding)),
        "opposite": float(_has_opposite(asked.words, stated)),
        "length": float(min(len(words(finding.span.text)), 15)),
        "wants_place": float(asked.query.kind == "place"),
    }


def _subject_missing(finding: Finding, found: dict[str, float]) -> float:
    """How far the paragraph is from naming the thing that the question is about."""
    heads = [t for t in finding.asked.doc if t.dep_ in ("nsubj", "nsubjpass", "attr")]
    nouns = [t for head in heads for t in (head, *head.lefts) if t.pos_ in ("NOUN", "PROPN")]
    return 1 - max((found.get(fold(t.text), 1.0) for t in nouns if t.dep_ != "poss"), default=1.0)


def _own_verb_asked(finding: Finding) -> float:
    """How well the verb that governs the span matches a word of the question."""
    verb = finding.verb
    if verb is None or verb.pos_ == "AUX":
        return 0.6  # "is" says nothing either way
    return matches([fold(verb.text)], finding.asked.doc.text)[fold(verb.text)]


def _has_opposite(asked: tuple[str, ...], stated: list[str]) -> bool:
    question, sentence = set(map(stem, asked)), set(map(stem, stated))
    return any(are_opposite(a, b) for a in question - sentence for b in sentence - question)


def _has_contrast(finding: Finding) -> bool:
    """Whether the question says "the red key" where the sentence has only "the blue key"."""
    question = set(map(roles.key, finding.asked.doc))
    sentence = set(map(roles.key, finding.doc))

    def differs(modifier: Token, noun: Token) -> bool:
        others = [t for t in noun.lefts if t.dep_ in _MODIFIERS and roles.key(t) not in question]
        others = [t for t in others if t not in finding.tokens]
        return bool(others) and all(similarity(t.lower_, modifier.lower_) < 1 for t in others)

    for token in finding.asked.doc:
        if token.dep_ in _MODIFIERS and roles.key(token) not in sentence and not token.is_stop:
            nouns = roles.same_word(token.head, finding.doc)
            if nouns and all(differs(token, noun) for noun in nouns):
                return True
    return False
