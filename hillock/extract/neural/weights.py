"""Where the neural extractor's weights are. Only `download` uses the network."""

from __future__ import annotations

import json
import os
import re
from importlib.util import find_spec
from pathlib import Path

from hillock.errors import ModelError
from hillock.models.catalogue import Model, cache_folder

RELATIONS = Model("jackboyla/glirel-large-v0", 1_900_000_000, "CC BY-NC-SA 4.0, non-commercial")
BACKBONE = Model("microsoft/deberta-v3-large", 880_000_000, "MIT")  # RELATIONS is built on it
COREFERENCE = Model("biu-nlp/f-coref", 370_000_000, "MIT")

SAFETENSORS, PICKLE = "model.safetensors", "pytorch_model.bin"
GLIREL_CONFIG = "glirel_config.json"
SETUP = "hillock setup --extractor glirel"

_VARIABLES = {RELATIONS: "HILLOCK_GLIREL", COREFERENCE: "HILLOCK_COREF"}
_PACKAGES = ("torch", "glirel", "fastcoref", "loguru")
_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?")


def require_extra() -> None:
    if absent := [name for name in _PACKAGES if find_spec(name) is None]:
        raise ModelError(
            f"The glirel extractor needs {', '.join(absent)}. "
            "In Hillock's folder, run `pip install '.[glirel]'`."
        )


def chosen(default: Model) -> Model:
    """The model to use in place of a published one: an environment variable may name another."""
    return _named(os.environ.get(_VARIABLES[default]) or default.name, default)


def backbone(relations: Path) -> Model:
    """The encoder that the GLiREL model in a folder is built on."""
    try:
        name = str(json.loads((relations / GLIREL_CONFIG).read_bytes())["model_name"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"{relations} holds no usable {GLIREL_CONFIG}. "
            f"Point {_VARIABLES[RELATIONS]} at a GLiREL model, or unset it."
        ) from error
    return _named(str(relations / name) if (relations / name).is_dir() else name, BACKBONE)


def missing() -> list[Model]:
    """The models that `download` has yet to fetch."""
    require_extra()
    wanted = [chosen(COREFERENCE), chosen(RELATIONS)]
    if relations := _find(wanted[-1]):
        wanted.append(backbone(relations))
    elif wanted[-1] == RELATIONS:
        wanted.append(BACKBONE)
    return [model for model in wanted if _find(model) is None]


def folder(model: Model) -> Path:
    found = _find(model)
    if found is None:
        raise ModelError(f"The model {model.name} is not downloaded. Run `{SETUP}`.")
    return found


def download(model: Model) -> None:
    """Fetch a model by name. An interrupted download leaves it missing, and can be resumed."""
    from huggingface_hub import snapshot_download

    partial = Path(f"{_cached(model)}.partial")
    try:
        for wanted in ([SAFETENSORS, "*.json", "*.txt", "*.model"], [PICKLE]):
            if not _holds_weights(partial) or SAFETENSORS in wanted:
                snapshot_download(model.name, local_dir=partial, allow_patterns=wanted)
        if not _holds_weights(partial):
            raise FileNotFoundError(f"it has neither {SAFETENSORS} nor {PICKLE}")
        partial.replace(_cached(model))
    except Exception as error:  # the hub client's errors share no base class
        raise ModelError(
            f"Could not download {model.name}: {error}. Check the connection and run `{SETUP}` "
            f"again, or name folders of weights in {' and '.join(_VARIABLES.values())}."
        ) from error


def _named(name: str, published: Model) -> Model:
    unknown = Model(name, 0, "not known to Hillock; read its model card")
    return published if name == published.name else unknown


def _find(model: Model) -> Path | None:
    own = Path(model.name).expanduser()
    if _holds_weights(own):
        return own
    if own.is_dir() or not _HUB_NAME.fullmatch(model.name):
        raise ModelError(
            f"{own} is not a folder with {SAFETENSORS} or {PICKLE} in it. "
            f"Check {' and '.join(_VARIABLES.values())}."
        )
    return _cached(model) if _holds_weights(_cached(model)) else None


def _holds_weights(place: Path) -> bool:
    return (place / SAFETENSORS).is_file() or (place / PICKLE).is_file()


def _cached(model: Model) -> Path:
    return cache_folder() / "neural" / model.name.replace("/", "--")
