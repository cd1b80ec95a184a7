"""Find every part of a note that counts for a question, whether there are 3 or 300.

Notes are read in the order of their promise, by words and by meaning, while some still count.
So the cost follows how many do, and not how many others there are.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from hillock.answer.calculating.calculator import Unworkable
from hillock.answer.gate import Probe
from hillock.answer.inquiry import Inquiry
from hillock.english.dates import Period
from hillock.models import tagging
from hillock.models.stretches import Stretch
from hillock.models.tagging import Counted
from hillock.store import entries, sections, vector_index, word_index
from hillock.store.layout import Layout
from hillock.store.sections import Part, Section
from hillock.vsa.meaning import close_vector

_AT_ONCE, _CHARS_AT_ONCE = 6, 520  # notes in one reading
_PATIENCE = 8  # notes in a row that do not count, after which one order is given up
_PROMISING = -1.5  # log-odds
_CONTEXT_CHARS = 400  # of a longer text, only the part itself is read
_MAX_COUNTED = 2_000
_REACH = 3 * _MAX_COUNTED


@dataclass(frozen=True, slots=True)
class Picked:
    """A part, and what the reader makes of it. Its offsets are in `layout`."""

    section: Section
    layout: Layout
    part: Part
    counted: Counted

    @property
    def text(self) -> str:
        return self.layout.text[self.part.start : self.part.end]


def weighed(
    inquiry: Inquiry, question: str, kinds: Sequence[str], period: Period | None
) -> list[Picked]:
    """The parts of some kinds that were held against a question, those that do not count too."""
    c, probe = inquiry.c, Probe(question, inquiry.probe.rarity)
    found: dict[int, list[Picked]] = {}

    def follow(order: Iterable[int]) -> None:
        waiting, idle = entries.having(c, order, kinds, period), 0
        while idle < _PATIENCE and (keys := list(islice(waiting, _AT_ONCE))):
            found.update(
                _read(sections.load(c, (key for key in keys if key not in found)), question, kinds)
            )
            for key in keys:
                idle = (
                    0
                    if any(one.counted.score > _PROMISING for one in found.get(key, ()))
                    else idle + 1
                )
            if sum(one.counted.score > 0 for some in found.values() for one in some) > _MAX_COUNTED:
                raise Unworkable(
                    f"More than {_MAX_COUNTED:,} notes count. Ask about a shorter period."
                )

    def like(text: str) -> list[int]:
        return vector_index.by_meaning(
            c, "note", close_vector(text).tobytes(), _REACH, inquiry.tellers
        )

    counts = probe.rarity.counts(probe.stems)
    follow(word_index.best(c, counts, _REACH, inquiry.source_ids))
    follow(like(question))
    best = sorted(
        (one for some in found.values() for one in some if one.counted.score > 0),
        key=lambda one: -one.counted.score,
    )
    if best:  # "Tesco again" is found by way of the note that says "groceries at Tesco"
        words = " ".join(one.text for one in best[:_AT_ONCE])
        follow(like(words))
        follow(
            word_index.best(
                c,
                probe.rarity.counts(s for s in Probe(words, probe.rarity).stems if s.isalpha()),
                _REACH,
                inquiry.source_ids,
            )
        )
    return [one for some in found.values() for one in some]


def _read(found: Sequence[Section], question: str, kinds: Sequence[str]) -> dict[int, list[Picked]]:
    read: dict[int, list[Picked]] = {section.key: [] for section in found}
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
            read[section.key].append(
                Picked(section, layout, part, one._replace(amount=amount, item=item))
            )
    return read


def _batches(
    found: Sequence[Section], kinds: Sequence[str]
) -> Iterator[list[tuple[Section, Layout, Part, str, int]]]:
    """Each part with the text that it is read in, and where that starts."""
    batch: list[tuple[Section, Layout, Part, str, int]] = []
    for section in sorted(found, key=lambda one: one.age):
        layout = Layout(section.passages)
        for part in (one for one in layout.parts if one.kind in kinds):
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
