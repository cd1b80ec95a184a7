"""Read an iCalendar file as plans and tasks, and write an agenda as one.

A plan is stored as these lines, from which `schedule` takes its days back:

    Standup
    2026-06-16 09:00 to 2026-12-22 America/New_York
    Repeats: FREQ=WEEKLY;BYDAY=TU
    Except: 2026-06-23, 2026-08-04
    Location: Room 4

The second line of a task opens with "To do". A time is local unless the plan repeats in another
zone, whose clocks may change on other days than ours.
"""

from __future__ import annotations

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from icalendar import Calendar, Component, Event

from hillock.documents.characters import clean, pieces
from hillock.documents.document import Block, Document
from hillock.documents.files import decode
from hillock.documents.sectioning import USUAL_CHARS
from hillock.errors import InputError
from hillock.results import Entry

_DAY = r"\d{4}-\d\d-\d\d"
_SCHEDULE = re.compile(
    rf".*\n(?P<task>To do(?: by )?)?(?P<days>(?P<first>{_DAY})(?: (?P<time>\d\d:\d\d))?"
    rf"(?: to(?: (?P<last>{_DAY}))?(?: \d\d:\d\d)?)?(?: (?P<zone>[A-Z][\w/+-]+))?)?"
    r"(?:\nRepeats: (?P<rule>[A-Z\d=;,+-]+)(?:\nExcept: (?P<off>.+))?)?$",
    re.MULTILINE,
)
_WITHIN_A_DAY = re.compile(r"HOURLY|MINUTELY|SECONDLY|BY(?:HOUR|MINUTE|SECOND)=\d+,|INTERVAL=[0-]")
_TRIAL_YEAR = 9972  # a rule that never falls is tried from here to the last year, not for 8,000
_MAX_LINE_CHARS = 300


class Schedule(NamedTuple):
    kind: str
    first_day: str | None = None
    last_day: str | None = None
    time: str | None = None
    repeats: str | None = None
    day_start: int | None = None  # the line that gives them
    day_end: int | None = None


def schedule(text: str) -> Schedule:
    """What a stored plan says of its days. It has none once a forget has blacked them out."""
    found = _SCHEDULE.match(text)
    if not found or not found["first"]:
        return Schedule("task" if found and found["task"] else "plan")
    kind, span = "task" if found["task"] else "plan", found.span("days")
    if not found["rule"]:
        last = found["last"] or found["first"]
        return Schedule(kind, found["first"], last, found["time"], None, *span)
    zone, clock = found["zone"], time.fromisoformat(found["time"] or "00:00")

    def local(day: str) -> str:
        at = datetime.combine(date.fromisoformat(day), clock, ZoneInfo(zone) if zone else None)
        return (at.astimezone() if zone else at).date().isoformat()

    def line(name: str, day: str) -> str:
        return f"{name}{f';TZID={zone}' if zone else ''}:{day.replace('-', '')}T{clock:%H%M%S}"

    off = [line("EXDATE", day) for day in re.findall(_DAY, found["off"] or "")]
    rule = "\n".join([line("DTSTART", found["first"]), f"RRULE:{found['rule']}", *off])
    last = found["last"] and local(found["last"])
    return Schedule(kind, local(found["first"]), last, found["time"], rule, *span)


def read(data: bytes, path: Path) -> Document:
    try:
        calendars = Calendar.from_ical(decode(data, path).strip().encode(), multiple=True)
    except (ValueError, TypeError, LookupError, OSError) as error:
        raise InputError(f"{path} is no calendar that can be read ({error!s:.200}).") from error
    if not calendars:
        raise InputError(f"{path} holds no whole calendar. Export it again.")
    items = [one for each in calendars for one in each.walk() if one.name in ("VEVENT", "VTODO")]
    moved = defaultdict(list)  # by series, the occurrences that have an item of their own
    for item in items:
        if "RECURRENCE-ID" in item:
            moved[str(item.get("UID"))].append(item["RECURRENCE-ID"])
    blocks: list[Block] = []
    over, warnings = Counter[str](), []
    for item in items:
        summary = _line(item, "SUMMARY") or "(no title)"
        status = "completed" if "COMPLETED" in item else _line(item, "STATUS").lower()
        if status in ("cancelled", "completed"):
            over[status] += 1
            continue
        try:
            timings = list(_timings(item, moved[str(item.get("UID"))]))
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            timings = ["No day"]
            warnings.append(f'The days of "{summary}" cannot be read, so it is not on the agenda.')
        place = f"\nLocation: {where}" if (where := _line(item, "LOCATION")) else ""
        for timing in timings:
            text = f"{summary}\n{timing}{place}"
            blocks.append(Block(text, "plan", sections=((0, len(blocks)),)))
        # An invitation's "I" is whoever sent it.
        sender = getattr(item.get("ORGANIZER"), "params", {}).get("CN", "Someone")
        speaker = clean(str(sender))[:_MAX_LINE_CHARS] * ("ORGANIZER" in item)
        for _, text in pieces(clean(str(item.get("DESCRIPTION", ""))), USUAL_CHARS):
            at = ((0, len(blocks)),)
            blocks.append(Block(text, headings=(summary,), speaker=speaker, sections=at))
    warnings += [f"Left out as {status}: {count:,} of its items." for status, count in over.items()]
    return Document("", tuple(blocks), None, tuple(warnings if items else ["It holds no events."]))


