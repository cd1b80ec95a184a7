"""The cross-encoder that scores how well a text answers a question."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from hillock.models import catalogue
from hillock.models.bert import Bert
from hillock.models.runtime import once

_MAX_TOKENS = 288


@once
def load() -> Bert:
    return Bert(catalogue.folder(catalogue.RANKER), _MAX_TOKENS)


def score(question: str, texts: Sequence[str]) -> list[float]:
    """A logit for each text: about -11 when unrelated, and up to 11 for a plain answer."""
    if not texts:
        return []
    bert = load()
    first = np.concatenate(bert.states([(question, text) for text in texts], first_only=True))
    return list(
        bert.linear(np.tanh(bert.linear(first, "pooler.dense")), "classifier")[:, 0].tolist()
    )
