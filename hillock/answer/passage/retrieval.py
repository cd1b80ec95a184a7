"""Find the few sentences that are worth reading for a question."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from sqlite3 import Connection

from hillock.answer.passage.indexing import question_signs
from hillock.answer.passage.window import glossed, lead_in
from hillock.english.text import terms
from hillock.models import ranker
from hillock.store import search, sentences
from hillock.store.sentences import Passage

PARAGRAPH = (4, 2)  # the sentences before and after one that count as its context

_POOL = 30  # from each index
_SHORTLIST = 10  # for the ranker
_FUSION = 4  # reciprocal rank fusion: a hit at this rank counts half
_MEANING_WEIGHT = 0.7
_CONTEXT_WEIGHT = 0.5
_CONTEXT_LOGITS = 5.0  # what a paragraph with every word of the question adds to the ranker's logit


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    relevance: float  # the ranker's logit
    context: float  # the share of the question that its paragraph holds

    @property
    def promise(self) -> float:
        return self.relevance + _CONTEXT_LOGITS * self.context


@dataclass(frozen=True, slots=True)
class Rarity:
    """How much each stem of a question says, by how few passages have it."""

    counts: dict[str, int]
    total: int

    @classmethod
    def of(cls, c: Connection, question: str) -> Rarity:
        return cls(search.frequencies(c, set(terms(question))), search.size(c))

    def weight(self, stem: str) -> float:
        """From near 0 for a stem that is everywhere to 1 for one that is nowhere."""
        total = self.total + 50  # a small memory is poor evidence that a word is common
        return math.log(total / (self.counts.get(stem, 0) + 1)) / math.log(total)

    def share(self, stems: set[str]) -> float:
        """How much of the question's weight these stems hold."""
        return sum(map(self.weight, stems & self.counts.keys())) / sum(
            map(self.weight, self.counts)
        )


def find(c: Connection, question: str, rarity: Rarity) -> list[Hit]:
    """The best sentences, best first. With none of the question's words stored, no model runs."""
    shortlist = _shortlist(c, question, rarity) if any(rarity.counts.values()) else []
    if not shortlist:
        return []
    scores = ranker.score(question, [lead_in(p) + glossed(p) for p, _ in shortlist])
    hits = [Hit(p, score, share) for (p, share), score in zip(shortlist, scores, strict=True)]
    return sorted(hits, key=lambda hit: -hit.promise)


def _shortlist(c: Connection, question: str, rarity: Rarity) -> list[tuple[Passage, float]]:
    """The best passages by words, meaning and context, each with its `Hit.context`."""
    fused: dict[int, float] = defaultdict(float)
    by_words = search.by_words(c, rarity.counts, _POOL)
    by_meaning = search.by_meaning(c, question_signs(question), _POOL)
    for weight, ids in ((1.0, by_words), (_MEANING_WEIGHT, by_meaning)):
        for rank, id_ in enumerate(ids):
            fused[id_] += weight / (_FUSION + rank)
    context = {id_: rarity.share(search.stems_around(c, id_, *PARAGRAPH)) for id_ in fused}
    passages = [p for p in sentences.load(c, list(fused)) if not p.is_superseded]
    passages.sort(key=lambda p: -fused[p.id] - _CONTEXT_WEIGHT * context[p.id])
    return [(passage, context[passage.id]) for passage in passages[:_SHORTLIST]]