def written(entries: Iterable[Entry]) -> bytes:
    """Each occurrence as an event in local time. So is a task, since few calendars show to-dos."""
    calendar = Calendar(version="2.0", prodid="-//Hillock//Agenda//EN")
    for entry in entries:
        first = date.fromisoformat(entry.day or "")
        last = date.fromisoformat(entry.until) if entry.until and not entry.repeats else first
        # With the same id, a calendar that is given the agenda again does not show it twice.
        name = f"{entry.id} {entry.source} {entry.text} {entry.repeats and entry.day}"
        event = Event(uid=str(uuid.uuid5(uuid.NAMESPACE_URL, name)))
        event.add("dtstamp", datetime.now(UTC))
        event.add("summary", clean(entry.text))
        if entry.time:
            event.add("dtstart", datetime.combine(first, time.fromisoformat(entry.time)))
            if last > first:
                event.add("dtend", datetime.combine(last, time(23, 59)))
        else:
            event.add("dtstart", first)
            event.add("duration", last - first + timedelta(1))
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _line(item: Component, name: str) -> str:
    return clean(str(item.get(name, "")))[:_MAX_LINE_CHARS]


def _timings(item: Any, moved: list[Any]) -> Iterator[str]:
    """The lines that say when an item falls, once for itself and once for each further date."""
    is_task = item.name == "VTODO"
    lead = "To do by " * is_task
    if is_task and "DUE" not in item and "DURATION" not in item:
        yield "To do"
        return
    start = item.end if is_task else item.start
    length = timedelta() if is_task else item.end - start
    off = [*item.exdates, *(one.dt for one in moved if "RECURRENCE-ID" not in item)]
    if "RRULE" in item and "RECURRENCE-ID" not in item:
        yield lead + _series(start, item["RRULE"], off)
    elif start not in off:
        yield lead + _span(start, length)
    for further, _ in item.rdates:
        if further != start and further not in off:
            yield lead + _span(further, length)


def _span(start: date, length: timedelta) -> str:
    if not isinstance(start, datetime):  # it ends before the day that is given as its end
        return f"{start} to {start + length - timedelta(1)}" if length.days > 1 else str(start)
    first, last = (at.astimezone() if at.tzinfo else at for at in (start, start + length))
    if last.time() == time():  # nothing of it falls on that day
        last -= timedelta(minutes=1)
    end = f"{last:%F %H:%M}" if last.date() > first.date() else f"{last:%H:%M}"
    return f"{first:%F %H:%M}" + f" to {end}" * (last > first)


def _series(start: date, recurrence: Any, off: list[date]) -> str:
    zone = ""
    if isinstance(start, datetime) and start.tzinfo:
        own = start.tzinfo
        year = (start + timedelta(weeks=week) for week in range(53))
        if any(at.utcoffset() != at.astimezone().utcoffset() for at in year):
            zone = "UTC" if own is UTC else getattr(own, "key", "")
        # A zone that has no name is one that the file itself defines.
        start = start if zone else start.astimezone()

    def day(at: date) -> date:
        """Where the series is kept, the day of its last occurrence up to a moment."""
        if not isinstance(at, datetime):
            return at
        if not isinstance(start, datetime):
            return at.date()
        at = at.astimezone(start.tzinfo if zone else None) if at.tzinfo and start.tzinfo else at
        return at.date() - timedelta(at.time() < start.time())

    parts = recurrence.copy()
    until = "".join(f" to {day(end)}" for end in parts.pop("UNTIL", [])[:1])
    rule = parts.to_ical().decode().upper()
    trial = datetime(_TRIAL_YEAR, start.month, start.day)
    if _WITHIN_A_DAY.search(rule) or not any(rrulestr(rule, dtstart=trial)):
        raise ValueError(rule)
    rule = re.sub(r";BY(?:HOUR|MINUTE|SECOND)=\d+", "", rule)
    first = f"{start:%F %H:%M}" if isinstance(start, datetime) else str(start)
    excepted = f"\nExcept: {', '.join(sorted({str(day(at)) for at in off}))}" * bool(off)
    return f"{first}{until} {zone}".rstrip() + f"\nRepeats: {rule}{excepted}"
