"""What a table's cell holds, and one spelling for each column's dates and amounts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from hillock.documents import shapes
from hillock.english import dates

_SIGN = r"(?:[A-Z]{0,2}[$£€¥₹]|[A-Z]{3}|Rs\.?)"
_AMOUNT = re.compile(
    rf"[-−–+(<>≤≥~]? ?(?:{_SIGN} ?)?[-−]?\.?\d[\d.,' ]*(?:%|[kKmM]|{_SIGN})?[-)]?"
    r"(?: ?(?:CR|DR|Cr|Dr))?\**"
)
_MONTHS = "|".join(f"{month[:3]}(?:{month[3:]}|t)?" for month in dates.MONTHS)
_FULL_DATE = re.compile(
    r"(?:(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)"
    r"|(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<year>\d{4})"
    rf"|(?:(?P<before>\d\d?)(?:st|nd|rd|th)?[-. ]*)?(?P<month>{_MONTHS})[-. ]*"
    r"(?(before)|(?P<after>\d\d?)(?:st|nd|rd|th)?(?=[-, ]))[-, ]*(?P<late>\d{4}))"
    r"(?P<time> \d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?",
    re.IGNORECASE,
)
_SHORT_DATE = re.compile(rf"\d\d?[- ]?(?:{_MONTHS})(?:[- ]?\d\d)?", re.IGNORECASE)
_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(dates.MONTHS, 1)}
_DECIMAL_COMMA = re.compile(r"\D{0,5}(?:\d{1,3}(?:[. ']\d{3})+|\d+)(?:,(\d+))?\D{0,5}")
_DIGITS = re.compile(r"\d[\d., ']*\d")
_TO_POINT = str.maketrans(",", ".", ". '")
_OWED = re.compile(r"\(([^-()]+)\)|([^-()]+)-")
_CENTS = re.compile(r"[$£€¥₹]|\d\.\d\d(?!\d)|\d,\d{3}")
_LONGEST = 100  # no date or amount is longer


def kind(cell: str) -> str:
    """ "day", "year" or "figure", or nothing for words."""
    if len(cell) > _LONGEST:
        return ""
    if any(form.fullmatch(cell) for form in (dates.CALENDAR, _FULL_DATE, _SHORT_DATE)):
        return "day"
    if dates.YEAR.fullmatch(cell):
        return "year"
    return "figure" * bool(shapes.FIGURE.fullmatch(cell) or _AMOUNT.fullmatch(cell))


def is_amount(cell: str) -> bool:
    return kind(cell) == "figure" and bool(_AMOUNT.fullmatch(cell))


def respelt(column: Sequence[str]) -> list[str]:
    """A column with its dates as YYYY-MM-DD, and its amounts with a minus and a decimal point.

    One cell seldom says which way it is written, so the whole column has to settle it.
    """
    texts = {cell for cell in column if len(cell) <= _LONGEST}
    amounts = list(filter(_AMOUNT.fullmatch, texts))
    better = dict(zip(amounts, _signed(_pointed(amounts)), strict=True)) | _days(texts)
    return [better.get(cell, cell) for cell in column]


def _days(texts: set[str]) -> dict[str, str]:
    written = [found for text in texts if (found := _FULL_DATE.fullmatch(text))]
    day_first, month_first = (any(int(one[at] or 0) > 12 for one in written) for at in "ab")
    days = {}
    for one in written:
        if one["month"]:
            month = _MONTH_NUMBERS.get(one["month"][:3].lower(), 0)
            numbers = one["late"], month, one["before"] or one["after"]
        elif one["y"]:
            numbers = one["y"], int(one["m"]), one["d"]
        elif day_first != month_first:
            day, other = (one["a"], one["b"]) if day_first else (one["b"], one["a"])
            numbers = one["year"], int(other), day
        else:
            continue
        with suppress(ValueError):  # 31 June stays as it was written
            days[one[0]] = f"{date(*map(int, numbers))}{one['time'] or ''}"
    return days


def _pointed(amounts: list[str]) -> list[str]:
    """1.234,50 as 1234.50. On its own, 1,234 is over a thousand."""
    found = [_DECIMAL_COMMA.fullmatch(amount) for amount in amounts]
    if all(found) and any(one and one[1] and (len(one[1]) != 3 or "." in one[0]) for one in found):
        return [_DIGITS.sub(lambda digits: digits[0].translate(_TO_POINT), one) for one in amounts]
    return amounts


def _signed(amounts: list[str]) -> list[str]:
    """Accounts write -4.50 as (4.50) or 4.50-, but a column all in brackets may be of asides."""
    owed = [_OWED.fullmatch(amount) if _CENTS.search(amount) else None for amount in amounts]
    asides = all(one and one[1] for one in owed) and not set("$£€¥₹") & set("".join(amounts))
    return [
        f"-{one[1] or one[2]}" if one and not asides else re.sub("[−–]", "-", amount)
        for one, amount in zip(owed, amounts, strict=True)
    ]
