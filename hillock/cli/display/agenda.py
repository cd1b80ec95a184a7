"""Plans, tasks, and the days that a note was taken to name."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from hillock.cli.screen import Part, Screen
from hillock.english import dates
from hillock.results import Entry

_LABELS = {"event": "Happened", "plan": "Planned", "task": "To do", "state": "Holds"}
_EVERY = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}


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
    for stored, own in groupby(found, lambda entry: entry.day):
        screen.line((day(stored), "bold"))
        for entry in own:
            task = f" [task {entry.id}]" * (entry.kind == "task")
            screen.line((f"{entry.time or '':<7}", "cyan"), entry.text, (task, "dim"), indent=2)


def tasks(screen: Screen, found: Sequence[Entry]) -> None:
    width = len(str(max(entry.id for entry in found)))
    for entry in found:
        due = f" (due {day(entry.day)})" if entry.day else ""
        screen.line((f"{entry.id:>{width}}  ", "dim"), entry.text, (due, "dim"))


def at_a_glance(screen: Screen, found: Sequence[Entry], today: date) -> None:
    """One line on today and tomorrow."""
    said = [
        f"{'Today' if stored == today.isoformat() else 'Tomorrow'}: {'; '.join(e.text for e in own)}."
        for stored, own in groupby(found, lambda entry: entry.day)
    ]
    if said:
        screen.line((" ".join(said), "yellow"))
