"""Score every ordered pair of a sentence's spans against its labels with GLiREL."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hillock.extract.neural.loading import relation_model

BATCH_SIZE = 16
THRESHOLD = 0.5  # GLiREL's own default


@dataclass(frozen=True, slots=True)
class Example:
    tokens: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]  # of tokens, the end excluded
    labels: tuple[str, ...]


class Scored(NamedTuple):
    score: float
    head: int  # an index into the example's spans
    label: str
    tail: int


def score(examples: Sequence[Example], batch_size: int = BATCH_SIZE) -> list[list[Scored]]:
    """What passes the threshold for each example, best first. One too long gives nothing."""
    model = relation_model()
    found: list[list[Scored]] = [[] for _ in examples]
    usable = [at for at, example in enumerate(examples) if _fits(model, example)]
    usable.sort(key=lambda at: len(examples[at].tokens))  # like lengths need little padding
    for start in range(0, len(usable), batch_size):
        batch = usable[start : start + batch_size]
        for at, scored in zip(batch, _predict(model, [examples[at] for at in batch]), strict=True):
            found[at] = sorted(scored, reverse=True)
    return found


def _fits(model: Any, example: Example) -> bool:
    if len(example.spans) < 2 or not example.labels or len(example.tokens) > model.config.max_len:
        return False
    encoder = model.token_rep_layer.bert_layer
    pieces = encoder.tokenizer.tokenize(" ".join((*example.labels, *example.tokens)))
    markers = len(example.labels) + 3
    return bool(len(pieces) + markers <= encoder.model.config.max_position_embeddings)


def _predict(model: Any, examples: Sequence[Example]) -> list[list[Scored]]:
    import torch

    # GLiREL counts a span's last token as its end.
    spans = [[(start, end - 1) for start, end in example.spans] for example in examples]
    rows = [
        {"tokenized_text": list(example.tokens), "ner": ends}
        for example, ends in zip(examples, spans, strict=True)
    ]
    batch = model.collate_fn(rows, relation_types=[], device=model.device)
    # Its batch call gives every sentence the same labels, though the network takes a set for each.
    batch["classes_to_id"] = [
        {label: number for number, label in enumerate(example.labels, 1)} for example in examples
    ]
    with torch.inference_mode():
        predicted = model.predict(batch, threshold=THRESHOLD)
    return [
        [
            Scored(value, ends.index(tuple(head)), label, ends.index(tuple(tail)))
            for (head, tail), label, value in found
        ]
        for ends, found in zip(spans, predicted, strict=True)
    ]
