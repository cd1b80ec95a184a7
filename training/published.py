"""The models as they were published, in transformers: what the graphs are made from and held to."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download

from hillock.models import catalogue
from hillock.models.catalogue import Model

_HEADS = {
    catalogue.EMBEDDER: "AutoModel",
    catalogue.DOCUMENT_READER: "AutoModelForQuestionAnswering",
}


def folder(model: Model) -> Path:
    wanted = ["model.safetensors", "*.json", "vocab.txt", "merges.txt"]
    return Path(snapshot_download(model.name, revision=model.revision, allow_patterns=wanted))


def network(model: Model, dtype: torch.dtype = torch.float32) -> Any:
    loader = getattr(transformers, _HEADS.get(model, "AutoModelForSequenceClassification"))
    return loader.from_pretrained(folder(model), use_safetensors=True, dtype=dtype).eval()


def tokenizer(model: Model) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder(model))
