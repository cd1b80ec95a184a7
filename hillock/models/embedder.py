"""Embed text, roughly from a table of word pieces or closely with the whole model.

Documents get the table, since the model would more than double the time of an ingest. Notes are
short and few, and are asked about in other words, so they get the model. Neither imports torch.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.models.bert import Bert
from hillock.models.distil import TABLE, TOKENIZER
from hillock.models.runtime import once

if TYPE_CHECKING:
    from tokenizers import Tokenizer

DIMENSIONS = 384
_MAX_TOKENS = 128
_MAX_CHARS = 2_000  # the mean of more than this says little, and would cost memory


@once
def load() -> tuple[Tokenizer, NDArray[np.float16]]:
    from tokenizers import Tokenizer

    folder = catalogue.folder(catalogue.EMBEDDER)
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        table = np.asarray(np.load(folder / TABLE, mmap_mode="r"))
    except Exception as error:  # tokenizers raises a bare Exception
        raise ModelError(
            f"The embeddings in {folder} cannot be loaded: {error}. "
            "Delete that folder and run `hillock setup`."
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, table


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit row for each text; a row of zeros for a text with no words."""
    tokenizer, table = load()
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        ids = tokenizer.encode(text[:_MAX_CHARS], add_special_tokens=False).ids
        table[ids].sum(axis=0, dtype=np.float32, out=vector)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors


@once
def load_model() -> Bert:
    return Bert(catalogue.snapshot(catalogue.EMBEDDER), _MAX_TOKENS)


def embed_closely(text: str) -> NDArray[np.float32]:
    (states,) = load_model().states([(text, None)], first_only=False)
    mean: NDArray[np.float32] = states.mean(axis=0)
    return mean


def is_word(word: str) -> bool:
    """Whether a folded word is common enough to have a vector of its own."""
    return load()[0].token_to_id(word) is not None
