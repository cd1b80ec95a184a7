"""Read an iCalendar file: each event is a plan, and each open to-do a task."""

from __future__ import annotations

import re

_DAYS = re.compile(
    r"\n(?P<first>\d{4}-\d\d-\d\d)(?: (?P<time>\d\d:\d\d))?(?: to (?P<last>\d{4}-\d\d-\d\d))?"
    r"(?:\nRepeats: (?P<repeats>.+))?\Z",
    re.DOTALL,
)


def days_of(text: str) -> tuple[str | None, str | None, str | None, str | None]:
    """The first and last day, the time and the rule that end a plan's text."""
    found = _DAYS.search(text)
    if not found:
        return None, None, None, None
    last = found["last"] or (None if found["repeats"] else found["first"])
    return found["first"], last, found["time"], found["repeats"]
