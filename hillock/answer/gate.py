"""The gate: score a text against a question as hypervectors, to say whether it is worth reading.

Each side is a bundle of its words' subword vectors, weighted by rarity and normalised, so a typo
costs a little and length or politeness nothing. Meaning is the SimHash of an embedding. A score
admits a text, and never proves it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hillock.english import lexicon
from hillock.english.text import stem, words
from hillock.store import word_index
from hillock.vsa import encoder
from hillock.vsa.meaning import close_vector, meaning

# The least scores at which each is admitted. Unrelated words score within 0.03 of zero.
TEXT = 0.2  # `Score.total`, for a section or a turn
NOTE = 0.13  # and for a note, which has fewer words to share
SOME_WORD = 0.12  # `Score.coverage`, for the best section or turn
SAME_SENSE = 0.2  # or else `Score.meaning`, for the best section
WORDING = 0.1  # `by_letters`, for a relation whose wordings are then matched exactly
SYNONYM = 0.35  # `by_meaning`, for a relation that the reader must then confirm

_MAX_WORDS = 200  # of a longer text, the first are enough to tell what it is about


class Score(NamedTuple):
    letters: float  # the cosine of the two bundles
    meaning: float
    coverage: float  # how much of the question's weight has a like-spelt word in the text

    @property
    def total(self) -> float:
        return (self.letters + self.coverage) / 4 + self.meaning


class Rarity:
    """How much a stem says: from near 0 if it is everywhere to 1 if it is nowhere."""

    def __init__(self, c: Connection) -> None:
        self._c = c
        self._total = word_index.size(c) + 50  # a small memory is poor evidence of what is common
        self._counts: dict[str, int] = {}
        self.bundle = lru_cache(maxsize=256)(self._bundle)

    def counts(self, stems: Iterable[str]) -> dict[str, int]:
        wanted = list(stems)
        self._counts |= word_index.frequencies(self._c, set(wanted) - self._counts.keys())
        return {one: self._counts[one] for one in wanted}

    def weights(self, stems: Iterable[str]) -> dict[str, float]:
        return {
            one: 1 - math.log(count + 1, self._total) for one, count in self.counts(stems).items()
        }

    def _bundle(self, text: str) -> NDArray[np.float32]:
        """The sum of a text's stems by their weights, at unit length."""
        weights = self.weights(content(text))
        summed = np.array([*weights.values()], np.float32) @ encoder.sign_rows(
            [*map(_vector, weights)]
        )
        return summed / max(float(np.linalg.norm(summed)), 1e-9)


class Probe:
    """A question, or a note whose like is looked for."""

    def __init__(self, text: str, rarity: Rarity) -> None:
        self.text, self.rarity = text, rarity
        self.stems = content(text)
        self._weights = np.array([*rarity.weights(self.stems).values()], np.float32)

    @property
    def vector(self) -> encoder.Vector:
        """Its meaning, in the form that sections and notes keep theirs."""
        return close_vector(self.text)

    def score(self, text: str, vector: encoder.Vector | None = None) -> Score:
        """Without the text's `vector`, its meaning is taken word by word."""
        near = (
            meaning(self.text, text) if vector is None else encoder.similarity(self.vector, vector)
        )
        letters = self.rarity.bundle(self.text) @ self.rarity.bundle(text)
        return Score(float(letters), near, self.coverage(text))

    def coverage(self, text: str) -> float:
        """`Score.coverage` alone, which needs no embedding."""
        held = content(text)
        if not (held and self.stems):
            return 0.0
        nearest = np.ones(len(self.stems))
        if absent := [at for at, one in enumerate(self.stems) if one not in held]:
            nearest[absent] = _nearest([self.stems[at] for at in absent], held).clip(0)
        # Sign vectors of similarity s share sin(s pi / 2) of their n-grams.
        return float(self._weights @ np.sin(nearest * np.pi / 2) / (self._weights.sum() or 1))


def by_letters(asked: Sequence[str], held: tuple[str, ...]) -> float:
    """How near any word of a question is spelt to any word that a relation goes by."""
    return float(_nearest(asked, held).max()) if asked and held else 0.0


def by_meaning(asked: str, held: str) -> float:
    """How near one word of a question is to a relation's own wording, by letters or by meaning."""
    return max(by_letters([asked], (held,)), meaning(asked, held))


def margin(best: float, runner_up: float) -> float:
    """The winner's lead in units of noise: a z-score."""
    return round((best - runner_up) / encoder.NOISE, 1)


def _nearest(asked: Sequence[str], held: Sequence[str]) -> NDArray[np.float64]:
    """For each asked stem, its similarity to the nearest that is held."""
    differing = np.bitwise_count(_rows(tuple(asked))[:, None] ^ _rows(tuple(held)))
    return np.asarray(1 - 2 * differing.sum(2, np.int32).min(axis=1) / encoder.DIMENSIONS)


@lru_cache(maxsize=512)
def _rows(stems: tuple[str, ...]) -> NDArray[np.uint64]:
    return np.stack([_vector(one) for one in stems])


def content(text: str) -> list[str]:
    """The distinct stems that say what a text is about."""
    idle = lexicon.words("function", "first_person")
    return [*dict.fromkeys(stem(word) for word in words(text) if word not in idle)][:_MAX_WORDS]


def _vector(word: str) -> encoder.Vector:
    """4821 is no nearer to 4822 than to any other word."""
    return encoder.symbol(word) if any(map(str.isdigit, word)) else encoder.letters(word)
