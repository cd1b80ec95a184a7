"""The cross-encoder that scores how well a text answers a question.

It is a six-layer BERT, run here in NumPy, because importing torch would take a one-shot search
from one second to five.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.models.runtime import once

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Array = NDArray[np.float32]

_MAX_TOKENS = 288
_LAYERS, _HEADS = 6, 12


@once
def load() -> tuple[Tokenizer, dict[str, Array]]:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    folder = catalogue.folder(catalogue.RANKER)
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        weights = load_file(folder / "model.safetensors")
    except Exception as error:  # tokenizers raises a bare Exception
        raise ModelError(
            f"The model in {folder} cannot be loaded: {error}. Delete it and run `hillock setup`."
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer, {name.removeprefix("bert."): array for name, array in weights.items()}


def score(question: str, texts: Sequence[str]) -> list[float]:
    """A logit for each text: about -11 when unrelated, and up to 11 for a plain answer."""
    if not texts:
        return []
    tokenizer, weights = load()
    pairs = [tokenizer.encode(question, text) for text in texts]
    # The texts lie end to end, so nothing is padded, and only attention takes them one by one.
    x = np.concatenate(
        [
            weights["embeddings.word_embeddings.weight"][pair.ids]
            + weights["embeddings.token_type_embeddings.weight"][pair.type_ids]
            + weights["embeddings.position_embeddings.weight"][: len(pair.ids)]
            for pair in pairs
        ]
    )
    x = _normed(x, "embeddings.LayerNorm")
    starts = np.cumsum([0, *(len(pair.ids) for pair in pairs[:-1])])
    for number in range(_LAYERS):
        x = _layer(x, f"encoder.layer.{number}", starts, is_last=number == _LAYERS - 1)
    return list(_linear(np.tanh(_linear(x, "pooler.dense")), "classifier")[:, 0].tolist())


def _layer(x: Array, name: str, starts: NDArray[np.int64], is_last: bool) -> Array:
    """Of the last layer, only each text's first token is needed."""
    keys, values = (
        np.split(_linear(x, f"{name}.attention.self.{part}"), starts[1:])
        for part in ("key", "value")
    )
    x, cuts = (x[starts], np.arange(1, len(starts))) if is_last else (x, starts[1:])
    queries = np.split(_linear(x, f"{name}.attention.self.query"), cuts)
    attended = np.concatenate(list(map(_attend, queries, keys, values)))
    x = x + _linear(attended, f"{name}.attention.output.dense")
    x = _normed(x, f"{name}.attention.output.LayerNorm")
    x = x + _linear(_gelu(_linear(x, f"{name}.intermediate.dense")), f"{name}.output.dense")
    return _normed(x, f"{name}.output.LayerNorm")


def _attend(queries: Array, keys: Array, values: Array) -> Array:
    q, k, v = (a.reshape(len(a), _HEADS, -1).swapaxes(0, 1) for a in (queries, keys, values))
    scores = q * q.shape[-1] ** -0.5 @ k.swapaxes(1, 2)
    scores -= scores.max(axis=-1, keepdims=True)
    np.exp(scores, out=scores)
    mixed: Array = scores @ v / scores.sum(axis=-1, keepdims=True)
    return mixed.swapaxes(0, 1).reshape(len(queries), -1)


def _linear(x: Array, name: str) -> Array:
    weights = load()[1]
    y = x @ weights[f"{name}.weight"].T
    y += weights[f"{name}.bias"]
    return y


def _normed(x: Array, name: str) -> Array:
    weights = load()[1]
    x -= x.mean(axis=-1, keepdims=True)
    x /= np.sqrt(np.square(x).mean(axis=-1, keepdims=True) + 1e-12)
    x *= weights[f"{name}.weight"]
    x += weights[f"{name}.bias"]
    return x


def _gelu(x: Array) -> Array:
    """In its tanh form and in place, a few rows at a time so that they stay in the cache."""
    for rows in np.array_split(x, len(x) // 32 + 1):
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return x
