"""How much of a question a text holds, word for word or by meaning."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from hillock.english import lexicon
from hillock.english.text import stem, terms, words
from hillock.models.embedder import embed

# Cosines between single words: chance stays under the first, and synonyms reach the second.
_UNRELATED, _SYNONYM = 0.2, 0.7
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "anti")


def matches(wanted: Sequence[str], text: str) -> dict[str, float]:
    """For each wanted word, 1 if the text has it, else from 0 to 0.9 by the nearest meaning."""
    present = set(words(text))
    present_stems = set(map(stem, present))
    others = sorted(present - lexicon.words("function"))
    initials = "".join(word[0].lower() for word in text.split() if word[0].isupper())
    found = {}
    for word in wanted:
        if stem(word) in present_stems or (1 < len(word) < 5 and word in initials):
            found[word] = 1.0
        elif has_digit(word):
            found[word] = 0.0
        else:
            near = (similarity(word, o) for o in others if not _are_opposite(stem(word), stem(o)))
            found[word] = 0.9 * max(near, default=0.0)
    return found


def similarity(a: str, b: str) -> float:
    """From 0 for unrelated words to 1 for synonyms."""
    if _relations_of(stem(a)) & _relations_of(stem(b)):
        return 1.0
    cosine = float(_vector(a) @ _vector(b))
    return min(max((cosine - _UNRELATED) / (_SYNONYM - _UNRELATED), 0.0), 1.0)


def has_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)


def _are_opposite(a: str, b: str) -> bool:
    """Whether two stems rule each other out."""
    short, long = sorted((a, b), key=len)
    negated = len(short) > 3 and long.endswith(short) and long[: -len(short)] in _NEGATING_PREFIXES
    return negated or frozenset((a, b)) in _opposites()


def _relations_of(word_stem: str) -> set[str]:
    """The registry's relations that this one word can state, as "acquire" states buying."""
    return _relations().get(word_stem, set())


@cache
def _relations() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name, relation in lexicon.data_file("relations.toml").items():
        for wording in relation.get("says", "").split(","):
            if len(content := terms(wording)) == 1:
                found.setdefault(content[0], set()).add(name)
    return found


@cache
def _opposites() -> frozenset[frozenset[str]]:
    pairs = lexicon.phrases("opposites")
    return frozenset(frozenset(map(stem, pair.split())) for pair in pairs)


@lru_cache(maxsize=4096)
def _vector(word: str) -> NDArray[np.float32]:
    vector: NDArray[np.float32] = embed([word])[0]
    return vector
