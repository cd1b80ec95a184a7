"""The file beside a memory that holds the REPL's earlier questions and commands."""

from __future__ import annotations

import json
import os
from pathlib import Path

KEPT_LINES = 1_000


def load(memory: Path) -> list[str]:
    """The latest lines, oldest first."""
    try:
        lines = _file(memory).read_text(encoding="ascii").splitlines()
        return [str(json.loads(line)) for line in lines[-KEPT_LINES:]]
    except (OSError, ValueError):
        return []  # absent or damaged, and not worth keeping anyone from their memory


def append(memory: Path, line: str) -> None:
    handle = os.open(_file(memory), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    with os.fdopen(handle, "w", encoding="ascii") as file:
        file.write(json.dumps(line) + "\n")


def erase(memory: Path) -> None:
    """Drop all of it: a question can repeat erased text in words that no search would find."""
    _file(memory).unlink(missing_ok=True)


def _file(memory: Path) -> Path:
    return memory.with_name(memory.name + "-history")
