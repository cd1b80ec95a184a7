"""Pair each label on a page with the value beside it or beneath it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hillock.documents import shapes, wraps
from hillock.documents.cells import is_amount, kind
from hillock.documents.pdf.lines import is_figure
from hillock.documents.pdf.spans import Row, Span, step

_LABEL_WORDS = 8  # beside its value
_TOP_LABEL_WORDS = 4  # above it
_VALUE_WORDS = 10
_VALUE_LINES = 7
_ALIGNED = 2.0  # points
_PRICED = re.compile(r"([A-Z][^:]*?[^\W\d]|[A-Z][^:]*?\)) ?(-? ?[$£€¥₹] ?-?[\d,]+\.\d\d)")
_CODE = re.compile(r"[#A-Z\d][A-Z\d /.:-]*\d[A-Z\d /.:-]*")


class Field(Span):
    """A label with its value, which no other text is joined to."""

    __slots__ = ()


def labelled(label: Span, values: Sequence[Span]) -> Field:
    text = values[0].text
    for value in values[1:]:
        goes_on = text.endswith(",") or wraps.runs_on(text, value.text)
        text += f" {value.text}" if goes_on else f", {value.text}"
    text = f"{label.text.rstrip(' :')}: {text}"
    return Field(text, label.left, label.right, label.y, label.size, order=label.order)


def paired(rows: Sequence[Row]) -> Iterator[Span]:
    """The spans, with a field in place of each label and its value."""
    taken: set[Span] = set()
    for at, row in enumerate(rows):
        for place, span in enumerate(row):
            if span in taken:
                continue
            if isinstance(span, Field):
                yield span
            elif caption := _caption(rows, at, span):
                taken.add(caption)
                yield labelled(replace(span, text=caption.text), [span])
            elif values := _values(rows, at, place, taken):
                taken.update(values)
                yield labelled(span, values)
            elif (priced := _PRICED.fullmatch(span.text)) and _is_label(span, _LABEL_WORDS - 2):
                yield labelled(replace(span, text=priced[1]), [replace(span, text=priced[2])])
            else:
                yield span


def _is_label(span: Span, most: int) -> bool:
    text = span.text.rstrip(" :")
    if span.words > most or ":" in text or kind(text) or shapes.BULLET.match(f"{text} "):
        return False
    worded = re.search(r"[^\W\d]{2}", text) and not (text[0].islower() and span.words > 2)
    return bool(worded) and not text.endswith((",", ";")) and not shapes.is_code([text[:-1]])


def _is_value(span: Span) -> bool:
    opens = span.text.endswith(":") or shapes.field(span.text) or span.text.startswith("•")
    return not (opens or isinstance(span, Field)) and bool(span.text)


def _is_datum(text: str) -> bool:
    """A small whole number may be a page's, in a table of contents."""
    return (is_figure(text) or bool(_CODE.fullmatch(text))) and not re.fullmatch(r"\d{1,3}", text)


def _values(rows: Sequence[Row], at: int, place: int, taken: set[Span]) -> Row:
    row, label = rows[at], rows[at][place]
    if not _is_label(label, _LABEL_WORDS):
        return []
    below, before = _beneath(rows, at, label), row[place - 1]
    if place and before not in taken and label.follows(before) and not label.text.endswith(":"):
        return below  # or else it is the middle of a row
    if place + 1 < len(row) and row[place + 1] not in taken and _is_beside(rows, at, place):
        value = row[place + 1]
        far = value.left - label.right > 8 * label.size and not _is_datum(value.text)
        if not (far and below and not _pairs_with(rows, at, place, 1, sure=False)):
            return [value, *_stack(rows, at, value, label)]
    return below


def _is_beside(rows: Sequence[Row], at: int, place: int) -> bool:
    """A pair that nothing marks is one if it lines up with a sure one above or below it."""
    row = rows[at]
    if _is_pair(row, place):
        return True
    plausible = _is_value(row[place + 1]) and row[place].words <= _TOP_LABEL_WORDS
    if plausible and _is_plain_pair(row):
        near = (by for by in range(-4, 5) if by and _pairs_with(rows, at, 0, by, sure=False))
        if any(_is_plain_pair(rows[at + by]) for by in near):
            return True
    return plausible and any(_pairs_with(rows, at, place, by) for by in (-1, 1, -2, 2))


