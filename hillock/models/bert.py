"""A six-layer BERT in NumPy. Importing torch would take a search from one second to five."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hillock.models.runtime import reading

Array = NDArray[np.float32]

_LAYERS, _HEADS = 6, 12


class Bert:
    def __init__(self, folder: Path, max_tokens: int) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        with reading(folder):
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            weights = load_file(folder / "model.safetensors")
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)
        self._weights = {name.removeprefix("bert."): array for name, array in weights.items()}

    def states(self, inputs: Sequence[tuple[str, str | None]], *, first_only: bool) -> list[Array]:
        """For each text or pair of texts, a row for every token, or only for the first."""
        encoded = [self._tokenizer.encode(*texts) for texts in inputs]
        # The inputs lie end to end, so nothing is padded, and only attention takes them singly.
        x = np.concatenate(
            [
                self._weights["embeddings.word_embeddings.weight"][one.ids]
                + self._weights["embeddings.token_type_embeddings.weight"][one.type_ids]
                + self._weights["embeddings.position_embeddings.weight"][: len(one.ids)]
                for one in encoded
            ]
        )
        x = self._normed(x, "embeddings.LayerNorm")
        cuts = np.cumsum([len(one.ids) for one in encoded[:-1]], dtype=np.int64)
        for number in range(_LAYERS):
            name = f"encoder.layer.{number}"
            keys, values = (self._projected(x, name, part, cuts) for part in ("key", "value"))
            if first_only and number == _LAYERS - 1:
                x, cuts = x[[0, *cuts]], np.arange(1, len(encoded))
            mixed = map(_attend, self._projected(x, name, "query", cuts), keys, values)
            x = x + self.linear(np.concatenate([*mixed]), f"{name}.attention.output.dense")
            x = self._normed(x, f"{name}.attention.output.LayerNorm")
            wide = _gelu(self.linear(x, f"{name}.intermediate.dense"))
            x = x + self.linear(wide, f"{name}.output.dense")
            x = self._normed(x, f"{name}.output.LayerNorm")
        return np.split(x, cuts)

    def linear(self, x: Array, name: str) -> Array:
        y: Array = x @ self._weights[f"{name}.weight"].T
        y += self._weights[f"{name}.bias"]
        return y

    def _projected(self, x: Array, layer: str, part: str, cuts: NDArray[np.int64]) -> list[Array]:
        return np.split(self.linear(x, f"{layer}.attention.self.{part}"), cuts)

    def _normed(self, x: Array, name: str) -> Array:
        x -= x.mean(axis=-1, keepdims=True)
        x /= np.sqrt(np.square(x).mean(axis=-1, keepdims=True) + 1e-12)
        x *= self._weights[f"{name}.weight"]
        x += self._weights[f"{name}.bias"]
        return x


def _attend(queries: Array, keys: Array, values: Array) -> Array:
    q, k, v = (a.reshape(len(a), _HEADS, -1).swapaxes(0, 1) for a in (queries, keys, values))
    scores = q * q.shape[-1] ** -0.5 @ k.swapaxes(1, 2)
    scores -= scores.max(axis=-1, keepdims=True)
    np.exp(scores, out=scores)
    mixed: Array = scores @ v / scores.sum(axis=-1, keepdims=True)
    return mixed.swapaxes(0, 1).reshape(len(queries), -1)


def _gelu(x: Array) -> Array:
    """In its tanh form and in place, a few rows at a time so that they stay in the cache."""
    for rows in np.array_split(x, len(x) // 32 + 1):
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return x
