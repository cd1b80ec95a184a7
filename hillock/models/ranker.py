"""The cross-encoder that scores how well a sentence answers a question."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any

from hillock.models import catalogue
from hillock.models.runtime import load_transformer, once

_MAX_TOKENS = 128
_lock = threading.Lock()  # a fast tokenizer cannot be shared between threads


@once
def load() -> tuple[Any, Any]:
    folder = catalogue.folder(catalogue.RANKER)
    return load_transformer(folder, "AutoModelForSequenceClassification")


def score(question: str, texts: Sequence[str]) -> list[float]:
    """A logit for each text: about -11 when unrelated, and up to 11 for a plain answer."""
    tokenizer, model = load()
    import torch

    with _lock, torch.inference_mode():
        batch = tokenizer(
            [question] * len(texts),
            list(texts),
            padding=True,
            truncation=True,
            max_length=_MAX_TOKENS,
            return_tensors="pt",
        )
        return list(model(**batch.to(model.device)).logits[:, 0].float().tolist())
