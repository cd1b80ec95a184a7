"""Judge whether an answer follows from its evidence.

The thread reader's base model was trained to judge inference, and still can with its adapter off.
It sees what readers that only point do not: that the text is about a look-alike, or says the
opposite.
"""

from __future__ import annotations

from hillock.models import thread_reader

_MAX_CHARS = 600


def judged(evidence: str, question: str, answer: str) -> dict[str, float]:
    """The log-odds that the evidence entails the answered question, and that it contradicts it."""
    model = thread_reader.load()
    import torch

    hypothesis = f"{question[:_MAX_CHARS].rstrip('? ')}? {answer[:_MAX_CHARS]}."
    with torch.inference_mode():
        logits = model.inferred(evidence[:_MAX_CHARS], hypothesis)
    return {
        "entailed": float(logits[0] - logits[1:].logsumexp(0)),
        "contradicted": float(logits[2] - logits[:2].logsumexp(0)),
    }
