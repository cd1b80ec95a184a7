"""The date that a document gives for itself. File times are never used: copying changes them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date

from hillock.documents import shapes
from hillock.documents.parts import Part

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>[12]\d{3})"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<gap>[-/._ ])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}[-_ ]?(?:of )?{_MONTH},?[-_ ]?{_YEAR}",
        rf"(?<![a-z]){_MONTH}[-_ ]{_DAY},?[-_ ]{_YEAR}",
        rf"(?P<either>(?P<day>\d\d?)(?P<gap>[-/._])(?P<month>\d\d?))(?P=gap){_YEAR}",
    )
]
_SHORT_YEAR = re.compile(r"(?<![\d/])\d\d?/\d\d?/\d\d(?![\d/])")
_LABELS = ("date", "dated", "meeting date", "written", "updated", "last updated", "sent")
_OPENING_PARTS = 12  # a "Date:" line further down belongs to something that the document lists


def own_date(
    stated: str, title: str, parts: Sequence[Part], name: str
) -> tuple[date | None, list[str]]:
    """The document's date, if it has one, and a warning if it is ambiguous."""
    unclear: list[tuple[str, set[date]]] = []
    for text in _places(stated, title, parts, name):
        found = dates_in(text)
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


def dates_in(text: str) -> dict[str, set[date]]:
    """Each full date as written, with the days that it can mean (none, if its century is open)."""
    found: dict[str, set[date]] = {written: set() for written in _SHORT_YEAR.findall(text)}
    for match in (match for form in _FORMS for match in form.finditer(text)):
        year, day = int(match["year"]), int(match["day"])
        month = _MONTH_NUMBERS.get(match["month"].casefold()) or int(match["month"])
        orders = [(month, day), (day, month)] if "either" in match.groupdict() else [(month, day)]
        for order in orders:
            try:
                reading = date(year, *order)
            except ValueError:
                continue
            found.setdefault(match[0], set()).add(reading)
    return found


def _places(stated: str, title: str, parts: Sequence[Part], name: str) -> Iterator[str]:
    """Where a document may date itself, the most deliberate place first."""
    yield stated
    opening = [part.text for part in parts[:_OPENING_PARTS] if part.kind != "row"]
    fields = filter(None, map(shapes.field, opening))
    values = [value for label, value in fields if label.lower() in _LABELS]
    yield from values[:1]
    # A diary has a date over each entry, and so no one date of its own.
    headings = [part.text for part in parts if part.kind == "heading"]
    diary = len({written for text in headings for written in dates_in(text)}) > 1
    if not diary:
        # A sentence or a field with a date in it tells when something else happened.
        lines = [text for text in opening[:3] if not shapes.field(text)]
        brief = [text for text in lines if text == opening[0] or len(text.split()) <= 4]
        yield from filter(_is_dateline, [title, *brief])
    yield name


def _is_dateline(text: str) -> bool:
    if len(text) > 120 or shapes.may_be_sentence(text):
        return False
    return not shapes.ends_sentence(text) or len(text.split()) <= 4
