"""Give each part its speaker and its day, or its writer, and say which of them is the user."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from hillock.documents import marks, shapes, wraps
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.parts import Draft, Omitted, Part
from hillock.documents.talk.authorship import UNSURE, with_writers
from hillock.documents.talk.openings import Opening, turns_in
from hillock.english import dates
from hillock.english.dates import days_in
from hillock.english.text import name_key

_NUMERIC_DAY = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})")
_DAY_LEVEL = 30  # below any heading that a file has of its own
_WRAPPED_CHARS = 60
_MAX_JOINED_CHARS = 2_000
_ONESELF = frozenset({"me", "you"})  # as apps label their owner's turns
# What a chat app writes in place of a message, or after it. Android's is in angle brackets.
_STAND_INS = {
    "": re.compile(r" <This message was edited>$"),
    "chat attachment": re.compile(
        r"^<[^<>@/]{3,200}>$|^\S.{0,150}\.\w{3,4} \(file attached\)$| <attached: [^<>]{1,200}>$"
        r"|(?:^| )(?:image|video|audio|sticker|GIF|document|Contact card) omitted$"
    ),
    "deleted message": re.compile(r"^(?:This message was deleted|You deleted this message)\.?$"),
    "chat notice": re.compile(r"^Messages (?:and calls|to this \w+).{0,40} end-to-end encrypt.*"),
}


def attributed(draft: Draft) -> Draft:
    """A draft in which each turn has its speaker, or else each signed part its writer."""
    if any(part.speaker for part in draft.parts):
        return draft
    lines = [part.text if part.kind not in ("code", "row") else "" for part in draft.parts]
    if not (openings := turns_in(lines)):
        return with_writers(draft)
    days, warnings = _days({one.day for one in openings.values() if one.day}), draft.warnings
    if unclear := [one.day for one in openings.values() if one.day and one.day not in days]:
        warnings += (
            f"Its dates, such as {unclear[0]}, are ambiguous, so its turns have their order "
            "and no day. Export it with a day after the 12th in it.",
        )
    omitted = list(draft.omitted)
    parts = list(rejoined(_spoken(draft.parts, openings, days, omitted)))
    return replace(draft, parts=parts, warnings=warnings, omitted=tuple(omitted))


def with_user(draft: Draft, me: str) -> Draft:
    """A draft with the user's own words marked. `me` lists the user's names and addresses."""
    people = {(part.speaker or part.writer, part.address) for part in draft.parts}
    keys = {who: _keys(*who) for who in people if who[0] not in ("", UNKNOWN_SPEAKER)}
    given = [name_key(name) for name in me.split(",") if name.strip()]
    own, known = {*given, *_ONESELF}, {key for some in keys.values() for key in some}
    for pair in pairwise(given):  # "Hart, Milo" is one name if somebody here goes by it
        if (whole := " ".join(pair)) in known:
            own = own.difference(pair) | {whole}
    users = {who for who, some in keys.items() if some & own}
    parts, warnings = [], draft.warnings
    for part in draft.parts:
        if (part.speaker or part.writer, part.address) in users:
            part = replace(part, by_user=True)
        unsure = part.writer.startswith(UNSURE)
        parts.append(replace(part, writer=UNKNOWN_SPEAKER) if unsure else part)
    if not users and len({part.speaker for part in parts} - {""}) > 1:
        warnings += ("None of its speakers is taken to be you. If one is, name them with --me.",)
    elif not users and any(
        _says_i(part) and (part.writer, "") in keys for part in draft.parts if not part.speaker
    ):
        warnings += ('Its "I" is not taken to be you. If you wrote it, give your name with --me.',)
    return replace(draft, parts=parts, warnings=warnings)


def _keys(name: str, address: str) -> set[str]:
    """A meeting may show Milo Hart as "Hart, Milo", or as "Milo Hart | Acme"."""
    bare = re.split(r" ?[|(]", name)[0]
    forms = (name, address, bare, " ".join(reversed(bare.split(", ", 1))))
    return set(map(name_key, filter(None, forms)))


def _says_i(part: Part) -> bool:
    """A comment names its own writer, and is no reason to doubt whose the file is."""
    return part.writer not in part.text and bool(re.search(r"\b(?:I|[Mm]y)\b", part.text))


def _spoken(
    parts: Sequence[Part],
    openings: dict[int, Opening],
    days: dict[str, date],
    omitted: list[Omitted],
) -> Iterator[Part]:
    """A turn lasts until the next one, a heading or a new day."""
    speaker, day, headed = "", None, None
    # Where few stamps have a name, they open the entries of the user's own log.
    is_chat = sum(bool(one.name) for one in openings.values()) * 2 > len(openings)
    for at, part in enumerate(parts):
        if one := openings.get(at):
            speaker, said = one.name or UNKNOWN_SPEAKER * is_chat, part.text[one.end :]
            day = days.get(one.day) if one.day else day
            if is_chat and not (at or one.name) and shapes.last_sentence(said):
                said = ""  # the notice on encryption, in any language
                omitted.append(Omitted("chat notice"))
            for kind, stand_in in _STAND_INS.items() if one.day else ():
                said, count = stand_in.subn("", said)
                omitted += [Omitted(kind)] * count
            omitted.append(Omitted("", part.text[: one.end] + part.text[one.end + len(said) :]))
            goes_on = said or (at + 1 < len(parts) and at + 1 not in openings)
            if one.day and day and day != headed and goes_on:
                yield Part("heading", dates.spell(headed := day), _DAY_LEVEL, leads=True)
            part = replace(part.excerpt(one.end, said), kind="text", number=None, leads=False)
            yield replace(part, speaker=speaker, said=day, shared=0, level=-1)
        elif dateline := _dateline(part, stamped=bool(days)):
            speaker, day = "", dateline
            level = part.level if part.kind == "heading" else _DAY_LEVEL
            yield replace(part, kind="heading", level=level, leads=True)
        elif part.kind == "heading":
            speaker = ""
            yield part
        else:
            yield part if part.writer else replace(part, speaker=speaker, said=day)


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
