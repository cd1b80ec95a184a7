"""How alike two short phrases are in meaning, as sign vectors."""

from __future__ import annotations

from functools import lru_cache

from hillock.models import embedder
from hillock.vsa.encoder import Vector, simhash, similarity

# Opposites such as "employer" and "employee" score well below this, and so do many synonyms.
SAME_MEANING = 0.55


@lru_cache(maxsize=4096)
def vector(phrase: str) -> Vector:
    return simhash(embedder.embed([phrase])[0])


@lru_cache(maxsize=256)
def close_vector(text: str) -> Vector:
    """Like `vector`, but by the whole model, so comparable only with others of its kind."""
    return simhash(embedder.embed_closely(text))


def meaning(a: str, b: str) -> float:
    return similarity(vector(a), vector(b))
