"""Run a transformer's linear layers in int8 without changing what it says.

torch's own dynamic quantisation gives a whole batch one scale. A few channels and tokens of a
transformer are a hundred times larger than the rest, so everything else rounds to nearly zero,
and the reader's margins become unreliable. Here each token has its own scale, and part of each
large channel is moved into the weights (Xiao et al., "SmoothQuant").

This module imports torch.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import save_file

# Which channels are large is a property of the model, so any ordinary text reveals them.
SAMPLE = (
    "Who opened the bridge in 1932?",
    "The old bridge, which cost $4 million, was opened by the mayor in March 1932. "
    "It carries two lanes of traffic and a railway over the river.",
)
# The share of a channel's excess, as an exponent, that moves into the weights. Layers that narrow
# again have large tokens more than large channels. Chosen for agreement with float32.
_SMOOTHING, _NARROWING_SMOOTHING = 0.7, 0.3


class Rounded(NamedTuple):
    """A matrix in int8."""

    values: torch.Tensor
    scales: torch.Tensor  # one for each output
    excess: torch.Tensor  # what each input channel has been multiplied by

    @classmethod
    def of(cls, weight: torch.Tensor, excess: torch.Tensor) -> Rounded:
        weight = weight * excess
        scales = (weight.abs().amax(dim=1) / 127).clamp(min=1e-9)
        return cls((weight / scales[:, None]).round().to(torch.int8), scales, excess)


class Linear(torch.nn.Module):
    weight = None  # T5 looks at this to choose a number format

    def __init__(self, matrix: Rounded, bias: torch.Tensor | None = None) -> None:
        super().__init__()
        zeros = torch.zeros(len(matrix.scales), dtype=torch.long)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # torch plans to move quantised tensors
            weight = torch._make_per_channel_quantized_tensor(
                matrix.values, matrix.scales.double(), zeros, 0
            )
        self._packed = torch.ops.quantized.linear_prepack(weight, None)
        self._shrink, self._bias = 1 / matrix.excess, bias

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x * self._shrink
        scale = x.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-20)
        # Seven bits for the input, or the products overflow on processors without VNNI.
        y: torch.Tensor = torch.ops.quantized.linear_dynamic(x.div_(scale), self._packed, True)
        return y.mul_(scale) if self._bias is None else torch.addcmul(self._bias, y, scale)


def is_fast() -> bool:
    """Whether torch has a fast int8 kernel for this processor."""
    return torch.backends.quantized.engine in ("x86", "fbgemm")


def quantise(model: Any, run: Callable[[], object], kept: Path) -> None:
    """Replace a model's linear layers in place.

    The rounded matrices are kept in a file, so that later loads never touch the float32 ones,
    which would take seconds and a gigabyte.
    """
    if not kept.exists():
        parts = {
            f"{name}.{field}": tensor
            for name, matrix in matrices(model, run).items()
            for field, tensor in matrix._asdict().items()
        }
        unfinished = kept.with_suffix(f".{os.getpid()}")
        save_file(parts, unfinished)
        unfinished.replace(kept)
    for name, layer in _layers(model).items():
        with safe_open(kept, "pt") as file:  # mapped anew each time, so one matrix is in memory
            matrix = Rounded(*(file.get_tensor(f"{name}.{field}") for field in Rounded._fields))
        model.set_submodule(name, Linear(matrix, layer.bias))


def matrices(model: Any, run: Callable[[], object]) -> dict[str, Rounded]:
    """Each linear layer's matrix, rounded to suit what goes through it as `run` reads SAMPLE."""
    peaks = {}

    def note_peaks(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(dim=0)

    def rounded(layer: torch.nn.Linear) -> Rounded:
        share = _NARROWING_SMOOTHING if layer.in_features > layer.out_features else _SMOOTHING
        return Rounded.of(
            layer.weight, (peaks[layer] / peaks[layer].median()).clamp(min=1) ** share
        )

    layers = _layers(model.float())
    for layer in layers.values():
        layer.register_forward_pre_hook(note_peaks)
    with torch.no_grad():
        run()
        return {name: rounded(layer) for name, layer in layers.items()}


def _layers(model: Any) -> dict[str, torch.nn.Linear]:
    """All but a head that has only a score or two to give."""
    return {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and layer.out_features > 2
    }
