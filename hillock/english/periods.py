"""The days that a phrase means when it is said: "yesterday", "next week", "7 Jan 6pm"."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from hillock.english import dates
from hillock.english.dates import MONTHS, WEEKDAYS, Period

Lean = Literal[-1, 1]  # which way "Friday" or "3 May" looks: back, or ahead

_WEEKDAY = r"(?P<weekday>mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|nes|ur)?(?:day)?"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})"
_STEP = r"(?P<step>last|past|previous|this|current|next|coming|upcoming)"
_UNIT = r"(?P<unit>day|week|wk|fortnight|month|quarter|year|yr)s?"
_COUNT = rf"(?P<count>\d{{1,4}}|an|{'|'.join(dates.COUNTS)}|(?:a )?couple|other)"
_YEAR = r"(?P<year>\d{4}|'\d\d)"
_NTH = r"(?P<nth>first|second|third|fourth|last|1st|2nd|3rd|4th)"
_IDLE = re.compile(
    r"\b(?:on|at|the|of|during|over|for|back|around|about|as|starting|due|within|earlier|later"
    r"|early|late|mid|just|so far|roughly|exactly|morning|afternoon|evening|night|nite|lunchtime"
    r"|eve|middle|am|pm)\b|(?<=yesterday)'?s?|[,()@~]|(?<=[a-z])[.-]|-(?=[a-z])|[.:-] *$"
)
_UNTIL = r"until|'?till?|through|thru"
_BOUND = re.compile(rf"^(?:up )?(?:by|before|from|since|to|{_UNTIL}) ")
_CLOCK = re.compile(
    r"(?<![\d/.-])(?:(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d))?"
    r"(?: ?(?:-|–|to) ?(?P<until>\d\d?)(?:[:.]\d\d)?)? ?(?P<half>[ap])\.?m\b\.?"
    r"|(?P<h24>[0-2]?\d)[:h](?P<m24>[0-5]\d)\b(?: ?(?:-|–|to) ?\d\d?:\d\d)?"
    r"|(?:\bat |@ ?)(?P<bare>[0-2]?\d)(?:[.:](?P<past>[0-5]\d))?\b(?: ?o'?clock)?"
    r"(?![/.:-]?\d| ?[ap]\.?m)"
    r"|(?<=[a-z,] )(?P<dotted>[0-2]?\d)\.(?P<dots>[0-5]\d)$|\b(?P<noon>noon|midday)\b"
    r"|(?<=, )(?P<bell>0\d|1[0-8])(?P<bells>[0-5][05])$)"
)
_DATED = re.compile(rf"(?i)\d|\b(?!may\b){_MONTH}\b")
_HOUR = rf"(?P<hour>[01]?\d|{'|'.join(dates.COUNTS[1:])})"
_SPOKEN = re.compile(
    rf"\b(?:(?:at )?(?P<part>half|quarter)(?: (?P<way>past|to))?|at(?= [a-z])) {_HOUR}\b"
)
_NAMED = {"today": 0, "now": 0, "this": 0, "tonight": 0, "last": -1, "yesterday": -1, "yday": -1}
_NAMED |= dict.fromkeys(("tomorrow", "tmrw", "tmr", "tomoz"), 1)
_NAMED |= {"day before yesterday": -2, "day after tomorrow": 2}
_DAYS = {"day": 1, "week": 7, "wk": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "yr": 12}
_ADVERBS = {"daily": "day", "weekly": "week", "fortnightly": "fortnight", "monthly": "month"}
_ADVERBS |= {"quarterly": "quarter", "yearly": "year", "annually": "year"}
_CODES = [day[:2].upper() for day in WEEKDAYS]
_NEAR = timedelta(45)  # of the two readings of "3/4", one is meant if it alone is this near
_SOME_DAY = date(2000, 6, 15)
_LONGEST = 10  # words that name some days
_EARLIEST_HOUR = 8  # "at 6" is in the evening


class When(NamedTuple):
    days: Period | None = None
    time: str | None = None  # HH:MM
    repeats: str | None = None  # an iCalendar rule, which starts on the first of `days`


def when(phrase: str, today: date, lean: Lean) -> When:
    """All that a phrase says of a day, a time of day, and coming round again."""
    text, time = _SPOKEN.sub(_in_digits, " ".join(phrase.lower().split()).strip(",. ")), None
    text = text.partition(", not ")[0]
    if clock := _CLOCK.search(text):
        text, time = f"{text[: clock.start()]} {text[clock.end() :]}", _time(clock, text)
    if repeats := _rule(text):
        start = re.search(r"\b(?:from|starting) (.+)", text)
        return When((start and days(start[1], today, 1)) or (today, today), time, repeats)
    return When(days(_BOUND.sub("", text), today, lean), time)


def days(phrase: str, today: date, lean: Lean = -1) -> Period | None:
    """None unless the whole phrase names some days, beyond doubt."""
    text = " ".join(_IDLE.sub(" ", phrase.lower().replace("’", "'")).split())
    with suppress(ValueError, OverflowError):  # no such day
        return _open_ended(text, today, lean) or _period(text, today, lean)
    return None


def is_time(phrase: str) -> bool:
    """Whether the whole of a phrase names a day, a time of day or a series, whatever today is."""
    return any(when(phrase, _SOME_DAY, 1))


def closing(text: str) -> int | None:
    """Where the words start with which a text ends in a day, as "MOT next tuesday" does."""
    starts = (word.start() for word in re.finditer(r"\S+", text))
    return next((at for at in starts if when(text[at:], _SOME_DAY, 1).days), None)


def widened(text: str, span: tuple[int, int] | None, today: date) -> tuple[int, int] | None:
    """The longest run of words around a span that names other days than the span alone does."""
    found = [word.span() for word in re.finditer(r"\S+", text)]
    runs = [(a, b) for at, (a, _) in enumerate(found) for _, b in found[at : at + _LONGEST]]
    own = span and days(text[slice(*span)], today, 1)
    around = (
        run
        for run in sorted(runs, key=lambda run: run[0] - run[1])
        if (run[0] <= span[0] and span[1] <= run[1] if span else _DATED.search(text[slice(*run)]))
    )
    run = next((run for run in around if days(text[slice(*run)], today, 1)), None)
    return run if run and days(text[slice(*run)], today, 1) != own else span


def is_span(phrase: str, today: date) -> bool:
    found = when(phrase, today, 1).days
    return bool(found and found[0] != found[1])


def is_bare_weekday(phrase: str) -> bool:
    return re.fullmatch(_WEEKDAY, without_clock(phrase).removeprefix("to ")) is not None


def without_clock(phrase: str) -> str:
    """What is left to name a day, in lower case."""
    text = _CLOCK.sub(" ", _SPOKEN.sub(_in_digits, phrase.lower()))
    return " ".join(_IDLE.sub(" ", text).split())


def spell(period: Period) -> str:
    """A day, a month or a year by its name, and any other period by its ends."""
    first, last = period
    if first == last:
        return dates.spell(first)
    if first == date.min or last == date.max:
        return f"up to {dates.spell(last)}" if first == date.min else f"from {dates.spell(first)}"
    if period == _whole("year", first):
        return str(first.year)
    if period == _whole("month", first):
        return dates.spell(first).partition(" ")[2]
    if period == _whole("week", first):
        return f"the week of {dates.spell(first)}"
    return f"{dates.spell(first)} to {dates.spell(last)}"


def during(period: Period | None) -> str:
    """Words that limit something to a period, to follow it: " in May 2026"."""
    if period is None:
        return ""
    spelt = spell(period)
    if spelt.startswith(("from", "up to")):
        return f" {spelt}"
    return f" {'on' if period[0] == period[1] else 'from' if ' to ' in spelt else 'in'} {spelt}"


def resolved(text: str, today: date) -> str:
    """Replace each relative date, such as "yesterday", with the date that it means."""

    def absolute(found: re.Match[str]) -> str:
        period = days(found[0], today)
        unit = re.search(r"(week|month|year)s? ago", found[0].lower())
        return spell(_whole(unit[1], period[0]) if unit else period) if period else found[0]

    return dates.RELATIVE.sub(absolute, text)


def _open_ended(text: str, today: date, lean: Lean) -> Period | None:
    if re.search(rf"\b{_MONTH}\b", text):
        text = re.sub(
            r"(?<![\d/.-])(\d\d?(?:st|nd|rd|th)?)[-–](\d\d?)(?![\d/.-])", r"\1 to \2", text
        )
    if ends := re.fullmatch(rf"(?:between |from )?(.+?) (?:and|to|{_UNTIL}|-|–) (.+)", text):
        return _span(ends[1], ends[2], today, lean)
    word, _, rest = text.partition(" ")
    if word == "rest" and (found := _period(rest if " " in rest else f"this {rest}", today, 1)):
        return today, found[1]
    if word not in ("since", "from", "after", "before", "until", "till", "by"):
        return None
    if not (found := _period(rest, today, -1 if word == "since" else lean)):
        return None
    if word in ("since", "from", "after"):
        start = found[1] + timedelta(1) if word == "after" else found[0]
        return start, date.max if lean > 0 else today
    return date.min, found[0] - timedelta(1) if word == "before" else found[1]


def _span(start: str, end: str, today: date, lean: Lean) -> Period | None:
    """In "7 to 13 May" and "May 7 to 13", the bare number takes its month from the other end."""
    if end.isdigit() and len(end) < 3:
        first = _period(start, today, lean)
        last = first and _period(f"{end}th", first[0], 1)
    else:
        last = _period(end, today, lean)
        first = last and _period(re.sub(r"^\d\d?$", r"\g<0>th", start), last[1], -1)
    if dates.RELATIVE.fullmatch(start) or start == "now":
        first = _period(start, today, lean)
    return (first[0], last[1]) if first and last and first[0] <= last[1] else None


def _period(text: str, today: date, lean: Lean) -> Period | None:
    if found := re.fullmatch(
        rf"(?:in )?{_COUNT} {_UNIT}(?: (?P<way>ago|time|from now|' time))?", text
    ):
        back = found["way"] == "ago" or (lean < 0 and not text.startswith("in "))
        return (_shifted(today, found["unit"], _number(found["count"]) * (-1 if back else 1)),) * 2
    text = re.sub(r"^(?:in|to) |^this (?=coming|past)", "", text)
    text = f"this {text}" if text in ("week", "month", "year") else text
    if text in _NAMED:
        return (today + timedelta(_NAMED[text]),) * 2
    if edge := re.fullmatch(r"(end|start|beginning) (.+)", text):
        whole = _period(edge[2], today, lean) or _period(f"this {edge[2]}", today, lean)
        return whole and (whole[edge[1] == "end"],) * 2
    if found := re.fullmatch(r"(?:week|w/c) (?:beginning |commencing )?(.*\d.*)", text):
        day = _period(found[1], today, lean)
        return day and (day[0], day[0] + timedelta(6))
    if found := re.fullmatch(rf"{_STEP}(?: (?:{_COUNT}|(?P<few>few)))? {_UNIT}", text):
        step = _step(found)
        if not (found["count"] or found["few"] or found["step"] in ("past", "coming")):
            return _whole(found["unit"], _shifted(today, found["unit"], step))
        count = 4 if found["few"] else _number(found["count"] or "1")
        return min(far := _shifted(today, found["unit"], step * count), today), max(far, today)
    if found := re.fullmatch(rf"(?:{_STEP} )?weekend", text):
        step = _step(found) if found["step"] else -(lean < 0 and today.weekday() < 5)
        sunday = _whole("week", today + timedelta(weeks=step))[1]
        return sunday - timedelta(1), sunday
    if found := re.fullmatch(
        rf"(?:{_STEP} (?P<in>week )?)?{_WEEKDAY}(?: (?P<of>last|this|next) week)?", text
    ):
        return (_weekday(found, today, lean),) * 2
    text = re.sub(rf"^(?:(?:this|next|last) )?{_WEEKDAY} ", "", text)
    return _calendar(re.sub(rf" {_WEEKDAY}$", "", text), today, lean)


def _weekday(found: re.Match[str], today: date, lean: Lean) -> date:
    ahead = [day[:3] for day in WEEKDAYS].index(found["weekday"]) - today.weekday()
    if found["of"] or found["in"]:
        return today + timedelta(
            ahead, weeks={"last": -1, "next": 1}.get(found["of"] or found["step"], 0)
        )
    if found["step"] and (step := _step(found)):
        return today + timedelta(step * (step * ahead % 7 or 7))
    return today + timedelta(lean * (lean * ahead % 7))


def _calendar(text: str, today: date, lean: Lean) -> Period | None:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "th", text)
    if re.fullmatch(r"[12]\d{3}", text):
        return _whole("year", date(int(text), 1, 1))
    if found := re.fullmatch(r"(\d\d?)th", text):
        months = (today + relativedelta(months=lean * step) for step in range(3))
        return _nearest(((one.year, one.month, int(found[1])) for one in months), today, lean)
    if found := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        return (date(*map(int, found.groups())),) * 2
    if found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d\d|\d{4}))?\.?", text):
        both = {(int(found[1]), int(found[2])), (int(found[2]), int(found[1]))}
        readings = list(filter(None, (_in_year(found[3], *pair, today, lean) for pair in both)))
        near = [one for one in readings if abs(one[0] - today) <= _NEAR]
        return next((some[0] for some in (readings, near) if len(some) == 1), None)
    day = r"(?P<{}>\d\d?)(?:th|\.)?"
    pattern = rf"(?:{_STEP} )?(?:{day.format('before')} ?)?{_MONTH}(?: ?{day.format('after')})?"
    if not (found := re.fullmatch(rf"{pattern}(?: {_YEAR}| (?P<of>last|this|next) year)?", text)):
        return None
    month = [name[:3] for name in MONTHS].index(found["month"][:3]) + 1
    year = found["year"] or (found["before"] and found["after"])
    if word := found["of"] or (found["step"] == "this" and "this"):
        year = str(today.year + {"last": -1, "this": 0, "next": 1}[word])
    if found["step"] and (step := _step(found)):
        today, lean = today + relativedelta(months=step), -1 if step < 0 else 1
    if number := found["before"] or found["after"]:
        return _in_year(year, month, int(number), today, lean)
    first = _in_year(year, month, 1, today.replace(day=1), lean)
    return first and _whole("month", first[0])


def _in_year(year: str | None, month: int, day: int, today: date, lean: Lean) -> Period | None:
    if not year:  # a 29 February may be eight years off
        return _nearest(((today.year + lean * n, month, day) for n in range(9)), today, lean)
    with suppress(ValueError):
        return (date(int(year) if len(year) == 4 else 2000 + int(year[-2:]), month, day),) * 2
    return None


def _nearest(tries: Iterable[tuple[int, int, int]], today: date, lean: Lean) -> Period | None:
    for parts in tries:
        with suppress(ValueError):
            if lean * ((day := date(*parts)) - today).days >= 0:
                return day, day
    return None


def _rule(text: str) -> str | None:
    for adverb, unit in _ADVERBS.items():
        text = re.sub(rf"\b{adverb}\b", f"every {unit}", text)
    if not re.search(
        r"\b(?:every|each)\b|days\b(?<!\bdays)|\bweekends\b|(?:day|\d\w\w) of the month", text
    ):
        return None
    text = re.sub(r"\b(?:from|starting) .+", "", text)
    if "month" not in text:
        text = re.sub(r"\bevery (?:second|2nd) ", "every other ", text)
    named = [found["weekday"][:2].upper() for found in re.finditer(rf"\b{_WEEKDAY}s?\b", text)]
    named = named or _CODES[:5] * ("weekday" in text) or _CODES[5:] * ("weekend" in text)
    span = re.search(rf"(?:every|each) (?:{_COUNT} )?(?:{_UNIT}\b)?", text)
    count = _number(span["count"]) if span and span["count"] else 1
    unit = span["unit"] if span and span["unit"] else "month" if "month" in text else "week"
    if unit in _MONTHS:
        rule = f"FREQ=MONTHLY;INTERVAL={count * _MONTHS[unit]}"
        if named and (nth := re.search(_NTH, text)):
            place = (
                ["la", "fi", "se", "th", "fo"].index(nth[0][:2])
                if nth[0].isalpha()
                else int(nth[0][0])
            )
            return f"{rule};BYDAY={place or -1}{named[0]}"
        day = re.search(r"(\d\d?)(?:st|nd|rd|th)", text)
        return f"{rule};BYMONTHDAY={day[1]}" if day and 0 < int(day[1]) < 32 else None
    if unit == "day" or (not named and re.search("morning|evening|night", text)):
        return f"FREQ=DAILY;INTERVAL={count}"
    # Every other week is no rule without a first day, so that must be the day of telling.
    return (
        f"FREQ=WEEKLY;INTERVAL={count * _DAYS[unit] // 7};BYDAY={','.join(named)}"
        if named
        else None
    )


def _in_digits(spoken: re.Match[str]) -> str:
    """ "Half ten" is half past."""
    hour = _number(spoken["hour"])
    if spoken["way"] == "to":
        return f"at {hour - 1 or 12}.45"
    return f"at {hour}" + {"half": ".30", "quarter": ".15"}.get(spoken["part"], "")


def _time(clock: re.Match[str], text: str) -> str | None:
    hour = int(
        clock["hour"] or clock["h24"] or clock["bare"] or clock["dotted"] or clock["bell"] or 12
    )
    minute = (
        clock["minute"] or clock["m24"] or clock["past"] or clock["dots"] or clock["bells"] or "00"
    )
    if clock["half"]:
        crosses_noon = clock["until"] and hour % 12 > int(clock["until"]) % 12  # "11-1pm"
        hour = hour % 12 + 12 * (clock["half"] == "p" and not crosses_noon)
    elif hour < 12 and not re.search(rf"morning|\b0{hour}", text):
        hour += 12 * bool(hour < _EARLIEST_HOUR or re.search("evening|night", text))
    return f"{hour:02}:{minute}" if hour < 24 else None


def _number(count: str) -> int:
    if count.endswith(("couple", "other")):
        return 2
    if count.isdigit():
        return max(int(count), 1)
    return 1 if count == "an" else max(dates.COUNTS.index(count), 1)


def _step(found: re.Match[str]) -> int:
    if found["step"] in ("last", "past", "previous"):
        return -1
    return int(found["step"] not in ("this", "current"))


def _shifted(day: date, unit: str, count: int) -> date:
    return day + relativedelta(days=count * _DAYS.get(unit, 0), months=count * _MONTHS.get(unit, 0))


def _whole(unit: str, day: date) -> Period:
    """The calendar week, month or year that a day is in."""
    if unit in _DAYS:
        first = day - timedelta(day.weekday() * (unit != "day"))
        return first, first + timedelta(_DAYS[unit] - 1)
    first = day.replace(month=(day.month - 1) // _MONTHS[unit] * _MONTHS[unit] + 1, day=1)
    return first, first + relativedelta(months=_MONTHS[unit], days=-1)
