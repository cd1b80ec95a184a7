"""The extractive reader: it points at a span of a text, or says that the text holds no answer."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hillock.models import catalogue
from hillock.models.runtime import load_transformer, once

_MAX_TOKENS = 384
_MAX_SPAN_TOKENS = 30
_lock = threading.Lock()  # a fast tokenizer cannot be shared between threads


@dataclass(frozen=True, slots=True)
class Reading:
    """The reader's logits for each token of a text, less those of "no answer"."""

    offsets: NDArray[np.int64]  # [token, (start, end)], in characters
    starts: NDArray[np.float32]
    ends: NDArray[np.float32]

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
def load() -> tuple[Any, Any]:
    return load_transformer(catalogue.READER)


def read(question: str, texts: Sequence[str]) -> list[Reading]:
    """Read every text in one batch."""
    tokenizer, model = load()
    with _lock:
        return run(tokenizer, model, question, texts)


def run(tokenizer: Any, model: Any, question: str, texts: Sequence[str]) -> list[Reading]:
    import torch

    batch = tokenizer(
        [question] * len(texts),
        list(texts),
        padding=True,
        truncation=True,
        max_length=_MAX_TOKENS,
        return_offsets_mapping=True,
        return_tensors="pt",
    )
    offsets = batch.pop("offset_mapping").numpy()
    with torch.inference_mode():
        output = model(**batch.to(model.device))
    starts = output.start_logits.float().cpu().numpy()
    ends = output.end_logits.float().cpu().numpy()
    readings = []
    for row, (places, start, end) in enumerate(zip(offsets, starts, ends, strict=True)):
        text = np.array([part == 1 for part in batch.sequence_ids(row)])
        readings.append(Reading(places[text], start[text] - start[0], end[text] - end[0]))
    return readings
