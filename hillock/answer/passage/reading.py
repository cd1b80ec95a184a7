"""Have three readers point at a value in the best sections, each read whole under its heading."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hillock.answer.candidates import Found, title
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.parsed import Parsed
from hillock.answer.passage.window import Window
from hillock.models import pointer, reader, thread_reader
from hillock.models.pointer import Pointing
from hillock.models.stretches import Stretch

LEAST_MARGIN, LEAST_MARK = -12.0, -6.0

_MAX_SECTIONS = 3
_FURTHER = 4.0  # how far behind the best a section may rank and still be read
_CLEAR_MARGIN = 6.0  # from this margin up, only a section that ranks nearly as high is read too
_MARGIN_WEIGHT = 0.5


@dataclass(frozen=True)
class Read:
    """A section, and the first reader's best span in each of its sentences."""

    found: Found
    window: Window
    reading: reader.Reading
    findings: tuple[Finding, ...]  # the best first
    question: str

    @cached_property
    def marked(self) -> thread_reader.Reading:
        """What the reader of threads makes of it. It alone was trained on near misses like ours."""
        return thread_reader.read([self.window.text], self.question)

    def mark(self, finding: Finding) -> float:
        """Its log-odds for a span that another reader found."""
        place = self._place(finding)
        scores = (mark.score for mark in self.marked.marks if mark.place.overlaps(place))
        return max([*scores, LEAST_MARK])

    def outdates(self, finding: Finding) -> bool:
        """Whether it takes a span to have been the answer only until a later sentence."""
        was = any(map(self._place(finding).overlaps, self.marked.outdated))
        return was and self.mark(finding) < 0

    def _place(self, finding: Finding) -> Stretch:
        opens = next(at for passage, at, _ in self.window.places if passage is finding.passage)
        return Stretch(0, opens + finding.start, opens + finding.end)

    @property
    def margin(self) -> float:
        return max(self.findings[0].margin if self.findings else LEAST_MARGIN, LEAST_MARGIN)

    def rank(self, wants_value: bool) -> float:
        return self.found.promise + self.margin * _MARGIN_WEIGHT * (1 if wants_value else 0.3)


def best_sections(parsed: Parsed, ranked: Sequence[Found]) -> list[Read]:
    """Read the best section, and the next few while they might still do better."""
    reads: list[Read] = []
    for found in ranked[:_MAX_SECTIONS]:
        clear = any(one.margin > _CLEAR_MARGIN for one in reads)
        if found.promise < ranked[0].promise - (_FURTHER / 4 if clear else _FURTHER):
            break
        reads.append(read(parsed, found))
    return reads


def read(parsed: Parsed, found: Found) -> Read:
    current = [passage for passage in found.section.passages if not passage.is_superseded]
    window = Window(title(found.section), current)
    (reading,) = reader.read(parsed.doc.text, [window.text])
    findings = [
        Finding(parsed, found, passage, best[0] - start, best[1] - start, window.text, best[2])
        for passage, start, end in window.places
        if (best := reading.best(start, end))
    ]
    findings.sort(key=lambda one: -one.margin)
    return Read(found, window, reading, tuple(findings), parsed.doc.text)


def up_to_date(parsed: Parsed, first: Read) -> Read:
    """Read a section again without the sentences whose value a later one corrects."""
    newer, section = third_opinion(parsed, first), first.found.section
    gone = [one.passage for one in first.findings if first.outdates(one)]
    if not (newer and gone) or newer.passage in gone:
        return first
    kept = tuple(passage for passage in section.passages if passage not in gone)
    return read(parsed, replace(first.found, section=replace(section, passages=kept)))


def second_opinion(parsed: Parsed, first: Read) -> tuple[Pointing, Finding | None]:
    """What the other reader makes of the same text, and its span with the first one's margin."""
    pointing = pointer.read_text(first.window.text, parsed.doc.text)
    findings = _findings(parsed, first, pointing.places)
    return pointing, max(findings, key=lambda one: one.margin, default=None)


def third_opinion(parsed: Parsed, first: Read) -> Finding | None:
    places = [mark.place for mark in first.marked.marks[:1] if mark.score > 0]
    return next(_findings(parsed, first, places), None)


def _findings(parsed: Parsed, first: Read, places: Sequence[Stretch]) -> Iterator[Finding]:
    for _, start, end in places:
        for passage, opens, closes in first.window.places:
            if opens <= start and end <= closes:
                margin = max(first.reading.margin(start, end), LEAST_MARGIN)
                span = (start - opens, end - opens)
                yield Finding(parsed, first.found, passage, *span, first.window.text, margin)
