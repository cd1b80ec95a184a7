"""The measurements of a span that the confidence is made from."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from hillock.language.text import fold, stem, words
from hillock.recall.passage import roles
from hillock.recall.passage.coverage import has_digit, matches, similarity
from hillock.recall.passage.finding import Finding
from hillock.recall.passage.retrieval import Hit, Rarity
from hillock.recall.passage.vocabulary import are_opposite, listed

if TYPE_CHECKING:
    from spacy.tokens import Token

_MODIFIERS = ("amod", "compound", "nummod")


def measure(finding: Finding, hits: list[Hit], rarity: Rarity) -> dict[str, float]:
    asked = finding.asked
    focus = fold(asked.focus.text) if asked.focus is not None else None
    wanted = [word for word in asked.content if word != focus]
    weights = {word: rarity.weight(stem(word)) for word in wanted}
    total = sum(weights.values()) or 1.0
    near, wide = matches(wanted, finding.headed), matches(wanted, finding.paragraph)
    own = matches(wanted, finding.sentence)
    lacking = [weights[word] * (1 - near[word]) for word in wanted]
    absent = [weights[word] * (1 - wide[word]) for word in wanted]
    stated = words(finding.sentence)
    verb = fold(asked.verb.text) if asked.verb is not None else ""
    return {
        "margin": finding.margin,
        "margin_low": min(finding.margin, 4),
        "relevance": finding.relevance,
        "top": hits[0].relevance,
        "lead": min(
            max(
                finding.relevance
                - max(
                    (h.relevance for h in hits if h.passage.id != finding.passage.id), default=-7
                ),
                -5,
            ),
            5,
        ),
        "covered": 1 - sum(lacking) / total,
        "own": sum(weights[w] * own[w] for w in wanted) / total,
        "wide": 1 - sum(absent) / total,
        "worst_gap": max(lacking, default=0.0),
        "worst_absent": max(absent, default=0.0),
        "sum_absent": sum(absent),
        "elsewhere": sum(lacking) - sum(absent),
        "matched": min(sum(weights[w] * own[w] for w in wanted), 4),
        "verb_missing": 1 - near.get(verb, 1.0),
        "verb_exact": float(near.get(verb, 0.0) == 1),
        "name_missing": max((1 - near.get(w, 1) for n in asked.names for w in n), default=0.0),
        "number_missing": float(any(has_digit(w) and not near[w] for w in wanted)),
        "focus": matches([focus], finding.sentence)[focus] if focus else 0.5,
        "negation": float(asked.negated and listed("negation").isdisjoint(stated)),
        "negated": float(asked.negated),
        "opposite": float(_has_opposite(asked.words, stated)),
        "contrast": float(_has_contrast(finding)),
        "subject": roles.subject_agreement(asked.verb, finding.doc),
        "distance": _distance(finding, weights),
        "pairs": _shared_pairs(asked.words, stated),
        "length": min(len(words(finding.span.text)), 15),
        "typed": float(asked.query.kind in ("date", "amount")),
        "person": float(asked.query.kind == "person" and finding.span.text[:1].isupper()),
        "place": float(asked.query.kind == "place"),
        "qlen": min(len(wanted), 10),
        "slen": min(len(stated), 50) / 10,
    }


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


def _distance(finding: Finding, weights: dict[str, float]) -> float:
    """The mean number of steps through the parse from the span to the question's words."""
    steps = {token.i: 0 for token in finding.tokens}
    queue = list(finding.tokens)
    for token in queue:
        for other in (token.head, *token.children):
            if other.i not in steps:
                steps[other.i] = steps[token.i] + 1
                queue.append(other)
    nearest: dict[str, int] = {}
    for token in queue:
        nearest.setdefault(roles.key(token), min(steps[token.i], 8))
    found = [nearest[stem(word)] for word in weights if stem(word) in nearest]
    return sum(found) / len(found) if found else 5.0


def _shared_pairs(asked: tuple[str, ...], stated: list[str]) -> float:
    pairs = set(pairwise(map(stem, asked)))
    return len(pairs & set(pairwise(map(stem, stated)))) / max(len(pairs), 1)
