"""Find the few sentences that are worth reading for a question."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from sqlite3 import Connection

from hillock.language.text import terms
from hillock.models import ranker
from hillock.recall.passage.indexing import question_signs
from hillock.recall.passage.window import glossed, lead_in
from hillock.store import search, sentences
from hillock.store.sentences import Passage

_POOL = 30  # from each index
_SHORTLIST = 7  # for the ranker
_FUSION = 4  # reciprocal rank fusion: a hit at this rank counts half
_MEANING_WEIGHT = 0.7


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    relevance: float  # the ranker's logit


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


def find(c: Connection, question: str, rarity: Rarity) -> list[Hit]:
    """The best sentences, best first. With none of the question's words stored, no model runs."""
    passages = _shortlist(c, question, rarity) if any(rarity.counts.values()) else []
    if not passages:
        return []
    scores = ranker.score(question, [lead_in(p) + glossed(p) for p in passages])
    return sorted(map(Hit, passages, scores), key=lambda hit: -hit.relevance)


def _shortlist(c: Connection, question: str, rarity: Rarity) -> list[Passage]:
    """The best passages by words and by meaning together."""
    fused: dict[int, float] = defaultdict(float)
    by_words = search.by_words(c, rarity.counts, _POOL)
    by_meaning = search.by_meaning(c, question_signs(question), _POOL)
    for weight, ids in ((1.0, by_words), (_MEANING_WEIGHT, by_meaning)):
        for rank, id_ in enumerate(ids):
            fused[id_] += weight / (_FUSION + rank)
    passages = [p for p in sentences.load(c, list(fused)) if not p.is_superseded]
    return sorted(passages, key=lambda passage: -fused[passage.id])[:_SHORTLIST]
