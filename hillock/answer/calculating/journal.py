"""Answer "What did I note yesterday?" and "What did I say about the van?" with the notes."""

from __future__ import annotations

import re
from datetime import date

from hillock.answer.inquiry import Inquiry
from hillock.english import periods
from hillock.english.dates import Period
from hillock.evidence import Evidence, Refusal
from hillock.results import Citation
from hillock.store import notes
from hillock.store.layout import marked

_ASKS = re.compile(
    r"what (?:did|have) I (?:noted?(?: down)?|say|said|(?:tell|told) you"
    r"|(?:write|written|jot|jotted) down|(?:write|written)(?= about)) (.+)",
    re.I,
)
_LATEST = 20
_LONGEST_TIME = 6  # words


def recollect(inquiry: Inquiry) -> Evidence | Refusal | None:
    """None if the question is of another kind, or names no time and no note has its words."""
    c, question, today = inquiry.c, inquiry.text, inquiry.today
    as_of, within, asks = inquiry.as_of, inquiry.source_ids, _ASKS.fullmatch(question)
    if asks is None:
        return None
    rest, period = _without_time(asks[1].split(), today)
    if rest and rest[0].lower() != "about":
        return None
    matter = " ".join(rest[1:])
    first, last = period or (date.min, date.max)
    found = notes.in_order(
        note
        for note in notes.between(c, first.isoformat(), min(last, as_of or last).isoformat())
        if note.source == "user" and (within is None or note.source_id in within)
        if not matter or note.holds(matter)
    )
    if not found:
        days = f"on {first}" if first == last else f"from {first} to {last}"
        detail = f"You noted nothing {'with those words ' * bool(matter)}{days}."
        return Refusal("unsupported constraint", detail) if period else None
    latest = found[-_LATEST:]
    shown = [notes.public(c, note) for note in latest]
    cut = f"These are the latest {_LATEST} of {len(found):,}. `hillock notes` lists them all."
    return Evidence(
        question,
        tuple(marked(note.text, note.replaced) for note in shown),
        "\n".join(f"{note.told}: {marked(note.text, note.replaced)}" for note in shown),
        tuple(
            Citation(note.text, note.source, None, note.told, passage=stored.sentences[0].id)
            for note, stored in zip(shown, latest, strict=True)
        ),
        "passage",
        1.0,
        notes=(cut,) * (len(found) > _LATEST),
        verbatim=True,
    )


def _without_time(words: list[str], today: date) -> tuple[list[str], Period | None]:
    """Take the longest time off either end. In "about May" it is the matter, and stays."""
    for size in range(min(len(words), _LONGEST_TIME), 0, -1):
        for time, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            if len(rest) != 1 and (period := periods.days(" ".join(time), today)):
                return rest, period
    return words, None
