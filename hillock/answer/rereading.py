"""Read a thread, and then only the notes that its answer rests on, with a few not yet read.

The second reading may find a change that was not gathered. It also shows whether the first gave
one note's value to the subject of another.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hillock.answer import gathering, pointing
from hillock.answer.candidates import Found
from hillock.answer.gate import Probe
from hillock.answer.pointing import Pointed, Value, bounded

# Gives unread notes: those that may change a value of a note, or with None any that may answer.
Further = Callable[[tuple[Found, str] | None], list[Found]]

_NOTE_CHARS = 400  # of a longer note or a section, only the nearest sentences are read
_FAINT = -2.0  # the log-odds under which the reader sees nothing


class Opinion(NamedTuple):
    """One reading, with what the other makes of its answer."""

    thread: Sequence[Found]
    pointed: Pointed
    signals: dict[str, float]
    contested_by: list[Found]  # later notes in which the other reading finds another answer


def opinions(
    probe: Probe, thread: Sequence[Found], further: Further, of_past: bool
) -> list[Opinion]:
    """The first reading, and the second if it differs."""
    thread = [note.narrowed(probe, _NOTE_CHARS) for note in thread]
    first = pointing.at_answer(thread, probe.text, of_past=of_past)
    if not first.answers:
        return []
    lead = first.holding(thread)[-1], "".join(value.text for value in first.values[-1:])
    added = further(lead if first.score > _FAINT or first.outdated else None)
    read = [*_core(thread, first), *(note.narrowed(probe, _NOTE_CHARS) for note in added)]
    narrow = [note for note in read if not note.section.is_note]
    narrow += gathering.oldest_first(note for note in read if note.section.is_note)
    second = first if narrow == thread else pointing.at_answer(narrow, probe.text, of_past=of_past)
    found = [_compared(thread, first, thread, second)]
    if second.answers and second.answers != first.answers:
        found.append(_compared(narrow, second, thread, first))
    return found


def _core(thread: Sequence[Found], pointed: Pointed) -> list[Found]:
    """The notes with an answer, now or once, those that changed it, and the gate's best."""
    kept = [*pointed.holding(thread), *(value.note for value in pointed.outdated)]
    kept += [note for note, turn in zip(thread, pointed.turns, strict=True) if turn > _FAINT]
    kept.append(max(thread, key=lambda note: note.score.total))
    return [note for note in thread if note in kept]


def _compared(
    thread: Sequence[Found], pointed: Pointed, gathered: Sequence[Found], other: Pointed
) -> Opinion:
    def is_ours(value: Value) -> bool:
        return any(map(value.is_like, pointed.values))

    newest = max(gathering.age(note.section) for note in pointed.holding(thread))
    later = [
        value
        for value in (*pointed.offered, *other.offered)
        if gathering.age(value.note.section) > newest and not is_ours(value)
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
