"""Load each model once, and run it on ONNX Runtime."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.models.catalogue import Model
from hillock.settings import Device

if TYPE_CHECKING:
    from tokenizers import Tokenizer

T = TypeVar("T")

TOKENIZER = "tokenizer.json"

_PROVIDERS = {"cuda": "CUDAExecutionProvider", "mps": "CoreMLExecutionProvider"}
_CPU = "CPUExecutionProvider"
_log = logging.getLogger("hillock")
wanted: Device = "auto"


def once(load: Callable[[], T]) -> Callable[[], T]:
    """Keep a loader's result. Threads that ask while it runs wait for the same copy."""
    lock = threading.Lock()
    cached = cache(load)

    @wraps(load)
    def loaded() -> T:
        with lock:
            return cached()

    return loaded


def prefer(device: Device) -> None:
    """Choose the device, which has an effect only until the first model is loaded."""
    global wanted
    wanted = device


@once
def library() -> Any:
    """ONNX Runtime, which reports to its maker as soon as it loads unless it is told not to."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the program had loaded it already
    return onnxruntime


@once
def device() -> str:
    """Where the readers run. Their integer arithmetic suits a CPU, so a GPU must be asked for."""
    if wanted not in _PROVIDERS:
        return "cpu"
    if _PROVIDERS[wanted] in library().get_available_providers():
        return wanted
    _log.warning(
        "The readers run on the CPU, since this ONNX Runtime has no %s.", _PROVIDERS[wanted]
    )
    return "cpu"


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Report a model's damaged files with what to do about them."""
    try:
        yield
    except Exception as error:  # tokenizers raises a bare Exception
        raise ModelError(
            f"The model in {folder} cannot be loaded: {error}. `hillock setup` repairs it."
        ) from error


def tokenizer(folder: Path, max_tokens: int | None = None) -> Tokenizer:
    from tokenizers import Tokenizer

    with reading(folder):
        found = Tokenizer.from_file(str(folder / TOKENIZER))
    found.encode_special_tokens = True  # "[SEP]" in a note is text
    found.no_padding()
    found.no_truncation()
    if max_tokens:
        found.enable_truncation(max_tokens)
    return found


class Network:
    """A graph with its weights and its tokenizer. Threads may share one."""

    def __init__(
        self, model: Model, max_tokens: int | None = None, folder: Path | None = None
    ) -> None:
        self.model, folder = model, folder or catalogue.folder(model)
        self.tokenizer = tokenizer(folder, max_tokens)
        options = library().SessionOptions()
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False  # it would keep the memory of the longest text
        threads = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        # Threads that go on spinning after a run would starve the next model's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(folder)
        )
        providers = [*filter(None, [_PROVIDERS.get(device())]), _CPU]
        with reading(folder):
            self._session = library().InferenceSession(model.graph.read_bytes(), options, providers)

    def run(self, **inputs: Any) -> list[Any]:
        return list(self._session.run(None, inputs))
