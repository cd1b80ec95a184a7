"""Embed text, roughly from a table of word pieces or closely with the whole model.

Sections, notes and questions get the model. The table serves single words, and the sentences and
rows that are too many for it.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hillock.models import catalogue, runtime
from hillock.models.runtime import Network, once

if TYPE_CHECKING:
    from tokenizers import Tokenizer

DIMENSIONS = 384
_TABLE = "pieces.npy"
_MAX_TOKENS = 128
_MAX_CHARS = 2_000  # the mean of more than this says little, and would cost memory

_BATCH = 64
_OPEN, _CLOSE = 101, 102  # tokens
_FIRST_WORD = 1996  # the id of "the"; from there on, pieces are in order of frequency
_HALF_WEIGHT_RANK = 150  # smooth inverse frequency: the piece of this rank counts half
_SYMBOL_WEIGHT = 0.05


@once
def load_table() -> tuple[Tokenizer, NDArray[np.float16]]:
    folder = catalogue.folder(catalogue.EMBEDDER)
    with runtime.reading(folder):
        table = np.asarray(np.load(folder / _TABLE, mmap_mode="r"))
    return runtime.tokenizer(folder), table


@once
def load() -> Network:
    return Network(catalogue.EMBEDDER, _MAX_TOKENS)


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit row for each text; a row of zeros for a text with no words."""
    tokenizer, table = load_table()
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        ids = tokenizer.encode(text[:_MAX_CHARS], add_special_tokens=False).ids
        table[ids].sum(axis=0, dtype=np.float32, out=vector)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors


def embed_closely(text: str) -> NDArray[np.float32]:
    mean: NDArray[np.float32] = _means(load(), [load().tokenizer.encode(text).ids])[0]
    return mean


def is_word(word: str) -> bool:
    """Whether a folded word is common enough to have a vector of its own."""
    return load_table()[0].token_to_id(word) is not None


def distil(folder: Path) -> None:
    """Write the table, with one vector for each word piece, beside the weights in a folder."""
    network = Network(catalogue.EMBEDDER, folder=folder)
    pieces = [network.tokenizer.id_to_token(i) for i in range(network.tokenizer.get_vocab_size())]
    ids = np.array([[_OPEN, i, _CLOSE] for i in range(len(pieces))])
    table = np.concatenate(
        [_means(network, ids[at : at + _BATCH]) for at in range(0, len(ids), _BATCH)]
    )
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    # All one-word inputs share a direction, which would make unrelated words look alike.
    table -= table[_FIRST_WORD:].mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    table *= np.array([_weight(i, piece or "") for i, piece in enumerate(pieces)])[:, None]
    np.save(folder / _TABLE, table.astype(np.float16))


def _means(network: Network, ids: ArrayLike) -> NDArray[np.float32]:
    means: NDArray[np.float32] = network.run(ids=ids, types=np.zeros_like(ids))[0].mean(axis=1)
    return means


def _weight(piece_id: int, piece: str) -> float:
    if piece_id < _FIRST_WORD:  # single characters and special tokens
        return 0.5 if piece.isalnum() and piece not in ("a", "i", "s") else _SYMBOL_WEIGHT
    rank = piece_id - _FIRST_WORD + 10
    return rank / (rank + _HALF_WEIGHT_RANK) * (0.6 if piece.startswith("##") else 1.0)
