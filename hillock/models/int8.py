"""Run a transformer's linear layers in int8 without changing what it says.

torch's own dynamic quantisation gives a whole batch one scale. A few channels and tokens of a
transformer are a hundred times larger than the rest, so everything else rounds to nearly zero,
and the reader's margins become unreliable. Here each token has its own scale, and part of each
large channel is moved into the weights (Xiao et al., "SmoothQuant").

This module imports torch.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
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


class Product:
    """Multiplies by a matrix as a linear layer does. `excess` says how large each channel runs."""

    def __init__(self, weight: torch.Tensor, excess: torch.Tensor) -> None:
        weight = weight * excess
        scales = (weight.abs().amax(dim=1) / 127).clamp(min=1e-9).double()
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # torch plans to move quantised tensors
            rounded = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._shrink = 1 / excess

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        x = x * self._shrink
        scale = x.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-20)
        # Seven bits for the input, or the products overflow on processors without VNNI.
        product: torch.Tensor = torch.ops.quantized.linear_dynamic(
            x.div_(scale), self._packed, True
        )
        return product.mul_(scale)


class Linear(torch.nn.Module):
    weight = None  # T5 looks at this to choose a number format

    def __init__(self, layer: torch.nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        share = _NARROWING_SMOOTHING if layer.in_features > layer.out_features else _SMOOTHING
        self.product = Product(layer.weight, (peaks / peaks.median()).clamp(min=1) ** share)
        self._bias = None if layer.bias is None else layer.bias.clone()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.product(x) if self._bias is None else self.product(x).add_(self._bias)


def is_fast() -> bool:
    """Whether torch has a fast int8 kernel for this processor."""
    return torch.backends.quantized.engine in ("x86", "fbgemm")


def quantise(
    model: Any,
    tokenizer: Any,
    kind: Callable[[torch.nn.Linear, torch.Tensor], torch.nn.Module] = Linear,
) -> None:
    """Replace a model's linear layers in place, but for a head with a score or two to give."""
    names = {
        layer: name
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and layer.out_features > 2
    }
    peaks = {}

    def note_peaks(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(dim=0)

    for layer in names:
        layer.register_forward_pre_hook(note_peaks)
    sample = tokenizer(*_SAMPLE, return_tensors="pt")
    if model.config.is_encoder_decoder:
        sample["labels"] = tokenizer(_SAMPLE[1], return_tensors="pt").input_ids
    with torch.no_grad():
        model(**sample)
        for layer, name in names.items():
            model.set_submodule(name, kind(layer, peaks[layer]))
        # What is left would keep the whole file of float32 weights mapped.
        for parameter in model.parameters():
            parameter.data = parameter.data.clone()
