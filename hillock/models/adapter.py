"""A low-rank adapter (Hu et al., "LoRA") that stands beside a model's linear layers.

It is never merged into them, so that they can run in int8.

This module imports torch.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch

_is_off = ContextVar("is_off", default=False)


class Adapted(torch.nn.Module):
    """A frozen layer, plus the product of two thin matrices."""

    def __init__(self, base: torch.nn.Module, down: torch.Tensor, up: torch.Tensor) -> None:
        super().__init__()
        self.base = base
        self.down, self.up = torch.nn.Parameter(down), torch.nn.Parameter(up)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y: torch.Tensor = self.base(x)
        if _is_off.get():
            return y
        return torch.addmm(y.flatten(0, -2), x.flatten(0, -2) @ self.down, self.up).view_as(y)


@contextmanager
def off() -> Iterator[None]:
    """Run adapted models as they were published, in this thread."""
    token = _is_off.set(True)
    try:
        yield
    finally:
        _is_off.reset(token)


def attach(model: Any, weights: Mapping[str, torch.Tensor]) -> None:
    """Adapt each layer for which `weights` has "LAYER.down" and "LAYER.up"."""
    for name in (key.removesuffix(".down") for key in weights if key.endswith(".down")):
        down, up = (weights[f"{name}.{part}"].float() for part in ("down", "up"))
        model.set_submodule(name, Adapted(model.get_submodule(name), down, up))
