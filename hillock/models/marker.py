"""The thread reader's network: DeBERTa, and a head that gives every stretch of the notes a score.

A score is the log-odds that the stretch answers, so none need pass 0 and a list may have several.
Training and answering both come through here, so the two cannot drift apart.

This module imports torch.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from hillock.models import adapter, catalogue, deberta, hints, int8, runtime, ties

MAX_SPAN = 20  # tokens

_OPEN, _CLOSE, _BULLET = 1, 2, 1795  # tokens
_HINT_GAIN, _TIE_GAIN = 4.0, 60.0  # so that their few weights learn as fast as the adapter's many


class Prompt(NamedTuple):
    ids: list[int]
    notes: list[int]  # for each token, the index of its note; -1 outside the notes
    offsets: list[tuple[int, int]]  # and its characters there
    hints: list[hints.Hint]
    texts: tuple[str, ...]  # the notes and the question; with none, no token is tied to another


class Marks(NamedTuple):
    """Log-odds. A stretch is [its first token, how many follow]; -inf if it leaves its note."""

    answers: Tensor  # the stretch answers now
    former: Tensor  # it answered until a later note
    polar: Tensor  # yes, and no
    turns: Tensor  # for each note, that the answer changed with it


class Marker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        folder = catalogue.folder(catalogue.THREAD_READER)
        with runtime.reading(folder):
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            published = load_file(folder / "model.safetensors")
            self.encoder = deberta.Encoder(published)
            self.classifier = deberta.Classifier(published)
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a note is text
        self.head = nn.Parameter(torch.zeros(deberta.WIDTH + 1, 9))  # the last row is the bias
        self.hints = nn.Parameter(torch.zeros(hints.SIZE, deberta.WIDTH))
        adapted = deberta.LAYERS - deberta.LOWEST
        self.ties = nn.Parameter(torch.zeros(adapted, deberta.HEADS, ties.SIZE))

    def prompt(self, notes: Sequence[str], question: str) -> Prompt:
        """Notes, oldest first, and then a question about them."""
        tokens = [(_OPEN, -1, (0, 0), hints.NONE)]
        texts = zip((*notes, question), hints.by_character(notes, question), strict=True)
        for index, (text, hinted) in zip((*range(len(notes)), -1), texts, strict=True):
            found = self._tokenizer.encode(text, add_special_tokens=False)
            opening = _CLOSE if index < 0 else _BULLET
            tokens.append((opening, -1, (0, 0), hints.NONE))
            for id_, (start, end) in zip(found.ids, found.offsets, strict=True):
                tokens.append((id_, index, (start, end), hinted[end - 1]))
        tokens.append((_CLOSE, -1, (0, 0), hints.NONE))
        ids, indices, offsets, told = zip(*tokens, strict=True)
        return Prompt([*ids], [*indices], [*offsets], [*told], (*notes, question))

    def inferred(self, premise: str, hypothesis: str) -> Tensor:
        """The logits of entailment, neutral and contradiction, by the model as published."""
        first, second = (
            self._tokenizer.encode(text, add_special_tokens=False).ids
            for text in (premise, hypothesis)
        )
        with adapter.off():
            states = self.encoder(torch.tensor([[_OPEN, *first, _CLOSE, *second, _CLOSE]]))
        logits: Tensor = self.classifier(states[0, 0])
        return logits

    def read_sample(self) -> None:
        self([self.prompt(int8.SAMPLE[1:], int8.SAMPLE[0])])

    def forward(self, prompts: Sequence[Prompt]) -> list[Marks]:
        ids = nn.utils.rnn.pad_sequence([torch.tensor(one.ids) for one in prompts], True)
        hinted = nn.utils.rnn.pad_sequence([torch.tensor(one.hints) for one in prompts], True)
        added = _HINT_GAIN * hinted.to(self.hints) @ self.hints
        tied = torch.zeros(*ids.shape, ids.shape[1], ties.SIZE)
        for row, one in zip(tied, prompts, strict=True):
            if one.texts:
                row[: len(one.ids), : len(one.ids)] = ties.between(
                    one.texts, one.notes, one.offsets
                )
        drawn = torch.einsum("lhk,tijk->lhtij", _TIE_GAIN * self.ties, tied.to(self.ties))
        scores = (self.encoder(ids, added, drawn) @ self.head[:-1] + self.head[-1]).cpu()
        return [
            _marks(row[: len(one.ids)], torch.tensor(one.notes))
            for row, one in zip(scores, prompts, strict=True)
        ]


def _marks(scores: Tensor, notes: Tensor) -> Marks:
    last = torch.arange(len(notes))[:, None] + torch.arange(MAX_SPAN)
    last = last.clamp(max=len(notes) - 1)  # the closing token, which is in no note
    within = (notes[:, None] >= 0) & (notes[last] == notes[:, None])

    def stretches(opens: Tensor, inside: Tensor, closes: Tensor) -> Tensor:
        total = opens[:, None] + inside[last].cumsum(1) / 2 + closes[last]
        return total.masked_fill(~within, -torch.inf)

    members = (notes == torch.arange(int(notes.max()) + 1)[:, None]).float()
    turns = members @ scores[:, 8] / members.sum(1).clamp(min=1)
    return Marks(stretches(*scores.T[:3]), stretches(*scores.T[3:6]), scores[0, 6:8], turns)


def overlapping(length: int, first: int, last: int) -> Tensor:
    """Which stretches of a prompt share a token with one."""
    firsts = torch.arange(length)[:, None]
    return (firsts <= last) & (firsts + torch.arange(MAX_SPAN) >= first)
