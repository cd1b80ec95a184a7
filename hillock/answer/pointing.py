"""Have the thread reader point into notes, and say what the store knows of each value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from hillock.answer import exclusions
from hillock.answer.candidates import Found
from hillock.english.text import share_words
from hillock.models import thread_reader
from hillock.models.thread_reader import Reading
from hillock.store.sections import Changed

SURE = 6.0  # log-odds past this say no more

_ROW_MARKS = str.maketrans("|_", "  ")
_FAINTEST = -8.0


@dataclass(frozen=True, slots=True)
class Value:
    note: Found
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
            change
            for passage, start, end in self.note.layout.within(self.start, self.end)
            for change in passage.changed
            if change.start < end and start < change.end
        ]

    @property
    def is_retired(self) -> bool:
        """A fact goes whole, so where a verdict says which stretch went, the rest still holds."""
        verdicts = {change.verdict for change in self.changes}
        if "replaced" in verdicts or "kept" in verdicts:
            return "replaced" in verdicts
        passages = (passage for passage, _, _ in self.note.layout.within(self.start, self.end))
        told = {change.verdict for passage in passages for change in passage.changed}
        return "superseded" in self.statuses and "replaced" not in told

    def is_like(self, other: Value) -> bool:
        ours, theirs = self.text.casefold(), other.text.casefold()
        return ours in theirs or theirs in ours

    def is_in(self, stretches: Sequence[exclusions.Stretch]) -> bool:
        return any(
            id_ == passage.id and a < end and start < b
            for passage, start, end in self.note.layout.within(self.start, self.end)
            for id_, a, b in stretches
        )

    @property
    def statuses(self) -> set[str]:
        """What the parser and the facts say of its words."""
        found = set()
        for passage, start, end in self.note.layout.within(self.start, self.end):
            found |= {why for a, b, why in passage.doubts if a < end and start < b}
            found |= {f.status for f in passage.stated if f.value[0] < end and start < f.value[1]}
        return found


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

    def holding(self, thread: Sequence[Found]) -> list[Found]:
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


def at_answer(thread: Sequence[Found], question: str, *, of_past: bool) -> Pointed:
    first = _read(thread, question, _readable)
    outdated = [value.text for value in first.values if value.is_retired and not of_past]
    if not outdated:
        return _with_kept(thread, question, first)
    # It has missed a change that is on record, so it reads again without that value.
    again = _read(thread, question, _without_replaced)
    if not again.values or any(share_words(v.text, old) for v in again.values for old in outdated):
        return first
    return replace(again, is_second_try=True)


def _with_kept(thread: Sequence[Found], question: str, first: Pointed) -> Pointed:
    """Add the value that the reader dropped for a note which the user says does not replace it."""
    keys = {value.note.section.key for value in first.values}
    if not any(c.verdict == "kept" and c.successor in keys for c in changes(thread)):
        return first
    rest = [note for note in thread if note.section.key not in keys]
    earlier = _read(rest, question, _readable).values if rest else ()
    kept = [v for v in earlier if v.score > 0 and any(c.verdict == "kept" for c in v.changes)]
    return replace(first, values=(*kept, *first.values))


def changes(notes: Sequence[Found]) -> Iterator[Changed]:
    return (c for note in notes for passage in note.section.passages for c in passage.changed)


def _read(thread: Sequence[Found], question: str, shown: Callable[[Found], str]) -> Pointed:
    return _chosen(thread, thread_reader.read([*map(shown, thread)], question))


def _chosen(thread: Sequence[Found], reading: Reading) -> Pointed:
    distinct: dict[str, Value] = {}
    for mark in reading.marks:
        value = Value(thread[mark.place.text], *mark.place[1:], mark.score, mark.former)
        same = distinct.setdefault(value.text.casefold(), value)
        if same.is_retired and value.score > 0 and not value.is_retired:  # it has come back
            distinct[value.text.casefold()] = value
    values = [*distinct.values()]
    scores = [*(value.score for value in values), _FAINTEST, _FAINTEST]
    (other, _), (polar, word) = sorted([(reading.yes, "yes"), (reading.no, "no")])
    outdated = tuple(Value(thread[at], start, end) for at, start, end in reading.outdated)
    rest = reading.turns, tuple(values), {"yes": reading.yes, "no": reading.no}, outdated
    if polar > scores[0]:
        return Pointed((), word, polar, max(other, scores[0]), *rest)
    count = max(sum(score > 0 for score in scores), 1)
    chosen = sorted(values[:count], key=lambda value: (thread.index(value.note), value.start))
    return Pointed(tuple(chosen), "", scores[count - 1], max(scores[count], polar), *rest)


def _readable(note: Found) -> str:
    """An imported row as words, at the same length."""
    imported = note.section.source_kind == "import"
    return note.layout.text.translate(_ROW_MARKS) if imported else note.layout.text


def _without_replaced(note: Found) -> str:
    text = _readable(note)
    for start, end in note.layout.replaced:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
