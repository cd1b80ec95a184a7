"""What is coming up, and what is still to do."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import dropwhile, islice, takewhile
from sqlite3 import Connection
from typing import cast

from hillock.english.text import share_words
from hillock.results import Citation, Entry, EntryKind
from hillock.store import entries, notes, sections
from hillock.store.layout import Layout, marked
from hillock.store.sections import NotePart, Section

DAYS_AHEAD = 14

_MAX_OCCURRENCES = 1_000  # of one plan

Listed = tuple[Entry, Citation]


def between(
    c: Connection, first: date, last: date, source_ids: Collection[int] | None = None
) -> list[Listed]:
    """Plans, and open tasks that are due, in order. One that recurs comes on each of its days."""
    keys = {
        key
        for kind in ("plan", "task")
        for key in entries.keys(c, kind, source_ids, first.isoformat(), last.isoformat())
    }
    found = [
        (replace(entry, day=day.isoformat(), time=clock), cited)
        for part, entry, cited in _standing(c, keys, ("plan", "task"))
        for day, clock in occurrences(part, first, last)
    ]
    return sorted(found, key=lambda one: (one[0].day, one[0].time or "", one[0].id))


def tasks(
    c: Connection, source_ids: Collection[int] | None = None, *, closed: bool = False
) -> list[Listed]:
    keys = entries.keys(c, "task", source_ids)
    return [(entry, cited) for _, entry, cited in _standing(c, keys, ("task",), closed)]


def occurrences(part: NotePart, first: date, last: date) -> list[tuple[date, str | None]]:
    """Each day and time from `first` to `last` at which a part falls. One that lasts has one."""
    if part.first_day is None:
        return []
    start, end = (
        date.fromisoformat(part.first_day),
        date.fromisoformat(part.last_day or "9999-12-31"),
    )
    if not part.repeats:
        return [(max(start, first), part.time)] if start <= last and first <= end else []
    from dateutil.rrule import rrulestr

    rule = rrulestr(part.repeats, dtstart=datetime.combine(start, time()), forceset=True)
    # A calendar's series may keep the time of another zone.
    moments = (
        (at.astimezone().date(), f"{at.astimezone():%H:%M}")
        if at.tzinfo
        else (at.date(), part.time)
        for at in rule
    )
    coming = dropwhile(lambda one: one[0] < first, moments)
    return list(islice(takewhile(lambda one: one[0] <= min(last, end), coming), _MAX_OCCURRENCES))


def is_off(layout: Layout, part: NotePart) -> bool:
    """A task is closed, and a plan moved or cancelled, once words that it needs are replaced."""
    gone = [
        change
        for change in layout.changed
        if change.verdict == "replaced" and change.start < part.end and part.start < change.end
    ]
    if part.kind == "task" or part.day_start is None:
        return bool(gone)
    return any(
        (change.start < (part.day_end or 0) and part.day_start < change.end)
        or change.start <= part.start
        for change in gone
    )


def understood(c: Connection, told: Iterable[Section]) -> tuple[tuple[Entry, ...], list[str]]:
    """A new note's tasks and the parts that have a day; and the days that could not be told."""
    found, doubts = [], []
    for section in told:
        layout = Layout(section.passages)
        for part in layout.parts:
            if part.kind == "task" or part.first_day or part.last_day:
                entry = _entry(c, section, layout, part)
                first = occurrences(part, date.min, date.max)[:1] if part.repeats else []
                found.append(replace(entry, day=first[0][0].isoformat()) if first else entry)
            elif part.day_start is not None and part.kind != "state":
                phrase = layout.text[part.day_start : part.day_end]
                doubts.append(f'I cannot tell which day "{phrase}" is. /edit mends it.')
    return tuple(found), doubts


def fortnight(today: date) -> tuple[date, date]:
    return today, today + min(timedelta(DAYS_AHEAD), date.max - today)


def _standing(
    c: Connection, keys: Iterable[int], kinds: tuple[str, ...], off: bool = False
) -> Iterator[tuple[NotePart, Entry, Citation]]:
    for section in sorted(sections.load(c, keys), key=lambda one: one.age):
        layout = Layout(section.passages)
        for part in (
            one for one in layout.parts if one.kind in kinds and is_off(layout, one) == off
        ):
            passages = [passage for passage, _, _ in layout.within(part.start, part.end)]
            yield (
                part,
                _entry(c, section, layout, part),
                section.citation(Layout(passages).text, passages[0]),
            )


def _entry(c: Connection, section: Section, layout: Layout, part: NotePart) -> Entry:
    gone = (
        (max(a - part.start, 0), b - part.start)
        for a, b in layout.replaced
        if a < part.end and part.start < b
    )
    text = marked(layout.text[part.start : part.end], () if part.kind == "task" else gone)
    text = text.strip(" ,;.")
    if section.passages[0].kind == "plan":
        text = text.partition("\n")[0]
    elif (
        part.kind == "plan"
        and (moved := entries.moved_plan(c, part.id))
        and not share_words(moved, text)
    ):
        text = f"{moved}: {text}"  # "moved to Friday" does not say what was
    note = next(iter(notes.holding(c, [section.passages[0].id])), None) if section.is_note else None
    until = part.last_day if part.last_day != part.first_day else None
    return Entry(
        part.id,
        cast(EntryKind, part.kind),
        text,
        section.source,
        note.id if note else None,
        part.first_day,
        until,
        part.time,
        part.repeats,
    )
