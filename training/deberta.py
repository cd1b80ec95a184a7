"""DeBERTa-v3's encoder (He et al.), with the published weights.

transformers projects 512 relative positions in every layer of every call, which costs as much as
a whole thread of notes. Here they are projected once.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from hillock.models.prompt import distance_rows

WIDTH = 768
LAYERS, HEADS = 12, 12
LOWEST = 4  # layers


class Encoder(nn.Module):
    """Its linear layers are float16 as published, and must be converted before a call."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        # No parameter, so that it stays mapped from its file and only the rows in use are read.
        self._words = weights["deberta.embeddings.word_embeddings.weight"]
        self.norm = _norm(weights, "deberta.embeddings.LayerNorm")
        distances = weights["deberta.encoder.rel_embeddings.weight"].float()
        distances = _norm(weights, "deberta.encoder.LayerNorm")(distances)
        self.layers = nn.ModuleList(
            _Layer(weights, f"deberta.encoder.layer.{number}", distances)
            for number in range(LAYERS)
        )

    def forward(self, ids: Tensor, added: Tensor, pulls: Tensor, ties: Tensor) -> Tensor:
        """[text, token] to [text, token, WIDTH]. The id 0 is padding.

        `added` joins the states above the lowest layers, which training leaves as they are. There,
        `pulls` [layer, head, kind] weigh `ties` [kind, text, token, token] into the attention.
        """
        x: Tensor = self.norm(self._words[ids].to(self.norm.weight))
        hidden = torch.where(ids == 0, -1e4, 0.0).to(x)[None, :, None, :]
        buckets = torch.tensor(distance_rows(ids.shape[1])[:-1], device=x.device)
        for number, layer in enumerate(self.layers):
            drawn = torch.tensordot(pulls[number - LOWEST], ties, 1) if number >= LOWEST else 0
            x = layer(x + added if number == LOWEST else x, hidden + drawn, buckets)
        return x


class _Layer(nn.Module):
    distance_keys: Tensor
    distance_queries: Tensor

    def __init__(self, weights: Mapping[str, Tensor], name: str, distances: Tensor) -> None:
        super().__init__()
        query, key, value = (f"{name}.attention.self.{p}_proj" for p in ("query", "key", "value"))
        self.spread = _linear(weights, query, key, value)
        self.gather = _linear(weights, f"{name}.attention.output.dense")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.first_norm = _norm(weights, f"{name}.attention.output.LayerNorm")
        self.second_norm = _norm(weights, f"{name}.output.LayerNorm")
        for buffer, part in (("distance_queries", query), ("distance_keys", key)):
            projected = _linear(weights, part).float()(distances)
            self.register_buffer(buffer, projected.unflatten(1, (HEADS, -1)), persistent=False)

    def forward(self, x: Tensor, bias: Tensor, buckets: Tensor) -> Tensor:
        parts = self.spread(x).unflatten(2, (3, HEADS, -1)).permute(2, 3, 0, 1, 4)
        query, key, value = parts.contiguous()  # each [head, text, token, channel]
        scale = 1 / math.sqrt(3 * query.shape[-1])
        scores = (query * scale) @ key.mT
        scores += _by_distance(query, self.distance_keys[buckets.flip(0)] * scale)
        scores += _by_distance(key, self.distance_queries[buckets] * scale).mT
        scores += bias
        attended = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        x = self.first_norm(x + self.gather(attended))
        y: Tensor = self.second_norm(x + self.narrow(nn.functional.gelu(self.widen(x))))
        return y


def _by_distance(tokens: Tensor, distances: Tensor) -> Tensor:
    """At [i, j], token i times the row of `distances` that lies j - i past the middle one."""
    heads, texts, length, _ = tokens.shape
    every = tokens.flatten(1, 2) @ distances.permute(1, 2, 0)
    row = 2 * length - 1
    strides = texts * length * row, length * row, row - 1, 1
    return every.as_strided((heads, texts, length, length), strides, length - 1)


def _linear(weights: Mapping[str, Tensor], *names: str) -> nn.Linear:
    """One layer that does the work of several with the same input."""
    weight, bias = ([weights[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
    joined = torch.cat(weight) if len(names) > 1 else weight[0]
    layer = nn.Linear(joined.shape[1], joined.shape[0], device="meta")
    layer.weight = nn.Parameter(joined, requires_grad=False)
    layer.bias = nn.Parameter(torch.cat(bias).float(), requires_grad=False)
    return layer


def _norm(weights: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, eps=1e-7)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm.requires_grad_(False)
