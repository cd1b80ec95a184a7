"""Which models Hillock needs, and where they are."""

from __future__ import annotations

import os
import zlib
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from hillock.errors import ModelError

GRAPHS = Path(__file__).with_name("graphs")


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    size_bytes: int  # of the download
    licence: str
    revision: str = ""  # the graphs and the confidences are fitted to these very weights
    role: str = ""  # what its files in GRAPHS are called

    @property
    def graph(self) -> Path:
        return GRAPHS / f"{self.role}.onnx"

    @property
    def smoothing(self) -> Path:
        return GRAPHS / f"{self.role}.safetensors"


PARSER = Model("en_core_web_sm", 13_000_000, "MIT")
EMBEDDER = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    92_000_000,
    "Apache-2.0",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "embedder",
)
RANKER = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    92_000_000,
    "Apache-2.0",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "ranker",
)
DOCUMENT_READER = Model(
    "deepset/roberta-base-squad2",
    498_000_000,
    "CC-BY-4.0",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "document-reader",
)
NOTE_READER = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    378_000_000,
    "MIT; it was trained on ANLI, whose data is CC BY-NC",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "note-reader",
)
NETWORKS = (EMBEDDER, RANKER, DOCUMENT_READER, NOTE_READER)
MODELS = (PARSER, *NETWORKS)


def missing() -> list[Model]:
    return [model for model in MODELS if find(model) is None]


def folder(model: Model) -> Path:
    found = find(model)
    if found is None:
        raise ModelError(f"The model {model.name} is not downloaded. Run `hillock setup`.")
    return found


def find(model: Model) -> Path | None:
    if model == PARSER and (elsewhere := _users_parser()):
        return elsewhere
    return own_folder(model) if own_folder(model).is_dir() else None


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("hillock")


def own_folder(model: Model) -> Path:
    return cache_folder() / _folder_name(model)


@cache
def _folder_name(model: Model) -> str:
    """Weights that were rounded for one smoothing fit no other, so it is part of the name."""
    if model == PARSER:
        return model.name
    return f"{model.role}-{zlib.crc32(model.revision.encode() + model.smoothing.read_bytes()):08x}"


def _users_parser() -> Path | None:
    if configured := os.environ.get("HILLOCK_PARSER"):
        found = _pipeline_in(Path(configured).expanduser())
        if found is None:
            raise ModelError(
                f"HILLOCK_PARSER names {configured}, which holds no spaCy pipeline. "
                "Point it at a folder with a config.cfg, or unset it."
            )
        return found
    installed = find_spec(PARSER.name)
    return _pipeline_in(Path(installed.origin).parent) if installed and installed.origin else None


def _pipeline_in(root: Path) -> Path | None:
    """A spaCy pipeline is a folder with a config.cfg; a package keeps it one level down."""
    configs = [*root.glob("config.cfg"), *root.glob("*/config.cfg")]
    return configs[0].parent if configs else None
