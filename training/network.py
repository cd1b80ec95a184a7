"""The base model with a fresh adapter, set up to learn as fast as the machine allows."""

from __future__ import annotations

from typing import Any

import torch

from hillock.models import adapter, catalogue, int8, runtime

RANK = 16
# No gradient need reach the lowest layers, which saves a sixth of each step.
_UNADAPTED = ("lm_head", *(f"encoder.block.{number}." for number in range(4)))
# T5's matrices differ tenfold in size, so each adapter learns in proportion to its own.
_RATE_PER_SPREAD = 3.0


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

    weight = None  # T5 looks at this to choose a number format

    def __init__(self, weight: torch.Tensor, matrix: int8.Rounded) -> None:
        super().__init__()
        sizes = weight.norm(dim=1).clamp(min=1e-6)
        self.forth = int8.Linear(matrix)
        self.back = int8.Linear(int8.Rounded.of(weight.T.contiguous(), sizes.rsqrt()))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y: torch.Tensor = _BothWays.apply(x, self)  # type: ignore[no-untyped-call]
        return y


def build() -> tuple[Any, Any, list[dict[str, Any]]]:
    """The tokenizer, the model, and the adapter's parameter groups with their relative rates."""
    tokenizer, model = runtime.load_published(catalogue.THREAD_READER)
    model.requires_grad_(False)
    weights, rates = {}, {}
    for name, layer in model.named_modules():
        adapted = not (name.startswith(_UNADAPTED) or name.endswith(".wo"))
        if adapted and isinstance(layer, torch.nn.Linear):
            weights[f"{name}.down"] = torch.randn(layer.in_features, RANK) * 0.02
            weights[f"{name}.up"] = torch.zeros(RANK, layer.out_features)
            rates[f"{name}.up"] = _RATE_PER_SPREAD * float(layer.weight.std())
    if runtime.device() == "cpu" and int8.is_fast():
        for name, matrix in int8.matrices(model, tokenizer).items():
            model.set_submodule(name, _Frozen(model.get_submodule(name).weight, matrix))
    adapter.attach(model.to(runtime.device()), weights)
    groups = [{"params": [model.get_parameter(n)], "lr": rates.get(n, 0.25)} for n in weights]
    return tokenizer, model, groups


def weights(model: Any) -> dict[str, torch.Tensor]:
    return {name: p.detach() for name, p in model.named_parameters() if p.requires_grad}
