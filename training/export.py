"""Write the graphs that the package ships.

    python -m training.export [--adapter FILE] [--smoothing]

The note reader keeps the adapter that it has, unless another is given. `--smoothing` measures the
large channels again, after which every installation must download its models anew.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from safetensors.numpy import load_file, save_file

from hillock.models import catalogue
from hillock.models.catalogue import Model
from training import corpus, graphs, network, published

_SAMPLED = ("a1", "d1", "n1", "o1")  # writers; any ordinary text reveals the same large channels
_SMOOTHING = 0.4  # the share of a channel's excess, as an exponent, that moves into the weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--adapter", type=Path)
    parser.add_argument("--smoothing", action="store_true")
    options = parser.parse_args()
    adapter = load_file(options.adapter) if options.adapter else network.shipped()
    for model in catalogue.NETWORKS:
        if options.smoothing:
            save_file(excesses(model), model.smoothing)
        folder = published.folder(model)
        config, weights = (
            transformers.AutoConfig.from_pretrained(folder),
            folder / "model.safetensors",
        )
        if model == catalogue.NOTE_READER:
            onnx.save(graphs.note_reader(weights, adapter, config), model.graph)
        else:
            onnx.save(graphs.bert(model, weights, config), model.graph)


def excesses(model: Model) -> dict[str, Any]:
    """For each matrix of an encoder, how much larger than the usual each of its inputs gets."""
    encoder, tokenizer = published.network(model), published.tokenizer(model)
    peaks: dict[str, torch.Tensor] = {}

    def watch(name: str, layer: torch.nn.Module) -> None:
        def note(_: object, inputs: tuple[torch.Tensor, ...]) -> None:
            if inputs[0].shape[-2] == length:  # and so is not DeBERTa's table of distances
                peaks[name] = inputs[0].abs().flatten(0, -2).amax(0) + peaks.get(name, 0)

        layer.register_forward_pre_hook(note)

    for name, layer in encoder.named_modules():
        if isinstance(layer, torch.nn.Linear) and ".layer." in name:
            watch(name, layer)
    for writer in _SAMPLED:
        for thread in list(corpus.read(corpus.FOLDER / f"{writer}.txt"))[:8]:
            pair = tokenizer(thread.questions[0][0], " ".join(thread.notes), return_tensors="pt")
            length = pair.input_ids.shape[1]
            with torch.no_grad():
                encoder(**pair)
    return {
        name: ((peak / peak.median()).clamp(min=1) ** _SMOOTHING).half().numpy()
        for name, peak in peaks.items()
    }


if __name__ == "__main__":
    main()
