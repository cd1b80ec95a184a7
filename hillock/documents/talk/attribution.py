"""Give each part of a conversation its speaker and its day."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from hillock.documents import marks, shapes, wraps
from hillock.documents.parts import Draft, Part
from hillock.documents.talk.openings import Opening, turns_in
from hillock.english import dates
from hillock.english.dates import days_in
from hillock.english.text import name_key

_NUMERIC_DAY = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})")
_DAY_LEVEL = 30  # below any heading that a file has of its own
_WRAPPED_CHARS = 60
_MAX_JOINED_CHARS = 2_000
_ONESELF = frozenset({"me", "you"})  # as apps label their owner's turns


def attributed(draft: Draft, me: str) -> Draft:
    """A draft in which each turn has its speaker. `me` lists the user's names and addresses."""
    parts, warnings = draft.parts, draft.warnings
    if not any(part.speaker for part in parts):
        lines = [part.text if part.kind not in ("code", "row") else "" for part in parts]
        if not (openings := turns_in(lines)):
            return draft
        days = _days({one.day for one in openings.values() if one.day})
        parts = list(rejoined(_spoken(parts, openings, days)))
        if unclear := [one.day for one in openings.values() if one.day and one.day not in days]:
            warnings += (
                f"Its dates, such as {unclear[0]}, are ambiguous, so its turns have their order "
                "and no day. Export it with a day after the 12th in it.",
            )
    own = {name_key(name) for name in me.split(",") if name.strip()} | _ONESELF
    speakers = {(part.speaker, part.address) for part in parts if part.speaker}
    users = {who for who in speakers if not own.isdisjoint(map(name_key, filter(None, who)))}
    if len(speakers) > 1 and not users:
        warnings += ("None of its speakers is taken to be you. If one is, name them with --me.",)
    parts = [replace(p, by_user=True) if (p.speaker, p.address) in users else p for p in parts]
    return replace(draft, parts=parts, warnings=warnings)


def _spoken(
    parts: Sequence[Part], openings: dict[int, Opening], days: dict[str, date]
) -> Iterator[Part]:
    """A turn lasts until the next one, a heading or a new day."""
    speaker, day = "", None
    for at, part in enumerate(parts):
        if one := openings.get(at):
            if one.day and days.get(one.day) != day and (day := days.get(one.day)):
                yield Part("heading", dates.spell(day), _DAY_LEVEL, leads=True)
            speaker, rest = one.name, part.text[one.end :]
            part = replace(part.excerpt(one.end, rest), kind="text", number=None, leads=False)
            yield replace(part, speaker=speaker, said=day, shared=0, level=-1)
        elif dateline := _dateline(part, stamped=bool(days)):
            speaker, day = "", dateline
            level = part.level if part.kind == "heading" else _DAY_LEVEL
            yield replace(part, kind="heading", level=level, leads=True)
        elif part.kind == "heading":
            speaker = ""
            yield part
        else:
            yield replace(part, speaker=speaker, said=day)


def _dateline(part: Part, stamped: bool) -> date | None:
    """The day of a heading or a line such as "--- 14 March 2025 ---", where turns have none."""
    found = {} if stamped or len(part.text) > 60 else days_in(part.text)
    for written, readings in found.items():
        rest = [
            w for w in re.findall(r"\w+", part.text.replace(written, "")) if not dates.is_date(w)
        ]
        if len(found) == len(readings) == 1 and (not rest or part.kind == "heading"):
            return min(readings)
    return None


def rejoined(parts: Iterable[Part]) -> Iterator[Part]:
    """Mend the wraps in turns. A part of level -1 opens a turn, and so continues nothing."""
    held: Part | None = None
    for part in filter(lambda part: part.text, parts):
        if held and _runs_on(held, part):
            text, lines = marks.joined([(f"{held.text} ", held.lines), (part.text, part.lines)])
            held = replace(held, text=text, lines=lines)
            continue
        yield from [held] if held else ()
        held = replace(part, level=max(part.level, 0))
    yield from [held] if held else ()


def _runs_on(part: Part, after: Part) -> bool:
    if not (part.kind == after.kind == "text" and after.level >= 0 and part.lines and after.lines):
        return False
    if part.speaker != after.speaker or after.lines[0][1] != part.lines[-1][1] + 1:
        return False
    last = part.text[part.lines[-1][0] :]
    if len(last) < _WRAPPED_CHARS or len(part.text) > _MAX_JOINED_CHARS:
        return False
    return wraps.runs_on(last, after.text) or not (
        shapes.has_stop(last[-8:]) or shapes.field(after.text)
    )


def _days(written: set[str]) -> dict[str, date]:
    """The day that each stamp means. One such as 25/12/24 settles the order for all the others."""
    numeric = {text: found for text in written if (found := _NUMERIC_DAY.fullmatch(text))}
    readings = [days for swap in (False, True) if (days := _read(numeric, swap)) is not None]
    days = readings[0] if readings and readings[0] == readings[-1] else {}
    for text in written - numeric.keys():
        days.update((text, min(one)) for one in days_in(text).values() if len(one) == 1)
    return days


def _read(numeric: dict[str, re.Match[str]], month_first: bool) -> dict[str, date] | None:
    days = {}
    for text, found in numeric.items():
        first, second, year = map(int, found.groups())
        month, day = (first, second) if month_first else (second, first)
        try:
            days[text] = date(year + 2000 * (year < 100), month, day)
        except ValueError:
            return None
    return days
