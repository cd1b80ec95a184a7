"""Turn strings and embeddings into vectors of 10,000 signs, and combine them.

A vector is a pure function of its input: the same in every process and on every machine.
Signs are packed 64 to a word (a set bit is -1), and the spare bits stay zero.
"""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hillock.english.text import name_key

Vector = NDArray[np.uint64]

DIMENSIONS = 10_000
NOISE = 0.01  # standard deviation of the similarity of unrelated vectors: 1 / sqrt(DIMENSIONS)

_BYTES = DIMENSIONS // 8
_WORDS = -(-DIMENSIONS // 64)
_OFFSETS = 1 << 16
_BATCH = 255  # as many bits as can be counted in one byte


def random_bytes(seed: str, count: int) -> NDArray[np.uint8]:
    """Bytes drawn from `seed`. A hash, because NumPy's generators may change between releases."""
    digest = hashlib.shake_128(seed.encode("utf-8", "surrogatepass")).digest(count)
    return np.frombuffer(digest, dtype=np.uint8)


@lru_cache(maxsize=4096)
def symbol(name: str) -> Vector:
    """One random vector for a string, unrelated to that of any other string."""
    return _vector(random_bytes(f"symbol {name}", _BYTES))


@lru_cache(maxsize=8192)
def letters(text: str) -> Vector:
    """The bundle of a text's character 3-, 4- and 5-grams: like spellings give like vectors.

    Case, accents and punctuation are folded away first.
    """
    marked = f"<{name_key(text)}>"
    grams = {marked[at : at + n] for n in (3, 4, 5) for at in range(len(marked) - n + 1)}
    if len(grams) % 2 == 0:
        grams.add(f"={marked}")  # the whole string breaks ties
    codes = np.array([zlib.crc32(gram.encode("utf-8", "surrogatepass")) for gram in grams])
    first, second = _windows()
    counts = _count(first[codes % _OFFSETS] ^ second[codes // _OFFSETS])
    return _vector(np.packbits(counts > len(grams) // 2))


def simhash(embedding: NDArray[np.floating[Any]]) -> Vector:
    """A sign random projection. Embeddings at angle t give vectors of similarity 1 - 2t/pi."""
    projected = _projection(len(embedding)) @ embedding.astype(np.float32)
    return _vector(np.packbits(projected < 0))


def bind(a: Vector, b: Vector) -> Vector:
    """A vector unlike both. Binding keeps similarity, and binding with `a` again gives `b` back."""
    return a ^ b


def similarity(a: Vector, b: Vector) -> float:
    """The cosine: 1 for equal vectors, and within a few times NOISE of 0 for unrelated ones."""
    return 1 - 2 * int(np.bitwise_count(a ^ b).sum()) / DIMENSIONS


def from_bytes(stored: bytes) -> Vector:
    return np.frombuffer(stored, np.uint64)


def signs(vector: Vector) -> NDArray[np.float32]:
    """A vector unpacked into DIMENSIONS values of +1 and -1."""
    return _signs(vector.view(np.uint8)[:_BYTES])


def sign_rows(vectors: Sequence[Vector]) -> NDArray[np.float32]:
    """The `signs` of several vectors, one a row."""
    packed = np.array(vectors, np.uint64).reshape(-1, _WORDS).view(np.uint8)[:, :_BYTES]
    return _signs(packed).reshape(-1, DIMENSIONS)


def _signs(packed: NDArray[np.uint8]) -> NDArray[np.float32]:
    return (1 - 2 * np.unpackbits(packed).view(np.int8)).astype(np.float32)


def _vector(packed: NDArray[np.uint8]) -> Vector:
    vector = np.zeros(_WORDS, dtype=np.uint64)
    vector.view(np.uint8)[:_BYTES] = packed
    vector.flags.writeable = False  # cached vectors are shared
    return vector


def _count(rows: NDArray[np.uint8]) -> NDArray[np.int32]:
    """How many of the rows have each bit set."""
    counts = np.zeros(DIMENSIONS, dtype=np.int32)
    for start in range(0, len(rows), _BATCH):
        counts += np.unpackbits(rows[start : start + _BATCH], axis=1).sum(axis=0, dtype=np.uint8)
    return counts


@cache
def _windows() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Two pools of random bits. A window on each, bound together, is one n-gram's vector.

    That gives 2**32 unrelated vectors without hashing 1,250 bytes for every n-gram.
    """
    first, second = (random_bytes(f"pool {n}", _OFFSETS + _BYTES) for n in (1, 2))
    return sliding_window_view(first, _BYTES), sliding_window_view(second, _BYTES)


@cache
def _projection(width: int) -> NDArray[np.float32]:
    return _signs(random_bytes("projection", _BYTES * width)).reshape(DIMENSIONS, width)
