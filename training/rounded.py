"""Run frozen layers in int8, forwards and backwards, which nearly halves a step on x86."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# The share of a large channel's excess, as an exponent, that moves into the weights. Layers that
# narrow again have large tokens more than large channels.
_SMOOTHING, _NARROWING_SMOOTHING = 0.7, 0.3


class _Product:
    """A matrix in int8. Each token has its own scale."""

    def __init__(self, weight: Tensor, excess: Tensor) -> None:
        weight = weight * excess
        scales = (weight.abs().amax(dim=1) / 127).clamp(min=1e-9)
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            rounded = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed, self._shrink = torch.ops.quantized.linear_prepack(rounded, None), 1 / excess

    def __call__(self, x: Tensor) -> Tensor:
        x = x * self._shrink
        scale = x.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-20)
        # Seven bits for the input, or the products overflow on processors without VNNI.
        y: Tensor = torch.ops.quantized.linear_dynamic(x.div_(scale), self._packed, True)
        return y.mul_(scale)


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: Frozen) -> Tensor:
        context.layer = layer
        return layer.forth(x).add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.back(gradient), None


class Frozen(nn.Module):
    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        share = _NARROWING_SMOOTHING if layer.in_features > layer.out_features else _SMOOTHING
        self.forth = _Product(layer.weight, (peaks / peaks.median()).clamp(min=1) ** share)
        sizes = layer.weight.norm(dim=1).clamp(min=1e-6)
        self.back, self.bias = _Product(layer.weight.T.contiguous(), sizes.rsqrt()), layer.bias

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _BothWays.apply(x, self)  # type: ignore[no-untyped-call]
        return y


def freeze(model: nn.Module, run: Callable[[], object]) -> None:
    """Replace a model's linear layers. `run` reads any text, to show the large channels."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(dim=0)

    layers = {name: one for name, one in model.named_modules() if isinstance(one, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(note)
    with torch.no_grad():
        run()
        for name, layer in layers.items():
            model.set_submodule(name, Frozen(layer, peaks[layer]))
