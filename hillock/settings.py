"""Every setting that a user can change."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from platformdirs import user_data_path

from hillock.errors import InputError

Mode = Literal["strict", "balanced", "conversational"]
Gate = Literal["careful", "normal", "eager"]
Device = Literal["auto", "cpu", "cuda", "mps"]
ExtractorName = Literal["parser", "glirel"]

MAX_QUESTION_CHARS = 2_000
MAX_STATEMENT_CHARS = 100_000
MAX_FILE_BYTES = 200_000_000

# How a fact's strength ages, in the store and in the holographic trace alike.
HALF_LIFE_DAYS = 45
CONFIRMATION_GAIN = 0.25
MAX_STRENGTH = 1.5
CONTRADICTION_FACTOR = 0.35
FADED = 0.18


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a `Memory` reads and answers. Nothing here is stored in the memory."""

    ollama_host: str = "127.0.0.1:11434"
    model: str | None = None  # None picks the smallest local chat model that is large enough
    ollama_timeout: float = 60.0  # seconds; the first call loads the model
    mode: Mode = "balanced"
    gate: Gate = "normal"
    extractor: ExtractorName = "parser"
    me: str | None = None  # the user's names and addresses in chats and mail, between commas
    device: Device = "auto"  # for the whole process, since its memories share the readers

    def __post_init__(self) -> None:
        for field in fields(self):
            hint, value = _hints()[field.name], getattr(self, field.name)
            if get_origin(hint) is Literal and value not in get_args(hint):
                choices = ", ".join(get_args(hint))
                raise InputError(f"There is no {field.name} {value!r}. Choose from: {choices}.")


def data_folder() -> Path:
    """Hillock's folder in the user's data folder. It may not exist yet."""
    return user_data_path("hillock", appauthor=False)


def default_db(name: str = "default") -> Path:
    """The file that holds the memory of this name."""
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise InputError(
            f"{name!r} cannot name a memory. Use up to 64 letters, digits, '-' and '_'."
        )
    return data_folder() / f"{name}.db"


def history_file(memory: Path) -> Path:
    """Where the REPL keeps the questions that were put to a memory."""
    return memory.with_name(memory.name + "-history")


@cache
def _hints() -> dict[str, Any]:
    return get_type_hints(Settings)
