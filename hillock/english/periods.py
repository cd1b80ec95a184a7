"""The days that a phrase means when it looks back: "yesterday", "last week", "in May"."""

from __future__ import annotations

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from hillock.english import dates
from hillock.english.dates import Period

_LEAD = re.compile(r"(?:(?P<since>since) |(?:on|in|during|over) )?(?P<rest>.*)")
_LATEST = re.compile(r"the (?:last|past) (?:(?P<count>\w+) )?(?P<unit>day|week|month|year)s?")
_PART_OF_DAY = re.compile(r" (?:morning|afternoon|evening)$|(?<=^last) night$")
_LEAP_YEARS = 8  # the longest wait for a 29 February


def past(text: str, today: date) -> Period | None:
    """None unless the whole text names a time. A day with no year is the latest such day."""
    lead = _LEAD.fullmatch(" ".join(text.lower().split()))
    try:
        found = _period(lead["rest"], today) if lead else None
    except (ValueError, OverflowError):  # before the year 1
        return None
    return (found[0], today) if found and lead and lead["since"] else found


def _period(text: str, today: date) -> Period | None:
    if (day := _PART_OF_DAY.sub("", text)) != text:
        text = {"this": "today", "last": "yesterday"}.get(day, day)
    if latest := _LATEST.fullmatch(text):
        count = latest["count"] or "1"
        number = max(1, dates.COUNTS.index(count)) if count in dates.COUNTS else int(count)
        length: dict[str, int] = {f"{latest['unit']}s": number}
        return today - relativedelta(None, None, **length), today
    if text in dates.WEEKDAYS:
        return (today - timedelta((today.weekday() - dates.WEEKDAYS.index(text)) % 7),) * 2
    if dates.RELATIVE.fullmatch(text):
        found = dates.period(meant := dates.resolve(text, today))
        return (found[0], found[0] + timedelta(6)) if found and "week" in meant else found
    text = text.removeprefix("the ")
    if not (text in dates.MONTHS or dates.CALENDAR.fullmatch(text) or dates.YEAR.fullmatch(text)):
        return None
    if dates.YEAR.search(text) or not re.search("[a-z]", text):
        return dates.period(text)
    years = (dates.period(f"{text} {today.year - back}") for back in range(_LEAP_YEARS + 1))
    return next((found for found in years if found and found[0] <= today), None)
