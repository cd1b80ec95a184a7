"""Find the sections and notes that the gate should weigh, and rank those that it admits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import accumulate
from pathlib import PurePath
from sqlite3 import Connection

from hillock.answer import gate
from hillock.answer.gate import Probe, Score
from hillock.english import lexicon
from hillock.english.text import index_terms, stem, terms, words
from hillock.models import embedder, ranker
from hillock.results import Citation
from hillock.store import sections, sources, vector_index, word_index
from hillock.store.layout import Layout
from hillock.store.sections import Section
from hillock.vsa import encoder
from hillock.vsa.meaning import close_vector

_POOL = 16  # from each index
_RANKED, _RANKED_CHARS = 10, 5_000  # the most that the ranker reads
_LAST = 2**32 - 1
_FUSION = 4  # reciprocal rank fusion: a hit at this rank counts half
_SHORTEST_TYPO, _MAX_TYPOS, _CLOSE_SPELLING = 4, 3, 0.75
_MAX_HEADING_CHARS = 150
_MEANING_LOGITS, _COVERAGE_LOGITS = 12.0, 4.0  # what each of the gate's scores adds to the ranker's


@dataclass(frozen=True)
class Gathered:
    """A section or a note, as far as it has been weighed."""

    section: Section
    score: Score
    vector: encoder.Vector | None = field(default=None, compare=False)  # its meaning
    relevance: float = 0.0  # the ranker's logit
    hidden: tuple[tuple[int, int], ...] = ()  # what does not hold on the day that is asked about

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.section.passages)

    @property
    def citation(self) -> Citation:
        return self.section.citation(self.layout.text, self.section.passages[0])

    def narrowed(self, probe: Probe, chars: int) -> Gathered:
        """With only the sentence nearest a question, and those around it that fit in `chars`."""
        passages = self.section.passages
        if len(self.layout.text) <= chars or len(passages) == 1:
            return self
        scores = [probe.score(Layout([passage]).searchable).total for passage in passages]
        best = scores.index(max(scores))
        order = sorted(range(len(passages)), key=lambda at: (abs(at - best), -at))
        sizes = accumulate(len(passages[at].text) for at in order)
        kept = sorted(at for at, size in zip(order, sizes, strict=True) if size <= chars) or [best]
        return replace(
            self, section=replace(self.section, passages=passages[kept[0] : kept[-1] + 1])
        )

    @property
    def promise(self) -> float:
        _, meaning, coverage = self.score
        return self.relevance + _MEANING_LOGITS * meaning + _COVERAGE_LOGITS * coverage


def title(section: Section, question: str = "") -> str:
    """What a section stands under, as words that lead in to it; and its file, if that is named."""
    name = "" if section.is_note else PurePath(section.source).stem.replace("_", " ")
    heading = section.heading[-_MAX_HEADING_CHARS:]
    if not heading or (set(terms(name)) - set(terms(heading))) & set(terms(question)):
        heading = " > ".join(filter(None, (name, heading)))
    return heading.replace(" > ", ", ") + ". " if heading else ""


def weighed(c: Connection, probe: Probe, keys: Iterable[int]) -> list[Gathered]:
    found = []
    for section in sections.load(c, keys):
        text = title(section, probe.text) + Layout(section.passages).searchable
        stored = vector_index.get(c, section.key)
        vector = encoder.from_bytes(stored) if stored else None
        found.append(Gathered(section, probe.score(text, vector), vector))
    return found


def admitted(
    c: Connection, probe: Probe, source_ids: Collection[int] | None, pool: int = _POOL
) -> list[Gathered]:
    """What the indexes propose and the gate admits, the likeliest first. No reader runs."""
    tellers = {id_ for id_ in sources.tellers(c) if source_ids is None or id_ in source_ids}
    counts = probe.rarity.counts(spellings(c, probe))
    by_words = word_index.best(c, counts, max(pool, _POOL), source_ids)
    by_meaning, notes = [], []
    if source_ids is None or len(source_ids) > len(tellers):
        by_meaning = vector_index.by_meaning(c, probe.vector.tobytes(), _POOL, source_ids)
    if tellers:  # documents must not crowd notes out
        notes = [*word_index.best(c, counts, _POOL, tellers)] if by_meaning else []
        notes += vector_index.by_meaning(c, probe.vector.tobytes(), _POOL, tellers)
    found = weighed(c, probe, dict.fromkeys([*by_words, *by_meaning, *notes]))
    found.sort(key=lambda one: -one.score.total)
    fused: dict[int, float] = defaultdict(float)
    by_gate = [one.section.key for one in found]
    for keys in (by_words, by_gate, by_meaning):
        for rank, key in enumerate(keys):
            fused[key] += 1 / (_FUSION + rank)
    return [
        one
        for one in sorted(found, key=lambda one: -fused[one.section.key])
        if one.score.total >= (gate.NOTE if one.section.is_note else gate.TEXT)
    ]


def ranked(question: str, found: list[Gathered]) -> list[Gathered]:
    """The first few, in the order of how well they answer."""
    sizes = accumulate((len(one.layout.text) for one in found[:_RANKED]), initial=0)
    found = [
        one for one, before in zip(found[:_RANKED], sizes, strict=False) if before < _RANKED_CHARS
    ]
    scored = [
        replace(
            one, relevance=ranker.score(question, title(one.section, question) + one.layout.text)
        )
        for one in found
    ]
    return sorted(scored, key=lambda one: -one.promise)


def by_score(found: Iterable[Gathered]) -> list[Gathered]:
    """The gate's best first, and of equals the newest."""
    return sorted(found, key=lambda one: (-round(one.score.total, 2), -one.section.age))


def oldest_first(found: Iterable[Gathered]) -> list[Gathered]:
    """A document comes before any note and an agent before the user, since the later wins."""
    rank = {"user": 2, "agent": 1}
    return sorted(found, key=lambda one: (rank.get(one.section.source_kind, 0), one.section.age))


def told_before(c: Connection, source_id: int, age: int | None) -> int | None:
    """The key of a teller's last note, or of the one that was typed before the note of that age."""
    position = _LAST if age is None else min(age & sections.PLACES, _LAST)
    return sections.neighbour(c, sections.key(source_id, position), -1)


def as_note(probe: Probe, found: Gathered) -> Gathered:
    """A turn or a sentence of a file, with its meaning taken as a whole, as a note's is."""
    text = title(found.section) * (found.section.key > 0) + found.layout.searchable
    vector = close_vector(text)
    return replace(found, score=probe.score(text, vector), vector=vector)


def spellings(c: Connection, probe: Probe) -> list[str]:
    """The stems to look up: the question's own, and stored ones near each that may be mistyped."""
    idle = lexicon.stems("first_person")
    own = [term for term in dict.fromkeys(index_terms(probe.text)) if term not in idle]
    return [*own, *(term for near in typos(c, probe).values() for term in near)]


def typos(c: Connection, probe: Probe) -> dict[str, list[str]]:
    """For each word that is neither stored nor English, the stored stems spelt most like it."""
    counts = probe.rarity.counts(probe.stems)
    odd = [
        word
        for word in dict.fromkeys(words(probe.text))
        if counts.get(stem(word)) == 0 and word.isalpha() and len(word) >= _SHORTEST_TYPO
        if not embedder.is_word(word)
    ]
    return {
        word: get_close_matches(stem(word), word_index.starting(c, word[0]), 2, _CLOSE_SPELLING)
        for word in odd[:_MAX_TYPOS]
    }
