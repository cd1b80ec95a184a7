"""Short wordings for numbers, sources and facts."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path, PurePath

from rich.filesize import decimal

from hillock.cli.screen import Part
from hillock.results import Citation, Fact, Hit


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(in_bytes: int) -> str:
    return decimal(in_bytes)


def origin(cited: Citation | Hit, name: str | None = None) -> str:
    """Where a quote came from: its file and line or page, or who told it and when."""
    if cited.told:
        by = "" if cited.source == "user" else f" by {cited.source}"
        return f"told{by} on {cited.told}"
    name = name or PurePath(cited.source).name
    if cited.page is not None:
        name = f"{name}, page {cited.page}"
    elif cited.line is not None:
        name = f"{name}:{cited.line}"
    return ", ".join([name, *cited.remarks])


def address(cited: Citation | Hit) -> list[Part]:
    """The origin by a path that another program can open, and then the heading."""
    heading = f"  {cited.heading}" if cited.heading else ""
    return [(origin(cited, _short_path(cited.source)), "cyan"), (heading, "dim")]


def ending(fact: Fact) -> str:
    """That a fact is over, which its own text does not say; or nothing."""
    marks = [f"until {fact.held_until[:10]}"] if fact.held_until else []
    if fact.retired:
        marks.append("retired")
    return ", ".join(marks)


def _short_path(source: str) -> str:
    for folder, prefix in ((Path.cwd, ""), (Path.home, "~")):
        with suppress(ValueError, OSError, RuntimeError):  # not under it, or no such folder
            return str(prefix / PurePath(source).relative_to(folder()))
    return source
