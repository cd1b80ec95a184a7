"""The date that a document gives for itself. File times are never used: copying changes them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePath

from hillock.documents import shapes
from hillock.documents.parts import Part
from hillock.english import dates

_LABELS = ("date", "dated", "meeting date", "written", "updated", "last updated", "sent")
_OPENING_PARTS = 12  # a "Date:" line further down belongs to something that the document lists
# A diary's folders: 2026/03/14.md, 2026/03-March/14 Sat.md, 2026/03-14.md or 2026/03/14/index.md.
_FILED = re.compile(
    r"(?:^|/)(?P<year>(?:19|20)\d\d)[/-](?:(?P=year)-)?"
    r"(?:(?P<month>[01]?\d)(?:[-_. ]+[a-z]{3,9})?|(?P<named>[a-z]{3,9}))[/-]"
    r"(?P<day>[0-3]?\d)(?:[-_. ]+(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?)?(?:/[^/]+)?$",
    re.IGNORECASE,
)


def own_date(
    stated: str, title: str, parts: Sequence[Part], path: PurePath
) -> tuple[date | None, list[str]]:
    """The document's date, if it has one, and a warning if it is ambiguous."""
    unclear: list[tuple[str, set[date]]] = []
    for text in _places(stated, title, parts, path):
        found = dates.days_in(text)
        if len(found) != 1:
            continue
        ((written, readings),) = found.items()
        if len(readings) != 1:
            unclear.append((written, readings))
        elif not unclear or readings <= unclear[0][1]:  # a clear date may settle an unclear one
            return min(readings), []
    if not unclear:
        return None, []
    return None, [
        f"Its date, {unclear[0][0]}, is ambiguous, so it was given none. "
        "Write it as YYYY-MM-DD or spell out the month."
    ]


def in_path(path: PurePath) -> str:
    """What a file's name, or else its folders, say of its day."""
    found = _FILED.search(path.with_suffix("").as_posix())
    if not found or dates.days_in(path.stem):
        return path.stem
    year, month, named, day = found.groups()
    return f"{year}-{month}-{day}" if month else f"{day} {named} {year}"


def _places(stated: str, title: str, parts: Sequence[Part], path: PurePath) -> Iterator[str]:
    """Where a document may date itself, the most deliberate place first."""
    yield stated
    opening = [part.text for part in parts[:_OPENING_PARTS] if part.kind != "row"]
    fields = filter(None, map(shapes.field, opening))
    values = [value for label, value in fields if label.lower() in _LABELS]
    yield from values[:1]
    # A diary has a date over each entry, and so no one date of its own.
    headings = [part.text for part in parts if part.kind == "heading"]
    diary = len({written for text in headings for written in dates.days_in(text)}) > 1
    if not diary:
        # A sentence or a field with a date in it tells when something else happened.
        lines = [text for text in opening[:3] if not shapes.field(text)]
        brief = [text for text in lines if text == opening[0] or len(text.split()) <= 4]
        yield from filter(_is_dateline, [title, *brief])
    yield in_path(path)


def _is_dateline(text: str) -> bool:
    if len(text) > 120 or shapes.may_be_sentence(text):
        return False
    return not shapes.ends_sentence(text) or len(text.split()) <= 4
