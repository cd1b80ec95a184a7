"""The note reader in torch: DeBERTa, a low-rank adapter (Hu et al., "LoRA") and a linear head."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from hillock.models import catalogue, channels, runtime
from hillock.models.prompt import HINTS, TIES, Prompt
from training import deberta, published

RANK = 16
HINT_GAIN, TIE_GAIN = 4.0, 60.0  # so that their few weights learn as fast as the adapter's many

# No gradient need reach the lowest layers, which saves a sixth of each step.
_UNADAPTED = tuple(f"encoder.layers.{number}." for number in range(deberta.LOWEST))
_FEW = (-2.5, -1.0, -2.5)  # few stretches are answers
_PRIORS = {"answer": _FEW, "former": (-3.0, -1.0, -3.0), "polar": (-3.0, -3.0), "turn": (-1.0,)}
_CLASS_GAIN = 4.0


def head_gains() -> Tensor:
    """The channels that were added last have far to go, and so learn faster."""
    gains = torch.ones(channels.COUNT)
    gains[channels.AT["counts"].start :] = _CLASS_GAIN
    return gains


class Adapted(nn.Module):
    """A frozen layer, plus the product of two thin matrices."""

    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(base.in_features, RANK) * base.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(RANK, base.out_features))

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.base(x)
        thin = x.flatten(0, -2) @ self.down.to(x.dtype)
        return torch.addmm(y.flatten(0, -2), thin, self.up.to(x.dtype)).view_as(y)


class NoteReader(nn.Module):
    """What it learns is in float32. `dtype` is that of the frozen layers and of their states."""

    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        folder = published.folder(catalogue.NOTE_READER)
        self.tokenizer = runtime.tokenizer(folder)
        self.encoder = deberta.Encoder(load_file(folder / "model.safetensors")).to(dtype)
        for name, layer in list(self.named_modules()):
            if isinstance(layer, nn.Linear) and not name.startswith(_UNADAPTED):
                self.set_submodule(name, Adapted(layer))
        self.head = nn.Parameter(torch.zeros(deberta.WIDTH + 1, channels.COUNT))  # then the bias
        for name, prior in (_PRIORS | {"amount": _FEW, "item": _FEW}).items():
            self.head.data[-1, channels.AT[name]] = torch.tensor(prior)
        self.hints = nn.Parameter(torch.zeros(HINTS, deberta.WIDTH))
        self.ties = nn.Parameter(torch.zeros(deberta.LAYERS - deberta.LOWEST, deberta.HEADS, TIES))

    def learned(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def forward(self, prompts: Sequence[Prompt]) -> list[Tensor]:
        """For each prompt, [token, channel]."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(one.ids) for one in prompts], True)
        hints = nn.utils.rnn.pad_sequence([torch.tensor(one.hints()) for one in prompts], True)
        ties = torch.zeros(TIES, *ids.shape, ids.shape[1])
        for at, one in enumerate(prompts):
            ties[:, at, : len(one.ids), : len(one.ids)] = torch.tensor(one.ties())
        like = self.encoder.norm.weight
        added = (HINT_GAIN * hints.to(self.hints) @ self.hints).to(like)
        states = self.encoder(ids, added, (TIE_GAIN * self.ties).to(like), ties.to(like))
        head = self.head * head_gains().to(self.head)
        scores = (states.float() @ head[:-1] + head[-1]).cpu()
        return [row[: len(one.ids)] for row, one in zip(scores, prompts, strict=True)]


def shipped() -> dict[str, Any]:
    """The adapter and the head that the package's graph holds."""
    graph = onnx.load(catalogue.NOTE_READER.graph, load_external_data=False).graph
    own = (t for t in graph.initializer if t.raw_data and t.data_type == onnx.TensorProto.FLOAT16)
    return {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in own}
