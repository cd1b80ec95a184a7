"""Load each model once, and choose the device and number format that it runs in."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.models.catalogue import Model
from hillock.settings import Device

T = TypeVar("T")

_IMPORT_LOCK = threading.RLock()
_GPU_BYTES = 2_500_000_000  # the three readers in float32, and room to run
_log = logging.getLogger("hillock")
_wanted: Device = "auto"


@contextmanager
def importing() -> Iterator[None]:
    """Import torch within this, also through spaCy or transformers: two threads can deadlock."""
    # Its threads spin while they wait, and so starve each other once another program takes a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    with _IMPORT_LOCK:
        yield


def once(load: Callable[[], T]) -> Callable[[], T]:
    """Keep a loader's result. Threads that ask while it runs wait for the same copy."""
    lock = threading.Lock()
    cached = cache(load)

    @wraps(load)
    def loaded() -> T:
        with lock:
            return cached()

    return loaded


def prefer(wanted: Device) -> None:
    """Choose the device, which has an effect only until the first model is loaded."""
    global _wanted
    _wanted = wanted


@once
def device() -> str:
    """Where the transformers run: "cuda", "mps" or "cpu". This imports torch."""
    return usable(_wanted)


def usable(wanted: Device) -> str:
    """The device that is wanted, or the CPU, with a notice, if that one cannot do the work."""
    with importing():
        import torch

    seen = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    name = next((one for one in seen if seen[one]), "cpu") if wanted == "auto" else wanted
    if name == "cpu":
        return name
    try:
        probe = torch.ones(8, 8, device=name)
        (probe @ probe).sum().item()  # a GPU that is too old fails only once a kernel runs
        if name != "cuda" or torch.cuda.mem_get_info()[0] >= _GPU_BYTES:
            return name
        reason = f"less than {_GPU_BYTES / 1e9:g} GB of its memory is free"
    except (RuntimeError, AssertionError) as error:  # a build without CUDA asserts
        reason = str(error).partition("\n")[0]
    _log.warning("The readers run on the CPU, since %s cannot be used: %s", name, reason)
    return "cpu"


def has_bfloat16() -> bool:
    """Whether this processor multiplies bfloat16 natively. Elsewhere it is slower than float32."""
    import torch

    found = torch.cpu.get_capabilities()
    return bool(found.get("avx512_bf16") or found.get("amx_bf16"))


@contextmanager
def quiet() -> Iterator[None]:
    """Import transformers, and keep its progress bars and load reports off the terminal."""
    with importing():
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
def reading(folder: Path) -> Iterator[None]:
    """Report a model's damaged files with what to do about them."""
    try:
        yield
    except Exception as error:  # tokenizers raises a bare Exception
        raise ModelError(
            f"The model in {folder} cannot be loaded: {error}. Delete it and run `hillock setup`."
        ) from error


def load_published(name: Model) -> tuple[Any, Any]:
    """The tokenizer and the float32 model as they were downloaded."""
    folder = catalogue.folder(name)
    with quiet(), reading(folder):
        import transformers

        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        config = transformers.AutoConfig.from_pretrained(folder)
        if getattr(config, "dense_act_fn", "") == "gelu_new":
            config.dense_act_fn = "gelu_pytorch_tanh"  # the same function, in one kernel
        loader = getattr(transformers, name.head)
        return tokenizer, loader.from_pretrained(folder, config=config, use_safetensors=True)


def load_transformer(name: Model, *, allow_int8: bool = True) -> tuple[Any, Any]:
    """A published model, on this machine's best device and in its fastest number format."""
    where = device()
    tokenizer, model = load_published(name)
    import torch

    from hillock.models import int8

    if where != "cpu":
        return tokenizer, model.to(where)
    if has_bfloat16():
        return tokenizer, model.to(torch.bfloat16)
    if allow_int8 and int8.is_fast():
        sample = tokenizer(*int8.SAMPLE, return_tensors="pt")
        if model.config.is_encoder_decoder:
            sample["labels"] = tokenizer(int8.SAMPLE[1], return_tensors="pt").input_ids
        int8.quantise(model, lambda: model(**sample), catalogue.rounded_file(name))
    return tokenizer, model
