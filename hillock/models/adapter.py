"""A low-rank adapter (Hu et al., "LoRA") that stands beside a model's linear layers.

It is never merged into them, so that they can run in int8, and so that one copy of the model
serves both with the adapter and without it.

This module imports torch.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch


class Adapted(torch.nn.Module):
    """A frozen layer, plus the product of two thin matrices."""

    weight = None  # T5 looks at this to choose a number format

    def __init__(self, base: torch.nn.Module, down: torch.Tensor, up: torch.Tensor) -> None:
        super().__init__()
        self.base, self.active = base, True
        self.down, self.up = torch.nn.Parameter(down), torch.nn.Parameter(up)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y: torch.Tensor = self.base(x)
        if not self.active:
            return y
        return torch.addmm(y.flatten(0, -2), x.flatten(0, -2) @ self.down, self.up).view_as(y)


def attach(model: Any, weights: Mapping[str, torch.Tensor]) -> None:
    """Adapt each layer for which `weights` has "LAYER.down" and "LAYER.up"."""
    for name in (key.removesuffix(".down") for key in weights if key.endswith(".down")):
        down, up = (weights[f"{name}.{p}"].to(model.device, model.dtype) for p in ("down", "up"))
        model.set_submodule(name, Adapted(model.get_submodule(name), down, up))


@contextmanager
def removed(model: Any) -> Iterator[None]:
    """The model as it was published."""
    layers = [layer for layer in model.modules() if isinstance(layer, Adapted)]
    try:
        for layer in layers:
            layer.active = False
        yield
    finally:
        for layer in layers:
            layer.active = True
