"""Short wordings for numbers, sources and facts."""

from __future__ import annotations

from pathlib import PurePath

from rich.filesize import decimal

from hillock.results import Citation, Fact


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(in_bytes: int) -> str:
    return decimal(in_bytes)


def origin(citation: Citation) -> str:
    """Where a quote came from: its file and page, or who told it and when."""
    if citation.told:
        by = "" if citation.source == "user" else f" by {citation.source}"
        return f"told{by} on {citation.told}"
    name = PurePath(citation.source).name
    return name if citation.page is None else f"{name}, page {citation.page}"


def standing(fact: Fact) -> str:
    """What keeps a fact from being plainly true today, or nothing."""
    marks = [] if fact.stance == "affirmed" else [str(fact.stance)]
    if fact.held_until:
        marks.append(f"until {fact.held_until[:10]}")
    if fact.retired:
        marks.append("retired")
    return ", ".join(marks)
