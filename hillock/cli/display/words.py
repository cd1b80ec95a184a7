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
    """That a fact is over, which its own text does not say; or nothing."""
    marks = [f"until {fact.held_until[:10]}"] if fact.held_until else []
    if fact.retired:
        marks.append("retired")
    return ", ".join(marks)
