"""Find every part of a note that counts for a question, whether there are 3 or 300.

Notes are read in the order of their promise, by words and by meaning, while some still count.
So the cost follows how many do, and not how many others there are.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hillock.answer.calculating import kinship
from hillock.answer.calculating.calculator import OF_AMOUNTS, Unworkable
from hillock.answer.confidence import calibration
from hillock.answer.gate import Probe, content
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.likeness import has_digit
from hillock.english.dates import Period
from hillock.english.text import stem
from hillock.models import tagging
from hillock.models.stretches import Stretch
from hillock.models.tagging import Counted
from hillock.store import entries, sections, vector_index, word_index
from hillock.store.layout import Layout
from hillock.store.sections import NotePart, Section
from hillock.vsa.meaning import close_vector

_AT_ONCE, _CHARS_AT_ONCE = 6, 520  # notes in one reading
_SHORT_CHARS = 100
_PATIENCE = 8  # notes in a row that do not count, after which one order is given up
_PROMISING, _HOPELESS = -1.5, -6.0  # log-odds
_CONTEXT_CHARS = 400  # of a longer text, only the part itself is read
_MAX_COUNTED = 2_000
_REACH = 3 * _MAX_COUNTED


@dataclass(frozen=True)
class Picked:
    """A part, and what the reader makes of it. Its offsets are in `layout`."""

    section: Section
    layout: Layout
    part: NotePart
    counted: Counted
    signals: dict[str, float] = field(default_factory=dict)

    @cached_property
    def odds(self) -> float:
        """The log-odds that it counts, by the reader and the gate together."""
        return calibration()["pick"].log_odds(self.signals) if self.signals else self.counted.score

    def overruled(self) -> Picked:
        """As it would be if it had been judged the other way."""
        return replace(self, counted=self.counted._replace(score=-self.odds), signals={})

    @property
    def text(self) -> str:
        return self.layout.text[self.part.start : self.part.end]


def weighed(
    inquiry: Inquiry, question: str, kinds: Sequence[str], period: Period | None, own: str = ""
) -> list[Picked]:
    """The parts of some kinds that were held against a question, with those that nearly count.

    `own` is the question without the other side of a comparison.
    """
    c, rarity = inquiry.c, inquiry.probe.rarity
    probe, wants_amounts = Probe(own or question, rarity), inquiry.wanted.operation in OF_AMOUNTS
    matter = set(map(stem, kinship.matter(probe)))
    found: dict[int, list[Picked]] = {}
    surest: list[Picked] = []
    dismissed: set[str] = set()

    def is_promising(section: Section) -> bool:
        return any(one.odds > _PROMISING for one in found[section.key])

    def judged(read: Iterable[Picked]) -> list[Picked]:
        likely = [
            one
            for one in read
            if one.counted.score > _HOPELESS or not matter.isdisjoint(content(one.layout.text))
        ]
        signals = kinship.signals(c, probe, likely, wants_amounts)
        return [replace(one, signals=its) for one, its in zip(likely, signals, strict=True)]

    def add(unread: Sequence[Section]) -> None:
        """Each is judged beside the surest so far, or any run of like notes would be read on."""
        found.update((section.key, []) for section in unread)
        unread = [one for one in unread if _shape(one, question) not in dismissed]
        both = judged([*surest, *_read(unread, question, kinds)])
        for one in both[len(surest) :]:
            found[one.section.key].append(one)
        dismissed.update(_shape(one, question) for one in unread if not is_promising(one))
        surest[:] = sorted((one for one in both if one.odds > 0), key=lambda one: -one.odds)
        del surest[_AT_ONCE:]

    def follow(order: Iterable[int]) -> None:
        keys, idle = entries.having(c, order, kinds, period), 0.0
        waiting = (section for key in keys for section in sections.load(c, [key]))
        while idle < _PATIENCE and (some := _next_few(waiting)):
            if unread := [one for one in some if one.key not in found]:
                add(unread)
            for section in some:
                idle = 0 if is_promising(section) else idle + _size(section)
            if sum(one.odds > 0 for some in found.values() for one in some) > _MAX_COUNTED:
                raise Unworkable(f"Over {_MAX_COUNTED:,} notes count. Ask about a shorter period.")

    def follow_both(text: str) -> None:
        stems = (one for one in Probe(text, rarity).stems if text == question or one.isalpha())
        follow(word_index.best(c, rarity.counts(stems), _REACH, inquiry.source_ids))
        vector = close_vector(text).tobytes()
        follow(vector_index.by_meaning(c, vector, _REACH, inquiry.tellers))

    follow_both(question)
    if surest:  # "Tesco again" is found by way of the note that says "groceries at Tesco"
        follow_both(" ".join(one.text for one in surest))
    return judged(one for some in found.values() for one in some)


def _shape(section: Section, question: str) -> str:
    """Notes that differ only in their figures count alike, unless the question has a figure."""
    text = Layout(section.passages).searchable
    return text if has_digit(question) else re.sub(r"\d+(?:[.,]\d+)*", "0", text)


def _next_few(waiting: Iterator[Section]) -> list[Section]:
    some: list[Section] = []
    while sum(map(_size, some)) < _AT_ONCE and (section := next(waiting, None)):
        some.append(section)
    return some


def _size(section: Section) -> float:
    """A long note takes as long to read as several short ones, and counts as that many."""
    return min(max(len(Layout(section.passages).text) / _SHORT_CHARS, 1), _AT_ONCE / 2)


def _read(found: Sequence[Section], question: str, kinds: Sequence[str]) -> Iterator[Picked]:
    for batch in _batches(found, kinds):
        texts = list(dict.fromkeys((section.key, text, at) for section, _, _, text, at in batch))
        places = [
            Stretch(texts.index((s.key, text, at)), part.start - at, part.end - at)
            for s, _, part, text, at in batch
        ]
        counted = tagging.counted([text for _, text, _ in texts], question, places)
        for (section, layout, part, _, at), one in zip(batch, counted, strict=True):
            amount, item = (
                (span[0] + at, span[1] + at) if span else None for span in (one.amount, one.item)
            )
            yield Picked(section, layout, part, one._replace(amount=amount, item=item))


def _batches(
    found: Sequence[Section], kinds: Sequence[str]
) -> Iterator[list[tuple[Section, Layout, NotePart, str, int]]]:
    """Each part with the text that it is read in, and where that starts."""
    batch: list[tuple[Section, Layout, NotePart, str, int]] = []
    for section in sorted(found, key=lambda one: one.age):
        layout = Layout(section.passages)
        parts = layout.parts or [NotePart(0, 0, len(layout.text), "")] * section.is_note
        for part in (one for one in parts if one.kind in kinds):
            is_short = len(layout.text) <= _CONTEXT_CHARS
            text, at = (
                (layout.text, 0) if is_short else (layout.text[part.start : part.end], part.start)
            )
            shown = {one[3] for one in batch}
            if batch and text not in shown and sum(map(len, shown)) + len(text) > _CHARS_AT_ONCE:
                yield batch
                batch = []
            batch.append((section, layout, part, text, at))
    if batch:
        yield batch