def _is_plain_pair(row: Row) -> bool:
    """Two blocks side by side, such as addresses, are drawn one after the other."""
    label, value = row[0], row[-1]
    worded = re.fullmatch(r"[A-Z]\D+", label.text) and not value.text.isdecimal()
    return len(row) == 2 and bool(worded) and value.follows(label) and label.size == value.size


def _is_pair(row: Row, place: int) -> bool:
    label, value = row[place : place + 2]
    if not (_is_label(label, _LABEL_WORDS) and _is_value(value)):
        return False
    if label.text.endswith(":"):
        return True
    if any(is_amount(span.text) for span in row[place + 2 : place + 3]):
        return False  # a row of a table
    if _is_datum(value.text):
        return is_figure(value.text) or not any(map(str.isdigit, label.text))
    brief = label.words <= _TOP_LABEL_WORDS and label.text[0].isupper()
    return brief and label.bold and not value.bold and label.size < 1.15 * value.size


def _pairs_with(rows: Sequence[Row], at: int, place: int, by: int, sure: bool = True) -> bool:
    if not 0 <= at + by < len(rows) or abs(step(rows[at], rows[at + by])) > 2.6 * abs(by):
        return False
    other, (label, value) = rows[at + by], rows[at][place : place + 2]
    return any(
        _lines_up(label, other[n])
        and _lines_up(value, other[n + 1])
        and label.look == other[n].look
        and (_is_pair(other, n) or not sure)
        for n in range(len(other) - 1)
    )


def _lines_up(one: Span, other: Span) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < _ALIGNED


def _stack(rows: Sequence[Row], at: int, top: Span, label: Span | None = None) -> Row:
    """The further lines of a value, which end where its `label` has another beneath it."""
    found: Row = [top]
    for row in rows[at + 1 : at + 3 * _VALUE_LINES]:
        last = found[-1]
        under = next((span for span in row if span.overlaps(last.left, last.right)), None)
        if row[0].y - last.y > 1.75 * last.size or (label and is_figure(top.text)):
            break
        if label and any(span.overlaps(label.left, top.left - _ALIGNED) for span in row):
            break
        if under:
            after = row[row.index(under) + 1 :][:1]
            own = after and is_amount(after[0].text)
            if own or under.look != top.look or not (_lines_up(top, under) and _is_value(under)):
                break
            found.append(under)
    return found[1:]


def _caption(rows: Sequence[Row], at: int, value: Span) -> Span | None:
    """The small label under an entry, as on a form. Words need a figure among those beside them."""

    def under(span: Span) -> Span | None:
        found = [one for row in rows[at + 1 : at + 2] for one in row]
        found = [one for one in found if one.overlaps(span.left, span.right)]
        if len(found) != 1 or not (_is_value(span) and _is_label(found[0], _TOP_LABEL_WORDS)):
            return None
        small = found[0].size < 0.85 * span.size and found[0].y - span.y < 1.6 * span.size
        return found[0] if small and re.fullmatch(r"[A-Z][^\d:]+", found[0].text) else None

    label = under(value)
    return label if label and any(is_figure(one.text) and under(one) for one in rows[at]) else None


def _beneath(rows: Sequence[Row], at: int, label: Span) -> Row:
    if label.words > _TOP_LABEL_WORDS or not label.text[0].isupper():
        return []
    for lower in range(at + 1, min(at + 4, len(rows))):
        row = rows[lower]
        if value := next((span for span in row if span.overlaps(label.left, label.right)), None):
            break
    else:
        return []
    close = value.y - label.y < 2.4 * max(label.size, value.size)
    place = row.index(value)
    labels = place + 1 < len(row) and _is_pair(row, place) and not _is_datum(value.text)
    if labels or not (close and _is_value(value) and _lines_up(label, value)):
        return []
    values = [value, *_stack(rows, lower, value)]
    if len(values) > _VALUE_LINES or any(
        one.words > _VALUE_WORDS or (one.words > 3 and shapes.ends_sentence(one.text))
        for one in values
    ):
        return []
    if label.text.endswith(":"):
        return values * (not shapes.may_be_sentence(label.text[:-1]) or _is_datum(value.text))
    # With no colon it could be a heading, a name over its address, or one line of several.
    marked = label.look != value.look and not (label.size > 1.15 * value.size or kind(label.text))
    abreast = sum(span.look == label.look for span in rows[at]) > 1
    datum = _is_datum(value.text) and len(values) == 1
    lettered = not any(map(str.isdigit, label.text))
    return values * (lettered and ((marked and (abreast or datum)) or (datum and abreast)))
