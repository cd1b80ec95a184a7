"""Find dates in text, and say which days those with a year cover."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime

from dateutil.relativedelta import relativedelta

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "a one two three four five six seven eight nine ten eleven twelve"
MONTHS, WEEKDAYS, COUNTS = _MONTHS.split(), _WEEKDAYS.split(), _COUNTS.split()

_FULL, _SHORT = "|".join(MONTHS), "|".join([*(month[:3] for month in MONTHS), "sept"])
_NAMES, _MONTH = f"{_FULL}|{_SHORT}", rf"(?:{_FULL}|(?:{_SHORT})\b)"
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20|21)\d\d"
_CALENDAR = (
    rf"{_YEAR}[-/][01]?\d[-/][0-3]?\d|[0-3]?\d[/.][0-3]?\d[/.]{_YEAR}"
    rf"|(?:{_WEEKDAY},? )?(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}\.? {_DAY}\b)(?: ?,? {_YEAR})?"
    rf"|{_MONTH},? {_YEAR}"
)
_RELATIVE = (
    r"(?:the )?day (?:before yesterday|after tomorrow)|yesterday|today|tonight|tomorrow"
    rf"|(?:last|next|this) (?:week|month|year|{_WEEKDAY})"
    rf"|(?:\d{{1,3}}|{'|'.join(COUNTS)}) (?:day|week|month|year)s? ago"
)
CALENDAR = re.compile(rf"\b(?:{_CALENDAR})\b", re.I)
DATELINE = re.compile(rf"(?:[\w ]{{0,20}}\bdated )?(?P<day>{CALENDAR.pattern}) ?[:–—-] +", re.I)
RELATIVE = re.compile(rf"(?<!the )\b(?:{_RELATIVE})\b(?!['’]s)", re.I)
CLOCK = re.compile(r"\b(?:\d{1,2}(?:[:.]\d\d)? ?[ap]m|\d{1,2}:\d\d|noon|midnight|o'clock)\b", re.I)
YEAR = re.compile(rf"(?<![\d,.$£€])\b{_YEAR}\b(?![,.]\d)")
_OTHER = re.compile(
    rf"^(?:the |early |late |mid.?|about )*(?:{_YEAR}s?(?: ?(?:[-–]|to|and) ?\d+)?|{_MONTH}"
    r"|(?:spring|summer|autumn|winter)\b.*|\d{1,4} (?:bce?|ad|ce))$"
    rf"|\b{_WEEKDAY}s?\b|\bcentur(?:y|ies)\b|^(?:every|each) |\b(?:morning|evening|weekend)s?$",
    re.I,
)
_BEFORE_MONTH = re.compile(
    r"\b(?:in|since|until|till|during|early|late|mid|last|next|this|every|(?:start|end) of)[ -]$",
    re.I,
)
_GAP = "[-_ ]"
_STAMPED = re.compile(
    rf"(?<!\d)(?:{_YEAR}[-/._ ]\d\d?[-/._ ]\d\d?|(?:19|20)\d{{6}}|\d\d?[-/._]\d\d?[-/._]{_YEAR}"
    rf"|{_DAY}\.?{_GAP}?(?:of )?(?:{_NAMES})\.?,?{_GAP}?{_YEAR}"
    rf"|(?<![a-z])(?:{_NAMES})\.?{_GAP}{_DAY}\.?,?{_GAP}{_YEAR})(?!\d)",
    re.I,
)
_SHORT_YEAR = re.compile(r"(?<![\d/])\d\d?/\d\d?/\d\d(?![\d/])")
_FIRST_DAY = datetime(2000, 1, 1)
_REACH = 30  # characters; no date is longer

Period = tuple[date, date]  # first and last day


def is_date(text: str) -> bool:
    """Whether a short phrase names a time."""
    return any(pattern.search(text) for pattern in (CALENDAR, RELATIVE, CLOCK, _OTHER))


def is_part(text: str, start: int, end: int) -> bool:
    """Whether a word belongs to a date, as "May" does in "3 May" and in "since May"."""
    if not re.fullmatch(_MONTH, text[start:end], re.I):
        return False
    at = max(0, start - _REACH)
    around = CALENDAR.finditer(text, at, end + _REACH)
    inside = any(found.start() <= start and end <= found.end() for found in around)
    return inside or bool(_BEFORE_MONTH.search(text, at, start))


def readings(written: str) -> set[date]:
    """The days that a date with a year can mean: two for 01/02/2024, and none for 31 June."""
    from dateutil.parser import parse  # most questions hold no date

    text, found = re.sub(r"[-/._,]", " ", written), set()
    for day_first in (False,) if re.match(_YEAR, text) else (False, True):
        with suppress(ValueError):
            found.add(parse(text, default=_FIRST_DAY, dayfirst=day_first, ignoretz=True).date())
    return found


def days_in(text: str) -> dict[str, set[date]]:
    """Each full date of a title or a file name, with its readings: none, if its century is open."""
    found = {written: days for written in _STAMPED.findall(text) if (days := readings(written))}
    return {written: set() for written in _SHORT_YEAR.findall(text)} | found


def period(text: str) -> Period | None:
    """The days that a date with a year covers. An ambiguous one covers its year."""
    match = CALENDAR.search(text) or YEAR.search(text)
    if not match or not (year := re.search(_YEAR, match[0])):
        return None
    if match[0] == year[0] or len(days := readings(match[0])) > 1:
        return date(int(year[0]), 1, 1), date(int(year[0]), 12, 31)
    if not days:
        return None
    first, has_day = min(days), len(re.findall(r"\d+", match[0])) > 1
    return first, first if has_day else first + relativedelta(day=31)


def day_key(text: str) -> str | None:
    """One key for every unambiguous spelling of a day. No words fold to it."""
    text = re.sub(r"(?<=[a-z])-|-(?=[a-z])", " ", text.lower())  # 14-Mar-1984
    days = period(text) if CALENDAR.fullmatch(text) else None
    return f"<{days[0]}>" if days and days[0] == days[1] else None


def spell(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1].title()} {day.year}"
