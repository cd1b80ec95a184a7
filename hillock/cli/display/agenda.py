"""Plans, tasks, and the days that a note was taken to name."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from pathlib import PurePath

from hillock.cli.display.excerpts import shortened
from hillock.cli.screen import Part, Screen
from hillock.english import dates
from hillock.results import Entry

_LABELS = {"event": "Happened", "plan": "Planned", "task": "To do", "state": "Holds"}
_EVERY = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_AT_A_GLANCE, _GLANCED_CHARS = 3, 40  # entries of a day, and the length of each


def day(stored: str | None) -> str:
    found = date.fromisoformat(stored or "")
    return f"{dates.WEEKDAYS[found.weekday()][:3].title()} {dates.spell(found)}"


def understood(entry: Entry, *, alone: bool) -> list[Part]:
    """One line of the reply to a note, so that a misread day can be seen."""
    said = (
        [f"from {day(entry.day)}" if entry.kind == "state" else day(entry.day)] if entry.day else []
    )
    said += filter(None, [entry.time, entry.until and f"until {day(entry.until)}"])
    if entry.repeats:
        rule = dict(pair.partition("=")[::2] for pair in entry.repeats.split(";"))
        count, unit = rule.get("INTERVAL", "1"), _EVERY[rule["FREQ"]]
        said.append(f"and every {unit}" if count == "1" else f"and every {count} {unit}s")
    label, when = (f"{_LABELS[entry.kind]}: ", "green"), " ".join(said)
    if entry.kind == "task":
        return [label, entry.text, (f" (due {when})" * bool(when) + f" [task {entry.id}]", "dim")]
    return [label, when, ("" if alone else f" ({entry.text})", "dim")]


def plans(screen: Screen, found: Sequence[Entry]) -> None:
    width = 7 * any(entry.time for entry in found)
    for stored, own in groupby(found, lambda entry: entry.day):
        screen.line((day(stored), "bold"))
        for entry in own:
            lasts = entry.until and entry.until != stored and not entry.repeats
            remarks = f" (until {day(entry.until)})" if lasts else ""
            remarks += f" [task {entry.id}]" * (entry.kind == "task")
            clock = f"{entry.time or '':<{width}}"
            screen.line((clock, "cyan"), entry.text, (remarks + _origin(entry), "dim"), indent=2)


def tasks(screen: Screen, found: Sequence[Entry]) -> None:
    width = len(str(max(entry.id for entry in found)))
    for entry in found:
        due = f" (due {day(entry.day)})" if entry.day else ""
        screen.line((f"{entry.id:>{width}}  ", "dim"), entry.text, (due + _origin(entry), "dim"))


def at_a_glance(screen: Screen, found: Sequence[Entry], today: date) -> None:
    """One line on today and tomorrow."""
    said = []
    for stored, own in groupby(found, lambda entry: entry.day):
        texts = [_with_time(entry) for entry in own]
        more = [f"and {len(texts) - _AT_A_GLANCE} more in /agenda"] * (len(texts) > _AT_A_GLANCE)
        name = "Today" if stored == today.isoformat() else "Tomorrow"
        said.append(f"{name}: {'; '.join(texts[:_AT_A_GLANCE] + more)}.")
    if said:
        screen.line((" ".join(said), "yellow"))


def _with_time(entry: Entry) -> str:
    """A note has its time among its own words."""
    clock = f" at {entry.time}" if entry.time and entry.note is None else ""
    return shortened(entry.text, _GLANCED_CHARS) + clock


def _origin(entry: Entry) -> str:
    return "" if entry.source == "user" else f" ({PurePath(entry.source).name})"
