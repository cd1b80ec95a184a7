"""Build GLiREL and fastcoref from folders, with no network and no code run from a weights file."""

from __future__ import annotations

import json
import logging
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from hillock.errors import ModelError
from hillock.extract.neural import weights
from hillock.models import runtime

_LOADING = threading.RLock()  # two threads that import torch can deadlock


def relation_model() -> Any:
    weights.require_extra()
    folder = weights.folder(weights.chosen(weights.RELATIONS))
    with _LOADING:
        return _load_glirel(folder, weights.folder(weights.backbone(folder)))


def coreference_model() -> Any:
    weights.require_extra()
    with _LOADING:
        return _load_fastcoref(weights.folder(weights.chosen(weights.COREFERENCE)))


def _device() -> str:
    import torch

    return "cuda" if runtime.wanted in ("auto", "cuda") and torch.cuda.is_available() else "cpu"


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep transformers' progress bars and load reports off the terminal."""
    import transformers.utils.logging

    hub: Any = transformers.utils.logging
    verbosity, bars = hub.get_verbosity(), hub.is_progress_bar_enabled()
    hub.set_verbosity_error()
    hub.disable_progress_bar()
    try:
        yield
    finally:
        hub.set_verbosity(verbosity)
        if bars:
            hub.enable_progress_bar()


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    """Keep the libraries off the terminal, and turn whatever they raise into a ModelError."""
    # fastcoref calls logging.basicConfig on import, which does nothing while a handler is there.
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        with _quiet():
            yield
    except ModelError:
        raise
    except UnpicklingError as error:  # torch's own message suggests switching the check off
        raise _unloadable(folder, f"{weights.PICKLE} holds something other than weights") from error
    except Exception as error:  # torch, transformers and safetensors share no base class
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise _unloadable(folder, cause) from error
    finally:
        logging.root.removeHandler(placeholder)


def _unloadable(folder: Path, cause: str) -> ModelError:
    return ModelError(
        f"The model in {folder} cannot be loaded ({cause}). "
        f"Replace it, or delete it and run `{weights.SETUP}`."
    )


def _require_all(folder: Path, absent: list[str]) -> None:
    """Both libraries would leave a layer at random, and say nothing."""
    if absent:
        raise _unloadable(folder, f"it has no weights for {min(absent)}")


@lru_cache(maxsize=1)
def _load_glirel(folder: Path, backbone: Path) -> Any:
    """GLiREL's own `from_pretrained` does not run with huggingface_hub 1.0 and later."""
    with _loading(folder):
        import torch
        from glirel import GLiREL
        from loguru import logger
        from safetensors.torch import load_file

        logger.disable("glirel")
        config = json.loads((folder / weights.GLIREL_CONFIG).read_bytes())
        config |= {"model_name": str(backbone), "device": _device(), "fixed_relation_types": True}
        model = GLiREL(Namespace(**config)).float()
        if (folder / weights.SAFETENSORS).is_file():
            state = load_file(folder / weights.SAFETENSORS)
        else:
            state = torch.load(folder / weights.PICKLE, map_location="cpu", weights_only=True)
        # Not strict, because a checkpoint may hold layers that only training uses.
        _require_all(folder, model.load_state_dict(state, strict=False).missing_keys)
        return model.to(_device()).eval()


@lru_cache(maxsize=1)
def _load_fastcoref(folder: Path) -> Any:
    with _loading(folder):
        import datasets
        import spacy
        from fastcoref.coref_models.modeling_fcoref import FCorefModel
        from fastcoref.modeling import CorefModel
        from fastcoref.utilities.collate import LeftOversCollator

        class Network(FCorefModel):  # type: ignore[misc]
            """fastcoref's network, set up as transformers 5 expects."""

            def __init__(self, config: Any) -> None:
                self.all_tied_weights_keys: dict[str, str] = {}
                super().__init__(config)
                self.post_init()

            @classmethod
            def from_pretrained(cls, *args: Any, **options: Any) -> Any:
                network, report = super().from_pretrained(*args, **options, weights_only=True)
                _require_all(folder, [key for key in report["missing_keys"] if "pooler" not in key])
                return network, report

        datasets.disable_progress_bars()
        # Given no pipeline to split words with, fastcoref would download one.
        words = spacy.blank("en")
        return CorefModel(str(folder), Network, LeftOversCollator, False, _device(), words)
