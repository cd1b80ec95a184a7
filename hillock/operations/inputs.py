"""Check what a caller hands in, before any of it reaches a model or the store."""

from __future__ import annotations

import os
from pathlib import Path

from hillock.errors import InputError


def is_storable(text: str) -> bool:
    """Bytes that are not UTF-8 arrive in names and arguments as lone surrogates."""
    return text.isascii() or text.encode(errors="replace").decode() == text


def checked(text: str, what: str, limit: int) -> str:
    """The text, trimmed, if it can serve as `what`: "question", "statement" or "name"."""
    if len(text) > limit:
        raise InputError(
            f"The {what} has {len(text):,} characters, over the limit of {limit:,}. Shorten it."
        )
    if not is_storable(text):
        raise InputError(f"The {what} is not valid Unicode. Send it as UTF-8.")
    if not (text := text.replace("\0", " ").strip()):
        raise InputError(f"The {what} is empty. Give some text.")
    return text


def resolved(path: str | os.PathLike[str]) -> Path:
    """A path as sources are named: absolute, with links followed."""
    if "\0" in os.fspath(path):
        raise InputError(f"{os.fspath(path)!r} is not a path: it holds a NUL character.")
    # Path's own methods raise on a link loop and on a name such as "~draft.txt".
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111
