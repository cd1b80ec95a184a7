"""The reader of documents: it points at a span of a text, or says that the text holds no answer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from hillock.models import catalogue
from hillock.models.runtime import Network, once

_MAX_TOKENS = 384
_MAX_SPAN_TOKENS = 30


@dataclass(frozen=True, slots=True)
class Logits:
    """The reader's logits for each token of a text, less those of "no answer"."""

    offsets: NDArray[np.int64]  # [token, (start, end)], in characters
    starts: NDArray[np.float32]
    ends: NDArray[np.float32]

    @classmethod
    def of(cls, pair: Encoding, logits: NDArray[np.float32]) -> Logits:
        """`logits` has a start and an end for each token of a question and a text."""
        text = np.array([part == 1 for part in pair.sequence_ids])
        return cls(np.array(pair.offsets)[text], *(logits[text] - logits[0]).T)

    def best(self, start: int, end: int) -> tuple[int, int, float] | None:
        """The likeliest span within a stretch, and its margin over "no answer"."""
        inside = np.flatnonzero((self.offsets[:, 0] >= start) & (self.offsets[:, 1] <= end))
        if not len(inside):
            return None
        margins = self.starts[inside, None] + self.ends[None, inside]
        length = inside[None, :] - inside[:, None]
        margins[(length < 0) | (length >= _MAX_SPAN_TOKENS)] = -np.inf
        first, last = np.unravel_index(margins.argmax(), margins.shape)
        span = self.offsets[inside[first], 0], self.offsets[inside[last], 1]
        return int(span[0]), int(span[1]), float(margins[first, last])

    def margin(self, start: int, end: int) -> float:
        """The margin of the span that covers a stretch."""
        inside = np.flatnonzero((self.offsets[:, 1] > start) & (self.offsets[:, 0] < end))
        return float(self.starts[inside[0]] + self.ends[inside[-1]]) if len(inside) else -np.inf


@once
def load() -> Network:
    return Network(catalogue.DOCUMENT_READER, _MAX_TOKENS)


def read(question: str, text: str) -> Logits:
    pair = load().tokenizer.encode(question, text)
    return Logits.of(pair, load().run(ids=[pair.ids], types=[[0] * len(pair.ids)])[0][0])
