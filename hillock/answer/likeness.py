"""How much of a question a text holds, word for word or by meaning."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hillock.english import lexicon
from hillock.english.text import stem, words
from hillock.english.vocabulary import are_opposite, relations_of
from hillock.models.embedder import embed

# Cosines between single words: chance stays under the first, and synonyms reach the second.
_UNRELATED, _SYNONYM = 0.2, 0.7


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
            near = (similarity(word, o) for o in others if not are_opposite(stem(word), stem(o)))
            found[word] = 0.9 * max(near, default=0.0)
    return found


def similarity(a: str, b: str) -> float:
    """From 0 for unrelated words to 1 for synonyms."""
    if relations_of(stem(a)) & relations_of(stem(b)):
        return 1.0
    cosine = float(_vector(a) @ _vector(b))
    return min(max((cosine - _UNRELATED) / (_SYNONYM - _UNRELATED), 0.0), 1.0)


def has_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)


@lru_cache(maxsize=4096)
def _vector(word: str) -> NDArray[np.float32]:
    vector: NDArray[np.float32] = embed([word])[0]
    return vector
