"""Where an example's answer stands in its prompt, and how far the reader's scores are from that."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from hillock.models import hints
from hillock.models.marker import MAX_SPAN, Marker, Marks, Prompt, overlapping
from hillock.models.thread_reader import WHAT_CHANGED
from training.corpus import POLAR
from training.examples import Example

_EDGES, _FORMER, _TURNS = 0.5, 0.3, 0.3  # the weights of the lesser losses

Places = list[tuple[int, int]]  # the first and last token of each place where a value stands


class Target(NamedTuple):
    prompt: Prompt
    values: list[Places]
    polar: list[bool]
    former: list[Places]
    turns: list[bool] | None  # none when the question is what the last note changes

    @classmethod
    def of(cls, model: Marker, example: Example, hinted: bool, tied: bool) -> Target:
        prompt = model.prompt(example.notes, example.question)
        if not hinted:
            prompt = prompt._replace(hints=[hints.NONE] * len(prompt.ids))
        if not tied:
            prompt = prompt._replace(texts=())
        is_change = example.question == WHAT_CHANGED
        notes = {at: example.notes[at] for at in example.own[: -1 if is_change else None]}
        values, former = (
            [places for value in cell if (places := _places(prompt, notes, value))]
            for cell in (() if example.answer in POLAR else example.answer, example.stale)
        )
        turned = {example.own[at] for at in example.turns}
        turns = None if is_change else [at in turned for at in range(len(example.notes))]
        return cls(prompt, values, [example.answer == one for one in POLAR], former, turns)

    def loss(self, marks: Marks) -> Tensor:
        is_right = torch.tensor(self.polar)
        loss = _ranking(marks.answers, self.values, marks.polar[~is_right])
        loss = loss + softplus(-marks.polar[is_right]).sum()
        if self.turns is None:
            return loss
        turns = torch.tensor(self.turns).float()
        loss = loss + _TURNS * binary_cross_entropy_with_logits(marks.turns, turns, reduction="sum")
        return loss + _FORMER * _ranking(marks.former, self.former, torch.zeros(0))


def _ranking(scores: Tensor, values: Sequence[Places], other_wrong: Tensor) -> Tensor:
    """Every value should score over 0 and all else under it (Su et al., "ZLPR").

    Stretches that overlap a value count toward it, and its exact edges are a choice among them.
    So doubt between "58" and "58 each" does not read as doubt that there is an answer.
    """
    wrong, loss = torch.ones_like(scores, dtype=torch.bool), torch.zeros(())
    for places in values:
        near = torch.stack([overlapping(len(scores), *place) for place in places]).any(0)
        exact = torch.stack([scores[first, last - first] for first, last in places])
        found = scores[near].logsumexp(0)
        loss = loss + softplus(-found) + _EDGES * (found - exact.logsumexp(0))
        wrong &= ~near
    return loss + softplus(torch.cat([scores[wrong], other_wrong]).logsumexp(0))


def _places(prompt: Prompt, notes: dict[int, str], value: str) -> Places:
    """As whole words, if the value ever stands so."""
    patterns = rf"(?i)(?<!\w){re.escape(value)}(?!\w)", re.escape(value)
    whole, anyhow = (
        [(index, *found.span()) for index in notes for found in re.finditer(p, notes[index])]
        for p in patterns
    )
    places = []
    for index, start, end in whole or anyhow:
        tokens = [
            at
            for at, (a, b) in enumerate(prompt.offsets)
            if prompt.notes[at] == index and a < end and start < b
        ]
        places += [(tokens[0], min(tokens[-1], tokens[0] + MAX_SPAN - 1))] if tokens else []
    return places
