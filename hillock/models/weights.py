"""Turn a model's published weights into the one file that its graph reads.

Matrices are rounded to integers. A few channels of a transformer are a hundred times larger than
the rest, which would then round to nearly nothing, so part of each large channel is first moved
into the weights (Xiao et al., "SmoothQuant"). training/export.py measures how much.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from hillock.models.catalogue import Model

FILE = "weights.bin"

Array = NDArray[Any]

_LARGEST = 63  # seven bits, or the products overflow on x86 processors without VNNI
_ALIGNMENT = 64  # bytes


def write(model: Model, published: Path, target: Path) -> None:
    with target.open("wb") as file:
        for _, offset, array in laid_out(model, published):
            file.seek(offset)
            array.tofile(file)


def laid_out(model: Model, published: Path) -> Iterator[tuple[str, int, Array]]:
    """Each array with its name and its offset in the file."""
    offset = 0
    for name, array in _arrays(load_file(model.smoothing), published):
        yield name, offset, array
        offset += array.nbytes + -array.nbytes % _ALIGNMENT


def _arrays(excesses: dict[str, Array], published: Path) -> Iterator[tuple[str, Array]]:
    with safe_open(published, "np") as file:

        def read(name: str) -> Array:
            return np.asarray(file.get_tensor(name), np.float32)

        for name in (names := sorted(file.keys())):
            layer = name.removesuffix(".weight")
            if layer.endswith("word_embeddings"):
                yield name, read(name).astype(np.float16)
            elif layer in excesses:
                matrix = read(name) * excesses[layer]
                scales = np.maximum(np.abs(matrix).max(axis=1) / _LARGEST, 1e-9)
                yield name, np.rint(matrix.T / scales).astype(np.int8)
                yield f"{layer}.scales", scales
                yield f"{layer}.shrink", 1 / excesses[layer].astype(np.float32)
            else:
                yield name, read(name)
        # DeBERTa projects its table of distances in every layer, which need be done only once.
        if projections := [
            name for name in names if name.endswith(("query_proj.bias", "key_proj.bias"))
        ]:
            table = read("deberta.encoder.rel_embeddings.weight")
            table = (table - table.mean(1, keepdims=True)) / np.sqrt(
                table.var(1, keepdims=True) + 1e-7
            )
            table = table * read("deberta.encoder.LayerNorm.weight")
            table += read("deberta.encoder.LayerNorm.bias")
            for layer in (name.removesuffix(".bias") for name in projections):
                yield (
                    f"{layer}.distances",
                    table @ read(f"{layer}.weight").T + read(f"{layer}.bias"),
                )
