"""Read a thread, and then only the notes that its answer rests on, with a few not yet read.

The second reading may find a change that was not gathered. It also shows whether the first gave
one note's value to the subject of another.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from hillock.answer import gather
from hillock.answer.gate import Probe
from hillock.answer.gather import Gathered
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading import pointing, threads
from hillock.answer.reading.days import Viewpoint
from hillock.answer.reading.pointing import Pointed, Value, bounded
from hillock.english import lexicon
from hillock.english.text import words

NOTE_CHARS = 450  # of a longer note or a section, only the nearest sentences are read

_THREAD_CHARS = 1_300  # and fewer, where several together would be longer than this
_FAINT = -2.0  # the log-odds under which the reader sees nothing


class Opinion(NamedTuple):
    """One reading, with what the other makes of its answer."""

    thread: Sequence[Gathered]
    pointed: Pointed
    signals: dict[str, float]
    contested_by: list[Gathered]  # later notes in which the other reading finds another answer


def narrowed(probe: Probe, thread: Sequence[Gathered]) -> list[Gathered]:
    """Short notes stay whole, and the long ones share the room that is left."""
    room, chars = _THREAD_CHARS, NOTE_CHARS
    for left, size in enumerate(sorted(len(note.layout.text) for note in thread), -len(thread)):
        if size * -left > room:
            chars = min(room // -left, NOTE_CHARS)
            break
        room -= size
    return [note.narrowed(probe, chars) for note in thread]


def opinions(inquiry: Inquiry, thread: Sequence[Gathered], view: Viewpoint) -> list[Opinion]:
    """The first reading, and the second if it differs."""
    day = date.min if view.is_of_past else view.day
    first = pointing.at_answer(thread, view.question, day)
    supposed = _supposed(inquiry, first)
    if supposed and (rest := [note for note in thread if note.section.key not in supposed]):
        thread, first = rest, pointing.at_answer(rest, view.question, day)
    if not first.answers:
        return []
    lead = first.holding(thread)[-1], "".join(value.text for value in first.values[-1:])
    answer = lead if first.score > _FAINT or first.outdated else None
    added = threads.further(
        inquiry.c, inquiry.probe, inquiry.notes, inquiry.tellers, thread, answer
    )
    added = [note for note in added if note.section.key not in supposed]
    read = [
        *_core(thread, first),
        *view.shown(narrowed(inquiry.probe, added)),
    ]
    narrow = [note for note in read if not note.section.is_note]
    narrow += gather.oldest_first(note for note in read if note.section.is_note)
    second = first if narrow == thread else pointing.at_answer(narrow, view.question, day)
    found = [_compared(thread, first, thread, second)]
    if second.answers and second.answers != first.answers:
        found.append(_compared(narrow, second, thread, first))
    return found


def _supposed(inquiry: Inquiry, pointed: Pointed) -> set[int]:
    """The notes that replace a value only under a condition, which is not asked about."""
    if not pointed.outdated or inquiry.asked.has(*lexicon.words("conditional", "modal")):
        return set()
    return {
        value.note.section.key
        for value in pointed.values
        for passage, _, _ in value.note.layout.within(value.start, value.end)
        if {"hedged", "possible"} <= {why for _, _, why in passage.doubts}
        if not lexicon.words("conditional").isdisjoint(words(passage.text))
    }


def _core(thread: Sequence[Gathered], pointed: Pointed) -> list[Gathered]:
    """The notes with an answer, now or once, those that changed it, and the gate's best."""
    kept = [*pointed.holding(thread), *(value.note for value in pointed.outdated)]
    kept += [note for note, turn in zip(thread, pointed.turns, strict=True) if turn > _FAINT]
    kept.append(max(thread, key=lambda note: note.score.total))
    return [note for note in thread if note in kept]


def _compared(
    thread: Sequence[Gathered], pointed: Pointed, gathered: Sequence[Gathered], other: Pointed
) -> Opinion:
    def is_ours(value: Value) -> bool:
        return any(map(value.is_like, pointed.values))

    newest = max(note.section.age for note in pointed.holding(thread))
    later = [
        value
        for value in (*pointed.offered, *other.offered)
        if value.note.section.age > newest and not is_ours(value)
    ]
    is_further = any(value.note not in gathered for value in pointed.values)
    signals = {
        "other": 0.0 if is_further else bounded(other.odds_of(pointed)),
        "other_outdates": float(any(map(is_ours, other.outdated))),
        "later_value": bounded(max([_FAINT, *(value.score for value in later)])),
        "narrow": float(thread is not gathered),
        "further": float(is_further),
    }
    return Opinion(thread, pointed, signals, [value.note for value in later if value.score > 0])
