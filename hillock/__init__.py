"""A private memory that answers from evidence or not at all."""

from importlib import import_module
from typing import TYPE_CHECKING

from hillock.errors import HillockError, InputError, ModelError, StoreError
from hillock.results import (
    REFUSAL,
    Answer,
    Candidate,
    Citation,
    Entry,
    Erasure,
    Excerpt,
    Fact,
    FileReport,
    Guess,
    Hit,
    IngestReport,
    Learned,
    LeftOut,
    Link,
    Note,
    Replacement,
    Source,
    Stats,
    Working,
)
from hillock.settings import Settings

if TYPE_CHECKING:
    from hillock.conversation import Conversation
    from hillock.memory import Memory
    from hillock.vsa.holographic import HolographicMemory

__all__ = [
    "REFUSAL",
    "Answer",
    "Candidate",
    "Citation",
    "Conversation",
    "Entry",
    "Erasure",
    "Excerpt",
    "Fact",
    "FileReport",
    "Guess",
    "HillockError",
    "Hit",
    "HolographicMemory",
    "IngestReport",
    "InputError",
    "Learned",
    "LeftOut",
    "Link",
    "Memory",
    "ModelError",
    "Note",
    "Replacement",
    "Settings",
    "Source",
    "Stats",
    "StoreError",
    "Working",
]

# Loaded on first use, so that importing any one module does not import all the others.
_HOMES = {
    "Conversation": "hillock.conversation",
    "HolographicMemory": "hillock.vsa.holographic",
    "Memory": "hillock.memory",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'hillock' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
