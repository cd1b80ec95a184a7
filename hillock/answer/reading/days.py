"""Show a thread as it stands on the day that a question is about, and give a value its day."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from hillock.answer.calculating import agenda
from hillock.answer.gather import Gathered
from hillock.answer.inquiry import Inquiry
from hillock.english import dates, periods
from hillock.english.text import terms, words
from hillock.store.sections import NotePart, Passage

_TO_PRESENT = {"was": "is", "were": "are"}  # on that day it held, and was no earlier value


class Viewpoint:
    """The day on which a thread is looked at, and the question without the words that say so."""

    def __init__(self, inquiry: Inquiry, thread: Sequence[Gathered]) -> None:
        self._inquiry, self.question = inquiry, inquiry.text
        self.day, self.is_of_past = inquiry.as_of or inquiry.today, inquiry.is_of_past
        self._period = None
        self.coming: dict[int, Gathered] = {}  # the notes that were hidden as still to come
        period, phrase = inquiry.period, inquiry.time_words
        if period and not inquiry.as_of:
            # "My weight in March was 71" answers by its words, whenever it was told.
            is_quoted = any(
                set(terms(phrase)) <= set(terms(note.layout.text))
                for note in thread
                if not _is_dated(note)
            )
            if is_quoted and not dates.RELATIVE.search(phrase):
                self.is_of_past = True
            elif (
                any(_is_dated(note) or note.layout.changed for note in thread)
                or period[1] < inquiry.today
            ):
                rest = inquiry.text.replace(phrase, "").split()
                self.question = " ".join(_TO_PRESENT.get(word, word) for word in rest)
                self._period = period
                self.day = period[0] if period[0] > inquiry.today else min(period[1], inquiry.today)
        elif inquiry.asked.mood == "will" and not inquiry.as_of:
            self.day = date.max

    def shown(self, notes: Sequence[Gathered]) -> list[Gathered]:
        """Without the notes that were told after that day, and the parts that do not hold on it."""
        found = []
        for note in notes:
            hidden = [part for part in note.layout.parts if self._hides(note, part)]
            held_then = any(
                part.first_day and part.first_day <= self.day.isoformat()
                for part in note.layout.parts
            )
            if (
                note.section.is_note
                and note.section.added_at[:10] > self.day.isoformat()
                and not held_then
            ):
                continue
            if not hidden or len(hidden) < len(note.layout.parts):
                found.append(replace(note, hidden=tuple(part[1:3] for part in hidden)))
        return found

    def _hides(self, note: Gathered, part: NotePart) -> bool:
        day, asked = self.day.isoformat(), self._inquiry.asked
        if part.kind == "state" and part.first_day and part.first_day > day:
            self.coming[note.section.key] = note
            return True
        if part.kind == "state" and self._has_ended(note, part):
            return not (
                self.is_of_past or (asked.past and not self._period) or asked.kind == "date"
            )
        if (
            part.kind in ("plan", "event")
            and self._period
            and part.day_start is not None
            and part.first_day
        ):
            return not agenda.occurrences(part, *self._period)
        return False

    def _has_ended(self, note: Gathered, part: NotePart) -> bool:
        """In "the permit runs to May, its number is V22", the number ends with the permit."""
        day = (self._inquiry.today if self.day == date.max else self.day).isoformat()
        ended = [one for one in note.layout.parts if (one.last_day or "~") < day]

        def share(one: NotePart) -> float:
            return self._inquiry.probe.coverage(note.layout.text[one.start : one.end])

        if part.first_day or part.last_day:
            return part in ended
        return any(one.kind == "state" and share(one) > share(part) for one in ended)


def with_its_day(note: Gathered, start: int, end: int, today: date) -> str:
    """A value as it was typed. "Tomorrow" and "Friday" are given with the day that they meant."""
    value, part = note.layout.text[start:end], note.layout.part_at(start, end)
    is_relative = bool(dates.RELATIVE.search(value))
    if not (
        part
        and part.first_day
        and part.last_day
        and not part.repeats
        and start < (part.day_end or 0)
        and (part.day_start or 0) < end
    ):
        told = date.fromisoformat(note.section.added_at[:10])
        return periods.resolved(value, told) if note.section.is_note and told != today else value
    day = periods.spell((date.fromisoformat(part.first_day), date.fromisoformat(part.last_day)))
    if part.first_day == part.last_day and " to " in value and periods.is_span(value, today):
        return " ".join(filter(None, (day, part.time)))  # it was moved from one day to the other
    if is_relative and note.section.added_at[:10] == today.isoformat() and note.section.is_note:
        return f"{value} ({day})"
    if is_relative:
        return dates.RELATIVE.sub(day, value, count=1)
    return f"{value} ({day})" if periods.is_bare_weekday(value) and len(words(value)) < 3 else value


def scheduled(passage: Passage, part: NotePart, today: date) -> str:
    """When a calendar's plan is: all of its line of days, or for a series the next of them."""
    if not part.repeats:
        return passage.text[part.day_start : part.day_end]
    for day, time in agenda.occurrences(part, today, date.max)[:1]:
        return " ".join(filter(None, ("next on", dates.spell(day), time)))
    return f"{passage.text[part.day_start : part.day_end]}, and over now"


def has_passed(part: NotePart | None, today: date) -> bool:
    return bool(
        part and part.kind == "plan" and part.last_day and part.last_day < today.isoformat()
    )


def _is_dated(note: Gathered) -> bool:
    return any(
        part.day_start is not None and (part.first_day or part.last_day)
        for part in note.layout.parts
    )
