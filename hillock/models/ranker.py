"""The cross-encoder that scores how well a text answers a question."""

from __future__ import annotations

from hillock.models import catalogue
from hillock.models.runtime import Network, once

_MAX_TOKENS = 288


@once
def load() -> Network:
    return Network(catalogue.RANKER, _MAX_TOKENS)


def score(question: str, text: str) -> float:
    """A logit: about -11 when they are unrelated, and up to 11 for a plain answer."""
    pair = load().tokenizer.encode(question, text)
    return float(load().run(ids=[pair.ids], types=[pair.type_ids])[0].item())
