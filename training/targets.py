"""Where an example's answer stands in its prompt, and how far the reader's scores are from that."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from hillock.models.channels import AT, MAX_SPAN
from hillock.models.note_reader import WHAT_CHANGED, overlapping
from hillock.models.prompt import Prompt
from training.corpus import POLAR
from training.examples import Example

_EDGES, _FORMER, _TURNS = 0.5, 0.3, 0.3  # the weights of the lesser losses

Places = list[tuple[int, int]]  # the first and last token of each place where a value stands


class Target(Protocol):
    @property
    def prompt(self) -> Prompt: ...

    def loss(self, scores: Tensor) -> Tensor:
        """`scores` is [token, channel]."""


class Answering(NamedTuple):
    prompt: Prompt
    values: list[Places]
    polar: list[bool]
    former: list[Places]
    turns: list[bool] | None  # none when the question is what the last note changes

    @classmethod
    def of(cls, tokenizer: Tokenizer, example: Example) -> Answering:
        prompt = Prompt.of(tokenizer, example.notes, example.question)
        is_change = example.question == WHAT_CHANGED
        notes = {at: example.notes[at] for at in example.own[: -1 if is_change else None]}
        values, former = (
            [places for value in cell if (places := _places(prompt, notes, value))]
            for cell in (() if example.answer in POLAR else example.answer, example.stale)
        )
        turned = {example.own[at] for at in example.turns}
        turns = None if is_change else [at in turned for at in range(len(example.notes))]
        return cls(prompt, values, [example.answer == one for one in POLAR], former, turns)

    def loss(self, scores: Tensor) -> Tensor:
        is_right, polar = torch.tensor(self.polar), scores[0, AT["polar"]]
        loss = ranking(self.prompt, scores[:, AT["answer"]], self.values, polar[~is_right])
        loss = loss + softplus(-polar[is_right]).sum()
        if self.turns is None:
            return loss
        owned = (torch.tensor(self.prompt.owners == at) for at in range(len(self.turns)))
        turns = torch.stack([scores[own, AT["turn"]].mean() for own in owned])
        loss = loss + _TURNS * either(turns, self.turns)
        return loss + _FORMER * ranking(self.prompt, scores[:, AT["former"]], self.former)


def either(log_odds: Tensor, wanted: Sequence[bool]) -> Tensor:
    return binary_cross_entropy_with_logits(log_odds, torch.tensor(wanted).float(), reduction="sum")


def ranking(
    prompt: Prompt, channels: Tensor, values: Sequence[Places], *other_wrong: Tensor
) -> Tensor:
    """Every value should score over 0 and all else under it (Su et al., "ZLPR").

    Stretches that overlap a value count toward it, and its exact edges are a choice among them.
    So doubt between "58" and "58 each" does not read as doubt that there is an answer.
    """
    last, within = map(torch.tensor, prompt.reach())
    opens, inside, closes = channels.T
    scores = opens[:, None] + inside[last].cumsum(1) / 2 + closes[last]
    wrong, loss = within, torch.zeros(())
    for places in values:
        near = within & torch.stack(
            [torch.tensor(overlapping(len(scores), *p)) for p in places]
        ).any(0)
        exact = torch.stack([scores[first, last - first] for first, last in places])
        found = scores[near].logsumexp(0)
        loss = loss + softplus(-found) + _EDGES * (found - exact.logsumexp(0))
        wrong = wrong & ~near
    return loss + softplus(torch.cat([scores[wrong], *other_wrong]).logsumexp(0))


def place(prompt: Prompt, owner: int, start: int, end: int) -> Places:
    tokens = prompt.tokens(owner, start, end)
    return [(tokens[0], tokens[:MAX_SPAN][-1])] if tokens else []


def _places(prompt: Prompt, notes: dict[int, str], value: str) -> Places:
    """As whole words, if the value ever stands so."""
    patterns = rf"(?i)(?<!\w){re.escape(value)}(?!\w)", re.escape(value)
    whole, anyhow = (
        [(index, *found.span()) for index in notes for found in re.finditer(p, notes[index])]
        for p in patterns
    )
    return [one for found in whole or anyhow for one in place(prompt, *found)]
