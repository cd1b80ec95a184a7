"""The file beside a memory that holds the REPL's earlier questions and commands."""

from __future__ import annotations

import json
import os
from pathlib import Path

from hillock.settings import history_file

KEPT_LINES = 1_000


def load(memory: Path) -> list[str]:
    """The latest lines, oldest first."""
    try:
        lines = history_file(memory).read_text(encoding="ascii").splitlines()
        return [str(json.loads(line)) for line in lines[-KEPT_LINES:]]
    except (OSError, ValueError):
        return []  # absent or damaged, and not worth keeping anyone from their memory


def append(memory: Path, *lines: str) -> None:
    handle = os.open(history_file(memory), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    with os.fdopen(handle, "w", encoding="ascii") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)


def size(memory: Path) -> int:
    """It only grows, until a forget deletes it. -1 if there is none."""
    try:
        return history_file(memory).stat().st_size
    except OSError:
        return -1
