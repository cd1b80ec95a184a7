"""What the user types or pipes in, as text that is safe to store."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

import click

from hillock.errors import InputError


def stdin_lines() -> Iterator[str]:
    """Each line of standard input as it arrives. Bad bytes spoil only their own line."""
    if sys.stdin is None:
        raise InputError("Standard input is closed, so there are no lines to read.")
    for raw in click.open_file("-", "rb"):
        yield raw.decode("utf-8-sig", "surrogateescape").strip()


def checked(text: str) -> str:
    """`text`, unless it holds bytes that did not decode, or the NULs of UTF-16."""
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise InputError(f"{text[:60]!r} is not UTF-8 text. Convert it and try again.")
    return text
