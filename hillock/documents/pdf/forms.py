"""What has been typed into a form or onto a page, with the printed label of each entry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pypdf import PageObject

from hillock.documents.characters import clean
from hillock.documents.pdf.fields import Field, labelled
from hillock.documents.pdf.page import Page
from hillock.documents.pdf.spans import Span

_HIDDEN = 2  # a flag
_REACH = 14  # points, up or down
_LABEL_WORDS = 12


def filled(page: Page, source: PageObject) -> Page:
    """The page with a field for each entry. These lie over its content, and are no part of it."""
    entries: dict[Span, list[Span]] = {}
    for name, value in _entries(source, max((span.order for span in page.spans), default=0)):
        printed = None if source.rotation % 360 else _label(value, page.spans)
        if value.text == "☒" and printed:
            value = replace(value, text="ticked")
        entries.setdefault(printed or replace(value, text=name), []).append(value)
    fields = [
        labelled(label, [replace(values[0], text=" ".join(value.text for value in values))])
        if label.text
        else values[0]
        for label, values in entries.items()
    ]
    return replace(page, spans=[*(span for span in page.spans if span not in entries), *fields])


def _entries(source: PageObject, order: int) -> Iterator[tuple[str, Span]]:
    for reference in source.annotations or ():
        note: Any = reference.get_object()
        if not hasattr(note, "get_inherited") or int(note.get("/F", 0)) & _HIDDEN:
            continue
        value, name = None, ""
        if note.get("/Subtype") == "/FreeText":
            value = note.get_inherited("/Contents")
        elif note.get("/Subtype") == "/Widget":
            value, name = (
                note.get_inherited("/V"),
                note.get_inherited("/TU") or note.get_inherited("/T"),
            )
            if note.get_inherited("/FT") == "/Btn":
                value = "☒" * (note.get("/AS", "/Off") != "/Off")
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        if isinstance(value, str) and (text := clean(value)):
            left, right = sorted(map(float, note["/Rect"][::2]))
            low, high = sorted(float(source.mediabox.top) - float(y) for y in note["/Rect"][1::2])
            size = min(high - low, _REACH)
            yield (
                clean(str(name or "")),
                Span(text, left, right, low + 0.8 * size, size, order=order),
            )


def _label(value: Span, spans: Sequence[Span]) -> Span | None:
    """The nearest words: before the entry on its line, after a box, or just above or below it."""

    def distance(span: Span) -> float:
        if abs(span.y - value.y) < 0.5 * value.size:
            gap = span.left - value.right if value.text == "☒" else value.left - span.right
            if gap > -_REACH and span.left != value.left:
                return max(gap, 0) / (40 if span.text.endswith(":") else 8)
        if span.overlaps(value.left - _REACH / 2, value.right + _REACH / 2):
            return abs(span.y - value.y) / 2 + abs(span.left - value.left) / 40
        return float("inf")

    worded = (s for s in spans if s.words <= _LABEL_WORDS and any(map(str.isalpha, s.text)))
    nearest = min((s for s in worded if not isinstance(s, Field)), key=distance, default=None)
    return nearest if nearest and distance(nearest) < _REACH else None
