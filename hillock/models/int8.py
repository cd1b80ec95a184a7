"""Run a transformer's linear layers in int8 without changing what it says.

torch's own dynamic quantisation gives a whole batch one scale. A few channels and tokens of a
BERT-like model are a hundred times larger than the rest, so everything else rounds to nearly
zero, and the reader's margins become unreliable. Here each token has its own scale, and part of
each large channel is moved into the weights (Xiao et al., "SmoothQuant").

This module imports torch.
"""

from __future__ import annotations

import warnings
from typing import Any

import torch

# Which channels are large is a property of the model, so any ordinary text reveals them.
_SAMPLE = (
    "Who opened the bridge in 1932?",
    "The old bridge, which cost $4 million, was opened by the mayor in March 1932. "
    "It carries two lanes of traffic and a railway over the river.",
)
# The share of a channel's excess, as an exponent, that moves into the weights. Layers that narrow
# again have large tokens more than large channels. Chosen for agreement with float32.
_SMOOTHING, _NARROWING_SMOOTHING = 0.7, 0.3


class _Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        share = _NARROWING_SMOOTHING if layer.in_features > layer.out_features else _SMOOTHING
        excess = (peaks / peaks.median()).clamp(min=1) ** share
        weight = layer.weight * excess
        scales = (weight.abs().amax(dim=1) / 127).clamp(min=1e-9).double()
        zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._shrink = 1 / excess
        self._bias = layer.bias.clone()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x * self._shrink
        scale = x.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-9)
        # Seven bits for the input, or the products overflow on processors without VNNI.
        product = torch.ops.quantized.linear_dynamic(x.div_(scale), self._packed, True)
        return torch.addcmul(self._bias, product, scale)


def is_fast() -> bool:
    """Whether torch has a fast int8 kernel for this processor."""
    return torch.backends.quantized.engine in ("x86", "fbgemm")


def quantise(model: Any, tokenizer: Any) -> None:
    """Replace the linear layers of a model's encoder in place."""
    encoder = model.base_model.encoder
    names = {m: name for name, m in encoder.named_modules() if isinstance(m, torch.nn.Linear)}
    peaks = {}

    def note_peaks(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(dim=0)

    for layer in names:
        layer.register_forward_pre_hook(note_peaks)
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # torch plans to move quantised tensors
        model(**tokenizer(*_SAMPLE, return_tensors="pt"))
        for layer, name in names.items():
            encoder.set_submodule(name, _Linear(layer, peaks[layer]))
