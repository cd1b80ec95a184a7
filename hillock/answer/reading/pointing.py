"""Have the note reader point into a thread, and say what the store knows of each value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from hillock.answer.gather import Gathered, title
from hillock.english.text import share_words
from hillock.models import note_reader
from hillock.store.sections import Changed, NotePart

SURE = 6.0  # log-odds past this say no more

_ROW_MARKS = str.maketrans("|_", "  ")
_FAINTEST = -8.0


@dataclass(frozen=True, slots=True)
class Value:
    note: Gathered
    start: int
    end: int
    score: float = 0.0  # the reader's log-odds that it answers now
    former: float = _FAINTEST  # and that it only used to

    @property
    def text(self) -> str:
        return self.note.layout.text[self.start : self.end]

    @property
    def changes(self) -> list[Changed]:
        return [
            one for one in self.note.layout.changed if one.start < self.end and self.start < one.end
        ]

    @property
    def part(self) -> NotePart | None:
        return self.note.layout.part_at(self.start, self.end)

    def is_replaced(self, day: date) -> bool:
        return any(_has_gone(change, day) for change in self.changes)

    def is_like(self, other: Value) -> bool:
        ours, theirs = self.text.casefold(), other.text.casefold()
        return ours in theirs or theirs in ours


@dataclass(frozen=True, slots=True)
class Pointed:
    """The likeliest answer, however unlikely: some values, or else "yes" or "no"."""

    values: tuple[Value, ...]
    polar: str
    score: float  # of its weakest part
    rival: float  # of the best that was passed over
    turns: tuple[float, ...]  # for each note, the log-odds that the answer changed with it
    offered: tuple[Value, ...]  # all that it weighed, the best first
    polar_odds: dict[str, float]
    outdated: tuple[Value, ...]  # what it takes to have answered until a later note
    is_second_try: bool = False

    @property
    def answers(self) -> tuple[str, ...]:
        return (self.polar,) if self.polar else tuple(value.text for value in self.values)

    def holding(self, thread: Sequence[Gathered]) -> list[Gathered]:
        """The notes with the values; for a yes or no, those with which the answer changed."""
        least = min(max(self.turns), 0.0)
        turned = [note for note, turn in zip(thread, self.turns, strict=True) if turn >= least]
        return [value.note for value in self.values] or turned

    def odds_of(self, other: Pointed) -> float:
        """Its log-odds for the weakest part of another reading's answer."""
        if other.polar:
            return self.polar_odds[other.polar]
        same = ([v.score for v in self.offered if v.is_like(one)] for one in other.values)
        return min((max(scores, default=_FAINTEST) for scores in same), default=_FAINTEST)


def bounded(log_odds: float) -> float:
    return min(max(log_odds, -SURE), SURE)


def at_answer(thread: Sequence[Gathered], question: str, day: date) -> Pointed:
    """What holds on a day. On `date.min`, nothing has been replaced."""
    first = _read(thread, question, day, blank=False)
    outdated = [value.text for value in first.values if value.is_replaced(day)]
    if not outdated:
        return _with_kept(thread, question, day, first)
    # It has missed a change that is on record, so it reads again without that value.
    again = _read(thread, question, day, blank=True)
    if not again.values or any(share_words(v.text, old) for v in again.values for old in outdated):
        return first
    return replace(again, is_second_try=True)


def _with_kept(thread: Sequence[Gathered], question: str, day: date, first: Pointed) -> Pointed:
    """Add the value that the reader dropped for a note which the user says does not replace it."""
    keys = {value.note.section.key for value in first.values}
    if not any(
        c.verdict == "kept" and c.successor in keys for note in thread for c in note.layout.changed
    ):
        return first
    rest = [note for note in thread if note.section.key not in keys]
    earlier = _read(rest, question, day, blank=False).values if rest else ()
    kept = [v for v in earlier if v.score > 0 and any(c.verdict == "kept" for c in v.changes)]
    return replace(first, values=(*kept, *first.values))


def _has_gone(change: Changed, day: date) -> bool:
    return (
        change.verdict in ("replaced", "coming")
        and date.min < day
        and (change.since or "") <= day.isoformat()
    )


def _read(thread: Sequence[Gathered], question: str, day: date, *, blank: bool) -> Pointed:
    lead_ins = [_lead_in(note) for note in thread]
    texts = (
        _readable(note, (c[:2] for c in note.layout.changed if blank and _has_gone(c, day)))
        for note in thread
    )
    pointing = note_reader.read(
        [lead + text for lead, text in zip(lead_ins, texts, strict=True)], question
    )

    def value(at: int, start: int, end: int, *odds: float) -> Value:
        return Value(thread[at], max(start - len(lead_ins[at]), 0), end - len(lead_ins[at]), *odds)

    distinct: dict[str, Value] = {}
    for one in (value(*mark.place, mark.score, mark.former) for mark in pointing.marks):
        same = distinct.setdefault(one.text.casefold(), one) if one.end > 0 else one
        if same.is_replaced(day) and one.score > 0 and not one.is_replaced(day):  # it has come back
            distinct[one.text.casefold()] = one
    values = [*distinct.values()]
    scores = [*(one.score for one in values), _FAINTEST, _FAINTEST]
    (other, _), (polar, word) = sorted([(pointing.yes, "yes"), (pointing.no, "no")])
    outdated = tuple(one for place in pointing.outdated if (one := value(*place)).end > 0)
    rest = pointing.turns, tuple(values), {"yes": pointing.yes, "no": pointing.no}, outdated
    if polar > scores[0]:
        return Pointed((), word, polar, max(other, scores[0]), *rest)
    count = max(sum(score > 0 for score in scores), 1)
    chosen = sorted(values[:count], key=lambda one: (thread.index(one.note), one.start))
    return Pointed(tuple(chosen), "", scores[count - 1], max(scores[count], polar), *rest)


def _lead_in(note: Gathered) -> str:
    """A document's sentence is read under its heading. A turn and an imported row have none."""
    return title(note.section) if note.section.key > 0 else ""


def _readable(note: Gathered, gone: Iterable[tuple[int, int]]) -> str:
    """At the same length, with an imported row as words and with some stretches blank."""
    text = note.layout.text
    for start, end in (*note.hidden, *gone):
        text = text[:start] + " " * (end - start) + text[end:]
    return text.translate(_ROW_MARKS) if note.section.source_kind == "import" else text
