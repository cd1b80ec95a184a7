"""The base model with a fresh adapter, set up to learn as fast as the machine allows."""

from __future__ import annotations

from typing import Any

import torch

from hillock.models import adapter, deberta, int8, runtime
from hillock.models.marker import Marker

RANK = 16
# No gradient need reach the lowest layers, which saves a sixth of each step.
_UNADAPTED = tuple(f"encoder.layers.{number}." for number in range(deberta.LOWEST))
_PRIOR = (-2.5, -1.0, -2.5, -3.0, -1.0, -3.0, -3.0, -3.0, -1.0)  # few stretches are answers


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, layer: _Frozen) -> torch.Tensor:
        context.layer = layer
        return layer.forth.forward(x)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.layer.back(gradient), None


class _Frozen(torch.nn.Module):
    """Passes gradients back in int8 too, which nearly halves the time of a step on a processor."""

    def __init__(self, layer: Any, matrix: int8.Rounded) -> None:
        super().__init__()
        sizes = layer.weight.norm(dim=1).clamp(min=1e-6)
        self.forth = int8.Linear(matrix, layer.bias)
        self.back = int8.Linear(int8.Rounded.of(layer.weight.T.contiguous(), sizes.rsqrt()))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y: torch.Tensor = _BothWays.apply(x, self)  # type: ignore[no-untyped-call]
        return y


def build() -> Marker:
    model = Marker().float()
    adapter_weights = {}
    for name, layer in model.named_modules():
        if isinstance(layer, torch.nn.Linear) and not name.startswith(_UNADAPTED):
            spread = layer.in_features**-0.5
            adapter_weights[f"{name}.down"] = torch.randn(layer.in_features, RANK) * spread
            adapter_weights[f"{name}.up"] = torch.zeros(RANK, layer.out_features)
    if runtime.device() == "cpu" and int8.is_fast():
        for name, matrix in int8.matrices(model, model.read_sample).items():
            model.set_submodule(name, _Frozen(model.get_submodule(name), matrix))
    adapter.attach(model, adapter_weights)
    model.head.data[-1] = torch.tensor(_PRIOR)
    return model.to(runtime.device())


def weights(model: Any) -> dict[str, torch.Tensor]:
    return {name: p.detach() for name, p in model.named_parameters() if p.requires_grad}
