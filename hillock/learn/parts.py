"""Find the parts of what is written, and their days. The note reader points, and code counts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate, groupby

from hillock.english import dates, periods
from hillock.english.dates import Period
from hillock.english.periods import Lean
from hillock.english.text import terms, words
from hillock.english.wording import is_past
from hillock.models import tagging
from hillock.models.tagging import Span, Tagged
from hillock.store.sections import NotePart

_READ_CHARS = 500  # at once
_ANOTHER_DAY = re.compile(
    r"\d| [A-Z]|(?i:last|ago|back|when|other|day|week|month|year|spring|summer|autumn|winter)"
)
_BETWEEN_DAYS = re.compile(r"(?i)\b(?:from|to|until|instead of|rather than)\b")
_LATELY = timedelta(75)  # "from March", said up to this long after, means the March that has been


def of_sentences(sentences: Sequence[str], told: date) -> list[list[NotePart]]:
    """For each sentence of a note or a paragraph, the parts that start in it."""
    starts = list(accumulate((len(one) + 1 for one in sentences), initial=0))
    text, found = " ".join(sentences), [list[NotePart]() for _ in sentences]
    for _, run in groupby(range(len(sentences)), lambda at: starts[at] // _READ_CHARS):
        numbers = list(run)
        first = starts[numbers[0]]
        chunk = text[first : starts[numbers[-1] + 1] - 1]
        for tagged, day in _under_dateline(chunk, _with_ends(chunk, tagging.parts(chunk)), told):
            for part in _cut(dated(chunk, tagged, day).moved(first), starts):
                at = max(number for number in numbers if starts[number] <= part.start)
                found[at].append(part.moved(-starts[at]))
    return found


def _with_ends(text: str, found: list[Tagged]) -> list[Tagged]:
    """A state that is little but a day, as ", valid until May" is, dates the one before it."""
    joined: list[Tagged] = []
    for one in found:
        timed = [text[a:b] for spans in one.times.values() for a, b in spans]
        end = max((b for spans in one.times.values() for _, b in spans), default=one.end)
        rest = set(terms(text[one.start : end])) - set(terms(" ".join(timed)))
        last = joined[-1] if joined else one
        if last.kind == one.kind == "state" and timed and not last.times and len(rest) < 3:
            joined[-1] = last._replace(end=one.end, times=one.times)
        else:
            joined.append(one)
    return joined


def _under_dateline(text: str, found: list[Tagged], told: date) -> Iterator[tuple[Tagged, date]]:
    """Each part with the day that it counts from. "8 April - swim" dates all that follows it."""
    if not (line := dates.DATELINE.match(text)):
        yield from ((one, told) for one in found)
        return
    days = periods.days(line["day"], told)
    written = min(days[0], told) if days else told
    found = [one for one in found if one.end > line.end()] or [Tagged("plan", 0, len(text), {})]
    for one in [found[0]._replace(start=0), *found[1:]]:
        times = {role: [s for s in own if s[0] >= line.end()] for role, own in one.times.items()}
        if any(times.values()) or one.kind == "state":
            yield one._replace(times=times), written
        else:
            yield one._replace(times={"day": [line.span("day")]}), told


def of_task(sentence: str, span: Span, told: date) -> NotePart:
    """A task that a file marks as open, with its day if it names one."""
    found = (
        tagging.parts(sentence[slice(*span)])
        if re.search(r"\d|day|week|month|orrow", sentence)
        else []
    )
    times = {"day": [one for tagged in found for spans in tagged.times.values() for one in spans]}
    return dated(sentence[slice(*span)], Tagged("task", 0, span[1] - span[0], times), told).moved(
        span[0]
    )


def dated(text: str, tagged: Tagged, told: date) -> NotePart:
    opening = words(text[tagged.start : tagged.end])[:1]
    if tagged.kind == "task" and any(w.endswith("ed") and is_past(w) for w in opening):
        tagged = tagged._replace(kind="event")  # "booked the van" is done
    if tagged.kind == "event" and _lasts_on(text, tagged, told):
        tagged = tagged._replace(kind="state")
    if tagged.kind == "event" and _is_yet_to_come(text, tagged, told):
        tagged = tagged._replace(kind="plan")
    if tagged.kind == "plan" and not any(tagged.times.values()):
        at = periods.closing(text[tagged.start : tagged.end])  # the reader pointed at no day
        tagged = tagged._replace(
            times={"day": [] if at is None else [(tagged.start + at, tagged.end)]}
        )
    if tagged.kind in ("plan", "event") and _is_a_price(text, tagged, told):
        tagged = tagged._replace(kind="event", times={})
    said = {
        role: " ".join(text[a:b] for a, b in spans) for role, spans in tagged.times.items() if spans
    }
    spans = sorted(span for spans in tagged.times.values() for span in spans)
    part = NotePart(0, tagged.start, tagged.end, "plan" if tagged.kind == "yearly" else tagged.kind)
    if spans:
        part = part._replace(day_start=spans[0][0], day_end=spans[-1][1])
    if tagged.kind == "state":
        is_over = any(map(is_past, words(text[tagged.start : tagged.end])))
        start = _start(said["from"], told, is_over) if "from" in said else None
        end = periods.when(said.get("until", ""), told, 1).days
        if end and is_over and end[0] - told > 2 * _LATELY:
            end = periods.when(said["until"], told, -1).days
        return _on(part, start and start[0], end and end[1])
    lean: Lean = -1 if tagged.kind == "event" else 1
    found = periods.when(said.get("day") or said.get("from") or said.get("until", ""), told, lean)
    end = periods.when(said["until"], told, lean).days if "until" in said else None
    days = found.days
    if end and "from" in said and not found.repeats:
        days = periods.days(f"{said['from']} {said['until']}", told, lean) or days
    if not days and _is_within_the_day(" ".join(said.values()), tagged.kind, found.time):
        days = told, told
    repeats = (
        "FREQ=YEARLY" if tagged.kind == "yearly" and days and days[0] == days[1] else found.repeats
    )
    if tagged.kind == "plan" and days and days[1] < told and not repeats:
        part = part._replace(kind="event")  # nobody plans for a day that has gone
    last = (end and end[1]) if repeats else (days and days[1])
    return _on(part._replace(time=found.time, repeats=repeats), days and days[0], last)


def moved_from(new: NotePart, text: str, old: NotePart, told: date) -> NotePart | None:
    """A part of a text as the plan that an old one has become. None if it gives no new time."""
    phrase = text[new.day_start : new.day_end]
    if other := _other_day(text[: new.day_start], phrase, old, told):
        found = periods.when(other, told, 1)
        new = _on(new._replace(time=found.time), *found.days or (None, None))
        return _keeping(new, other, old, told)
    is_timed = new.kind != "event" and periods.is_time(phrase)
    return _keeping(new, phrase, old, told) if is_timed else None


def _other_day(before: str, phrase: str, old: NotePart, told: date) -> str | None:
    """ "From the 7th to the 15th" is no span of days for a plan that was on the 7th."""
    sides = [one.strip() for one in _BETWEEN_DAYS.split(phrase) if one.strip()]
    sides = [f"{one}th" if one.isdigit() else one for one in sides]
    if len(sides) != 2 or not all(map(periods.is_time, sides)):
        return None
    days = (periods.when(one, told, 1) for one in sides)
    was = [str(one.days[0]) == old.first_day if one.days else one.time == old.time for one in days]
    if was[0] and "from" in words(before)[-1:] + words(phrase)[:1]:
        return sides[1]
    return sides[0] if was == [False, True] and " to " not in phrase else None


def _keeping(new: NotePart, phrase: str, old: NotePart, told: date) -> NotePart:
    """A plan that moves another keeps what it does not change, and "Wednesday" is of that week."""
    new = new._replace(kind="plan", time=new.time or old.time)
    if old.first_day and old.first_day >= told.isoformat() and not (old.repeats or new.repeats):
        was = date.fromisoformat(old.first_day)
        if periods.is_bare_weekday(phrase) and (
            days := periods.when(phrase, max(was - timedelta(3), told), 1).days
        ):
            return _on(new, *days)
    if not new.first_day or not periods.when(phrase, told, 1).days:
        return new._replace(first_day=old.first_day, last_day=old.last_day, repeats=old.repeats)
    if old.repeats and not new.repeats and periods.is_bare_weekday(phrase):
        return new._replace(
            repeats=periods.when(f"every {phrase}", told, 1).repeats, last_day=old.last_day
        )
    return (
        new._replace(repeats=new.repeats or old.repeats, last_day=None)
        if old.repeats == "FREQ=YEARLY"
        else new
    )


def _is_yet_to_come(text: str, tagged: Tagged, told: date) -> bool:
    """With no past tense, "MOT on 23 June" means next week sooner than eleven months ago."""
    phrase = " ".join(text[a:b] for a, b in tagged.times.get("day", ()))
    back, ahead = (periods.when(phrase, told, lean).days for lean in (-1, 1))
    is_nearer = back and ahead and timedelta(0) < ahead[0] - told < _LATELY < told - back[1]
    others = set(words(text[tagged.start : tagged.end])) - set(words(phrase))  # "Sat" is a day
    return bool(is_nearer) and not any(map(is_past, others))


def _is_a_price(text: str, tagged: Tagged, told: date) -> bool:
    """ "Lidl 31.10" is a day only when that day is near."""
    phrase = " ".join(text[a:b] for spans in tagged.times.values() for a, b in spans)
    lean: Lean = -1 if tagged.kind == "event" else 1
    days = re.fullmatch(r"\d\d?\.\d\d", phrase) and periods.days(phrase, told, lean)
    return bool(days and abs(days[0] - told) > _LATELY)


def _lasts_on(text: str, tagged: Tagged, told: date) -> bool:
    """ "Got 20% off until 31 October" tells of what holds, and not of when it happened."""
    if {role for role, spans in tagged.times.items() if spans} != {"until"}:
        return False
    phrase = " ".join(text[a:b] for a, b in tagged.times["until"])
    back, ahead = (periods.when(phrase, told, lean).days for lean in (-1, 1))
    return bool(back and ahead and timedelta(0) < ahead[1] - told < told - back[1])


def _is_within_the_day(phrase: str, kind: str, time: str | None) -> bool:
    """Whether a phrase that names no day leaves the day of telling: "over lunch", "at 6"."""
    if time:
        return not re.search(r"[a-z]{3}|[/\d]", periods.without_clock(phrase))
    return kind == "event" and not _ANOTHER_DAY.search(phrase)


def _start(phrase: str, told: date, is_over: bool) -> Period | None:
    back, ahead = (periods.when(phrase, told, lean).days for lean in (-1, 1))
    is_soon = back and ahead and ahead[0] - told < _LATELY < told - back[0]
    if (is_over and not is_soon) or phrase.lower().startswith("since"):
        return back
    is_weekday = periods.is_bare_weekday(re.sub(r"(?i)^from ", "", phrase))
    return (
        back
        if back
        and not is_weekday
        and told - back[0] < _LATELY
        and ahead
        and ahead[0] - told > _LATELY
        else ahead
    )


def _on(part: NotePart, first: date | None, last: date | None) -> NotePart:
    start, end = (day.isoformat() if day else None for day in (first, last))
    return part._replace(first_day=start, last_day=end)


def _cut(part: NotePart, starts: list[int]) -> Iterator[NotePart]:
    """Tasks that are typed one a line are one each."""
    ends = [start - 1 for start in starts if part.start < start < part.end and part.kind == "task"]
    for start, end in zip([part.start, *(end + 1 for end in ends)], [*ends, part.end], strict=True):
        is_dated = not ends or start <= (part.day_start or 0) < end
        yield part._replace(start=start, end=end) if is_dated else NotePart(0, start, end, "task")
