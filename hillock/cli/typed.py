"""What the user types or pipes in, as text that is safe to store."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator

import click

from hillock.cli.screen import Screen
from hillock.errors import InputError


def stdin_lines() -> Iterator[str]:
    """Each line of standard input as it arrives. Bad bytes spoil only their own line."""
    if sys.stdin is None:
        raise InputError("Standard input is closed, so there are no lines to read.")
    for raw in click.open_file("-", "rb"):
        yield raw.decode("utf-8-sig", "surrogateescape").strip()


def each_line(
    screen: Screen,
    act: Callable[[str], object],
    instead: Callable[[str, dict[str, str]], object] = lambda *_: None,
) -> int:
    """Act on each line of standard input, and return the exit status.

    `instead` is given a blank line, or a bad one and its "error".
    """
    status = 0
    for number, line in enumerate(stdin_lines(), 1):
        try:
            act(line) if line else instead(line, {})
        except InputError as error:
            screen.error(f"Line {number}: {error}")
            instead(line, {"error": str(error)})
            status = 1
    return status


def checked(text: str) -> str:
    """`text`, unless it holds bytes that did not decode, or the NULs of UTF-16."""
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise InputError(f"{text[:60]!r} is not UTF-8 text. Convert it and try again.")
    return text
