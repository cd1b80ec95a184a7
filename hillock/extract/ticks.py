"""What stands beside an unticked box has not happened, whatever its words say."""

from __future__ import annotations

from dataclasses import replace

from hillock.documents.document import Block
from hillock.extract.claims import Sentence


def undone(sentences: list[Sentence], block: Block) -> list[Sentence]:
    """A block's sentences without the claims of its open tasks, and with those in doubt."""
    tasks = block.open_tasks
    return [_undone(sentence, tasks) for sentence in sentences]


def _undone(sentence: Sentence, tasks: list[tuple[int, int]]) -> Sentence:
    stretches = [
        (max(start - sentence.offset, 0), min(end - sentence.offset, len(sentence.text)))
        for start, end in tasks
        if start < sentence.offset + len(sentence.text) and sentence.offset < end
    ]
    if not stretches:
        return sentence
    claims = tuple(
        claim
        for claim in sentence.claims
        if not any(start < claim.end and claim.start < end for start, end in stretches)
    )
    doubts = ((start, end, "open") for start, end in stretches)
    return replace(sentence, claims=claims, doubts=(*sentence.doubts, *doubts))
